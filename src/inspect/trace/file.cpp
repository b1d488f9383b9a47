#include "inspect/trace/file.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "support/fail.hpp"

namespace fsm::detail {
namespace {

[[noreturn]] void fail_to_write(std::string_view path) {
  fail(ErrorCode::io, "{}: cannot write the file: {}", path,
       std::generic_category().message(errno));
}

bool put(std::FILE* file, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
}

bool is_empty_or_trace(const std::string& path, std::string_view name) {
  // Renaming over a file would ignore that it is read-only.
  const File file = open_file(path, "r+b");
  if (!file) fail_to_write(name);
  std::array<char, 64> start{};
  const std::string_view head(start.data(), std::fread(start.data(), 1, start.size(), file.get()));
  return head.empty() || head.find("<trace version=") != std::string_view::npos;
}

}  // namespace

TraceFile::TraceFile(const std::string& path) : name_(path), path_(full_path(path)) {
  if (path_.empty()) fail_to_write(name_);
  const FileType type = type_of_file(path_);
  if (type == FileType::other || (type == FileType::regular && !is_empty_or_trace(path_, name_))) {
    fail(ErrorCode::io,
         "{}: this is not a trace, so it is not replaced; remove it, or choose another name",
         name_);
  }
}

void TraceFile::replace(std::string_view text) {
  const std::string draft_path = path_ + ".fsm-draft";
  remove_file(draft_path);
  File draft = open_file(draft_path, "wb");
  if (!draft) fail_to_write(name_);
  const bool is_written = put(draft.get(), text);
  // Windows renames no file that is open.
  draft.reset();
  file_.reset();
  if (!is_written || !rename_file(draft_path, path_)) {
    const int cause = errno;
    remove_file(draft_path);
    errno = cause;
    fail_to_write(name_);
  }
  file_ = open_file(path_, "ab");
  if (!file_) fail_to_write(name_);
}

void TraceFile::append(std::string_view text) {
  if (!put(file_.get(), text)) fail_to_write(name_);
}

}  // namespace fsm::detail
