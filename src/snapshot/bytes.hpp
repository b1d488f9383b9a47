// Little-endian numbers and counted strings, to and from bytes.
#pragma once

#include <fsm/snapshot.hpp>

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <string_view>
#include <type_traits>

namespace fsm::detail {

static_assert(std::endian::native == std::endian::little, "snapshots are copied as they are");

/// Processors disagree about the bits of a NaN.
template <class Value>
Value canonical(Value value) noexcept {
  if constexpr (std::is_floating_point_v<Value>) {
    return std::isnan(value) ? std::numeric_limits<Value>::quiet_NaN() : value;
  } else {
    return value;
  }
}

/// Element `index` of an array that may not be aligned.
template <class Value>
Value load(const std::byte* array, std::size_t index) noexcept {
  Value value;
  std::memcpy(&value, array + index * sizeof(Value), sizeof(Value));
  return value;
}

/// Writes into a buffer, and hands what does not fit to `overflow`.
class Writer {
 public:
  explicit Writer(std::span<std::byte> buffer) noexcept : buffer_(buffer) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  virtual ~Writer() = default;

  void bytes(const void* data, std::size_t size) {
    if (size > buffer_.size() - used_) {
      overflow({static_cast<const std::byte*>(data), size});
    } else if (size > 0) {
      std::memcpy(buffer_.data() + used_, data, size);
      used_ += size;
    }
  }
  template <class Value>
  void number(Value value) {
    value = canonical(value);
    bytes(&value, sizeof value);
  }
  /// Its size in 32 bits, then itself.
  void counted(std::span<const std::byte> data);
  void text(std::string_view text) { counted(std::as_bytes(std::span(text))); }

 protected:
  virtual void overflow(std::span<const std::byte> data) = 0;

  std::span<std::byte> buffer_;
  std::size_t used_ = 0;
};

/// Throws Error (bad_snapshot).
[[noreturn]] void throw_damaged(std::string_view cause);

/// Throws rather than read past its end.
class Reader {
 public:
  explicit Reader(SnapshotView bytes) noexcept : rest_(bytes) {}

  [[nodiscard]] SnapshotView rest() const noexcept { return rest_; }

  SnapshotView bytes(std::uint64_t size) {
    if (size > rest_.size()) throw_damaged("a part of it is longer than the whole");
    const SnapshotView taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }
  template <class Value>
  Value number() {
    return load<Value>(bytes(sizeof(Value)).data(), 0);
  }
  SnapshotView counted() { return bytes(number<std::uint32_t>()); }
  std::string_view text() {
    const SnapshotView data = counted();
    return {reinterpret_cast<const char*>(data.data()), data.size()};
  }

 private:
  SnapshotView rest_;
};

}  // namespace fsm::detail
