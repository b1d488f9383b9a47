// Files by UTF-8 paths, without std::filesystem, which would link in libstdc++'s locales.
// What fails leaves its cause in errno.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>

namespace fsm::detail {

struct FileCloser {
  void operator()(std::FILE* file) const noexcept { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// Null if it cannot be opened. Other programs may use the file meanwhile.
[[nodiscard]] File open_file(const std::string& path, const char* mode);

enum class FileType : std::uint8_t { missing, regular, other };
[[nodiscard]] FileType type_of_file(const std::string& path);

/// Absolute, and with links followed. The file need not exist. Empty on failure.
[[nodiscard]] std::string full_path(const std::string& path);
/// Replaces what is at `to`.
[[nodiscard]] bool rename_file(const std::string& from, const std::string& to);
void remove_file(const std::string& path);

}  // namespace fsm::detail
