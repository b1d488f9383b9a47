#include <fsm/crowd.hpp>

#include <utility>

#include "columns/column_types.hpp"
#include "crowd/lives.hpp"
#include "crowd/snapshots.hpp"
#include "crowd/stepping.hpp"
#include "rules/queries.hpp"
#include "rules/suspension.hpp"
#include "snapshot/envelope.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm {

using detail::fail;
using detail::Node;
using detail::Population;
using detail::quote;

namespace {

const EventData& numbers_only(const EventData& data) {
  if (data.object.has_value()) {
    fail(ErrorCode::invalid_argument, "a crowd has no hooks to give an event's host object to");
  }
  return data;
}

/// The changes of a step, which are whole even if agents failed. None if the call was refused.
template <class Step>
Crowd::Changes stepped(Population& population, const Step& step) {
  const auto& changes = population.state.reports.changes;
  try {
    step();
    return changes.report();
  } catch (const Error& error) {
    auto made = error.code() == ErrorCode::step_failed ? changes.report() : Crowd::Changes();
    population.errors.attempt([] { throw; });
    return made;
  }
}

auto contents_of(Population& population) {
  return detail::Contents(
      [&](detail::Writer& out, bool /*is_kept*/) { detail::write_all(population, out); });
}

auto contents_of(Population& population, AgentId agent) {
  return detail::Contents([&population, agent](detail::Writer& out, bool /*is_kept*/) {
    detail::write_agent(population, out, agent);
  });
}

}  // namespace

Crowd::Crowd(const Chart& chart, const CrowdOptions& options)
    : population_(std::make_unique<Population>(chart.compiled_, options)) {}

Crowd::Crowd(Crowd&& other) noexcept = default;
Crowd& Crowd::operator=(Crowd&& other) noexcept = default;
Crowd::~Crowd() = default;

const detail::Definition& Crowd::definition() const noexcept {
  return population_->chart->definition;
}
const detail::NameTable& Crowd::event_names() const noexcept { return population_->event_names(); }
EventName Crowd::event_name(const EventRef& event) const { return population_->event_name(event); }

// Agents.

AgentId Crowd::spawn() {
  AgentId agent = 0;
  spawn({&agent, 1});
  return agent;
}

void Crowd::spawn(std::span<AgentId> spawned) { detail::spawn(*population_, spawned); }
void Crowd::despawn(const Agents& agents) { detail::despawn(*population_, agents); }
bool Crowd::contains(AgentId agent) const noexcept {
  return population_->state.slots.contains(agent);
}
std::uint32_t Crowd::index_of(AgentId agent) const { return population_->state.slots.index(agent); }

AgentId Crowd::agent_at(std::uint32_t index) const {
  const detail::AgentSlots& slots = population_->state.slots;
  if (index >= slots.end() || !slots.living().contains(index)) {
    fail(ErrorCode::stale_agent, "no agent lives at index {}", index);
  }
  return slots.ids()(index);
}

// Variables.

void* Crowd::column_data(const VariableRef& variable, VariableType type) {
  const VariableName name = variable_name(variable);
  const detail::VariableColumn& column =
      population_->state.columns.variable(detail::index_of(name.id()));
  check_not_shared(name, column);
  if (column.type != type && (column.type != VariableType::symbol || type != VariableType::int32)) {
    fail(ErrorCode::invalid_argument, "the column of {} is of another type: {}", quote(name.text()),
         detail::column_type_name(column.type));
  }
  return column.data;
}

double Crowd::get(AgentId agent, const VariableRef& variable) const {
  const detail::FloatScope standard;
  return population_->state.columns.variable(detail::index_of(variable_id(variable)))
      .get(index_of(agent));
}

void Crowd::set(AgentId agent, const VariableRef& variable, double value) {
  population_->errors.attempt([&] {
    const detail::FloatScope standard;
    const VariableName name = variable_name(variable);
    const detail::VariableColumn& column =
        population_->state.columns.variable(detail::index_of(name.id()));
    check_not_shared(name, column);
    column.set(index_of(agent), detail::checked_value(definition(), name.id(), value));
  });
}

// Stepping.

Crowd::Changes Crowd::update(double dt, const Agents& agents) {
  return stepped(*population_, [&] { detail::update(*population_, dt, agents); });
}

Crowd::Changes Crowd::update_each(std::span<const double> dts) {
  return stepped(*population_, [&] { detail::update_each(*population_, dts); });
}

Crowd::Changes Crowd::fire(const EventRef& event, const Agents& agents, const EventData& data,
                           const AgentValues& each) {
  return stepped(*population_, [&] {
    detail::fire(*population_, {event_name(event), &numbers_only(data)}, each, agents);
  });
}

Crowd::Changes Crowd::fire_each(std::span<const EventId> events) {
  return stepped(*population_, [&] { detail::fire_each(*population_, events); });
}

Crowd::Changes Crowd::change_state(const StateRef& target, const Agents& agents, Force force) {
  return stepped(*population_,
                 [&] { detail::change_state(*population_, state_id(target), agents, force); });
}

Crowd::Changes Crowd::change_state(const StateRef& target, const Agents& agents, Reenter reenter,
                                   Force force) {
  const auto manner = reenter == Reenter::yes ? detail::Manner::reenter : detail::Manner::plain;
  return stepped(*population_, [&] {
    detail::change_state(*population_, state_id(target), agents, force, manner);
  });
}

Crowd::Changes Crowd::push(const StateRef& target, const Agents& agents, Force force) {
  return stepped(*population_, [&] {
    detail::change_state(*population_, state_id(target), agents, force, detail::Manner::push);
  });
}

Crowd::Changes Crowd::pop(const Agents& agents, Force force) {
  return stepped(*population_, [&] {
    detail::change_state(*population_, StateId::none, agents, force, detail::Manner::pop);
  });
}

Crowd::Changes Crowd::revert(const Agents& agents, Force force) {
  return stepped(*population_,
                 [&] { detail::change_state(*population_, StateId::none, agents, force); });
}

Crowd::Changes Crowd::start(const Agents& agents) {
  return stepped(*population_, [&] { detail::start(*population_, agents); });
}

Crowd::Changes Crowd::stop(const Agents& agents) {
  return stepped(*population_, [&] { detail::stop(*population_, agents); });
}

Crowd::Changes Crowd::send(const EventRef& event, Seconds delay, const Agents& agents,
                           std::string_view id, const EventData& data, const AgentValues& each) {
  return stepped(*population_, [&] {
    const detail::Ticks ticks = detail::checked_delay(delay.count());
    detail::send(*population_, {event_name(event), &numbers_only(data)}, each, ticks, id, agents);
  });
}

void Crowd::post(const EventRef& event, const Agents& agents, const EventData& data,
                 const AgentValues& each) {
  population_->errors.attempt([&] {
    detail::check_lengths(each, agents, capacity());
    const auto lock = population_->inbox.lock();
    population_->inbox.add(definition(), event_names(), event, numbers_only(data), agents, each);
  });
}

void Crowd::cancel(std::string_view id, const Agents& agents) {
  detail::cancel(*population_, id, agents);
}
void Crowd::clear_waiting(const Agents& agents) { detail::clear_waiting(*population_, agents); }
void Crowd::reseed(std::uint64_t seed) { detail::reseed(*population_, seed); }
void Crowd::pause() noexcept { population_->is_paused = true; }
void Crowd::resume() noexcept { population_->is_paused = false; }
void Crowd::on_error(ErrorListener listener) { population_->errors.set(std::move(listener)); }

// Snapshots.

Snapshot Crowd::save() { return contents_of(*population_).save(); }
std::size_t Crowd::save(std::span<std::byte> buffer) {
  return contents_of(*population_).save(buffer);
}
std::uint64_t Crowd::hash() { return contents_of(*population_).hash(); }
Snapshot Crowd::save_agent(AgentId agent) { return contents_of(*population_, agent).save(); }

std::size_t Crowd::save_agent(AgentId agent, std::span<std::byte> buffer) {
  return contents_of(*population_, agent).save(buffer);
}

RestoreReport Crowd::restore(SnapshotView snapshot, const RestoreOptions& options) {
  return population_->errors.attempt(RestoreReport(), [&] {
    const detail::FloatScope standard;
    return detail::restore(*population_, snapshot, options);
  });
}

RestoreReport Crowd::restore_agent(AgentId agent, SnapshotView snapshot,
                                   const RestoreOptions& options) {
  return population_->errors.attempt(RestoreReport(), [&] {
    const detail::FloatScope standard;
    return detail::restore_agent(*population_, agent, snapshot, options);
  });
}

// Reports.

Crowd::Changes Crowd::changes() const noexcept {
  return population_->state.reports.changes.report();
}
Report<AgentAction> Crowd::host_actions() const noexcept {
  return population_->state.reports.actions.report();
}
Report<AgentMessage> Crowd::failures() const noexcept {
  return population_->state.reports.failures.report();
}
Report<AgentMessage> Crowd::logs() const noexcept {
  return population_->state.reports.logs.report();
}

// Queries.

StateName Crowd::current(AgentId agent) const {
  return population_->chart->states[population_->state.columns.lane(0)[index_of(agent)]].name;
}

std::vector<StateName> Crowd::active(AgentId agent) const {
  return population_->inspect(agent).active_leaves();
}

StateName Crowd::previous(AgentId agent) const {
  return population_->chart->states[population_->state.columns.previous()[index_of(agent)]].name;
}

bool Crowd::is_in(AgentId agent, const StateRef& state) const {
  return population_->inspect(agent).is_active(population_->chart->node_of(state_id(state)));
}

double Crowd::time_in_state(AgentId agent, const StateRef& state) const {
  const detail::CompiledChart& compiled = *population_->chart;
  const Node node = compiled.node_of(state_id(state));
  if (compiled.states[node].timer >= compiled.observed_timers) {
    fail(ErrorCode::invalid_argument,
         "a crowd keeps no time for {}, since none of its transitions has a delay or reads _time; "
         "make it with keep_times",
         quote(state_name(state).text()));
  }
  return population_->inspect(agent).time_in(node);
}

bool Crowd::is_started(AgentId agent) const { return static_cast<bool>(current(agent)); }
bool Crowd::is_finished(AgentId agent) const { return population_->inspect(agent).is_finished(); }

bool Crowd::can_fire(AgentId agent, const EventRef& event, const EventData& data) {
  return detail::can_fire(*population_, agent, {event_name(event), &numbers_only(data)});
}

std::vector<EventName> Crowd::available_events(AgentId agent) {
  population_->check(agent);
  return detail::available_among(
      events(), [&](EventName event) { return detail::can_fire(*population_, agent, {event}); });
}

bool Crowd::has_tag(AgentId agent, Name tag) const {
  return detail::is_in_any(population_->inspect(agent),
                           detail::states_tagged(*population_->chart, definition(), tag.text()));
}

std::vector<StateName> Crowd::suspended(AgentId agent) const {
  return detail::suspended_leaves(population_->inspect(agent));
}

double Crowd::time_left(AgentId agent, TransitionId transition) const {
  return detail::time_left(population_->inspect(agent), definition().existing(transition));
}

std::vector<WaitingChange> Crowd::waiting(AgentId agent) const {
  return population_->inspect(agent).waiting_list();
}

Report<AgentId> Crowd::agents() { return population_->census.agents(); }

Report<AgentId> Crowd::agents_in(const StateRef& state) {
  return population_->census.agents_in(population_->chart->node_of(state_id(state)));
}

Report<AgentId> Crowd::agents_tagged(Name tag) {
  return population_->census.agents_in_any(
      detail::states_tagged(*population_->chart, definition(), tag.text()));
}

std::uint32_t Crowd::count_in(const StateRef& state) const {
  return population_->census.count_in(population_->chart->node_of(state_id(state)));
}

Report<StateId> Crowd::leaves() { return population_->census.leaves(); }
void Crowd::leaves(std::span<StateId> leaves) const { population_->census.write_leaves(leaves); }
Report<double> Crowd::leaf_times() { return population_->census.leaf_times(); }
void Crowd::leaf_times(std::span<double> seconds) const {
  population_->census.write_leaf_times(seconds);
}

Report<std::uint32_t> Crowd::counts() { return population_->census.counts(); }
std::uint32_t Crowd::size() const noexcept { return population_->state.slots.living().size(); }
std::uint32_t Crowd::capacity() const noexcept { return population_->state.slots.capacity(); }
std::uint32_t Crowd::first_agent() const noexcept { return population_->state.slots.first_agent(); }
std::uint64_t Crowd::seed() const noexcept { return population_->seed; }
double Crowd::clock() const noexcept { return detail::seconds_for_host(population_->state.clock); }
bool Crowd::is_paused() const noexcept { return population_->is_paused; }
const std::string& Crowd::instruction_set() const noexcept {
  return population_->state.kernels.instruction_set;
}
Chart Crowd::chart() const noexcept { return Chart(population_->chart); }

}  // namespace fsm
