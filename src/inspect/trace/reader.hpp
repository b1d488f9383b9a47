// Trace files, checked against their charts.
#pragma once

#include <fsm/chart.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

struct TraceHead {
  Chart chart;
  std::uint64_t version = 0;
  std::optional<std::uint64_t> agent{};
  std::uint64_t dropped = 0;
  std::vector<Node> with_can_exit{};  ///< Sorted.
};

/// By TraceRecord::Kind.
inline constexpr std::array<std::string_view, 5> record_names{"change", "event", "transition",
                                                              "restore", "failure"};

/// What is optional or listed here is what changed. Times are those of the file.
struct TraceRecord {
  enum class Kind : std::uint8_t { change, event, transition, restore, failure };

  struct Wait {
    const Edge* edge = nullptr;  ///< Null for a direct change.
    Node from = root;
    Node to = root;  ///< Root for a pop.
    std::string data{};
  };

  struct Suspended {
    Node state = root;
    bool is_top = false;
    Ticks stay = 0;
  };

  Kind kind = Kind::change;
  bool is_together = false;
  bool is_ignored = false;
  Ticks time = 0;
  std::optional<Ticks> clock{};
  std::string text{};   ///< Printable. For a transition: the leaves that it left and entered.
  std::string event{};  ///< Printable.
  std::string data{};
  const Edge* edge = nullptr;
  std::optional<std::vector<Node>> leaves{};
  std::vector<std::pair<VariableId, double>> values{};
  std::vector<std::pair<Node, Ticks>> entries{};
  std::vector<std::pair<const Edge*, Ticks>> dues{};
  std::optional<std::vector<Wait>> waiting{};
  std::optional<std::vector<Suspended>> suspended{};
  std::optional<std::vector<std::string>> deferred{};
  std::vector<std::pair<Node, double>> scores{};

  [[nodiscard]] bool changes_pending() const noexcept { return waiting || suspended || deferred; }

  /// It only says that time has passed.
  [[nodiscard]] bool is_idle() const noexcept {
    return kind == Kind::change && !clock && !leaves && values.empty() && entries.empty() &&
           dues.empty() && !changes_pending();
  }
};

/// Reads a file at once, or in parts as it grows. Throws Error, with the line and the cause.
class TraceReader {
 public:
  explicit TraceReader(std::string_view file) : file_(file) {}

  /// Only a streamed file may be cut short, and is then read up to its last whole record.
  [[nodiscard]] std::vector<TraceRecord> read_all(std::string_view text);
  /// Takes the whole records from the front of `text`, which goes on from the last call's.
  [[nodiscard]] std::vector<TraceRecord> read_more(std::string& text);

  /// Set once there are records.
  std::optional<TraceHead> head;
  bool has_ended = false;

 private:
  [[nodiscard]] std::vector<TraceRecord> read(std::string_view text, bool is_open);

  std::string file_;
  std::size_t lines_ = 0;
  std::size_t size_ = 0;
  std::size_t records_ = 0;
};

/// A number as a trace or an event's data has it, `true` and `false` included.
[[nodiscard]] std::optional<double> read_number(std::string_view text);
/// The id of a symbol that is written as `'grunt'`.
[[nodiscard]] std::optional<double> read_symbol(const CompiledChart& chart, std::string_view text);

}  // namespace fsm::detail
