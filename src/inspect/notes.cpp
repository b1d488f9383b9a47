#include "inspect/notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "compile/effects.hpp"
#include "expression/printer.hpp"
#include "inspect/reading.hpp"
#include "rules/evaluate.hpp"
#include "rules/suspension.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

bool is_foreseeable(const CompiledChart& chart, Expr score) {
  const auto is_open = [](const Operation& part) {
    return part.op == Op::time || part.op == Op::dt || part.reads_event;
  };
  return !has_effect(chart, score) && !any_operation(chart, score, is_open);
}

/// Its value or, where that is not known before the choice is made, its expression.
std::string show_score(const Agent& agent, Node node, const std::vector<Node>* blanks) {
  const CompiledChart& chart = agent.chart();
  const Vertex& child = chart.states[node];
  if (blanks == nullptr && is_foreseeable(chart, child.score))
    return format_number(read_value(agent, child.score, nullptr));
  if (blanks != nullptr && std::ranges::binary_search(*blanks, node)) {
    const auto rank = static_cast<std::size_t>(std::ranges::find(*blanks, node) - blanks->begin());
    return Grounds::blank('v', chart.initial_values.size() + rank);
  }
  return fmt::format("({})", to_text(chart.definition.state(child.name.id()).score->tree));
}

std::string show_choice(const Agent& agent, const Vertex& parent, const std::vector<Node>* blanks) {
  std::vector<std::string> scores;
  for (const Node node : parent.children) {
    const Vertex& child = agent.chart().states[node];
    if (child.score != no_expr)
      scores.push_back(fmt::format("{} {}", child.name.text(), show_score(agent, node, blanks)));
  }
  return fmt::format("{} chooses {}: {}", parent.name.text(),
                     parent.choose == Choose::best ? "the best" : "by weight",
                     fmt::join(scores, ", "));
}

}  // namespace

std::vector<Node> foreseeable_scores(const CompiledChart& chart) {
  constexpr std::size_t most = 64;
  std::vector<Node> found;
  for (Node node = root; chart.has_choices && node < chart.states[root].end && found.size() < most;
       ++node) {
    const Expr score = chart.states[node].score;
    if (score != no_expr && is_foreseeable(chart, score)) found.push_back(node);
  }
  return found;
}

std::vector<std::string> notes_on(const Agent& agent, std::span<const Edge* const> edges,
                                  bool leaves_blanks) {
  const std::vector<Node> blanks =
      leaves_blanks ? foreseeable_scores(agent.chart()) : std::vector<Node>();
  std::set<Node> nearby;
  agent.each_active([&](Node node, const Vertex&) { nearby.insert(node); });
  for (const Edge* edge : edges) nearby.insert(edge->targets.begin(), edge->targets.end());
  std::vector<std::string> notes;
  for (const Node node : nearby) {
    const Vertex& state = agent.chart().states[node];
    if (state.choose != Choose::initial)
      notes.push_back(show_choice(agent, state, leaves_blanks ? &blanks : nullptr));
  }

  std::vector<std::string_view> names;
  for (const StateName leaf : suspended_leaves(agent)) names.push_back(leaf.text());
  if (!names.empty()) notes.push_back(fmt::format("suspended: {}", fmt::join(names, ", ")));
  names.clear();
  for (const PendingEvent* kept = agent.deferred; kept != nullptr; kept = kept->next)
    names.push_back(kept->event.text());
  if (!names.empty()) notes.push_back(fmt::format("deferred: {}", fmt::join(names, ", ")));
  return notes;
}

}  // namespace fsm::detail
