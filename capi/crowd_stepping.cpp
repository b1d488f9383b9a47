// Stepping a crowd and reporting what happened.
#include <fsm/fsm.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <limits>
#include <span>

#include "convert.hpp"
#include "handles.hpp"

using namespace fsm;
using namespace fsm::capi;

// Reports point straight into the crowd's arrays.
static_assert(sizeof(fsm_agent_change) == sizeof(AgentChange));
static_assert(offsetof(fsm_agent_change, agent) == offsetof(AgentChange, agent));
static_assert(offsetof(fsm_agent_change, index) == offsetof(AgentChange, index));
static_assert(offsetof(fsm_agent_change, from) == offsetof(AgentChange, from));
static_assert(offsetof(fsm_agent_change, to) == offsetof(AgentChange, to));
static_assert(offsetof(fsm_agent_change, event) == offsetof(AgentChange, event));
static_assert(sizeof(fsm_agent_action) == sizeof(AgentAction));
static_assert(offsetof(fsm_agent_action, agent) == offsetof(AgentAction, agent));
static_assert(offsetof(fsm_agent_action, index) == offsetof(AgentAction, index));
static_assert(offsetof(fsm_agent_action, action) == offsetof(AgentAction, action));

namespace {

int32_t row_count(std::size_t rows) {
  if (rows > std::size_t{std::numeric_limits<int32_t>::max()}) {
    throw Error(ErrorCode::limit, "the step has more rows than a report can count");
  }
  return static_cast<int32_t>(rows);
}

void fill_report(const Crowd& crowd, fsm_report& report) {
  report.change_count = row_count(crowd.changes().size());
  report.action_count = row_count(crowd.host_actions().size());
  report.failure_count = row_count(crowd.failures().size());
  report.log_count = row_count(crowd.logs().size());
  report.reserved = 0;
  report.changes = reinterpret_cast<const fsm_agent_change*>(crowd.changes().data());
  report.actions = reinterpret_cast<const fsm_agent_action*>(crowd.host_actions().data());
}

/// Has `fill` write all but `size`, and keeps the fields that the caller's struct has.
template <class Fill>
void write_sized(fsm_report* report, const Fill& fill) {
  if (report == nullptr) return;
  if (report->size == sizeof(fsm_report)) [[likely]]
    return fill(*report);
  const std::size_t size = checked_size(report, alignof(fsm_report), "report");
  fsm_report filled{.size = report->size};
  fill(filled);
  std::memcpy(report, &filled, std::min(size, sizeof filled));
}

/// Returns the number of changes.
int32_t write_report(const Crowd& crowd, fsm_report* report) {
  write_sized(report, [&](fsm_report& filled) { fill_report(crowd, filled); });
  return row_count(crowd.changes().size());
}

template <class Step>
int32_t with_step(fsm_crowd crowd, fsm_report* report, const Step& step) {
  // Emptied first, so that no error leaves the rows of an earlier step in it.
  const int32_t status = guarded(
      [=] { write_sized(report, [](fsm_report& filled) { filled = {.size = filled.size}; }); });
  if (status != FSM_OK) return status;
  return with_crowd(crowd, [&](Crowd& self) {
    try {
      step(self);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::step_failed) write_report(self, report);
      throw;
    }
    return write_report(self, report);
  });
}

fsm_agent_message to_c(const AgentMessage& message) {
  return {message.agent, message.text.c_str()};
}

}  // namespace

int32_t fsm_crowd_update(fsm_crowd crowd, double dt, fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) { self.update(dt); });
}

int32_t fsm_crowd_fire(fsm_crowd crowd, int32_t event, const fsm_agent* agents, int32_t count,
                       const fsm_event_data* data, fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) {
    self.fire(to_event(event), to_agents(agents, count), EventArgument(data).data());
  });
}

int32_t fsm_crowd_fire_each(fsm_crowd crowd, const int32_t* events, int32_t count,
                            fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) {
    self.fire_each(to_span(reinterpret_cast<const EventId*>(events), count, "events"));
  });
}

int32_t fsm_crowd_change_state(fsm_crowd crowd, int32_t state, const fsm_agent* agents,
                               int32_t count, int32_t force, fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) {
    self.change_state(to_state(state), to_agents(agents, count), to_force(force));
  });
}

int32_t fsm_crowd_revert(fsm_crowd crowd, const fsm_agent* agents, int32_t count, int32_t force,
                         fsm_report* report) {
  return with_step(crowd, report,
                   [=](Crowd& self) { self.revert(to_agents(agents, count), to_force(force)); });
}

int32_t fsm_crowd_start(fsm_crowd crowd, const fsm_agent* agents, int32_t count,
                        fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) { self.start(to_agents(agents, count)); });
}

int32_t fsm_crowd_stop(fsm_crowd crowd, const fsm_agent* agents, int32_t count,
                       fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) { self.stop(to_agents(agents, count)); });
}

int32_t fsm_crowd_send(fsm_crowd crowd, int32_t event, double delay, const fsm_agent* agents,
                       int32_t count, const char* id, const fsm_event_data* data,
                       fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) {
    self.send(to_event(event), Seconds(delay), to_agents(agents, count), optional_text(id),
              EventArgument(data).data());
  });
}

int32_t fsm_crowd_post(fsm_crowd crowd, int32_t event, const fsm_agent* agents, int32_t count,
                       const fsm_event_data* data) {
  return with_pinned(crowds, crowd, [=](Crowd& self) {
    self.post(to_event(event), to_agents(agents, count), EventArgument(data).data());
  });
}

int32_t fsm_crowd_post_named(fsm_crowd crowd, const char* event, int32_t is_enum_member,
                             const fsm_agent* agents, int32_t count, const fsm_event_data* data) {
  return with_pinned(crowds, crowd, [=](Crowd& self) {
    self.post(to_event_name(event, is_enum_member), to_agents(agents, count),
              EventArgument(data).data());
  });
}

int32_t fsm_crowd_cancel(fsm_crowd crowd, const char* id, const fsm_agent* agents, int32_t count) {
  return with_crowd(
      crowd, [=](Crowd& self) { self.cancel(required(id, "id"), to_agents(agents, count)); });
}

int32_t fsm_crowd_clear_waiting(fsm_crowd crowd, const fsm_agent* agents, int32_t count) {
  return with_crowd(crowd, [=](Crowd& self) { self.clear_waiting(to_agents(agents, count)); });
}

int32_t fsm_crowd_pause(fsm_crowd crowd) {
  return with_crowd(crowd, [](Crowd& self) { self.pause(); });
}

int32_t fsm_crowd_resume(fsm_crowd crowd) {
  return with_crowd(crowd, [](Crowd& self) { self.resume(); });
}

int32_t fsm_crowd_report(fsm_crowd crowd, fsm_report* report) {
  return with_crowd(
      crowd, [=](const Crowd& self) { return write_report(self, required(report, "report")); });
}

int32_t fsm_crowd_failures(fsm_crowd crowd, fsm_agent_message* failures, int32_t capacity) {
  return with_crowd(crowd, [=](const Crowd& self) {
    return write_list(self.failures(), failures, capacity, to_c);
  });
}

int32_t fsm_crowd_logs(fsm_crowd crowd, fsm_agent_message* logs, int32_t capacity) {
  return with_crowd(
      crowd, [=](const Crowd& self) { return write_list(self.logs(), logs, capacity, to_c); });
}
