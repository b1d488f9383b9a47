// Agents that get their own time and their own posts, and the columns of states and times.
#include <gmock/gmock.h>

#include <cmath>
#include <deque>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "harness.hpp"
#include "random_chart.hpp"

namespace {

using fsm::AgentId;
using fsm::ErrorCode;
using random_chart::Call;
using random_chart::Dice;
using random_chart::Plan;
using random_chart::Style;
using testing::ElementsAre;

template <class Step>
bool succeeds(const Step& step) {
  try {
    step();
    return true;
  } catch (const fsm::Error& error) {
    EXPECT_THAT(error.code(), testing::AnyOf(ErrorCode::step_failed, ErrorCode::runaway));
    return false;
  }
}

/// A crowd, and a plain machine for every so many of its agents.
class Twins {
 public:
  Twins(const Plan& plan, std::uint64_t seed, std::uint32_t size, std::uint32_t spacing)
      : plan_(plan),
        dice_(seed),
        spacing_(spacing),
        keeps_times_(dice_.chance(40)),
        crowd_(compile(plan), {.size = size,
                               .seed = seed,
                               .instruction_set = dice_.pick(fsm::instruction_sets()),
                               .keep_times = keeps_times_}) {
    const fsm::Chart chart = compile(plan);
    for (AgentId agent = 0; agent < size; agent += spacing) {
      fsm::FSMSystem& machine = machines_.emplace_back(
          chart, fsm::SystemOptions{.seed = seed, .agent = agent, .plain_step = true});
      for (const fsm::ActionName action : chart.actions()) machine.bind_action(action, [] {});
      machine.on_change([this, agent](const fsm::Change& change) {
        expected_.emplace_back(agent, change.from.id(), change.to.id());
      });
    }
  }

  void play_turn() {
    set_variable();
    const Call call = make_call(dice_, plan_);
    const std::vector<AgentId> agents = some_agents();
    SCOPED_TRACE(call.describe());
    for (const auto& [name, value] : call.shared) {
      crowd_.set(name, value);
      for (fsm::FSMSystem& machine : machines_) machine.set(name, value);
    }
    expected_.clear();
    if (call.kind == Call::Kind::post_and_update) post(call, some_agents());
    if (call.kind == Call::Kind::post_and_update || call.kind == Call::Kind::update) {
      update(call.seconds, agents);
    } else {
      succeeds([&] { call.apply(crowd_, agents); });
      for (const AgentId agent : agents) step(agent, [&](auto& machine) { call.apply(machine); });
    }
    if (call.kind != Call::Kind::cancel && call.kind != Call::Kind::clear_waiting) compare_rows();
    compare_agents();
    if (dice_.chance(10)) crowd_.restore(crowd_.save());
  }

 private:
  using Row = std::tuple<AgentId, fsm::StateId, fsm::StateId>;

  template <class Step>
  void step(AgentId agent, const Step& step) {
    if (agent % spacing_ == 0) succeeds([&] { step(machines_[agent / spacing_]); });
  }

  /// From a stretch of the crowd: a few, many or all, perhaps out of order and with repeats.
  std::vector<AgentId> some_agents() {
    const std::size_t percent = dice_.pick<std::size_t>({1, 10, 50, 100});
    const std::size_t first = dice_.chance(50) ? 0 : dice_.below(crowd_.size());
    const std::size_t end = crowd_.size() - (dice_.chance(50) ? 0 : dice_.below(crowd_.size()));
    std::vector<AgentId> agents;
    for (AgentId agent = first; agent < end; ++agent) {
      if (dice_.chance(agent % spacing_ == 0 ? 70 : percent)) agents.push_back(agent);
    }
    while (dice_.chance(50)) agents.push_back(dice_.below(machines_.size()) * spacing_);
    return agents;
  }

  void set_variable() {
    const random_chart::VariablePlan variable = dice_.pick(plan_.variables);
    for (const AgentId agent : some_agents()) {
      const double value = make_value(dice_, variable);
      crowd_.set(agent, variable.name, value);
      step(agent, [&](auto& machine) { machine.set(variable.name, value); });
    }
  }

  void post(const Call& call, std::vector<AgentId> agents) {
    const bool is_for_all = dice_.chance(30);
    const fsm::Report<AgentId> all = crowd_.agents();
    if (is_for_all) agents.assign(all.begin(), all.end());
    const fsm::Agents audience = is_for_all ? fsm::Agents() : agents;
    const bool has_values = dice_.chance(60);
    std::vector<double> values;
    for (const AgentId agent : agents) {
      fsm::EventData data = call.data();
      if (has_values) data.value = values.emplace_back(random_chart::make_threshold(dice_));
      step(agent, [&](auto& machine) { machine.post(call.name, data); });
    }
    if (has_values) return crowd_.post(call.name, audience, call.data(), {{"", values}});
    crowd_.post(call.name, audience, call.data());
  }

  void update(double dt, const std::vector<AgentId>& agents) {
    if (dice_.chance(50)) {
      succeeds([&] { crowd_.update(dt, agents); });
      for (const AgentId agent : agents) step(agent, [&](auto& machine) { machine.update(dt); });
      return;
    }
    std::vector<double> dts(crowd_.size(), dt);
    const bool are_alike = dice_.chance(30);
    for (AgentId agent = 0; agent < dts.size(); ++agent) {
      if (!are_alike) dts[agent] = dice_.pick({0.0, dt, dt / 3, double{0.02F}, 0.1, 0.25, 1.0});
      step(agent, [&](auto& machine) { machine.update(dts[agent]); });
    }
    succeeds([&] { are_alike ? crowd_.update(dt) : crowd_.update_each(dts); });
  }

  void compare_rows() {
    std::ranges::stable_sort(expected_, {}, [](const Row& row) { return std::get<0>(row); });
    std::vector<Row> rows;
    for (const fsm::AgentChange& row : crowd_.changes()) {
      if (row.agent % spacing_ == 0) rows.emplace_back(row.agent, row.from, row.to);
    }
    ASSERT_EQ(rows, expected_);
  }

  void compare_agents() {
    const fsm::Report<fsm::StateId> leaves = crowd_.leaves();
    const fsm::Report<double> times = keeps_times_ ? crowd_.leaf_times() : fsm::Report<double>();
    for (AgentId agent = 0; agent < crowd_.size(); agent += spacing_) {
      const fsm::FSMSystem& machine = machines_[agent / spacing_];
      ASSERT_EQ(crowd_.active(agent), machine.active()) << "agent " << agent;
      ASSERT_EQ(leaves[agent], machine.current().id()) << "agent " << agent;
      if (keeps_times_ && machine.is_started()) {
        ASSERT_EQ(times[agent], machine.time_in_state()) << "agent " << agent;
      }
      for (const random_chart::VariablePlan& variable : plan_.variables) {
        ASSERT_THAT(crowd_.get(agent, variable.name),
                    testing::NanSensitiveDoubleEq(machine.get(variable.name)))
            << variable.name << " of agent " << agent;
      }
    }
  }

  const Plan& plan_;
  Dice dice_;
  std::uint32_t spacing_;
  bool keeps_times_;
  fsm::Crowd crowd_;
  std::deque<fsm::FSMSystem> machines_;
  std::vector<Row> expected_;
};

void play(std::uint64_t seed, std::uint32_t size, std::uint32_t spacing, int turns) {
  Dice dice(seed + 9'000'000);
  const Plan plan = make_plan(
      dice, dice.pick({Style::polled, Style::guards, Style::full, Style::full, Style::busy}),
      3 + dice.below(20));
  SCOPED_TRACE(describe(plan));
  Twins twins(plan, seed, size, spacing);
  for (int turn = 0; turn < turns && !testing::Test::HasFailure(); ++turn) {
    SCOPED_TRACE(turn);
    twins.play_turn();
  }
}

TEST(OwnTime, EachAgentEqualsAMachineGivenTheSameCalls) {
  random_chart::for_each_seed(150, [](std::uint64_t seed) { play(seed, 40, 2, 40); });
}

TEST(OwnTime, SoDoThoseOfALargeCrowd) {
  random_chart::for_each_seed(8, [](std::uint64_t seed) { play(seed, 21'000, 211, 12); });
}

fsm::Crowd lamps(const fsm::CrowdOptions& options = {.size = 3}) {
  return {harness::chart_of(R"(<data id="lit"/><data id="got"/>
      <state id="On">
        <transition event="fsm.update" fsm:after="1s" target="Off"
                    xmlns:fsm="urn:libfsm"><script>lit = _dt</script></transition>
        <transition event="give"><script>got = 10 * got + _event.data.n</script></transition>
      </state>
      <state id="Off"/>)"),
          options};
}

TEST(OwnTime, StandsStillForThoseNotListed) {
  fsm::Crowd crowd = lamps();
  crowd.update(0.75, {0, 1});
  EXPECT_FALSE(crowd.is_started(2));
  EXPECT_EQ(crowd.clock(), 0);
  crowd.update_each(std::vector{0.25, 0.125, 0.5});
  EXPECT_EQ(crowd.clock(), 0.5);
  EXPECT_THAT(crowd.column<double>("lit"), ElementsAre(0.25, 0, 0));
  EXPECT_EQ(crowd.time_in_state(1, "On"), 0.875);
  EXPECT_EQ(crowd.time_in_state(2, "On"), 0.5);
}

TEST(OwnTime, EachDtIsRoundedAsThatOfAnUpdate) {
  std::mt19937 random(1);
  std::vector<double> dts{0, 5e-324, 0.02F, 1.0F / 60, 1.0 / 60, 0.1, 127.5, 1.0 / 72'000};
  while (dts.size() < 300) {
    const double dt = std::ldexp(random(), -25 - static_cast<int>(random() % 16));
    dts.push_back(dts.size() % 2 == 0 ? dt : static_cast<float>(dt));
  }
  const auto size = static_cast<std::uint32_t>(dts.size());
  for (const double last : {0.5, 300.1}) {
    dts.back() = last;
    fsm::Crowd each = lamps({.size = size, .keep_times = true});
    fsm::Crowd listed = lamps({.size = size, .keep_times = true});
    each.update_each(dts);
    for (fsm::AgentId agent = 0; agent < size; ++agent) {
      listed.update(dts[agent], {agent});
      ASSERT_EQ(each.time_in_state(agent, each.current(agent)),
                listed.time_in_state(agent, listed.current(agent)))
          << dts[agent];
    }
  }
}

TEST(OwnTime, EqualDtsAreAnUpdateForAll) {
  fsm::Crowd each = lamps({.size = 3, .capacity = 4, .seed = 1});
  fsm::Crowd all = lamps({.size = 3, .capacity = 4, .seed = 1});
  for (fsm::Crowd* crowd : {&each, &all}) crowd->despawn(AgentId{1});
  each.update_each(std::vector{0.5, std::nan(""), 0.5, 99.0});
  all.update(0.5);
  EXPECT_EQ(each.hash(), all.hash());
}

TEST(OwnTime, ABadElementIsNamedAndChangesNothing) {
  fsm::Crowd crowd = lamps();
  crowd.despawn(AgentId{0});
  crowd.post("give", {}, {{"n", 1}});
  const std::uint64_t hash = crowd.hash();
  const std::vector two{1.0, 2.0};
  EXPECT_FAILS(ErrorCode::invalid_argument, "dts[2]: dt must be",
               crowd.update_each(std::vector{1.0, 1.0, -1.0}));
  EXPECT_FAILS(ErrorCode::invalid_argument, "dts[1]: dt must be",
               crowd.update_each(std::vector{1.0, std::nan(""), 1.0}));
  EXPECT_FAILS(ErrorCode::invalid_argument,
               "dts[1]: dt = ", crowd.update_each(std::vector{1.0, 1e20, 1.0}));
  EXPECT_FAILS(ErrorCode::invalid_argument, "2 values of dt, but 3", crowd.update_each(two));
  EXPECT_FAILS(ErrorCode::invalid_argument, "dt must be", crowd.update(-1, {1, 2}));
  EXPECT_FAILS(ErrorCode::stale_agent, "agents[2]: agent 0 was despawned",
               crowd.update(1, {1, 2, 0}));
  EXPECT_FAILS(ErrorCode::stale_agent, "agents[1]: the crowd has no agent 7",
               crowd.fire("give", {1, 7}, {}, {{"n", two}}));
  EXPECT_FAILS(ErrorCode::invalid_argument, R"(2 values of "n", but 3)",
               crowd.post("give", {}, {}, {{"n", two}}));
  EXPECT_FAILS(ErrorCode::invalid_argument,
               "events[1]: ", crowd.fire_each(std::vector{fsm::EventId::none, fsm::EventId{99}}));
  EXPECT_EQ(crowd.hash(), hash);
}

TEST(OwnTime, AnOverdueEventKeepsItsMomentAlsoInASnapshot) {
  fsm::Crowd crowd(harness::chart_of(R"(
      <state id="A"><transition event="fsm.update" fsm:after="1s" target="B"
                                xmlns:fsm="urn:libfsm"/></state>
      <state id="B"><onentry><send event="go" delay="1s"/></onentry>
        <transition event="go" target="C"/></state>
      <state id="C"/>)"),
                   {.size = 1, .keep_times = true});
  crowd.update(5, AgentId{0});
  crowd.restore(crowd.save());
  crowd.update(0);
  EXPECT_EQ(crowd.time_in_state(0, "C"), 3);
}

TEST(OwnTime, ATraceFollowsItsAgent) {
  fsm::Crowd crowd = lamps();
  start_trace(crowd, AgentId{1});
  fsm::Crowd alike = lamps();
  start_trace(alike, AgentId{1});
  crowd.update(0.5, {1, 2});
  crowd.update(9, {0, 2});
  crowd.update_each(std::vector{7.0, 0.75, 0.0});
  crowd.update(2, {1, 2});
  for (const double dt : {0.5, 0.75, 2.0}) alike.update(dt);
  EXPECT_EQ(trace_text(crowd, 1), trace_text(alike, 1));
}

TEST(PostedValues, WaitInOrderForTheirAgentsUpdateAndAreSaved) {
  fsm::Crowd crowd = lamps({.size = 3, .seed = 1});
  crowd.post("give", {2, 0, 2}, {}, {{"n", std::vector{1.0, 2.0, 3.0}}});
  crowd.update(0, AgentId{0});
  crowd.post("give", {}, {}, {{"n", std::vector{4.0, 5.0, 6.0}}});
  EXPECT_THAT(crowd.column<double>("got"), ElementsAre(2, 0, 0));

  fsm::FSMSystem machine(crowd.chart());
  machine.restore(crowd.save_agent(2));
  machine.update(0);
  EXPECT_EQ(machine.get("got"), 136);
  fsm::Crowd copy = lamps();
  copy.restore(crowd.save());
  EXPECT_EQ(copy.hash(), crowd.hash());
  copy.update(0);
  EXPECT_THAT(copy.column<double>("got"), ElementsAre(24, 5, 136));
}

TEST(Leaves, AreNoneWhereNoAgentHasStartedAndTheirTimesMustBeAskedFor) {
  fsm::Crowd crowd = lamps({.size = 3, .capacity = 4, .keep_times = true});
  crowd.update(0.5, {0, 1});
  crowd.update(0.75, AgentId{1});
  const fsm::StateId none = fsm::StateId::none;
  EXPECT_THAT(crowd.leaves(), ElementsAre(crowd.state_id("On"), crowd.state_id("Off"), none, none));
  EXPECT_THAT(crowd.leaf_times(), ElementsAre(0.5, 0.25, 0, 0));
  std::vector<fsm::StateId> too_few(3);
  EXPECT_FAILS(ErrorCode::invalid_argument, "3 elements, but 4", crowd.leaves(too_few));

  fsm::Crowd plain = lamps({.size = 3, .capacity = 4});
  EXPECT_FAILS(ErrorCode::wrong_moment, "keep_times", plain.leaf_times());
  plain.restore(crowd.save());
  EXPECT_EQ(plain.time_in_state(0, "On"), 0.5);
  crowd.restore(plain.save());
  EXPECT_THAT(crowd.leaf_times(), ElementsAre(0.5, 0, 0, 0));
}

}  // namespace
