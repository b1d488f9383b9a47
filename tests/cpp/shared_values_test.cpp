// Shared values, and how the host reaches constants and symbols.
#include <gmock/gmock.h>

#include <array>
#include <string>
#include <vector>

#include "harness.hpp"

namespace {

using fsm::ErrorCode;
using harness::chart_of;

enum class Foe { grunt, archer };
FSM_ENUM(Foe, grunt, archer);

fsm::Chart night_watch(const std::string& hour = "<data id='hour' expr='12' fsm:scope='shared'/>") {
  return chart_of(hour +
                  "<data id='bedtime' expr='22'/><state id='Awake'>"
                  "<transition event='fsm.update' cond='hour >= bedtime' target='Asleep'/></state>"
                  "<state id='Asleep'/>");
}

TEST(SharedValue, IsOneForACrowdAndOutlastsItsAgents) {
  fsm::Crowd crowd(night_watch(), {.size = 100, .capacity = 101});
  crowd.set(7, "bedtime", 20);
  crowd.set("hour", 21);
  crowd.update(1);
  EXPECT_EQ(crowd.count_in("Asleep"), 1U);

  const fsm::Snapshot agent = crowd.save_agent(7);
  crowd.set("hour", 23);
  crowd.stop();
  crowd.restore_agent(crowd.spawn(), agent);
  EXPECT_EQ(crowd.get("hour"), 23);
  EXPECT_EQ(crowd.get(3, "hour"), 23);
  crowd.update(1);
  EXPECT_EQ(crowd.count_in("Asleep"), 101U);
}

TEST(SharedValue, IsSavedOnceEvenWithoutAgents) {
  fsm::Crowd empty(night_watch(), {.capacity = 10});
  empty.set("hour", 5);
  for (const char* type : {"number", "int"}) {
    fsm::Crowd other(
        night_watch("<data id='hour' fsm:scope='shared' fsm:type='" + std::string(type) + "'/>"),
        {.capacity = 10});
    other.restore(empty.save());
    EXPECT_EQ(other.get("hour"), 5);
  }

  fsm::Crowd shared(night_watch(), {.size = 1000});
  fsm::Crowd own(night_watch("<data id='hour'/>"), {.size = 1000});
  EXPECT_EQ(own.save().size() - shared.save().size(), 999 * sizeof(double));
  EXPECT_FAILS(ErrorCode::mismatch, "\"hour\" is now shared", shared.restore(own.save()));
  own.restore(shared.save());
  EXPECT_EQ(own.get(999, "hour"), 12);
}

TEST(SharedValue, IsSetLikeAnyOtherInAMachineAndKeptByStop) {
  fsm::FSMSystem machine(night_watch());
  EXPECT_EQ(machine.get("hour"), 12);
  machine.set("hour", 23);
  machine.add_shared("late", 1);
  machine.set("late", 2);
  machine.stop();
  machine.update(1);
  EXPECT_EQ(machine.current(), "Asleep");
  EXPECT_EQ(machine.get("late"), 2);
  EXPECT_TRUE(fsm::Chart::parse(fsm::to_scxml(machine.chart())).variable_info("late").is_shared);
}

TEST(SharedValue, MisuseIsExplained) {
  const std::string hour = "<data id='hour' fsm:scope='shared'/>";
  EXPECT_FAILS(ErrorCode::bad_chart, "f:1: A: \"hour\" is shared, so only the host can set it",
               chart_of(hour + "<state id='A'><onentry><script>hour++</script></onentry></state>"));
  EXPECT_FAILS(ErrorCode::bad_chart, "read it in an entry action",
               chart_of(hour + "<data id='x' expr='hour'/><state/>"));
  EXPECT_FAILS(ErrorCode::bad_chart, "only from numbers and constants",
               chart_of("<data id='x' expr='Math.random()' fsm:scope='shared'/><state/>"));

  fsm::Crowd crowd(night_watch(), {.size = 1});
  EXPECT_FAILS(ErrorCode::invalid_argument, "is shared", crowd.set(0, "hour", 1));
  EXPECT_FAILS(ErrorCode::invalid_argument, "is shared", crowd.column<double>("hour"));
  EXPECT_FAILS(ErrorCode::invalid_argument, "is not shared", crowd.set("bedtime", 1));
}

TEST(ValuesInCode, AreListedAndSetByNameOrEnumMember) {
  // The later machines follow the shapes that the earlier ones left.
  for (int round = 0; round < 3; ++round) {
    fsm::FSMSystem machine;
    machine.add_constant("SIGHT", 10);
    machine.add_constant("RANGE", "{grunt: 2, archer: 2 * SIGHT}");
    machine.add_variable("kind", Foe::archer);
    machine.add_shared("weather", "sun");
    machine.add_symbol("rain");
    machine.add_state("A");
    EXPECT_EQ(machine.get_symbol("kind"), Foe::archer);
    EXPECT_EQ(machine.get("SIGHT"), 10);
    const fsm::ConstantInfo range = machine.constant_info("RANGE");
    EXPECT_EQ(range.text, "{grunt: 2, archer: 20}");
    EXPECT_EQ(machine.symbol_name(fsm::SymbolId{range.entries.at(1).key}), "archer");
    machine.set("kind", Foe::grunt);
    EXPECT_EQ(machine.get_symbol("kind"), "grunt");
    machine.stop();
    EXPECT_EQ(machine.get_symbol("kind"), "archer");

    fsm::Crowd crowd(machine.chart(), {.size = 2});
    crowd.set(1, "kind", "grunt");
    crowd.set("weather", "rain");
    EXPECT_EQ(crowd.get_symbol("weather"), "rain");
    EXPECT_EQ(fsm::SymbolId{crowd.column<std::int32_t>("kind")[1]}, crowd.symbol_id(Foe::grunt));
    crowd.column<std::int32_t>("kind")[1] = -5;
    EXPECT_FALSE(crowd.get_symbol(1, "kind"));
  }
}

TEST(ValuesInCode, AMistakeChangesNothing) {
  fsm::FSMSystem machine;
  machine.add_constant("N", 1);
  machine.add_variable("kind", "grunt");
  machine.add_variable("x");
  EXPECT_FAILS(ErrorCode::bad_chart, "the value of \"T\"", machine.add_constant("T", "{a: M}"));
  EXPECT_FAILS(ErrorCode::bad_chart, "the value of \"T\"", machine.add_constant("T", "{a: "));
  EXPECT_FAILS(ErrorCode::edit_refused, "already a constant", machine.add_variable("N", "mage"));
  EXPECT_FAILS(ErrorCode::unknown_name, "\"N\" is a constant", machine.set("N", 2));
  EXPECT_FAILS(ErrorCode::unknown_name,
               "variable \"kind\": unknown symbol \"grnut\"; did you mean \"grunt\"?",
               machine.set("kind", "grnut"));
  EXPECT_FAILS(ErrorCode::invalid_argument, "the id of none", machine.set("kind", 1));
  EXPECT_FAILS(ErrorCode::invalid_argument, "holds a number", machine.set("x", "grunt"));
  EXPECT_THAT(machine.constants(), testing::ElementsAre("N"));
  EXPECT_THAT(machine.symbols(), testing::ElementsAre("grunt"));
}

TEST(ValuesInCode, ASymbolInAnEventIsNoNumberAndIsTracedByName) {
  fsm::FSMSystem machine;
  machine.add_variable("kind", "grunt");
  machine.add_variable("x");
  machine.add_symbol("archer");
  machine.add_state("A");
  machine.add_transition(
      {.from = "A", .on = "go", .action = "kind = _event.data; x = _event.data || 7"});
  fsm::start_trace(machine);
  machine.fire("go", fsm::symbol(Foe::archer));
  EXPECT_EQ(machine.get("x"), 7);
  const std::string trace = fsm::trace_text(machine);
  EXPECT_NO_THROW((void)fsm::Trace::parse(trace));
  EXPECT_THAT(trace, testing::HasSubstr("data=\"'archer'\""));
  EXPECT_THAT(trace, testing::HasSubstr("value=\"'archer'\""));
}

}  // namespace
