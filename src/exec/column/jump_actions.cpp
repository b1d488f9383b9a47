#include "exec/column/reactions.hpp"

#include <algorithm>
#include <array>

namespace fsm::detail {

Reactions::Reactions(CrowdState& crowd, WaveRunner& runner) noexcept
    : crowd_(crowd),
      runner_(runner),
      has_any_(crowd.chart.lane_count == 1 &&
               std::ranges::any_of(crowd.chart.edges, [](const Edge& edge) {
                 return edge.targets.empty() && (edge.wildcard || !edge.events.empty());
               })) {}

bool Reactions::begin(std::size_t count) {
  // For so few, the scalar executor is quicker.
  constexpr std::size_t few = 3;
  count_ = 0;
  if (count <= few || !has_any_) return false;
  handlers_.make_room(crowd_.slots.capacity());
  if (agents_.size() < count) {
    picked_.resize(2 * count);
    places_.resize(2 * count);
    agents_.resize(2 * count);
  }
  are_settled_ = true;
  return true;
}

void Reactions::pick(Indices agents, std::uint32_t first, const Move** moves) noexcept {
  const Move* const stay = crowd_.chart.programs.stays[root];
  const Columns& columns = crowd_.columns;
  const bool may_be_unusual = columns.may_have_apart() || columns.may_have_put_aside();
  Picked* out = &picked_[count_];
  bool are_settled = are_settled_;
  // With no branch that depends on the agent.
  for (std::uint32_t i = 0; i < agents.size(); ++i) {
    const Move* const move = moves[i];
    bool is_picked = move->kind == Move::Kind::route;
    is_picked &= move->route.entries.empty();
    if (may_be_unusual)
      is_picked &= !columns.is_apart(agents[i]) && !columns.has_put_aside(agents[i]);
    *out = {agents[i], first + i, move->route.edge};
    out += static_cast<std::size_t>(is_picked);
    are_settled &= move->is_settled || !is_picked;
    const std::array choices{move, stay};
    moves[i] = choices[static_cast<std::size_t>(is_picked)];
  }
  count_ = static_cast<std::size_t>(out - picked_.data());
  are_settled_ = are_settled;
}

void Reactions::gather_alike() noexcept {
  // Mostly there is one edge. Sorting costs more than a few rounds, and less than many.
  constexpr std::size_t most_rounds = 8;
  Picked* rest = picked_.data();
  Picked* const end = rest + count_;
  for (std::size_t round = 0; round < most_rounds && rest != end; ++round)
    rest = std::partition(rest, end,
                          [edge = rest->edge](const Picked& each) { return each.edge == edge; });
  std::ranges::sort(rest, end, {}, &Picked::edge);
}

void Reactions::take(const Events& events, const Frame& frame) {
  if (count_ == 0) return;
  crowd_.reports.disorder();
  gather_alike();
  const List agents(agents_.data(), count_);
  for (std::size_t i = 0; i < agents.size(); ++i) {
    agents[i] = picked_[i].index;
    places_[i] = picked_[i].place;
  }
  handlers_.begin(events, agents, places_.data());
  runner_.evaluator.read_handlers(handlers_, frame.until, frame.dt);
  for (const Picked *first = picked_.data(), *const last = first + count_; first != last;) {
    const Edge& edge = *first->edge;
    const Picked* const end =
        std::partition_point(first, last, [&](const Picked& each) { return each.edge == &edge; });
    runner_.actions.run(edge.action, edge.source,
                        agents.subspan(first - picked_.data(), end - first));
    first = end;
  }
  if (!are_settled_) {
    runner_.add_unsettled(agents, frame.until, [&](WaveMember& member, std::size_t position) {
      member.progress.event.data = events.of({member.index, places_[position]}).data;
    });
  }
  runner_.run_all(frame, WaveRunner::Begun::not_at_all);
  runner_.actions.throw_deferred();
}

}  // namespace fsm::detail
