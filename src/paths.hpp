// What takes a path, with the path in UTF-8.
#pragma once

#include <fsm/chart.hpp>
#include <fsm/inspect.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace fsm::detail {

/// Without a resolver, it reads the parts' files too.
[[nodiscard]] Chart load_chart(const std::string& path, const Resolver& resolver = {});
[[nodiscard]] std::vector<Problem> check_chart_file(const std::string& file);
void stream_trace_to(FSMSystem& machine, const std::string& path, std::size_t records);
void stream_trace_to(Crowd& crowd, AgentId agent, const std::string& path, std::size_t records);

}  // namespace fsm::detail
