#include <fsm/limits.hpp>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "scxml/reader.hpp"
#include "support/fail.hpp"

#ifdef _WIN32
#include <share.h>
#include <windows.h>
#endif

namespace fsm::detail {
namespace {

struct Closer {
  void operator()(std::FILE* file) const noexcept { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

/// Null, with the cause in errno, if it cannot be opened.
File open_file(const std::string& path) {
#ifdef _WIN32
  const int size = static_cast<int>(path.size());
  std::wstring wide(path.size(), L'\0');
  MultiByteToWideChar(CP_UTF8, 0, path.data(), size, wide.data(), size);
  const DWORD attributes = GetFileAttributesW(wide.c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    errno = EISDIR;  // Windows would say "Permission denied".
    return nullptr;
  }
  return File(_wfsopen(wide.c_str(), L"rb", _SH_DENYNO));
#else
  return File(std::fopen(path.c_str(), "rb"));
#endif
}

[[noreturn]] void fail_to(std::string_view verb, const std::string& path) {
  const int cause = errno;
  if (cause == EISDIR) fail(ErrorCode::io, "{}: this is a directory, not a chart file", path);
  fail(ErrorCode::io, "{}: cannot {} the file: {}", path, verb,
       std::generic_category().message(cause));
}

}  // namespace

std::string read_chart_file(const std::string& path) {
  const File file = open_file(path);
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
