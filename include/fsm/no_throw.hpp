// Making charts and crowds in a game that is built without exceptions. Each of these tells the
// listener what went wrong, and then gives nothing.
#pragma once

#include <fsm/export.h>
#include <fsm/chart.hpp>
#include <fsm/crowd.hpp>
#include <fsm/error.hpp>

#include <optional>
#include <string_view>

namespace fsm {

/// As Chart::load, with the path in UTF-8.
[[nodiscard]] FSM_API std::optional<Chart> try_load(std::string_view path,
                                                    const ErrorListener& listener);
[[nodiscard]] FSM_API std::optional<Chart> try_parse(std::string_view scxml, std::string_view file,
                                                     const ErrorListener& listener,
                                                     const Resolver& resolver = {});
/// The listener also becomes that of Crowd::on_error.
[[nodiscard]] FSM_API std::optional<Crowd> try_make_crowd(const Chart& chart,
                                                          const CrowdOptions& options,
                                                          const ErrorListener& listener);

}  // namespace fsm
