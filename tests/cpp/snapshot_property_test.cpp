// On random charts, a snapshot is proved by its future, and no snapshot gives an illegal state.
// FSM_PROPERTY_ROUNDS=100 runs a hundred times as many seeds.
#include <fmt/format.h>
#include <fsm/inspect.hpp>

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
  for (const fsm::WaitingChange& waiting : host.waiting(agent...)) {
    text += fmt::format(", {} waits for {}", waiting.from.text(), waiting.to.text());
    if (waiting.transition == fsm::TransitionId::none) continue;
    const fsm::TransitionInfo transition = host.transition_info(waiting.transition);
    text += fmt::format(" on {} if {}", transition.on, transition.when);
  }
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

template <class Item>
void shuffle(std::span<Item> items, Dice& dice) {
  for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[dice.below(i)]);
}

/// Two versions of a chart that behave alike, so that any other future is restoring's fault.
struct Versions {
  Versions(const Plan& plan, Dice& dice) : old(plan) {
    old.variables.push_back({"mood", fsm::VariableType::boolean, 0});
    old.transitions.clear();
    edited = old;
    for (const random_chart::TransitionPlan& transition : plan.transitions) split(transition, dice);
    rearrange_states(dice);
  }

  /// Into rivals of which `mood` enables one, so that their order does not count.
  void split(random_chart::TransitionPlan transition, Dice& dice) {
    if (transition.options.every || !transition.options.rate.empty()) {
      // Each of these has its own ticks or draws.
      for (Plan* plan : {&old, &edited}) plan->transitions.push_back(transition);
      return;
    }
    const std::string guard = transition.when.empty() ? "" : " && (" + transition.when + ")";
    const bool is_timed = !transition.options.always && dice.chance(30);
    const auto rival = [&](const char* mood, std::initializer_list<const char*> delays) {
      transition.when = mood + guard;
      if (is_timed) transition.options.after.reset();
      if (is_timed || !transition.options.after_expr.empty())
        transition.options.after_expr = dice.pick(delays);
      return transition;
    };
    // A delay that is worked out anew shows, as the player changes `mood`. None draws a number,
    // since the order of the draws would count.
    const auto delays = {"0", "0.5", "mood ? 0.25 : 2", "mood ? 1 : 0"};
    std::vector rivals{rival("mood", delays), rival("!mood", delays)};
    old.transitions.insert(old.transitions.end(), rivals.begin(), rivals.end());
    if (guard.empty() && dice.chance(10)) rivals.push_back(rivals.front());
    if (dice.chance(30)) rivals.push_back(rival("mood > 1", {"0", "0.5", "3"}));
    shuffle(std::span(rivals), dice);
    edited.transitions.insert(edited.transitions.end(), rivals.begin(), rivals.end());
  }

  /// Regions and choices keep their order, and a first child stays the first.
  void rearrange_states(Dice& dice, int parent = -1, int new_parent = -1) {
    if (parent < 0) edited.states.clear();
    std::vector<int> children;
    for (std::size_t i = 0; i < old.states.size(); ++i) {
      if (old.states[i].parent == parent) children.push_back(static_cast<int>(i));
    }
    const bool is_free = !children.empty() &&
                         (parent < 0 || (state(parent).kind == fsm::StateKind::normal &&
                                         state(parent).choose == fsm::Choose::initial)) &&
                         state(children.front()).kind < fsm::StateKind::shallow_history;
    if (is_free) shuffle(std::span(children).subspan(1), dice);
    for (const int child : children) {
      const auto place = static_cast<int>(edited.states.size());
      edited.states.push_back(state(child));
      edited.states.back().parent = new_parent;
      rearrange_states(dice, child, place);
      if (is_free && dice.chance(30))
        edited.states.push_back({.name = fmt::format("New{}", place), .parent = new_parent});
    }
  }

  [[nodiscard]] const random_chart::StatePlan& state(int index) const {
    return old.states[static_cast<std::size_t>(index)];
  }

  Plan old;
  Plan edited;
};

/// How often restoring kept the future, and how often it said that it could not.
struct Tally {
  int kept = 0;
  int unclear = 0;
};

template <class Make>
void check_rearranged(std::uint64_t seed, const Make& make, Tally& tally) {
  Dice dice(seed);
  const Versions versions(plan_for(dice), dice);
  SCOPED_TRACE(describe(versions.old) + "\nedited:\n" + describe(versions.edited));
  auto steady = make(compile(versions.old), dice);
  auto reloaded = make(compile(versions.edited), dice);
  Player player(versions.old, seed);
  for (int round = 0; round < 8; ++round) {
    player.play(steady, 1);
    const fsm::RestoreReport report = reloaded.restore(steady.save(), {.fall_back = true});
    // A new transition is never enabled, so only one that is unclear excuses another future.
    const auto says = [&](const char* part) {
      return std::ranges::count_if(
          report, [&](const std::string& line) { return line.find(part) != std::string::npos; });
    };
    const auto unclear = says("cannot be told from others like it");
    ASSERT_EQ(says("is new") + unclear, std::ssize(report)) << testing::PrintToString(report);
    ++(unclear == 0 ? tally.kept : tally.unclear);
    for (int turn = 0; turn < 6 && unclear == 0; ++turn) {
      const std::string after_reloading = Player(player).turn(reloaded);
      ASSERT_EQ(after_reloading, player.turn(steady)) << "round " << round << ", turn " << turn;
    }
  }
}

TEST(SnapshotProperty, ReorderingAndInsertingKeepTheFutureOrSayWhatTheyCouldNot) {
  Tally tally;
  for_each_seed(150, [&](std::uint64_t seed) {
    check_rearranged(seed, make_machine, tally);
    if (seed % 2 == 0) check_rearranged(seed, make_crowd, tally);
  });
  EXPECT_GE(tally.kept, 5 * tally.unclear);
}

/// Regions without an id, whose leaves count a `tick` once their delay is over. The second text has
/// them in another order, among states that count too much if they are taken for them.
std::pair<std::string, std::string> unnamed_regions(Dice& dice) {
  const auto leaf = [](std::size_t delay, std::size_t worth) {
    return fmt::format(R"(<state><transition event="tick" fsm:afterexpr="unit * {}">)"
                       "<script>n += {}</script></transition></state>",
                       delay, worth);
  };
  std::vector<std::string> old;
  std::vector<std::string> edited;
  for (std::size_t count = 1 + dice.below(4); count > 0; --count) {
    const std::size_t delay = dice.below(3);
    old.push_back(leaf(delay, 1 + dice.below(3)));
    edited.push_back(old.back());
    for (std::size_t depth = dice.below(3); depth > 0; --depth) {
      old.back() = "<state>" + old.back() + "</state>";
      edited.back() =
          "<state>" + (dice.chance(15) ? leaf(delay, 100) : "") + edited.back() + "</state>";
    }
    if (dice.chance(20)) edited.emplace_back("<state/>");
  }
  shuffle(std::span(edited), dice);
  const auto chart = [](const std::vector<std::string>& regions) {
    std::string text = R"(<data id="n"/><data id="unit" expr="1"/><parallel>)";
    for (const std::string& region : regions) text += region;
    return text + "</parallel>";
  };
  return {chart(old), chart(edited)};
}

TEST(SnapshotProperty, StatesWithoutAnIdKeepTheFutureOrAreRefused) {
  Tally tally;
  for_each_seed(200, [&](std::uint64_t seed) {
    Dice dice(seed);
    const auto [old, edited] = unnamed_regions(dice);
    SCOPED_TRACE(old + "\nedited:\n" + edited);
    FSMSystem steady(harness::chart_of(old));
    steady.start();
    steady.set("unit", 100);
    FSMSystem reloaded(harness::chart_of(edited));
    if (harness::fails(ErrorCode::mismatch, "has no id",
                       [&] { reloaded.restore(steady.save()); })) {
      ++tally.unclear;
      return;
    }
    ++tally.kept;
    for (int second = 0; second < 3; ++second) {
      for (FSMSystem* machine : {&steady, &reloaded}) {
        machine->fire("tick");
        machine->update(1);
      }
      ASSERT_EQ(reloaded.get("n"), steady.get("n")) << "second " << second;
    }
  });
  EXPECT_GE(tally.kept, tally.unclear);
}

TEST(SnapshotProperty, AChartSavesTheSameBytesOnceItWasWrittenToAFile) {
  for_each_seed(60, [](std::uint64_t seed) {
    Dice dice(seed);
    const Versions versions(plan_for(dice), dice);
    SCOPED_TRACE(describe(versions.old));
    FSMSystem built = make_machine(compile(versions.old), dice);
    FSMSystem parsed(fsm::Chart::parse(to_scxml(built.chart())));
    Player(versions.old, seed).play(built, 10);
    ASSERT_EQ(parsed.restore(built.save()), fsm::RestoreReport());
    ASSERT_EQ(parsed.save(), built.save());
  });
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
