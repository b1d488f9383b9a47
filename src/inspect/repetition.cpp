#include "inspect/repetition.hpp"

#include <algorithm>

namespace fsm::detail {

Repetition::Repetition(Explorer& explorer, const Edge& edge)
    : explorer_(explorer), chart_(explorer.agent().chart()), edge_(edge) {
  note(edge.action, true);
  // A state's own calls are seldom there to switch off the guard that led to it.
  const bool action_calls_host = calls_host_;
  if (const std::optional<Node> domain = domain_of(explorer.agent(), edge)) {
    for (const Entry& entry : explorer.plan(*domain, edge.targets).entries) note_entry(entry);
  }
  calls_host_ = action_calls_host;
}

void Repetition::note_entry(const Entry& entry) {
  const Vertex& state = chart_.states[entry.state];
  restarts_source_ |= entry.state == edge_.source;
  may_stall_ |= state.shape == Shape::final || (state.exit_when != no_expr && !edge_.force);
  if (entry.by_default) note(state.initial_action, true);
  for (const Routine& routine : state.on_enter) note(routine, true);
  for (const Routine& routine : state.on_exit) note(routine, true);
}

void Repetition::note(const Routine& routine, bool is_certain) {
  explorer_.spend(1 + 10 * routine.size());
  for (const Command& command : routine) {
    if (const Command::Assign* assign = command.assignment()) {
      assigned_.insert(index_of(assign->variable));
      uses_dt_ |= mentions(chart_, assign->value, [&](const Operation& operation) {
        explorer_.spend(1);
        return operation.op == Op::dt;
      });
    } else if (const auto* choice = std::get_if<Command::If>(&command.what)) {
      for (const Command::If::Branch& branch : choice->branches) note(branch.body, false);
    } else if (const auto* send = std::get_if<Command::Send>(&command.what)) {
      const Operation* delay = send->delay == no_expr ? nullptr : &chart_.operations[send->delay];
      if (delay == nullptr || (delay->op == Op::number && delay->number == 0)) {
        sent_.push_back({send->event, is_certain});
      }
    } else {
      calls_host_ |= std::holds_alternative<Command::Call>(command.what) ||
                     std::holds_alternative<Command::HostEvent>(command.what);
    }
  }
}

/// Whether the edge may be enabled in one round and not in the next.
bool Repetition::may_change(const Edge& edge, bool host_may_change) {
  if (edge.timer != no_timer && restarts_source_) return true;
  return mentions(chart_, edge.guard, [&](const Operation& operation) {
    explorer_.spend(1);
    switch (operation.op) {
      case Op::variable: return assigned_.contains(operation.subject);
      case Op::call: return host_may_change;
      case Op::in_state: return !edge_.targets.empty();
      case Op::time: return restarts_source_;
      case Op::dt:
      case Op::event_value:
      case Op::event_field:
      case Op::random: return true;
      default: return false;
    }
  });
}

/// Whether the search ends at this edge, and nothing has led elsewhere before.
template <class IsEnabled>
bool Repetition::is_found_again(Trigger trigger, const IsEnabled& is_enabled) {
  const auto leads_away = [&](Trigger first, const auto& is_supposed) {
    const auto found = explorer_.find(first, true, is_supposed).candidate;
    return found && found->domain && found->edge != &edge_;
  };
  const auto is_this_or_enabled = [&](const Edge& other) {
    return &other == &edge_ || is_enabled(other);
  };
  const auto may_be_answered = [&](const Sent& sent) {
    if (explorer_.is_exhausted()) return true;
    if (trigger.kind == Trigger::Kind::event && sent.event.id() == trigger.event) return false;
    return leads_away(Trigger::of(chart_, sent.event),
                      [](const Edge& other) { return !other.targets.empty(); });
  };
  if (may_stall_ || leads_away({Trigger::Kind::immediate}, is_enabled)) return false;
  if (std::ranges::any_of(sent_, may_be_answered)) return false;
  const auto found = explorer_.find(trigger, true, is_this_or_enabled).candidate;
  return found && found->edge == &edge_;
}

bool Repetition::is_polled_again() {
  return !may_change(edge_, calls_host_) &&
         is_found_again({Trigger::Kind::polled},
                        [&](const Edge& other) { return explorer_.implies(edge_, other); });
}

EventName Repetition::endless_event() {
  if (may_change(edge_, true)) return {};
  const auto may_become_enabled = [&](const Edge& other) {
    return explorer_.implies(edge_, other) || (other.guard != no_expr && may_change(other, true));
  };
  for (const auto& [event, is_certain] : sent_) {
    const Trigger trigger = Trigger::of(chart_, event);
    if (!is_certain || explorer_.is_exhausted() || !chart_.takes(edge_, trigger.event)) continue;
    if (is_found_again(trigger, may_become_enabled)) return event;
  }
  return {};
}

}  // namespace fsm::detail
