#include "definition/sources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fsm/limits.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <limits>

#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

/// No file has that many lines.
constexpr int first_part_line = 2 * static_cast<int>(limits::file_size);

}  // namespace

int Sources::Shift::operator()(int line) const noexcept {
  if (line == 0) return 0;
  // A line end that is written as `&#10;` is counted, though the file does not have it.
  return line >= first_part_line ? line + nested : std::clamp(line, first, last) + own;
}

Sources::Sources(std::string file, int first_line, int last_line)
    : file_(std::make_shared<const std::string>(std::move(file))),
      first_line_(first_line),
      last_line_(last_line) {}

const std::string& Sources::file() const noexcept {
  static const std::string none;
  return file_ ? *file_ : none;
}

const Sources::Use* Sources::find_use(int line) const noexcept {
  const auto next = std::ranges::upper_bound(uses_, line, {}, &Use::begin);
  return next == uses_.begin() ? nullptr : &*std::prev(next);
}

Sources::Place Sources::place_of(int line) const noexcept {
  const Use* const use = find_use(line);
  if (use == nullptr) return {file(), line};
  return {use->file ? *use->file : file(), line - use->begin + use->first_line};
}

int Sources::outermost(int line) const noexcept {
  while (const Use* const use = find_use(line)) line = use->used_on;
  return line;
}

Diagnostic Sources::diagnose(int line, std::string message) const {
  std::vector<std::string> users;
  for (const Use* use = find_use(line); use != nullptr; use = find_use(use->used_on)) {
    users.push_back(describe_user(use->state, place_of(use->used_on)));
  }
  const Place place = place_of(line);
  // An edit of a chart from a file has no place in that file.
  return {std::string(line > 0 ? place.file : ""), place.line,
          std::move(message) + mention_users(users)};
}

int Sources::free_line() const noexcept {
  return uses_.empty() ? first_part_line : uses_.back().end;
}

Sources::Shift Sources::add_use(const Sources& part, std::string_view state, int line) {
  const int begin = free_line();
  const int own_count = part.last_line_ - part.first_line_ + 1;
  if (std::int64_t{begin} + own_count + (part.free_line() - first_part_line) >
      std::numeric_limits<int>::max()) {
    fail(ErrorCode::limit, "the parts have more than 2,000,000,000 lines in all");
  }
  const Shift shift{part.first_line_, part.last_line_, begin - part.first_line_,
                    begin + own_count - first_part_line};
  uses_.push_back(
      {begin, begin + own_count, part.first_line_, part.file_, std::string(state), line});
  for (const Use& inner : part.uses_) {
    uses_.push_back({inner.begin + shift.nested, inner.end + shift.nested, inner.first_line,
                     inner.file, inner.state, shift(inner.used_on)});
  }
  return shift;
}

void Sources::truncate(std::size_t count) noexcept {
  while (uses_.size() > count) uses_.pop_back();
}

std::string describe_user(std::string_view state, Sources::Place place) {
  if (place.line == 0) return quote(state);
  return fmt::format("{} at {}:{}", quote(state), place.file, place.line);
}

std::string mention_users(const std::vector<std::string>& users) {
  return users.empty() ? "" : fmt::format(" (used by {})", fmt::join(users, ", in "));
}

bool Echoes::is_echo(int line) {
  if (line < first_part_line) return false;
  const Sources::Place place = sources_.place_of(line);
  return speakers_.try_emplace({place.file, place.line}, line).first->second != line;
}

}  // namespace fsm::detail
