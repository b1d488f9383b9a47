#include <fsm/limits.hpp>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "scxml/reader.hpp"
#include "support/fail.hpp"
#include "support/file.hpp"

namespace fsm::detail {
namespace {

[[noreturn]] void fail_to(std::string_view verb, const std::string& path) {
  const int cause = errno;
  if (cause == EISDIR) fail(ErrorCode::io, "{}: this is a directory, not a chart file", path);
  fail(ErrorCode::io, "{}: cannot {} the file: {}", path, verb,
       std::generic_category().message(cause));
}

}  // namespace

std::string read_chart_file(const std::string& path) {
  const File file = open_file(path, "rb");
  if (!file) fail_to("open", path);

  // In pieces, because a pipe does not tell its size.
  constexpr std::size_t piece = std::size_t{64} << 10U;
  std::string bytes;
  while (std::feof(file.get()) == 0) {
    const std::size_t size = bytes.size();
    bytes.resize(size + piece);
    bytes.resize(size + std::fread(bytes.data() + size, 1, piece, file.get()));
    if (std::ferror(file.get()) != 0) fail_to("read", path);
    if (bytes.size() > limits::file_size) {
      fail(ErrorCode::limit, "{}: the chart is larger than {} MiB", path, limits::file_size >> 20U);
    }
  }
  return bytes;
}

}  // namespace fsm::detail
