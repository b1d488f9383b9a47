// The input is text, tried as an expression and as statements.
#include "checks.hpp"

#include <optional>
#include <string>

namespace {

void use_as_expression(fsm::FSMSystem& machine, const std::string& text) {
  machine.add_transition({.from = "Idle", .to = "Chase", .when = text, .action = "x += 1.5"});
  machine.add_transition({.from = "Chase", .to = "Idle", .on = "hit", .when = text});
  machine.add_transition({.from = "Chase", .to = "Idle", .after_expr = text, .action = "n++"});
}

void use_as_statements(fsm::FSMSystem& machine, const std::string& text) {
  machine.add_state("Chase", {.update_action = text});
  machine.add_transition({.from = "Idle", .to = "Chase", .when = "true", .action = text});
  machine.add_transition({.from = "Chase", .to = "Idle", .on = "hit", .action = text});
}

template <class Use>
void exercise_with(const Use& use) {
  fsm::FSMSystem machine({.seed = 1});
  machine.add_state("Idle");
  std::optional<fsm::Chart> chart;
  succeeds([&] {
    machine.add_constant("SIGHT", 12);
    machine.add_constant("RANGE", "{grunt: 2, archer: 20}");
    machine.add_constant("STEPS", "[1, 0.5]");
    machine.add_variable("kind", "grunt");
    machine.add_shared("hour", 6);
    use(machine);
    if (!machine.has_state("Chase")) machine.add_state("Chase");
    machine.add_variable("x", -0.5);
    machine.add_variable("f", 0.1, fsm::VariableType::float32);
    machine.add_variable("n", 7, fsm::VariableType::int32);
    machine.add_variable("b", 1, fsm::VariableType::boolean);
    chart = machine.chart();
  });
  if (chart) exercise(*chart);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  exercise_with([&](fsm::FSMSystem& machine) { use_as_expression(machine, text); });
  exercise_with([&](fsm::FSMSystem& machine) { use_as_statements(machine, text); });
  return 0;
}
