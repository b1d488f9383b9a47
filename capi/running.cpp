// Stepping a machine and asking where it stands.
#include <fsm/fsm.h>

#include "convert.hpp"
#include "handles.hpp"

using namespace fsm;
using namespace fsm::capi;

int32_t fsm_start(fsm_machine machine) {
  return with_system(machine, [](FSMSystem& self) { self.start(); });
}

int32_t fsm_start_in(fsm_machine machine, const char* const* states) {
  return with_system(machine,
                     [=](FSMSystem& self) { self.start_in(to_names(required(states, "states"))); });
}

int32_t fsm_stop(fsm_machine machine) {
  return with_system(machine, [](FSMSystem& self) { self.stop(); });
}

int32_t fsm_pause(fsm_machine machine) {
  return with_system(machine, [](FSMSystem& self) { self.pause(); });
}

int32_t fsm_resume(fsm_machine machine) {
  return with_system(machine, [](FSMSystem& self) { self.resume(); });
}

namespace {

FSM_NOINLINE std::int32_t fire_guarded(fsm_machine handle, std::int32_t event,
                                       Machine& machine) noexcept {
  if (machine.calm.is_out()) machine.calm.take_back(machine);
  return with_found(machine, handle, [=](Machine& self) {
    const Outcome outcome = self.system.fire(to_event(event));
    self.calm.lend_events(self);
    return outcome;
  });
}

}  // namespace

#ifdef __GNUC__
__attribute__((flatten))
#endif
int32_t
fsm_fire(fsm_machine machine, int32_t event) {
  Machine* const found = find_machine(machine);
  if (found == nullptr) [[unlikely]]
    return fail_handle(machine, Kind::machine);
  // This half needs no stack frame, which is a tenth of the call.
  const std::optional<Outcome> outcome =
      found->calm.is_out() ? std::nullopt : found->system.try_fire(EventId{event});
  return outcome ? static_cast<std::int32_t>(*outcome) : fire_guarded(machine, event, *found);
}

int32_t fsm_fire_with(fsm_machine machine, int32_t event, const fsm_event_data* data) {
  return with_machine(machine, [=](Machine& self) {
    const Outcome outcome = self.system.fire(to_event(event), EventArgument(data).data());
    self.calm.lend_events(self);
    return outcome;
  });
}

int32_t fsm_post(fsm_machine machine, int32_t event, const fsm_event_data* data) {
  return with_pinned(machines, machine, [=](Machine& self) {
    self.system.post(to_event(event), EventArgument(data).data());
    self.calm.note_post();
  });
}

int32_t fsm_post_named(fsm_machine machine, const char* event, int32_t is_enum_member,
                       const fsm_event_data* data) {
  return with_pinned(machines, machine, [=](Machine& self) {
    self.system.post(to_event_name(event, is_enum_member), EventArgument(data).data());
    self.calm.note_post();
  });
}

int32_t fsm_send(fsm_machine machine, int32_t event, double delay, const char* id,
                 const fsm_event_data* data) {
  return with_system(machine, [=](FSMSystem& self) {
    self.send(to_event(event), Seconds(delay), optional_text(id), EventArgument(data).data());
  });
}

int32_t fsm_cancel(fsm_machine machine, const char* id) {
  return with_system(machine, [=](FSMSystem& self) { self.cancel(required(id, "id")); });
}

int32_t fsm_update(fsm_machine machine, double dt) {
  return with_machine(machine, [=](Machine& self) {
    self.system.update(dt);
    if (self.calm.is_used()) self.calm.refresh(self);
    self.calm.lend_events(self);
  });
}

int32_t fsm_change_state(fsm_machine machine, int32_t state, int32_t force) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.change_state(to_state(state), to_force(force));
  });
}

int32_t fsm_reenter(fsm_machine machine, int32_t state, int32_t force) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.change_state(to_state(state), Reenter::yes, to_force(force));
  });
}

int32_t fsm_push(fsm_machine machine, int32_t state, int32_t force) {
  return with_system(machine,
                     [=](FSMSystem& self) { return self.push(to_state(state), to_force(force)); });
}

int32_t fsm_pop(fsm_machine machine, int32_t force) {
  return with_system(machine, [=](FSMSystem& self) { return self.pop(to_force(force)); });
}

int32_t fsm_revert(fsm_machine machine, int32_t force) {
  return with_system(machine, [=](FSMSystem& self) { return self.revert(to_force(force)); });
}

int32_t fsm_clear_waiting(fsm_machine machine) {
  return with_system(machine, [](FSMSystem& self) { self.clear_waiting(); });
}

int32_t fsm_get(fsm_machine machine, int32_t variable, double* value) {
  return with_query(machine, [=](const FSMSystem& self) {
    output(value, "value") = self.get(to_variable(variable));
  });
}

int32_t fsm_set(fsm_machine machine, int32_t variable, double value) {
  return with_system(machine, [=](FSMSystem& self) { self.set(to_variable(variable), value); });
}

int32_t fsm_random(fsm_machine machine, double* value) {
  return with_system(machine, [=](FSMSystem& self) {
    double& drawn = output(value, "value");
    drawn = self.random();
  });
}

int32_t fsm_current(fsm_machine machine) {
  return with_query(machine, [](const FSMSystem& self) { return self.current().id(); });
}

int32_t fsm_active(fsm_machine machine, int32_t* states, int32_t capacity) {
  return with_query(
      machine, [=](const FSMSystem& self) { return write_ids(self.active(), states, capacity); });
}

int32_t fsm_running_states(fsm_machine machine, int32_t* states, int32_t capacity) {
  return with_query(machine, [=](const FSMSystem& self) {
    const std::span<int32_t> room = to_span(states, capacity, "buffer");
    return self.running_states({reinterpret_cast<StateId*>(room.data()), room.size()});
  });
}

int32_t fsm_previous(fsm_machine machine) {
  return with_query(machine, [](const FSMSystem& self) { return self.previous().id(); });
}

int32_t fsm_is_in(fsm_machine machine, int32_t state) {
  return with_query(machine, [=](const FSMSystem& self) { return self.is_in(to_state(state)); });
}

int32_t fsm_has_tag(fsm_machine machine, const char* tag) {
  return with_query(machine,
                    [=](const FSMSystem& self) { return self.has_tag(required(tag, "tag")); });
}

int32_t fsm_suspended(fsm_machine machine, int32_t* states, int32_t capacity) {
  return with_query(machine, [=](const FSMSystem& self) {
    return write_ids(self.suspended(), states, capacity);
  });
}

int32_t fsm_time_left(fsm_machine machine, int32_t transition, double* seconds) {
  return with_query(machine, [=](const FSMSystem& self) {
    output(seconds, "seconds") = self.time_left(to_transition(transition));
  });
}

int32_t fsm_time_in_state(fsm_machine machine, int32_t state, double* seconds) {
  return with_query(machine, [=](const FSMSystem& self) {
    output(seconds, "seconds") =
        state == FSM_NONE ? self.time_in_state() : self.time_in_state(to_state(state));
  });
}

int32_t fsm_clock(fsm_machine machine, double* seconds) {
  return with_query(machine,
                    [=](const FSMSystem& self) { output(seconds, "seconds") = self.clock(); });
}

int32_t fsm_can_fire(fsm_machine machine, int32_t event, const fsm_event_data* data) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.can_fire(to_event(event), EventArgument(data).data());
  });
}

int32_t fsm_available_events(fsm_machine machine, int32_t* events, int32_t capacity) {
  return with_system(machine, [=](FSMSystem& self) {
    return write_ids(self.available_events(), events, capacity);
  });
}

int32_t fsm_waiting(fsm_machine machine, fsm_waiting_change* waiting, int32_t capacity) {
  return with_query(machine, [=](const FSMSystem& self) {
    return write_waiting(self.waiting(), waiting, capacity);
  });
}

int32_t fsm_is_started(fsm_machine machine) {
  return with_query(machine, [](const FSMSystem& self) { return self.is_started(); });
}

int32_t fsm_is_finished(fsm_machine machine) {
  return with_query(machine, [](const FSMSystem& self) { return self.is_finished(); });
}

int32_t fsm_is_paused(fsm_machine machine) {
  return with_query(machine, [](const FSMSystem& self) { return self.is_paused(); });
}

int32_t fsm_is_stepping(fsm_machine machine) {
  return with_calm(machine, [](const Machine& self) {
    return self.system.is_stepping() || self.calm.is_in_any_walk();
  });
}

int32_t fsm_reseed(fsm_machine machine, uint64_t seed) {
  return with_system(machine, [=](FSMSystem& self) { self.reseed(seed); });
}

int32_t fsm_seed(fsm_machine machine, uint64_t* seed) {
  return with_query(machine, [=](const FSMSystem& self) { output(seed, "seed") = self.seed(); });
}
