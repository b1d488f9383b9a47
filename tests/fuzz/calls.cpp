// The input chooses a sequence of C calls.
#include <cstring>

#include "caller.hpp"

namespace {

/// Reads a text to its end, for the sanitizer to see.
std::int32_t length_of(const char* text) {
  return text == nullptr ? fsm_last_status() : static_cast<std::int32_t>(std::strlen(text));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Caller(data, size).run();
  return 0;
}

std::int32_t Caller::make_or_destroy(fsm_handle handle) {
  const std::uint64_t seed = 2;
  const fsm_chart_options hear{sizeof hear, call_back, this};
  const fsm_machine_options machine{sizeof machine, &seed, handle == 0 ? 1 : handle};
  fsm_handle made = 0;
  std::int32_t status = FSM_OK;
  const int choice = below(6);
  switch (choice) {
    case 0: status = fsm_create(&machine, &made); break;
    case 1: status = fsm_get_chart(handle, &hear, &made); break;
    case 2: {
      const fsm_crowd_options crowd{sizeof crowd, below(5) - 1, below(6) - 1,
                                    pick({0U, 0U, 2U, ~0U}), &seed};
      status = fsm_crowd_create(handle, &crowd, &made);
      break;
    }
    case 3: status = fsm_destroy(handle); break;
    case 4: status = fsm_chart_destroy(handle); break;
    default: status = fsm_crowd_destroy(handle);
  }
  if (choice >= 3) note_destroyed(handle, status);
  if (made != 0) handles_.push_back(made);
  return status;
}

std::int32_t Caller::build(fsm_machine machine) {
  switch (below(12)) {
    case 0: {
      const fsm_state_options options{sizeof options, below(6),
                                      state(),        states(),
                                      statements(),   statements(),
                                      statements(),   guard(),
                                      states(),       hooks(),
                                      guard(),        event(),
                                      event(),        pick({0, 0, 1, 2, 3})};
      if (below(4) != 0) return fsm_add_state(machine, state(), &options);
      const fsm_param param{variable(), number(), event(), guard(), variable()};
      return fsm_mount(machine, state(), handles_[3], &param, below(2), &options);
    }
    case 1: {
      const fsm_transition_options options{
          sizeof options,
          pick({0U, 0U, 0U, 1U, 2U, 3U, 6U, 8U, 16U, 32U, 64U, 128U, 130U, 256U}),
          below(4) == 3 ? number() : 0,
          below(8) == 7 ? guard() : nullptr,
          guard(),
          statements(),
          states(),
          below(8) == 7 ? number() : 0,
          below(8) == 7 ? guard() : nullptr};
      return fsm_add_transition(machine, state(), event(), state(), &options);
    }
    case 2: return fsm_remove_state(machine, id());
    case 3: return fsm_set_initial(machine, states());
    case 4: return fsm_remove_transition(machine, id());
    case 5: return fsm_remove_transitions_on(machine, id(), event());
    case 6: return fsm_remove_transitions_to(machine, id(), state());
    case 7: return fsm_add_event(machine, event());
    case 8: return fsm_add_shared(machine, variable(), number(), below(6));
    case 9: return fsm_add_constant(machine, variable(), guard());
    case 10:
      return below(2) == 0 ? fsm_add_symbol(machine, event())
                           : fsm_add_symbol_variable(machine, variable(), event(), below(2));
    default: return fsm_add_variable(machine, variable(), number(), below(6));
  }
}

std::int32_t Caller::listen(fsm_machine machine) {
  switch (below(13)) {
    case 0: return fsm_attach(machine, id(), hooks());
    case 1: return fsm_bind_guard(machine, "test", call_back, this);
    case 2: return fsm_bind_action(machine, "act", call_back, this);
    case 3: return fsm_on_enter(machine, id(), call_back, this);
    case 4: return fsm_on_exit(machine, id(), call_back, this);
    case 5: return fsm_on_update(machine, id(), call_back, this);
    case 6: return fsm_on_change(machine, call_back, this);
    case 7: return fsm_on_ignored(machine, call_back, this);
    case 8: return fsm_on_log(machine, call_back, this);
    case 9: return fsm_on_suspend(machine, id(), call_back, this);
    case 10: return fsm_on_resume(machine, id(), call_back, this);
    case 11: return fsm_on_host_event(machine, call_back, this);
    default: return fsm_remove_listener(machine, id());
  }
}

std::int32_t Caller::step_machine(fsm_machine machine) {
  switch (below(19)) {
    case 0: return fsm_fire(machine, id());
    case 1: return fsm_update(machine, number());
    case 2: return fsm_fire_with(machine, fsm_event_id(machine, event()), event_data());
    case 3: return fsm_post(machine, id(), event_data());
    case 4: return fsm_send(machine, id(), number(), event(), event_data());
    case 5: return fsm_cancel(machine, event());
    case 6: return fsm_change_state(machine, id(), below(2));
    case 7: return fsm_revert(machine, below(2));
    case 8: return fsm_clear_waiting(machine);
    case 9: return fsm_set(machine, id(), number());
    case 10: return fsm_start(machine);
    case 11: return fsm_stop(machine);
    case 12: return below(2) == 0 ? fsm_resume(machine) : fsm_pause(machine);
    case 13: return fsm_reenter(machine, id(), below(2));
    case 14: return fsm_push(machine, id(), below(2));
    case 15: return fsm_pop(machine, below(2));
    case 16: return fsm_start_in(machine, states());
    case 17: return fsm_give_number(machine, number());
    default: return fsm_can_fire(machine, id(), event_data());
  }
}

std::int32_t Caller::ask_machine(fsm_machine machine) {
  double value = 0;
  std::array<std::int32_t, room> ids{};
  std::array<fsm_waiting_change, room> waiting{};
  std::array<fsm_field, room> fields{};
  std::array<void*, room> objects{};
  switch (below(19)) {
    case 0: return fsm_current(machine);
    case 1: return fsm_active(machine, ids.data(), below(room + 2) - 1);
    case 2: return fsm_previous(machine);
    case 3: return fsm_is_in(machine, id());
    case 4: return fsm_time_in_state(machine, id(), &value);
    case 5: return fsm_waiting(machine, waiting.data(), room);
    case 6: return fsm_get(machine, id(), &value);
    case 7: return fsm_random(machine, &value);
    case 8: return fsm_event_number(machine, "amount", &value);
    case 9: return fsm_event_fields(machine, fields.data(), room);
    case 10: return fsm_held_objects(machine, objects.data(), room);
    case 11: return fsm_target_of(machine, id(), event());
    case 12: return fsm_has_tag(machine, event());
    case 13: return fsm_suspended(machine, ids.data(), room);
    case 14: return fsm_running_states(machine, ids.data(), room);
    case 15: return fsm_time_left(machine, id(), &value);
    case 16: return fsm_available_events(machine, ids.data(), room);
    case 17: return fsm_args(machine, &value, 1);
    default: return fsm_is_finished(machine);
  }
}

std::int32_t Caller::step_crowd(fsm_crowd crowd) {
  std::array<fsm_agent, 2> some{agent(), agent()};
  const std::int32_t count = below(4) - 1;
  const fsm_agent* agents = count == FSM_ALL_AGENTS ? nullptr : some.data();
  const std::array numbers{number(), 0.5, 0.0, 1.0, 2.0};
  const fsm_field_values each{"amount", numbers.data(), below(6)};
  fsm_report report{sizeof report};
  switch (below(22)) {
    case 0: return fsm_crowd_update(crowd, number(), &report);
    case 1: return fsm_crowd_fire(crowd, id(), agents, count, event_data(), &report);
    case 2: {
      const std::array events{id(), id(), id(), id(), id()};
      return fsm_crowd_fire_each(crowd, events.data(), below(6), &report);
    }
    case 3: return fsm_crowd_change_state(crowd, id(), agents, count, below(2), &report);
    case 4: return fsm_crowd_revert(crowd, agents, count, below(2), nullptr);
    case 5: return fsm_crowd_start(crowd, agents, count, &report);
    case 6: return fsm_crowd_stop(crowd, agents, count, &report);
    case 7:
      return fsm_crowd_send(crowd, id(), number(), agents, count, event(), event_data(), &report);
    case 8: return fsm_crowd_post(crowd, id(), agents, count, event_data());
    case 9: return fsm_crowd_cancel(crowd, event(), agents, count);
    case 10: return fsm_crowd_clear_waiting(crowd, agents, count);
    case 11: return fsm_crowd_spawn(crowd, some.data(), count);
    case 12: return fsm_crowd_despawn(crowd, agents, count);
    case 13: return fsm_crowd_set(crowd, some[0], id(), number());
    case 14: return fsm_crowd_reenter(crowd, id(), agents, count, below(2), &report);
    case 15: return fsm_crowd_push(crowd, id(), agents, count, below(2), &report);
    case 16: return fsm_crowd_pop(crowd, agents, count, below(2), &report);
    case 17: return fsm_crowd_update_agents(crowd, number(), agents, count, &report);
    case 18: return fsm_crowd_update_each(crowd, numbers.data(), below(6), &report);
    case 19: return fsm_crowd_set_shared(crowd, id(), number());
    case 20:
      return fsm_crowd_post_values(crowd, id(), event(), 0, agents, count, event_data(), &each, 1);
    default: return below(2) == 0 ? fsm_crowd_resume(crowd) : fsm_crowd_pause(crowd);
  }
}

std::int32_t Caller::ask_crowd(fsm_crowd crowd) {
  double value = 0;
  fsm_agent found = 0;
  void* column = nullptr;
  const fsm_agent* agents = nullptr;
  const std::int32_t* counts = nullptr;
  const double* numbers = nullptr;
  std::array<std::int32_t, room> ids{};
  std::array<fsm_waiting_change, room> waiting{};
  std::array<fsm_agent_message, room> messages{};
  switch (below(24)) {
    case 0: return fsm_crowd_active(crowd, agent(), ids.data(), room);
    case 1: return fsm_crowd_previous(crowd, agent());
    case 2: return fsm_crowd_is_in(crowd, agent(), id());
    case 3: return fsm_crowd_time_in_state(crowd, agent(), id(), &value);
    case 4: return fsm_crowd_can_fire(crowd, agent(), id(), event_data());
    case 5: return fsm_crowd_waiting(crowd, agent(), waiting.data(), room);
    case 6: return fsm_crowd_agents_in(crowd, id(), &agents);
    case 7: return fsm_crowd_counts(crowd, &counts);
    case 8: return fsm_crowd_count_in(crowd, id());
    case 9: return fsm_crowd_agent_at(crowd, id(), &found);
    case 10: return fsm_crowd_column(crowd, id(), below(5), &column);
    case 11: return fsm_crowd_get(crowd, agent(), id(), &value);
    case 12: return fsm_crowd_failures(crowd, messages.data(), room);
    case 13: return fsm_crowd_has_tag(crowd, agent(), event());
    case 14: return fsm_crowd_agents_tagged(crowd, event(), &agents);
    case 15: return fsm_crowd_suspended(crowd, agent(), ids.data(), room);
    case 16: return fsm_crowd_time_left(crowd, agent(), id(), &value);
    case 17: return fsm_crowd_available_events(crowd, agent(), ids.data(), room);
    case 18: return fsm_crowd_get_shared(crowd, id(), &value);
    case 19: return fsm_crowd_leaves(crowd, ids.data(), below(room + 1));
    case 20: return fsm_crowd_leaf_times(crowd, &value, 1);
    case 21: return fsm_crowd_host_action_args(crowd, &numbers);
    case 22: return fsm_crowd_host_event_data(crowd, &numbers);
    default: return fsm_crowd_logs(crowd, messages.data(), room);
  }
}

std::int32_t Caller::ask_catalog(fsm_handle handle) {
  std::array<std::int32_t, room> ids{};
  std::array<char, room> text{};
  switch (below(19)) {
    case 0: return fsm_state_id(handle, state());
    case 1: return fsm_event_id(handle, event());
    case 2: return length_of(fsm_state_name(handle, id()));
    case 3: return length_of(fsm_event_name(handle, id()));
    case 4: return length_of(fsm_action_name(handle, id()));
    case 5: return fsm_state_children(handle, id(), ids.data(), room);
    case 6: return fsm_state_initial(handle, id(), ids.data(), room);
    case 7: return fsm_state_transitions(handle, id(), ids.data(), room);
    case 8: return fsm_transition_targets(handle, id(), ids.data(), room);
    case 9: return fsm_transition_when(handle, id(), text.data(), room);
    case 10: return fsm_transition_source(handle, id());
    case 11: return fsm_state_score(handle, id(), text.data(), room);
    case 12: return fsm_state_defer(handle, id(), text.data(), room);
    case 13: return fsm_transition_rate(handle, id(), text.data(), room);
    case 14: return fsm_part_state(handle, id(), state());
    case 15: return length_of(fsm_symbol_name(handle, id()));
    case 16: return fsm_constant_text(handle, id(), text.data(), room);
    case 17: return fsm_draw_part(handle, below(3), state(), id(), text.data(), room);
    default: return fsm_transitions(handle, ids.data(), room);
  }
}

std::int32_t Caller::save_or_restore(fsm_handle handle) {
  const fsm_rename rename{state(), state()};
  const fsm_restore_options options{sizeof options, below(2), &rename, below(2), 0,
                                    call_back,      this};
  // A copy, since a hook may save another meanwhile.
  std::vector<std::uint8_t> bytes = snapshot_;
  std::uint64_t size = 0;
  const int choice = below(6);
  switch (choice) {
    case 0: return fsm_restore(handle, bytes.data(), bytes.size(), &options);
    case 1: return fsm_crowd_restore_agent(handle, agent(), bytes.data(), bytes.size(), &options);
    case 2: return fsm_hash(handle, &size);
    case 3: return fsm_save_bytes(handle, &size, sizeof size);
    default: break;
  }
  bytes.resize(pick({2048, 2048, 100, 0}));
  const std::int32_t fits =
      choice == 4 ? fsm_save(handle, bytes.data(), bytes.size(), &size)
                  : fsm_crowd_save_agent(handle, agent(), bytes.data(), bytes.size(), &size);
  if (fits == 1) snapshot_.assign(bytes.data(), bytes.data() + size);
  return fits;
}
