// On random charts, a crowd's result does not depend on how its agents and calls are divided.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <fsm/limits.hpp>

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "harness.hpp"
#include "random_chart.hpp"

namespace {

using fsm::AgentId;
using random_chart::Call;
using random_chart::Dice;
using random_chart::for_each_seed;
using random_chart::Plan;
using random_chart::Style;

/// The rows of some calls.
struct Rows {
  std::vector<std::tuple<AgentId, fsm::StateId, fsm::StateId>> changes;
  std::vector<std::pair<AgentId, fsm::ActionId>> actions;
  std::vector<std::pair<AgentId, std::string>> logs;

  /// Random charts fail now and then, which the rows and the agents' later fate show.
  template <class Step>
  void add(fsm::Crowd& crowd, const Step& step) {
    try {
      step();
    } catch (const fsm::Error& error) {
      ASSERT_EQ(error.code(), fsm::ErrorCode::step_failed) << error.what();
    }
    for (const auto& row : crowd.changes()) changes.emplace_back(row.agent, row.from, row.to);
    for (const auto& row : crowd.host_actions()) actions.emplace_back(row.agent, row.action);
    for (const auto& row : crowd.logs()) logs.emplace_back(row.agent, row.text);
  }
  void sort_by_index() {
    const auto index = [](const auto& row) { return static_cast<std::uint32_t>(std::get<0>(row)); };
    std::ranges::stable_sort(changes, {}, index);
    std::ranges::stable_sort(actions, {}, index);
    std::ranges::stable_sort(logs, {}, index);
  }
  bool operator==(const Rows&) const = default;
};

TEST(RandomCrowds, ALargeOneEqualsItsParts) {
  for_each_seed(4, [](std::uint64_t seed) {
    constexpr std::uint32_t part_size = 3'500;
    constexpr std::uint32_t part_count = 10;
    Dice dice(seed + 6'000'000);
    const Plan plan = make_plan(dice, seed % 2 == 0 ? Style::full : Style::busy, 12);
    SCOPED_TRACE(describe(plan));
    const fsm::Chart chart = compile(plan);
    fsm::Crowd whole(chart, {.size = part_count * part_size, .seed = seed});
    std::vector<fsm::Crowd> parts;
    for (std::uint32_t first = 0; first < whole.size(); first += part_size) {
      parts.emplace_back(chart,
                         fsm::CrowdOptions{.size = part_size, .seed = seed, .first_agent = first});
    }
    for (int turn = 0; turn < 6; ++turn) {
      const random_chart::VariablePlan variable = dice.pick(plan.variables);
      for (AgentId agent = 0; agent < whole.size(); agent += 1 + dice.below(turn * 8 + 1)) {
        const double value = make_value(dice, variable);
        whole.set(agent, variable.name, value);
        parts[agent / part_size].set(agent, variable.name, value);
      }
      Call call = turn % 3 == 1 ? make_call(dice, plan) : Call{.seconds = 0.25};
      if (turn == 2) call = {.kind = Call::Kind::send, .seconds = 0.1, .name = plan.events[0]};
      Rows expected;
      Rows rows;
      for (fsm::Crowd& part : parts) expected.add(part, [&] { call.apply(part, {}); });
      rows.add(whole, [&] { call.apply(whole, {}); });
      ASSERT_TRUE(rows == expected) << call.describe();
    }
    for (AgentId agent = 0; agent < whole.size(); agent += 7)
      ASSERT_EQ(whole.save_agent(agent), parts[agent / part_size].save_agent(agent));
  });
}

TEST(RandomCrowds, AValueForEachAgentEqualsACallForEach) {
  for_each_seed(40, [](std::uint64_t seed) {
    Dice dice(seed + 7'000'000);
    const Plan plan = make_plan(dice, Style::full, 8);
    SCOPED_TRACE(describe(plan));
    const fsm::Chart chart = compile(plan);
    fsm::Crowd together(chart, {.size = 30, .seed = seed});
    fsm::Crowd singly(chart, {.size = 30, .seed = seed});
    for (int turn = 0; turn < 12; ++turn) {
      const bool is_for_all = dice.chance(20);
      std::vector<AgentId> agents;
      std::vector<double> values;
      std::vector<double> ns;
      for (std::size_t count = is_for_all ? 30 : dice.below(60); agents.size() < count;) {
        agents.push_back(is_for_all ? agents.size() : dice.below(30));
        values.push_back(make_threshold(dice));
        ns.push_back(make_threshold(dice));
      }
      const std::string event = dice.pick(plan.events);
      const fsm::Seconds delay(dice.pick({0.0, 0.0, 0.1, 0.3}));
      Rows expected;
      for (std::size_t i = 0; i < agents.size(); ++i) {
        const fsm::Field n{"n", ns[i]};
        fsm::EventData data(values[i]);
        data.fields = {&n, 1};
        expected.add(singly, [&] { singly.send(event, delay, agents[i], "a", data); });
      }
      expected.sort_by_index();
      Rows rows;
      rows.add(together, [&] {
        const fsm::Agents listed = is_for_all ? fsm::Agents() : agents;
        if (delay.count() == 0) return together.fire(event, listed, {}, {{"", values}, {"n", ns}});
        return together.send(event, delay, listed, "a", {}, {{"", values}, {"n", ns}});
      });
      expected.add(singly, [&] { singly.update(0.2); });
      rows.add(together, [&] { together.update(0.2); });
      ASSERT_TRUE(rows == expected) << "turn " << turn;
      ASSERT_EQ(together.hash(), singly.hash()) << "turn " << turn;
    }
  });
}

/// `singly` gets a `send` as a call for each agent.
bool have_same_rows(const Call& call, const std::vector<AgentId>& agents, fsm::Crowd& together,
                    fsm::Crowd& singly) {
  Rows rows;
  Rows expected;
  rows.add(together, [&] { call.apply(together, agents); });
  if (call.kind == Call::Kind::send) {
    for (const AgentId agent : agents) expected.add(singly, [&] { call.apply(singly, agent); });
    expected.sort_by_index();
  } else {
    expected.add(singly, [&] { call.apply(singly, agents); });
  }
  const bool has_rows = call.kind != Call::Kind::cancel && call.kind != Call::Kind::clear_waiting;
  return !has_rows || rows == expected;
}

// Saving turns shared events into each agent's own, so these crowds are seldom saved.
TEST(RandomCrowds, AnEventSentToManyEqualsOneSentToEach) {
  for_each_seed(120, [](std::uint64_t seed) {
    Dice dice(seed + 8'000'000);
    const Plan plan =
        make_plan(dice, dice.pick({Style::events, Style::full, Style::full}), 2 + dice.below(8));
    SCOPED_TRACE(describe(plan));
    const fsm::Chart chart = compile(plan);
    fsm::Crowd together(chart, {.size = 12, .seed = seed});
    fsm::Crowd singly(chart, {.size = 12, .seed = seed});
    for (int turn = 0; turn < 40; ++turn) {
      std::vector<AgentId> agents;
      for (const AgentId agent : singly.agents())
        agents.insert(agents.end(), dice.pick<std::size_t>({0, 1, 1, 2}), agent);
      Call call = make_call(dice, plan);
      if (!call.names_state() && dice.chance(30)) call.kind = Call::Kind::send;
      const random_chart::VariablePlan variable = dice.pick(plan.variables);
      const double value = make_value(dice, variable);
      const auto index = static_cast<std::uint32_t>(dice.below(12));
      const bool is_reborn = dice.chance(10);
      for (fsm::Crowd* crowd : {&together, &singly})
        crowd->set(crowd->agent_at(index), variable.name, value);

      ASSERT_TRUE(have_same_rows(call, agents, together, singly))
          << "turn " << turn << ": " << call.describe();
      if (dice.chance(15)) {
        ASSERT_EQ(together.save_agent(together.agent_at(index)),
                  singly.save_agent(singly.agent_at(index)));
      }
      for (fsm::Crowd* crowd : {&together, &singly}) {
        if (!is_reborn) continue;
        crowd->despawn(crowd->agent_at(index));
        crowd->spawn();
      }
    }
    ASSERT_EQ(together.hash(), singly.hash());
  });
}

TEST(ListedAgents, AColumnCanBeTheValuesOfAnEventThatWritesIt) {
  fsm::Crowd crowd(harness::chart_of(R"(<data id="hp" expr="1"/>
      <state><transition event="give"><script>hp += _event.data</script></transition></state>)"),
                   {.size = 5000});
  std::vector<AgentId> agents;
  for (AgentId agent = crowd.size(); agent-- > 0;) agents.push_back(agent);
  crowd.fire("give", agents, {}, {{"", crowd.column<double>("hp")}});
  EXPECT_THAT(crowd.column<double>("hp"), testing::Each(2));
}

TEST(ListedAgents, KeepTheirOwnValuesThroughBranchesAndImmediateTransitions) {
  std::string states;
  for (int i = 0; i < 12; ++i) {
    states += fmt::format(R"(<state id="S{0}"><transition event="hit">
        <if cond="_event.data.n > 2"><script>hp -= {0} * _event.data.n</script>
        <else/><script>hp -= _event.data.n</script></if></transition></state>)",
                          i);
  }
  fsm::Crowd crowd(harness::chart_of(R"(<data id="hp" expr="30"/><data id="blow"/><state>
      <transition cond="0 >= hp" target="Dead"><script>blow = _event.data.n</script></transition>)" +
                                     states + R"(</state><state id="Dead"/>)"),
                   {.size = 600});
  std::vector<AgentId> agents;
  std::vector<double> ns;
  for (AgentId agent = crowd.size(); agent-- > 0;) {
    crowd.change_state(fmt::format("S{}", agent % 12), agent);
    agents.push_back(agent);
    ns.push_back(static_cast<double>(agent % 7));
  }
  crowd.fire("hit", agents, {}, {{"n", ns}});
  for (int agent = 0; agent < 600; ++agent) {
    const int n = agent % 7;
    const int hp = 30 - n * (n > 2 ? agent % 12 : 1);
    ASSERT_EQ(crowd.column<double>("hp")[agent], hp);
    ASSERT_EQ(crowd.column<double>("blow")[agent], hp <= 0 ? n : 0);
  }
}

TEST(ListedAgents, EventsSentToManyCountTowardsTheLimitOfEach) {
  fsm::Crowd crowd(harness::chart_of(R"(<data id="n"/>
      <state><transition event="tick"><script>n++</script></transition></state>)"),
                   {.size = 3});
  for (std::size_t sent = 0; sent < fsm::limits::delayed_events; ++sent) {
    crowd.send("tick", fsm::Seconds(1));
    if (sent % 3000 == 0) crowd.restore_agent(0, crowd.save_agent(0));
  }
  EXPECT_THROW(crowd.send("tick", fsm::Seconds(1)), fsm::Error);
  EXPECT_EQ(crowd.failures().size(), 3U);
  crowd.update(1);
  EXPECT_THAT(crowd.column<double>("n"), testing::Each(fsm::limits::delayed_events));
}

}  // namespace
