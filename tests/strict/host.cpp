// A game as Unreal builds it: without exceptions or RTTI, and with these macros. GoogleTest is not
// built that way, so this checks for itself.
#include <cstdio>
#include <cstdlib>

#define check(condition) \
  ((condition) ? void() : (std::fprintf(stderr, "%d: %s\n", __LINE__, #condition), std::abort()))
#define verify(condition) check(condition)
#define ensure(condition) check(condition)

#include <fsm/fsm.h>
#include <fsm/calm.hpp>
#include <fsm/fsm.hpp>

#include <any>
#include <chrono>
#include <vector>

#if defined(__cpp_exceptions) || (defined(__cpp_rtti) && !defined(__SANITIZE_ADDRESS__))
#error "This test must be compiled without exceptions and RTTI"
#endif

namespace {

using namespace std::chrono_literals;
using fsm::ErrorCode;

struct Character {
  int steps = 0;
};

struct Walk : fsm::FSMState {
  void on_update(double /*dt*/) override { ++owner<Character>().steps; }
  void on_enter(const fsm::Change& change) override {
    if (const auto* given = std::any_cast<int>(&change.data.object)) speed = *given;
  }

  int speed = 0;
};

class Log {
 public:
  fsm::ErrorListener listener() {
    return [this](const fsm::Error& error) { codes_.push_back(error.code()); };
  }
  /// Whether exactly this has happened since the last time of asking.
  bool has_only(ErrorCode code) { return std::exchange(codes_, {}) == std::vector{code}; }

 private:
  std::vector<ErrorCode> codes_;
};

constexpr const char* gun = R"(
  <scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:fsm="urn:libfsm" version="1.0">
    <datamodel><data id="ammo" expr="1" fsm:type="int"/></datamodel>
    <state id="Ready"><transition event="shoot" target="Firing"/></state>
    <state id="Firing">
      <onentry><assign location="ammo" expr="ammo / 2"/></onentry>
      <transition fsm:after="1s" target="Firing"/>
    </state>
  </scxml>)";

void states_and_owners() {
  Character hero;
  fsm::FSMSystem machine;
  machine.set_owner(&hero);
  machine.add_state("Idle").add_transition("go", "Walk");
  const Walk& walk = machine.add_state<Walk>("Walk");
  machine.add_transition({.from = "Walk", .to = "Idle", .when = [&] { return hero.steps > 1; }});
  machine.fire("go", fsm::EventData().with(7));
  machine.update(16ms);
  check(&machine.state<Walk>("Walk") == &walk && walk.speed == 7 && hero.steps == 1);
  machine.update(16ms);
  check(machine.state("Idle").name() == machine.current() && machine.clock() == 0.032);
  check(&machine.attach<Walk>("Idle") == &machine.state<Walk>("Idle"));
}

struct Collides {
  virtual ~Collides() = default;
  int hits = 0;
};

void interfaces() {
  fsm::FSMSystem machine;
  const Collides& air = machine.add_state<fsm::Implements<Character, Collides>>("Air");
  machine.add_state("Fall", {.parent = "Air"});
  machine.start();
  machine.each_active<Collides>([](Collides& state) { ++state.hits; });
  check(air.hits == 1);
}

void a_machine_logs_errors() {
  Log log;
  check(!fsm::try_parse("<scxml", "gun", log.listener()) && log.has_only(ErrorCode::bad_chart));
  check(!fsm::try_load("no such file", log.listener()) && log.has_only(ErrorCode::io));
  const fsm::Chart chart = *fsm::try_parse(gun, "gun", log.listener());
  check((fsm::check)(chart).empty());

  fsm::FSMSystem machine(chart);
  machine.on_error(log.listener());
  check(machine.fire("shoot") == fsm::Outcome::handled && log.has_only(ErrorCode::step_failed));
  machine.update(1s);
  check(machine.current() == "Firing" && log.has_only(ErrorCode::step_failed));
  check(machine.fire("shot") == fsm::Outcome::ignored && log.has_only(ErrorCode::unknown_name));
  check(machine.fire("shot", 1) == fsm::Outcome::ignored && log.has_only(ErrorCode::unknown_name));
  check(machine.change_state("Jam") == fsm::Outcome::refused &&
        log.has_only(ErrorCode::unknown_name));
  machine.post("shot");
  check(log.has_only(ErrorCode::unknown_name));
  machine.send("shoot", -1s);
  check(log.has_only(ErrorCode::invalid_argument));
  machine.update(-1s);
  check(log.has_only(ErrorCode::invalid_argument));
  machine.set("ammo", 0.5);
  check(machine.get("ammo") == 1 && log.has_only(ErrorCode::invalid_argument));
  machine.restore({});
  check(log.has_only(ErrorCode::bad_snapshot));
  machine.start_in("Ready");
  check(log.has_only(ErrorCode::wrong_moment));

  check(machine.add_transition({.to = "Ready", .when = "ammo >"}) == fsm::TransitionId::none);
  check(log.has_only(ErrorCode::bad_chart));
  machine.add_transition("Firing", "rest", "Nowhere");
  check(machine.fire("rest") == fsm::Outcome::ignored && log.has_only(ErrorCode::bad_chart));
}

void a_crowd_logs_errors() {
  Log log;
  const fsm::Chart chart = *fsm::try_parse(gun, "gun", log.listener());
  check(!fsm::try_make_crowd(chart, {.size = 2, .capacity = 1}, log.listener()));
  check(log.has_only(ErrorCode::invalid_argument));

  fsm::Crowd crowd = *fsm::try_make_crowd(chart, {.size = 3}, log.listener());
  check(crowd.update(16ms).size() == 3);
  crowd.column<std::int32_t>("ammo")[0] = 8;
  check(crowd.fire("shoot").size() == 3 && log.has_only(ErrorCode::step_failed));
  check(crowd.failures().size() == 2);
  check(crowd.fire("shot").empty() && log.has_only(ErrorCode::unknown_name));
  crowd.set(0, "ammo", 0.5);
  check(crowd.get(0, "ammo") == 4 && log.has_only(ErrorCode::invalid_argument));
  crowd.restore({});
  check(log.has_only(ErrorCode::bad_snapshot));
}

}  // namespace

int main() {
  states_and_owners();
  interfaces();
  a_machine_logs_errors();
  a_crowd_logs_errors();
}
