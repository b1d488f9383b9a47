// What takes a path, with the path in UTF-8.
#pragma once

#include <fsm/chart.hpp>
#include <fsm/inspect.hpp>

#include <string>
#include <vector>

namespace fsm::detail {

[[nodiscard]] Chart load_chart(const std::string& path);
[[nodiscard]] std::vector<Problem> check_chart_file(const std::string& file);

}  // namespace fsm::detail
