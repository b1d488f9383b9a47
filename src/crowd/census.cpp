#include "crowd/census.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace fsm::detail {
namespace {

void check_length(std::size_t length, const AgentSlots& slots) {
  if (length == slots.capacity()) return;
  fail(ErrorCode::invalid_argument, "the array has {} elements, but {} is the crowd's capacity",
       length, slots.capacity());
}

template <class Row, class Write>
Report<Row> written(Rows<Row>& rows, std::size_t count, const Write& write) {
  rows.clear();
  Row* const first = rows.make_room(count);
  write(std::span(first, count));
  rows.keep_until(first + count);
  return rows.report();
}

}  // namespace

Census::Census(const CrowdState& crowd) : crowd_(crowd) {
  bool has_timers = true;
  for (const Vertex& state : crowd.chart.states) {
    has_ids_in_order_ &= state.name.id() == static_cast<StateId>(ids_.size() - 1);
    has_timers &= !state.is_leaf() || state.timer < crowd.chart.observed_timers;
    ids_.push_back(state.name.id());
    timers_.push_back(state.is_leaf() ? state.timer : 0);
  }
  if (!has_timers) timers_.clear();
}

Report<AgentId> Census::agents() {
  return lists_.make(root, [&](Rows<AgentId>& list) {
    AgentId* out = list.make_room(crowd_.slots.living().size());
    crowd_.slots.living().each(
        [&, id_of = crowd_.slots.ids()](std::uint32_t index) { *out++ = id_of(index); });
    list.keep_until(out);
  });
}

Report<AgentId> Census::agents_in(Node state) {
  const Vertex& vertex = crowd_.chart.states[state];
  return lists_.make(state, [&](Rows<AgentId>& list) {
    each_found(vertex.lane, state, vertex.end, [&](std::span<const std::uint32_t> found) {
      list.keep_until(crowd_.slots.write_ids(found, list.make_room(found.size())));
    });
  });
}

Report<AgentId> Census::agents_in_any(std::span<const Node> states) {
  if (states.size() == 1) return agents_in(states.front());
  const CompiledChart& chart = crowd_.chart;
  is_wanted_.assign(chart.states.size(), 0);
  for (const Node state : states)
    std::fill(&is_wanted_[state], is_wanted_.data() + chart.states[state].end, 1);
  // No state has this number, so the list takes the place of none of theirs.
  const auto key = static_cast<Node>(chart.states.size());
  return lists_.make(key, [&, is_wanted = is_wanted_.data()](Rows<AgentId>& list) {
    std::array<std::uint32_t, chunk_size> found;  // NOLINT(*-member-init)
    Batch::range(0, crowd_.slots.end()).each_part(chunk_size, [&](Batch chunk) {
      std::size_t count = 0;
      for (std::uint32_t index = chunk.first; index < chunk.first + chunk.size; ++index) {
        std::uint8_t is_in = 0;
        for (std::size_t lane = 0; lane < chart.lane_count; ++lane)
          is_in |= is_wanted[crowd_.columns.lane(lane)[index]];
        found[count] = index;
        count += is_in;
      }
      list.keep_until(crowd_.slots.write_ids(std::span(found).first(count), list.make_room(count)));
    });
  });
}

std::uint32_t Census::count_in(Node state) const noexcept {
  const Vertex& vertex = crowd_.chart.states[state];
  return crowd_.kernels.count_in(crowd_.columns.lane(vertex.lane), state, vertex.end,
                                 crowd_.slots.end());
}

Report<std::uint32_t> Census::counts() {
  // Four tallies for each node, so that agents in the same state do not wait for one another.
  constexpr std::size_t ways = 4;
  const std::vector<Vertex>& states = crowd_.chart.states;
  node_counts_.assign(states.size() * ways, 0);
  state_counts_.clear();
  std::uint32_t* const by_state = state_counts_.make_room(crowd_.chart.nodes.size());
  state_counts_.keep_until(std::fill_n(by_state, crowd_.chart.nodes.size(), 0));
  for (std::size_t lane = 0; lane < crowd_.chart.lane_count; ++lane) {
    const Node* const leaves = crowd_.columns.lane(lane);
    for (std::size_t first = 0; first < crowd_.slots.end(); first += ways) {
      for (std::size_t way = 0; way < ways; ++way) ++node_counts_[leaves[first + way] * ways + way];
    }
  }
  for (std::size_t node = states.size(); node-- > 1;) {
    std::uint32_t& count = by_state[index_of(states[node].name.id())];
    for (std::size_t way = 0; way < ways; ++way) count += node_counts_[node * ways + way];
    node_counts_[states[node].lane_after_exit * ways] += count;
  }
  return state_counts_.report();
}

void Census::write_leaves(std::span<StateId> leaves) const {
  check_length(leaves.size(), crowd_.slots);
  const std::span<const Node> nodes(crowd_.columns.lane(0), leaves.size());
  if (has_ids_in_order_) {
    crowd_.kernels.number_leaves(nodes.data(), nodes.size(), leaves.data());
  } else {
    std::ranges::transform(nodes, leaves.begin(),
                           [ids = ids_.data()](Node node) { return ids[node]; });
  }
}

void Census::write_leaf_times(std::span<double> seconds) const {
  if (timers_.empty()) {
    fail(ErrorCode::wrong_moment,
         "this crowd keeps only the times that its chart reads; make it with keep_times");
  }
  check_length(seconds.size(), crowd_.slots);
  const FloatScope standard;
  const Node* const nodes = crowd_.columns.lane(0);
  const Ticks clock = crowd_.clock;
  for (std::size_t index = 0; index < seconds.size(); ++index) {
    const Node leaf = nodes[index];
    const Ticks entered = crowd_.columns.timer(timers_[leaf])[index];
    seconds[index] = to_seconds(leaf != root ? elapsed(entered, clock) : 0);
  }
}

Report<StateId> Census::leaves() {
  return written(leaves_, crowd_.slots.capacity(), [&](auto all) { write_leaves(all); });
}

Report<double> Census::leaf_times() {
  return written(leaf_times_, crowd_.slots.capacity(), [&](auto all) { write_leaf_times(all); });
}

}  // namespace fsm::detail
