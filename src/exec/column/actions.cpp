#include "exec/column/actions.hpp"

#include <algorithm>
#include <utility>

#include "expression/arithmetic.hpp"

namespace fsm::detail {

ColumnActions::ColumnActions(CrowdState& crowd, SingleStepper& single, Wave& wave,
                             ColumnEvaluator& evaluator)
    : crowd_(crowd), single_(single), wave_(wave), evaluator_(evaluator) {
  failed_.reserve(std::min(Batch::max_size, crowd.slots.capacity()));
  lists_.resize(crowd.chart.statement_depth);
}

WaveMember& ColumnActions::member_for(std::uint32_t index) {
  if (wave_.contains(index)) return wave_[index];
  WaveMember& added =
      wave_.add(crowd_.chart, index, evaluator_.clock(), {Trigger::Kind::immediate});
  added.progress.event.data = evaluator_.event_data(index);
  return added;
}

Context ColumnActions::context_of(std::uint32_t index, Ticks clock, const Change& change) noexcept {
  return {single_.seat(index, clock), &single_,        change,
          evaluator_.dt(index),       standard_floats, crowd_.columns.locals(index),
          crowd_.columns.stride()};
}

double ColumnActions::evaluate_alone(Expr expression, std::uint32_t index) {
  const WaveMember* const member = wave_.contains(index) ? &wave_[index] : nullptr;
  const EventData* const data =
      member != nullptr ? member->progress.event.data : evaluator_.event_data(index);
  const Change change{{}, {}, {}, *data};
  const Ticks clock = member != nullptr ? member->clock : evaluator_.clock();
  const double value = evaluate(expression, context_of(index, clock, change));
  single_.unseat();
  return value;
}

template <class Task>
bool ColumnActions::attempt(std::uint32_t index, Node state, const Task& task) noexcept {
  bool has_succeeded = false;
  defer_failure([&] {
    WaveMember& member = member_for(index);
    const Change change{{}, {}, {}, *member.progress.event.data};
    const Outbox outbox{member.progress, single_.store()};
    const Context context = context_of(index, member.clock, change);
    try {
      try {
        task(context, outbox);
        has_succeeded = true;
      } catch (const Fault& fault) {
        raise_error(crowd_.chart, state, fault, outbox);
      }
      single_.unseat();
    } catch (const std::exception& error) {
      single_.unseat();
      single_.note_failure(index, error);
    }
  });
  return has_succeeded;
}

template <class Visit>
void ColumnActions::each_passing(Expr guard, Batch agents, const Visit& visit) {
  std::size_t done = 0;
  agents.each_part(Batch::max_size, [&](Batch part) {
    BatchBits bits{};
    evaluator_.begin(part);
    evaluator_.test(guard, bits.data());
    evaluator_.finish();
    each_set_bit(bits, part.size, [&](std::size_t position) { visit(done + position); });
    done += part.size;
  });
}

std::size_t ColumnActions::test(Expr guard, List agents) {
  if (guard == no_expr || agents.empty()) return agents.size();
  const Operation& operation = crowd_.chart.operations[guard];
  if (operation.is_eager) {
    std::size_t yes = 0;
    each_passing(guard, Batch::of(agents),
                 [&](std::size_t position) { std::swap(agents[yes++], agents[position]); });
    return yes;
  }
  if (operation.op != Op::logical_and && operation.op != Op::logical_or) {
    return keep_first(agents,
                      [&](std::uint32_t index) { return truthy(evaluate_alone(guard, index)); });
  }
  // Only those that the first operand leaves undecided draw for the second.
  const std::size_t yes = test(operation.operands[0], agents);
  return operation.op == Op::logical_and ? test(operation.operands[1], agents.first(yes))
                                         : yes + test(operation.operands[1], agents.subspan(yes));
}

void ColumnActions::run(const Routine& routine, Node state, Batch agents) {
  state_ = state;
  agents.each_part(Batch::max_size, [&](Batch part) {
    failed_.clear();
    run_block(routine, part, 0);
  });
}

/// A failing statement abandons the rest of its block.
Batch ColumnActions::without_failed(Batch agents, std::size_t depth) {
  evaluator_.finish();
  std::ranges::sort(failed_);
  const List unfailed(lists_[depth].unfailed);
  std::size_t count = 0;
  for (std::size_t i = 0; i < agents.size; ++i) {
    if (!std::ranges::binary_search(failed_, agents[i])) unfailed[count++] = agents[i];
  }
  return Batch::of(unfailed.first(count));
}

void ColumnActions::run_block(const Routine& routine, Batch agents, std::size_t depth) {
  bool has_begun = false;
  std::size_t known_failures = failed_.size();
  for (const Command& command : routine) {
    if (std::exchange(known_failures, failed_.size()) != failed_.size()) {
      agents = without_failed(agents, depth);
      has_begun = false;
    }
    if (agents.size == 0) break;

    const Command::Assign* assignment = command.assignment();
    if (assignment != nullptr && crowd_.chart.operations[assignment->value].is_eager) {
      if (!std::exchange(has_begun, true)) evaluator_.begin(agents);
      assign(command, agents);
    } else if (const auto* choice = std::get_if<Command::If>(&command.what)) {
      evaluator_.finish();
      branch(*choice, agents, depth);
      has_begun = false;
    } else if (!report(command, agents, has_begun)) {
      evaluator_.finish();
      has_begun = false;
      const auto perform = [&](const Context& context, Outbox outbox) {
        execute(command, context, outbox);
      };
      for (std::size_t i = 0; i < agents.size; ++i) {
        if (!attempt(agents[i], state_, perform)) failed_.push_back(agents[i]);
      }
    }
  }
  evaluator_.finish();
}

void ColumnActions::assign(const Command& command, Batch agents) {
  const Command::Assign& assign = *command.assignment();
  const VariableColumn& column = crowd_.columns.variable(index_of(assign.variable));
  const Values values = evaluator_.evaluate(assign.value);
  evaluator_.forget(assign.variable);
  if (!assign.may_fail || crowd_.kernels.are_storable(assign.type, values, agents.size))
    return crowd_.kernels.store(column, agents, values);

  evaluator_.finish();
  for (std::size_t i = 0; i < agents.size; ++i) {
    const auto store = [&](const Context& context, Outbox) {
      column.set(agents[i], value_to_store(command, values[i], context));
    };
    if (!attempt(agents[i], state_, store)) failed_.push_back(agents[i]);
  }
}

void ColumnActions::branch(const Command::If& choice, Batch agents, std::size_t depth) {
  List rest = List(lists_[depth].branching).first(agents.size);
  const Command::If::Branch& first = choice.branches.front();
  if (choice.branches.size() == 1 && first.condition != no_expr &&
      crowd_.chart.operations[first.condition].is_eager) {
    // The others need not be listed.
    std::size_t taken = 0;
    each_passing(first.condition, agents,
                 [&](std::size_t position) { rest[taken++] = agents[position]; });
    return run_block(first.body, Batch::of(rest.first(taken)), depth + 1);
  }
  for (std::size_t i = 0; i < agents.size; ++i) rest[i] = agents[i];
  for (const Command::If::Branch& branch : choice.branches) {
    const std::size_t taken = test(branch.condition, rest);
    run_block(branch.body, Batch::of(rest.first(taken)), depth + 1);
    rest = rest.subspan(taken);
  }
}

template <class Row, class Id>
bool ColumnActions::report(ValuedRows<Row>& rows, Id subject,
                           const std::vector<Command::Output>& outputs, Batch agents,
                           bool& has_begun) {
  const CompiledChart& chart = crowd_.chart;
  const auto is_eager = [&](Command::Output each) { return chart.operations[each.value].is_eager; };
  if (!std::ranges::all_of(outputs, is_eager)) return false;
  if (!outputs.empty() && !std::exchange(has_begun, true)) evaluator_.begin(agents);
  defer_failure([&] {
    const IdMaker id_of = crowd_.slots.ids();
    const typename ValuedRows<Row>::Room room = rows.add(agents.size, outputs.size());
    for (std::size_t i = 0; i < agents.size; ++i)
      room.rows[i] = {id_of(agents[i]), agents[i], subject};
    const std::size_t width = rows.width();
    for (const Command::Output& output : outputs) {
      const double* const values = evaluator_.evaluate_each(output.value);
      double* const column = room.values + output.place;
      if (chart.operations[output.value].is_symbol) {
        const Symbols& symbols = chart.definition.symbols();
        for (std::size_t i = 0; i < agents.size; ++i)
          column[i * width] = symbols.as_data(values[i]);
      } else {
        for (std::size_t i = 0; i < agents.size; ++i) column[i * width] = values[i];
      }
    }
  });
  return true;
}

bool ColumnActions::report(const Command& command, Batch agents, bool& has_begun) {
  if (const auto* call = std::get_if<Command::Call>(&command.what))
    return report(crowd_.reports.actions, call->action, call->arguments, agents, has_begun);
  const auto* sent = std::get_if<Command::HostEvent>(&command.what);
  return sent != nullptr &&
         report(crowd_.reports.events, sent->event.id(), sent->data, agents, has_begun);
}

void ColumnActions::measure(Expr expression, List agents, double* values) {
  if (crowd_.chart.operations[expression].is_eager) {
    Batch::of(agents).each_part(Batch::max_size, [&](Batch part) {
      evaluator_.begin(part);
      values = std::copy_n(evaluator_.evaluate_each(expression), part.size, values);
      evaluator_.finish();
    });
    return;
  }
  for (const std::uint32_t index : agents) *values++ = evaluate_alone(expression, index);
}

void ColumnActions::draw_delay(const Edge& edge, Indices agents) {
  Ticks* const due = crowd_.columns.timer(edge.timer);
  const Ticks* const entered = crowd_.columns.timer(crowd_.chart.states[edge.source].timer);
  const auto draw_alone = [&](std::uint32_t index, const double* seconds) {
    due[index] = never;
    attempt(index, edge.source, [&](const Context& context, Outbox) {
      const double value = seconds != nullptr ? *seconds : evaluate(edge.after_expr, context);
      due[index] = later(entered[index], delay_of(edge.after_expr, value, context));
    });
  };
  if (!crowd_.chart.operations[edge.after_expr].is_eager) {
    for (const std::uint32_t index : agents) draw_alone(index, nullptr);
    return;
  }
  Batch::of(agents).each_part(Batch::max_size, [&](Batch part) {
    evaluator_.begin(part);
    const double* const seconds = evaluator_.evaluate_each(edge.after_expr);
    evaluator_.finish();
    for (std::size_t i = 0; i < part.size; ++i) {
      if (const std::optional<Ticks> delay = to_delay(seconds[i])) {
        due[part.list[i]] = later(entered[part.list[i]], *delay);
      } else {
        draw_alone(part.list[i], &seconds[i]);
      }
    }
  });
}

void ColumnActions::complete(const Vertex& final_state, List agents) {
  for (const std::uint32_t index : agents) {
    attempt(index, root, [&](const Context& context, Outbox outbox) {
      raise_done_events(context.agent, final_state, outbox);
    });
  }
}

}  // namespace fsm::detail
