#include "snapshot/waiting.hpp"

#include <vector>

namespace fsm::detail {
namespace {

template <class Visit>
void each_rival(const CompiledChart& chart, EdgeKey key, std::string_view event,
                const Visit& visit) {
  const EventName known(chart.definition.event_names().find(event));
  const EventId nearest = known ? known.id() : chart.prefix_of(event);
  const Vertex& source = chart.states[key.source];
  key.ordinal = 0;
  for (const Edge* edge :
       key.kind == EdgeKey::Kind::any_state ? source.any_state_edges : source.edges) {
    if ((!edge->targets.empty() || edge->manner == Manner::pop) &&
        EdgeKey::without_ordinal(*edge) == key && chart.takes(*edge, nearest))
      visit(*edge);
  }
}

}  // namespace

void write_waiting(Writer& out, const CompiledChart& chart, const PendingEvent& waiting) {
  std::uint32_t rivals = 0;
  if (waiting.edge == nullptr) {
    EdgeKey{waiting.source, chart.node_of(waiting.target), EdgeKey::Kind::direct_change,
            static_cast<std::uint32_t>(waiting.manner)}
        .write(out);
    out.number(rivals);
    return;
  }
  EdgeKey key = EdgeKey::without_ordinal(*waiting.edge);
  each_rival(chart, key, waiting.event.text(), [&](const Edge& rival) {
    ++rivals;
    if (rival.index < waiting.edge->index) ++key.ordinal;
  });
  key.write(out);
  out.number(rivals);
  const OldNames no_renames;
  each_rival(chart, key, waiting.event.text(), [&](const Edge& rival) {
    out.number(fingerprint_of(chart.definition, rival.id, no_renames));
  });
}

WaitingEdge find_waiting_edge(const CompiledChart& chart, const EdgeKey& key,
                              std::string_view event, SnapshotView saved_rivals,
                              const OldNames& old_names) {
  const std::size_t saved_count = saved_rivals.size() / sizeof(Fingerprint);
  const auto saved = [&](std::size_t i) { return load<Fingerprint>(saved_rivals.data(), i); };
  const auto current = [&](const Edge& rival) {
    return fingerprint_of(chart.definition, rival.id, old_names);
  };

  WaitingEdge in_place;
  std::size_t count = 0;
  bool are_equal = true;
  each_rival(chart, key, event, [&](const Edge& rival) {
    if (count == key.ordinal) in_place = {&rival, Counterpart::Kind::same};
    are_equal = are_equal && count < saved_count && current(rival) == saved(count);
    ++count;
  });
  if (saved_count == 0 || (are_equal && count == saved_count)) return in_place;
  if (key.ordinal >= saved_count) throw_damaged("a waiting transition is not among its like");

  std::vector<Fingerprint> before;
  for (std::size_t i = 0; i < saved_count; ++i) before.push_back(saved(i));
  std::vector<const Edge*> rivals;
  std::vector<Fingerprint> now;
  each_rival(chart, key, event, [&](const Edge& rival) {
    rivals.push_back(&rival);
    now.push_back(current(rival));
  });
  const Counterpart found = find_counterparts(before, now)[key.ordinal];
  return {found.is_found() ? rivals[found.index] : nullptr, found.kind};
}

}  // namespace fsm::detail
