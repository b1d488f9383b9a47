// Parents that pick a child by score.
#include <gmock/gmock.h>

#include <cmath>

#include "harness.hpp"

namespace {

using fsm::Choose;
using fsm::ErrorCode;
using fsm::StateKind;

class Choosing : public harness::OnBothHosts {
 protected:
  /// `go` enters Pick, whose children A, B and C have the scores `a`, `b` and `c`.
  void build(const fsm::StateOptions& options) {
    for (const char* name : {"a", "b", "c"}) variable(name);
    state("Idle");
    state("Pick", options);
    logged("A", {.parent = "Pick", .score = "a"});
    logged("B", {.parent = "Pick", .score = "b"});
    logged("C", {.parent = "Pick", .score = "c"});
    transition({.to = "Pick", .on = "go"});
  }
  std::string picks(double a, double b, double c) {
    set("a", a);
    set("b", b);
    set("c", c);
    fire("go");
    return active();
  }
};
RUN_ON_BOTH_HOSTS(Choosing);

TEST_P(Choosing, TheBestIsTheHighestAndTheFirstOfEquals) {
  build({.choose = Choose::best});
  EXPECT_EQ(picks(1, 3, 2), "B");
  EXPECT_EQ(changes(), ">Idle Idle>B");
  EXPECT_EQ(picks(1, 2, 2), "B");
  EXPECT_EQ(previous(), "Idle");
  EXPECT_EQ(picks(NAN, -1, 1e-9), "C");
}

TEST_P(Choosing, WithoutAScoreAboveZeroItIsTheInitialChild) {
  build({.initial = "B", .choose = Choose::weighted});
  EXPECT_EQ(picks(0, -2, NAN), "B");
  EXPECT_EQ(picks(0, 0, INFINITY), "C");
}

TEST_P(Choosing, ScoresSeeWhatTheParentsEntryDid) {
  build({.enter_action = "c = 9", .choose = Choose::best});
  EXPECT_EQ(picks(1, 2, 0), "C");
}

TEST_P(Choosing, ANamedChildOrAHistoryIsNoChoice) {
  build({.choose = Choose::best});
  state("Last", {.parent = "Pick", .kind = StateKind::shallow_history});
  transition({.to = "A", .on = "named"});
  transition({.to = "Idle", .on = "leave"});
  transition({.from = "Idle", .to = "Last", .on = "back"});
  set("c", 1);
  fire("back");
  EXPECT_EQ(active(), "C") << "a history without a record chooses";
  fire("named");
  fire("leave");
  fire("back");
  EXPECT_EQ(active(), "A");
}

TEST_P(Choosing, ChoicesNestAndKeepDocumentOrder) {
  state("Both", {.kind = StateKind::parallel});
  logged("Left", {.parent = "Both", .choose = Choose::best});
  logged("No", {.parent = "Left"});
  logged("Inner", {.parent = "Left", .choose = Choose::best, .score = 1});
  logged("Low", {.parent = "Inner", .score = 1});
  logged("High", {.parent = "Inner", .score = 2});
  logged("Right", {.parent = "Both"});
  start();
  EXPECT_EQ(logs(), "+Left +Inner +High +Right");
}

TEST(WeightedChoice, FollowsTheScores) {
  const fsm::Chart chart = harness::chart_of(R"(
    <state id="Pick" fsm:choose="weighted">
      <state id="Rare" fsm:score="0.1"/><state id="Never" fsm:score="0"/>
      <state id="Often" fsm:score="0.7"/><state id="Some" fsm:score="0.2"/>
    </state>)");
  fsm::Crowd crowd(fsm::Chart::parse(fsm::to_scxml(chart)), {.size = 20'000, .seed = 3});
  crowd.start();
  EXPECT_NEAR(crowd.count_in("Rare"), 2'000, 200);
  EXPECT_EQ(crowd.count_in("Never"), 0);
  EXPECT_NEAR(crowd.count_in("Often"), 14'000, 300);
  EXPECT_NEAR(crowd.count_in("Some"), 4'000, 250);
  EXPECT_TRUE(crowd.stats().plain_steps.empty());
}

TEST(Scores, ShowInTheTools) {
  const fsm::Chart chart = harness::chart_of(R"(<data id="far" expr="3"/>
    <state id="Move" fsm:choose="best" fsm:defer="buy">
      <transition event="stun" target="Stun" fsm:push="true"/>
      <transition fsm:every="2s" target="Move"/>
      <state id="Walk" fsm:score="2"/><state id="Run" fsm:score="far"/>
    </state>
    <state id="Stun"><transition event="fsm.update" fsm:rate="4" fsm:pop="true"/></state>)");
  ASSERT_EQ(fsm::check(chart).size(), 1U);
  EXPECT_EQ(fsm::check(chart)[0].message, R"(event "buy" is deferred, but no transition takes it)");
  fsm::FSMSystem machine(chart);
  const auto explained = [&] {
    std::string text;
    for (const fsm::Explanation& line : fsm::explain(machine)) text += line.text + '\n';
    return text;
  };
  machine.update(0.5);
  machine.fire("buy");
  EXPECT_EQ(explained(),
            "Move pushes Stun on stun: waits for its event\n"
            "Move -> Move: every 2 s, next in 1.5 s\n"
            "Move chooses the best: Walk 2, Run 3\ndeferred: buy\n");
  machine.fire("stun");
  EXPECT_EQ(explained(), "Stun pops: depends on chance, at 4 a second\nsuspended: Run\n");
  for (const char* part : {"chooses the best", "score far", "defers buy", "every 2 s", "(push)"})
    EXPECT_THAT(fsm::draw(chart, fsm::DiagramFormat::dot), testing::HasSubstr(part));
  EXPECT_EQ(fsm::check(harness::chart_of(R"(<state id="P" fsm:choose="best"/>)")).at(0).message,
            "state \"P\" chooses, but none of its children has a score");
}

TEST(Scores, CanBeCallables) {
  fsm::FSMSystem machine;
  double hunger = 0.25;
  harness::Trace heard;
  machine.add_state("Live", {.choose = Choose::best});
  machine.add_state("Sleep", {.parent = "Live", .score = 0.5});
  machine.add_state("Eat", {.parent = "Live", .score = [&] { return hunger; }});
  machine.on_enter("Eat", [&](const fsm::Change& change) { heard.add(change.to.text()); });
  machine.start();
  EXPECT_EQ(machine.current(), "Sleep");
  hunger = 0.75;
  EXPECT_EQ(machine.change_state("Live", fsm::Reenter::yes), fsm::Outcome::handled);
  EXPECT_EQ(heard.take(), "Eat");
}

TEST(Scores, AreRefusedWhereNothingWouldReadThem) {
  EXPECT_FAILS(ErrorCode::bad_chart, "f:1: \"A\" has a score, but is not in a state that chooses",
               harness::chart_of(R"(<state id="P"><state id="A" fsm:score="1"/></state>)"));
  EXPECT_FAILS(ErrorCode::bad_chart, "best",
               harness::chart_of(R"(<state id="P" fsm:choose="bets"/>)"));
  EXPECT_FAILS(
      ErrorCode::edit_refused, "cannot choose",
      fsm::FSMSystem().add_state("P", {.kind = StateKind::parallel, .choose = Choose::best}));
}

}  // namespace
