// Making a crowd, its agents and variables, and asking where they stand.
#include <fsm/fsm.h>

#include <functional>
#include <span>
#include <string>

#include "convert.hpp"
#include "handles.hpp"

using namespace fsm;
using namespace fsm::capi;

namespace {

template <class Value>
HostArray array_of(const fsm_checked_column& column) {
  return std::span(static_cast<Value*>(required(column.data, "data")),
                   to_count(column.length, "length"));
}

HostArray to_host_array(const fsm_checked_column& column) {
  switch (to_variable_type(column.type)) {
    case VariableType::boolean: return array_of<std::uint8_t>(column);
    case VariableType::float32: return array_of<float>(column);
    case VariableType::int32:
    case VariableType::symbol: return array_of<std::int32_t>(column);
    default: return array_of<double>(column);
  }
}

ParallelFor to_parallel_for(const fsm_crowd_options& given) {
  using Task = std::function<void(std::uint32_t)>;
  return [run = given.parallel_for, user = given.user](std::uint32_t count, const Task& task) {
    const fsm_task call = [](void* context, int32_t number) {
      (*static_cast<const Task*>(context))(static_cast<std::uint32_t>(number));
    };
    // NOLINTNEXTLINE(*-const-cast): it is only read.
    run(user, static_cast<int32_t>(count), call, const_cast<Task*>(&task));
  };
}

CrowdOptions to_crowd_options(const fsm_crowd_options& given) {
  if (given.reserved != 0) reject("reserved", "is not 0");
  CrowdOptions options{
      .size = to_count(given.count, "count"),
      .capacity = to_count(given.capacity, "capacity"),
      .first_agent = given.first_agent,
      .instruction_set = std::string(optional_text(given.instruction_set)),
      .keep_times = given.keep_times != 0,
      .threads = to_count(given.threads, "threads"),
  };
  if (given.parallel_for != nullptr) options.parallel_for = to_parallel_for(given);
  if (given.seed != nullptr) options.seed = *given.seed;
  for (const fsm_host_column& column : to_span(given.columns, given.column_count, "columns")) {
    options.columns.push_back({to_variable(column.variable), required(column.data, "data")});
  }
  return options;
}

/// Points the host's `variable` at the list that `query` makes, and returns its length.
template <class Row, class Element, class Query>
std::size_t lend(Loans<Report<Row>>& loans, const Element** variable, const Query& query) {
  Report<Row>& list = loans.renew(variable);
  list = query();
  *variable = reinterpret_cast<const Element*>(list.data());
  return list.size();
}

}  // namespace

int32_t fsm_instruction_sets(char* text, int32_t capacity) {
  return guarded([=] {
    std::string names;
    for (const std::string& name : instruction_sets()) names += (names.empty() ? "" : " ") + name;
    return write_text(names, text, capacity);
  });
}

int32_t fsm_crowd_create(fsm_chart chart, const fsm_crowd_options* options, fsm_crowd* crowd) {
  return fsm_crowd_create_with_columns(chart, options, nullptr, 0, crowd);
}

int32_t fsm_crowd_create_with_columns(fsm_chart chart, const fsm_crowd_options* options,
                                      const fsm_checked_column* columns, int32_t count,
                                      fsm_crowd* crowd) {
  clear_handle(crowd);
  return with_chart(chart, [=](const Chart& shared) {
    fsm_crowd& made = output(crowd, "crowd");
    CrowdOptions all = to_crowd_options(read_sized(options, "options"));
    for (const fsm_checked_column& column : to_span(columns, count, "columns")) {
      all.columns.push_back({to_variable(column.variable), to_host_array(column)});
    }
    made = crowds.create(LendingCrowd(Crowd(shared, all)));
  });
}

int32_t fsm_crowd_spawn(fsm_crowd crowd, fsm_agent* spawned, int32_t count) {
  return with_crowd(crowd, [=](Crowd& self) { self.spawn(to_span(spawned, count, "spawned")); });
}

int32_t fsm_crowd_despawn(fsm_crowd crowd, const fsm_agent* agents, int32_t count) {
  return with_crowd(crowd, [=](Crowd& self) { self.despawn(to_agents(agents, count)); });
}

int32_t fsm_crowd_contains(fsm_crowd crowd, fsm_agent agent) {
  return with_crowd(crowd, [=](const Crowd& self) { return self.contains(agent); });
}

int32_t fsm_crowd_index_of(fsm_crowd crowd, fsm_agent agent) {
  return with_crowd(crowd, [=](const Crowd& self) { return self.index_of(agent); });
}

int32_t fsm_crowd_agent_at(fsm_crowd crowd, int32_t index, fsm_agent* agent) {
  return with_crowd(crowd, [=](const Crowd& self) {
    output(agent, "agent") = self.agent_at(to_count(index, "index"));
  });
}

int32_t fsm_crowd_column(fsm_crowd crowd, int32_t variable, int32_t type, void** data) {
  return with_crowd(crowd, [=](Crowd& self) {
    output(data, "data") = self.column_data(to_variable(variable), to_variable_type(type));
    return self.capacity();
  });
}

int32_t fsm_crowd_get(fsm_crowd crowd, fsm_agent agent, int32_t variable, double* value) {
  return with_crowd(crowd, [=](const Crowd& self) {
    output(value, "value") = self.get(agent, to_variable(variable));
  });
}

int32_t fsm_crowd_set(fsm_crowd crowd, fsm_agent agent, int32_t variable, double value) {
  return with_crowd(crowd, [=](Crowd& self) { self.set(agent, to_variable(variable), value); });
}

int32_t fsm_crowd_current(fsm_crowd crowd, fsm_agent agent) {
  return with_crowd(crowd, [=](const Crowd& self) { return self.current(agent).id(); });
}

int32_t fsm_crowd_active(fsm_crowd crowd, fsm_agent agent, int32_t* states, int32_t capacity) {
  return with_crowd(
      crowd, [=](const Crowd& self) { return write_ids(self.active(agent), states, capacity); });
}

int32_t fsm_crowd_previous(fsm_crowd crowd, fsm_agent agent) {
  return with_crowd(crowd, [=](const Crowd& self) { return self.previous(agent).id(); });
}

int32_t fsm_crowd_is_in(fsm_crowd crowd, fsm_agent agent, int32_t state) {
  return with_crowd(crowd, [=](const Crowd& self) { return self.is_in(agent, to_state(state)); });
}

int32_t fsm_crowd_time_in_state(fsm_crowd crowd, fsm_agent agent, int32_t state, double* seconds) {
  return with_crowd(crowd, [=](const Crowd& self) {
    output(seconds, "seconds") = self.time_in_state(agent, to_state(state));
  });
}

int32_t fsm_crowd_is_started(fsm_crowd crowd, fsm_agent agent) {
  return with_crowd(crowd, [=](const Crowd& self) { return self.is_started(agent); });
}

int32_t fsm_crowd_is_finished(fsm_crowd crowd, fsm_agent agent) {
  return with_crowd(crowd, [=](const Crowd& self) { return self.is_finished(agent); });
}

int32_t fsm_crowd_can_fire(fsm_crowd crowd, fsm_agent agent, int32_t event,
                           const fsm_event_data* data) {
  return with_crowd(crowd, [=](Crowd& self) {
    return self.can_fire(agent, to_event(event), EventArgument(data).data());
  });
}

int32_t fsm_crowd_available_events(fsm_crowd crowd, fsm_agent agent, int32_t* events,
                                   int32_t capacity) {
  return with_crowd(crowd, [=](Crowd& self) {
    return write_ids(self.available_events(agent), events, capacity);
  });
}

int32_t fsm_crowd_has_tag(fsm_crowd crowd, fsm_agent agent, const char* tag) {
  return with_crowd(crowd,
                    [=](const Crowd& self) { return self.has_tag(agent, required(tag, "tag")); });
}

int32_t fsm_crowd_suspended(fsm_crowd crowd, fsm_agent agent, int32_t* states, int32_t capacity) {
  return with_crowd(
      crowd, [=](const Crowd& self) { return write_ids(self.suspended(agent), states, capacity); });
}

int32_t fsm_crowd_time_left(fsm_crowd crowd, fsm_agent agent, int32_t transition, double* seconds) {
  return with_crowd(crowd, [=](const Crowd& self) {
    output(seconds, "seconds") = self.time_left(agent, to_transition(transition));
  });
}

int32_t fsm_crowd_waiting(fsm_crowd crowd, fsm_agent agent, fsm_waiting_change* waiting,
                          int32_t capacity) {
  return with_crowd(crowd, [=](const Crowd& self) {
    return write_waiting(self.waiting(agent), waiting, capacity);
  });
}

int32_t fsm_crowd_stats(fsm_crowd crowd, uint64_t* woken, uint64_t* moved,
                        fsm_plain_steps* plain_steps, int32_t capacity) {
  return with_crowd(crowd, [=](const Crowd& self) {
    const fsm::CrowdStats stats = self.stats();
    output(woken, "woken") = stats.woken;
    output(moved, "moved") = stats.moved;
    return write_list(stats.plain_steps, plain_steps, capacity, [](const fsm::PlainSteps& steps) {
      return fsm_plain_steps{static_cast<int32_t>(steps.agents), steps.line, steps.reason};
    });
  });
}

int32_t fsm_crowd_agents(fsm_crowd crowd, const fsm_agent** agents) {
  return with_loans(crowd, [=](Crowd& self, CrowdLoans& loans) {
    return lend(loans.lists, required(agents, "agents"), [&] { return self.agents(); });
  });
}

int32_t fsm_crowd_agents_in(fsm_crowd crowd, int32_t state, const fsm_agent** agents) {
  return with_loans(crowd, [=](Crowd& self, CrowdLoans& loans) {
    required(agents, "agents");
    const StateId id = self.state_id(to_state(state));
    return lend(loans.lists, agents, [&] { return self.agents_in(id); });
  });
}

int32_t fsm_crowd_agents_tagged(fsm_crowd crowd, const char* tag, const fsm_agent** agents) {
  return with_loans(crowd, [=](Crowd& self, CrowdLoans& loans) {
    required(agents, "agents");
    Report<AgentId> tagged = self.agents_tagged(required(tag, "tag"));
    return lend(loans.lists, agents, [&] { return std::move(tagged); });
  });
}

int32_t fsm_crowd_counts(fsm_crowd crowd, const int32_t** counts) {
  return with_loans(crowd, [=](Crowd& self, CrowdLoans& loans) {
    return lend(loans.counts, required(counts, "counts"), [&] { return self.counts(); });
  });
}

int32_t fsm_crowd_leaves(fsm_crowd crowd, int32_t* states, int32_t count) {
  return with_crowd(crowd, [=](const Crowd& self) {
    self.leaves(to_span(reinterpret_cast<StateId*>(states), count, "states"));
  });
}

int32_t fsm_crowd_leaf_times(fsm_crowd crowd, double* seconds, int32_t count) {
  return with_crowd(
      crowd, [=](const Crowd& self) { self.leaf_times(to_span(seconds, count, "seconds")); });
}

int32_t fsm_crowd_count_in(fsm_crowd crowd, int32_t state) {
  return with_crowd(crowd, [=](const Crowd& self) { return self.count_in(to_state(state)); });
}

int32_t fsm_crowd_size(fsm_crowd crowd) {
  return with_crowd(crowd, [](const Crowd& self) { return self.size(); });
}

int32_t fsm_crowd_capacity(fsm_crowd crowd) {
  return with_crowd(crowd, [](const Crowd& self) { return self.capacity(); });
}

int32_t fsm_crowd_first_agent(fsm_crowd crowd, uint32_t* number) {
  return with_crowd(crowd,
                    [=](const Crowd& self) { output(number, "number") = self.first_agent(); });
}

int32_t fsm_crowd_reseed(fsm_crowd crowd, uint64_t seed) {
  return with_crowd(crowd, [=](Crowd& self) { self.reseed(seed); });
}

int32_t fsm_crowd_seed(fsm_crowd crowd, uint64_t* seed) {
  return with_crowd(crowd, [=](const Crowd& self) { output(seed, "seed") = self.seed(); });
}

int32_t fsm_crowd_clock(fsm_crowd crowd, double* seconds) {
  return with_crowd(crowd, [=](const Crowd& self) { output(seconds, "seconds") = self.clock(); });
}

int32_t fsm_crowd_is_paused(fsm_crowd crowd) {
  return with_crowd(crowd, [](const Crowd& self) { return self.is_paused(); });
}

const char* fsm_crowd_instruction_set(fsm_crowd crowd) {
  const char* name = nullptr;
  with_crowd(crowd, [&](const Crowd& self) { name = self.instruction_set().c_str(); });
  return name;
}
