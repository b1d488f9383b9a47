#include <fmt/format.h>
#include <fsm/limits.hpp>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "scxml/reader.hpp"

namespace fsm::detail {
namespace {

[[noreturn]] void fail(const std::filesystem::path& path, ErrorCode code, std::string_view cause) {
  const std::u8string name = path.u8string();
  throw Error(code, fmt::format("{}: {}", std::string(name.begin(), name.end()), cause));
}

}  // namespace

std::string read_chart_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    fail(path, ErrorCode::io, "this is a directory, not a chart file");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    fail(path, ErrorCode::io, "cannot open the file: " + std::generic_category().message(errno));
  }

  // In pieces, because a pipe does not tell its size.
  constexpr std::size_t piece = std::size_t{64} << 10U;
  std::string bytes;
  while (file && bytes.size() <= limits::file_size) {
    const std::size_t size = bytes.size();
    bytes.resize(size + piece);
    file.read(bytes.data() + size, piece);
    bytes.resize(size + static_cast<std::size_t>(file.gcount()));
  }
  if (file.bad()) fail(path, ErrorCode::io, "cannot read the file");
  if (bytes.size() > limits::file_size) {
    fail(path, ErrorCode::limit,
         fmt::format("the chart is larger than {} MiB", limits::file_size >> 20U));
  }
  return bytes;
}

}  // namespace fsm::detail
