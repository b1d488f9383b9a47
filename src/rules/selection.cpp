#include "rules/selection.hpp"

#include <algorithm>
#include <utility>

namespace fsm::detail {

Selection::Selection(const CompiledChart& chart)
    : guards_(2 * chart.edges.size()),
      consents_(chart.states.size()),
      offered_(chart.edges.size()) {
  legs_.reserve(chart.lane_count);
}

void Selection::clear() noexcept {
  legs_.clear();
  ++number_;
}

void Selection::add(const CompiledChart& chart, const Candidate& candidate, const Route* route) {
  if (candidate.edge != nullptr && is_repeat(*candidate.edge)) return;

  if (candidate.domain) {
    // Each domain holds the leaf that found it, and the leaves come in document order. So the kept
    // domains that overlap this one are the last few.
    const auto conflicts = [&](const Leg& kept) {
      return kept.candidate.domain && (chart.contains(*kept.candidate.domain, *candidate.domain) ||
                                       chart.contains(*candidate.domain, *kept.candidate.domain));
    };
    auto rivals = legs_.end();
    for (; rivals != legs_.begin(); --rivals) {
      const Leg& kept = rivals[-1];
      if (!kept.candidate.domain) continue;
      if (!conflicts(kept)) break;
      const Node source = kept.candidate.source;
      if (source == candidate.source || !chart.contains(source, candidate.source)) return;
    }
    legs_.erase(std::remove_if(rivals, legs_.end(), conflicts), legs_.end());
  }
  Leg& leg = legs_.emplace_back();
  leg.candidate = candidate;
  if (route != nullptr) leg.route = *route;
}

}  // namespace fsm::detail
