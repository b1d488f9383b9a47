#include "inspect/grounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "expression/arithmetic.hpp"
#include "inspect/reading.hpp"
#include "rules/evaluate.hpp"

namespace fsm::detail {
namespace {

std::optional<std::uint64_t> result_of(const Agent& agent, Expr expression, const EventData* data,
                                       bool is_exact) {
  try {
    const double value = read_value(agent, expression, data);
    return is_exact ? std::bit_cast<std::uint64_t>(value) : (truthy(value) ? 1U : 0U);
  } catch (const Fault&) {
    return std::nullopt;
  }
}

std::optional<Ticks> running_length(const Agent& agent, const Edge& edge) {
  if (agent.timer(edge.timer) == never) return never;
  if (elapsed(agent.timer(edge.timer), agent.clock) >= edge.delay) return std::nullopt;
  return elapsed(agent.timer(agent.chart().states[edge.source].timer), agent.due(edge));
}

}  // namespace

std::string Grounds::blank(char kind, std::size_t subject) {
  // Between U+E000 and U+E001, which are for private use.
  return fmt::format("\xEE\x80\x80{}{}\xEE\x80\x81", kind, subject);
}

std::optional<std::string> Grounds::blank_for(const Agent& agent, const Operation& input) {
  if (input.op == Op::variable) return blank('v', input.subject);
  if (input.op == Op::clock) return blank('t', root);
  if (input.op != Op::time) return std::nullopt;
  Node timed = root;
  agent.each_active([&](Node node, const Vertex& state) {
    if (state.timer == input.subject) timed = node;
  });
  return blank('t', timed);
}

void Grounds::add_test(const Agent& agent, Expr test, const EventData* data) {
  tests_.push_back({test, data, false, result_of(agent, test, data, false)});
}

void Grounds::add_value(const Agent& agent, Expr expression, const EventData* data) {
  tests_.push_back({expression, data, true, result_of(agent, expression, data, true)});
}

void Grounds::add_delay(const Agent& agent, const Edge& edge) {
  delays_.push_back({&edge, running_length(agent, edge)});
}

bool Grounds::hold_for(const Agent& agent) const {
  const auto is_as_long = [&](const Delay& delay) {
    return running_length(agent, *delay.edge) == delay.length;
  };
  const auto is_as_true = [&](const Test& test) {
    return result_of(agent, test.expression, test.data, test.is_exact) == test.result;
  };
  return std::ranges::all_of(delays_, is_as_long) && std::ranges::all_of(tests_, is_as_true);
}

}  // namespace fsm::detail
