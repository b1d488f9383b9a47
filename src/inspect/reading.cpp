#include "inspect/reading.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "expression/arithmetic.hpp"
#include "expression/printer.hpp"
#include "inspect/wording.hpp"
#include "rules/evaluate.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

/// Walks the written and the compiled form of a guard together: one has the names, and the other
/// gives the step's own values.
class GuardReader {
 public:
  GuardReader(const Agent& agent, const EventData* data, Grounds* grounds) noexcept
      : agent_(agent), data_(data), grounds_(grounds) {}

  [[nodiscard]] Reading read(const Expression& written, Expr compiled) const {
    const auto operand = [&](std::size_t i) {
      return read(written.operands[i], agent_.chart().operations[compiled].operands.at(i));
    };
    if (agent_.chart().operations[compiled].op == Op::number) return read_whole(written, compiled);
    if (written.op == Op::logical_not) {
      Reading reading = operand(0);
      if (reading.truth) reading.truth = !*reading.truth;
      return reading;
    }
    if (written.op != Op::logical_and && written.op != Op::logical_or) {
      return read_whole(written, compiled);
    }

    const bool decisive = written.op == Op::logical_or;
    Reading left = operand(0);
    if (left.truth == decisive) return left;
    Reading right = operand(1);
    if (right.truth == decisive) return right;
    if (left.truth.has_value() != right.truth.has_value()) return left.truth ? right : left;
    return {left.truth, fmt::format("{} and {}", left.reason, right.reason)};
  }

 private:
  struct Inputs {
    std::vector<std::string> known;
    std::vector<std::string> unknown;
    std::size_t unknown_count = 0;  ///< With those that are repeated or not listed.
  };

  [[nodiscard]] Reading read_whole(const Expression& written, Expr compiled) const {
    Inputs inputs;
    collect(written, compiled, inputs);
    if (!inputs.unknown.empty()) return {{}, fmt::format("{}", fmt::join(inputs.unknown, " and "))};
    if (grounds_ != nullptr) grounds_->add_test(agent_, compiled, data_);
    try {
      const bool truth = truthy(value_of(compiled));
      std::string reason = fmt::format("{} is {}", to_text(written), truth);
      const bool says_it_all =
          written.operands.empty() && agent_.chart().operations[compiled].is_boolean;
      if (!inputs.known.empty() && !says_it_all) {
        reason += fmt::format(" ({})", fmt::join(inputs.known, ", "));
      }
      return {truth, reason};
    } catch (const Fault& fault) {
      return {false, fmt::format("{} fails: {}", to_text(written), fault.cause)};
    }
  }

  void collect(const Expression& written, Expr compiled, Inputs& inputs) const {
    const Operation& operation = agent_.chart().operations[compiled];
    if (written.op == Op::number || written.op == Op::symbol) return;
    if (operation.op == Op::number) return collect_constants(written, inputs);
    const std::size_t unknown_before = inputs.unknown_count;
    if (written.op == Op::lookup) {
      collect(written.operands[1], operation.operands[0], inputs);
      if (inputs.unknown_count > unknown_before) return;
    } else if (!written.operands.empty() && !is_distribution(written.op)) {
      for (std::size_t i = 0; i < written.operands.size(); ++i)
        collect(written.operands[i], operation.operands.at(i), inputs);
      return;
    }

    const bool reads_event = written.op == Op::event_value || written.op == Op::event_field;
    const bool is_unknown = written.op == Op::call || written.op == Op::random ||
                            is_distribution(written.op) || written.op == Op::dt ||
                            (reads_event && data_ == nullptr);
    std::string text = to_text(written);
    if (written.op == Op::lookup && grounds_ != nullptr)
      grounds_->add_value(agent_, compiled, data_);
    if (!is_unknown) text += " = " + show(operation, value_of(compiled));
    inputs.unknown_count += is_unknown ? 1 : 0;
    note(std::move(text), is_unknown ? inputs.unknown : inputs.known);
  }

  /// For a part that the compiler has worked out.
  void collect_constants(const Expression& written, Inputs& inputs) const {
    const Definition& definition = agent_.chart().definition;
    const bool is_entry = written.op == Op::lookup && written.operands[1].operands.empty();
    const ConstantDef* constant =
        definition.find_constant(is_entry ? written.operands[0].name : written.name);
    if (written.op == Op::variable && !constant->settled.table) {
      const Constant& value = constant->settled;
      note(written.name + " = " + show_value(definition, value.type, value.number), inputs.known);
    } else if (is_entry && written.operands[1].op != Op::variable) {
      const Expression& key = written.operands[1];
      const double entry = constant->settled.table->at(
          key.op == Op::symbol ? definition.symbols().names().find(key.name).id : key.number);
      note(to_text(written) + " = " + show_value(definition, constant->settled.type, entry),
           inputs.known);
    }
    for (const Expression& operand : written.operands) collect_constants(operand, inputs);
  }

  static void note(std::string text, std::vector<std::string>& list) {
    constexpr std::size_t most_listed = 8;
    if (list.size() < most_listed && std::ranges::find(list, text) == list.end()) {
      list.push_back(std::move(text));
    }
  }

  [[nodiscard]] std::string show(const Operation& input, double value) const {
    if (grounds_ != nullptr) {
      if (auto blank = Grounds::blank_for(agent_, input)) return *std::move(blank);
    }
    if (input.op == Op::time || input.op == Op::clock) return show_seconds(value);
    const Definition& definition = agent_.chart().definition;
    VariableType type = input.is_boolean ? VariableType::boolean : VariableType::number;
    if (input.is_symbol) type = VariableType::symbol;
    if (input.op == Op::variable) type = definition.variables()[input.subject].type;
    if (input.op == Op::lookup && agent_.chart().tables[input.subject].is_rounded)
      type = VariableType::float32;
    return show_value(definition, type, value);
  }

  [[nodiscard]] double value_of(Expr expression) const {
    return read_value(agent_, expression, data_);
  }

  const Agent& agent_;
  const EventData* data_;
  Grounds* grounds_;
};

}  // namespace

Reading read_guard(const Agent& agent, const Expression& written, Expr compiled,
                   const EventData* data, Grounds* grounds) {
  return GuardReader(agent, data, grounds).read(written, compiled);
}

double read_value(const Agent& agent, Expr expression, const EventData* data) {
  const Change change{{}, {}, {}, data != nullptr ? *data : no_data};
  const FloatScope standard;
  // Only drawing a number would write to the agent.
  return evaluate(expression, {const_cast<Agent&>(agent), nullptr, change, 0});
}

}  // namespace fsm::detail
