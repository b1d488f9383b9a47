// Cutting a diagram down to one state's inside, or to a depth.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "inspect/diagram.hpp"

namespace fsm::detail {
namespace {

using End = Diagram::End;

/// For each state, the box that stands for it.
std::vector<Node> fold(Diagram& diagram, Node top, std::size_t depth) {
  const std::vector<Vertex>& states = diagram.chart.states;
  std::vector<Node> shown(states.size());
  std::vector<std::size_t> levels(states.size());
  for (Node node = root; node < states[root].end; ++node) {
    Diagram::Box& box = diagram.boxes[node];
    const bool is_inside = node != top && diagram.chart.contains(top, node);
    levels[node] = is_inside ? levels[box.parent] + 1 : 0;
    shown[node] = depth != 0 && levels[node] > depth ? shown[box.parent] : node;
    box.has_any = box.has_port = false;
    box.is_outside = node != root && !diagram.chart.contains(top, node);
    if (is_inside && levels[node] == depth && diagram.is_parent(node)) {
      const int hidden = states[node].end - node - 1;
      box.log.push_back(fmt::format("{} state{} inside", hidden, hidden == 1 ? "" : "s"));
    } else if (diagram.chart.contains(top, node)) {
      continue;
    }
    box.children.clear();
    box.initial.clear();
    if (box.is_outside) box.log.clear();
  }
  for (Diagram::Box& box : diagram.boxes) {
    for (Node& target : box.initial) target = shown[target];
    box.initial.erase(std::unique(box.initial.begin(), box.initial.end()), box.initial.end());
  }
  return shown;
}

}  // namespace

void Diagram::narrow(Node top, std::size_t depth) {
  const std::vector<Node> shown = fold(*this, top, depth);
  std::set<Node> beside{top};
  const auto redirect = [&](End end) -> End {
    if (boxes[end.node].is_outside && end.kind == End::Kind::any) end.node = root;
    if (end.node != root && (shown[end.node] != end.node || !is_parent(end.node))) {
      end = {shown[end.node]};
    }
    if (boxes[end.node].is_outside) beside.insert(end.node);
    boxes[end.node].has_any |= end.kind == End::Kind::any;
    boxes[end.node].has_port |= end.kind == End::Kind::port;
    return end;
  };

  std::set<std::tuple<std::string, std::string, std::string>> drawn;
  for (Arrow& arrow : std::exchange(arrows, {})) {
    const auto [from, to] = std::pair(arrow.from.node, arrow.to.node);
    const bool is_hidden =
        shown[from] == shown[to] && !is_parent(shown[from]) && (from != to || shown[from] != from);
    if (is_hidden || (!chart.contains(top, from) && !chart.contains(top, to))) continue;
    arrow.from = redirect(arrow.from);
    arrow.to = redirect(arrow.to);
    if (drawn.emplace(arrow.from.id(), arrow.to.id(), arrow.label).second) {
      arrows.push_back(std::move(arrow));
    }
  }
  if (top == root) return;
  boxes[root].log.clear();
  boxes[root].children.assign(beside.begin(), beside.end());
  for (const Node node : beside) boxes[node].parent = root;
}

}  // namespace fsm::detail
