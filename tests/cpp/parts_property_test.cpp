// A random chart does as a part just what it does by itself.
#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

#include "harness.hpp"
#include "random_chart.hpp"

namespace {

using random_chart::Call;
using random_chart::Dice;
using random_chart::Plan;
using random_chart::Style;

/// A machine, and all that can be seen of it in the part's own names.
class Watched {
 public:
  Watched(const fsm::Chart& alone, const fsm::Chart& chart, std::string prefix, std::uint64_t seed)
      : alone_(alone), machine_(chart, {.seed = seed}), prefix_(std::move(prefix)) {
    for (const fsm::ActionName action : machine_.actions()) {
      machine_.bind_action(action, [this, action](fsm::Args args) {
        trace_.add(fmt::format("{}({})", action.text(), args[0]));
      });
    }
    machine_.on_log([this](std::string_view text) { trace_.add(text); });
    machine_.on_host_event([this](const fsm::Change& sent) { trace_.add(sent.event.text()); });
    machine_.on_change([this](const fsm::Change& change) { trace_.add(own(change.to.text())); });
  }

  std::string after(Call call) {
    if (call.names_state()) call.name.insert(0, prefix_);
    for (const auto& [name, value] : std::exchange(call.shared, {})) set(name, value);
    if (!call.id.empty()) call.id.insert(0, prefix_);
    try {
      if (call.kind == Call::Kind::cancel) {
        machine_.cancel(prefix_ + "a");
      } else {
        trace_.add(std::to_string(static_cast<int>(call.apply(machine_))));
      }
    } catch (const fsm::Error& error) {
      trace_.add(fmt::format("error{}", static_cast<int>(error.code())));
    }
    for (const fsm::VariableName variable : machine_.variables()) {
      trace_.add(own(variable.text()));
      const bool is_symbol = machine_.variable_info(variable).type == fsm::VariableType::symbol;
      trace_.add(is_symbol ? machine_.get_symbol(variable).text()
                           : fmt::format("{}", machine_.get(variable)));
    }
    return trace_.take();
  }

  /// A symbol is given by the id that it has in the chart alone.
  void set(const std::string& variable, double value) {
    if (alone_.variable_info(variable).type != fsm::VariableType::symbol)
      return machine_.set(prefix_ + variable, value);
    machine_.set(prefix_ + variable, alone_.symbols().at(static_cast<std::size_t>(value)).text());
  }
  [[nodiscard]] bool is_finished() const { return machine_.is_finished(); }

 private:
  [[nodiscard]] std::string_view own(std::string_view name) const {
    return name.substr(prefix_.size());
  }

  fsm::Chart alone_;
  fsm::FSMSystem machine_;
  std::string prefix_;
  harness::Trace trace_;
};

/// Mounted in code, and that in a file.
fsm::Chart nested(const fsm::Chart& part) {
  fsm::FSMSystem inner;
  inner.mount("B", part);
  return fsm::Chart::parse("<scxml><state id='A' fsm:src='b.xml'/></scxml>", "a.xml",
                           [&](const std::string&) { return fsm::to_scxml(inner.chart()); });
}

TEST(RandomParts, DoWhatTheyDoAlone) {
  random_chart::for_each_seed(150, [](std::uint64_t seed) {
    Dice dice(seed + 15'000'000);
    const Plan plan = make_plan(dice, seed % 3 == 0 ? Style::busy : Style::full, 4 + seed % 12);
    SCOPED_TRACE(describe(plan));
    const fsm::Chart chart = compile(plan);
    Watched alone(chart, chart, "", seed);
    Watched part(chart, nested(chart), "A/B/", seed);
    for (int turn = 0; turn < 40; ++turn) {
      const random_chart::VariablePlan& variable =
          plan.variables[dice.below(plan.variables.size())];
      const double value = make_value(dice, variable);
      alone.set(variable.name, value);
      part.set(variable.name, value);
      const Call call = make_call(dice, plan);
      const std::string expected = alone.after(call);
      // A part goes on where a machine finishes.
      if (alone.is_finished()) return;
      ASSERT_EQ(part.after(call), expected) << "turn " << turn << ": " << call.describe();
    }
  });
}

}  // namespace
