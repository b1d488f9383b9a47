#include "inspect/trace/reasons.hpp"

#include <algorithm>
#include <utility>

#include "inspect/explain.hpp"

namespace fsm::detail {
namespace {

// Work is counted in tests of one guard.
constexpr std::int64_t first_allowance = 20'000'000;
constexpr std::int64_t allowance_per_record = 200;
constexpr std::int64_t work_per_line = 20;

constexpr std::size_t most_remembered = 8;
constexpr std::size_t most_sets_of_states = 4096;

}  // namespace

Reasons::Reasons(const TraceHead& head, Replay& replay, Keep keep)
    : head_(head), replay_(replay), keep_(std::move(keep)), allowance_(first_allowance) {}

std::size_t Reasons::find(const TraceRecord* record) {
  if (record != nullptr) allowance_ += allowance_per_record;
  if (record != nullptr && (record->leaves || record->changes_pending())) current_.reset();
  if (!replay_.fits_chart() || allowance_ < 0) {
    current_.reset();
    return keep_({{.text = replay_.fits_chart()
                               ? "there are too many transitions to explain every moment"
                               : "the chart was edited after this moment, so it has no reasons"}});
  }
  if (current_ && holds(*current_)) return current_->number;

  const Agent& agent = replay_.agent();
  if (agent.waiting != nullptr || agent.has_put_aside())
    return current_.emplace(explain_now()).number;
  if (by_states_.size() > most_sets_of_states) by_states_.clear();
  std::vector<Known>& remembered = by_states_[{agent.nodes().begin(), agent.nodes().end()}];
  for (const Known& known : remembered) {
    if (holds(known)) return current_.emplace(known).number;
  }
  if (remembered.size() == most_remembered) remembered.erase(remembered.begin());
  return current_.emplace(remembered.emplace_back(explain_now())).number;
}

std::optional<Ticks> Reasons::next_change(Ticks from, Ticks until) {
  const auto holds_at = [&](Ticks time) {
    replay_.set_time(time);
    return holds(*current_);
  };
  if (!current_ || until <= from || holds_at(until)) return std::nullopt;
  // Most delays end on a frame, and so on the next record.
  if (holds_at(until - 1)) from = until - 1;
  while (until - from > 1) {
    const Ticks middle = from + (until - from) / 2;
    (holds_at(middle) ? from : until) = middle;
  }
  replay_.set_time(until);
  return until;
}

bool Reasons::holds(const Known& known) {
  allowance_ -= static_cast<std::int64_t>(known.grounds.size());
  return known.grounds.hold_for(replay_.agent());
}

Reasons::Known Reasons::explain_now() {
  const Agent& agent = replay_.agent();
  const auto has_can_exit = [&](StateId state) {
    return std::ranges::binary_search(head_.with_can_exit, agent.chart().node_of(state));
  };
  Known known;
  const std::vector<Explanation> lines = explain_on_grounds(agent, has_can_exit, known.grounds);
  allowance_ -= std::ssize(lines) * (work_per_line + agent.chart().lane_count);
  known.number = keep_(lines);
  return known;
}

}  // namespace fsm::detail
