// Whole files and the terminal. A failure throws an exception whose message starts with the path.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace fsm::cli {

/// Arguments are UTF-8, whatever the system takes a plain string for.
[[nodiscard]] inline std::filesystem::path to_path(const std::string& text) {
  return std::u8string(text.begin(), text.end());
}

/// Stops soon after `limit` bytes.
[[nodiscard]] std::string read_file(const std::string& path, std::size_t limit);
/// To standard output if `path` is empty or `-`.
void write_file(const std::string& path, std::string_view text);
/// Throws if writing `output` would overwrite `input`.
void protect(const std::string& input, const std::string& output);

/// Whether standard output is a terminal whose user has not asked for plain text.
[[nodiscard]] bool wants_colour();

}  // namespace fsm::cli
