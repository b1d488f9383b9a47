#include "browser.hpp"

#include <array>

#ifdef _WIN32
#include <windows.h>
// After windows.h, which it needs.
#include <shellapi.h>
#else
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

extern char** environ;
#endif

namespace fsm::cli {

bool open_in_browser(std::string address) {
#ifdef _WIN32
  const auto result = ShellExecuteA(nullptr, "open", address.c_str(), nullptr, nullptr, SW_SHOW);
  return reinterpret_cast<INT_PTR>(result) > 32;
#else
#ifdef __APPLE__
  std::string program = "open";
#else
  std::string program = "xdg-open";
#endif
  // The browser outlives us, and must not keep our caller's pipes open.
  posix_spawn_file_actions_t redirections;
  posix_spawn_file_actions_init(&redirections);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&redirections, stream, "/dev/null", O_RDWR, 0);
  }
  const std::array<char*, 3> arguments{program.data(), address.data(), nullptr};
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, program.c_str(), &redirections, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&redirections);
  return error == 0;
#endif
}

}  // namespace fsm::cli
