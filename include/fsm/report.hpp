// The lists that a crowd hands out.
#pragma once

#include <atomic>
#include <concepts>
#include <cstddef>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>

namespace fsm {

namespace detail {

/// Memory that lives while something holds it.
class ReportBuffer {
 public:
  ReportBuffer() = default;
  ReportBuffer(const ReportBuffer&) = delete;
  ReportBuffer& operator=(const ReportBuffer&) = delete;
  virtual ~ReportBuffer() = default;

 private:
  friend class BufferHold;
  std::atomic<std::size_t> holds_{0};
};

/// Unlike a std::shared_ptr, it can tell that other threads have finished with the buffer.
class BufferHold {
 public:
  BufferHold() noexcept = default;
  explicit BufferHold(ReportBuffer* buffer) noexcept : buffer_(buffer) {
    if (buffer_ != nullptr) buffer_->holds_.fetch_add(1, std::memory_order_relaxed);
  }
  BufferHold(const BufferHold& other) noexcept : BufferHold(other.buffer_) {}
  BufferHold(BufferHold&& other) noexcept : buffer_(std::exchange(other.buffer_, nullptr)) {}
  // Not one operator that takes a value, which Clang 14 never destroys after a template's `= {}`.
  BufferHold& operator=(const BufferHold& other) noexcept {
    *this = BufferHold(other);
    return *this;
  }
  BufferHold& operator=(BufferHold&& other) noexcept {
    BufferHold taken(std::move(other));
    std::swap(buffer_, taken.buffer_);
    return *this;
  }
  ~BufferHold() {
    if (buffer_ != nullptr && buffer_->holds_.fetch_sub(1, std::memory_order_acq_rel) == 1)
      delete buffer_;
  }

  [[nodiscard]] ReportBuffer* get() const noexcept { return buffer_; }
  [[nodiscard]] bool is_shared() const noexcept {
    return buffer_ != nullptr && buffer_->holds_.load(std::memory_order_acquire) > 1;
  }

 private:
  ReportBuffer* buffer_ = nullptr;
};

}  // namespace detail

/// A std::span that keeps its rows as they are while it or a copy lives, whatever becomes of the
/// crowd that gave it. Copying it copies no rows, and it may be handed to another thread.
template <class Row>
class Report : public std::span<const Row> {
  using Span = std::span<const Row>;

 public:
  Report() noexcept = default;
  Report(Span rows, detail::BufferHold hold) noexcept : Span(rows), hold_(std::move(hold)) {}
  /// Only views rows that are the caller's own.
  template <class Rows>
  requires(!std::same_as<Rows, Report> && std::convertible_to<const Rows&, Span>)
      Report(const Rows& rows)
  noexcept : Span(rows) {}

  using Span::first;
  using Span::last;
  using Span::subspan;
  [[nodiscard]] Report first(std::size_t count) const { return {Span::first(count), hold_}; }
  [[nodiscard]] Report last(std::size_t count) const { return {Span::last(count), hold_}; }
  [[nodiscard]] Report subspan(std::size_t offset, std::size_t count = std::dynamic_extent) const {
    return {Span::subspan(offset, count), hold_};
  }

 private:
  detail::BufferHold hold_;
};

}  // namespace fsm

template <class Row>
inline constexpr bool std::ranges::enable_view<fsm::Report<Row>> = true;
// The crowd holds its latest rows too, so iterators outlive a report that it has just returned.
template <class Row>
inline constexpr bool std::ranges::enable_borrowed_range<fsm::Report<Row>> = true;
