#include "support/file.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>

#ifdef _WIN32
#include <share.h>
#include <windows.h>
#endif

namespace fsm::detail {
namespace {

struct Freer {
  void operator()(void* memory) const noexcept { std::free(memory); }  // NOLINT(*-no-malloc)
};

#ifdef _WIN32
std::wstring widen(const std::string& text) {
  const int size = static_cast<int>(text.size());
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string narrow(const std::wstring& wide) {
  std::string text(3 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                  text.data(), static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}
#else
std::string existing_path(const std::string& path) {
  const std::unique_ptr<char, Freer> full(realpath(path.c_str(), nullptr));
  return full ? full.get() : "";
}
#endif

}  // namespace

#ifdef _WIN32

File open_file(const std::string& path, const char* mode) {
  const std::wstring wide = widen(path);
  const DWORD attributes = GetFileAttributesW(wide.c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    errno = EISDIR;  // Windows would say "Permission denied".
    return nullptr;
  }
  return File(_wfsopen(wide.c_str(), widen(mode).c_str(), _SH_DENYNO));
}

FileType type_of_file(const std::string& path) {
  if (path.starts_with(R"(\\.\)")) return FileType::other;
  struct _stat64 status {};
  if (_wstat64(widen(path).c_str(), &status) != 0) return FileType::missing;
  return (status.st_mode & _S_IFREG) != 0 ? FileType::regular : FileType::other;
}

std::string full_path(const std::string& path) {
  const std::unique_ptr<wchar_t, Freer> full(_wfullpath(nullptr, widen(path).c_str(), 0));
  return full ? narrow(full.get()) : "";
}

bool rename_file(const std::string& from, const std::string& to) {
  errno = EACCES;
  return MoveFileExW(widen(from).c_str(), widen(to).c_str(), MOVEFILE_REPLACE_EXISTING) != 0;
}

void remove_file(const std::string& path) { _wremove(widen(path).c_str()); }

#else

File open_file(const std::string& path, const char* mode) {
  return File(std::fopen(path.c_str(), mode));
}

FileType type_of_file(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return FileType::missing;
  return S_ISREG(status.st_mode) ? FileType::regular : FileType::other;
}

std::string full_path(const std::string& path) {
  std::string full = existing_path(path);
  if (!full.empty() || errno != ENOENT || path.empty()) return full;
  const std::size_t name = path.rfind('/') + 1;
  full = existing_path(name == 0 ? "." : path.substr(0, name));
  return full.empty() ? full : full + '/' + path.substr(name);
}

bool rename_file(const std::string& from, const std::string& to) {
  return std::rename(from.c_str(), to.c_str()) == 0;
}

void remove_file(const std::string& path) { (void)std::remove(path.c_str()); }

#endif

}  // namespace fsm::detail
