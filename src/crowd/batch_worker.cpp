#include "crowd/batch_worker.hpp"

#include <algorithm>
#include <utility>

#include "expression/arithmetic.hpp"
#include "step/evaluate.hpp"

namespace fsm::detail {
namespace {

std::vector<Node> find_acting_states(const CompiledChart& chart) {
  std::vector<Node> acting;
  for (std::size_t node = 0; chart.shortcuts.acts_in_batches && node < chart.states.size();
       ++node) {
    const Vertex& state = chart.states[node];
    if (!state.on_update.empty() && !state.is_top_final())
      acting.push_back(static_cast<Node>(node));
  }
  return acting;
}

std::size_t depth_of(const Routine& routine) {
  std::size_t inner = 0;
  for (const Command& command : routine) {
    const auto* choice = std::get_if<Command::If>(&command.what);
    if (choice == nullptr) continue;
    for (const Command::If::Branch& branch : choice->branches)
      inner = std::max(inner, depth_of(branch.body));
  }
  return inner + 1;
}

}  // namespace

BatchWorker::BatchWorker(const CompiledChart& chart, const Roster& roster, Columns& columns,
                         const Kernels& kernels, Reports& reports,
                         const std::optional<Sieve>& sieve)
    : chart_(chart),
      roster_(roster),
      columns_(columns),
      kernels_(kernels),
      reports_(reports),
      acting_states_(find_acting_states(chart)),
      evaluator_(chart, columns, kernels,
                 chart.shortcuts.acts_in_batches || !chart.shortcuts.derivations.empty() ||
                     (sieve && !sieve->numbers.empty())),
      actors_(chart, columns, kernels, acting_states_.size()),
      derivers_(chart, columns, kernels, chart.shortcuts.derivations.size() / 2 + 1) {
  std::size_t depth = 0;
  for (const Node state : acting_states_) {
    for (const Routine& routine : chart.states[state].on_update)
      depth = std::max(depth, depth_of(routine));
  }
  lists_.resize(depth);
}

void BatchWorker::derive(Batch chunk, Ticks clock, double dt) {
  const std::vector<Derivation>& derivations = chart_.shortcuts.derivations;
  evaluator_.set_time(clock, dt);
  derivers_.begin(chunk);

  for (auto first = derivations.begin(); first != derivations.end();) {
    const auto last = std::find_if(first, derivations.end(), [&](const Derivation& next) {
      return next.state != first->state;
    });
    derivers_.agents_in(first->state).each_part(Batch::max_size, [&](Batch batch) {
      evaluator_.begin(batch);
      for (const Derivation& derivation : std::span(first, last)) {
        const Values values = evaluator_.evaluate(derivation.expression);
        double* const slot = columns_.derived(derivation.slot);
        if (batch.list == nullptr) {
          kernels_.store({VariableType::number, slot},
                         Batch::range(batch.first % chunk_size, batch.size), values);
        } else {
          for (std::size_t i = 0; i < batch.size; ++i) slot[batch.list[i] % chunk_size] = values[i];
        }
      }
    });
    first = last;
  }
}

void BatchWorker::compare(const Sieve& sieve, Batch chunk, Ticks clock, double dt) {
  evaluator_.set_time(clock, dt);
  chunk.each_part(Batch::max_size, [&](Batch block) {
    evaluator_.begin(block);
    std::uint64_t* const planes = &sieve.planes[block.first % chunk_size / group_size];
    for (const Sieve::Number& number : sieve.numbers) compare(number, block, planes);
  });
}

void BatchWorker::compare(const Sieve::Number& number, Batch block, std::uint64_t* planes) {
  const auto [kind, index] = number.source;
  const auto derivation = [&, slot = index] {
    return chart_.shortcuts.derivations[slot].expression;
  };
  if (number.is_comparison)
    return evaluator_.test(derivation(), planes + number.comparisons[0].plane);
  const double* const values = kind == Source::Kind::variable
                                   ? evaluator_.variable(index)
                                   : evaluator_.evaluate_each(derivation());
  for (const auto& [plane, op, constant] : number.comparisons)
    kernels_.compare(op, {values}, {nullptr, constant}, block.size, planes + plane);
}

void BatchWorker::act(Batch chunk, Ticks clock, double dt) {
  evaluator_.set_time(clock, dt);
  actors_.begin(chunk);

  for (const Node state : acting_states_) {
    state_ = state;
    actors_.agents_in(state).each_part(Batch::max_size, [&](Batch batch) {
      for (const Routine& routine : chart_.states[state].on_update) {
        failed_.clear();
        run(routine, batch, 0);
      }
    });
  }
}

void BatchWorker::run(const Routine& routine, Batch batch, std::size_t depth) {
  bool has_begun = false;
  for (const Command& command : routine) {
    if (!failed_.empty()) {
      // The evaluator must be done with a list before it is rewritten.
      evaluator_.finish();
      batch = without_failed(batch, depth);
      has_begun = false;
    }
    if (batch.size == 0) return;
    if (const auto* assignment = std::get_if<Command::Assign>(&command.what)) {
      if (!std::exchange(has_begun, true)) evaluator_.begin(batch);
      assign(*assignment, command.line, batch);
    } else if (const auto* choice = std::get_if<Command::If>(&command.what)) {
      branch(*choice, batch, depth);
      has_begun = false;
    } else {
      report(std::get<Command::Call>(command.what).action, batch);
    }
  }
  evaluator_.finish();
}

void BatchWorker::assign(const Command::Assign& assign, int line, Batch batch) {
  const VariableColumn& column = columns_.variable(index_of(assign.variable));
  const Values values = evaluator_.evaluate(assign.value);
  evaluator_.forget(assign.variable);
  if (assign.type != VariableType::int32) {
    kernels_.store(column, batch, values);
    return;
  }
  for (std::size_t i = 0; i < batch.size; ++i) {
    if (const std::optional<double> stored = stored_as(assign.type, values[i])) {
      static_cast<std::int32_t*>(column.data)[batch[i]] = static_cast<std::int32_t>(*stored);
      continue;
    }
    const std::string cause =
        cannot_store(chart_.definition.variables()[index_of(assign.variable)].name, values[i]);
    reports_.begin_pass(false);
    reports_.failures.add() = {roster_.ids()(batch[i]),
                               chart_.diagnose(state_, line, cause).to_string()};
    failed_.insert(std::ranges::upper_bound(failed_, batch[i]), batch[i]);
  }
}

void BatchWorker::branch(const Command::If& choice, Batch batch, std::size_t depth) {
  Lists& lists = lists_[depth];
  for (const Command::If::Branch& branch : choice.branches) {
    if (branch.condition == no_expr) {
      run(branch.body, batch, depth + 1);
      return;
    }
    evaluator_.begin(batch);
    const Values condition = evaluator_.evaluate(branch.condition);
    evaluator_.finish();
    std::size_t taken = 0;
    std::size_t rest = 0;
    for (std::size_t i = 0; i < batch.size; ++i) {
      lists.taken[taken] = lists.rest[rest] = batch[i];
      taken += static_cast<std::size_t>(truthy(condition[i]));
      rest = i + 1 - taken;
    }
    run(branch.body, Batch::of(std::span(lists.taken).first(taken)), depth + 1);
    batch = Batch::of(std::span(lists.rest).first(rest));
  }
}

void BatchWorker::report(ActionId action, Batch batch) {
  reports_.begin_pass(false);
  const IdMaker id_of = roster_.ids();
  AgentAction* row = reports_.actions.make_room(batch.size);
  for (std::size_t i = 0; i < batch.size; ++i) *row++ = {id_of(batch[i]), batch[i], action};
  reports_.actions.keep_until(row);
}

/// A failing statement abandons the rest of its block.
Batch BatchWorker::without_failed(Batch batch, std::size_t depth) {
  auto& alive = lists_[depth].alive;
  std::size_t count = 0;
  for (std::size_t i = 0; i < batch.size; ++i) {
    if (!std::ranges::binary_search(failed_, batch[i])) alive[count++] = batch[i];
  }
  return Batch::of(std::span(alive).first(count));
}

}  // namespace fsm::detail
