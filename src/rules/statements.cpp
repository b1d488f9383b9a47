#include "rules/statements.hpp"

#include <fsm/limits.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>

#include "expression/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/overloaded.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

void count_search(Progress& progress, std::size_t delayed_events) noexcept {
  progress.chained_events +=
      static_cast<std::uint32_t>(delayed_events / limits::searched_per_event);
}

void send(const Command::Send& send, const Context& context, Outbox outbox) {
  Lease record(outbox.store, outbox.store.acquire(PendingEvent::Kind::sent_by_chart, {send.event}));
  const Ticks wait = send.delay == no_expr ? 0 : evaluate_delay(send.delay, context);
  if (send.value != no_expr) record->data.assign(evaluate_data(send.value, context));
  for (const Command::Send::Param& param : send.params)
    record->data.add_field(param.name, evaluate_data(param.value, context));
  if (send.internal) {
    outbox.progress.internal.push(record);
  } else {
    send_later(context.agent, outbox.progress, record, wait, send.id);
  }
}

std::string to_log_text(Expr expression, const Context& context) {
  const CompiledChart& chart = context.agent.chart();
  const Operation& operation = chart.operations[expression];
  const Symbols& symbols = chart.definition.symbols();
  const double number = evaluate(expression, context);
  // A host call counts as a guard, unless it gives another number.
  if (operation.is_boolean && (number == 0 || number == 1)) return number == 1 ? "true" : "false";
  if (operation.is_symbol) return symbols.text_of(number);
  const SymbolName carried = operation.reads_event ? symbols.in_data(number) : SymbolName();
  return carried ? std::string(carried.text()) : format_number(number);
}

void log(const Command::Log& log, const Context& context, std::string& line) {
  line.clear();
  for (const auto& part : log.parts) {
    if (const Expr* value = std::get_if<Expr>(&part)) {
      line += to_log_text(*value, context);
    } else {
      line += std::get<std::string>(part);
    }
  }
  const FloatScope hosts(context.host_mode);
  context.host->log(line);
}

/// Gives `tell` their values, in the host's floating-point mode.
template <class Tell>
void hand_over(const std::vector<Command::Output>& outputs, const Context& context,
               const Tell& tell) {
  std::array<double, std::max(limits::call_arguments, limits::host_fields)>
      values;  // NOLINT(*-member-init)
  for (std::size_t i = 0; i < outputs.size(); ++i)
    values[i] = evaluate_data(outputs[i].value, context);
  const FloatScope hosts(context.host_mode);
  tell(Args({values.data(), outputs.size()}));
}

FSM_NOINLINE void execute_with_locals(const Routine& routine, Context context, Outbox outbox) {
  std::array<double, limits::locals> locals;  // NOLINT(*-member-init): `var` gives each a value.
  context.locals = locals.data();
  execute(routine, context, outbox);
}

}  // namespace

void execute(const Routine& routine, const Context& context, Outbox outbox) {
  if (context.locals == nullptr && context.agent.chart().local_count > 0)
    return execute_with_locals(routine, context, outbox);
  for (const Command& command : routine) execute(command, context, outbox);
}

void execute(const Command& command, const Context& context, Outbox outbox) {
  const Overloaded perform{
      [&](const Command::Assign& assign) {
        const double value = evaluate(assign.value, context);
        context.agent.set_value(assign.variable, value_to_store(command, value, context));
      },
      [&](const Command::Keep& keep) {
        const double value = evaluate(keep.value, context);
        context.local(index_of(keep.variable)) = value_to_store(command, value, context);
      },
      [&](const Command::Call& call) {
        hand_over(call.arguments, context,
                  [&](Args args) { context.host->act(call.action, args, context.change); });
      },
      [&](const Command::HostEvent& event) {
        hand_over(event.data, context,
                  [&](Args values) { context.host->receive(event, values, context.change); });
      },
      [&](const Command::Send& sending) { send(sending, context, outbox); },
      [&](const Command::Cancel& cancel) { cancel_delayed(context.agent, cancel.id, outbox); },
      [&](const Command::Log& logging) { log(logging, context, outbox.store.log_line); },
      [&](const Command::If& choice) {
        for (const Command::If::Branch& branch : choice.branches) {
          if (branch.condition == no_expr || truthy(evaluate(branch.condition, context)))
            return execute(branch.body, context, outbox);
        }
      }};
  std::visit(perform, command.what);
}

double value_to_store(const Command& assignment, double value, const Context& context) {
  const Command::Assign& assign = *assignment.assignment();
  if (std::isnan(value)) check_event_data(assign.value, context);
  if (const std::optional<double> stored = stored_as(assign.type, value)) return *stored;
  const Definition& definition = context.agent.chart().definition;
  throw Fault{cannot_store(definition.variables()[index_of(assign.variable)].name, value),
              assignment.line};
}

void raise_error(const CompiledChart& chart, Node state, const Fault& fault, Outbox outbox) {
  std::string message = chart.diagnose(state, fault.line, fault.cause).to_string();
  if (!outbox.progress.raises_errors) throw Error(ErrorCode::step_failed, message);
  Lease record(outbox.store, outbox.store.acquire(PendingEvent::Kind::error, {chart.error_event}));
  record->send_id = std::move(message);
  outbox.progress.internal.push(record);
}

void raise_done_events(const Agent& agent, const Vertex& final_state, Outbox outbox) {
  const std::vector<Vertex>& states = agent.chart().states;
  Node state = final_state.parent;
  do {
    Lease record(outbox.store, outbox.store.acquire(PendingEvent::Kind::sent_by_chart,
                                                    {states[state].done_event}));
    outbox.progress.internal.push(record);
    state = states[state].parent;
  } while (states[state].shape == Shape::parallel && agent.is_complete(state));
}

void send_later(Agent& agent, Progress& progress, Lease& record, Ticks delay, std::string_view id) {
  if (delay == 0) return progress.external.push(record);
  record->due = progress.moment + delay;
  if (id != record->send_id) record->send_id = id;
  PendingEvent** place = &agent.delayed;
  std::size_t count = 0;
  for (PendingEvent* pending = agent.delayed; pending != nullptr;
       pending = pending->next, ++count) {
    if (pending->due <= record->due) place = &pending->next;
  }
  count_search(progress, count);
  if (count >= limits::delayed_events) {
    // Events that multiply keep the list full, so this counts like a loop that had to be stopped.
    progress.chained_events += limits::settling_steps;
    fail(ErrorCode::limit, "at most {} delayed events can be outstanding", limits::delayed_events);
  }
  record->next = *place;
  *place = &record.keep();
}

void cancel_delayed(Agent& agent, std::string_view id, Outbox outbox) noexcept {
  if (id.empty()) return;
  std::size_t count = 0;
  outbox.store.release_if(agent.delayed, [&](const PendingEvent& pending) {
    ++count;
    return pending.send_id == id;
  });
  count_search(outbox.progress, count);
}

Halt next_timeout(const Agent& agent) noexcept {
  Halt first;
  if (!agent.is_running()) return first;
  // At one moment, immediate transitions come first, and then the ticks of outer states.
  const auto rank = [](const Halt& halt) {
    return std::tuple(halt.moment, halt.timeout->repeats, halt.timeout->source);
  };
  const auto consider = [&](Node node) {
    for (const Edge* edge : agent.chart().states[node].timeouts) {
      const Halt halt{edge->repeats ? agent.timer(edge->timer) : agent.due(*edge), edge};
      const bool is_to_come = edge->repeats || halt.moment > agent.clock;
      if (is_to_come && (first.timeout == nullptr || rank(halt) < rank(first))) first = halt;
    }
    return true;
  };
  consider(root);
  agent.each_active_below(root, consider);
  return first;
}

Trigger time_out(Agent& agent, const Edge& edge) noexcept {
  if (!edge.repeats) return {Trigger::Kind::immediate};
  agent.set_timer(edge.timer, later(agent.timer(edge.timer), -edge.delay));
  return Trigger::tick_of(edge);
}

void skip_past_ticks(Agent& agent, const Edge& edge) noexcept {
  const Ticks overdue = elapsed(agent.timer(edge.timer), agent.clock);
  if (edge.repeats && overdue >= 0)
    agent.set_timer(edge.timer, agent.clock - edge.delay - overdue % -edge.delay);
}

}  // namespace fsm::detail
