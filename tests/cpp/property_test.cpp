// On random charts, every way of stepping gives the same result, and that result is legal.
// FSM_PROPERTY_ROUNDS=100 runs a hundred times as many seeds; FSM_PROPERTY_SEED=n runs only that
// one.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <map>
#include <optional>
#include <ostream>
#include <set>
#include <tuple>

#include "harness.hpp"
#include "random_chart.hpp"

namespace {

using fsm::AgentId;
using fsm::StateKind;
using fsm::VariableType;
using random_chart::Call;
using random_chart::Dice;
using random_chart::for_each_seed;
using random_chart::Plan;
using random_chart::Style;

Plan plan_for(Dice& dice) {
  const Style style = dice.pick({Style::polled, Style::polled, Style::events, Style::guards,
                                 Style::full, Style::full, Style::full, Style::busy, Style::busy});
  const std::size_t states = 2 + dice.below(dice.pick<std::size_t>({4, 8, 8, 16, 16, 40, 40, 300}));
  return make_plan(dice, style, states);
}

/// Everything that can be asked of a machine or an agent between calls.
struct Standing {
  std::vector<int> leaves;  // The active ones, and after -1 the suspended ones.
  int previous = -1;
  bool finished = false;
  std::vector<int> waiting;           // The transition and its target, in turn.
  std::vector<std::uint64_t> values;  // As bits, to tell 0 from -0.

  bool operator==(const Standing&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Standing& standing) {
    out << "leaves " << testing::PrintToString(standing.leaves) << " previous " << standing.previous
        << " finished " << standing.finished << " waiting "
        << testing::PrintToString(standing.waiting) << " values";
    for (const std::uint64_t bits : standing.values) out << ' ' << std::bit_cast<double>(bits);
    return out;
  }
};

/// `agent` is empty for a machine.
template <class Host, class... Agent>
Standing standing_of(const Plan& plan, const Host& host, Agent... agent) {
  Standing standing;
  for (const auto leaf : host.active(agent...))
    standing.leaves.push_back(static_cast<int>(leaf.id()));
  standing.leaves.push_back(-1);
  for (const auto leaf : host.suspended(agent...))
    standing.leaves.push_back(static_cast<int>(leaf.id()));
  standing.previous = static_cast<int>(host.previous(agent...).id());
  standing.finished = host.is_finished(agent...);
  for (const fsm::WaitingChange& entry : host.waiting(agent...)) {
    standing.waiting.push_back(static_cast<int>(entry.transition));
    standing.waiting.push_back(static_cast<int>(entry.to.id()));
  }
  standing.values.reserve(plan.variables.size());
  for (std::size_t i = 0; i < plan.variables.size(); ++i) {
    const double value = host.get(agent..., static_cast<fsm::VariableId>(i));
    standing.values.push_back(
        std::bit_cast<std::uint64_t>(std::isnan(value) ? fsm::EventData::missing : value));
  }
  return standing;
}

/// Whether the machine's active states are a set that a statechart can be in.
testing::AssertionResult is_legal(const fsm::FSMSystem& machine) {
  std::set<fsm::StateId> active;
  std::size_t at_top = 0;
  for (const fsm::StateName leaf : machine.active()) {
    if (!machine.state_info(leaf).children.empty() || active.contains(leaf.id())) {
      return testing::AssertionFailure() << leaf << " is no leaf, or is listed twice";
    }
    for (fsm::StateName state = leaf; state && active.insert(state.id()).second;) {
      state = machine.state_info(state).parent;
      if (!state) ++at_top;
    }
  }
  if (at_top > 1 || (machine.is_started() && at_top == 0)) {
    return testing::AssertionFailure() << at_top << " states are active at the top level";
  }
  for (const fsm::StateId state : active) {
    const fsm::StateInfo info = machine.state_info(state);
    std::size_t children = 0;
    std::size_t active_children = 0;
    for (const fsm::StateName child : info.children) {
      const StateKind kind = machine.state_info(child).kind;
      if (kind != StateKind::shallow_history && kind != StateKind::deep_history) ++children;
      if (machine.is_in(child)) ++active_children;
      if (machine.is_in(child) != active.contains(child.id())) {
        return testing::AssertionFailure() << "is_in and active disagree on " << child;
      }
    }
    if (active_children !=
        (info.kind == StateKind::parallel ? children : std::min<std::size_t>(children, 1))) {
      return testing::AssertionFailure()
             << info.name << " has " << active_children << " active children";
    }
  }
  return testing::AssertionSuccess();
}

/// The name, and each number that is not missing.
template <class Numbers>
std::string show_call(std::string_view name, const Numbers& numbers) {
  std::string text(name);
  for (std::size_t place = 0; const double number : numbers) {
    if (!std::isnan(number)) text += fmt::format(",{}={}", place, number);
    ++place;
  }
  return text;
}

template <class NumberOf>
std::string show_event(fsm::EventName event, const NumberOf& number_of) {
  return show_call(event.text(),
                   std::array{number_of(""), number_of("n"), number_of("m"), number_of("k")});
}

void bind_calls(fsm::FSMSystem& machine, const std::function<void(std::string)>& act,
                const std::function<void(std::string)>& receive) {
  for (const fsm::ActionName call : machine.actions())
    machine.bind_action(call, [act, call](fsm::Args args) { act(show_call(call.text(), args)); });
  machine.on_host_event([receive](const fsm::Change& sent) {
    receive(show_event(sent.event, [&](std::string_view name) {
      return name.empty() ? sent.data.value : sent.data[name];
    }));
  });
}

/// Runs a call that may fail in its step, and gives the kind of failure.
std::optional<fsm::ErrorCode> failure_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const fsm::Error& error) {
    if (error.code() != fsm::ErrorCode::step_failed && error.code() != fsm::ErrorCode::runaway)
      throw;
    return error.code();
  }
  return std::nullopt;
}

/// Nothing if looking ahead fails, as the step would.
std::optional<bool> preview(fsm::FSMSystem& machine) {
  bool can = false;
  return failure_of([&] { can = machine.can_fire("hit.hard"); }) ? std::nullopt
                                                                 : std::optional(can);
}

std::string describe(const char* hook, fsm::StateName state, const fsm::Change& change) {
  return fmt::format("{}{}({},{},{},{})", hook, state.text(), change.from.text(), change.to.text(),
                     change.event.text(), change.data.value);
}

/// Notes its entries and exits, and how the machine stands in each.
class Witness final : public fsm::FSMState {
 public:
  explicit Witness(harness::Trace& trace) : trace_(trace) {}

  void on_enter(const fsm::Change& change) override { note("+", change); }
  void on_exit(const fsm::Change& change) override { note("-", change); }
  void on_suspend(const fsm::Change& change) override { note("(", change); }
  void on_resume(const fsm::Change& change) override { note(")", change); }

 private:
  void note(const char* hook, const fsm::Change& change) {
    // Each entry has one exit, and only what was suspended is resumed.
    EXPECT_THAT(std::string({last_, *hook}),
                testing::AnyOf("-+", "+-", "+(", "()", "(-", ")-", ")("))
        << name();
    last_ = *hook;
    trace_.add(fmt::format("{} in {} after {}", describe(hook, name(), change),
                           harness::join(system().active()), system().previous().text()));
  }

  harness::Trace& trace_;
  char last_ = '-';
};

bool can_be_active(const fsm::FSMSystem& machine, fsm::StateName state) {
  const StateKind kind = machine.state_info(state).kind;
  return kind != StateKind::shallow_history && kind != StateKind::deep_history;
}

void attach_witnesses(fsm::FSMSystem& machine, harness::Trace& trace) {
  for (const fsm::StateName state : machine.states()) {
    if (can_be_active(machine, state)) machine.attach<Witness>(state, trace);
  }
}

void trace_every_hook(fsm::FSMSystem& machine, harness::Trace& trace) {
  const auto note = [&trace](const char* hook, fsm::StateName state) {
    return [&trace, hook, state](const fsm::Change& change) {
      trace.add(describe(hook, state, change));
    };
  };
  for (const fsm::StateName state : machine.states()) {
    if (!can_be_active(machine, state)) continue;
    machine.on_enter(state, note("+", state));
    machine.on_exit(state, note("-", state));
    if (static_cast<int>(state.id()) % 5 != 4) continue;
    machine.on_update(state, [&trace, state](double) { trace.add(state.text()); });
  }
  machine.on_change(note("change", {}));
  if (machine.seed() % 2 == 0) machine.on_ignored(note("ignored", {}));
  machine.on_log([&trace](std::string_view text) { trace.add(text); });
  const auto add = [&trace](const std::string& call) { trace.add(call); };
  bind_calls(machine, add, add);
}

/// Compares the plain step with a machine that has listeners, one that has only
/// state objects, and one that has neither.
void compare_machines(Dice& dice, const Plan& plan, std::uint64_t seed, int calls) {
  SCOPED_TRACE(describe(plan));
  const fsm::Chart chart = compile(plan);
  fsm::FSMSystem plain(chart, {.seed = seed, .plain_step = true});
  fsm::FSMSystem hooked(chart, {.seed = seed});
  fsm::FSMSystem embodied(chart, {.seed = seed});
  fsm::FSMSystem bare(chart, {.seed = seed});
  harness::Trace plain_trace;
  harness::Trace hooked_trace;
  harness::Trace plain_witnessed;
  harness::Trace embodied_witnessed;
  attach_witnesses(plain, plain_witnessed);
  attach_witnesses(embodied, embodied_witnessed);
  trace_every_hook(plain, plain_trace);
  trace_every_hook(hooked, hooked_trace);
  for (fsm::FSMSystem* machine : {&embodied, &bare})
    bind_calls(
        *machine, [](const std::string&) {}, [](const std::string&) {});

  for (int turn = 0; turn < calls; ++turn) {
    for (const random_chart::VariablePlan& variable : plan.variables) {
      if (!dice.chance(20)) continue;
      const double value = make_value(dice, variable);
      for (fsm::FSMSystem* machine : {&plain, &hooked, &embodied, &bare})
        machine->set(variable.name, value);
    }
    const Call call = make_call(dice, plan);
    SCOPED_TRACE(
        fmt::format("turn {}, from {}: {}", turn, harness::join(plain.active()), call.describe()));
    auto expected = fsm::Outcome::ignored;
    const auto expected_failure = failure_of([&] { expected = call.apply(plain); });
    ASSERT_TRUE(is_legal(plain));
    for (fsm::FSMSystem* machine : {&hooked, &embodied, &bare}) {
      auto outcome = fsm::Outcome::ignored;
      ASSERT_EQ(failure_of([&] { outcome = call.apply(*machine); }), expected_failure);
      if (machine == &hooked) {
        ASSERT_EQ(hooked_trace.take(), plain_trace.take());
      } else if (machine == &embodied) {
        ASSERT_EQ(embodied_witnessed.take(), plain_witnessed.take());
      }
      ASSERT_EQ(outcome, expected);
      ASSERT_EQ(standing_of(plan, *machine), standing_of(plan, plain));
      ASSERT_EQ(machine->time_in_state(), plain.time_in_state());
      ASSERT_EQ(machine->clock(), plain.clock());
      ASSERT_EQ(machine->hash(), plain.hash());
      ASSERT_EQ(preview(*machine), preview(plain));
    }
  }
}

/// What one call reported, in the form of a crowd's arrays.
struct Reports {
  std::vector<std::tuple<AgentId, std::uint32_t, int, int, int>> changes;
  std::vector<std::tuple<AgentId, std::uint32_t, std::string>> actions;
  std::vector<std::tuple<AgentId, std::uint32_t, std::string>> events;
  std::vector<std::pair<AgentId, std::string>> logs;
  std::vector<AgentId> failed;

  void add(const fsm::AgentChange& row) {
    changes.emplace_back(row.agent, row.index, static_cast<int>(row.from), static_cast<int>(row.to),
                         static_cast<int>(row.event));
  }
  void add_host_calls(const fsm::Crowd& crowd) {
    for (const fsm::AgentAction& row : crowd.host_actions()) {
      const fsm::Args args = crowd.host_action_args()[actions.size()];
      actions.emplace_back(row.agent, row.index,
                           show_call(crowd.action_name(row.action).text(), args));
    }
    const std::vector<std::string>& fields = crowd.host_fields();
    for (const fsm::AgentEvent& row : crowd.host_events()) {
      const fsm::Args data = crowd.host_event_data()[events.size()];
      const auto number_of = [&](std::string_view name) {
        return data[static_cast<std::size_t>(std::ranges::find(fields, name) - fields.begin())];
      };
      events.emplace_back(row.agent, row.index, show_event(crowd.event_name(row.event), number_of));
    }
  }
};

/// One crowd per instruction set, and the plain step for each of their agents.
class Lockstep {
 public:
  Lockstep(Dice& dice, const Plan& plan, std::uint64_t seed, std::uint32_t size)
      : dice_(dice), plan_(plan), chart_(compile(plan)), seed_(seed) {
    fsm::CrowdOptions options{.size = size,
                              .capacity = size + dice.pick({0U, 3U, 70U}),
                              .seed = seed,
                              .first_agent = dice.pick({0U, 1000U})};
    for (const std::string& instruction_set : fsm::instruction_sets()) {
      options.instruction_set = instruction_set;
      crowds_.emplace_back(chart_, options);
    }
    for (const AgentId agent : crowds_[0].agents()) add_machine(agent);
  }

  void run(int calls) {
    SCOPED_TRACE(describe(plan_));
    const bool has_turnover = dice_.chance(50);
    for (int turn = 0; turn < calls && !testing::Test::HasFailure(); ++turn) {
      if (has_turnover && dice_.chance(25)) turn_over();
      write_columns(turn == 0 ? 90 : dice_.pick<std::size_t>({0, 2, 10, 60}));
      const Call call = make_call(dice_, plan_);
      SCOPED_TRACE(fmt::format("turn {}: {}", turn, call.describe()));
      expected_ = {};
      for (fsm::Crowd& crowd : crowds_) call.share_with(crowd);
      for (auto& entry : twins_) call.share_with(entry.second.machine);
      call.kind == Call::Kind::fire&& dice_.chance(30) ? fire_each() : make(call);
      if (!testing::Test::HasFailure()) compare_agents();
    }
  }

 private:
  struct Twin {
    AgentId agent;
    fsm::FSMSystem machine;
  };

  void add_machine(AgentId agent) {
    const std::uint32_t index = crowds_[0].index_of(agent);
    fsm::FSMSystem machine(chart_, {.seed = seed_, .agent = agent, .plain_step = true});
    machine.on_change([this, agent, index](const fsm::Change& change) {
      expected_.add({agent, index, change.from.id(), change.to.id(), change.event.id()});
    });
    machine.on_log(
        [this, agent](std::string_view text) { expected_.logs.emplace_back(agent, text); });
    bind_calls(
        machine,
        [this, agent, index](const std::string& call) {
          expected_.actions.emplace_back(agent, index, call);
        },
        [this, agent, index](const std::string& event) {
          expected_.events.emplace_back(agent, index, event);
        });
    ASSERT_TRUE(twins_.emplace(index, Twin{agent, std::move(machine)}).second);
  }

  void turn_over() {
    std::erase_if(twins_, [&](const auto& entry) {
      if (!dice_.chance(15)) return false;
      for (fsm::Crowd& crowd : crowds_) crowd.despawn(entry.second.agent);
      return true;
    });
    for (auto count = dice_.below(crowds_[0].capacity() - twins_.size() + 1); count > 0; --count) {
      std::set<AgentId> spawned;
      for (fsm::Crowd& crowd : crowds_) spawned.insert(crowd.spawn());
      ASSERT_EQ(spawned.size(), 1U);
      add_machine(*spawned.begin());
    }
  }

  void write_columns(std::size_t percent) {
    for (const random_chart::VariablePlan& variable : plan_.variables) {
      const fsm::VariableId id = chart_.variable_id(variable.name);
      for (auto& [index, twin] : twins_) {
        if (!dice_.chance(percent)) continue;
        const double value = make_value(dice_, variable);
        twin.machine.set(id, value);
        for (fsm::Crowd& crowd : crowds_) write(crowd, id, variable.type, index, value);
      }
    }
  }

  static void write(fsm::Crowd& crowd, fsm::VariableId id, VariableType type, std::uint32_t index,
                    double value) {
    switch (type) {
      case VariableType::number: crowd.column<double>(id)[index] = value; break;
      case VariableType::float32: crowd.column<float>(id)[index] = static_cast<float>(value); break;
      case VariableType::symbol:
      case VariableType::int32:
        crowd.column<std::int32_t>(id)[index] = static_cast<std::int32_t>(value);
        break;
      case VariableType::boolean:  // Any byte but 0 is true.
        crowd.column<std::uint8_t>(id)[index] = value != 0 ? 1 + index * 127 % 255 : 0;
        break;
    }
  }

  void step(const Twin& twin, const std::function<void()>& call) {
    const bool is_listed = !expected_.failed.empty() && expected_.failed.back() == twin.agent;
    if (failure_of(call) && !is_listed) expected_.failed.push_back(twin.agent);
  }

  void make(const Call& call) {
    const bool for_all = call.kind == Call::Kind::update || dice_.chance(40);
    std::vector<AgentId> list;
    for (auto& entry : twins_) {
      Twin& twin = entry.second;
      const std::size_t times = for_all ? 1 : dice_.pick<std::size_t>({0, 0, 0, 0, 1, 1, 1, 2});
      list.insert(list.end(), times, twin.agent);
      if (call.kind == Call::Kind::post_and_update) {
        for (std::size_t i = 0; i < times; ++i) twin.machine.post(call.name, call.data());
        step(twin, [&] { twin.machine.update(call.seconds); });
      } else {
        for (std::size_t i = 0; i < times; ++i) step(twin, [&] { call.apply(twin.machine); });
      }
    }
    for (std::size_t i = list.size(); i > 1; --i) std::swap(list[i - 1], list[dice_.below(i)]);

    for (fsm::Crowd& crowd : crowds_) {
      const auto failure = failure_of([&] { call.apply(crowd, for_all ? fsm::Agents() : list); });
      if (call.kind == Call::Kind::cancel || call.kind == Call::Kind::clear_waiting) continue;
      compare_reports(crowd, failure.has_value());
    }
  }

  void fire_each() {
    std::vector<fsm::EventId> events(crowds_[0].capacity(), fsm::EventId::none);
    for (fsm::EventId& event : events) {
      if (dice_.chance(70)) event = chart_.event_id(dice_.pick(plan_.events));
    }
    for (auto& entry : twins_) {
      const fsm::EventId event = events[entry.first];
      if (event != fsm::EventId::none)
        step(entry.second, [&] { entry.second.machine.fire(event); });
    }
    for (fsm::Crowd& crowd : crowds_) {
      compare_reports(crowd, failure_of([&] { crowd.fire_each(events); }).has_value());
    }
  }

  void compare_reports(const fsm::Crowd& crowd, bool has_thrown) const {
    Reports reports;
    for (const fsm::AgentChange& row : crowd.changes()) reports.add(row);
    reports.add_host_calls(crowd);
    for (const fsm::AgentMessage& row : crowd.logs())
      reports.logs.emplace_back(row.agent, row.text);
    for (const fsm::AgentMessage& row : crowd.failures()) reports.failed.push_back(row.agent);
    // A runaway's rows are cut short.
    const bool is_whole = std::ranges::none_of(crowd.failures(), [](const fsm::AgentMessage& row) {
      return row.text.find("cut short") != std::string::npos;
    });
    ASSERT_EQ(reports.failed, expected_.failed) << crowd.instruction_set();
    ASSERT_EQ(has_thrown, !expected_.failed.empty());
    if (!is_whole) return;
    ASSERT_THAT(reports.changes, testing::ContainerEq(expected_.changes))
        << crowd.instruction_set();
    ASSERT_EQ(reports.actions, expected_.actions) << crowd.instruction_set();
    ASSERT_EQ(reports.events, expected_.events) << crowd.instruction_set();
    ASSERT_EQ(reports.logs, expected_.logs) << crowd.instruction_set();
  }

  double next_draw(const fsm::Snapshot& agent) {
    reader_.restore(agent);
    return reader_.random();
  }

  void compare_agents() {
    const fsm::StateId sample = dice_.pick(chart_.states()).id();
    std::vector<AgentId> in_sample;
    for (auto& [index, twin] : twins_) {
      const Standing expected = standing_of(plan_, twin.machine);
      if (known_legal_.insert(expected.leaves).second) {
        ASSERT_TRUE(is_legal(twin.machine));
      }
      ASSERT_EQ(next_draw(crowds_[0].save_agent(twin.agent)), next_draw(twin.machine.save()))
          << "index " << index;
      if (twin.machine.is_in(sample)) in_sample.push_back(twin.agent);
      for (const fsm::Crowd& crowd : crowds_) {
        ASSERT_EQ(standing_of(plan_, crowd, twin.agent), expected)
            << crowd.instruction_set() << ", index " << index;
      }
    }
    for (fsm::Crowd& crowd : crowds_) {
      ASSERT_TRUE(std::ranges::equal(crowd.agents_in(sample), in_sample));
      ASSERT_EQ(crowd.count_in(sample), in_sample.size());
      ASSERT_EQ(crowd.counts()[static_cast<std::size_t>(sample)], in_sample.size());
    }
  }

  Dice& dice_;
  const Plan& plan_;
  fsm::Chart chart_;
  fsm::FSMSystem reader_{chart_};
  std::uint64_t seed_;
  std::vector<fsm::Crowd> crowds_;
  std::map<std::uint32_t, Twin> twins_;  // By index.
  Reports expected_;
  std::set<std::vector<int>> known_legal_;
};

TEST(RandomCharts, TablesEqualThePlainStep) {
  for_each_seed(300, [](std::uint64_t seed) {
    Dice dice(seed);
    const Plan plan = plan_for(dice);
    compare_machines(dice, plan, seed, 120);
  });
}

TEST(RandomCharts, ACrowdEqualsAsManyMachines) {
  for_each_seed(150, [](std::uint64_t seed) {
    Dice dice(seed + 1'000'000);
    const Plan plan = plan_for(dice);
    Lockstep(dice, plan, seed, dice.pick({1U, 7U, 15U, 17U, 33U, 67U, 131U})).run(40);
  });
}

TEST(RandomCharts, ALargeCrowdEqualsAsManyMachines) {
  for_each_seed(5, [](std::uint64_t seed) {
    Dice dice(seed + 2'000'000);
    const Plan plan = make_plan(dice, static_cast<Style>(seed % 5), 4 + dice.below(30));
    Lockstep(dice, plan, seed, 4097 + 2 * static_cast<std::uint32_t>(dice.below(200))).run(14);
  });
}

TEST(RandomCharts, NoAgentsResultDependsOnAnother) {
  for_each_seed(30, [](std::uint64_t seed) {
    Dice dice(seed + 5'000'000);
    const Plan plan = make_plan(dice, seed % 10 == 0 ? Style::runaway : Style::full, 8);
    SCOPED_TRACE(describe(plan));
    const fsm::Chart chart = compile(plan);
    const AgentId watched = 20;
    fsm::Crowd alone(chart, {.size = 1, .seed = seed, .first_agent = watched});
    fsm::Crowd among(chart, {.size = watched + 1, .seed = seed});
    for (int turn = 0; turn < (seed % 10 == 0 ? 4 : 40); ++turn) {
      const random_chart::VariablePlan variable = dice.pick(plan.variables);
      for (const AgentId agent : among.agents())
        among.set(agent, variable.name, make_value(dice, variable));
      alone.set(watched, variable.name, among.get(watched, variable.name));
      const Call call = make_call(dice, plan);
      for (fsm::Crowd* crowd : {&alone, &among}) failure_of([&] { call.apply(*crowd, {}); });
      ASSERT_EQ(among.save_agent(watched), alone.save_agent(watched)) << call.describe();
    }
  });
}

TEST(RandomCharts, RunawaysStopAlikeEverywhere) {
  for_each_seed(6, [](std::uint64_t seed) {
    Dice dice(seed + 3'000'000);
    const Plan plan = make_plan(dice, Style::runaway, 6);
    compare_machines(dice, plan, seed, 10);
    Lockstep(dice, plan, seed, 2).run(6);
  });
}

}  // namespace
