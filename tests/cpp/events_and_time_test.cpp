// Deferred events, `every`, `rate`, tags, and the questions that a user interface asks.
#include <fsm/limits.hpp>

#include <cmath>

#include "harness.hpp"

namespace {

using namespace std::chrono_literals;
using fsm::ErrorCode;
using fsm::Outcome;

class EventsAndTime : public harness::OnBothHosts {
 protected:
  void build_loading() {
    state("Loading", {.defer = "invite buy"});
    state("Files", {.parent = "Loading"});
    state("Shaders", {.parent = "Loading"});
    state("Menu");
    transition({.from = "Files", .to = "Shaders", .on = "next"});
    transition(
        {.from = "Shaders", .to = "Menu", .on = "next", .action = "send('buy', 0, 'id', {n: 9})"});
    transition({.from = "Menu", .on = "invite buy", .action = "log(_event.data.n)"});
  }
};
RUN_ON_BOTH_HOSTS(EventsAndTime);

TEST_P(EventsAndTime, DeferredEventsComeInOrderBeforeNewerOnes) {
  build_loading();
  fire("buy", {{"n", 1}});
  fire("invite.friend", {{"n", 2}});
  fire("next");
  fire("buy", {{"n", 3}});
  reload();
  EXPECT_EQ(logs(), "");
  fire("next");
  EXPECT_EQ(logs(), "1 2 3 9");
}

TEST_P(EventsAndTime, AnEventThatIsTakenIsNotDeferred) {
  build_loading();
  transition({.from = "Files", .on = "buy", .when = "_event.data.n > 5", .action = "log('now')"});
  fire("buy", {{"n", 6}});
  fire("buy", {{"n", 1}});
  change_state("Menu");
  EXPECT_EQ(logs(), "now 1");
}

TEST_P(EventsAndTime, StoppingDropsDeferredEvents) {
  build_loading();
  fire("buy");
  stop();
  change_state("Menu");
  EXPECT_EQ(logs(), "");
}

TEST(Deferring, AFloodIsRefusedAndLosesNothingThatWasKept) {
  fsm::FSMSystem machine(harness::chart_of(R"(<data id="n"/>
    <state id="Loading" fsm:defer="*"><transition event="done" target="Menu"/></state>
    <state id="Menu"><transition event="buy"><script>n++</script></transition></state>)"));
  int ignored = 0;
  machine.on_ignored([&] { ++ignored; });
  for (std::size_t i = 0; i < fsm::limits::deferred_events; ++i)
    ASSERT_EQ(machine.fire("buy"), Outcome::deferred);
  const std::uint64_t before = machine.hash();
  EXPECT_FAILS(ErrorCode::limit, "f:2: Loading: \"buy\" cannot be deferred", machine.fire("buy"));
  EXPECT_EQ(machine.hash(), before);
  machine.fire("done");
  EXPECT_EQ(machine.get("n"), fsm::limits::deferred_events);
  EXPECT_EQ(ignored, 1);
}

TEST_P(EventsAndTime, EveryKeepsTimeAtAnyFrameRate) {
  logged("Burning");
  const auto tick = transition({.from = "Burning", .every = 500ms, .action = "log(_time)"});
  update(0.375, 3);
  EXPECT_EQ(time_left(tick), 0.375);
  update(1);
  EXPECT_EQ(logs(), "+Burning 0.5 1 1.5 2");
}

TEST_P(EventsAndTime, ATickWhoseGuardIsFalseIsNotMadeUp) {
  variable("sees");
  state("Look");
  state("Chase");
  transition({.from = "Look", .to = "Chase", .when = "sees", .every = 1s});
  update(1.25);
  set("sees", 1);
  update(0.5);
  EXPECT_EQ(active(), "Look");
  update(0.25);
  EXPECT_EQ(active(), "Chase");
}

TEST_P(EventsAndTime, TicksOfOneMomentAllComeOutermostFirst) {
  state("Outer");
  state("Inner", {.parent = "Outer"});
  transition({.from = "Inner", .every = 1s, .action = "log('a')"});
  transition({.from = "Inner", .every = 500ms, .action = "log('b')"});
  transition({.from = "Outer", .every = 1s, .action = "log('outer')"});
  update(1);
  EXPECT_EQ(logs(), "b outer a b");
}

TEST(Every, NeedsAFixedTimeAndNoOtherTrigger) {
  const auto load = [](const std::string& attributes) {
    return harness::chart_of(
        "<data id='v'/><data id='C' expr='2' fsm:scope='const'/>"
        "<state id='A'><transition " +
        attributes + "/></state>");
  };
  EXPECT_FAILS(ErrorCode::bad_chart, "above 0", load("fsm:every='0s'"));
  EXPECT_FAILS(ErrorCode::bad_chart, "fixed time", load("fsm:every='v'"));
  EXPECT_FAILS(ErrorCode::bad_chart, "no event", load("fsm:every='1s' event='go'"));
  EXPECT_FAILS(ErrorCode::bad_chart, "only a polled", load("fsm:rate='1' event='go'"));
  fsm::FSMSystem machine(load("fsm:every='C' event='fsm.update'"));
  machine.update(2.5);
  EXPECT_EQ(machine.time_left(machine.transitions().front().id), 1.5);
}

TEST(Rate, IsAlikeAtAnyFrameRate) {
  const fsm::Chart chart = harness::chart_of(R"(
    <state id="Well"><transition event="fsm.update" fsm:rate="0.5" target="Ill"/></state>
    <state id="Ill"/>)");
  for (const int frames : {1, 40}) {
    fsm::Crowd crowd(chart, {.size = 10'000, .seed = 5});
    for (int i = 0; i < frames; ++i) crowd.update(2.0 / frames);
    EXPECT_NEAR(crowd.count_in("Well"), 10'000 * std::exp(-1), 200) << frames;
  }
}

TEST_P(EventsAndTime, TagsFollowTheActiveStates) {
  state("Ground");
  state("Air", {.tags = "airborne"});
  state("Fall", {.parent = "Air"});
  state("Roll", {.parent = "Air", .tags = {"airborne", "invulnerable"}});
  state("Hurt", {.tags = "invulnerable"});
  start();
  EXPECT_FALSE(has_tag("airborne"));
  change_state("Air");
  EXPECT_TRUE(has_tag("airborne"));
  EXPECT_FALSE(has_tag("invulnerable"));
  push("Hurt");
  EXPECT_FALSE(has_tag("airborne"));
  EXPECT_TRUE(has_tag("invulnerable"));
  EXPECT_FAILS(ErrorCode::unknown_name, "did you mean \"airborne\"", has_tag("airborn"));
}

TEST_P(EventsAndTime, ReenteringRestartsAnActiveState) {
  logged("Attack");
  logged("Swing", {.parent = "Attack"});
  change_state("Attack");
  reenter("Swing");
  reenter("Attack");
  EXPECT_EQ(logs(), "+Attack +Swing -Swing +Swing -Swing -Attack +Attack +Swing");
}

TEST_P(EventsAndTime, AvailableEventsAreThoseThatWouldBeTaken) {
  variable("gold");
  state("Shop");
  state("Street");
  transition({.from = "Shop", .on = "buy", .when = "gold > 0"});
  transition({.from = "Shop", .to = "Street", .on = "leave"});
  transition({.from = "Street", .to = "Shop", .on = "enter"});
  EXPECT_EQ(available_events(), "leave");
  set("gold", 1);
  EXPECT_EQ(available_events(), "buy leave");
}

}  // namespace
