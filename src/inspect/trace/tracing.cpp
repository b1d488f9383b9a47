// Starting and stopping traces.
#include <fsm/limits.hpp>
#include <fsm/trace.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "crowd/population.hpp"
#include "inspect/access.hpp"
#include "inspect/trace/stream.hpp"
#include "inspect/trace/writer.hpp"
#include "machine/machine.hpp"
#include "paths.hpp"
#include "rules/recorder.hpp"
#include "support/fail.hpp"

namespace fsm::detail {
namespace {

void check_records(std::size_t records) {
  if (records == 0 || records > limits::trace_records) {
    fail(ErrorCode::invalid_argument, "a trace keeps from 1 to {} records, not {}",
         limits::trace_records, records);
  }
}

/// A streamed file holds up to twice as many.
std::size_t streamed_records(std::size_t records) {
  check_records(records);
  return std::min(records, limits::trace_records / 2);
}

TraceSubject subject_of(Machine& machine, std::shared_ptr<const CompiledChart> chart) {
  return {std::move(chart), machine.event_names(), std::nullopt,
          [&machine](StateId state) { return machine.hooks.has_can_exit(state); }};
}

TraceSubject subject_of(Population& crowd, AgentId agent) {
  return {crowd.chart, crowd.event_names(), agent};
}

/// A machine that was built in code runs none until its first step.
std::shared_ptr<const CompiledChart> running_chart(Machine& machine) {
  if (machine.chart().states.size() == 1) return machine.compiled();
  return {machine.fast.tables, &machine.chart()};
}

std::string whole_text(const TraceSubject& subject, Recorder& recorder) {
  std::string text = TraceWriter(subject.chart)
                         .write_all(subject, recorder, limits::trace_size - end_of_trace.size());
  text += end_of_trace;
  return text;
}

/// A new stream may want the same file. If it is refused, the old one goes on.
void close_stream(Recorder* old) noexcept {
  if (old != nullptr && old->outlet) old->outlet->close();
}

Recorder& recorder_of(Machine& machine) {
  Recorder* recorder = machine.stepper.state.recorder;
  if (recorder == nullptr) fail(ErrorCode::wrong_moment, "the machine is not being traced");
  return *recorder;
}

}  // namespace

void stream_trace_to(FSMSystem& machine, const std::string& path, std::size_t records) {
  records = streamed_records(records);
  static_cast<void>(machine.chart());  // Throws if it does not compile.
  Machine& inner = Access::to(machine);
  auto recorder = std::make_unique<Recorder>(inner.agent(), Recorder::Timers::all, records);
  close_stream(inner.stepper.state.recorder);
  recorder->outlet = std::make_unique<TraceStream>(
      path, [&inner] { return subject_of(inner, running_chart(inner)); }, *recorder, records);
  inner.set_recorder(std::move(recorder));
}

void stream_trace_to(Crowd& crowd, AgentId agent, const std::string& path, std::size_t records) {
  records = streamed_records(records);
  Population& inner = Access::to(crowd);
  Recorder recorder(inner.inspect(agent), Recorder::Timers::observed, records);
  inner.state.columns.add_alarms();
  close_stream(inner.single().recorder_of(agent));
  recorder.outlet = std::make_unique<TraceStream>(
      path, [&inner, agent] { return subject_of(inner, agent); }, recorder, records);
  inner.single().traces.insert_or_assign(agent, std::move(recorder));
}

}  // namespace fsm::detail

namespace fsm {

using detail::Access;
using detail::Recorder;

void start_trace(FSMSystem& machine, std::size_t records) {
  detail::check_records(records);
  detail::Machine& inner = Access::to(machine);
  inner.set_recorder(std::make_unique<Recorder>(inner.agent(), Recorder::Timers::all, records));
}

void start_trace(Crowd& crowd, const Agents& agents, std::size_t records) {
  detail::check_records(records);
  detail::Population& population = Access::to(crowd);
  population.check(agents);
  population.state.columns.add_alarms();
  population.each_index(agents, [&](std::uint32_t index) {
    const AgentId agent = population.state.slots.ids()(index);
    population.single().traces.insert_or_assign(
        agent, Recorder(population.inspect(agent), Recorder::Timers::observed, records));
  });
}

void stop_trace(FSMSystem& machine) noexcept { Access::to(machine).set_recorder(nullptr); }

void stop_trace(Crowd& crowd, const Agents& agents) noexcept {
  std::map<AgentId, Recorder>& traces = Access::to(crowd).single().traces;
  if (agents.is_all()) traces.clear();
  for (const AgentId agent : agents.list()) traces.erase(agent);
}

void trace_failure(FSMSystem& machine, std::string_view message) {
  detail::Machine& inner = Access::to(machine);
  Recorder& recorder = detail::recorder_of(inner);
  recorder.note_failure(inner.agent(), message);
  if (!machine.is_stepping()) recorder.end_call(inner.agent());
}

std::string trace_text(FSMSystem& machine) {
  detail::Machine& inner = Access::to(machine);
  Recorder& recorder = detail::recorder_of(inner);
  static_cast<void>(machine.chart());  // Throws if it does not compile.
  if (!machine.is_stepping()) recorder.sample(inner.agent());
  return detail::whole_text(detail::subject_of(inner, inner.compiled()), recorder);
}

std::string trace_text(Crowd& crowd, AgentId agent) {
  detail::Population& population = Access::to(crowd);
  Recorder* recorder = population.single().recorder_of(agent);
  if (recorder == nullptr) {
    detail::fail(ErrorCode::wrong_moment, "agent {} is not being traced", agent);
  }
  if (crowd.contains(agent)) recorder->sample(population.inspect(agent));
  return detail::whole_text(detail::subject_of(population, agent), *recorder);
}

}  // namespace fsm
