#include "support/error_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

namespace fsm::detail {
namespace {

std::string mention_lines(const std::set<int>& lines) {
  if (lines.empty()) return {};
  const std::size_t shown = std::min<std::size_t>(lines.size(), 5);
  const auto end = std::next(lines.begin(), static_cast<std::ptrdiff_t>(shown));
  return fmt::format(" (also on line{} {}{})", lines.size() > 1 ? "s" : "",
                     fmt::join(lines.begin(), end, ", "),
                     lines.size() > shown ? fmt::format(" and {} more", lines.size() - shown) : "");
}

}  // namespace

ErrorList::ErrorList(std::vector<Diagnostic> earlier) {
  for (Diagnostic& error : earlier) entries_.push_back({std::move(error)});
}

void ErrorList::add(Diagnostic error, std::string cause) {
  if (error.line > 0) {
    const auto [known, is_new] =
        by_file_and_cause_.try_emplace({error.file, std::move(cause)}, entries_.size());
    if (!is_new) {
      Entry& entry = entries_[known->second];
      if (error.line < entry.first.line) std::swap(error, entry.first);
      if (error.line != entry.first.line) entry.other_lines.insert(error.line);
      return;
    }
  }
  entries_.push_back({std::move(error)});
}

std::vector<Diagnostic> ErrorList::list() const {
  std::vector<Diagnostic> errors;
  for (const Entry& entry : entries_) {
    errors.emplace_back(entry.first).message += mention_lines(entry.other_lines);
  }
  return errors;
}

void sort_by_place(std::vector<Diagnostic>& diagnostics, std::string_view main_file) {
  std::ranges::stable_sort(diagnostics, {}, [&](const Diagnostic& each) {
    return std::pair(each.file == main_file ? std::string_view() : each.file, each.line);
  });
}

}  // namespace fsm::detail
