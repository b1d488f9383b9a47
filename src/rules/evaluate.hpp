// The value of an expression.
#pragma once

#include <fsm/event.hpp>

#include <cassert>
#include <cstddef>
#include <string>
#include <utility>

#include "chart/routine.hpp"
#include "rules/agent.hpp"
#include "rules/host.hpp"

namespace fsm::detail {

/// An expression or a statement that failed. Whoever catches it knows the state, and reports it.
struct Fault {
  std::string cause;
  int line = 0;
};

/// What an expression can read.
struct Context {
  Agent& agent;
  Host* host;  ///< May be null for an expression without calls.
  const Change& change;
  double dt;
  FloatMode host_mode = standard_floats;
  double* locals = nullptr;  ///< Of the routine that is running, `stride` apart.
  std::size_t stride = 1;

  [[nodiscard]] double& local(std::size_t id) const noexcept {
    assert(locals != nullptr);
    return locals[(id - agent.chart().initial_values.size()) * stride];
  }
};

/// Throws only if a guard of the host's fails.
[[nodiscard]] double evaluate(Expr expression, const Context& context);

/// The same as an event carries it, or the host is told of it: a symbol is as `fsm::symbol` gives
/// it.
[[nodiscard]] double evaluate_data(Expr expression, const Context& context);
/// What a leaf that reads an event's data comes to.
[[nodiscard]] double read_event(const CompiledChart& chart, const Operation& operation,
                                const EventData& data) noexcept;
/// The same, given the number that the event carries there. Without symbols it is that number.
[[nodiscard]] double read_carried(const CompiledChart& chart, const Operation& operation,
                                  double value) noexcept;

/// For an expression that gave NaN: throws Fault if it reads what the event or a table lacks.
void check_event_data(Expr expression, const Context& context);

/// For an expression that gave so many seconds. Throws Fault if they are no delay.
[[nodiscard]] Ticks delay_of(Expr expression, double seconds, const Context& context);
/// An expression in seconds.
[[nodiscard]] Ticks evaluate_delay(Expr seconds, const Context& context);
/// When an edge's `after_expr` runs out, counted from the entry of its source.
[[nodiscard]] Ticks due_moment(const Edge& edge, const Context& context);

/// Why an `int` variable cannot hold `value`.
[[nodiscard]] std::string cannot_store(std::string_view variable, double value);
/// As a variable of its type holds it. Throws Error if it cannot.
[[nodiscard]] double checked_value(const Definition& definition, VariableId variable, double value);

/// The value that a shared variable starts with.
[[nodiscard]] double initial_shared(const CompiledChart& chart, VariableId variable) noexcept;
void initialise_shared(Agent& agent) noexcept;
/// Gives the other variables their initial values. Throws Error.
void initialise_variables(Agent& agent);
/// An agent that is not started also draws its random initial values again. Throws Error.
void reseed(Agent& agent, std::uint64_t stream);

}  // namespace fsm::detail
