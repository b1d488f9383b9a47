// A trace file that may be growing, replaced or missing, as the viewer's page wants it.
#pragma once

#include <fsm/trace.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fsm::cli {

/// Any thread may use it.
class LiveFile {
 public:
  explicit LiveFile(std::string path);

  /// JSON for a page that has the first `count` batches of `file`, as viewer/live.js describes it.
  /// Nothing if there is no news, unless `is_due`.
  [[nodiscard]] std::optional<std::string> news(std::string_view file, std::size_t count,
                                                bool is_due);

 private:
  void read_on();
  void begin_anew();

  std::mutex mutex_;
  std::string path_;
  std::uint64_t file_;  // Tells this file from those before it, and from another server's.
  std::optional<TraceFollower> follower_;  // Empty once the file has turned out to be bad.
  std::string head_;
  std::size_t size_ = 0;
  std::filesystem::file_time_type written_;
  std::vector<std::string> batches_;
  std::string trouble_;
};

}  // namespace fsm::cli
