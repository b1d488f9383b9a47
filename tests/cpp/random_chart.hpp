// Random charts and random calls on them, from a seed, for property tests.
#pragma once

#include <fsm/fsm.hpp>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

namespace random_chart {

/// Unlike the standard distributions, this draws the same on every platform.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t bound) { return static_cast<std::size_t>(engine_() % bound); }
  bool chance(std::size_t percent) { return below(100) < percent; }
  template <class Item>
  Item pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }
  template <class Item>
  Item pick(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }

 private:
  std::mt19937_64 engine_;
};

/// FSM_PROPERTY_ROUNDS=n in the environment runs n times as many, and FSM_PROPERTY_SEED=n only one.
void for_each_seed(std::uint64_t count, const std::function<void(std::uint64_t)>& check);

enum class Style : std::uint8_t {
  polled,   ///< Only polled comparisons and timers.
  events,   ///< Only unguarded event transitions.
  guards,   ///< Both, with any guard, but no actions and no parallel regions.
  full,     ///< Everything. Loops are bounded by the variables `fuel` and `stamps`.
  busy,     ///< Everything, with much arithmetic in guards and in most states' update actions.
  runaway,  ///< Everything, with so much `fuel` that loops run into the limit.
};

struct StatePlan {
  std::string name{};
  int parent = -1;  ///< An index into Plan::states; -1 at the top level.
  fsm::StateKind kind = fsm::StateKind::normal;
  std::vector<std::string> initial{};
  std::vector<std::string> allow{};  ///< No list if empty.
  std::string enter_action{};
  std::string update_action{};
  std::string exit_action{};
  std::string exit_when{};
  fsm::Choose choose = fsm::Choose::initial;
  std::string score{};
  std::vector<std::string> defer{};
  std::vector<std::string> tags{};
};

struct TransitionPlan {
  fsm::Transition options;  ///< All but the guard.
  std::string when;
};

struct VariablePlan {
  std::string name;
  fsm::VariableType type;
  double initial;
};

struct Plan {
  std::vector<StatePlan> states;
  std::vector<TransitionPlan> transitions;
  std::vector<VariablePlan> variables;
  std::vector<std::string> events;
  /// If there are any, the chart also has constants, tables and the variable `kind`.
  std::vector<VariablePlan> shared;
};

[[nodiscard]] double make_threshold(Dice& dice);
[[nodiscard]] double make_delay(Dice& dice);
[[nodiscard]] Plan make_plan(Dice& dice, Style style, std::size_t states);

enum class Guards : std::uint8_t {
  plain,
  through_host,  ///< Every third begins with a call of `maybe()`.
};
[[nodiscard]] fsm::Chart compile(const Plan& plan, Guards guards = Guards::plain);
[[nodiscard]] std::string describe(const Plan& plan);

// For a plan with shared values, in random_values.cpp.
void plan_values(Dice& dice, Plan& plan);
void add_constants(fsm::FSMSystem& builder);
/// A constant, a shared number or the entry of a table.
[[nodiscard]] std::string named_number(Dice& dice);
[[nodiscard]] std::string symbol_comparison(Dice& dice);
[[nodiscard]] std::string symbol_statement(Dice& dice, const std::string& event);

/// A value that the variable can hold, mostly on or next to a threshold of the guards.
[[nodiscard]] double make_value(Dice& dice, const VariablePlan& variable);

/// A call that machines and crowds both have.
struct Call {
  enum class Kind : std::uint8_t {
    update,
    post_and_update,
    fire,
    send,
    cancel,
    change_state,
    reenter,
    push,
    pop,
    revert,
    start,
    stop,
    clear_waiting,
  };

  Kind kind = Kind::update;
  double seconds = 0;
  std::string name;  ///< Of the event or the state.
  std::string id;    ///< Of a delayed event.
  std::vector<fsm::Field> fields;
  double value = fsm::EventData::missing;
  fsm::Force force = fsm::Force::no;
  std::vector<std::pair<std::string, double>> shared;  ///< The host first sets all of these.

  [[nodiscard]] bool names_state() const {
    return kind >= Kind::change_state && kind <= Kind::push;
  }
  [[nodiscard]] fsm::EventData data() const;
  [[nodiscard]] std::string describe() const;
  template <class Host>
  void share_with(Host& host) const {
    for (const auto& [variable, number] : shared) host.set(variable, number);
  }
  /// Gives Outcome::ignored for the calls that have no outcome.
  fsm::Outcome apply(fsm::FSMSystem& machine) const;
  /// An update is for all agents, whatever `agents` says.
  void apply(fsm::Crowd& crowd, const fsm::Agents& agents) const;
};

[[nodiscard]] Call make_call(Dice& dice, const Plan& plan);

}  // namespace random_chart
