#include "exec/filter/filter.hpp"

#include <algorithm>

#include "exec/filter/shared_tests.hpp"
#include "support/small_count.hpp"

namespace fsm::detail {

Filter::Filter(CrowdState& crowd, const WakeClauses& clauses, ColumnEvaluator& evaluator)
    : crowd_(crowd), evaluator_(evaluator) {
  if (!std::ranges::all_of(clauses, &std::vector<Clause>::empty)) plan(clauses);
  for_all_.reserve(bits_.numbers.size());
}

void Filter::plan(const WakeClauses& clauses) {
  const CompiledChart& chart = crowd_.chart;
  ranges_ = plan_range_filter(chart, clauses, crowd_.columns);
  const auto consider = [&](const std::vector<Check>& for_bits, RangeFilter ranges) {
    const std::size_t best = bits_.cost + ranges_.cost();
    if (ranges.cost() >= best) return;
    if (auto bits = plan_bit_filter(chart, for_bits, crowd_.columns, best - ranges.cost())) {
      bits_ = std::move(*bits);
      ranges_ = std::move(ranges);
    }
  };
  std::vector<Check> checks = to_checks(chart, clauses);
  consider(checks, {});

  const auto is_derived = [&](const Literal& literal) {
    return chart.programs.sources[literal.atom.source].kind == Source::Kind::derived;
  };
  const auto local = std::stable_partition(checks.begin(), checks.end(), [&](const Check& check) {
    return check.is_shared() || std::ranges::any_of(check.clause, is_derived);
  });
  if (local == checks.begin() || local == checks.end()) return;
  consider({checks.begin(), local},
           plan_range_filter(chart, by_leaf(chart, {local, checks.end()}), crowd_.columns));
}

std::size_t Filter::wake(Batch agents, Ticks clock, double dt, Alarms alarms,
                         std::uint32_t* found) {
  std::size_t count = 0;
  if (!bits_.uniform.empty() || !bits_.moving.empty())
    follow_shared(bits_, crowd_.chart, crowd_.columns, evaluator_, agents);
  agents.each_part(chunk_size, [&](Batch chunk) {
    // For so few, deciding costs less than filtering the chunk.
    constexpr std::uint32_t few = 64;
    const ChosenAgents* const chosen = crowd_.chosen_in(chunk);
    has_planes_ = chosen == nullptr || chosen->count_in(chunk) > std::min(few, chunk.size / 16);
    if (!has_planes_) {
      chosen->each_in(
          chunk, [&](std::size_t index) { found[count++] = static_cast<std::uint32_t>(index); });
      return;
    }
    only_ = chosen != nullptr ? chosen->groups() : nullptr;
    if (!bits_.factors.empty()) {
      evaluator_.look_ahead(clock, dt);
      crowd_.kernels.test_columns(bits_, clock, chunk);
      compare(chunk, found + count);
    }
    count += crowd_.kernels.wake({&ranges_, &bits_, bits_.factors, alarms, clock, only_}, chunk,
                                 found + count);
  });
  crowd_.woken += count;
  return count;
}

void Filter::prepare_to_decide(const Decisions& decisions) {
  if (bits_.factors.empty()) return;
  for (const Term& term : decisions.terms) {
    const auto found = bits_.atoms.find({term.source, term.low, term.low + term.width});
    if (found == bits_.atoms.end() && !term.is_padding()) return;
    term_planes_.push_back(term.is_padding() ? BitFilter::never_set : found->second);
  }
  decisions_ = &decisions;
}

void Filter::decide(std::span<const std::uint32_t> agents, const Move** moves) const noexcept {
  const std::size_t lanes = crowd_.chart.lane_count;
  const Decisions& decisions = *decisions_;
  const BitFilter::Plane* const term_planes = term_planes_.data();
  with_small_count<Decisions::max_terms>(decisions.width, [&](auto count) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const Node* const leaves = crowd_.columns.lane(lane);
      for (std::size_t i = 0; i < agents.size(); ++i) {
        const std::uint32_t index = agents[i];
        const std::uint64_t* const words = &bits_.planes[index % chunk_size / group_size];
        moves[i * lanes + lane] = &decisions.pick(leaves[index], count, [=](std::size_t term) {
          return (words[term_planes[term]] >> index % group_size & 1U) != 0;
        });
      }
    }
  });
}

/// Fills the planes of the bit filter's numbers. `spare` has room for a list.
void Filter::compare(Batch chunk, std::uint32_t* spare) {
  for_all_.clear();
  for (BitFilter::Number& number : bits_.numbers) {
    if (number.needed_by.empty() || number.chunks_for_all > 0) {
      number.chunks_for_all -= static_cast<int>(number.chunks_for_all > 0);
      for_all_.push_back(&number);
      continue;
    }
    const std::size_t count = crowd_.kernels.wake(
        {.bits = &bits_, .factors = number.needed_by, .only = only_}, chunk, spare);
    if (count * number.rows_per_gather > chunk.size) {
      // The next chunks are likely to be alike, so listing their agents would be in vain too.
      number.chunks_for_all = 16;
      for_all_.push_back(&number);
    } else if (count > 0) {
      compare_listed(number, Batch::of({spare, count}));
    }
  }
  if (for_all_.empty()) return;
  chunk.each_part(Batch::max_size, [&](Batch block) {
    evaluator_.begin(block);
    std::uint64_t* const planes = &bits_.planes[block.first % chunk_size / group_size];
    for (const BitFilter::Number* number : for_all_) {
      if (number->is_comparison) {
        evaluator_.test(number->expression, planes + number->comparisons[0].plane);
        continue;
      }
      const double* const values = evaluator_.evaluate_each(number->expression);
      for (const auto& [plane, op, constant] : number->comparisons)
        crowd_.kernels.compare(op, {values}, {nullptr, constant}, block.size, planes + plane);
    }
  });
}

void Filter::compare_listed(const BitFilter::Number& number, Batch agents) {
  for (const BitFilter::Comparison& comparison : number.comparisons)
    std::fill_n(&bits_.planes[comparison.plane], BitFilter::plane_words, 0);
  agents.each_part(Batch::max_size, [&](Batch part) {
    evaluator_.begin(part);
    const double* const values =
        number.is_comparison ? nullptr : evaluator_.evaluate_each(number.expression);
    for (const auto& [plane, op, constant] : number.comparisons) {
      BatchBits results{};
      if (number.is_comparison) {
        evaluator_.test(number.expression, results.data());
      } else {
        crowd_.kernels.compare(op, {values}, {nullptr, constant}, part.size, results.data());
      }
      each_set_bit(results, part.size, [&, own = &bits_.planes[plane]](std::size_t position) {
        const std::uint32_t place = part.list[position] % chunk_size;
        own[place / group_size] |= std::uint64_t{1} << place % group_size;
      });
    }
  });
}

}  // namespace fsm::detail
