// Events that a binding takes by itself, and the bytes that an event can carry.
#include <array>
#include <cstring>

#include "calm_walk.hpp"
#include "capi_support.hpp"

namespace capi_test {
namespace {

class CalmEvents : public Fixture {
 protected:
  CalmEvents() {
    add_states({"A", "B"});
    link("A", "go", "B");
    link("B", "go", "A");
    link("A", "poke", nullptr, {.action = "flinch()"});
    ok(fsm_bind_action(machine, "flinch", run, noting("flinch")));
    ok(fsm_start(machine));
    ok(fsm_calm_events_get(machine, &events));
  }

  int32_t walk(const char* name) {
    const auto note = [&](const fsm_calm_route&, const fsm_calm_visit& visit, bool is_listener) {
      if (is_listener) kinds.push_back(visit.kind);
      return 0;
    };
    return calm_fire(machine, event(name), note, [](const fsm_calm_visit&) { return false; });
  }

  fsm_calm_events* events = nullptr;
  std::vector<int32_t> kinds;
};

TEST_F(CalmEvents, ARouteListsItsExitsActionAndEntries) {
  EXPECT_EQ(walk("poke"), FSM_HANDLED);
  EXPECT_EQ(walk("go"), FSM_HANDLED);
  EXPECT_EQ(walk("poke"), FSM_IGNORED);
  EXPECT_THAT(kinds,
              ElementsAre(FSM_VISIT_ACTION, FSM_VISIT_EXIT, FSM_VISIT_ENTRY, FSM_VISIT_CHANGE));
  EXPECT_EQ(current(), "B");
  EXPECT_THAT(notes, IsEmpty());
}

TEST_F(CalmEvents, NothingThatTheHostWritesIsTrusted) {
  EXPECT_FAILS(fsm_calm_events_finish(machine, 0), FSM_ERROR_WRONG_MOMENT, "only end a walk");
  for (const int32_t count : {-5, 0, 24, 1000}) {
    for (const int byte : {0, 255}) {
      ok(fsm_update(machine, 0));
      std::memset(events->taken, byte, FSM_CALM_MOST_TAKEN);
      events->taken_count = count;
      events->at = 99;
      events->status = FSM_CALM_WALKING;
      EXPECT_EQ(fsm_calm_events_finish(machine, 0), FSM_ERROR_WRONG_MOMENT);
      EXPECT_EQ(fire("go"), FSM_HANDLED);
    }
  }
}

using EventBytes = Fixture;

TEST_F(EventBytes, AreCopiedAndSaved) {
  add_states({"A", "B"});
  link("A", "go", "B");
  on_enter("B", user([this] {
             const void* bytes = nullptr;
             const int32_t count = ok(fsm_event_bytes(machine, &bytes));
             notes.emplace_back(static_cast<const char*>(bytes), count);
             return FSM_OK;
           }));
  std::string text = "sword";
  auto data = sized(fsm_event_data{.bytes = text.data(), .byte_count = text.size()});
  ok(fsm_send(machine, event("go"), 1, nullptr, &data));
  text = "wrong";
  EXPECT_EQ(fsm_held_objects(machine, nullptr, 0), 0);

  std::array<char, 1000> snapshot{};
  uint64_t size = 0;
  ASSERT_EQ(fsm_save(machine, snapshot.data(), snapshot.size(), &size), 1);
  ok(fsm_update(machine, 1));
  ok(fsm_restore(machine, snapshot.data(), size, nullptr));
  ok(fsm_update(machine, 1));
  EXPECT_THAT(notes, ElementsAre("sword", "sword"));

  data.byte_count = 1U << 30U;
  EXPECT_FAILS(fsm_fire_with(machine, event("go"), &data), FSM_ERROR_LIMIT, "bytes");
  data.object = this;
  EXPECT_FAILS(fsm_fire_with(machine, event("go"), &data), FSM_ERROR_INVALID_ARGUMENT, "both");
}

}  // namespace
}  // namespace capi_test
