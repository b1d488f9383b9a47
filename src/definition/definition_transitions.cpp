#include <fsm/limits.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "definition/definition.hpp"
#include "support/fail.hpp"
#include "support/ids.hpp"
#include "support/text.hpp"
#include "support/time.hpp"

namespace fsm::detail {
namespace {

constexpr std::int32_t wildcard_trigger = -1;
constexpr std::int32_t polled_trigger = -2;
constexpr std::int32_t immediate_trigger = -3;

constexpr std::size_t most_warnings = 100;

template <class Visit>
void each_trigger(const Definition::Transition& transition, const Visit& visit) {
  for (const EventId event : transition.events) visit(static_cast<std::int32_t>(event));
  if (transition.wildcard) visit(wildcard_trigger);
  if (transition.polled) visit(polled_trigger);
  if (transition.is_immediate()) visit(immediate_trigger);
}

/// Why the transition is wrong in itself; empty if it is not.
std::string_view find_fault(const TransitionDef& transition) {
  if (transition.any && transition.to.size() > 1) {
    return "an any-state transition has one target at most";
  }
  if (transition.reenter && !transition.any) return "only an any-state transition can reenter";
  if (transition.after && transition.after_expr) {
    return "it has both a fixed delay and an expression for one";
  }
  if (transition.after && !to_delay(*transition.after)) {
    return "its delay must be between 0 seconds and 200 years";
  }
  if (transition.push && (transition.pop || transition.to.empty()))
    return transition.pop ? "it cannot both push and pop" : "a push needs a target";
  if (transition.pop && !transition.to.empty())
    return "a pop has no target: it goes back to what was suspended";
  const bool has_event = !transition.on.empty() && transition.on != polled_descriptor;
  if (transition.every && (has_event || transition.after || transition.after_expr))
    return "`every` is its trigger, so it can have no event and no other delay";
  if (const auto& every = transition.every;
      every && every->tree.op == Op::number && to_delay(every->tree.number).value_or(0) == 0)
    return bad_period;
  if (transition.rate && (has_event || transition.every))
    return "only a polled transition can have a rate";
  if (transition.on == unlisted_member) return unlisted_member;
  return {};
}

}  // namespace

/// `when && Math.random() < 1 - Math.exp(-rate * _dt)`
std::optional<Formula> guard_of(const TransitionDef& transition) {
  if (!transition.rate) return transition.when;
  const auto join = [](Op op, auto... operands) {
    return Expression{.op = op, .operands = {std::move(operands)...}};
  };
  const Expression one{.number = 1};
  const Expression expected = join(Op::multiply, transition.rate->tree, join(Op::dt));
  const Expression missed = join(Op::exp, join(Op::negate, expected));
  Expression guard = join(Op::less, join(Op::random), join(Op::subtract, one, missed));
  if (transition.when) guard = join(Op::logical_and, transition.when->tree, std::move(guard));
  return Formula{{}, std::move(guard), transition.rate->line};
}

TransitionId Definition::add_transition(TransitionDef transition) {
  if (const std::string_view fault = find_fault(transition); !fault.empty()) {
    fail(ErrorCode::invalid_argument, "{}: {}", describe(transition), fault);
  }
  check_source(transition);
  if (transition.every) transition.on.clear();
  if (transition.rate) transition.on = polled_descriptor;
  if (transitions_.size() >= limits::transitions) {
    fail(ErrorCode::limit, "a chart can have at most {} transitions", limits::transitions);
  }

  return atomically([&] {
    Transition added{std::move(transition)};
    const StateId source = added.from.empty() ? StateId::none : mention_state(added.from);
    for (const std::string& target : added.to) mention_state(target);
    read_descriptors(added);
    if (added.when) mention(added.when->tree);
    if (added.after_expr) mention(added.after_expr->tree);
    if (added.every) mention(added.every->tree);
    if (added.rate) mention(added.rate->tree);
    mention(added.action);
    check_not_repeated(source, added);

    const TransitionId id = next_transition_;
    next_transition_ = id_at<TransitionId>(index_of(id) + 1);
    const Transition& kept = transitions_.emplace(id, std::move(added)).first->second;
    states_[slot(source)].transitions.push_back(id);
    each_trigger(kept, [&](std::int32_t code) {
      triggers_.emplace(code, kept.is_guarded(), source, kept.any, id);
    });
    return id;
  });
}

void Definition::remove_transition(TransitionId id) noexcept {
  const auto found = transitions_.find(id);
  const Transition& transition = found->second;
  const StateId source{state_names_.find(transition.from).id};
  each_trigger(transition, [&](std::int32_t code) {
    triggers_.erase({code, transition.is_guarded(), source, transition.any, id});
  });
  std::erase(states_[slot(source)].transitions, id);
  transitions_.erase(found);
}

TransitionId Definition::existing(TransitionId id) const {
  if (transitions_.contains(id)) return id;
  fail(ErrorCode::invalid_argument, "there is no transition with the id {}", static_cast<int>(id));
}

void Definition::check_source(const TransitionDef& transition) const {
  const StateKind kind = state(find_state(transition.from)).kind;
  if (kind == StateKind::final || is_history(kind)) {
    fail(ErrorCode::edit_refused, "{}: a {} cannot have transitions", describe(transition),
         kind == StateKind::final ? "final state" : "history");
  }
}

void Definition::read_descriptors(Transition& transition) {
  for (std::string_view descriptor : split_words(transition.on)) {
    if (descriptor == polled_descriptor) {
      transition.polled = true;
    } else if (event_of_descriptor(descriptor).empty()) {
      transition.wildcard = true;
    } else {
      if (descriptor.ends_with(',')) {
        fail(ErrorCode::invalid_argument, "{}: events are separated by spaces, not commas",
             describe(transition));
      }
      descriptor = event_of_descriptor(descriptor);
      transition.events.push_back(add_event(descriptor));
      if (descriptor == "error") add_event(error_event);
    }
  }
}

void Definition::check_not_repeated(StateId source, const Transition& transition) {
  if (transition.is_guarded()) return;
  each_trigger(transition, [&](std::int32_t code) {
    const Trigger first{code, false, source, transition.any, TransitionId{0}};
    Trigger next_source = first;
    std::get<TransitionId>(next_source) = next_transition_;
    if (triggers_.lower_bound(first) == triggers_.lower_bound(next_source)) return;
    const bool is_in_file = !file().empty() || transition.line > 0;
    if (is_in_file && warnings_.size() >= most_warnings) return;

    const std::string trigger =
        code >= 0 ? quote(event_names_[index_of(code)].text) : std::string("the same trigger");
    std::string message = fmt::format("{}: there is already an unguarded transition on {}",
                                      describe(transition), trigger);
    if (!is_in_file) throw Error(ErrorCode::edit_refused, message);
    // A part has warned of its own repetitions.
    if (sources_.outermost(transition.line) == transition.line) {
      warn(transition.line, std::move(message));
    }
  });
}

void Definition::warn(int line, std::string message) {
  if (warnings_.size() < most_warnings) warnings_.push_back({file(), line, std::move(message)});
}

void Definition::warn_of_part(const Diagnostic& warning) {
  const auto is_same = [&](const Diagnostic& other) {
    return other.line == warning.line && other.file == warning.file;
  };
  if (warnings_.size() < most_warnings && std::ranges::none_of(warnings_, is_same)) {
    warnings_.push_back(warning);
  }
}

bool Definition::has_trigger(std::int32_t code) const {
  const auto found = triggers_.lower_bound({code, false, StateId::none, false, TransitionId{0}});
  return found != triggers_.end() && std::get<0>(*found) == code;
}

bool Definition::matches(std::string_view event) const {
  // No known event is longer.
  event = event.substr(0, done_event("").size() + limits::name_size + 1);
  for (std::size_t dot = event.find('.'); dot != std::string_view::npos;
       dot = event.find('.', dot + 1)) {
    const std::int32_t prefix = event_names_.find(event.substr(0, dot)).id;
    if (prefix >= 0 && has_trigger(prefix)) return true;
  }
  return has_trigger(wildcard_trigger);
}

bool Definition::listens_for(std::string_view event) const {
  const std::int32_t id = event_names_.find(event).id;
  return (id >= 0 && has_trigger(id)) || matches(event);
}

std::string Definition::describe(const TransitionDef& transition) const {
  const std::string source = path(transition.from);
  if (!transition.to.empty()) {
    return fmt::format("{}, transition to {}", source, fmt::join(transition.to, " and "));
  }
  if (transition.pop) return source + ", pop";
  if (transition.on.empty()) return source + ", transition without a target";
  return fmt::format("{}, transition on {}", source, transition.on);
}

}  // namespace fsm::detail
