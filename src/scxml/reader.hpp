// SCXML files to Definitions.
#pragma once

#include <fsm/chart.hpp>
#include <fsm/error.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "definition/definition.hpp"

namespace fsm::detail {

/// The bytes of the chart file at a UTF-8 path. Throws Error if it cannot be read or is too large.
[[nodiscard]] std::string read_chart_file(const std::string& path);

/// Reads all that it can and puts the rest in `errors`, so that compiling the result reports
/// more errors but none that follows from these. Throws ChartError where there is nothing to
/// compile. `resolver` may be empty.
[[nodiscard]] Definition read_scxml(std::string_view bytes, std::string_view file,
                                    const Resolver& resolver, std::vector<Diagnostic>& errors);

}  // namespace fsm::detail
