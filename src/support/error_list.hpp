#pragma once

#include <fsm/error.hpp>

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fsm::detail {

/// The errors of a chart, with one diagnostic for each cause in each file.
class ErrorList {
 public:
  /// No more than about this many are worth finding.
  static constexpr std::size_t most = 100;

  ErrorList() = default;
  explicit ErrorList(std::vector<Diagnostic> earlier);

  /// If the file has an error of this cause already, that one only gains the line.
  void add(Diagnostic error, std::string cause);

  [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
  /// In the order added.
  [[nodiscard]] std::vector<Diagnostic> list() const;

 private:
  struct Entry {
    Diagnostic first;
    std::set<int> other_lines{};
  };

  std::vector<Entry> entries_;
  std::map<std::pair<std::string, std::string>, std::size_t> by_file_and_cause_;
};

/// By line, with those of `main_file` and those without a file before those of its parts.
void sort_by_place(std::vector<Diagnostic>& diagnostics, std::string_view main_file);

}  // namespace fsm::detail
