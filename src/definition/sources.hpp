// Where a definition was written. Its own file's lines have their own numbers, and each use of a
// part gets a range of higher ones, so that one `int` tells the file, the line and the user.
#pragma once

#include <fsm/error.hpp>

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fsm::detail {

class Sources {
 public:
  /// A line as an editor counts it.
  struct Place {
    std::string_view file;
    int line = 0;
  };

  /// Turns the lines of a part into those of one use of it.
  struct Shift {
    int first = 0;  ///< Of the part's own lines.
    int last = 0;
    int own = 0;
    int nested = 0;

    [[nodiscard]] int operator()(int line) const noexcept;
  };

  /// Of a chart built in code.
  Sources() = default;
  Sources(std::string file, int first_line, int last_line);

  /// Of the chart itself; empty for one built in code.
  [[nodiscard]] const std::string& file() const noexcept;
  [[nodiscard]] Place place_of(int line) const noexcept;
  /// The line of the chart's own file that led to this one.
  [[nodiscard]] int outermost(int line) const noexcept;
  /// With the real file and line. In a part, the message also says who used it.
  [[nodiscard]] Diagnostic diagnose(int line, std::string message) const;

  /// Notes that `state`, on `line`, uses a part. Throws Error if the numbers run out.
  Shift add_use(const Sources& part, std::string_view state, int line);
  [[nodiscard]] std::size_t use_count() const noexcept { return uses_.size(); }
  /// Forgets the uses that were added after there were `count`.
  void truncate(std::size_t count) noexcept;

 private:
  struct Use {
    int begin;  ///< Its range of numbers.
    int end;
    int first_line;
    std::shared_ptr<const std::string> file;
    std::string state;
    int used_on;
  };

  [[nodiscard]] const Use* find_use(int line) const noexcept;
  [[nodiscard]] int free_line() const noexcept;

  std::shared_ptr<const std::string> file_;
  int first_line_ = 0;
  int last_line_ = 0;
  std::vector<Use> uses_;
};

/// `"Slam" at boss.scxml:12`
[[nodiscard]] std::string describe_user(std::string_view state, Sources::Place place);
/// ` (used by "Slam" at boss.scxml:12)`, from the innermost user outwards; nothing for none.
[[nodiscard]] std::string mention_users(const std::vector<std::string>& users);

/// Lets only one use of a part speak about each of its lines.
class Echoes {
 public:
  explicit Echoes(const Sources& sources) noexcept : sources_(sources) {}

  /// Whether the same line of the same file was asked about under another number.
  [[nodiscard]] bool is_echo(int line);

 private:
  const Sources& sources_;
  std::map<std::pair<std::string_view, int>, int> speakers_;
};

}  // namespace fsm::detail
