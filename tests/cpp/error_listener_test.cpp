// tests/strict/ has the usual uses of an error listener. These need exceptions to show.
#include <memory>
#include <stdexcept>

#include "harness.hpp"

namespace {

TEST(ErrorListener, LeavesOtherExceptionsAloneAndCanBeRemoved) {
  fsm::FSMSystem machine;
  machine.add_state("A");
  int errors = 0;
  machine.on_error([&](const fsm::Error& /*error*/) { ++errors; });
  machine.on_enter("A", [] { throw std::logic_error("a bug"); });
  EXPECT_THROW(machine.start(), std::logic_error);
  machine.on_error({});
  EXPECT_FAILS(fsm::ErrorCode::unknown_name, "typo", machine.fire("typo"));
  EXPECT_EQ(errors, 0);
}

TEST(ErrorListener, MayDestroyItsMachine) {
  auto machine = std::make_unique<fsm::FSMSystem>();
  machine->add_variable("ammo", 0, fsm::VariableType::int32);
  machine->add_state("A", {.enter_action = "ammo = 0.5"});
  machine->on_error([&](const fsm::Error& /*error*/) { machine.reset(); });
  machine->update(0.1);
  EXPECT_EQ(machine, nullptr);
}

TEST(ErrorListener, HearsAHooksMistakeAtOnce) {
  fsm::FSMSystem machine;
  harness::Trace trace;
  machine.add_state("A");
  machine.on_error([&](const fsm::Error& /*error*/) { trace.add("error"); });
  machine.on_enter("A", [&] {
    machine.fire("typo");
    trace.add("on");
  });
  machine.start();
  EXPECT_EQ(trace.take(), "error on");
}

}  // namespace
