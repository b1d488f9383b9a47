// C calls that run out of memory, at each of their allocations in turn.
#include <fsm/fsm.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "heap.hpp"

namespace {

// Some names are too long for a string to keep without allocating.
constexpr std::string_view worker = R"xml(
<scxml xmlns:fsm="urn:libfsm">
  <data id="wealth_in_gold_coins" expr="Math.random()"/>
  <state id="Rest">
    <transition event="go" target="Resume"><log expr="'off to work with ' + _event.data"/></transition>
  </state>
  <parallel id="Work">
    <history id="Resume" type="deep"/>
    <transition event="hit" target="Rest"/>
    <state id="Hands">
      <state id="Dig" fsm:exitwhen="_time > 1">
        <onentry>
          <send event="find" id="a_treasure_to_come" delay="2s"><param name="worth_in_gold_coins" expr="2"/></send>
        </onentry>
        <transition event="find" target="Done">
          <script>wealth_in_gold_coins += _event.data.worth_in_gold_coins; cheer()</script>
        </transition>
      </state>
      <final id="Done"/>
    </state>
    <state id="Legs"><transition event="fsm.update" fsm:afterexpr="9" target="Rest"/></state>
  </parallel>
</scxml>)xml";

constexpr std::uint64_t seed = 1;
constexpr fsm_field field{"a_field_with_a_long_name", 1};
constexpr fsm_event_data data{sizeof data, 1, &field};

template <class... Arguments>
std::int32_t agree(void* /*user*/, Arguments... /*unused*/) {
  return 1;
}

std::int32_t parse(std::string_view text, fsm_chart* chart) {
  return fsm_chart_parse(text.data(), static_cast<std::int32_t>(text.size()), "f", nullptr, chart);
}

fsm_chart worker_chart() {
  static const fsm_chart chart = [] {
    fsm_chart made = 0;
    EXPECT_EQ(parse(worker, &made), FSM_OK) << fsm_last_error();
    return made;
  }();
  return chart;
}

std::string snapshot_of(fsm_handle handle) {
  std::string bytes(4096, '\0');
  std::uint64_t size = 0;
  EXPECT_EQ(fsm_save(handle, bytes.data(), bytes.size(), &size), 1) << fsm_last_error();
  bytes.resize(size);
  return bytes;
}

/// The machine or crowd that a call is made on, and the handle that the call may make.
struct Scene {
  Scene() = default;
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene() {
    for (const fsm_handle handle : {host, made}) {
      if (fsm_destroy(handle) != FSM_OK && fsm_chart_destroy(handle) != FSM_OK) {
        fsm_crowd_destroy(handle);
      }
    }
  }

  [[nodiscard]] std::int32_t event(const char* name) const { return fsm_event_id(host, name); }
  [[nodiscard]] std::int32_t state(const char* name) const { return fsm_state_id(host, name); }
  std::int32_t restore(const std::string& bytes) const {
    const fsm_restore_options options{.size = sizeof options, .fall_back = 1};
    return fsm_restore(host, bytes.data(), bytes.size(), &options);
  }

  [[nodiscard]] std::string describe() const {
    if (host == 0) return made == 0 ? "nothing" : describe_made();
    std::string text = snapshot_of(host);
    for (const auto list : {fsm_events, fsm_actions, fsm_transitions}) {
      text += " " + std::to_string(list(host, nullptr, 0));
    }
    return text + (made == 0 ? "" : " and a handle");
  }

  [[nodiscard]] std::string describe_made() const {
    Scene user;
    const fsm_machine_options options{sizeof options, &seed, made};
    return fsm_create(&options, &user.host) == FSM_OK ? user.describe() : "a machine or a crowd";
  }

  fsm_handle host = 0;
  fsm_handle made = 0;
};

using Setting = void (*)(Scene&);
using Call = std::function<std::int32_t(Scene&)>;

void nothing(Scene& /*scene*/) {}

void new_machine(Scene& scene) {
  const fsm_machine_options options{sizeof options, &seed, worker_chart()};
  fsm_create(&options, &scene.host);
  fsm_bind_action(scene.host, "cheer", agree, nullptr);
}

/// With a delayed event, a waiting transition and a posted event.
void busy_machine(Scene& scene) {
  new_machine(scene);
  const fsm_hooks hooks{.size = sizeof hooks, .on_exit = agree, .save = agree, .restore = agree};
  fsm_attach(scene.host, scene.state("Legs"), &hooks);
  fsm_on_log(scene.host, agree, nullptr);
  fsm_fire(scene.host, scene.event("go"));
  fsm_fire_with(scene.host, scene.event("hit"), &data);
  fsm_post(scene.host, scene.event("go"), &data);
}

void edited_machine(Scene& scene) {
  busy_machine(scene);
  const fsm_state_options in_work{.size = sizeof in_work, .parent = "Work"};
  fsm_add_state(scene.host, "Ears", &in_work);
  fsm_add_variable(scene.host, "luck", 1, FSM_TYPE_INT);
}

std::int32_t create_crowd(fsm_crowd* crowd) {
  const fsm_crowd_options options{.size = sizeof options, .count = 2, .capacity = 3, .seed = &seed};
  return fsm_crowd_create(worker_chart(), &options, crowd);
}

void new_crowd(Scene& scene) { create_crowd(&scene.host); }

void busy_crowd(Scene& scene) {
  new_crowd(scene);
  fsm_crowd_fire(scene.host, scene.event("go"), nullptr, FSM_ALL_AGENTS, nullptr, nullptr);
  fsm_crowd_fire(scene.host, scene.event("hit"), nullptr, FSM_ALL_AGENTS, &data, nullptr);
  fsm_crowd_post(scene.host, scene.event("go"), nullptr, FSM_ALL_AGENTS, &data);
}

std::string saved(Setting setting) {
  Scene scene;
  setting(scene);
  return snapshot_of(scene.host);
}

/// Makes the call in a fresh scene for each allocation in it: with that one failing, and with all
/// from that one on failing. It must leak nothing. `check` gets its status.
void fail_each_allocation(Setting setting, const Call& call,
                          const std::function<void(Scene&, std::int32_t)>& check) {
  for (const bool stays_out : {false, true}) {
    for (std::size_t granted = 0; !testing::Test::HasFailure(); ++granted) {
      SCOPED_TRACE("after " + std::to_string(granted) + (stays_out ? ", all fail" : ", one fails"));
      const std::size_t in_use = heap.bytes_in_use;
      {
        Scene scene;
        setting(scene);
        const std::size_t first_failure = heap.allocations + granted;
        heap.first_failure = first_failure;
        heap.last_failure = stays_out ? Heap::never : first_failure;
        const std::int32_t status = call(scene);
        heap.first_failure = Heap::never;
        if (heap.allocations <= first_failure) {
          EXPECT_GT(granted, 0U) << "the call allocates nothing";
          break;
        }
        check(scene, status);
      }
      EXPECT_EQ(heap.bytes_in_use, in_use);
    }
  }
}

std::string result_of(Setting setting, const Call& call) {
  Scene scene;
  setting(scene);
  EXPECT_GE(call(scene), FSM_NONE) << fsm_last_error();
  return scene.describe();
}

/// The failed call changes nothing, and then it works as if it had never failed.
void expect_all_or_nothing(const char* what, Setting setting, const Call& call) {
  SCOPED_TRACE(what);
  const std::string before = result_of(setting, [](Scene&) { return FSM_OK; });
  const std::string after = result_of(setting, call);
  fail_each_allocation(setting, call, [&](Scene& scene, std::int32_t status) {
    // Sorting makes do without the memory that it asks for, so a call may get through.
    if (status < FSM_NONE) {
      EXPECT_EQ(status, FSM_ERROR_OUT_OF_MEMORY) << fsm_last_error();
      EXPECT_EQ(scene.describe(), before);
      EXPECT_GE(call(scene), FSM_NONE) << fsm_last_error();
    }
    EXPECT_EQ(scene.describe(), after);
  });
}

/// A step may get part of the way. Restoring finds the states that it leaves legal, and the
/// restored twin goes on just as the original does.
void expect_survival(const char* what, Setting setting, const Call& call) {
  SCOPED_TRACE(what);
  const std::string after = result_of(setting, call);
  fail_each_allocation(setting, call, [&](Scene& scene, std::int32_t status) {
    if (status >= FSM_NONE) {
      EXPECT_EQ(scene.describe(), after);
      return;
    }
    EXPECT_TRUE(status == FSM_ERROR_OUT_OF_MEMORY || status == FSM_ERROR_STEP_FAILED) << status;
    const std::string left = snapshot_of(scene.host);
    EXPECT_GE(call(scene), FSM_NONE) << fsm_last_error();
    const std::string next = scene.describe();

    Scene twin;
    setting(twin);
    EXPECT_EQ(twin.restore(left), 0) << fsm_last_error();
    EXPECT_GE(call(twin), FSM_NONE) << fsm_last_error();
    EXPECT_EQ(twin.describe(), next);
  });
}

TEST(OutOfMemory, Loading) {
  expect_all_or_nothing("parse", nothing, [](Scene& s) { return parse(worker, &s.made); });
  const std::string small = testing::TempDir() + "libfsm_out_of_memory.scxml";
  std::FILE* file = std::fopen(small.c_str(), "w");
  ASSERT_NE(file, nullptr);
  std::fputs("<scxml><data id='x' expr='0.1234567890123456789'/><state/></scxml>", file);
  std::fclose(file);
  expect_all_or_nothing("load", nothing,
                        [&](Scene& s) { return fsm_chart_load(small.c_str(), nullptr, &s.made); });
  std::remove(small.c_str());
}

TEST(OutOfMemory, Creating) {
  expect_all_or_nothing("machine", nothing, [](Scene& s) { return fsm_create(nullptr, &s.made); });
  expect_all_or_nothing("crowd", nothing, [](Scene& s) { return create_crowd(&s.made); });
  expect_all_or_nothing("chart", edited_machine,
                        [](Scene& s) { return fsm_get_chart(s.host, nullptr, &s.made); });
}

TEST(OutOfMemory, Building) {
  expect_all_or_nothing("add state", busy_machine, [](Scene& s) {
    const fsm_hooks hooks{.size = sizeof hooks, .on_enter = agree};
    const fsm_state_options options{.size = sizeof options,
                                    .kind = FSM_STATE_FINAL,
                                    .parent = "Rest",
                                    .enter_action = "cheer(); raise('brand.new')",
                                    .hooks = &hooks};
    return fsm_add_state(s.host, "Sleep_until_the_morning", &options);
  });
  fsm_chart part = 0;
  ASSERT_EQ(fsm_chart_load(FSM_SOURCE_DIR "/examples/charts/parts/ogre.scxml", nullptr, &part),
            FSM_OK);
  expect_all_or_nothing("mount", busy_machine, [&](Scene& s) {
    const fsm_param param{.name = "energy", .expr = "2 + 3"};
    return fsm_mount(s.host, "Ogre", part, &param, 1, nullptr);
  });
  fsm_chart_destroy(part);
  expect_all_or_nothing("add transition", busy_machine, [](Scene& s) {
    const fsm_transition_options options{.size = sizeof options, .when = "In(Dig)"};
    return fsm_add_transition(s.host, "Legs", "trip fall", "Rest", &options);
  });
  expect_all_or_nothing("add variable", busy_machine,
                        [](Scene& s) { return fsm_add_variable(s.host, "n", 3, FSM_TYPE_INT); });
  expect_all_or_nothing("add event", busy_machine,
                        [](Scene& s) { return fsm_add_event(s.host, "rain"); });
  expect_all_or_nothing("set initial", new_machine, [](Scene& s) {
    const std::array<const char*, 2> work{"Work"};
    return fsm_set_initial(s.host, work.data());
  });
  const Setting with_objects = [](Scene& s) {
    new_machine(s);
    const fsm_hooks hooks{.size = sizeof hooks, .on_enter = agree};
    fsm_attach(s.host, s.state("Hands"), &hooks);
  };
  expect_all_or_nothing("remove state", with_objects,
                        [](Scene& s) { return fsm_remove_state(s.host, s.state("Hands")); });
  expect_all_or_nothing("remove transitions", busy_machine, [](Scene& s) {
    return fsm_remove_transitions_on(s.host, s.state("Work"), "hit");
  });
}

TEST(OutOfMemory, Attaching) {
  expect_all_or_nothing("hooks", busy_machine, [](Scene& s) {
    const fsm_hooks hooks{.size = sizeof hooks, .on_enter = agree};
    return fsm_attach(s.host, s.state("Legs"), &hooks);
  });
  expect_all_or_nothing("guard", new_machine,
                        [](Scene& s) { return fsm_bind_guard(s.host, "ready", agree, nullptr); });
  expect_all_or_nothing("listener", new_machine, [](Scene& s) {
    return fsm_on_enter(s.host, s.state("Dig"), agree, nullptr);
  });
  expect_all_or_nothing("event of a prefix", new_machine,
                        [](Scene& s) { return s.event("hit.by.a.falling.rock"); });
  expect_all_or_nothing("post", new_machine,
                        [](Scene& s) { return fsm_post(s.host, s.event("go"), &data); });
  expect_all_or_nothing("post to a crowd", new_crowd, [](Scene& s) {
    const fsm_agent agent = 1;
    return fsm_crowd_post(s.host, s.event("go"), &agent, 1, &data);
  });
}

TEST(OutOfMemory, Restoring) {
  const std::string machine = saved(busy_machine);
  const std::string edited = saved(edited_machine);
  const std::string crowd = saved(busy_crowd);
  expect_all_or_nothing("machine", new_machine, [&](Scene& s) { return s.restore(machine); });
  expect_all_or_nothing("by name", busy_machine, [&](Scene& s) { return s.restore(edited); });
  expect_all_or_nothing("crowd", new_crowd, [&](Scene& s) { return s.restore(crowd); });
  expect_all_or_nothing("agent", busy_crowd, [&](Scene& s) {
    const fsm_restore_options options{.size = sizeof options, .fall_back = 1};
    return fsm_crowd_restore_agent(s.host, 1, edited.data(), edited.size(), &options);
  });
}

TEST(OutOfMemory, SteppingAMachine) {
  expect_survival("fire", new_machine,
                  [](Scene& s) { return fsm_fire_with(s.host, s.event("go"), &data); });
  expect_survival("update after an edit", edited_machine,
                  [](Scene& s) { return fsm_update(s.host, 3); });
  expect_survival("send", new_machine,
                  [](Scene& s) { return fsm_send(s.host, s.event("go"), 1, "id", &data); });
}

TEST(OutOfMemory, SteppingACrowd) {
  expect_survival("fire", new_crowd, [](Scene& s) {
    return fsm_crowd_fire(s.host, s.event("go"), nullptr, FSM_ALL_AGENTS, &data, nullptr);
  });
  expect_survival("start", new_crowd,
                  [](Scene& s) { return fsm_crowd_update(s.host, 3, nullptr); });
  expect_survival("update", busy_crowd,
                  [](Scene& s) { return fsm_crowd_update(s.host, 3, nullptr); });
  expect_survival("stop", busy_crowd, [](Scene& s) {
    const fsm_agent agent = 1;
    return fsm_crowd_stop(s.host, &agent, 1, nullptr);
  });
  expect_survival("send", new_crowd, [](Scene& s) {
    return fsm_crowd_send(s.host, s.event("go"), 1, nullptr, FSM_ALL_AGENTS, "id", &data, nullptr);
  });
}

constexpr std::size_t walkers = 300;

/// Half of the transitions have the agent jump, and the others need a wave.
void walking_crowd(Scene& scene) {
  static const fsm_chart chart = [] {
    fsm_chart made = 0;
    EXPECT_EQ(parse(R"xml(<scxml><data id="arrivals" expr="0"/>
      <state id="Here">
        <transition event="go fsm.update" cond="Math.random() > 0.5" target="There"/>
        <transition event="go fsm.update" target="There"><raise event="left"/></transition>
      </state>
      <state id="There"><onentry><script>arrivals += 1; wave()</script></onentry></state>
    </scxml>)xml",
                    &made),
              FSM_OK)
        << fsm_last_error();
    return made;
  }();
  const fsm_crowd_options options{.size = sizeof options, .count = walkers, .seed = &seed};
  fsm_crowd_create(chart, &options, &scene.host);
}

TEST(OutOfMemory, NoAgentEntersAStateWithoutItsActions) {
  walking_crowd(*std::make_unique<Scene>());  // The chart is no leak.
  const auto check = [](Scene& s, std::int32_t /*status*/) {
    for (fsm_agent agent = 0; agent < walkers; ++agent) {
      double arrivals = 0;
      ASSERT_EQ(fsm_crowd_get(s.host, agent, fsm_variable_id(s.host, "arrivals"), &arrivals),
                FSM_OK);
      ASSERT_EQ(arrivals, fsm_crowd_is_in(s.host, agent, s.state("There")));
    }
  };
  fail_each_allocation(
      walking_crowd, [](Scene& s) { return fsm_crowd_update(s.host, 1, nullptr); }, check);
  fail_each_allocation(
      walking_crowd,
      [](Scene& s) {
        return fsm_crowd_fire(s.host, s.event("go"), nullptr, FSM_ALL_AGENTS, &data, nullptr);
      },
      check);
}

// `./dev verify memory` asks for ten million rounds.
TEST(Memory, StaysFlatAndOldHandlesStayDead) {
  const char* const asked = std::getenv("FSM_ROUNDS");  // NOLINT(concurrency-mt-unsafe)
  const long rounds = asked != nullptr ? std::stol(asked) : 2000;
  const fsm_machine_options options{sizeof options, &seed, worker_chart()};
  const std::int32_t go = fsm_event_id(worker_chart(), "go");
  fsm_machine first = 0;
  fsm_machine last = 0;
  std::size_t in_use = 0;
  for (long round = 0; round < rounds; ++round) {
    fsm_machine machine = 0;
    ASSERT_EQ(fsm_create(&options, &machine), FSM_OK);
    ASSERT_EQ(fsm_bind_action(machine, "cheer", agree, nullptr), FSM_OK);
    ASSERT_EQ(fsm_fire(machine, go), FSM_HANDLED);
    ASSERT_EQ(fsm_fire(first, go), FSM_ERROR_BAD_HANDLE);
    ASSERT_EQ(fsm_fire(last, go), FSM_ERROR_BAD_HANDLE);
    ASSERT_GT(machine, last);
    ASSERT_EQ(fsm_destroy(machine), FSM_OK);
    last = machine;
    if (round == 0) first = machine;
    if (round == 0) in_use = heap.bytes_in_use;
    ASSERT_EQ(heap.bytes_in_use, in_use);
  }
}

}  // namespace
