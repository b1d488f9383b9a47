#include "inspect/trace/titles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>
#include <string_view>
#include <utility>

#include "inspect/wording.hpp"
#include "support/text.hpp"

namespace fsm::detail {

RecordTitles::RecordTitles(const Diagram& diagram)
    : diagram_(diagram), labels_(diagram.chart.edges.size()) {
  for (const Diagram::Arrow& arrow : diagram.arrows) {
    if (arrow.edge != nullptr) labels_[arrow.edge->index] = &arrow.label;
  }
}

std::string RecordTitles::title_of(const TraceRecord& record) const {
  if (record.edge != nullptr) return title_of(*record.edge, record.event);
  if (record.text.empty() && record.waiting) return title_of(*record.waiting);
  if (record.text.empty() && record.deferred) {
    if (record.deferred->empty()) return "no event is deferred any more";
    return printable(fmt::format("deferred: {}", fmt::join(*record.deferred, ", ")));
  }
  return record.event.empty() ? record.text : fmt::format("{} on {}", record.text, record.event);
}

std::string RecordTitles::scores_of(const TraceRecord& record) const {
  std::string text;
  std::optional<Node> chooser;
  for (const auto& [state, score] : record.scores) {
    const Node parent = diagram_.boxes[state].parent;
    text += std::exchange(chooser, parent) == parent
                ? ", "
                : fmt::format("{}{} chose by ", text.empty() ? "" : "; ", name_of(parent));
    text += fmt::format("{} {}", name_of(state), format_number(score));
  }
  return text;
}

std::string RecordTitles::title_of(const Edge& edge, const std::string& event) const {
  std::string title = edge.any ? "any" : name_of(edge.source);
  for (std::string_view joint = " \xE2\x86\x92 "; const Node target : edge.targets) {
    title += fmt::format("{}{}", std::exchange(joint, " and "), name_of(target));
  }
  if (edge.targets.empty() && edge.manner != Manner::pop) title += " (no target)";
  const std::string& label = *labels_[edge.index];
  if (event.empty() || edge.repeats) return fmt::format("{} {}", title, label);
  if (label == event || label.starts_with(event + ' ')) return title + " on " + label;
  return fmt::format("{} on {}: {}", title, event, label);
}

std::string RecordTitles::title_of(const std::vector<TraceRecord::Wait>& waiting) const {
  std::vector<std::string> titles;
  for (const TraceRecord::Wait& wait : waiting) {
    if (wait.edge != nullptr) {
      titles.push_back(title_of(*wait.edge, {}));
    } else {
      titles.push_back(wait.to != root ? "a direct change to " + name_of(wait.to) : "a direct pop");
    }
  }
  return titles.empty() ? "nothing waits any more"
                        : fmt::format("waiting: {}", fmt::join(titles, "; "));
}

}  // namespace fsm::detail
