// Reaching the active states from outside a step, and what regions see of one another's guards.
#include <fsm/fsm.hpp>

#include <gtest/gtest.h>

#include <string>

namespace {

struct Collides {
  virtual ~Collides() = default;
  virtual std::string collide() = 0;
};

struct Named : fsm::Implements<Collides> {
  std::string collide() override { return std::string(name().text()); }
};

struct Derived : fsm::FSMState, Collides {
  std::string collide() override { return std::string(name().text()); }
};

class EachActive : public testing::Test {
 protected:
  EachActive() {
    hero.add_state<Named>("Air");
    hero.add_state("Plain", {.parent = "Air"});
    hero.add_state<Derived>("Fall", {.parent = "Plain"});
    hero.add_state<Named>("Ground");
    hero.add_transition("Air", "land", "Ground");
  }

  std::string reached(const char* event = nullptr) {
    std::string names;
    hero.each_active<Collides>([&](Collides& state) {
      names += state.collide() + " ";
      if (event != nullptr) hero.fire(event);
    });
    return names;
  }

  fsm::FSMSystem hero;
};

TEST_F(EachActive, GoesInwardWhileRunning) {
  EXPECT_EQ(reached(), "");
  hero.start();
  EXPECT_EQ(reached(), "Air Fall ");
  hero.pause();
  EXPECT_EQ(reached(), "");
}

TEST_F(EachActive, PassesOverWhatItExitsAndFollowsARestore) {
  hero.start();
  const fsm::Snapshot falling = hero.save();
  EXPECT_EQ(reached("land"), "Air ");
  EXPECT_EQ(reached(), "Ground ");
  hero.restore(falling);
  EXPECT_EQ(reached(), "Air Fall ");
}

TEST_F(EachActive, HasNoLimitOnRegions) {
  hero.add_state("All", {.kind = fsm::StateKind::parallel});
  std::string expected;
  for (int i = 0; i < 100; ++i) {
    const std::string name = "R" + std::to_string(i);
    hero.add_state<Named>(name, {.parent = "All"});
    expected += name + " ";
  }
  hero.change_state("All");
  EXPECT_EQ(reached(), expected);
}

TEST(Regions, AllGetTheAnswerThatTheirParentsGuardGaveFirst) {
  for (const bool is_plain : {false, true}) {
    fsm::FSMSystem machine({.plain_step = is_plain});
    machine.add_variable("x");
    machine.add_state("Both", {.kind = fsm::StateKind::parallel});
    machine.add_state("Left", {.parent = "Both"});
    machine.add_state("Right", {.parent = "Both"});
    machine.add_state("Out");
    machine.add_transition({.from = "Both", .to = "Out", .when = "x == 1"});
    const auto sets = [&] {
      machine.set("x", 1);
      return false;
    };
    machine.add_transition({.from = "Left", .to = "Out", .when = sets});
    machine.update(1);
    EXPECT_EQ(machine.current(), "Left") << is_plain;
    machine.update(1);
    EXPECT_EQ(machine.current(), "Out") << is_plain;
  }
}

}  // namespace
