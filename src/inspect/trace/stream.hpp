// Keeping a file up with a trace.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "inspect/trace/file.hpp"
#include "inspect/trace/writer.hpp"
#include "rules/recorder.hpp"

namespace fsm::detail {

/// It only appends, so that a crash or a reader never finds a record half changed. When the file
/// has grown by the recorder's capacity, or the chart was edited, it is replaced by a new one.
class TraceStream final : public Recorder::Outlet {
 public:
  /// Writes the beginning. Throws Error if it cannot.
  TraceStream(const std::string& path, std::function<TraceSubject()> subject, Recorder& recorder,
              std::size_t capacity);
  TraceStream(const TraceStream&) = delete;
  TraceStream& operator=(const TraceStream&) = delete;
  ~TraceStream() override { TraceStream::close(); }

  /// After a failure, such as a full disk, it tries again some calls later.
  void catch_up(Recorder& recorder) noexcept override;
  void close() noexcept override;

 private:
  /// False if the file must be replaced instead.
  [[nodiscard]] bool append(const TraceSubject& subject, const Recorder& recorder);
  void replace(const TraceSubject& subject, Recorder& recorder);
  void note_written(const Recorder& recorder) noexcept;

  TraceFile file_;
  std::function<TraceSubject()> subject_;
  std::size_t capacity_;
  std::optional<TraceWriter> writer_;  // Empty while the file is not known to be whole.

  std::shared_ptr<const Standing> standing_;  // These three are as last written.
  std::uint64_t added_ = 0;
  Ticks now_ = 0;

  std::size_t appended_ = 0;  // Records.
  std::size_t size_ = 0;
  std::size_t calls_to_skip_ = 0;
  std::size_t patience_ = 1;
};

}  // namespace fsm::detail
