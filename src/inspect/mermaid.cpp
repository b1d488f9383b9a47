// Diagrams for Mermaid.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "inspect/diagram.hpp"
#include "inspect/diagram_rows.hpp"
#include "inspect/line_writer.hpp"

namespace fsm::detail {
namespace {

/// Mermaid reads a label as its own syntax, then as Markdown, then as HTML. Only what none of them
/// minds is written as it is.
std::string to_mermaid_text(std::string_view text) {
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const char next = i + 1 < text.size() ? text[i + 1] : ' ';
    const bool is_letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    const bool is_harmless = std::string_view("0123456789 .,()=+-/!?'").find(c) != text.npos;
    // A line with `direction LR` anywhere in it sets the direction.
    const bool could_direct =
        c == ' ' && i >= 9 && (text[i - 1] | 0x20) == 'n' && (text[i - 9] | 0x20) == 'd';
    const bool is_lone_bracket = (c == '[' && next != '[') || (c == ']' && next == ' ');
    if (is_letter || static_cast<unsigned char>(c) >= 0x80 || is_lone_bracket ||
        (is_harmless && i > 0 && !could_direct)) {
      escaped += c;
    } else {
      escaped += fmt::format("#{};", static_cast<int>(c));
    }
  }
  return escaped;
}

class MermaidWriter : private LineWriter {
 public:
  explicit MermaidWriter(const Diagram& diagram)
      : diagram_(diagram),
        states_(diagram.chart.states),
        places_(break_into_rows(diagram)),
        is_large_(std::ranges::any_of(places_, [](RowPlace place) { return place.row > 0; })) {}

  std::string write() && {
    text_ = "stateDiagram-v2\n  direction LR\n";
    write_inside(root);
    for (const std::string& arrow : deep_starts_) line("{}", arrow);
    for (const Diagram::Arrow& arrow : diagram_.arrows) {
      line("{} --> {}{}{}", arrow.from.id(), arrow.to.id(), arrow.label.empty() ? "" : " : ",
           to_mermaid_text(arrow.label));
    }
    write_class("standIn", "fill:none,stroke-dasharray:4 3", stand_ins_);
    write_class("active", "fill:#fde68a,stroke:#d97706,color:#0f172a", marked_);
    return std::move(text_);
  }

 private:
  void write_inside(Node node) {
    const Diagram::Box& box = diagram_.boxes[node];
    if (box.has_any) write_stand_in({node, Diagram::End::Kind::any}, "any");
    if (box.has_port) write_stand_in({node, Diagram::End::Kind::port}, box.name);
    for (const Node child : box.children) {
      const bool is_region = states_[node].shape == Shape::parallel && !states_[child].is_history();
      if (is_region && child != states_[node].children.front()) line("--");
      write_state(child);
    }
    for (const Node target : box.initial) {
      // Naming a deeper state here would move it out of its parent.
      if (diagram_.boxes[target].parent == node) {
        line("[*] --> s{}", target);
      } else {
        line(R"(state "start" as {})",
             stand_ins_.emplace_back(fmt::format("start{}_{}", node, target)));
        deep_starts_.push_back(fmt::format("{} --> s{}", stand_ins_.back(), target));
      }
    }
  }

  void write_state(Node node) {
    const Diagram::Box& box = diagram_.boxes[node];
    const Vertex& state = states_[node];
    std::string label = to_mermaid_text(box.name);
    for (const std::string& note : box.log) label += "<br>" + to_mermaid_text(note);
    if (state.is_history()) label = state.shape == Shape::deep_history ? "H*" : "H";
    if (box.is_outside) stand_ins_.push_back(Diagram::End{node}.id());
    if (box.is_marked) marked_.push_back(Diagram::End{node}.id());

    line(R"(state "{}" as s{}{})", label, node, diagram_.is_parent(node) ? " {" : "");
    if (state.shape == Shape::final) line("s{} --> [*]", node);
    if (!diagram_.is_parent(node)) return;
    ++depth_;
    // Mermaid has no rows. It puts regions side by side, and runs down inside a parent.
    const bool is_region = states_[box.parent].shape == Shape::parallel;
    const bool is_column = places_[box.children.back()].row + 1 == box.children.size();
    if (is_large_ && !is_region && !is_column && state.shape != Shape::parallel) {
      line("direction LR");
    }
    write_inside(node);
    --depth_;
    line("}}");
  }

  void write_stand_in(Diagram::End end, std::string_view label) {
    line(R"(state "{}" as {})", to_mermaid_text(label), stand_ins_.emplace_back(end.id()));
  }

  void write_class(std::string_view name, std::string_view style,
                   const std::vector<std::string>& members) {
    if (members.empty()) return;
    line("classDef {} {}", name, style);
    line("class {} {}", fmt::join(members, ","), name);
  }

  const Diagram& diagram_;
  const std::vector<Vertex>& states_;
  std::vector<RowPlace> places_;
  bool is_large_;
  std::vector<std::string> stand_ins_;
  std::vector<std::string> marked_;
  std::vector<std::string> deep_starts_;
};

}  // namespace

std::string write_mermaid(const Diagram& diagram) { return MermaidWriter(diagram).write(); }

}  // namespace fsm::detail
