// On random charts whose callbacks fire, edit, refuse and fail, walking the calm lists and
// calling the library both equal the plain step.
#include <fmt/format.h>

#include <deque>
#include <map>
#include <utility>

#include "calm_walk.hpp"
#include "capi_support.hpp"
#include "random_chart.hpp"

namespace capi_test {
namespace {

using random_chart::Call;
using random_chart::Dice;
using random_chart::Plan;
using random_chart::Style;

/// Makes most polled guards ask the host, in one of the ways that a list can follow or cannot.
void call_host_in_guards(Plan& plan, Dice& dice) {
  for (random_chart::TransitionPlan& transition : plan.transitions) {
    if (transition.options.always || !dice.chance(transition.options.on.text.empty() ? 85 : 20))
      continue;
    const char* form =
        dice.pick({"a()", "a()", "b()", "!often()", "a() || b()", "often() && a()", "({}) && a()",
                   "often() && ({}) && b()", "!(often() || a()) || b()", "a() ? {} : false"});
    transition.when =
        fmt::format(fmt::runtime(form), transition.when.empty() ? "true" : transition.when.c_str());
  }
}

enum class Way : std::uint8_t { plain, calling, walking };

/// A machine with callbacks that do something at random. Two of them with one seed do the same for
/// as long as their callbacks are called in the same order.
class Host {
 public:
  Host(const Plan& plan, fsm_chart chart, std::uint64_t seed, Way way)
      : plan_(plan), dice_(seed), way_(way) {
    const auto options = sized(
        fsm_machine_options{.seed = &seed,
                            .chart = chart,
                            .flags = way == Way::plain ? uint64_t{FSM_MACHINE_PLAIN_STEP} : 0});
    ok(fsm_create(&options, &machine_));
    for (const std::string& name : names(machine_, fsm_action_name, [&](int32_t*ids, int32_t room) {
           return fsm_actions(machine_, ids, room);
         })) {
      bind_guard(name);
      const int32_t action = fsm_action_id(machine_, name.c_str());
      ok(fsm_bind_action(machine_, name.c_str(), on_change, listener(FSM_VISIT_ACTION, action)));
    }
    // A machine takes other paths if only its leaves have hooks, or none has.
    const std::size_t hooked = dice_.pick<std::size_t>({0, 30, 100, 100});
    const bool hooks_parents = dice_.chance(50);
    for (const random_chart::StatePlan& state : plan.states) {
      const bool is_parent = fsm_state_children(machine_, this->state(state.name), nullptr, 0) > 0;
      if (state.kind > fsm::StateKind::final || (is_parent && !hooks_parents) ||
          !dice_.chance(hooked))
        continue;
      if (dice_.chance(50)) attach(state.name);
      while (dice_.chance(35)) listen(state.name);
      while (dice_.chance(30)) listen_to_changes(state.name);
    }
    if (dice_.chance(50)) ok(fsm_on_change(machine_, on_change, listener(FSM_VISIT_CHANGE, 0)));
  }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() { fsm_destroy(machine_); }

  /// All that the call did and how it ended, as text.
  std::string perform(const Call& call) {
    meddlings_left_ = 3;
    note_result(apply(call));
    return std::exchange(trace_, {});
  }
  void set(const std::string& variable, double value) {
    note_result(fsm_set(machine_, fsm_variable_id(machine_, variable.c_str()), value));
  }
  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t value = 0;
    fsm_hash(machine_, &value);
    return value;
  }

  std::size_t walked_steps = 0;
  std::size_t walked_visits = 0;

 private:
  struct User {
    Host* host;
    std::string name;
    std::size_t chance;
  };

  void* user(const std::string& name, std::size_t chance = 0) {
    return &users_.emplace_back(User{this, fmt::format("{}#{}", name, users_.size()), chance});
  }
  static int32_t run(void* user, const std::string& what) {
    const User& called = *static_cast<User*>(user);
    if (!called.host->meddle(called.name + what)) return -3;
    return called.host->dice_.chance(called.chance) ? 1 : 0;
  }
  static int32_t on_change(void* user, int32_t from, int32_t to, int32_t event) {
    return run(user, fmt::format("({},{},{})", from, to, event));
  }
  static int32_t on_update(void* user, double dt) { return run(user, fmt::format("~{}", dt)); }
  static int32_t reason(void* user) { return run(user, "?"); }
  static int32_t can_exit(void* user) { return run(user, "!"); }

  int32_t state(const std::string& name) const { return fsm_state_id(machine_, name.c_str()); }
  int32_t event(const std::string& name) const { return fsm_event_id(machine_, name.c_str()); }
  void bind_guard(const std::string& name) {
    ok(fsm_bind_guard(machine_, name.c_str(), on_change, user(name, name == "often" ? 85 : 8)));
  }
  void attach(const std::string& name) {
    const auto hooks = sized(fsm_hooks{.user = user(name, 60),
                                       .on_enter = on_change,
                                       .on_update = dice_.chance(70) ? on_update : nullptr,
                                       .reason = dice_.chance(50) ? reason : nullptr,
                                       .can_exit = dice_.chance(refusers_) ? can_exit : nullptr,
                                       .on_exit = on_change});
    ok(fsm_attach(machine_, state(name), &hooks));
    objects_[state(name)] = hooks.user;
  }
  void* listener(int32_t kind, int32_t subject) {
    return heard_[{kind, subject}].emplace_back(user("listener"));
  }
  void listen_to_changes(const std::string& name) {
    const int32_t id = state(name);
    ok(dice_.chance(50) ? fsm_on_enter(machine_, id, on_change, listener(FSM_VISIT_ENTRY, id))
                        : fsm_on_exit(machine_, id, on_change, listener(FSM_VISIT_EXIT, id)));
  }
  void listen(const std::string& name) {
    listeners_.push_back(ok(fsm_on_update(machine_, state(name), on_update, user(name))));
  }

  int32_t update(double dt) {
    if (way_ == Way::calling) return fsm_update(machine_, dt);
    return calm_update(machine_, dt, [&](const fsm_calm_step& step) {
      ++walked_steps;
      if (step.kind == FSM_CALM_GUARD) return on_change(step.user, step.from, step.to, FSM_NONE);
      return step.kind == FSM_CALM_REASON ? reason(step.user) : on_update(step.user, dt);
    });
  }

  int32_t fire(int32_t id) {
    if (way_ == Way::calling) return fsm_fire(machine_, id);
    const auto listeners = [&](const fsm_calm_visit& visit) -> std::vector<void*>& {
      return heard_[{visit.kind, visit.kind == FSM_VISIT_CHANGE ? 0 : visit.subject}];
    };
    const auto call = [&](const fsm_calm_route& route, const fsm_calm_visit& visit, bool listens) {
      ++walked_visits;
      void* user = visit.kind <= FSM_VISIT_ENTRY ? objects_[visit.subject] : nullptr;
      if (listens) user = listeners(visit).empty() ? nullptr : listeners(visit).front();
      return user != nullptr ? on_change(user, route.from, route.to, id) : 0;
    };
    return calm_fire(machine_, id, call,
                     [&](const fsm_calm_visit& visit) { return listeners(visit).size() > 1; });
  }

  int32_t apply(const Call& call) {
    const auto force = static_cast<int32_t>(call.force);
    switch (call.kind) {
      case Call::Kind::post_and_update:
        fsm_post(machine_, event(call.name), nullptr);
        return update(call.seconds);
      case Call::Kind::update: return update(call.seconds);
      case Call::Kind::fire: return fire(event(call.name));
      case Call::Kind::send:
        return fsm_send(machine_, event(call.name), call.seconds, "id", nullptr);
      case Call::Kind::cancel: return fsm_cancel(machine_, "id");
      case Call::Kind::change_state: return fsm_change_state(machine_, state(call.name), force);
      case Call::Kind::reenter: return fsm_reenter(machine_, state(call.name), force);
      case Call::Kind::push: return fsm_push(machine_, state(call.name), force);
      case Call::Kind::pop: return fsm_pop(machine_, force);
      case Call::Kind::revert: return fsm_revert(machine_, force);
      case Call::Kind::start: return fsm_start(machine_);
      case Call::Kind::stop: return fsm_stop(machine_);
      default: return fsm_clear_waiting(machine_);
    }
  }

  void note_result(int32_t result) {
    trace_ += fmt::format("-> {} {} ", result, result < FSM_NONE ? fsm_last_error() : "");
    note_queries();
  }
  void note_queries() {
    double in_state = 0;
    double clock = 0;
    double number = 0;
    ok(fsm_time_in_state(machine_, FSM_NONE, &in_state));
    ok(fsm_clock(machine_, &clock));
    trace_ += fmt::format("[{} {} {} {} {} {}]\n", fsm_current(machine_), fsm_previous(machine_),
                          in_state, clock, fsm_is_stepping(machine_),
                          fsm_event_number(machine_, nullptr, &number));
  }

  /// False for a callback that is to fail.
  bool meddle(const std::string& who) {
    trace_ += who + " ";
    if (dice_.chance(30)) note_queries();
    if (meddlings_left_ == 0 || !dice_.chance(rate_)) return true;
    --meddlings_left_;
    const std::string some = some_state();
    switch (dice_.below(14)) {
      case 0:
      case 1: return false;
      case 2: {
        const auto options = sized(fsm_transition_options{.when = "v0 <= 1"});
        note_result(
            fsm_add_transition(machine_, some.c_str(), nullptr, some_state().c_str(), &options));
        break;
      }
      case 3: set("v0", make_value(dice_, plan_.variables[0])); break;
      case 4: note_result(fsm_can_fire(machine_, event(dice_.pick(plan_.events)), nullptr)); break;
      case 5: listen_to_changes(dice_.chance(50) ? some : current_or(some)); break;
      case 6: listen(dice_.chance(50) ? some : current_or(some)); break;
      case 7:
        if (!listeners_.empty()) note_result(fsm_remove_listener(machine_, dice_.pick(listeners_)));
        break;
      case 8: attach(dice_.chance(50) ? some : current_or(some)); break;
      case 9: bind_guard(dice_.pick({"a", "b", "often"})); break;
      default: note_result(apply(make_call(dice_, plan_)));
    }
    return true;
  }
  std::string some_state() {
    const random_chart::StatePlan picked = dice_.pick(plan_.states);
    return picked.kind <= fsm::StateKind::final ? picked.name : plan_.states.front().name;
  }
  [[nodiscard]] std::string current_or(const std::string& other) const {
    const int32_t current = fsm_current(machine_);
    return current != FSM_NONE ? fsm_state_name(machine_, current) : other;
  }

  const Plan& plan_;
  Dice dice_;
  Way way_;
  std::size_t rate_ = dice_.pick<std::size_t>({2, 15});
  std::size_t refusers_ = dice_.pick<std::size_t>({0, 0, 30});
  int meddlings_left_ = 0;
  fsm_machine machine_ = 0;
  std::deque<User> users_;
  std::vector<int32_t> listeners_;
  std::map<int32_t, void*> objects_;
  std::map<std::pair<int32_t, int32_t>, std::vector<void*>> heard_;  // By a visit's fields.
  std::string trace_;
};

TEST(RandomCharts, WalkingTheCalmListMeetsThePlainStep) {
  std::size_t walked_steps = 0;
  std::size_t walked_visits = 0;
  random_chart::for_each_seed(250, [&](std::uint64_t seed) {
    Dice dice(seed + 7'000'000);
    const Style style = dice.pick({Style::polled, Style::guards, Style::full});
    Plan plan = make_plan(dice, style, 2 + dice.below(12));
    call_host_in_guards(plan, dice);
    SCOPED_TRACE(describe(plan));
    const std::string text = fsm::to_scxml(compile(plan));
    fsm_chart chart = 0;
    ok(fsm_chart_parse(text.data(), static_cast<int32_t>(text.size()), nullptr, nullptr, &chart));
    Host plain(plan, chart, seed, Way::plain);
    Host calling(plan, chart, seed, Way::calling);
    Host walking(plan, chart, seed, Way::walking);
    fsm_chart_destroy(chart);

    for (int turn = 0; turn < 120; ++turn) {
      if (dice.chance(15)) {
        const random_chart::VariablePlan variable = dice.pick(plan.variables);
        const double value = make_value(dice, variable);
        for (Host* each : {&plain, &calling, &walking}) each->set(variable.name, value);
      }
      Call call = make_call(dice, plan);
      if (dice.chance(seed % 2 == 0 ? 70 : 20))
        call = {.seconds = dice.pick({1.0 / 60, 0.125, 0.03, 0.0})};
      const std::string expected = plain.perform(call);
      ASSERT_EQ(calling.perform(call), expected) << turn << ": " << call.describe();
      ASSERT_EQ(walking.perform(call), expected) << turn << ": " << call.describe();
      if (turn % 20 == 19) {
        const std::uint64_t hash = plain.hash();
        ASSERT_EQ(calling.hash(), hash);
        ASSERT_EQ(walking.hash(), hash);
      }
    }
    EXPECT_EQ(plain.walked_steps + plain.walked_visits, 0);
    walked_visits += walking.walked_visits;
    walked_steps += walking.walked_steps;
  });
  EXPECT_GT(walked_steps, 0);
  EXPECT_GT(walked_visits, 0);
}

}  // namespace
}  // namespace capi_test
