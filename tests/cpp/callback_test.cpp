// How a machine holds callables, and the quick ways to name an event.
#include <memory>

#include "harness.hpp"

namespace {

using fsm::FSMSystem;
using fsm::Outcome;

enum class Key : std::uint8_t { Go, Back, Unused };
FSM_ENUM(Key, Go, Back, Unused);

enum class Sparse : std::int8_t { Back = -7, Go = 1, Unlisted = 0 };
FSM_ENUM(Sparse, Back, Go);

FSMSystem two_states(const char* there, const char* back) {
  FSMSystem machine;
  machine.add_state("A").add_transition(there, "B");
  machine.add_state("B").add_transition(back, "A");
  machine.start();
  return machine;
}

TEST(Callbacks, ACallableCanGiveADelayOrAnyOtherNumber) {
  // The later machines follow the shape that the first ones left.
  for (const double delay : {0.25, 0.5, 0.75, 1.0}) {
    FSMSystem machine;
    machine.add_variable("paid");
    machine.add_state("A");
    machine.add_state("B", {.enter_action = "paid = price() + free()"});
    machine.add_transition({.from = "A", .to = "B", .after_expr = [=] { return delay; }});
    machine.bind_number("price", [] { return -0.3; });
    machine.bind_number("free", [] { return 0; });
    machine.update(delay - 0.125);
    EXPECT_EQ(machine.current(), "A");
    machine.update(0.125);
    EXPECT_EQ(machine.current(), "B");
    EXPECT_EQ(machine.get("paid"), -0.3);
  }
}

TEST(Callbacks, ALogShowsTheNumberThatACallableGives) {
  FSMSystem machine;
  machine.add_state("A", {.enter_action = "log(price()); log(is_open())"});
  machine.bind_number("price", [] { return 2.5; });
  machine.bind_guard("is_open", [] { return true; });
  std::string lines;
  machine.on_log([&](std::string_view line) { lines.append(line).append(" "); });
  machine.start();
  EXPECT_EQ(lines, "2.5 true ");
}

TEST(Callbacks, AListenerMayAddManyWhileItRuns) {
  struct Scene {
    FSMSystem machine = two_states("Go", "Back");
    int small = 0;
    int counted = 0;
  } scene;
  const auto add_many = [](Scene& own) {
    for (int i = 0; i < 100; ++i) own.machine.on_exit("B", [] {});
  };
  scene.machine.on_enter("B", [&scene, &add_many] {
    add_many(scene);
    ++scene.small;
  });
  scene.machine.on_enter("B", [&scene, count = 0]() mutable {
    for (int i = 0; i < 1000; ++i) scene.machine.on_exit("A", [] {});
    scene.counted = ++count;
  });
  for (const char* event : {"Go", "Back", "Go"}) scene.machine.fire(event);
  EXPECT_EQ(scene.small, 2);
  EXPECT_EQ(scene.counted, 2);
}

TEST(Callbacks, AGuardMayReplaceItselfWhileItRuns) {
  FSMSystem machine = two_states("Go", "Back");
  machine.add_transition({.from = "A", .to = "B", .when = "ready()"});
  int first = 0;
  machine.bind_guard("ready", [&machine, &first] {
    machine.bind_guard("ready", [one = std::make_shared<int>(1)] { return *one == 1; });
    return ++first < 0;
  });
  machine.update(1);
  EXPECT_EQ(machine.current(), "A");
  machine.update(1);
  EXPECT_EQ(machine.current(), "B");
  EXPECT_EQ(first, 1);
}

TEST(Callbacks, AnEmptyFunctionIsRefused) {
  FSMSystem machine = two_states("Go", "Back");
  EXPECT_THROW(machine.on_update("A", std::function<void(double)>()), fsm::Error);
  EXPECT_THROW(machine.on_log(nullptr), fsm::Error);
}

TEST(FiringByName, MembersOfSeveralEnumsMeanTheirNames) {
  FSMSystem machine = two_states("Go", "Back");
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(machine.fire(Key::Back), Outcome::ignored);
    EXPECT_EQ(machine.fire(Key::Unused), Outcome::ignored);
    EXPECT_EQ(machine.fire(Key::Go), Outcome::handled);
    EXPECT_EQ(machine.fire(Sparse::Go), Outcome::ignored);
    EXPECT_EQ(machine.fire(Sparse::Back), Outcome::handled);
    EXPECT_THROW(machine.fire(Sparse::Unlisted), fsm::Error);
  }
  machine.add_transition("A", Key::Unused, "B");
  for (const Outcome outcome : {Outcome::handled, Outcome::ignored, Outcome::ignored})
    EXPECT_EQ(machine.fire(Key::Unused), outcome);

  machine = two_states("Back", "Go");
  EXPECT_EQ(machine.fire(Key::Go), Outcome::ignored);
  EXPECT_EQ(machine.fire(Key::Back), Outcome::handled);
}

TEST(FiringByName, LiteralsOfAnyLengthMeanTheirText) {
  FSMSystem machine = two_states("twenty_three_characters", "twenty_three_characters_and_more");
  EXPECT_THROW(machine.fire("twenty_three_characterz"), fsm::Error);
  EXPECT_THROW(machine.fire(""), fsm::Error);
  EXPECT_EQ(machine.fire("twenty_three_characters"), Outcome::handled);
  EXPECT_EQ(machine.fire("twenty_three_characters_and_more"), Outcome::handled);
  machine.add_transition("A", "new", "B");
  EXPECT_EQ(machine.fire("new.one\0and the rest"), Outcome::handled);
}

}  // namespace
