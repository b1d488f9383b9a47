#pragma once

#include <fsm/chart.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "chart/graph.hpp"

namespace fsm::detail {

/// A trace file that has been checked against its chart.
struct TraceContents {
  struct Record {
    double time = 0;
    std::string text{};                         ///< What happened, in printable words.
    std::optional<std::uint32_t> edge{};        ///< The transition taken.
    std::optional<std::vector<Node>> leaves{};  ///< If they changed.
    std::vector<std::pair<VariableId, std::string>> values{};
  };

  Chart chart;
  std::optional<std::uint64_t> agent{};
  std::uint64_t dropped = 0;
  std::vector<Record> records{};  ///< At least one.
};

[[nodiscard]] TraceContents read_trace(std::string_view text, std::string_view file);

}  // namespace fsm::detail
