// The only use of std::filesystem, which links in libstdc++'s locales. A shared library with only
// the C interface leaves this file out.
#include "paths.hpp"

#include <fsm/trace.hpp>

#include <filesystem>

namespace fsm {
namespace {

std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace

Chart Chart::load(const std::filesystem::path& path) { return detail::load_chart(to_utf8(path)); }

std::vector<Problem> check_file(const std::filesystem::path& path) {
  return detail::check_chart_file(to_utf8(path));
}

void stream_trace(FSMSystem& machine, const std::filesystem::path& path, std::size_t records) {
  detail::stream_trace_to(machine, to_utf8(path), records);
}

void stream_trace(Crowd& crowd, AgentId agent, const std::filesystem::path& path,
                  std::size_t records) {
  detail::stream_trace_to(crowd, agent, to_utf8(path), records);
}

}  // namespace fsm
