#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>

#include "support/memory.hpp"

namespace fsm::detail {

/// Agents are looked at in groups of this many, one bit each.
inline constexpr std::size_t group_size = 64;

constexpr std::size_t group_count(std::size_t agents) noexcept {
  return (agents + group_size - 1) / group_size;
}

/// Asks the system for large pages, with which a walk through megabytes is quicker.
void advise_large_pages(void* memory, std::size_t bytes) noexcept;

/// A zeroed array that starts on a cache line and ends on a whole group.
template <class Value>
class Column {
  static_assert(std::is_trivial_v<Value>);

 public:
  Column() = default;
  explicit Column(std::size_t size) {
    constexpr std::size_t line = 64;
    const std::size_t bytes = group_count(size) * group_size * sizeof(Value);
    std::size_t room = bytes + line;
    memory_.reset(allocate_zeroed(room));
    void* start = memory_.get();
    if (start == nullptr) throw std::bad_alloc();
    data_ = static_cast<Value*>(std::align(line, bytes, start, room));
    advise_large_pages(data_, bytes);
  }

  [[nodiscard]] Value* data() const noexcept { return data_; }
  Value& operator[](std::size_t index) const noexcept { return data_[index]; }
  explicit operator bool() const noexcept { return data_ != nullptr; }

 private:
  struct Free {
    void operator()(void* memory) const noexcept { deallocate(memory); }
  };

  std::unique_ptr<void, Free> memory_;
  Value* data_ = nullptr;
};

}  // namespace fsm::detail
