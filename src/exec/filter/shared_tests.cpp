#include "exec/filter/shared_tests.hpp"

#include <algorithm>
#include <map>

#include "compile/derivations.hpp"
#include "compile/logic.hpp"
#include "exec/filter/bounds.hpp"
#include "expression/arithmetic.hpp"

namespace fsm::detail {

std::optional<BitFilter::Moving> as_moving(const CompiledChart& chart, const Operation& operation) {
  if (!is_comparison(operation.op)) return std::nullopt;
  for (const std::size_t side : {0, 1}) {
    const Operation& own = chart.operations[operation.operands.at(side)];
    const Expr bound = operation.operands.at(1 - side);
    const bool is_time = own.op == Op::time || own.op == Op::clock;
    if (own.is_uniform || !chart.operations[bound].is_uniform) continue;
    if (!is_time && own.op != Op::variable) continue;
    return BitFilter::Moving{{is_time ? Source::Kind::timer : Source::Kind::variable, own.subject},
                             side == 0 ? operation.op : mirrored(operation.op),
                             bound,
                             operation.operands[2]};
  }
  return std::nullopt;
}

void find_moving_tests(BitFilter& filter) {
  std::map<BitFilter::Plane, BitFilter::Moving*> by_plane;
  for (BitFilter::Moving& moving : filter.moving) by_plane[moving.plane] = &moving;
  const auto find_among = [&](auto& tests, auto place) {
    for (auto& test : tests) {
      const auto found = by_plane.find(test.plane);
      if (found != by_plane.end()) found->second->*place = &test;
    }
  };
  for (BitFilter::Reals& column : filter.reals) {
    for (auto* tests : {&column.at_least, &column.at_most, &column.between})
      find_among(*tests, &BitFilter::Moving::bounds);
  }
  for (BitFilter::Integers& column : filter.integers) {
    for (auto* tests : {&column.ranges, &column.before})
      find_among(*tests, &BitFilter::Moving::range);
  }
}

void follow_shared(BitFilter& filter, const CompiledChart& chart, const Columns& columns,
                   ColumnEvaluator& evaluator, Batch agents) {
  evaluator.begin({.first = agents.first, .size = 1});
  const auto value_of = [&](Expr uniform) {
    return uniform != no_expr ? evaluator.evaluate(uniform).all : 0;
  };
  for (const auto& [plane, atom] : filter.uniform) {
    const Source source = chart.programs.sources[atom.source];
    const std::int64_t key = key_of(source.kind == Source::Kind::variable
                                        ? columns.variable(source.index).get(0)
                                        : value_of(chart.programs.derivations[source.index]));
    const bool holds = key >= atom.low && key <= atom.high;
    std::fill_n(&filter.planes[plane], BitFilter::plane_words, holds ? ~std::uint64_t{0} : 0);
  }
  for (const BitFilter::Moving& test : filter.moving) {
    const bool is_time = test.source.kind == Source::Kind::timer;
    const Atom atom = keys_where(test.op == Op::not_equal ? Op::equal : test.op,
                                 value_of(test.bound), is_time, value_of(test.tolerance));
    if (is_time) {
      *test.range = moment_range(test.plane, atom);
    } else if (const VariableType type = columns.variable(test.source.index).type;
               test.bounds != nullptr) {
      *test.bounds = real_bounds(test.plane, atom, type == VariableType::float32);
    } else {
      *test.range = whole_range(test.plane, atom, type);
    }
  }
}

}  // namespace fsm::detail
