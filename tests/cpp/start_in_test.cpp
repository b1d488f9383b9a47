// Starting a machine in states that were kept by name.
#include "harness.hpp"

namespace {

using fsm::ErrorCode;

class StartIn : public testing::Test {
 protected:
  StartIn() { trace.watch(machine); }

  fsm::FSMSystem machine{harness::chart_of(R"(
    <datamodel><data id="entries" expr="0"/><data id="patience" expr="2"/></datamodel>
    <state id="Cart"/>
    <parallel id="Open">
      <onentry><assign location="entries" expr="entries + 1"/></onentry>
      <state id="Money">
        <history id="Before"/>
        <state id="Unpaid"><transition fsm:afterexpr="patience" target="Done"/></state>
        <state id="Paid"><transition fsm:after="1s" target="Done"/></state>
      </state>
      <state id="Goods"><state id="Stored"/><state id="Packed"/></state>
    </parallel>
    <state id="Passing"><transition target="Cart"/></state>
    <final id="Done"/>)")};
  harness::Trace trace;
};

TEST_F(StartIn, RunsNoActionOrHook) {
  machine.start_in({"Packed", "Open", "Paid"});
  machine.update(0.5);
  EXPECT_EQ(harness::join(machine.active()), "Paid Packed");
  EXPECT_EQ(machine.get("entries"), 0);
  EXPECT_EQ(trace.take(), "");
  machine.update(0.5);
  EXPECT_EQ(trace.take(), "-Packed -Goods -Paid -Money -Open +Done -Done");
}

TEST_F(StartIn, TakesTheInitialStatesOfTheRestAndDrawsTheirDelays) {
  machine.set("patience", 3);
  machine.start_in("Packed");
  fsm::FSMSystem copy(machine.chart());
  copy.restore(machine.save());
  copy.update(2.5);
  EXPECT_EQ(harness::join(copy.active()), "Unpaid Packed");
  copy.update(0.5);
  EXPECT_TRUE(copy.is_finished());
}

TEST_F(StartIn, LeavesImmediateTransitionsToTheNextStep) {
  machine.start_in("Passing");
  EXPECT_EQ(machine.current(), "Passing");
  machine.update(0);
  EXPECT_EQ(trace.take(), "-Passing +Cart");
}

TEST_F(StartIn, AFinalStateIsFinished) {
  machine.start_in("Done");
  EXPECT_TRUE(machine.is_finished());
  machine.stop();
  EXPECT_EQ(trace.take(), "");
}

TEST_F(StartIn, RefusesWhatCannotBeActive) {
  EXPECT_FAILS(ErrorCode::unknown_name, "Paid", machine.start_in("Payd"));
  EXPECT_FAILS(ErrorCode::invalid_argument, "together", machine.start_in({"Paid", "Unpaid"}));
  EXPECT_FAILS(ErrorCode::invalid_argument, "history", machine.start_in("Before"));
  EXPECT_FAILS(ErrorCode::invalid_argument, "needs a state", machine.start_in({}));
  EXPECT_FALSE(machine.is_started());
  machine.start();
  EXPECT_FAILS(ErrorCode::wrong_moment, "new or stopped", machine.start_in("Paid"));
}

}  // namespace
