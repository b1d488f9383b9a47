#include "exec/column/chooser.hpp"

#include <utility>

#include "support/random.hpp"

namespace fsm::detail {

ColumnChooser::ColumnChooser(CrowdState& crowd, SingleStepper& single, Wave& wave,
                             ColumnActions& actions)
    : crowd_(crowd), single_(single), wave_(wave), actions_(actions), planner_(crowd.chart) {}

void ColumnChooser::make_room() {
  const std::size_t members = wave_.members().size();
  if (!crowd_.chart.has_choices || members <= scores_.size()) return;
  pickers_.resize(2 * members);
  scores_.resize(2 * members);
}

void ColumnChooser::score(Node parent, List agents) {
  const std::vector<Vertex>& states = crowd_.chart.states;
  const Choose how = states[parent].choose;
  for (const std::uint32_t index : agents)
    picker_of(index) = {how, how == Choose::weighted ? draw(crowd_.columns.random()[index]) : 0};
  for (const Node child : states[parent].children) {
    if (states[child].score == no_expr) continue;
    actions_.measure(states[child].score, agents, scores_.data());
    for (std::size_t i = 0; i < agents.size(); ++i) picker_of(agents[i]).offer(child, scores_[i]);
  }
}

ColumnChooser::Way ColumnChooser::gather_first_way(Node parent, List agents) {
  const Node child = picker_of(agents.front()).picked();
  const std::size_t histories = planner_.histories_read();
  const Descent descent = planner_.plan_descent(single_.view(agents.front(), 0), parent, child);
  // The others' records may differ.
  if (planner_.histories_read() != histories) return {1, descent};
  std::size_t count = 0;
  for (std::uint32_t& index : agents) {
    const bool is_alike = picker_of(index).picked() == child;
    std::swap(index, agents[count]);
    count += static_cast<std::size_t>(is_alike);
  }
  return {count, descent};
}

}  // namespace fsm::detail
