// The arguments of the host's actions, and the events that a crowd's agents send to the host.
#include <fsm/fsm.h>

#include <cstddef>
#include <limits>
#include <string>

#include "convert.hpp"
#include "handles.hpp"

using namespace fsm;
using namespace fsm::capi;

// The pointers lead straight into the crowd's arrays.
static_assert(sizeof(fsm_agent_event) == sizeof(AgentEvent));
static_assert(offsetof(fsm_agent_event, agent) == offsetof(AgentEvent, agent));
static_assert(offsetof(fsm_agent_event, index) == offsetof(AgentEvent, index));
static_assert(offsetof(fsm_agent_event, event) == offsetof(AgentEvent, event));

namespace {

int32_t lend_values(fsm_crowd crowd, RowValues (Crowd::*get)() const noexcept,
                    const double** values) {
  return with_loans(crowd, [=](const Crowd& self, CrowdLoans& loans) {
    const RowValues all = (self.*get)();
    output(values, "values") = all.values.data();
    loans.values.renew(values) = all.values;
    return all.width;
  });
}

}  // namespace

int32_t fsm_args(fsm_machine machine, double* values, int32_t capacity) {
  return with_query(machine, [=](const FSMSystem& self) {
    return write_list(self.args(), values, capacity, [](double value) { return value; });
  });
}

int32_t fsm_passes_args(fsm_machine machine) {
  return with_query(machine, [](const FSMSystem& self) { return self.passes_args(); });
}

int32_t fsm_crowd_host_action_args(fsm_crowd crowd, const double** values) {
  return lend_values(crowd, &Crowd::host_action_args, values);
}

int32_t fsm_crowd_host_events(fsm_crowd crowd, const fsm_agent_event** events) {
  return with_loans(crowd, [=](const Crowd& self, CrowdLoans& loans) {
    const Report<AgentEvent> rows = self.host_events();
    if (rows.size() > std::size_t{std::numeric_limits<int32_t>::max()}) {
      throw Error(ErrorCode::limit, "the step has more rows than a report can count");
    }
    output(events, "events") = reinterpret_cast<const fsm_agent_event*>(rows.data());
    loans.events.renew(events) = rows;
    return rows.size();
  });
}

int32_t fsm_crowd_host_event_data(fsm_crowd crowd, const double** values) {
  return lend_values(crowd, &Crowd::host_event_data, values);
}

int32_t fsm_crowd_host_field(fsm_crowd crowd, const char* name) {
  return with_crowd(crowd, [=](const Crowd& self) { return self.host_field(optional_text(name)); });
}

int32_t fsm_crowd_host_fields(fsm_crowd crowd, const char** names, int32_t capacity) {
  return with_crowd(crowd, [=](const Crowd& self) {
    return write_list(self.host_fields(), names, capacity,
                      [](const std::string& name) { return name.c_str(); });
  });
}
