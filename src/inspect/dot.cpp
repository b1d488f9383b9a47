// Diagrams for Graphviz. In its SVG, a state has the class `state-NODE` and an arrow the class
// `transition-INDEX`.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "inspect/diagram.hpp"
#include "inspect/diagram_rows.hpp"
#include "inspect/line_writer.hpp"

namespace fsm::detail {
namespace {

constexpr std::string_view preamble = R"(digraph chart {
  graph [compound=true, newrank=true, rankdir=LR, pad=0.2, nodesep=0.2, ranksep=0.3,
         fontname="Arial,sans-serif", fontsize=12, fontcolor="#334155", labeljust=l]
  node [shape=box, style="rounded,filled", margin="0.18,0.08", height=0.45, penwidth=1.2,
        color="#475569", fillcolor="#ffffff",
        fontname="Arial,sans-serif", fontsize=12, fontcolor="#0f172a"]
  edge [arrowsize=0.7, color="#64748b",
        fontname="Arial,sans-serif", fontsize=10, fontcolor="#334155"]
)";
constexpr std::string_view marked = R"(color="#d97706", penwidth=2)";
constexpr std::string_view caption =
    R"(shape=plaintext, style="", height=0, width=0, margin=0.03, fontsize=10, fontcolor="#334155")";
constexpr std::string_view stand_in =
    R"(style="rounded,dashed", height=0.3, width=0.5, margin="0.1,0.03", fontsize=10)";

/// For an HTML-like label, in lines of about 30 bytes.
std::string escape(std::string_view text) {
  constexpr std::size_t line_size = 30;
  std::string escaped;
  std::size_t column = 0;
  for (const char c : text) {
    if (++column > line_size && c == ' ') {
      escaped += "<br/>";
      column = 0;
    } else if (c == '\\') {
      escaped += "\\\\";
    } else if (c == '&' || c == '<' || c == '>' || c == '"' || c == ']') {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

class DotWriter : private LineWriter {
 public:
  explicit DotWriter(const Diagram& diagram)
      : diagram_(diagram),
        states_(diagram.chart.states),
        places_(break_into_rows(diagram)),
        captions_(states_.size()),
        arrivals_(states_.size()) {
    for (const Diagram::Arrow& arrow : diagram.arrows) {
      if (!has_caption(arrow)) continue;
      captions_[diagram.around(arrow)].push_back(&arrow);
      const Diagram::End right = ends_of(arrow).second;
      if (is_border(right) && !is_bracket(arrow)) arrivals_[right.node].push_back(&arrow);
    }
  }

  std::string write() && {
    text_ = preamble;
    write_inside(root);
    for (const Diagram::Arrow& arrow : diagram_.arrows) write_arrow(arrow);
    return std::move(text_) + "}\n";
  }

 private:
  void write_inside(Node node) {
    const Diagram::Box& box = diagram_.boxes[node];
    if (!box.initial.empty()) {
      line(R"(start{} [shape=point, width=0.12, fillcolor="#475569"{}])", node,
           places_[box.children.back()].row > 0 ? ", ordering=out" : "");
    }
    if (box.has_any) line(R"(any{} [label="any", {}])", node, stand_in);
    if (box.has_port) line("port{} [label=<{}>, {}]", node, escape(box.name), stand_in);
    // Graphviz stacks parents from the bottom.
    std::vector<Node> children = box.children;
    std::ranges::stable_sort(children, std::greater(),
                             [&](Node child) { return places_[child].row; });
    for (const Node child : children) {
      diagram_.is_parent(child) ? write_parent(child) : write_leaf(child);
    }
    for (const Diagram::Arrow* arrow : captions_[node]) write_caption(*arrow);
    for (const Diagram::Arrow* arrow : arrivals_[node]) {
      if (has_berth(*arrow)) write_berth(*arrow, node);
    }
    for (const Node target : box.initial) {
      line("start{} -> {} [{}weight=20]", node, first_in({target}), clip("lhead", {target}));
    }
    // Rows begin beneath one another.
    for (std::size_t row = 0; const Node child : box.children) {
      if (std::exchange(row, places_[child].row) == places_[child].row || box.initial.empty())
        continue;
      line("start{} -> {} [style=invis, weight=2]", node, first_in({child}));
    }
  }

  void write_parent(Node node) {
    const bool is_region = states_[states_[node].parent].shape == Shape::parallel;
    const bool is_marked = diagram_.boxes[node].is_marked;
    line("subgraph cluster{} {{", node);
    ++depth_;
    line(R"(graph [class="state-{}", label=<{}>, style="rounded,filled{}", margin=12,)", node,
         label(node), is_region ? ",dashed" : "");
    line(R"(       fillcolor="{}", {}])", depth_ % 2 == 0 ? "#f8fafc" : "#eef2f7",
         is_marked ? marked : R"(color="#94a3b8", penwidth=1)");
    write_inside(node);
    --depth_;
    line("}}");
  }

  void write_leaf(Node node) {
    const Vertex& state = states_[node];
    if (state.is_history()) {
      line(R"(s{0} [class="state-{0}", label="{1}", shape=circle, fixedsize=true, height=0.36])",
           node, state.shape == Shape::deep_history ? "H*" : "H");
      return;
    }
    std::string style = state.shape == Shape::final ? ", peripheries=2" : "";
    if (diagram_.boxes[node].is_outside) style += R"(, style="rounded,dashed")";
    if (diagram_.boxes[node].is_marked)
      style += fmt::format(R"(, fillcolor="#fde68a", {})", marked);
    line(R"(s{0} [class="state-{0}", label=<{1}>{2}])", node, label(node), style);
  }

  /// Graphviz would put the label of an arrow to a parent anywhere inside that parent. So a label
  /// is a node, in the innermost state around both ends, with half of the arrow on each side.
  void write_caption(const Diagram::Arrow& arrow) {
    line(R"(t{} [{}label=<{}>, {}])", number_of(arrow), style_of(arrow), escape(arrow.label),
         caption);
  }

  /// An unseen node inside a parent for one arrow to aim at, so that arrows arrive apart.
  void write_berth(const Diagram::Arrow& arrow, Node parent) {
    line("berth{} [shape=point, style=invis]", number_of(arrow));
    line("berth{} -> {} [style=invis, weight=20]", number_of(arrow),
         first_in({first_child(parent)}));
  }

  void write_arrow(const Diagram::Arrow& arrow) {
    const bool is_backward = points_left(arrow);
    const auto [left, right] = ends_of(arrow);
    const std::string tail = clip("ltail", left) + style_of(arrow);
    const std::string head = clip("lhead", right) + style_of(arrow);
    if (arrow.edge == nullptr) {
      line("{} -> {} [{}]", arrow.from.id(), first_in(arrow.to),
           clip("lhead", arrow.to) + "style=dashed");
    } else if (!has_caption(arrow)) {
      line("{0} -> {0} [{1}label=< {2} >]", left.id(), tail, escape(arrow.label));
    } else if (is_bracket(arrow)) {
      // Both halves run to the right, so neither row is pushed beyond the other.
      line("{} -> t{}:w [{}dir=none, minlen=2]", last_in(left), number_of(arrow), tail);
      line("{} -> t{}:w [{}dir=back, minlen=2]", last_in(right), number_of(arrow),
           clip("ltail", right) + style_of(arrow));
    } else {
      line("{} -> t{}:w [{}dir={}]", last_in(left), number_of(arrow), tail,
           is_backward ? "back" : "none");
      line("t{}:e -> {} [{}dir={}]", number_of(arrow),
           has_berth(arrow) ? fmt::format("berth{}", number_of(arrow)) : first_in(right), head,
           is_backward ? "none" : "forward");
    }
  }

  /// Those of the siblings that hold its ends, if they are in different rows.
  [[nodiscard]] std::optional<std::pair<RowPlace, RowPlace>> rows_of(
      const Diagram::Arrow& arrow) const {
    const Node around = diagram_.around(arrow);
    const Node from = diagram_.child_towards(around, arrow.from.node);
    const Node to = diagram_.child_towards(around, arrow.to.node);
    if (from == around || to == around || places_[from].row == places_[to].row) return std::nullopt;
    return std::pair(places_[from], places_[to]);
  }

  /// It joins states that lie above one another.
  [[nodiscard]] bool is_bracket(const Diagram::Arrow& arrow) const {
    const auto rows = rows_of(arrow);
    return rows && rows->first.start < rows->second.end && rows->second.start < rows->first.end;
  }

  /// Within a row, states are in document order whichever way their arrows point.
  [[nodiscard]] bool points_left(const Diagram::Arrow& arrow) const {
    const auto rows = rows_of(arrow);
    return rows ? rows->second.end <= rows->first.start : arrow.to.node < arrow.from.node;
  }

  /// From left to right.
  [[nodiscard]] std::pair<Diagram::End, Diagram::End> ends_of(const Diagram::Arrow& arrow) const {
    if (points_left(arrow)) return {arrow.to, arrow.from};
    return {arrow.from, arrow.to};
  }

  [[nodiscard]] Node first_child(Node parent) const { return states_[parent].children.front(); }

  [[nodiscard]] bool has_berth(const Diagram::Arrow& arrow) const {
    const Diagram::End right = ends_of(arrow).second;
    return is_border(right) && arrivals_[right.node].front() != &arrow;
  }

  static bool has_caption(const Diagram::Arrow& arrow) {
    return arrow.edge != nullptr && arrow.from.id() != arrow.to.id();
  }

  static std::string style_of(const Diagram::Arrow& arrow) {
    if (arrow.edge == nullptr) return {};
    return fmt::format(R"(class="transition-{}" {})", arrow.edge->index,
                       arrow.edge->targets.empty() ? "style=dashed " : "");
  }

  [[nodiscard]] std::ptrdiff_t number_of(const Diagram::Arrow& arrow) const {
    return &arrow - diagram_.arrows.data();
  }

  [[nodiscard]] std::string label(Node node) const {
    const Diagram::Box& box = diagram_.boxes[node];
    std::string text = fmt::format("<b>{}</b>", escape(box.name));
    const std::string_view gap = diagram_.is_parent(node) ? "  " : "<br/>";
    for (const std::string& note : box.log) {
      text += fmt::format(R"({}<font point-size="10">{}</font>)", gap, escape(note));
    }
    return text;
  }

  [[nodiscard]] bool is_border(Diagram::End end) const {
    return end.kind == Diagram::End::Kind::state && diagram_.is_parent(end.node);
  }

  // Graphviz joins only nodes, so an arrow to a parent aims at one inside and stops at the border.

  [[nodiscard]] std::string first_in(Diagram::End end) const {
    while (is_border(end) && states_[end.node].shape == Shape::parallel) {
      end.node = states_[end.node].children.front();
    }
    return is_border(end) ? fmt::format("start{}", end.node) : end.id();
  }

  [[nodiscard]] std::string last_in(Diagram::End end) const {
    while (is_border(end)) end.node = states_[end.node].children.back();
    return end.id();
  }

  [[nodiscard]] std::string clip(std::string_view side, Diagram::End end) const {
    return is_border(end) ? fmt::format("{}=cluster{} ", side, end.node) : "";
  }

  const Diagram& diagram_;
  const std::vector<Vertex>& states_;
  std::vector<RowPlace> places_;
  std::vector<std::vector<const Diagram::Arrow*>> captions_;  // By the state around them.
  std::vector<std::vector<const Diagram::Arrow*>> arrivals_;  // By the parent on their right.
};

}  // namespace

std::string write_dot(const Diagram& diagram) { return DotWriter(diagram).write(); }

}  // namespace fsm::detail
