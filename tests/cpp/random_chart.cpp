#include "random_chart.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <set>

namespace random_chart {
namespace {

using fsm::StateKind;
using fsm::VariableType;

constexpr int root = -1;

/// The parts in braces are evaluated in order, which function arguments are not.
std::string cat(std::initializer_list<std::string> parts) {
  return fmt::format("{}", fmt::join(parts.begin(), parts.end(), ""));
}

bool is_history(const StatePlan& state) {
  return state.kind == StateKind::shallow_history || state.kind == StateKind::deep_history;
}

/// Writes the expressions and statements of a plan whose states and variables are settled.
class Writer {
 public:
  Writer(Dice& dice, const Plan& plan, std::size_t inputs)
      : dice_(dice), plan_(plan), inputs_(inputs) {}

  std::string comparison() {
    if (uses_value(12)) return symbol_comparison(dice_);
    if (uses_value(12)) return cat({named_number(dice_), relation(), threshold()});
    const VariablePlan& variable = input();
    if (variable.type == VariableType::boolean) return cat({dice_.pick({"", "!"}), variable.name});
    if (dice_.chance(15)) return cat({threshold(), relation(), variable.name});
    return cat({variable.name, relation(), threshold()});
  }

  std::string condition(int depth = 2) {
    if (may_draw_ && dice_.chance(4))
      return cat({dice_.pick({"Math.random()", "Math.random()", "Random.range(0, 2)",
                              "Random.exponential(1)", "Random.normal(1, v0)"}),
                  " < ", dice_.pick({"0.1", "0.5", "v0"})});
    if (dice_.chance(1)) return cat({"Math.pow(2, ", input().name, ") > 1"});
    switch (dice_.below(depth > 0 ? 14 : 8)) {
      case 0: return cat({number(depth), relation(), number(0)});
      case 1: return cat({"In('", state(), "')"});
      case 2:
        return cat({dice_.pick({"_time", "_time", "_clock"}), relation(),
                    uses_value(40) ? named_number(dice_) : delay()});
      case 8:
      case 9:
      case 10: return cat({"(", condition(depth - 1), " && ", condition(depth - 1), ")"});
      case 11:
      case 12: return cat({"(", condition(depth - 1), " || ", condition(depth - 1), ")"});
      case 13: return cat({"!(", condition(depth - 1), ")"});
      default: return comparison();
    }
  }

  std::string number(int depth) {
    if (has_local_ && dice_.chance(40)) return "d";
    switch (dice_.below(depth > 0 ? 11 : 6)) {
      case 0: return cat({"(", threshold(), ")"});
      case 1:
        return dice_.pick({may_draw_ ? "Math.random()" : "_dt", "_time", "_clock", "_dt",
                           "_event.data", "_event.data.n"});
      case 6:
      case 7:
        return cat({"(", number(depth - 1),
                    dice_.chance(85) ? dice_.pick({" + ", " - ", " * ", " / ", " % "})
                                     : dice_.pick({" & ", " | ", " ^ ", " << ", " >> ", " >>> "}),
                    number(depth - 1), ")"});
      case 8:
        return cat({"Math.",
                    dice_.pick({"abs", "floor", "ceil", "round", "sqrt", "trunc", "sign", "exp",
                                "log", "sin", "cos"}),
                    "(", number(depth - 1), ")"});
      case 9:
        return cat({dice_.pick({"Math.min(", "Math.max(", "Math.pow(", "Math.atan2(", "Math.hypot(",
                                may_draw_ ? "Random.range(" : "Math.min("}),
                    number(0), ", ", number(0), ")"});
      case 10: return cat({"(", condition(0), " ? ", number(0), " : ", number(0), ")"});
      default: return input().name;
    }
  }

  std::string block() {
    if (!has_local_ && dice_.chance(15)) return with_local([&] { return block(); });
    return dice_.chance(60) ? statement() : cat({statement(), "; ", block()});
  }

  /// Without events, logs, or random draws that a condition may skip: a crowd runs it in batches.
  std::string arithmetic(int depth = 2) {
    may_draw_ = false;
    if (!has_local_ && dice_.chance(25)) return with_local([&] { return arithmetic(depth); });
    std::string text;
    for (std::size_t count = 1 + dice_.below(3); count > 0; --count) {
      if (depth > 0 && dice_.chance(25)) {
        text += cat({"if (", dice_.chance(30) ? "Math.random() < 0.5" : condition(1), ") { ",
                     arithmetic(depth - 1), " }"});
        if (dice_.chance(40))
          text += cat({" else if (", condition(0), ") { ", arithmetic(0), " }"});
        if (dice_.chance(40)) text += cat({" else { ", arithmetic(depth - 1), " }"});
        text += '\n';
      } else if (dice_.chance(15)) {
        text += host_call() + "; ";
      } else if (dice_.chance(25)) {
        text +=
            cat({input().name,
                 " += Math.floor(3 * Math.random()) - Math.pow(Math.round(Math.random()), 2); "});
      } else {
        text += assignment() + "; ";
      }
      may_draw_ = false;
    }
    may_draw_ = true;
    return text;
  }

  std::string arithmetic_guard() {
    if (dice_.chance(20))
      return cat(
          {condition(0), " && Math.random() < 0.2", dice_.chance(30) ? " && " + condition(1) : ""});
    if (dice_.chance(15)) return cat({"Math.abs(", input().name, ")", relation(), threshold()});
    if (dice_.chance(15)) return cat({input().name, relation(), input().name});
    return cat({number(2), relation(), dice_.chance(50) ? threshold() : number(1)});
  }

 private:
  std::string statement() {
    if (uses_value(15)) return symbol_statement(dice_, event());
    switch (dice_.below(13)) {
      case 12: return cat({"if (fuel > 0) { fuel--; send('", event(), "') }"});
      case 0: return host_call();
      case 1: return cat({"log('x=' + ", number(0), ")"});
      case 2: return cat({"if (fuel > 0) { fuel--; raise('", event(), "', ", number(0), ") }"});
      case 3:
      case 4:
        return cat({"if (stamps > 0) { stamps--; send('", event(), "', ", delay(), ", ", id(),
                    ", {n: ", number(0), "}) }"});
      case 5: return cat({"cancel(", id(), ")"});
      case 6:
        return cat({"if (", condition(1), ") { ", assignment(), " } else { ", assignment(), " }"});
      default: return assignment();
    }
  }

  std::string host_call() {
    switch (dice_.below(6)) {
      case 0: return cat({"ping(", number(1), ")"});
      case 1: return cat({"pong(", number(0), ", ", condition(1), ", 'tag')"});
      case 2: return cat({"send_host('told', ", number(1), ")"});
      case 3:
        return cat({"send_host('shown', {", dice_.pick({"n", "m"}), ": ", number(0), ", k: 1})"});
      default: return dice_.pick({"ping()", "pong()"});
    }
  }

  template <class Rest>
  std::string with_local(const Rest& rest) {
    std::string text = cat({"var d = ", number(1), "; "});
    has_local_ = true;
    text += rest();
    has_local_ = false;
    return text;
  }

  std::string assignment() {
    if (has_local_ && dice_.chance(20)) return "d += " + number(1);
    const VariablePlan& variable = input();
    if (variable.type == VariableType::boolean) return cat({variable.name, " = ", condition(1)});
    if (variable.type == VariableType::int32 && dice_.chance(85)) {  // The rest tend to fail.
      return cat({variable.name, dice_.pick({"++", "--", " = 1"})});
    }
    return cat({variable.name, dice_.pick({" = ", " = ", " += ", " -= ", " *= "}), number(1)});
  }

  std::string state() {
    const StatePlan& chosen = plan_.states[dice_.below(plan_.states.size())];
    return is_history(chosen) ? state() : chosen.name;
  }
  const VariablePlan& input() { return plan_.variables[dice_.below(inputs_)]; }
  std::string event() { return dice_.pick(plan_.events); }
  std::string id() { return dice_.pick({"'a'", "'b'"}); }
  bool uses_value(std::size_t percent) { return !plan_.shared.empty() && dice_.chance(percent); }
  std::string threshold() {
    return uses_value(40) ? named_number(dice_) : fmt::format("{}", make_threshold(dice_));
  }
  std::string delay() { return fmt::format("{}", make_delay(dice_)); }
  std::string relation() {
    return dice_.pick({" < ", " <= ", " > ", " >= ", " < ", " > ", " == ", " != "});
  }

  Dice& dice_;
  const Plan& plan_;
  std::size_t inputs_;
  bool may_draw_ = true;
  bool has_local_ = false;
};

class Planner {
 public:
  Planner(Dice& dice, Style style)
      : dice_(dice),
        style_(style),
        is_full_(style >= Style::full),
        inputs_(1 + dice.below(dice.chance(80) ? 4 : 10)),
        writer_(dice, plan_, inputs_) {}

  Plan make(std::size_t states) {
    plan_.events = {"go", "hit", "hit.hard", "rest", "turn"};
    add_variables();
    add_states(states);
    for (int state = 0; state < size(); ++state) furnish(state);
    for (int state = root; state < size(); ++state) add_transitions(state);
    return plan_;
  }

 private:
  /// A feature is in some charts only, so that each also occurs without the others.
  std::size_t rate(std::size_t percent) { return dice_.chance(50) ? percent : 0; }
  [[nodiscard]] int size() const { return static_cast<int>(plan_.states.size()); }
  StatePlan& at(int state) { return plan_.states[static_cast<std::size_t>(state)]; }

  bool is_within(int state, int ancestor) {
    while (state != root && state != ancestor) state = at(state).parent;
    return state == ancestor;
  }

  /// The descendants that can be active.
  std::vector<int> beneath(int ancestor) {
    std::vector<int> found;
    for (int state = ancestor + 1; state < size(); ++state) {
      if (!is_history(at(state)) && is_within(state, ancestor)) found.push_back(state);
    }
    return found;
  }

  bool in_different_regions(int a, int b) {
    if (is_within(a, b) || is_within(b, a)) return false;
    while (!is_within(b, a)) a = at(a).parent;
    return a != root && at(a).kind == StateKind::parallel;
  }

  void add_variables() {
    const auto any_type = [&] {
      return dice_.pick({VariableType::number, VariableType::float32, VariableType::float32,
                         VariableType::int32, VariableType::boolean});
    };
    const bool mixed = dice_.chance(60);
    const VariableType common = any_type();
    for (std::size_t i = 0; i < inputs_; ++i) {
      plan_.variables.push_back({fmt::format("v{}", i), mixed ? any_type() : common,
                                 static_cast<double>(dice_.below(2))});
    }
    if (dice_.chance(40)) plan_values(dice_, plan_);
    if (!is_full_) return;
    plan_.variables.push_back(
        {"fuel", VariableType::number, style_ == Style::runaway ? 12'000.0 : 12});
    plan_.variables.push_back({"stamps", VariableType::int32, 12});
  }

  void add_states(std::size_t count) {
    const std::size_t nesting = dice_.pick<std::size_t>({0, 40, 70, 90});
    const std::size_t parallels = is_full_ ? rate(25) : 0;
    finals_ = rate(is_full_ ? 15 : 3);
    std::vector<int> parents;
    while (plan_.states.size() < count) {
      StatePlan state{.name = fmt::format("S{}", size())};
      if (!parents.empty() && dice_.chance(nesting)) state.parent = dice_.pick(parents);
      const bool is_region = state.parent != root && at(state.parent).kind == StateKind::parallel;
      if (dice_.chance(parallels)) {
        state.kind = StateKind::parallel;
      } else if (size() > 0 && !is_region && dice_.chance(finals_)) {
        state.kind = StateKind::final;
      }
      const int added = size();
      plan_.states.push_back(state);
      if (state.kind == StateKind::normal && dice_.chance(50)) parents.push_back(added);
      if (state.kind == StateKind::parallel) add_regions(added, parents);
    }

    const std::size_t histories = rate(is_full_ || style_ == Style::guards ? 50 : 0);
    for (int state = size() - 1; state >= 0; --state) {
      if (beneath(state).empty() || !dice_.chance(histories)) continue;
      plan_.states.push_back(
          {.name = fmt::format("H{}", state),
           .parent = state,
           .kind = dice_.pick({StateKind::shallow_history, StateKind::deep_history})});
    }
  }

  void add_regions(int parallel, std::vector<int>& parents) {
    parents.push_back(parallel);
    for (int i = 0; i < 2; ++i) {
      const int region = size();
      parents.push_back(region);
      plan_.states.push_back({.name = fmt::format("S{}", region), .parent = parallel});
      for (std::size_t leaves = dice_.below(3); leaves > 0; --leaves) {
        plan_.states.push_back({.name = fmt::format("S{}", size()), .parent = region});
      }
      if (size() > region + 1 && dice_.chance(4 * finals_)) {
        plan_.states.push_back(
            {.name = fmt::format("S{}", size()), .parent = region, .kind = StateKind::final});
      }
    }
  }

  void furnish(int index) {
    StatePlan& state = at(index);
    const std::vector<int> candidates = beneath(is_history(state) ? state.parent : index);
    if (!candidates.empty() && state.kind != StateKind::parallel && dice_.chance(30)) {
      const int initial = dice_.pick(candidates);
      if (state.kind != StateKind::shallow_history || at(initial).parent == state.parent) {
        state.initial = {at(initial).name};
      }
    }
    if (!is_full_ || is_history(state)) return;
    if (dice_.chance(actions_)) state.enter_action = writer_.block();
    if (dice_.chance(actions_)) state.exit_action = writer_.block();
    furnish_choice(index);
    if (dice_.chance(deferrals_)) state.defer = {dice_.chance(90) ? dice_.pick(plan_.events) : "*"};
    if (dice_.chance(20)) state.tags = {dice_.pick({"red", "blue"})};
    if (state.kind == StateKind::final) return;
    if (style_ == Style::busy) {
      if (dice_.chance(70)) state.update_action = writer_.arithmetic();
    } else if (dice_.chance(update_actions_)) {
      state.update_action = writer_.block();
    }
    if (dice_.chance(refusals_)) {
      state.exit_when = dice_.chance(50) ? "_time >= 0.25" : writer_.condition(1);
    }
    if (dice_.chance(5)) state.allow = {at(dice_.pick(beneath(root))).name};
  }

  void furnish_choice(int index) {
    StatePlan& state = at(index);
    if (state.kind == StateKind::normal && dice_.chance(choices_))
      state.choose = dice_.pick({fsm::Choose::best, fsm::Choose::weighted});
    if (state.parent != root && at(state.parent).choose != fsm::Choose::initial && dice_.chance(80))
      state.score = dice_.chance(40) ? dice_.pick({"1", "2.5"}) : writer_.number(1);
  }

  void add_transitions(int from) {
    if (from != root && (is_history(at(from)) || at(from).kind == StateKind::final)) return;
    const bool is_leaf = from != root && beneath(from).empty();
    const std::size_t count = is_leaf ? 1 + dice_.below(4) : dice_.below(3);
    for (std::size_t i = 0; i < count; ++i) {
      if (from != root || dice_.chance(30)) add_transition(from, false);
      if (!is_leaf && dice_.chance(any_state_)) add_transition(from, true);
    }
  }

  void add_transition(int from, bool any) {
    TransitionPlan transition;
    fsm::Transition& options = transition.options;
    if (from != root) options.from = at(from).name;
    options.any = any;
    options.reenter = any && dice_.chance(25);
    options.internal = !any && from != root && dice_.chance(15);
    options.force = dice_.chance(refusals_);
    if (!is_full_ || dice_.chance(88)) options.to = targets(from, any);
    options.push = !options.to.texts.empty() && dice_.chance(pushes_);
    options.pop = !options.push && dice_.chance(pushes_ / 2);
    if (options.pop) options.to = {};
    options.reenter = options.reenter && !options.to.texts.empty();

    std::string action = is_full_ && dice_.chance(actions_) ? writer_.block() : "";
    if (is_full_ && dice_.chance(self_driven_)) {
      make_self_driven(transition);
      action = action.empty() ? "fuel--" : "fuel--; " + action;
    } else if (dice_.chance(repeats_)) {
      options.every = fsm::Seconds(dice_.pick({0.1, 0.25, 0.3, 1.0}));
      if (dice_.chance(50)) transition.when = writer_.condition(1);
    } else if (style_ == Style::events || (style_ != Style::polled && dice_.chance(45))) {
      if (!make_evented(transition, from)) return;
    } else {
      make_polled(transition);
    }
    options.action = action;
    plan_.transitions.push_back(transition);
  }

  /// False if it would repeat an unguarded one.
  bool make_evented(TransitionPlan& transition, int from) {
    fsm::Transition& options = transition.options;
    options.on = dice_.pick(plan_.events);
    if (style_ != Style::events && dice_.chance(40)) transition.when = writer_.condition();
    if (style_ != Style::events && dice_.chance(5)) options.after = fsm::Seconds(0.25);
    return !transition.when.empty() ||
           unguarded_.insert(fmt::format("{} {} {}", from, options.any, options.on.text)).second;
  }

  void add_delay(fsm::Transition& options) {
    if (is_full_ && dice_.chance(30)) {
      options.after_expr = dice_.pick({"Math.random()", "0.1 + fuel % 3 / 8", "0.5", "0.2 + v0"});
    } else if (!plan_.shared.empty() && dice_.chance(20)) {
      options.after_expr = "3 * TENTH";
    } else {
      options.after = fsm::Seconds(make_delay(dice_));
    }
  }

  void make_self_driven(TransitionPlan& transition) {
    fsm::Transition& options = transition.options;
    options.always = dice_.chance(60);
    if (!options.always) options.on = dice_.pick({"*", "done.state", "done.state", "error"});
    if (options.always && dice_.chance(40)) add_delay(options);
    const bool is_timed = options.after || !options.after_expr.empty();
    transition.when =
        is_timed && dice_.chance(70) ? "fuel > 0" : cat({"fuel > 0 && ", writer_.condition(1)});
  }

  void make_polled(TransitionPlan& transition) {
    if (dice_.chance(rates_)) {
      transition.options.rate = dice_.pick({"0.5", "4", "v0"});
      if (dice_.chance(60)) return;
    }
    const bool is_timed = dice_.chance(timers_);
    if (is_timed) add_delay(transition.options);
    if (is_timed && dice_.chance(70)) return;
    if (style_ == Style::busy && dice_.chance(60)) {
      transition.when = writer_.arithmetic_guard();
    } else if (style_ != Style::polled) {
      transition.when = writer_.condition();
    } else if (dice_.chance(conjunctions_)) {
      transition.when = cat({writer_.comparison(), " && ", writer_.comparison()});
    } else {
      transition.when = writer_.comparison();
    }
  }

  std::vector<std::string> targets(int from, bool any) {
    const bool is_near = from != root && dice_.chance(60);
    const int target = is_near ? dice_.pick(beneath(at(from).parent))
                               : static_cast<int>(dice_.below(plan_.states.size()));
    if (any && in_different_regions(from, target)) return targets(from, any);
    const int second = dice_.pick(beneath(root));
    if (!any && !is_history(at(target)) && in_different_regions(target, second)) {
      return {at(target).name, at(second).name};
    }
    return {at(target).name};
  }

  Dice& dice_;
  Style style_;
  bool is_full_;
  std::size_t inputs_;
  Plan plan_;
  Writer writer_;
  std::set<std::string> unguarded_;
  // In percent.
  std::size_t finals_ = 0;
  std::size_t actions_ = rate(35);
  std::size_t update_actions_ = rate(30);
  std::size_t refusals_ = is_full_ ? rate(25) : 0;
  std::size_t any_state_ = rate(60);
  std::size_t self_driven_ = style_ == Style::runaway ? 40 : rate(15);
  std::size_t timers_ = dice_.chance(80) ? 30 : 0;
  std::size_t conjunctions_ = rate(35);
  std::size_t choices_ = is_full_ ? rate(50) : 0;
  std::size_t pushes_ = is_full_ ? rate(25) : 0;
  std::size_t deferrals_ = is_full_ ? rate(20) : 0;
  std::size_t repeats_ = is_full_ ? rate(10) : 0;
  std::size_t rates_ = is_full_ ? rate(15) : 0;
};

}  // namespace

void for_each_seed(std::uint64_t count, const std::function<void(std::uint64_t)>& check) {
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs.
  const char* only = std::getenv("FSM_PROPERTY_SEED");
  const char* rounds = std::getenv("FSM_PROPERTY_ROUNDS");
  // NOLINTEND(concurrency-mt-unsafe)
  const std::uint64_t first = only != nullptr ? std::stoull(only) : 0;
  if (rounds != nullptr) count *= std::stoull(rounds);
  if (only != nullptr) count = 1;
  for (std::uint64_t seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    ASSERT_NO_THROW(check(seed));
  }
}

double make_threshold(Dice& dice) {
  if (dice.chance(5)) return dice.pick({16777217.0, 2147483647.0, -2147483648.0, 1e-42, 1e300});
  return dice.pick({-3.0, -0.1, 0.0, 0.1, 1.0, 2.5, 10.0});
}

double make_delay(Dice& dice) {
  return dice.chance(4) ? dice.pick({0.0, 4e6}) : dice.pick({0.05, 0.1, 0.25, 0.3, 1.0, 2.0, 10.0});
}

Plan make_plan(Dice& dice, Style style, std::size_t states) {
  return Planner(dice, style).make(states);
}

fsm::Chart compile(const Plan& plan, Guards guards) {
  fsm::FSMSystem builder;
  for (const std::string& event : plan.events) builder.add_event(event);
  if (!plan.shared.empty()) add_constants(builder);
  for (const auto& [name, type, initial] : plan.variables)
    builder.add_variable(name, initial, type);
  for (const auto& [name, type, initial] : plan.shared) builder.add_shared(name, initial, type);
  for (const StatePlan& state : plan.states) {
    fsm::StateOptions options{.kind = state.kind,
                              .initial = state.initial,
                              .enter_action = state.enter_action,
                              .update_action = state.update_action,
                              .exit_action = state.exit_action,
                              .exit_when = state.exit_when,
                              .choose = state.choose,
                              .score = state.score,
                              .defer = state.defer,
                              .tags = state.tags};
    if (state.parent != root) {
      options.parent = plan.states[static_cast<std::size_t>(state.parent)].name;
    }
    if (!state.allow.empty()) options.allow = fsm::Labels(state.allow);
    builder.add_state(state.name, options);
  }
  for (std::size_t count = 0; auto [options, when] : plan.transitions) {
    if (guards == Guards::through_host && ++count % 3 == 0)
      when = when.empty() ? "maybe()" : cat({"maybe() && (", when, ")"});
    options.when = when;
    builder.add_transition(options);
  }
  return builder.chart();
}

std::string describe(const Plan& plan) {
  std::string text;
  for (const auto& [name, type, initial] : plan.variables) {
    text += fmt::format("{} = {}, type {}\n", name, initial, static_cast<int>(type));
  }
  for (const StatePlan& state : plan.states) {
    text += fmt::format(
        "{} in {}, kind {}, initial {}, allow {}, enter [{}], update [{}], exit [{}], exit when "
        "[{}], choose {}, score [{}], defer {}\n",
        state.name, state.parent, static_cast<int>(state.kind), state.initial, state.allow,
        state.enter_action, state.update_action, state.exit_action, state.exit_when,
        static_cast<int>(state.choose), state.score, state.defer);
  }
  for (const auto& [options, when] : plan.transitions) {
    text +=
        fmt::format("{} -> {} on [{}] when [{}] after [{}] do [{}]{}{}{}{}{}", options.from.text,
                    options.to.texts, options.on.text, when,
                    options.after ? fmt::to_string(options.after->count())
                                  : std::get<std::string>(options.after_expr.part()),
                    std::get<std::string>(options.action.part()), options.always ? " always" : "",
                    options.any ? " any" : "", options.reenter ? " reenter" : "",
                    options.force ? " force" : "", options.internal ? " internal" : "");
    text += fmt::format("{}{} every {} rate [{}]\n", options.push ? " push" : "",
                        options.pop ? " pop" : "", options.every.value_or(fsm::Seconds(0)).count(),
                        std::get<std::string>(options.rate.part()));
  }
  return text;
}

}  // namespace random_chart
