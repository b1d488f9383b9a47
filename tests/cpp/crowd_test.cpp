// What only Crowd has: agents, columns, reports, and splitting.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <thread>

#include "harness.hpp"

namespace {

using namespace std::chrono_literals;
using fsm::AgentId;
using fsm::ErrorCode;
using fsm::VariableType;
using Ids = std::vector<AgentId>;

fsm::Chart archer() {
  fsm::FSMSystem builder;
  builder.add_variable("distance", 30, VariableType::float32);
  builder.add_variable("arrows", 3, VariableType::int32);
  builder.add_variable("cost", 1);
  builder.add_variable("scared", 0, VariableType::boolean);
  builder.add_state("Idle").add_transition("alarm", "Fight");
  builder.add_state("Fight").add_transition("calm", "Idle");
  builder.add_state("Aim", {.parent = "Fight", .enter_action = "draw()"});
  builder.add_state("Shoot", {.parent = "Fight", .enter_action = "arrows -= cost; release()"});
  builder.add_state("Fled", {.kind = fsm::StateKind::final});
  builder.add_transition({.from = "Idle", .to = "Fight", .when = "distance < 10"});
  builder.add_transition({.from = "Aim", .to = "Shoot", .after = 1s});
  builder.add_transition({.to = "Fled", .when = "scared", .any = true});
  return builder.chart();
}

Ids copy(std::span<const AgentId> agents) { return {agents.begin(), agents.end()}; }

/// The last changes, each as `index:From>To/event`.
std::string rows(const fsm::Crowd& crowd) {
  harness::Trace trace;
  for (const fsm::AgentChange& row : crowd.changes()) {
    trace.add(
        fmt::format("{}:{}>{}/{}", row.index,
                    row.from == fsm::StateId::none ? "" : crowd.state_name(row.from).c_str(),
                    crowd.state_name(row.to).text(),
                    row.event == fsm::EventId::none ? "" : crowd.event_name(row.event).c_str()));
  }
  return trace.take();
}

class Crowds : public testing::Test {
 protected:
  fsm::Chart chart = archer();
  fsm::Crowd crowd{chart, {.size = 3, .capacity = 5}};
};

TEST_F(Crowds, AgentsStartAtTheirFirstStep) {
  EXPECT_FALSE(crowd.is_started(0));
  EXPECT_EQ(crowd.count_in("Idle"), 0U);
  crowd.column<float>("distance")[1] = 5;
  EXPECT_EQ(crowd.update(0.5).size(), 4U);
  EXPECT_EQ(rows(crowd), "0:>Idle/ 1:>Idle/ 1:Idle>Aim/ 2:>Idle/");
  EXPECT_TRUE(crowd.update(0.25).empty());
  EXPECT_EQ(crowd.spawn(), 3U);
  crowd.update(0);
  EXPECT_EQ(rows(crowd), "3:>Idle/");
  EXPECT_EQ(crowd.clock(), 0.75);
  EXPECT_EQ(crowd.time_in_state(1, "Aim"), 0.25);
}

TEST_F(Crowds, NothingIsNotMistakenForEveryoneOrAValueForAnAgent) {
  EXPECT_FAILS(ErrorCode::invalid_argument, "to despawn all, list them", crowd.despawn({}));
  EXPECT_EQ(crowd.size(), 3U);
  crowd.despawn(crowd.agents());
  EXPECT_EQ(crowd.size(), 0U);
  static_assert(std::convertible_to<AgentId, fsm::Agents>);
  static_assert(!std::convertible_to<int, fsm::Agents> &&
                !std::convertible_to<double, fsm::Agents>);
}

TEST(ElaborateGuards, ReadAHostsColumnsOnlyToTheLastAgent) {
  constexpr std::uint32_t size = 70;
  fsm::FSMSystem builder;
  const fsm::VariableId x = builder.add_variable("x");
  const fsm::VariableId ammo = builder.add_variable("ammo", 0, VariableType::int32);
  const fsm::VariableId seen = builder.add_variable("seen", 0, VariableType::boolean);
  builder.add_state("Wait").add_transition(
      {.to = "Go", .when = "seen && x * x < ammo && ammo > 2.5 || x * x > 4700 && x != 68"});
  builder.add_state("Go");
  for (const std::string& instruction_set : fsm::instruction_sets()) {
    std::vector<double> xs(size);
    std::vector<std::int32_t> ammos(size);
    std::vector<std::uint8_t> seens(size);
    fsm::Crowd crowd(builder.chart(),
                     {.size = size,
                      .columns = {{x, xs.data()}, {ammo, ammos.data()}, {seen, seens.data()}},
                      .instruction_set = instruction_set});
    for (std::uint32_t i = 0; i < size; ++i) {
      xs[i] = i;
      ammos[i] = i == 0 ? 2 : 10;
      seens[i] = i == 2 ? 0 : 128;
    }
    crowd.update(0);
    EXPECT_EQ(copy(crowd.agents_in("Go")), (Ids{1, 3, 69})) << instruction_set;
  }
}

TEST_F(Crowds, ASpawnTakesTheLowestFreeIndexAndStartsClean) {
  crowd.set(1, "arrows", 9);
  crowd.fire("alarm");
  crowd.send("alarm", 1s);
  crowd.post("alarm", {1});
  crowd.despawn({2, 1});
  const AgentId heir = crowd.spawn();
  EXPECT_EQ(heir, (AgentId{1} << 32) + 1);
  EXPECT_EQ(crowd.index_of(heir), 1U);
  EXPECT_EQ(crowd.agent_at(1), heir);
  EXPECT_EQ(copy(crowd.agents()), (Ids{0, heir}));
  EXPECT_EQ(crowd.get(heir, "arrows"), 3);
  crowd.update(2);
  EXPECT_EQ(rows(crowd), "0:Aim>Shoot/ 1:>Idle/");
  EXPECT_EQ(crowd.changes()[1].agent, heir);
  EXPECT_FALSE(crowd.previous(heir));
}

TEST_F(Crowds, AStaleIdIsRefusedAndNobodyElseIsServed) {
  crowd.start();
  crowd.despawn({1});
  crowd.spawn();
  for (const AgentId stale : Ids{1, 4, 5, AgentId{1} << 32, ~AgentId{0}}) {
    EXPECT_FALSE(crowd.contains(stale));
    EXPECT_FAILS(ErrorCode::stale_agent, "", crowd.fire("alarm", {0, stale}));
    EXPECT_FAILS(ErrorCode::stale_agent, "", crowd.change_state("Fight", {0, stale}));
    EXPECT_FAILS(ErrorCode::stale_agent, "", crowd.stop({0, stale}));
    EXPECT_FAILS(ErrorCode::stale_agent, "", crowd.despawn({0, stale}));
    EXPECT_FAILS(ErrorCode::stale_agent, "", crowd.set(stale, "cost", 2));
    EXPECT_FAILS(ErrorCode::stale_agent, "", crowd.current(stale));
    EXPECT_FAILS(ErrorCode::stale_agent, "", crowd.index_of(stale));
  }
  EXPECT_THROW(static_cast<void>(crowd.agent_at(4)), fsm::Error);
  EXPECT_EQ(crowd.size(), 3U);
  EXPECT_EQ(rows(crowd), "0:>Idle/ 1:>Idle/ 2:>Idle/");
  EXPECT_EQ(copy(crowd.agents_in("Idle")), (Ids{0, 2}));
}

TEST_F(Crowds, AFullCrowdSpawnsNone) {
  std::array<AgentId, 3> spawned{};
  EXPECT_FAILS(ErrorCode::limit, "5", crowd.spawn(spawned));
  EXPECT_EQ(crowd.size(), 3U);
  crowd.spawn(std::span(spawned).first(2));
  EXPECT_EQ(copy(spawned), (Ids{3, 4, 0}));
  EXPECT_FAILS(ErrorCode::limit, "", crowd.spawn());
  EXPECT_EQ(crowd.size(), crowd.capacity());
}

TEST_F(Crowds, AListIsServedInAscendingOrderAndAnEmptyOneServesNobody) {
  crowd.start();
  EXPECT_TRUE(crowd.fire("alarm", Ids{}).empty());
  crowd.fire("alarm", {2, 0});
  EXPECT_EQ(rows(crowd), "0:Idle>Aim/alarm 2:Idle>Aim/alarm");
  crowd.revert({2, 0, 2});
  EXPECT_EQ(rows(crowd), "0:Aim>Idle/ 2:Aim>Idle/ 2:Idle>Aim/");
  crowd.fire("alarm", crowd.agents_in("Idle"));
  EXPECT_EQ(rows(crowd), "0:Idle>Aim/alarm 1:Idle>Aim/alarm");
}

TEST_F(Crowds, EachAgentCanGetItsOwnEvent) {
  const fsm::EventId alarm = crowd.event_id("alarm");
  const fsm::EventId calm = crowd.event_id("calm");
  crowd.start();
  crowd.fire(alarm, {2});
  crowd.fire_each(std::array{alarm, fsm::EventId::none, calm, alarm, alarm});
  EXPECT_EQ(rows(crowd), "0:Idle>Aim/alarm 2:Aim>Idle/calm");
  EXPECT_FAILS(ErrorCode::invalid_argument, "",
               crowd.fire_each(std::array{calm, fsm::EventId{99}}));
  EXPECT_FAILS(ErrorCode::invalid_argument, "", crowd.fire_each(std::vector(6, calm)));
  EXPECT_EQ(crowd.current(0), "Aim");
}

TEST_F(Crowds, ColumnsAreTypedAndNeverMove) {
  const std::span<std::uint8_t> scared = crowd.column<std::uint8_t>("scared");
  EXPECT_EQ(scared.size(), 5U);
  EXPECT_FAILS(ErrorCode::invalid_argument, "distance", crowd.column<double>("distance"));
  EXPECT_FAILS(ErrorCode::unknown_name, "distance", crowd.column<float>("distanse"));
  crowd.start();
  fsm::Crowd moved = std::move(crowd);
  scared[0] = 1;
  scared[2] = 255;
  moved.update(0);
  EXPECT_EQ(copy(moved.agents_in("Fled")), (Ids{0, 2}));
  EXPECT_TRUE(moved.is_finished(2));
  EXPECT_EQ(moved.get(2, "scared"), 1);
}

TEST_F(Crowds, TheHostMaySupplyColumnsOfExactlyTheCapacity) {
  for (const std::string& instruction_set : fsm::instruction_sets()) {
    std::vector<float> distance(68, -1);  // From element 1, so that it is not aligned for vectors.
    std::vector<std::uint8_t> scared(67, 1);
    fsm::Crowd hosted(chart, {.size = 67,
                              .columns = {{chart.variable_id("distance"), &distance[1]},
                                          {chart.variable_id("scared"), scared.data()}},
                              .instruction_set = instruction_set});
    EXPECT_EQ(hosted.instruction_set(), instruction_set);
    EXPECT_EQ(hosted.column<float>("distance").data(), &distance[1]);
    EXPECT_EQ(std::ranges::count(distance, 30.0F), 67);
    hosted.update(0);
    distance.back() = 1;
    hosted.update(0);
    EXPECT_EQ(rows(hosted), "66:Idle>Aim/");
  }
}

TEST_F(Crowds, BadOptionsAreRefused) {
  std::array<float, 1> memory{};
  const fsm::HostColumn column{chart.variable_id("distance"), memory.data()};
  const std::vector<fsm::CrowdOptions> cases{
      {.size = 2, .capacity = 1},
      {.size = 2, .first_agent = 0xFFFF'FFFF},
      {.size = 1, .columns = {{column.variable, nullptr}}},
      {.size = 1, .columns = {{fsm::VariableId{99}, memory.data()}}},
      {.size = 1, .columns = {column, column}},
      {.size = 1, .instruction_set = "Z80"},
  };
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_THROW(fsm::Crowd(chart, cases[i]), fsm::Error) << i;
  }
  EXPECT_EQ(memory[0], 0);
  EXPECT_FAILS(ErrorCode::limit, "", fsm::Crowd(chart, {.capacity = 0xFFFF'FFF0}));
}

TEST_F(Crowds, AChartThatAsksTheHostIsRefusedWithAdvice) {
  fsm::FSMSystem builder(chart);
  builder.add_transition({.from = "Idle", .to = "Fight", .when = "sees()"});
  EXPECT_FAILS(ErrorCode::bad_chart, "bool", fsm::Crowd(builder.chart(), {.size = 1}));
  EXPECT_FAILS(ErrorCode::bad_chart, "sees", fsm::Crowd(builder.chart(), {.size = 1}));
}

TEST_F(Crowds, AnEventCarriesNoHostObject) {
  EXPECT_FAILS(ErrorCode::invalid_argument, "", crowd.fire("alarm", {}, fsm::EventData().with(1)));
  EXPECT_FALSE(crowd.is_started(0));
}

TEST_F(Crowds, HostActionsComeAsRows) {
  crowd.post("alarm", {2, 0});
  crowd.update(1);
  harness::Trace trace;
  for (const fsm::AgentAction& row : crowd.host_actions()) {
    trace.add(fmt::format("{}:{}", row.agent, crowd.action_name(row.action).text()));
  }
  EXPECT_EQ(trace.take(), "0:draw 0:release 2:draw 2:release");
  crowd.update(1);
  EXPECT_TRUE(crowd.host_actions().empty());
}

TEST_F(Crowds, AFailureConcernsOneAgentAndLosesNoChange) {
  crowd.fire("alarm");
  crowd.set(1, "cost", 0.5);
  EXPECT_FAILS(ErrorCode::step_failed, "arrows", crowd.update(1));
  EXPECT_EQ(rows(crowd), "0:Aim>Shoot/ 1:Aim>Shoot/ 2:Aim>Shoot/");
  ASSERT_EQ(crowd.failures().size(), 1U);
  EXPECT_EQ(crowd.failures()[0].agent, 1U);
  EXPECT_NE(crowd.failures()[0].text.find("Fight/Shoot"), std::string::npos);
  EXPECT_EQ(crowd.host_actions().size(), 2U);
  EXPECT_EQ(crowd.get(1, "arrows"), 3);
  EXPECT_EQ(crowd.get(2, "arrows"), 2);
  crowd.update(1);
  EXPECT_TRUE(crowd.failures().empty());
}

TEST_F(Crowds, CountsIncludeParentsAndOnlyTheLiving) {
  crowd.start();
  crowd.fire("alarm", {0, 1});
  crowd.change_state("Shoot", {1});
  EXPECT_TRUE(crowd.is_in(1, "Fight"));
  EXPECT_EQ(copy(crowd.agents_in("Fight")), (Ids{0, 1}));
  crowd.despawn({0});
  harness::Trace trace;
  for (const fsm::StateName state : crowd.states()) {
    const std::uint32_t count = crowd.counts()[static_cast<std::size_t>(state.id())];
    EXPECT_EQ(crowd.count_in(state), count);
    trace.add(fmt::format("{}={}", state.text(), count));
  }
  EXPECT_EQ(trace.take(), "Idle=1 Fight=1 Aim=0 Shoot=1 Fled=0");
  EXPECT_THROW(static_cast<void>(crowd.time_in_state(2, "Idle")), fsm::Error);
}

TEST_F(Crowds, APausedUpdateReportsNothing) {
  crowd.fire("alarm");
  crowd.pause();
  EXPECT_TRUE(crowd.is_paused());
  EXPECT_TRUE(crowd.update(5).empty());
  EXPECT_TRUE(crowd.host_actions().empty());
  EXPECT_EQ(crowd.clock(), 0);
}

TEST_F(Crowds, NoRowIsDroppedHoweverManyThereAre) {
  fsm::FSMSystem builder;
  builder.add_variable("laps");
  builder.add_state("Lap", {.enter_action = "laps++; cheer()"});
  builder.add_transition({.from = "Lap", .to = "Lap", .when = "laps < 50", .always = true});
  fsm::Crowd runners(builder.chart(), {.size = 4099});
  const fsm::Crowd::Changes changes = runners.update(0);
  EXPECT_EQ(changes.size(), 4099U * 50);
  EXPECT_EQ(runners.host_actions().size(), changes.size());
  EXPECT_TRUE(std::ranges::is_sorted(changes, {}, &fsm::AgentChange::index));
}

TEST_F(Crowds, PostIsSafeFromAnotherThread) {
  fsm::FSMSystem builder;
  builder.add_variable("sum");
  builder.add_state("A").add_transition({.on = "add", .action = "sum += _event.data"});
  fsm::Crowd adders(builder.chart(), {.size = 2});
  std::thread poster([&] {
    for (int i = 0; i < 2000; ++i) adders.post("add", AgentId{1}, 2);
  });
  for (int i = 0; i < 2000; ++i) adders.update(0);
  poster.join();
  adders.update(0);
  EXPECT_EQ(adders.get(0, "sum"), 0);
  EXPECT_EQ(adders.get(1, "sum"), 4000);
}

TEST_F(Crowds, SplitOverThreadsTheyEqualOneLargeCrowd) {
  const fsm::Chart chick = fsm::Chart::load(FSM_SOURCE_DIR "/examples/charts/chick.scxml");
  const auto live = [](fsm::Crowd& chicks) {
    for (int tick = 0; tick < 30; ++tick) chicks.update(1);
  };
  fsm::Crowd whole(chick, {.size = 1000});
  fsm::Crowd front(chick, {.size = 333, .seed = whole.seed()});
  fsm::Crowd back(chick, {.size = 667, .seed = whole.seed(), .first_agent = 333});
  std::thread other(live, std::ref(back));
  live(front);
  live(whole);
  other.join();

  EXPECT_NE(whole.get(0, "age"), whole.get(1, "age"));
  for (const AgentId agent : whole.agents()) {
    const fsm::Crowd& part = agent < back.first_agent() ? front : back;
    ASSERT_EQ(part.get(agent, "age"), whole.get(agent, "age")) << "seed " << whole.seed();
    ASSERT_EQ(part.current(agent), whole.current(agent)) << "seed " << whole.seed();
  }
  EXPECT_FALSE(back.contains(0));
}

}  // namespace
