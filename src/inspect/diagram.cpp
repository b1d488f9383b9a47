#include "inspect/diagram.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fsm/inspect.hpp>

#include <utility>

#include "definition/lookup.hpp"
#include "expression/printer.hpp"
#include "inspect/access.hpp"
#include "inspect/wording.hpp"
#include "support/fail.hpp"

namespace fsm::detail {
namespace {

std::string show(const Formula& formula) { return printable(to_text(formula.tree)); }

std::string label_of(const Definition::Transition& transition) {
  std::vector<std::string> parts;
  const std::string events = show_events(transition);
  if (!events.empty()) parts.push_back(transition.polled ? events + ", each update" : events);
  if (transition.is_immediate()) parts.emplace_back("at once");
  if (transition.after) parts.push_back("after " + show_seconds(*transition.after));
  if (transition.after_expr) {
    parts.push_back(fmt::format("after ({}) s", show(*transition.after_expr)));
  }
  if (const auto& every = transition.every) {
    const bool is_plain = every->tree.op == Op::number;
    parts.push_back("every " + (is_plain ? show_seconds(every->tree.number) : show(*every)));
  }
  if (transition.rate) parts.push_back(fmt::format("rate {}", show(*transition.rate)));
  if (transition.when) parts.push_back(fmt::format("[{}]", show(*transition.when)));
  if (parts.empty()) parts.emplace_back("each update");
  if (transition.push || transition.pop) parts.emplace_back(transition.push ? "(push)" : "(pop)");
  if (transition.force) parts.emplace_back("(forced)");
  return fmt::format("{}", fmt::join(parts, " "));
}

std::vector<std::string> remarks_on(const StateDef& state) {
  std::vector<std::string> remarks;
  const auto add_list = [&](std::string_view opening, const std::vector<std::string>& words) {
    if (!words.empty())
      remarks.push_back(printable(fmt::format("{} {}", opening, fmt::join(words, ", "))));
  };
  if (state.choose != Choose::initial)
    remarks.emplace_back(state.choose == Choose::best ? "chooses the best" : "chooses by weight");
  if (state.score) remarks.push_back("score " + show(*state.score));
  if (state.exit_when) remarks.push_back("stays until " + show(*state.exit_when));
  add_list("defers", state.defer);
  add_list("tags:", state.tags);
  return remarks;
}

std::string write(Diagram diagram, DiagramFormat format, const DiagramPart& part) {
  if (format > DiagramFormat::dot) fail(ErrorCode::invalid_argument, "there is no such format");
  const CompiledChart& chart = diagram.chart;
  const Node top =
      part.inside.empty() ? root : chart.node_of(look_up_state(chart.definition, part.inside));
  if (top != root || part.depth != 0) diagram.narrow(top, part.depth);
  return format == DiagramFormat::dot ? write_dot(diagram) : write_mermaid(diagram);
}

}  // namespace

std::string Diagram::End::id() const {
  if (kind == Kind::state) return fmt::format("s{}", node);
  return fmt::format("{}{}", kind == Kind::any ? "any" : "port", node);
}

Diagram::Diagram(const CompiledChart& compiled) : chart(compiled), boxes(chart.states.size()) {
  const Definition& definition = chart.definition;
  for (Node node = root; node < chart.states[root].end; ++node) {
    boxes[node].parent = chart.states[node].parent;
    boxes[node].initial = chart.states[node].initial;
    if (node != root) boxes[boxes[node].parent].children.push_back(node);
  }
  const auto label = [&](const Edge* edge) {
    return label_of(definition.transitions().at(edge->id));
  };
  for (Node node = root; node < chart.states[root].end; ++node) {
    const Vertex& state = chart.states[node];
    boxes[node].name = node == root ? "machine" : printable(state.name.text());
    boxes[node].log = remarks_on(definition.state(state.name.id()));
    // A priority list reads only with its order.
    const bool is_list = state.any_state_edges.size() > 1;
    for (std::size_t rank = 1; const Edge* edge : state.any_state_edges) {
      add_arrows(*edge, is_list ? fmt::format("{}. {}", rank++, label(edge)) : label(edge));
    }
    for (const Edge* edge : state.edges) add_arrows(*edge, label(edge));
    if (!state.is_history()) continue;
    for (const Node target : state.initial) arrows.push_back({{node}, {target}, nullptr, {}});
  }
}

Node Diagram::around(const Arrow& arrow) const {
  const Node shared = chart.common_ancestor(arrow.from.node, arrow.to.node);
  return boxes[shared].is_outside ? root : shared;
}

Node Diagram::child_towards(Node parent, Node inner) const {
  while (inner != parent && boxes[inner].parent != parent) inner = boxes[inner].parent;
  return inner;
}

void Diagram::add_arrows(const Edge& edge, const std::string& label) {
  const auto end_at = [&](Node node, Node other) -> End {
    if (!is_parent(node) || !chart.contains(node, other)) return {node};
    boxes[node].has_port = true;
    return {node, End::Kind::port};
  };
  const auto start_for = [&](Node target) -> End {
    if (!edge.any || !is_parent(edge.source)) return end_at(edge.source, target);
    boxes[edge.source].has_any = true;
    return {edge.source, End::Kind::any};
  };
  if (edge.targets.empty()) {
    const End place = start_for(edge.source);
    arrows.push_back({place, place, &edge, label});
  }
  for (const Node target : edge.targets) {
    arrows.push_back({start_for(target), end_at(target, edge.source), &edge, label});
  }
}

}  // namespace fsm::detail

namespace fsm {

using detail::Access;
using detail::Diagram;

std::string draw(const Chart& chart, DiagramFormat format, const DiagramPart& part) {
  return detail::write(Diagram(Access::to(chart)), format, part);
}

std::string draw(FSMSystem& machine, DiagramFormat format, const DiagramPart& part) {
  const Chart chart = machine.chart();
  Diagram diagram(Access::to(chart));
  for (const StateName state : chart.states()) {
    diagram.boxes[diagram.chart.node_of(state.id())].is_marked = machine.is_in(state.id());
  }
  return detail::write(std::move(diagram), format, part);
}

std::string draw(Crowd& crowd, DiagramFormat format, const DiagramPart& part) {
  const Chart chart = crowd.chart();
  Diagram diagram(Access::to(chart));
  const std::span<const std::uint32_t> counts = crowd.counts();
  for (const StateName state : chart.states()) {
    const std::uint32_t count = counts[detail::index_of(state.id())];
    Diagram::Box& box = diagram.boxes[diagram.chart.node_of(state.id())];
    box.log.insert(box.log.begin(), fmt::format("{} agent{}", count, count == 1 ? "" : "s"));
    box.is_marked = count > 0;
  }
  return detail::write(std::move(diagram), format, part);
}

}  // namespace fsm
