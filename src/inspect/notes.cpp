#include "inspect/notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "compile/effects.hpp"
#include "expression/printer.hpp"
#include "inspect/reading.hpp"
#include "rules/evaluate.hpp"
#include "rules/suspension.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

/// Its value or, where that is not known before the choice is made, its expression.
std::string show_score(const Agent& agent, const Vertex& child) {
  const CompiledChart& chart = agent.chart();
  const auto is_open = [](const Operation& part) {
    return part.op == Op::time || part.op == Op::dt || part.reads_event;
  };
  if (!has_effect(chart, child.score) && !any_operation(chart, child.score, is_open))
    return format_number(read_value(agent, child.score, nullptr));
  return fmt::format("({})", to_text(chart.definition.state(child.name.id()).score->tree));
}

std::string show_choice(const Agent& agent, const Vertex& parent) {
  std::vector<std::string> scores;
  for (const Node node : parent.children) {
    const Vertex& child = agent.chart().states[node];
    if (child.score != no_expr)
      scores.push_back(fmt::format("{} {}", child.name.text(), show_score(agent, child)));
  }
  return fmt::format("{} chooses {}: {}", parent.name.text(),
                     parent.choose == Choose::best ? "the best" : "by weight",
                     fmt::join(scores, ", "));
}

}  // namespace

std::vector<std::string> notes_on(const Agent& agent, std::span<const Edge* const> edges) {
  std::set<Node> nearby;
  agent.each_active([&](Node node, const Vertex&) { nearby.insert(node); });
  for (const Edge* edge : edges) nearby.insert(edge->targets.begin(), edge->targets.end());
  std::vector<std::string> notes;
  for (const Node node : nearby) {
    const Vertex& state = agent.chart().states[node];
    if (state.choose != Choose::initial) notes.push_back(show_choice(agent, state));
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
