#include "rules/agent.hpp"

#include <algorithm>
#include <utility>

namespace fsm::detail {

Agent::Agent(const CompiledChart& chart, std::size_t variable_count) : chart_(&chart) {
  allocate(variable_count);
}

Agent::Agent(const CompiledChart& chart, const VariableColumn* variables,
             std::size_t stride) noexcept
    : stride_(static_cast<std::uint32_t>(stride)), columns_(variables), chart_(&chart) {}

void Agent::copy(const Agent& other) noexcept {
  for (std::size_t i = 0; i < chart_->lane_count + chart_->record_size; ++i)
    node(i) = other.node(i);
  for (Timer i = 0; i < other.kept_timers(); ++i) set_timer(i, other.timer(i));
  for (std::size_t i = 0; i < chart_->initial_values.size(); ++i)
    set_value(id_at<VariableId>(i), other.value(id_at<VariableId>(i)));
  clock = other.clock;
  random = other.random;
  previous = other.previous;
}

void Agent::clear() noexcept {
  for (std::size_t i = 0; i < chart_->lane_count + chart_->record_size; ++i) node(i) = root;
  for (Timer i = 0; i < kept_timers(); ++i) set_timer(i, 0);
  previous = root;
}

void Agent::allocate(std::size_t variable_count) {
  const std::size_t word_count = chart_->timer_count + 1 + variable_count;
  const std::size_t node_count = chart_->lane_count + chart_->record_size;
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  memory_ = std::make_unique<std::byte[]>(word_count * sizeof(Ticks) + node_count * sizeof(Node));
  words_ = reinterpret_cast<std::int64_t*>(memory_.get());
  nodes_ = reinterpret_cast<Node*>(words_ + word_count);
  variable_count_ = static_cast<std::uint32_t>(variable_count);
}

void Agent::reserve_variables(std::size_t count) {
  if (count <= variable_count_) return;
  Agent roomy(*chart_, std::max(count, 2 * variable_count()));
  std::copy_n(words_, chart_->timer_count + 1 + variable_count_, roomy.words_);
  std::ranges::copy(nodes(), roomy.nodes_);
  memory_ = std::move(roomy.memory_);
  words_ = roomy.words_;
  nodes_ = roomy.nodes_;
  variable_count_ = roomy.variable_count_;
}

bool Agent::is_complete(Node state) const noexcept {
  const Vertex& vertex = chart_->states[state];
  if (vertex.shape == Shape::parallel) {
    // The last regions are the likeliest to be unfinished, as they are entered last.
    return std::all_of(vertex.children.rbegin(), vertex.children.rend(),
                       [&](Node region) { return is_complete(region); });
  }
  const Vertex& deepest = chart_->states[first_leaf(state)];
  return deepest.shape == Shape::final && deepest.parent == state;
}

std::vector<StateName> Agent::active_leaves() const {
  std::vector<StateName> leaves;
  for (std::size_t lane = 0; lane < chart_->lane_count; ++lane) {
    if (node(lane) != root) leaves.push_back(chart_->states[node(lane)].name);
  }
  return leaves;
}

std::vector<WaitingChange> Agent::waiting_list() const {
  std::vector<WaitingChange> list;
  for (const PendingEvent* pending = waiting; pending != nullptr; pending = pending->next) {
    const Edge* edge = pending->edge;
    Node target = chart_->node_of(pending->target);
    if (edge != nullptr && !edge->targets.empty()) target = edge->targets.front();
    list.push_back({edge != nullptr ? edge->id : TransitionId::none,
                    chart_->states[pending->source].name, chart_->states[target].name,
                    pending->event});
  }
  std::ranges::reverse(list);
  return list;
}

}  // namespace fsm::detail
