// The lines and words of a script for `fsm run`.
#pragma once

#include <cstddef>
#include <fstream>
#include <istream>
#include <string>
#include <vector>

namespace fsm::cli {

class Script {
 public:
  /// Reads standard input if `path` is empty or `-`. Throws if the file cannot be opened.
  explicit Script(const std::string& path);

  /// The words of the next command; none at the end. It never reads past that command's line, so a
  /// program at the other end of a pipe gets each answer before it asks again.
  [[nodiscard]] std::vector<std::string> next_command();
  /// `file:line` of what was read last.
  [[nodiscard]] std::string place() const;

 private:
  std::string read_line();

  std::string name_;
  std::ifstream file_;
  std::istream* input_;
  std::size_t line_ = 0;
  bool follows_carriage_return_ = false;
};

/// A number in any locale, `true` or `false`. Throws if `word` is none of them.
[[nodiscard]] double read_value(const std::string& word);
[[nodiscard]] double read_number(const std::string& word);

}  // namespace fsm::cli
