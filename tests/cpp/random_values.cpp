// The constants, tables, symbols and shared values of a random chart.
#include <fmt/format.h>

#include "random_chart.hpp"

namespace random_chart {
namespace {

using fsm::VariableType;

std::string symbol(Dice& dice) {
  return dice.pick({"'grunt'", "'archer'", "'mage'", "kind", "kind", "favourite", "NEXT[kind]"});
}

}  // namespace

void plan_values(Dice& dice, Plan& plan) {
  plan.variables.push_back({"kind", VariableType::symbol, static_cast<double>(dice.below(3))});
  plan.shared = {{"s0", VariableType::number, 0},
                 {"s1", dice.pick({VariableType::float32, VariableType::int32}), 1},
                 {"alarm", VariableType::boolean, 0},
                 {"favourite", VariableType::symbol, 1}};
}

void add_constants(fsm::FSMSystem& builder) {
  builder.add_constant("TENTH", 0.1);
  builder.add_constant("REACH", "{grunt: TENTH, archer: 2.5, mage: -3}");
  builder.add_constant("ARMOUR", "{archer: 1, mage: 10}");
  builder.add_constant("NEXT", "{grunt: 'archer', archer: 'mage', mage: 'grunt'}");
  builder.add_constant("STEPS", "[2.5, 0, TENTH]");
}

std::string named_number(Dice& dice) {
  return dice.pick({"TENTH", "(25 * TENTH)", "REACH.archer", "s0", "s0", "s0", "s1", "s1",
                    "(s0 + s1)", "(alarm ? s0 : 1)", "REACH[favourite]", "REACH[kind]",
                    "REACH[kind]", "ARMOUR[kind]", "STEPS[v0]"});
}

std::string symbol_comparison(Dice& dice) {
  if (dice.chance(15)) return dice.pick({"alarm", "!alarm", "_event.data.n == 'archer'"});
  const std::string left = symbol(dice);
  const char* const relation = dice.pick({"==", "!="});
  return fmt::format("{} {} {}", left, relation, symbol(dice));
}

std::string symbol_statement(Dice& dice, const std::string& event) {
  const std::string given = symbol(dice);
  switch (dice.below(6)) {
    case 0: return fmt::format("log({})", given);
    case 1: return "kind = _event.data.n";
    case 2:
      return fmt::format("if (stamps > 0) {{ stamps--; send('{}', TENTH, '', {{n: {}}}) }}", event,
                         given);
    case 3: return fmt::format("kind = {} ? {} : 'mage'", symbol_comparison(dice), given);
    default: return "kind = " + given;
  }
}

}  // namespace random_chart
