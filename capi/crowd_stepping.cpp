// Stepping a crowd and reporting what happened.
#include <fsm/fsm.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <limits>
#include <span>
#include <vector>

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

void fill_report(const Crowd& crowd, const StepRows& rows, fsm_report& report) {
  report.change_count = row_count(rows.changes.size());
  report.action_count = row_count(rows.actions.size());
  report.failure_count = row_count(crowd.failures().size());
  report.log_count = row_count(crowd.logs().size());
  report.reserved = 0;
  report.changes = reinterpret_cast<const fsm_agent_change*>(rows.changes.data());
  report.actions = reinterpret_cast<const fsm_agent_action*>(rows.actions.data());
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

void write_report(const Crowd& crowd, const StepRows& rows, fsm_report* report) {
  write_sized(report, [&](fsm_report& filled) { fill_report(crowd, rows, filled); });
}

template <class Step>
int32_t with_step(fsm_crowd crowd, fsm_report* report, const Step& step) {
  // Emptied first, so that no error leaves the rows of an earlier step in it.
  const int32_t status = guarded(
      [=] { write_sized(report, [](fsm_report& filled) { filled = {.size = filled.size}; }); });
  if (status != FSM_OK) return status;
  return with_loans(crowd, [&](Crowd& self, CrowdLoans& loans) {
    if (report == nullptr) return row_count(step(self).size());
    // Renewed before the step, which can then write into the same memory again.
    StepRows& rows = loans.reports.renew(report);
    try {
      if (auto changes = step(self); !changes.empty()) rows.changes = std::move(changes);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::step_failed) {
        rows = {self.changes(), self.host_actions()};
        write_report(self, rows, report);
      }
      throw;
    }
    if (auto actions = self.host_actions(); !actions.empty()) rows.actions = std::move(actions);
    write_report(self, rows, report);
    return row_count(rows.changes.size());
  });
}

std::size_t lend_messages(CrowdLoans& loans, const Report<AgentMessage>& messages,
                          fsm_agent_message* buffer, int32_t capacity) {
  const std::size_t count = write_list(messages, buffer, capacity, [](const AgentMessage& message) {
    return fsm_agent_message{message.agent, message.text.c_str()};
  });
  if (capacity > 0) loans.messages.renew(buffer) = messages;
  return count;
}

/// The arrays of a call, without allocating for the usual few.
class ValuesArgument {
 public:
  ValuesArgument(const fsm_field_values* given, int32_t count) {
    const std::span all = to_span(given, count, "values");
    if (all.size() > few_.size()) many_.resize(all.size());
    fields_ = many_.empty() ? std::span(few_).first(all.size()) : many_;
    std::ranges::transform(all, fields_.begin(), [](const fsm_field_values& field) {
      return FieldValues{optional_text(field.name), to_span(field.values, field.count, "values")};
    });
  }
  ValuesArgument(const ValuesArgument&) = delete;
  ValuesArgument& operator=(const ValuesArgument&) = delete;
  ~ValuesArgument() = default;

  [[nodiscard]] AgentValues each() const noexcept { return {fields_}; }

 private:
  std::array<FieldValues, 8> few_;
  std::vector<FieldValues> many_;
  std::span<FieldValues> fields_;
};

}  // namespace

int32_t fsm_crowd_update(fsm_crowd crowd, double dt, fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) { return self.update(dt); });
}

int32_t fsm_crowd_update_agents(fsm_crowd crowd, double dt, const fsm_agent* agents, int32_t count,
                                fsm_report* report) {
  return with_step(crowd, report,
                   [=](Crowd& self) { return self.update(dt, to_agents(agents, count)); });
}

int32_t fsm_crowd_update_each(fsm_crowd crowd, const double* dts, int32_t count,
                              fsm_report* report) {
  return with_step(crowd, report,
                   [=](Crowd& self) { return self.update_each(to_span(dts, count, "dts")); });
}

int32_t fsm_crowd_fire(fsm_crowd crowd, int32_t event, const fsm_agent* agents, int32_t count,
                       const fsm_event_data* data, fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) {
    return self.fire(to_event(event), to_agents(agents, count), EventArgument(data).data());
  });
}

int32_t fsm_crowd_fire_values(fsm_crowd crowd, int32_t event, const fsm_agent* agents,
                              int32_t count, const fsm_event_data* data,
                              const fsm_field_values* values, int32_t value_count,
                              fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) {
    return self.fire(to_event(event), to_agents(agents, count), EventArgument(data).data(),
                     ValuesArgument(values, value_count).each());
  });
}

int32_t fsm_crowd_fire_each(fsm_crowd crowd, const int32_t* events, int32_t count,
                            fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) {
    return self.fire_each(to_span(reinterpret_cast<const EventId*>(events), count, "events"));
  });
}

int32_t fsm_crowd_change_state(fsm_crowd crowd, int32_t state, const fsm_agent* agents,
                               int32_t count, int32_t force, fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) {
    return self.change_state(to_state(state), to_agents(agents, count), to_force(force));
  });
}

int32_t fsm_crowd_reenter(fsm_crowd crowd, int32_t state, const fsm_agent* agents, int32_t count,
                          int32_t force, fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) {
    return self.change_state(to_state(state), to_agents(agents, count), Reenter::yes,
                             to_force(force));
  });
}

int32_t fsm_crowd_push(fsm_crowd crowd, int32_t state, const fsm_agent* agents, int32_t count,
                       int32_t force, fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) {
    return self.push(to_state(state), to_agents(agents, count), to_force(force));
  });
}

int32_t fsm_crowd_pop(fsm_crowd crowd, const fsm_agent* agents, int32_t count, int32_t force,
                      fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) {
    return self.pop(to_agents(agents, count), to_force(force));
  });
}

int32_t fsm_crowd_revert(fsm_crowd crowd, const fsm_agent* agents, int32_t count, int32_t force,
                         fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) {
    return self.revert(to_agents(agents, count), to_force(force));
  });
}

int32_t fsm_crowd_start(fsm_crowd crowd, const fsm_agent* agents, int32_t count,
                        fsm_report* report) {
  return with_step(crowd, report,
                   [=](Crowd& self) { return self.start(to_agents(agents, count)); });
}

int32_t fsm_crowd_stop(fsm_crowd crowd, const fsm_agent* agents, int32_t count,
                       fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) { return self.stop(to_agents(agents, count)); });
}

int32_t fsm_crowd_send(fsm_crowd crowd, int32_t event, double delay, const fsm_agent* agents,
                       int32_t count, const char* id, const fsm_event_data* data,
                       fsm_report* report) {
  return fsm_crowd_send_values(crowd, event, delay, agents, count, id, data, nullptr, 0, report);
}

int32_t fsm_crowd_send_values(fsm_crowd crowd, int32_t event, double delay, const fsm_agent* agents,
                              int32_t count, const char* id, const fsm_event_data* data,
                              const fsm_field_values* values, int32_t value_count,
                              fsm_report* report) {
  return with_step(crowd, report, [=](Crowd& self) {
    return self.send(to_event(event), Seconds(delay), to_agents(agents, count), optional_text(id),
                     EventArgument(data).data(), ValuesArgument(values, value_count).each());
  });
}

int32_t fsm_crowd_post(fsm_crowd crowd, int32_t event, const fsm_agent* agents, int32_t count,
                       const fsm_event_data* data) {
  return with_pinned(crowds, crowd, [=](LendingCrowd& self) {
    self.crowd.post(to_event(event), to_agents(agents, count), EventArgument(data).data());
  });
}

int32_t fsm_crowd_post_named(fsm_crowd crowd, const char* event, int32_t is_enum_member,
                             const fsm_agent* agents, int32_t count, const fsm_event_data* data) {
  return with_pinned(crowds, crowd, [=](LendingCrowd& self) {
    self.crowd.post(to_event_name(event, is_enum_member), to_agents(agents, count),
                    EventArgument(data).data());
  });
}

int32_t fsm_crowd_post_values(fsm_crowd crowd, int32_t event, const char* name,
                              int32_t is_enum_member, const fsm_agent* agents, int32_t count,
                              const fsm_event_data* data, const fsm_field_values* values,
                              int32_t value_count) {
  return with_pinned(crowds, crowd, [=](LendingCrowd& self) {
    const auto post = [&](const EventRef& given) {
      self.crowd.post(given, to_agents(agents, count), EventArgument(data).data(),
                      ValuesArgument(values, value_count).each());
    };
    name != nullptr ? post(to_event_name(name, is_enum_member)) : post(to_event(event));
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
  return with_loans(crowd, [=](const Crowd& self, CrowdLoans& loans) {
    const StepRows rows{self.changes(), self.host_actions()};
    write_report(self, rows, required(report, "report"));
    loans.reports.renew(report) = rows;
    return row_count(rows.changes.size());
  });
}

int32_t fsm_crowd_failures(fsm_crowd crowd, fsm_agent_message* failures, int32_t capacity) {
  return with_loans(crowd, [=](const Crowd& self, CrowdLoans& loans) {
    return lend_messages(loans, self.failures(), failures, capacity);
  });
}

int32_t fsm_crowd_logs(fsm_crowd crowd, fsm_agent_message* logs, int32_t capacity) {
  return with_loans(crowd, [=](const Crowd& self, CrowdLoans& loans) {
    return lend_messages(loans, self.logs(), logs, capacity);
  });
}
