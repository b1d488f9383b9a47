// One machine on a seeded chart, through the C interface.
#include "seeded_crowd.hpp"
#include "workloads.hpp"

#include <mutex>

namespace bench {
namespace {

constexpr std::size_t call_count = std::size_t{1} << 18U;
constexpr std::size_t events_per_input = 8;
constexpr std::size_t posts_per_update = 4;

/// The numbers of random events or states.
std::vector<std::int32_t> draw(std::size_t choices) {
  std::vector<std::int32_t> numbers(call_count);
  Xorshift32 random(12345);
  for (std::int32_t& number : numbers) number = static_cast<std::int32_t>(random.below(choices));
  return numbers;
}

class Machine {
 public:
  explicit Machine(const GeneratedChart& chart) : chart_(chart) {
    const LoadedChart loaded(chart.path);
    const fsm_machine_options options{.size = sizeof options, .chart = loaded.handle};
    checked(fsm_create(&options, &machine_.handle));
    checked(fsm_start(handle()));
  }

  [[nodiscard]] fsm_machine handle() const { return machine_.handle; }

  void count_entries_and_exits() {
    const fsm_hooks hooks{
        .size = sizeof hooks, .user = &calls, .on_enter = count_call, .on_exit = count_call};
    for (const std::int32_t state : state_ids()) checked(fsm_attach(handle(), state, &hooks));
  }

  [[nodiscard]] std::vector<std::int32_t> random_events() const {
    return drawn_from(numbered_ids(handle(), fsm_event_id, 'e', chart_.events));
  }
  [[nodiscard]] std::vector<std::int32_t> random_states() const { return drawn_from(state_ids()); }

  /// Returns the number of events that a transition took.
  [[nodiscard]] std::uint64_t fire(EventList events) const {
    const fsm_machine machine = handle();
    std::uint64_t taken = 0;
    for (const std::int32_t event : events) taken += fsm_fire(machine, event) == FSM_HANDLED;
    return taken;
  }

  std::uint64_t calls = 0;

 private:
  [[nodiscard]] std::vector<std::int32_t> state_ids() const {
    return numbered_ids(handle(), fsm_state_id, 'S', chart_.groups * chart_.width);
  }

  static std::vector<std::int32_t> drawn_from(const std::vector<std::int32_t>& ids) {
    std::vector<std::int32_t> drawn = draw(ids.size());
    for (std::int32_t& number : drawn) number = ids[number];
    return drawn;
  }

  const GeneratedChart& chart_;
  OwnedMachine machine_;
};

/// Times `run`, which returns the number of its calls that changed the state.
template <class Run>
Sample time_calls(const std::uint64_t& hook_calls, Run run) {
  std::uint64_t taken = 0;
  Stopwatch stopwatch;
  stopwatch.time([&] { taken = run(); });
  return {stopwatch.nanoseconds_per(call_count), combined(taken, hook_calls),
          static_cast<double>(taken) / call_count};
}

Row machine_row(const std::string& name, Contender libfsm, std::vector<Baseline> baselines) {
  return {.name = name,
          .unit = "ns/call",
          .rounds = 11,
          .libfsm = std::move(libfsm),
          .baselines = std::move(baselines)};
}

Row structured_row(const std::string& name, const GeneratedChart& chart, Hooks hooks,
                   Sample (*boost_msm)(Hooks, EventList)) {
  const auto library = [&chart, hooks] {
    Machine machine(chart);
    if (hooks == Hooks::yes) machine.count_entries_and_exits();
    const std::vector<std::int32_t> events = machine.random_events();
    return time_calls(machine.calls, [&] { return machine.fire(events); });
  };
  const auto plain = [&chart, hooks] {
    SwitchCrowd one(chart, 1);
    const auto fire = hooks == Hooks::yes ? chart.fire_with_hooks : chart.fire_bare;
    const std::vector<std::int32_t> events = draw(chart.events);
    return time_calls(one.agents().calls, [&] { return fire(one.agents(), events); });
  };
  const auto peer = [&chart, hooks, boost_msm] { return boost_msm(hooks, draw(chart.events)); };
  return machine_row(name, library, {{"switch", plain}, {"Boost.MSM", peer, 1}});
}

/// Fires the events in batches, and before each sets the next variable to a random value.
template <class Set, class Fire>
Sample time_guarded(EventList events, Set set, Fire fire) {
  return time_calls(0, [&] {
    Xorshift32 random(555);
    const std::size_t inputs = guarded_machine_chart.inputs;
    std::uint64_t taken = 0;
    for (std::size_t first = 0, input = 0; first < call_count; first += events_per_input) {
      set(input, 100 * random.uniform());
      input = input + 1 < inputs ? input + 1 : 0;
      taken += fire(events.subspan(first, events_per_input));
    }
    return taken;
  });
}

Sample guarded_library() {
  const Machine machine(guarded_machine_chart);
  const auto ids =
      numbered_ids(machine.handle(), fsm_variable_id, 'v', guarded_machine_chart.inputs);
  return time_guarded(
      machine.random_events(),
      [&](std::size_t input, float value) { fsm_set(machine.handle(), ids[input], value); },
      [&](EventList events) { return machine.fire(events); });
}

Sample guarded_switch() {
  SwitchCrowd one(guarded_machine_chart, 1);
  return time_guarded(
      draw(guarded_machine_chart.events),
      [&](std::size_t input, float value) { *static_cast<float*>(one.columns()[input]) = value; },
      [&](EventList events) { return guarded_machine_chart.fire_bare(one.agents(), events); });
}

Sample change_state_library() {
  Machine machine(flat_machine_chart);
  machine.count_entries_and_exits();
  const std::vector<std::int32_t> targets = machine.random_states();
  return time_calls(machine.calls, [&] {
    std::uint64_t taken = 0;
    for (const std::int32_t target : targets) {
      taken += fsm_change_state(machine.handle(), target, 0) == FSM_HANDLED;
    }
    return taken;
  });
}

/// A table of hooks for each state, and the number of the current one.
Sample change_state_table() {
  std::uint64_t calls = 0;
  const std::vector<fsm_hooks> hooks(
      flat_machine_chart.width, {.user = &calls, .on_enter = count_call, .on_exit = count_call});
  const std::vector<std::int32_t> targets = draw(hooks.size());
  return time_calls(calls, [&] {
    std::uint64_t taken = 0;
    std::int32_t state = 0;
    for (const std::int32_t target : targets) {
      if (target == state) continue;
      hooks[state].on_exit(hooks[state].user, state, target, FSM_NONE);
      hooks[target].on_enter(hooks[target].user, state, target, FSM_NONE);
      state = target;
      ++taken;
    }
    return taken;
  });
}

/// Each transition calls two hooks, which is all that the host hears of a posted event.
template <class Post, class Update>
Sample time_posts(EventList events, const std::uint64_t& hook_calls, Post post, Update update) {
  return time_calls(hook_calls, [&] {
    for (std::size_t first = 0; first < call_count; first += posts_per_update) {
      for (const std::int32_t event : events.subspan(first, posts_per_update)) post(event);
      update();
    }
    return hook_calls / 2;
  });
}

Sample post_library() {
  Machine machine(flat_machine_chart);
  machine.count_entries_and_exits();
  return time_posts(
      machine.random_events(), machine.calls,
      [&](std::int32_t event) { fsm_post(machine.handle(), event, nullptr); },
      [&] { fsm_update(machine.handle(), frame_seconds); });
}

/// The queue has a lock, since posting is safe from any thread.
Sample post_switch() {
  SwitchCrowd one(flat_machine_chart, 1);
  std::mutex mutex;
  std::vector<std::int32_t> posted;
  std::vector<std::int32_t> due;
  const auto post = [&](std::int32_t event) {
    const std::lock_guard lock(mutex);
    posted.push_back(event);
  };
  return time_posts(draw(flat_machine_chart.events), one.agents().calls, post, [&] {
    {
      const std::lock_guard lock(mutex);
      due.swap(posted);
    }
    flat_machine_chart.fire_with_hooks(one.agents(), due);
    due.clear();
  });
}

}  // namespace

Rows seeded_machine_rows() {
  Rows rows;
  for (const Hooks hooks : {Hooks::no, Hooks::yes}) {
    const std::string kind = hooks == Hooks::yes ? "hooks" : "bare";
    rows.push_back(structured_row("structured/parallel/" + kind, parallel_machine_chart, hooks,
                                  parallel_machine_boost_msm));
    rows.push_back(structured_row("structured/nested/" + kind, nested_machine_chart, hooks,
                                  nested_machine_boost_msm));
  }
  rows.push_back(
      machine_row("events/guarded/machine", guarded_library, {{"switch", guarded_switch}}));
  rows.push_back(
      machine_row("change_state/machine", change_state_library, {{"table", change_state_table}}));
  rows.push_back(machine_row("post/machine", post_library, {{"switch", post_switch}}));
  return rows;
}

}  // namespace bench
