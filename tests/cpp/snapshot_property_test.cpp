// On random charts, a snapshot is proved by its future, and no snapshot gives an illegal state.
// FSM_PROPERTY_ROUNDS=100 runs a hundred times as many seeds.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <map>

#include "harness.hpp"
#include "random_chart.hpp"
#include "reseal.hpp"

namespace {

using fsm::AgentId;
using fsm::Crowd;
using fsm::ErrorCode;
using fsm::FSMSystem;
using fsm::Snapshot;
using random_chart::Dice;
using random_chart::for_each_seed;
using random_chart::Plan;
using random_chart::Style;

Plan plan_for(Dice& dice) {
  const Style style = dice.pick(
      {Style::polled, Style::events, Style::guards, Style::full, Style::full, Style::full});
  return make_plan(dice, style, 2 + dice.below(dice.pick<std::size_t>({4, 8, 16, 40})));
}

/// It behaves the same, but has other ids, timers and columns.
Plan with_additions(Plan plan) {
  plan.states.push_back({.name = "Unreachable"});
  for (const char* delay : {"1", "2"}) {
    plan.transitions.push_back(
        {{.from = "Unreachable", .to = "Unreachable", .after_expr = delay}, "_time > 1"});
  }
  plan.events.insert(plan.events.begin(), "unheard");
  std::ranges::reverse(plan.variables);
  plan.variables.insert(plan.variables.begin(), {"unused", fsm::VariableType::int32, 0});
  return plan;
}

template <class Host, class... Agent>
std::string standing(const Plan& plan, const Host& host, Agent... agent) {
  std::string text = fmt::format("{} after {}", harness::join(host.active(agent...)),
                                 host.previous(agent...).text());
  for (const fsm::WaitingChange& waiting : host.waiting(agent...))
    text +=
        fmt::format(", {} waits for {}", static_cast<int>(waiting.transition), waiting.to.text());
  for (const random_chart::VariablePlan& variable : plan.variables) {
    const double value = host.get(agent..., variable.name);
    text += std::isnan(value) ? " nan" : fmt::format(" {}", value);
  }
  return text;
}

/// Says whether the call failed in its step.
bool fails_in_step(const std::function<void()>& call) {
  try {
    call();
    return false;
  } catch (const fsm::Error& error) {
    if (error.code() != ErrorCode::step_failed && error.code() != ErrorCode::runaway) throw;
    return true;
  }
}

/// Random calls, the same for the same seed, on anything with the names of the plan. Each turn
/// gives where the machine or the crowd then stands.
class Player {
 public:
  Player(const Plan& plan, std::uint64_t seed) : plan_(&plan), dice_(seed) {}

  std::string turn(FSMSystem& machine) {
    set_variables([&](const std::string& name, double value) { machine.set(name, value); });
    if (dice_.chance(15)) machine.post(dice_.pick(plan_->events), {{"n", 2}});
    if (dice_.chance(10)) dice_.chance(20) ? machine.pause() : machine.resume();
    const random_chart::Call call = make_call(dice_, *plan_);
    auto outcome = fsm::Outcome::ignored;
    const bool failed = fails_in_step([&] { outcome = call.apply(machine); });
    return fmt::format("{}: {} {} {} at {}, {}", call.describe(), failed, static_cast<int>(outcome),
                       standing(*plan_, machine), machine.clock(), machine.time_in_state());
  }

  std::string turn(Crowd& crowd) {
    if (crowd.size() < crowd.capacity() && dice_.chance(30)) crowd.spawn();
    if (crowd.size() > 0 && dice_.chance(20))
      crowd.despawn(crowd.agents()[dice_.below(crowd.size())]);
    const std::span<const AgentId> living = crowd.agents();
    const std::vector<AgentId> all(living.begin(), living.end());
    std::vector<AgentId> some;
    for (const AgentId agent : all) {
      set_variables([&](const std::string& name, double value) { crowd.set(agent, name, value); });
      if (dice_.chance(50)) some.push_back(agent);
    }
    const auto addressees = [&] { return dice_.chance(50) ? fsm::Agents() : fsm::Agents(some); };
    if (dice_.chance(15)) {
      const std::string event = dice_.pick(plan_->events);
      crowd.post(event, addressees(), {{"n", 2}});
    }
    if (dice_.chance(10)) dice_.chance(20) ? crowd.pause() : crowd.resume();
    const random_chart::Call call = make_call(dice_, *plan_);
    const bool failed = fails_in_step([&] { call.apply(crowd, addressees()); });
    std::string text = fmt::format("{}: {} at {}", call.describe(), failed, crowd.clock());
    for (const AgentId agent : all)
      text += fmt::format("\n{}: {}", agent, standing(*plan_, crowd, agent));
    return text;
  }

  template <class Host>
  void play(Host& host, std::size_t turns) {
    for (; turns > 0; --turns) turn(host);
  }

 private:
  template <class Set>
  void set_variables(const Set& set) {
    for (const random_chart::VariablePlan& variable : plan_->variables) {
      if (dice_.chance(20)) set(variable.name, make_value(dice_, variable));
    }
  }

  const Plan* plan_;
  Dice dice_;
};

FSMSystem make_machine(const fsm::Chart& chart, Dice& dice) {
  FSMSystem machine(chart, {.seed = dice.below(1000), .agent = dice.below(3)});
  for (const fsm::ActionName action : machine.actions()) machine.bind_action(action, [] {});
  if (dice.chance(50)) machine.on_change([] {});
  return machine;
}

Crowd make_crowd(const fsm::Chart& chart, Dice& dice) {
  return {chart,
          {.size = static_cast<std::uint32_t>(dice.below(7)),
           .capacity = 6,
           .seed = dice.below(1000),
           .first_agent = static_cast<std::uint32_t>(dice.below(3)),
           .instruction_set = dice.pick(fsm::instruction_sets())}};
}

/// `steady` is never interrupted. `rolled` strays and is rolled back, and `reloaded` goes through a
/// chart that must be matched by name.
template <class Make>
void check_futures(std::uint64_t seed, const Make& make) {
  Dice dice(seed);
  const Plan plan = plan_for(dice);
  SCOPED_TRACE(describe(plan));
  const fsm::Chart chart = compile(plan);
  auto steady = make(chart, dice);
  auto rolled = make(chart, dice);
  auto reloaded = make(compile(with_additions(plan)), dice);
  rolled.restore(steady.save());
  reloaded.restore(steady.save());

  Player player(plan, seed);
  Player stray(plan, ~seed);
  for (int turn = 0; turn < 40; ++turn) {
    if (dice.chance(20)) {
      const Snapshot saved = rolled.save();
      stray.play(rolled, dice.below(6));
      ASSERT_EQ(rolled.restore(saved), fsm::RestoreReport());
      ASSERT_EQ(rolled.save(), saved);
      ASSERT_EQ(reloaded.restore(saved),
                fsm::RestoreReport{"variable \"unused\" is new, and has its initial value"});
    }
    const std::string after_rolling = Player(player).turn(rolled);
    const std::string after_reloading = Player(player).turn(reloaded);
    const std::string expected = player.turn(steady);
    ASSERT_EQ(after_rolling, expected) << "turn " << turn;
    ASSERT_EQ(after_reloading, expected) << "turn " << turn;
    ASSERT_EQ(rolled.hash(), steady.hash()) << "turn " << turn << ", " << expected;
  }
}

TEST(SnapshotProperty, ARestoredMachineHasTheSameFuture) {
  for_each_seed(120, [](std::uint64_t seed) { check_futures(seed, make_machine); });
}

TEST(SnapshotProperty, ARestoredCrowdHasTheSameFuture) {
  for_each_seed(60, [](std::uint64_t seed) { check_futures(seed, make_crowd); });
}

TEST(SnapshotProperty, AnAgentHasTheSameFutureWhereverItMoves) {
  for_each_seed(120, [](std::uint64_t seed) {
    Dice dice(seed);
    const Plan plan = plan_for(dice);
    SCOPED_TRACE(describe(plan));
    const fsm::Chart chart = compile(plan);
    FSMSystem steady = make_machine(chart, dice);
    steady.restore(FSMSystem(chart, {.seed = seed}).save());
    FSMSystem traveller = make_machine(chart, dice);
    traveller.restore(steady.save());

    for (int visit = 0; visit < 6; ++visit) {
      Crowd crowd(chart, {.capacity = 1, .seed = seed});
      crowd.update(dice.pick({0.0, 0.3, 1e6}));
      const AgentId agent = crowd.spawn();
      crowd.restore_agent(agent, traveller.save());
      for (int turn = 0; turn < 6; ++turn) {
        const random_chart::VariablePlan variable = dice.pick(plan.variables);
        const double value = make_value(dice, variable);
        steady.set(variable.name, value);
        crowd.set(agent, variable.name, value);
        const random_chart::Call call = make_call(dice, plan);
        ASSERT_EQ(fails_in_step([&] { call.apply(crowd, agent); }),
                  fails_in_step([&] { call.apply(steady); }));
        ASSERT_EQ(standing(plan, crowd, agent), standing(plan, steady)) << call.describe();
      }
      traveller.restore(crowd.save_agent(agent));
    }
  });
}

/// Walks down from the top: each parent has one active child, or all if it is parallel, and the
/// leaves that this finds are the machine's.
void expect_legal(FSMSystem& machine) {
  std::vector<fsm::StateName> leaves;
  std::map<fsm::StateId, std::size_t> active_children;
  for (const fsm::StateName state : machine.states()) {
    const fsm::StateInfo info = machine.state_info(state);
    const bool is_active = machine.is_in(state);
    const bool is_reached = info.parent ? machine.is_in(info.parent) : machine.is_started();
    if (info.kind >= fsm::StateKind::shallow_history || !is_reached) {
      EXPECT_FALSE(is_active) << state;
    } else if (info.parent && machine.state_info(info.parent).kind == fsm::StateKind::parallel) {
      EXPECT_TRUE(is_active) << state;
    } else {
      active_children[info.parent.id()] += is_active ? 1 : 0;
    }
    if (is_active && info.children.empty()) leaves.push_back(state);
  }
  for (const auto& [parent, count] : active_children) EXPECT_EQ(count, 1U);
  EXPECT_EQ(harness::join(leaves), harness::join(machine.active()));
}

/// Restoring an agent into a machine copies its states as they are.
void expect_legal(Crowd& crowd) {
  FSMSystem machine(crowd.chart());
  for (const AgentId agent : crowd.agents()) {
    machine.restore(crowd.save_agent(agent));
    expect_legal(machine);
  }
}

/// Changes a few bytes of the contents, and makes the size and the checksum agree.
Snapshot forged(Snapshot bytes, Dice& dice) {
  constexpr std::size_t header = 40;
  std::uint32_t schema = 0;
  std::memcpy(&schema, &bytes[envelope_size + header - sizeof schema], sizeof schema);
  const std::size_t columns = std::min(envelope_size + header + schema, bytes.size() - 1);
  for (std::size_t edits = 1 + dice.below(3); edits > 0; --edits) {
    const std::size_t first = dice.pick({envelope_size, columns, columns});
    const std::size_t range = dice.pick({header, bytes.size()});
    std::byte& byte = bytes[first + dice.below(std::min(range, bytes.size() - first))];
    byte = static_cast<std::byte>(dice.chance(25) ? 0xFF : dice.below(dice.pick({2, 8, 40, 256})));
  }
  if (dice.chance(5)) bytes.resize(envelope_size + dice.below(bytes.size()));
  reseal(bytes);
  return bytes;
}

/// Restores forged snapshots, and sound ones of an unrelated chart with the same names.
template <class Make>
void check_strange_snapshots(std::uint64_t seed, const Make& make, int& accepted, int& refused) {
  Dice dice(seed);
  const Plan plan = plan_for(dice);
  const Plan other_plan = plan_for(dice);
  const fsm::Chart chart = compile(plan);
  auto source = make(chart, dice);
  auto other = make(compile(other_plan), dice);
  auto target = make(chart, dice);
  Player player(plan, seed);
  Player other_player(other_plan, seed);
  for (int round = 0; round < 30; ++round) {
    player.turn(source);
    other_player.turn(other);
    const bool is_forged = round % 5 != 0;
    const Snapshot bytes = is_forged ? forged(source.save(), dice) : other.save();
    const Snapshot before = target.save();
    try {
      target.restore(bytes, {.fall_back = !is_forged || dice.chance(70)});
    } catch (const fsm::Error& error) {
      ++refused;
      ASSERT_TRUE(is_forged) << error.what();
      ASSERT_TRUE(error.code() == ErrorCode::bad_snapshot || error.code() == ErrorCode::mismatch)
          << error.what();
      ASSERT_EQ(target.save(), before);
      continue;
    }
    ++accepted;
    expect_legal(target);
    player.play(target, 3);
    expect_legal(target);
    ASSERT_EQ(target.restore(target.save()), fsm::RestoreReport());
  }
}

TEST(SnapshotProperty, NoSnapshotGivesAnIllegalState) {
  int accepted = 0;
  int refused = 0;
  for_each_seed(60, [&](std::uint64_t seed) {
    check_strange_snapshots(seed, make_machine, accepted, refused);
    if (seed % 2 == 0) check_strange_snapshots(seed, make_crowd, accepted, refused);
  });
  EXPECT_GT(accepted, refused / 10);
  EXPECT_GT(refused, accepted / 10);
}

}  // namespace
