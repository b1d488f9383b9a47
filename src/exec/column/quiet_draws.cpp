#include "exec/column/quiet_draws.hpp"

#include <algorithm>
#include <utility>

#include "support/random.hpp"

namespace fsm::detail {
namespace {

std::vector<DrawingLeaves> find_runs(const CompiledChart& chart) {
  constexpr std::size_t most_runs = 24;
  constexpr std::uint16_t most_draws = 256;
  const std::vector<std::uint64_t>& advances = chart.programs.quiet_draws;
  std::vector<DrawingLeaves> runs;
  std::uint64_t last = 0;
  for (std::size_t node = 1; node < advances.size(); ++node) {
    const Vertex& state = chart.states[node];
    if (!state.is_leaf() || state.lane != chart.programs.drawing_lane) continue;
    const bool goes_on = std::exchange(last, advances[node]) == advances[node];
    if (last == 0) continue;
    if (!goes_on) {
      std::uint16_t draws = 1;
      while (draws < most_draws && skipped(0, draws) != last) ++draws;
      if (draws == most_draws || runs.size() == most_runs) return {};
      runs.push_back({static_cast<Node>(node), 0, draws});
    }
    runs.back().size = static_cast<Node>(node + 1 - runs.back().first);
  }
  return runs;
}

}  // namespace

QuietDraws::QuietDraws(CrowdState& crowd, ColumnEvaluator& evaluator)
    : crowd_(crowd),
      evaluator_(evaluator),
      groups_(crowd, crowd.chart.programs.conditional_draws.size()),
      runs_(find_runs(crowd.chart)) {}

void QuietDraws::make(Batch chunk, std::span<const std::uint32_t> woken, const Frame& frame) {
  const Programs& programs = crowd_.chart.programs;
  if (programs.quiet_draws.empty() && programs.conditional_draws.empty()) return;
  std::uint64_t* const streams = crowd_.columns.random();
  woken_streams_.resize(std::min(chunk_size, crowd_.slots.capacity()));
  for (std::size_t i = 0; i < woken.size(); ++i) woken_streams_[i] = streams[woken[i]];

  if (!programs.quiet_draws.empty()) {
    const Node* const leaves = crowd_.columns.lane(programs.drawing_lane);
    const std::uint64_t* const advances = programs.quiet_draws.data();
    const auto skip = [=](std::size_t index) { streams[index] += advances[leaves[index]]; };
    if (const ChosenAgents* chosen = crowd_.chosen_in(chunk)) {
      chosen->each_in(chunk, skip);
    } else if (!runs_.empty()) {
      crowd_.kernels.skip_draws(streams, leaves, runs_, chunk);
    } else {
      for (std::size_t index = chunk.first, end = index + chunk.size; index < end; ++index)
        skip(index);
    }
  }
  groups_.begin(chunk);
  evaluator_.read_columns(frame.until, frame.dt);
  for (const ConditionalDraws& draws : programs.conditional_draws) make(draws, frame.until);

  for (std::size_t i = 0; i < woken.size(); ++i) streams[woken[i]] = woken_streams_[i];
}

void QuietDraws::make(const ConditionalDraws& draws, Ticks clock) {
  const Edge& edge = *draws.edge;
  std::uint64_t* const streams = crowd_.columns.random();
  const Ticks* const moments = edge.timer != no_timer ? crowd_.columns.timer(edge.timer) : nullptr;
  const auto is_tried = [&](std::uint32_t index) {
    if (edge.source == root && !crowd_.is_running(index)) return false;
    return moments == nullptr || elapsed(moments[index], clock) >= edge.delay;
  };
  groups_.agents_in(edge.source).each_part(Batch::max_size, [&](Batch part) {
    BatchBits holds;
    holds.fill(~std::uint64_t{0});
    if (draws.condition != no_expr) {
      evaluator_.begin(part);
      evaluator_.test(draws.condition, holds.data());
    }
    each_set_bit(holds, part.size, [&, advance = draws.advance](std::size_t position) {
      const std::uint32_t index = part[position];
      streams[index] += advance & -static_cast<std::uint64_t>(is_tried(index));
    });
  });
}

}  // namespace fsm::detail
