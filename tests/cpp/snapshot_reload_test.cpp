// Restoring into an edited chart, and the snapshot calls of the C interface.
#include <fsm/fsm.h>

#include <gmock/gmock.h>

#include <cstring>

#include "harness.hpp"

namespace {

using namespace std::chrono_literals;
using fsm::Crowd;
using fsm::ErrorCode;
using fsm::FSMSystem;
using fsm::Snapshot;
using harness::chart_of;
using harness::join;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

FSMSystem started(const std::string& body) {
  FSMSystem machine(chart_of(body), {.seed = 1});
  machine.start();
  return machine;
}

const fsm::RestoreOptions fall_back{.fall_back = true};

TEST(Reload, AdditionsAndReorderingsJustWork) {
  FSMSystem old = started(R"(
    <data id="a" expr="1"/><data id="b" expr="2"/>
    <state id="Idle"><transition event="go" target="Run"/></state>
    <state id="Run"><transition event="stop" target="Idle"/></state>)");
  old.fire("go");
  old.set("b", 20);
  old.update(1.5);
  old.send("stop", 1s);

  FSMSystem edited = started(R"(
    <data id="c" expr="3"/><data id="b"/><data id="a"/>
    <state id="Jump"><transition event="land" target="Idle"/></state>
    <state id="Run">
      <transition event="stop" target="Jump"/>
      <transition event="fsm.update" fsm:after="2s"><script>a++</script></transition>
    </state>
    <state id="Idle"/>)");
  EXPECT_THAT(edited.restore(old.save()),
              ElementsAre("variable \"c\" is new, and has its initial value"));
  EXPECT_EQ(edited.current(), "Run");
  EXPECT_EQ(edited.previous(), "Idle");
  EXPECT_EQ(edited.time_in_state(), 1.5);
  EXPECT_EQ(edited.get("b") + edited.get("c"), 23);
  edited.update(0.5);
  EXPECT_EQ(edited.get("a"), 2);
  edited.update(0.5);
  EXPECT_EQ(edited.current(), "Jump");
}

TEST(Reload, NewParentsChildrenAndRegionsAreEnteredWithoutActions) {
  FSMSystem old = started(R"(<data id="n"/><state id="Run"/>)");
  old.update(2);
  FSMSystem edited = started(R"(
    <data id="n"/>
    <parallel id="Body">
      <state id="Legs"><state id="Stand"/><state id="Run"><state id="Jog"/></state></state>
      <state id="Arms"><onentry><script>n++</script></onentry></state>
    </parallel>)");
  EXPECT_THAT(edited.restore(old.save()),
              ElementsAre("\"Arms\" became active, without its entry actions", HasSubstr("Body"),
                          HasSubstr("Jog"), HasSubstr("Legs")));
  EXPECT_EQ(join(edited.active()), "Jog Arms");
  EXPECT_EQ(edited.get("n"), 0);
  EXPECT_EQ(edited.time_in_state("Run"), 2);
  EXPECT_EQ(edited.time_in_state("Jog"), 0);
}

constexpr const char* hunter = R"(
  <data id="hp" expr="9"/>
  <state id="Fight" initial="Chase">
    <state id="Strike"/>
    <state id="Chase"><transition event="reach" target="Strike"/></state>
  </state>)";
constexpr const char* renamed_hunter = R"(
  <data id="health"/>
  <state id="Fight">
    <state id="Hit"/>
    <state id="Hunt"><transition event="arrive" target="Hit"/></state>
  </state>)";

Snapshot saved_hunter() {
  FSMSystem machine = started(hunter);
  machine.update(3);
  machine.send("reach", 1s);
  return machine.save();
}

TEST(Reload, WhatIsGoneIsRefusedWithAList) {
  FSMSystem edited = started(renamed_hunter);
  const Snapshot before = edited.save();
  EXPECT_FAILS(ErrorCode::mismatch,
               "\n  the active state \"Chase\" is gone\n  the pending event \"reach\" is gone"
               "\n  variable \"hp\" is gone",
               edited.restore(saved_hunter()));
  EXPECT_EQ(edited.save(), before);
}

TEST(Reload, RenamesCarryStatesVariablesAndEventsOver) {
  FSMSystem edited = started(renamed_hunter);
  EXPECT_THAT(edited.restore(saved_hunter(), {.renames = {{"Chase", "Hunt"},
                                                          {"hp", "health"},
                                                          {"reach", "arrive"},
                                                          {"Strike", "Hunt"}}}),
              ElementsAre("event \"reach\" is now \"arrive\"", "state \"Chase\" is now \"Hunt\"",
                          "state \"Strike\" is now \"Hunt\"", "variable \"hp\" is now \"health\""));
  EXPECT_EQ(edited.time_in_state("Hunt"), 3);
  EXPECT_EQ(edited.get("health"), 9);
  edited.update(1);
  EXPECT_EQ(edited.current(), "Hit");
}

TEST(Reload, StatesCanSwapNamesOrBeMerged) {
  const std::string body = R"(<state id="A"/><state id="B"/>)";
  FSMSystem old = started(body);
  old.update(1);
  FSMSystem edited = started(body);
  edited.restore(old.save(), {.renames = {{"A", "B"}, {"B", "A"}}});
  EXPECT_EQ(edited.time_in_state("B"), 1);
  edited.restore(old.save(), {.renames = {{"B", "A"}}});
  EXPECT_EQ(edited.time_in_state("A"), 1);
}

TEST(Reload, FallingBackGoesToTheNearestSurvivingParent) {
  FSMSystem edited = started(renamed_hunter);
  EXPECT_THAT(edited.restore(saved_hunter(), fall_back),
              ElementsAre(HasSubstr("\"Hit\" became active"),
                          "the active state \"Chase\" is gone: fell back to \"Fight\"",
                          "the pending event \"reach\" is gone: it was dropped",
                          HasSubstr("\"health\" is new"),
                          "variable \"hp\" is gone: its value was dropped"));
  EXPECT_EQ(edited.current(), "Hit");
  EXPECT_EQ(edited.time_in_state("Fight"), 3);

  FSMSystem stranger = started(R"(<state id="First"/><state id="Second"/>)");
  stranger.change_state("Second");
  stranger.restore(saved_hunter(), fall_back);
  EXPECT_EQ(stranger.current(), "First");
}

TEST(Reload, RegionsThatBecameAlternativesCannotBothStay) {
  const Snapshot saved =
      started(R"(<parallel id="P"><state id="A"/><state id="B"/></parallel>)").save();
  FSMSystem edited = started(R"(<state id="P"><state id="B"/><state id="A"/></state>)");
  EXPECT_FAILS(ErrorCode::mismatch, "no longer in different regions", edited.restore(saved));
  edited.restore(saved, fall_back);
  EXPECT_EQ(join(edited.active()), "B");
}

TEST(Reload, ARefusalMakesNoEventKnown) {
  FSMSystem old = started(R"(<state id="Gone"/>)");
  old.add_event("unheard");
  old.send("unheard", 1s);
  old.post("unheard");
  FSMSystem edited = started(R"(<state id="A"/>)");
  EXPECT_FAILS(ErrorCode::mismatch, "Gone", edited.restore(old.save()));
  EXPECT_FAILS(ErrorCode::unknown_name, "unheard", edited.fire("unheard"));

  edited.restore(old.save(), fall_back);
  harness::Trace trace;
  edited.on_ignored([&](const fsm::Change& change) { trace.add(change.event.text()); });
  edited.update(1);
  EXPECT_EQ(trace.take(), "unheard unheard");
}

TEST(Reload, HistoryIsMatchedByName) {
  const auto with = [](const std::string& inside) {
    return started(R"(<state id="Work">)" + inside + R"(</state><state id="X"/><state id="Y"/>)");
  };
  const std::string history = R"(<history id="H" type="deep"/><state id="A"/>)";
  FSMSystem old = with(history + R"(<state id="B"><state id="B1"/><state id="B2"/></state>)");
  for (const char* state : {"B2", "X", "Y"}) old.change_state(state);

  FSMSystem moved = with(history + R"(<state id="C"><state id="C1"/><state id="B2"/></state>)");
  EXPECT_THAT(moved.restore(old.save()), IsEmpty());
  moved.change_state("H");
  EXPECT_EQ(moved.current(), "B2");

  FSMSystem pruned = with(history + R"(<state id="B"><state id="B1"/></state>)");
  EXPECT_THAT(pruned.restore(old.save(), fall_back),
              ElementsAre("the remembered state \"B2\" is gone: fell back to \"B\""));
  pruned.change_state("H");
  EXPECT_EQ(pruned.current(), "B1");

  EXPECT_FAILS(ErrorCode::mismatch, "the history of \"Work\" is gone",
               with(R"(<state id="B2"/>)").restore(old.save()));
}

TEST(Reload, AWaitingTransitionIsFoundAgainWithItsData) {
  const auto with = [](const std::string& transitions) {
    return started(R"(<data id="n"/><state id="Swing" fsm:exitwhen="_time >= 1">)" + transitions +
                   R"(</state><state id="Next"/>)");
  };
  const std::string both = R"(
    <transition event="hit" cond="_event.data > 9" target="Next"/>
    <transition event="hit" target="Next"><script>n = _event.data</script></transition>)";
  FSMSystem old = with(both);
  ASSERT_EQ(old.fire("hit", 4), fsm::Outcome::waiting);

  FSMSystem edited = with(R"(<transition event="dodge" target="Next"/>)" + both);
  EXPECT_THAT(edited.restore(old.save()), IsEmpty());
  edited.update(1);
  EXPECT_EQ(edited.get("n"), 4);

  FSMSystem without = with(R"(<transition event="hit" target="Swing"/>)");
  EXPECT_THAT(without.restore(old.save(), fall_back),
              ElementsAre(HasSubstr("waiting transition from \"Swing\" to \"Next\" is gone")));
  EXPECT_THAT(without.waiting(), IsEmpty());
}

TEST(Reload, AComputedDelayIsKeptAndANewOneCountsFromTheEntry) {
  const auto with = [](const std::string& extra) {
    return started(R"(<data id="wait" expr="4"/><state id="A">)" + extra + R"(
      <transition event="fsm.update" fsm:afterexpr="wait" target="B"/>
    </state><state id="B"/><state id="C"/>)");
  };
  FSMSystem old = with("");
  old.update(1);
  old.set("wait", 2);

  for (const auto& [delay, after, target] : {std::tuple{"9", 3.0, "B"}, {"wait", 1.0, "C"}}) {
    FSMSystem edited = with(R"(<transition event="fsm.update" target="C" fsm:afterexpr=")" +
                            std::string(delay) + "\"/>");
    edited.restore(old.save());
    edited.update(after - 0.125);
    EXPECT_EQ(edited.current(), "A");
    edited.update(0.125);
    EXPECT_EQ(edited.current(), target);
  }
  EXPECT_FAILS(ErrorCode::mismatch, "cannot be worked out",
               with(R"(<transition event="fsm.update" fsm:afterexpr="wait - 3" target="C"/>)")
                   .restore(old.save()));
}

TEST(Reload, AVariableTakesItsNewTypeIfItCan) {
  const Snapshot saved = started(R"(<data id="x" expr="0.1"/><state id="A"/>)").save();
  const auto as = [](const std::string& type) {
    return started(R"(<data id="x" expr="0" fsm:type=")" + type + R"("/><state id="A"/>)");
  };
  for (const auto& [type, value] : {std::pair{"float", double{0.1F}}, {"bool", 1}, {"int", 0}}) {
    FSMSystem edited = as(type);
    edited.restore(saved, fall_back);
    EXPECT_EQ(edited.get("x"), value) << type;
  }
  EXPECT_FAILS(ErrorCode::mismatch, "is now an int", as("int").restore(saved));
}

TEST(Reload, AMachineTakesItsOwnSnapshotFromBeforeAnEdit) {
  FSMSystem machine = started(hunter);
  const Snapshot saved = machine.save();
  machine.fire("reach");
  machine.add_state("Flee");
  machine.add_transition("Chase", "panic", "Flee");
  machine.restore(saved);
  machine.fire("panic");
  EXPECT_EQ(machine.current(), "Flee");
}

TEST(Reload, ACrowdSaysEachThingOnce) {
  Crowd old(chart_of(hunter), {.size = 5});
  old.fire("reach", {0, 1});
  old.update(1);
  old.despawn({4});
  Crowd edited(chart_of(R"(
    <data id="hp" fsm:type="int"/>
    <state id="Fight">
      <state id="Hunt"/>
      <state id="Strike"><transition event="fsm.update" fsm:after="1s" target="Hunt"/></state>
    </state>)"),
               {.size = 9});
  const Snapshot before = edited.save();
  EXPECT_FAILS(ErrorCode::mismatch, "the active state \"Chase\" is gone (2 times)",
               edited.restore(old.save()));
  EXPECT_EQ(edited.save(), before);

  EXPECT_THAT(edited.restore(old.save(), {.renames = {{"Chase", "Hunt"}}}),
              ElementsAre("state \"Chase\" is now \"Hunt\"",
                          "the time in \"Strike\" was not kept, and counts from now (2 times)"));
  EXPECT_EQ(edited.size(), 4U);
  EXPECT_EQ(edited.get(3, "hp"), 9);
  EXPECT_EQ(edited.update(0.5).size(), 0U);
  EXPECT_EQ(edited.update(0.5).size(), 2U);
}

class SnapshotsInC : public testing::Test {
 protected:
  SnapshotsInC() {
    const std::string text = std::string("<scxml>") + renamed_hunter + "</scxml>";
    fsm_chart_parse(text.data(), static_cast<int32_t>(text.size()), nullptr, nullptr, &chart_);
    const fsm_machine_options one{.size = sizeof one, .chart = chart_};
    fsm_create(&one, &machine);
    const fsm_crowd_options many{.size = sizeof many, .count = 3};
    fsm_crowd_create(chart_, &many, &crowd);
  }
  ~SnapshotsInC() override {
    fsm_destroy(machine);
    fsm_crowd_destroy(crowd);
    fsm_chart_destroy(chart_);
  }

  static Snapshot save(fsm_handle handle) {
    uint64_t size = 0;
    EXPECT_EQ(fsm_save(handle, nullptr, 0, &size), 0);
    Snapshot bytes(size);
    EXPECT_EQ(fsm_save(handle, bytes.data(), size, &size), 1);
    return bytes;
  }
  static int32_t restore(fsm_handle handle, const Snapshot& bytes,
                         const fsm_restore_options* options = nullptr) {
    return fsm_restore(handle, bytes.data(), bytes.size(), options);
  }
  static uint64_t hash(fsm_handle handle) {
    uint64_t value = 0;
    EXPECT_EQ(fsm_hash(handle, &value), FSM_OK);
    return value;
  }

  fsm_machine machine = 0;
  fsm_crowd crowd = 0;

 private:
  fsm_chart chart_ = 0;
};

TEST_F(SnapshotsInC, RollBackMachinesAndCrowds) {
  for (const fsm_handle handle : {machine, crowd}) {
    const Snapshot saved = save(handle);
    const uint64_t before = hash(handle);
    fsm_update(machine, 1);
    fsm_crowd_update(crowd, 1, nullptr);
    EXPECT_NE(hash(handle), before);
    EXPECT_EQ(restore(handle, saved), 0);
    EXPECT_EQ(hash(handle), before);
  }
}

TEST_F(SnapshotsInC, MoveAnAgentToAMachineAndBack) {
  const int32_t hunt = fsm_state_id(crowd, "Hunt");
  const fsm_agent agent = 1;
  fsm_crowd_change_state(crowd, hunt, &agent, 1, 0, nullptr);
  Snapshot bytes(1000);
  uint64_t size = 0;
  ASSERT_EQ(fsm_crowd_save_agent(crowd, agent, bytes.data(), bytes.size(), &size), 1);
  EXPECT_EQ(fsm_restore(machine, bytes.data(), size, nullptr), 0);
  bytes = save(machine);
  EXPECT_EQ(fsm_crowd_restore_agent(crowd, 2, bytes.data(), bytes.size(), nullptr), 0);
  EXPECT_EQ(fsm_crowd_current(crowd, 2), hunt);
}

TEST_F(SnapshotsInC, TakeRenamesAndReport) {
  EXPECT_EQ(restore(machine, saved_hunter()), FSM_ERROR_MISMATCH);
  std::vector<std::string> lines;
  const fsm_rename rename{"Chase", "Hunt"};
  const fsm_restore_options options{.size = sizeof options,
                                    .fall_back = 1,
                                    .renames = &rename,
                                    .rename_count = 1,
                                    .on_report = [](void* user, const char* line) -> int32_t {
                                      static_cast<decltype(&lines)>(user)->emplace_back(line);
                                      return FSM_OK;
                                    },
                                    .user = &lines};
  EXPECT_EQ(restore(machine, saved_hunter(), &options), 4);
  EXPECT_THAT(lines, ElementsAre(HasSubstr("Hunt"), HasSubstr("reach"), HasSubstr("health"),
                                 HasSubstr("hp")));
  EXPECT_EQ(fsm_current(machine), fsm_state_id(machine, "Hunt"));
}

TEST_F(SnapshotsInC, KeepAStatesOwnBytes) {
  struct Own {
    fsm_machine machine;
    int32_t value;
  } own{machine, -5};
  const fsm_hooks hooks{.size = sizeof hooks,
                        .user = &own,
                        .save =
                            [](void* user) {
                              const Own& self = *static_cast<Own*>(user);
                              return fsm_save_bytes(self.machine, &self.value, sizeof self.value);
                            },
                        .restore =
                            [](void* user, const void* bytes, uint64_t size) {
                              std::memcpy(&static_cast<Own*>(user)->value, bytes, size);
                              return static_cast<Own*>(user)->value;
                            }};
  ASSERT_EQ(fsm_attach(machine, fsm_state_id(machine, "Hunt"), &hooks), FSM_OK);
  const Snapshot refused = save(machine);
  own.value = 5;
  const Snapshot taken = save(machine);
  own.value = 6;
  EXPECT_EQ(restore(machine, refused), FSM_ERROR_HOOK_FAILED);
  EXPECT_EQ(own.value, 6);
  EXPECT_EQ(restore(machine, taken), 0);
  EXPECT_EQ(own.value, 5);
  EXPECT_EQ(fsm_save_bytes(machine, "x", 1), FSM_ERROR_WRONG_MOMENT);
}

TEST_F(SnapshotsInC, RefuseBadArguments) {
  uint64_t size = 0;
  EXPECT_EQ(fsm_save(0, nullptr, 0, &size), FSM_ERROR_BAD_HANDLE);
  EXPECT_EQ(fsm_save(machine, nullptr, 8, &size), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(fsm_save(crowd, nullptr, 0, nullptr), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(fsm_hash(machine, nullptr), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(fsm_restore(machine, nullptr, 8, nullptr), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(fsm_restore(machine, "x", UINT64_MAX, nullptr), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(fsm_restore(crowd, nullptr, 0, nullptr), FSM_ERROR_BAD_SNAPSHOT);
  EXPECT_EQ(fsm_crowd_save_agent(crowd, 3, nullptr, 0, &size), FSM_ERROR_STALE_AGENT);
  const fsm_rename rename{"Chase", nullptr};
  const fsm_restore_options options{.size = sizeof options, .renames = &rename, .rename_count = 1};
  EXPECT_EQ(restore(machine, save(machine), &options), FSM_ERROR_INVALID_ARGUMENT);
}

}  // namespace
