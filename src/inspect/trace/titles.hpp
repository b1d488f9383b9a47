// The words in which the viewer lists a record.
#pragma once

#include <string>
#include <vector>

#include "inspect/diagram.hpp"
#include "inspect/trace/reader.hpp"

namespace fsm::detail {

class RecordTitles {
 public:
  /// `diagram` must outlive this.
  explicit RecordTitles(const Diagram& diagram);

  /// A transition is named as its arrow is drawn. Empty if only variables or timers changed.
  [[nodiscard]] std::string title_of(const TraceRecord& record) const;
  /// `Attack chose by Slam 3, Roar 0.5`, or nothing.
  [[nodiscard]] std::string scores_of(const TraceRecord& record) const;

 private:
  [[nodiscard]] std::string title_of(const Edge& edge, const std::string& event) const;
  [[nodiscard]] std::string title_of(const std::vector<TraceRecord::Wait>& waiting) const;
  [[nodiscard]] const std::string& name_of(Node state) const { return diagram_.boxes[state].name; }

  const Diagram& diagram_;
  std::vector<const std::string*> labels_;  // By edge.
};

}  // namespace fsm::detail
