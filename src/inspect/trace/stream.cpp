#include "inspect/trace/stream.hpp"

#include <fmt/format.h>
#include <fsm/limits.hpp>

#include <algorithm>
#include <utility>

#include "support/float_mode.hpp"
#include "support/random.hpp"

namespace fsm::detail {

TraceStream::TraceStream(const std::string& path, std::function<TraceSubject()> subject,
                         Recorder& recorder, std::size_t capacity)
    : file_(path), subject_(std::move(subject)), capacity_(capacity) {
  replace(subject_(), recorder);
}

void TraceStream::close() noexcept {
  try {
    if (writer_) file_.append(end_of_trace);
  } catch (...) {  // The file can be read without its end.
  }
  writer_.reset();
  file_.close();
}

void TraceStream::catch_up(Recorder& recorder) noexcept {
  if (calls_to_skip_ > 0 && --calls_to_skip_ > 0) return;
  try {
    const FloatScope standard;
    const TraceSubject subject = subject_();
    if (!append(subject, recorder)) replace(subject, recorder);
    patience_ = 1;
  } catch (...) {
    constexpr std::size_t longest_wait = 1024;
    writer_.reset();
    calls_to_skip_ = std::exchange(patience_, std::min(2 * patience_, longest_wait));
  }
}

bool TraceStream::append(const TraceSubject& subject, const Recorder& recorder) {
  const std::uint64_t count = recorder.added() - added_;
  if (!writer_ || &writer_->chart() != subject.chart.get() || count > recorder.records().size()) {
    return false;
  }
  std::string text;
  const Standing* before = standing_.get();
  for (std::size_t i = recorder.records().size() - count; i < recorder.records().size(); ++i) {
    const Recorder::Record& record = recorder.records()[i];
    text += writer_->write(record, *std::exchange(before, record.standing.get()), subject.events);
    ++appended_;
  }
  if (recorder.now() > std::max(now_, recorder.last().time)) {
    text += TraceWriter::write_time(recorder.now());
    ++appended_;
  }
  if (text.empty()) return true;
  size_ += text.size();
  if (appended_ > capacity_ || size_ + end_of_trace.size() > limits::trace_size) return false;
  file_.append(text);
  note_written(recorder);
  return true;
}

void TraceStream::replace(const TraceSubject& subject, Recorder& recorder) {
  writer_.emplace(subject.chart);
  // By this a follower knows that the file is a new one.
  const std::string id = fmt::format("{:016x}", mix_bits(seed_or_fresh({})));
  const std::string text = writer_->write_all(subject, recorder, limits::trace_size / 2, id);
  file_.replace(text);
  size_ = text.size();
  appended_ = 0;
  note_written(recorder);
}

void TraceStream::note_written(const Recorder& recorder) noexcept {
  standing_ = recorder.last().standing;
  added_ = recorder.added();
  now_ = recorder.now();
}

}  // namespace fsm::detail
