// What the step tells a crowd, as rows of its reports.
#include <fsm/limits.hpp>

#include <exception>
#include <utility>

#include "crowd/population.hpp"

namespace fsm::detail {
namespace {

/// A crowd in which every agent runs away would fill the memory with the rows of their loops.
constexpr std::size_t max_runaway_rows = 2'000'000;

}  // namespace

void Population::note_failure(std::size_t first_change, std::size_t first_action,
                              std::size_t first_log) {
  AgentMessage failure{roster.ids()(current_), {}};
  try {
    std::rethrow_exception(stepper_.take_failure());
  } catch (const std::exception& error) {
    failure.text = error.what();
  }
  const std::size_t rows = (reports.changes.size() - first_change) +
                           (reports.actions.size() - first_action) +
                           (reports.logs.size() - first_log);
  runaway_rows_ += rows;
  if (rows >= limits::settling_steps / 2 && runaway_rows_ > max_runaway_rows) {
    const StateId from = reports.changes.size() > first_change
                             ? reports.changes.view()[first_change].from
                             : StateId::none;
    reports.changes.shrink_to(first_change);
    reports.actions.shrink_to(first_action);
    reports.logs.shrink_to(first_log);
    for (const StateName leaf : stepper_.agent().active_leaves()) {
      reports.changes.add() = {failure.agent, current_, from, leaf.id(), EventId::none};
    }
    failure.text += " (only where it ended is reported)";
  }
  reports.failures.add() = std::move(failure);
}

void Population::act(ActionId action, const Change& /*change*/) {
  reports.actions.add() = {roster.ids()(current_), current_, action};
}

void Population::log(std::string_view text) {
  AgentMessage& row = reports.logs.add();
  row.agent = roster.ids()(current_);
  row.text = text;
}

void Population::entered(const Vertex& state, const Change& change) {
  if (!state.is_leaf()) return;
  reports.changes.add() = {roster.ids()(current_), current_, change.from.id(), state.name.id(),
                           change.event.id()};
}

}  // namespace fsm::detail
