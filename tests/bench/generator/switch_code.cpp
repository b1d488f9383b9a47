// A chart as the `switch` that one would write by hand, with every constant compiled in.
#include "chart.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace generator {
namespace {

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

const char* cpp_type(const Variable& variable) {
  if (variable.type == "float") return "float";
  if (variable.type == "int") return "std::int32_t";
  return variable.type == "bool" ? "std::uint8_t" : "double";
}

bool is_immediate(const State& state) { return state.is_immediate; }

/// Writes one step of one agent, which counts the leaves that it enters in `entered`.
class StepWriter {
 public:
  StepWriter(const Chart& chart, bool has_hooks)
      : chart_(chart),
        has_hooks_(has_hooks),
        has_immediate_(std::any_of(chart.states.begin(), chart.states.end(), is_immediate)) {}

  [[nodiscard]] std::string step() const {
    std::string text = "int entered = 0;\n";
    for (const Variable& variable : chart_.variables) {
      text += fmt::format("[[maybe_unused]] auto& {0} = {0}_column[agent];\n", variable.name);
    }
    if (has_immediate_) text += "bool is_polled = false;\nagain:\n";
    for (int group = 0; group < (chart_.is_nested ? 1 : chart_.groups); ++group) {
      text += switch_on(group);
    }
    return replaced(text, "Math.", "std::");
  }

 private:
  [[nodiscard]] std::string switch_on(int group) const {
    std::string text = fmt::format("switch (state[{}]) {{\n", group);
    for (int number = group * chart_.width; number < (group + 1) * chart_.width; ++number) {
      const State& state = chart_.states.at(number);
      const std::string inner = chart_.is_parent(number) ? switch_on(group + 1) : "";
      text += fmt::format("case {}: {}\n", number, state.on_update);
      // Events are offered from the leaf outward, and polling goes inward.
      if (chart_.events > 0 && !inner.empty()) text += inner + "if (entered != 0) break;\n";
      for (const Transition& transition : state.transitions) text += attempt(number, transition);
      if (chart_.events == 0) text += inner;
      text += "  break;\n";
    }
    return text + "}\n";
  }

  [[nodiscard]] std::string attempt(int source, const Transition& transition) const {
    const int group = source / chart_.width;
    const State& target = chart_.states.at(transition.target);
    std::string condition = transition.guard.empty() ? "true" : transition.guard;
    if (transition.event) {
      condition = fmt::format("event == {} && ({})", *transition.event, condition);
    }
    std::string body = fmt::format("{} state[{}] = {}; ++entered; {}", transition.action, group,
                                   transition.target, target.on_enter);
    if (has_hooks_) body += " calls += 2;";
    if (has_hooks_ && (chart_.is_parent(source) || chart_.is_parent(transition.target))) {
      body += fmt::format(" calls += depth<{}, {}>(state, {});", chart_.groups, chart_.width,
                          group + 1);
    }
    const char* ending = "break;";
    if (chart_.states.at(source).is_immediate) {
      ending = "if (is_polled) break; goto again;";
    } else if (target.is_immediate) {
      ending = "is_polled = true; goto again;";
    }
    return fmt::format("  if ({}) {{ {} {} }}\n", condition, body, ending);
  }

  const Chart& chart_;
  bool has_hooks_;
  bool has_immediate_;
};

/// A lambda that returns `total`, for a member of GeneratedChart.
std::string function(const Chart& chart, const char* member, const char* parameters,
                     const std::string& body) {
  std::string columns;
  for (std::size_t index = 0; index < chart.variables.size(); ++index) {
    const Variable& variable = chart.variables[index];
    columns += fmt::format("auto* const {}_column = static_cast<{}*>(agents.columns[{}]);\n",
                           variable.name, cpp_type(variable), index);
  }
  return fmt::format(R"(.{} = [](PlainAgents& agents{}) {{
{}std::uint64_t total = 0;
std::uint64_t calls = 0;
[[maybe_unused]] const auto animate = [&] {{ ++calls; }};
[[maybe_unused]] const auto play_sound = [&] {{ ++calls; }};
{}
agents.calls += calls;
return total;
}},
)",
                     member, parameters, columns, body);
}

std::string crowd_functions(const Chart& chart) {
  const auto loop = [&](const char* range, const char* prologue) {
    return fmt::format(R"(std::uint16_t* const states = agents.states.data();
for ({}) {{
std::uint16_t* const state = states + agent * {};
{}{}total += entered;
}})",
                       range, chart.groups, prologue, StepWriter(chart, false).step());
  };
  const char* all = "std::size_t agent = 0, count = agents.count; agent < count; ++agent";
  if (chart.events == 0) {
    return function(chart, "update", ", [[maybe_unused]] double _dt", loop(all, ""));
  }
  return function(chart, "fire_all", ", std::int32_t event", loop(all, "")) +
         function(chart, "fire_each", ", const std::int32_t* events",
                  loop(all, "const std::int32_t event = events[agent];\n")) +
         function(chart, "fire_at", ", std::int32_t event, AgentList list",
                  loop("const std::size_t agent : list", ""));
}

std::string machine_functions(const Chart& chart) {
  const auto loop = [&](bool has_hooks) {
    return fmt::format(R"([[maybe_unused]] constexpr std::size_t agent = 0;
std::uint16_t state[{0}];
std::copy_n(agents.states.data(), {0}, state);
for (const std::int32_t event : events) {{
{1}total += entered != 0;
}}
std::copy_n(state, {0}, agents.states.data());)",
                       chart.groups, StepWriter(chart, has_hooks).step());
  };
  return function(chart, "fire_bare", ", EventList events", loop(false)) +
         function(chart, "fire_with_hooks", ", EventList events", loop(true));
}

}  // namespace

std::string switch_code(const Chart& chart) {
  std::string variables;
  for (const Variable& variable : chart.variables) {
    variables += fmt::format("{{\"{}\", {}{{}}, {}, {}}}, ", variable.name, cpp_type(variable),
                             variable.low, variable.high);
  }
  const auto first_group_end = chart.states.begin() + chart.width - (chart.is_nested ? 1 : 0);
  const auto starting_leaves =
      std::find_if(chart.states.begin(), first_group_end, is_immediate) - chart.states.begin();
  return fmt::format(R"(
const bench::GeneratedChart bench::{0}_chart{{
.path = FSM_GENERATED_DIR "/{0}.scxml",
.groups = {1}, .width = {2}, .is_nested = {3}, .starting_leaves = {4}, .events = {5},
.variables = {{{6}}},
.inputs = {7},
{8}}};
)",
                     chart.name, chart.groups, chart.width, chart.is_nested, starting_leaves,
                     chart.events, variables, chart.inputs,
                     chart.is_for_one_machine ? machine_functions(chart) : crowd_functions(chart));
}

}  // namespace generator
