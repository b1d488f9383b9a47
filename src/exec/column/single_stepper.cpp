#include "exec/column/single_stepper.hpp"

#include <fsm/limits.hpp>

#include <algorithm>
#include <utility>
#include "compile/effects.hpp"

namespace fsm::detail {

namespace {

/// The first few that the guards and assignments of event and immediate transitions use.
std::vector<VariableId> find_event_variables(const CompiledChart& chart) {
  constexpr std::size_t most = 6;
  std::vector<VariableId> found;
  const auto note = [&](VariableId variable) {
    if (found.size() < most && std::ranges::count(found, variable) == 0) found.push_back(variable);
  };
  const auto note_read = [&](const Operation& operation) {
    if (operation.op == Op::variable) note(id_at<VariableId>(operation.subject));
    return false;
  };
  for (const Edge& edge : chart.edges) {
    if (edge.polled) continue;
    any_operation(chart, edge.guard, note_read);
    for (const Command& command : edge.action) {
      if (const auto* assign = std::get_if<Command::Assign>(&command.what)) {
        note(assign->variable);
        any_operation(chart, assign->value, note_read);
      }
    }
  }
  return found;
}

}  // namespace

SingleStepper::SingleStepper(CrowdState& crowd)
    : traces(crowd.traces),
      crowd_(crowd),
      stepper_(crowd.columns.make_view(crowd.chart), *this),
      store_(stepper_.state.work().store),
      event_variables_(find_event_variables(crowd.chart)) {
  hears_parents = false;
}

void SingleStepper::finish_unusual_step(const RowCounts& before) {
  StepState& state = stepper_.state;
  const std::uint32_t index = state.agent.index();
  bool is_apart =
      std::exchange(state.recorder, nullptr) != nullptr || state.agent.waiting != nullptr;
  if (state.failure) {
    try {
      std::rethrow_exception(std::exchange(state.failure, {}));
    } catch (const std::exception& error) {
      const bool was_cut = cut_rows(before);
      note_failure(index, error);
      if (was_cut) crowd_.reports.failures.view().back().text += Reports::cut_short;
    }
    // If it ran away it has not settled, which the programs take for granted.
    is_apart |= crowd_.chart.has_immediates;
  }
  if (!is_apart) return;
  crowd_.columns.add_alarms();
  crowd_.columns.set_apart(index);
  ++times_set_apart;
}

/// A crowd in which every agent runs away would fill the memory with the rows of their loops.
bool SingleStepper::cut_rows(const RowCounts& before) {
  Reports& reports = crowd_.reports;
  const auto cut = [](auto& rows, std::size_t first) {
    const bool is_long = rows.size() - first >= limits::settling_steps / 2;
    if (is_long) rows.shrink_to(first + limits::runaway_rows);
    return is_long;
  };
  const std::array were_cut{cut(reports.changes, before[0]), cut(reports.actions, before[1]),
                            cut(reports.logs, before[2]), cut(reports.events, before[3])};
  if (were_cut[0]) {
    const AgentChange last = reports.changes.view().back();
    for (const StateName leaf : stepper_.agent().active_leaves())
      reports.changes.add() = {last.agent, last.index, last.to, leaf.id(), EventId::none};
  }
  return std::ranges::find(were_cut, true) != were_cut.end();
}

void SingleStepper::note_failure(std::uint32_t index, const std::exception& error) {
  AgentMessage failure{crowd_.slots.ids()(index), error.what()};
  crowd_.reports.failures.add() = std::move(failure);
}

void SingleStepper::note_detour(Detour::Cause cause, const Edge* edge) {
  crowd_.note_detour({cause, edge, 1});
}

void SingleStepper::note_search(const Move& move, bool is_direct) {
  if (move.outcome == Outcome::deferred) return note_detour(Detour::Cause::deferral, nullptr);
  const Edge* const edge = move.route.edge;
  note_detour(edge == nullptr && is_direct ? Detour::Cause::direct_change : Detour::Cause::search,
              edge);
}

void SingleStepper::note_apart(std::uint32_t index) {
  if (const PendingEvent* waiting = crowd_.columns.pending(index).waiting) {
    note_detour(Detour::Cause::wait, waiting->edge);
  } else if (recorder_of(crowd_.slots.ids()(index)) != nullptr) {
    note_detour(Detour::Cause::trace, nullptr);
  }
}

Recorder* SingleStepper::recorder_of(AgentId agent) noexcept {
  const auto found = traces.find(agent);
  return found != traces.end() ? &found->second : nullptr;
}

void SingleStepper::set_traced_apart() noexcept {
  for (const auto& [agent, recorder] : traces) {
    if (crowd_.slots.contains(agent)) crowd_.columns.set_apart(crowd_.slots.unchecked_index(agent));
  }
}

void SingleStepper::act(ActionId action, Args args, const Change& /*change*/) {
  const std::uint32_t index = stepper_.agent().index();
  const auto [row, numbers] = crowd_.reports.actions.add(1, args.size());
  *row = {crowd_.slots.ids()(index), index, action};
  std::ranges::copy(args, numbers);
}

void SingleStepper::receive(const Command::HostEvent& event, Args values,
                            const Change& /*change*/) {
  const std::uint32_t index = stepper_.agent().index();
  const auto [row, numbers] = crowd_.reports.events.add(1, values.size());
  *row = {crowd_.slots.ids()(index), index, event.event.id()};
  for (std::size_t i = 0; i < values.size(); ++i) numbers[event.data[i].place] = values[i];
}

void SingleStepper::log(std::string_view text) {
  AgentMessage& row = crowd_.reports.logs.add();
  row.agent = crowd_.slots.ids()(stepper_.agent().index());
  row.text = text;
}

void SingleStepper::entered(const Entry& entry, const Change& change) {
  const std::uint32_t index = stepper_.agent().index();
  crowd_.reports.changes.add() = {crowd_.slots.ids()(index), index, change.from.id(), entry.id,
                                  change.event.id()};
}

}  // namespace fsm::detail
