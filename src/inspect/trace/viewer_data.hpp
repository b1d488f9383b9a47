// A trace as the viewer takes it. viewer/data.js says what the JSON means.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "inspect/diagram.hpp"
#include "inspect/trace/json.hpp"
#include "inspect/trace/reader.hpp"
#include "inspect/trace/reasons.hpp"
#include "inspect/trace/replay.hpp"
#include "inspect/trace/titles.hpp"

namespace fsm::detail {

class ViewerData {
 public:
  /// `head` must outlive this.
  explicit ViewerData(const TraceHead& head);

  /// What these records add to those of the calls before. The first also has the chart.
  [[nodiscard]] std::string write(std::span<const TraceRecord> records, bool has_ended);

 private:
  [[nodiscard]] std::string write_chart() const;
  void pass_time(Ticks until);
  void add(const TraceRecord& record, std::size_t cause);
  void note_reasons(const TraceRecord* record);
  void note_scores();
  [[nodiscard]] std::size_t find_cause(const TraceRecord& record);
  [[nodiscard]] std::size_t number_of(const std::string& text);
  [[nodiscard]] std::size_t number_of(const std::vector<Explanation>& lines);

  const TraceHead& head_;
  const CompiledChart& chart_;
  Diagram diagram_;
  RecordTitles titles_;
  std::vector<Node> scored_;
  std::vector<std::string> scores_;  // Theirs, as last given.
  Replay replay_;
  Reasons reasons_;

  std::size_t count_ = 0;
  Ticks now_ = 0;
  std::optional<std::size_t> last_reasons_;
  OwnedData event_data_;
  std::unordered_map<std::string, std::size_t> text_numbers_;
  std::unordered_map<std::string, std::size_t> list_numbers_;

  /// What the next call gives.
  struct {
    JsonArray texts, lists, records, values, moves, clocks, reasons;
  } news_;
};

}  // namespace fsm::detail
