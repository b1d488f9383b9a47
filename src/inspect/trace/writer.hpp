// Records as the text of a trace file. reader.hpp reads it.
#pragma once

#include <fsm/name.hpp>

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "chart/compiled_chart.hpp"
#include "rules/recorder.hpp"

namespace fsm::detail {

/// Whose trace it is. It is valid until the machine or the crowd is next called.
struct TraceSubject {
  std::shared_ptr<const CompiledChart> chart;
  const NameTable& events;
  std::optional<AgentId> agent{};
  std::function<bool(StateId)> has_can_exit{};
};

inline constexpr std::string_view end_of_trace = "</trace>\n";

class TraceWriter {
 public:
  explicit TraceWriter(std::shared_ptr<const CompiledChart> chart);

  [[nodiscard]] const CompiledChart& chart() const noexcept { return *chart_; }

  /// All but `end_of_trace`, in at most `room` bytes, for which it drops the oldest records from
  /// `recorder`. `stream` is empty unless more is to be appended.
  [[nodiscard]] std::string write_all(const TraceSubject& subject, Recorder& recorder,
                                      std::size_t room, std::string_view stream = {}) const;
  [[nodiscard]] std::string write(const Recorder::Record& record, const Standing& before,
                                  const NameTable& events) const;
  /// Says only that time has passed.
  [[nodiscard]] static std::string write_time(Ticks now);

 private:
  [[nodiscard]] std::string write_head(const TraceSubject& subject, std::uint64_t dropped,
                                       std::string_view stream) const;
  [[nodiscard]] std::string write_timers(const Recorder::Record& record,
                                         const Standing& before) const;
  [[nodiscard]] std::string write_waiting(const Standing& standing) const;
  [[nodiscard]] std::string write_suspended(const Standing& standing) const;
  [[nodiscard]] std::string write_values(const Recorder::Record& record) const;
  [[nodiscard]] std::string name_of(StateId state) const;
  [[nodiscard]] std::string list(const std::vector<StateId>& states) const;
  [[nodiscard]] bool exists(StateId state) const;

  std::shared_ptr<const CompiledChart> chart_;
  const Definition* definition_;
  std::map<TransitionId, std::size_t> indices_;
};

}  // namespace fsm::detail
