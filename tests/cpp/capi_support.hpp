// What the tests of the C interface share.
#pragma once

#include <fsm/fsm.h>

#include <gmock/gmock.h>

#include <deque>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

namespace capi_test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Names = std::vector<std::string>;

#define EXPECT_FAILS(call, status, message)            \
  do {                                                 \
    EXPECT_EQ(call, status);                           \
    EXPECT_EQ(fsm_last_status(), status);              \
    EXPECT_THAT(fsm_last_error(), HasSubstr(message)); \
  } while (false)

#ifdef __EMSCRIPTEN__
#define NEEDS_THREADS() GTEST_SKIP() << "this WebAssembly build has no threads"
#else
#define NEEDS_THREADS() static_cast<void>(0)
#endif

/// For calls that prepare a test.
inline int32_t ok(int32_t result) {
  EXPECT_GE(result, FSM_NONE) << fsm_last_error();
  return result;
}

template <class Struct>
Struct sized(Struct fields) {
  fields.size = sizeof fields;
  return fields;
}

inline std::string scxml(const std::string& body) {
  return R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:fsm="urn:libfsm" name="Test">)" +
         body + "</scxml>";
}

/// The whole of a list of ids, as names.
template <class List>
Names names(fsm_handle handle, const char* (*name_of)(fsm_handle, int32_t), const List& list) {
  std::vector<int32_t> ids(std::max(ok(list(nullptr, 0)), 0));
  ok(list(ids.data(), static_cast<int32_t>(ids.size())));
  Names result;
  result.reserve(ids.size());
  for (const int32_t id : ids) result.emplace_back(name_of(handle, id));
  return result;
}

/// Starts with an empty machine, and destroys whatever is left at the end.
class Fixture : public testing::Test {
 protected:
  Fixture() { ok(fsm_create(nullptr, &machine)); }
  ~Fixture() override {
    fsm_destroy(machine);
    fsm_crowd_destroy(crowd);
    fsm_chart_destroy(chart);
  }

  void parse(const std::string& body) {
    const std::string text = scxml(body);
    ok(fsm_chart_parse(text.data(), static_cast<int32_t>(text.size()), "test.scxml", nullptr,
                       &chart));
    fsm_destroy(machine);
    const auto options = sized(fsm_machine_options{.chart = chart});
    ok(fsm_create(&options, &machine));
  }

  void add_states(std::initializer_list<const char*> states, fsm_state_options options = {}) {
    options = sized(options);
    for (const char* name : states) ok(fsm_add_state(machine, name, &options));
  }
  int32_t link(const char* from, const char* on, const char* to,
               fsm_transition_options options = {}) {
    options = sized(options);
    return ok(fsm_add_transition(machine, from, on, to, &options));
  }

  int32_t state(const char* name) const { return ok(fsm_state_id(machine, name)); }
  int32_t event(const char* name) const { return ok(fsm_event_id(machine, name)); }
  int32_t variable(const char* name) const { return ok(fsm_variable_id(machine, name)); }
  int32_t fire(const char* name) const { return fsm_fire(machine, event(name)); }
  std::string current() const { return fsm_state_name(machine, fsm_current(machine)); }
  Names active() const {
    return names(machine, fsm_state_name,
                 [&](int32_t* ids, int32_t room) { return fsm_active(machine, ids, room); });
  }
  double get(const char* name) const {
    double value = -1;
    ok(fsm_get(machine, variable(name), &value));
    return value;
  }

  // A lambda as a callback: pass `run` and `user(lambda)`.
  using Body = std::function<int32_t()>;
  template <class... Args>
  static int32_t run(void* body, Args... /*unused*/) {
    return (*static_cast<Body*>(body))();
  }
  void* user(Body body) { return &bodies_.emplace_back(std::move(body)); }
  void* noting(const std::string& line, int32_t result = FSM_OK) {
    return user([this, line, result] {
      notes.push_back(line);
      return result;
    });
  }
  void on_enter(const char* name, void* body) { ok(fsm_on_enter(machine, state(name), run, body)); }
  void on_exit(const char* name, void* body) { ok(fsm_on_exit(machine, state(name), run, body)); }

  fsm_machine machine = 0;
  fsm_chart chart = 0;
  fsm_crowd crowd = 0;
  Names notes;

 private:
  std::deque<Body> bodies_;
};

}  // namespace capi_test
