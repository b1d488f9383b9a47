#include "live_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fsm/error.hpp>
#include <fsm/limits.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <system_error>
#include <utility>

#include "files.hpp"
#include "json.hpp"

namespace fsm::cli {
namespace {

/// The mark that each streamed file has of its own lies within so many bytes.
constexpr std::size_t head_size = 100;

std::string read_part(std::ifstream& file, std::size_t start, std::size_t size) {
  std::string bytes(size, '\0');
  file.clear();
  file.seekg(static_cast<std::streamoff>(start));
  file.read(bytes.data(), static_cast<std::streamsize>(size));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

}  // namespace

LiveFile::LiveFile(std::string path)
    : path_(std::move(path)),
      file_(std::chrono::system_clock::now().time_since_epoch().count()),
      follower_(std::in_place, path_) {}

std::optional<std::string> LiveFile::news(std::string_view file, std::size_t count, bool is_due) {
  const std::scoped_lock lock(mutex_);
  read_on();
  const bool is_same = file == std::to_string(file_) && count <= batches_.size();
  if (is_same && count == batches_.size() && !is_due) return std::nullopt;
  const auto first = batches_.begin() + static_cast<std::ptrdiff_t>(is_same ? count : 0);
  const bool is_waiting = batches_.empty() && trouble_.empty();
  return fmt::format(R"({{"file":"{}","next":{},"trouble":{},"batches":[{}]}})", file_,
                     batches_.size(),
                     json_string(is_waiting ? "Waiting for a trace in " + path_ : trouble_),
                     fmt::join(first, batches_.end(), ","));
}

void LiveFile::read_on() {
  // It is open only for a moment, since Windows does not let the game replace an open file.
  std::error_code error;
  if (!std::filesystem::is_regular_file(to_path(path_), error)) return;
  const auto written = std::filesystem::last_write_time(to_path(path_), error);
  std::ifstream file(to_path(path_), std::ios::binary | std::ios::ate);
  if (!file) return;
  const auto size = std::min(static_cast<std::size_t>(file.tellg()), limits::trace_size + 1);
  std::string head = read_part(file, 0, head_size);

  const bool is_streamed = head.find(" stream=") != std::string::npos;
  const bool was_saved_again = !is_streamed && (size != size_ || written != written_);
  if (!head.starts_with(head_) || size < size_ || was_saved_again) begin_anew();
  head_ = std::move(head);
  written_ = written;
  if (size == size_) return;
  const std::string more = read_part(file, size_, size - size_);
  file.close();
  size_ += more.size();
  try {
    std::string batch = follower_ ? follower_->read(more) : "";
    if (!batch.empty()) batches_.push_back(std::move(batch));
  } catch (const Error& failure) {
    trouble_ = failure.what();
    follower_.reset();
  }
}

void LiveFile::begin_anew() {
  ++file_;
  follower_.emplace(path_);
  size_ = 0;
  batches_.clear();
  trouble_.clear();
}

}  // namespace fsm::cli
