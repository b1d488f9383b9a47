// The objects behind handles. A handle is 2 bits of kind, 38 of generation and 24 of index.
#pragma once

#include <fsm/error.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <new>
#include <optional>
#include <thread>
#include <utility>

namespace fsm::capi {

using Handle = std::uint64_t;

enum class Kind : std::uint8_t { none, machine, chart, crowd };

inline constexpr int kind_shift = 62;
inline constexpr Handle index_count = Handle{1} << 24;

constexpr Kind kind_of(Handle handle) noexcept { return static_cast<Kind>(handle >> kind_shift); }

/// Why a slot could not be taken.
enum class Access : std::uint8_t { granted, bad_handle, busy };

/// Holds one object at a time. Slots are never freed, so any handle can safely be compared with the
/// slot at its index. They fill whole cache lines, so that neighbours can run on different threads.
template <class Object>
class alignas(64) Slot {
 public:
  /// Whether the handle's object is here and nobody has locked it.
  [[nodiscard]] bool holds(Handle handle) const noexcept {
    return word_.load(std::memory_order_acquire) == handle;
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): `word_` says when there is one.
  [[nodiscard]] Object& object() noexcept { return *object_; }

  /// Keeps other threads from locking or destroying the object.
  [[nodiscard]] Access lock(Handle handle) noexcept { return mark(handle, locked); }
  void unlock(Handle handle) noexcept { word_.store(handle, std::memory_order_release); }

  /// Makes a destroy wait until `unpin`. Any number of threads can pin, even a locked object.
  [[nodiscard]] bool pin(Handle handle) noexcept {
    // Checked first as well, so that stale handles cannot hold up a destroy for ever.
    if (!is_alive(handle)) return false;
    ++pins_;
    if (is_alive(handle)) return true;
    unpin();
    return false;
  }
  void unpin() noexcept { --pins_; }

 private:
  template <class, Kind>
  friend class HandleTable;

  // The marks flip bits of the index, so that no handle that leads here equals a marked word.
  static constexpr Handle locked = 1;
  static constexpr Handle vacant = 2;

  [[nodiscard]] bool is_alive(Handle handle) const noexcept {
    const Handle word = word_.load();
    return word == handle || word == (handle ^ locked);
  }

  [[nodiscard]] Access mark(Handle handle, Handle marker) noexcept {
    Handle word = handle;
    if (word_.compare_exchange_strong(word, handle ^ marker)) return Access::granted;
    return word == (handle ^ locked) ? Access::busy : Access::bad_handle;
  }

  std::atomic<Handle> word_{0};  // The slot's latest handle, perhaps marked.
  std::optional<Object> object_;
  std::atomic<std::uint32_t> pins_{0};
  Slot* next_vacant_ = nullptr;
};

/// Safe from any thread. It is initialised at compile time and has no destructor, so that handles
/// work from a host's static constructors to its last finalizer.
template <class Object, Kind ObjectKind>
class HandleTable {
 public:
  /// The only slot where the handle's object can be; null if there is none. Takes no lock.
  [[nodiscard]] Slot<Object>* slot_of(Handle handle) const noexcept {
    const Handle index = handle % index_count;
    Chunk* chunk = chunks_[index / chunk_size].load(std::memory_order_acquire);
    return chunk == nullptr ? nullptr : &(*chunk)[index % chunk_size];
  }

  template <class Source>
  [[nodiscard]] Handle create(Source source) {
    Slot<Object>& slot = take_vacant();
    slot.object_.emplace(std::move(source));
    const Handle handle = (slot.word_.load() ^ Slot<Object>::vacant) + next_generation;
    slot.word_.store(handle);
    return handle;
  }

  [[nodiscard]] Access destroy(Handle handle) noexcept {
    Slot<Object>* slot = slot_of(handle);
    const Access access =
        slot == nullptr ? Access::bad_handle : slot->mark(handle, Slot<Object>::vacant);
    if (access != Access::granted) return access;

    while (slot->pins_.load() != 0) std::this_thread::yield();
    slot->object_.reset();
    // A slot that has used up its generations is never used again.
    if (kind_of(handle + next_generation) == ObjectKind) {
      const std::scoped_lock lock(mutex());
      slot->next_vacant_ = std::exchange(vacant_, slot);
    }
    return access;
  }

 private:
  static constexpr Handle chunk_size = 1024;
  static constexpr Handle next_generation = index_count;
  using Chunk = std::array<Slot<Object>, chunk_size>;

  static std::mutex& mutex() noexcept {
    alignas(std::mutex) static std::array<std::byte, sizeof(std::mutex)> storage;
    static auto* const never_destroyed = new (storage.data()) std::mutex;
    return *never_destroyed;
  }

  Slot<Object>& take_vacant() {
    const std::scoped_lock lock(mutex());
    if (vacant_ == nullptr) add_chunk();
    return *std::exchange(vacant_, vacant_->next_vacant_);
  }

  void add_chunk() {
    if (size_ == index_count) {
      throw Error(ErrorCode::limit, "there are 16,777,216 handles of this kind; destroy some");
    }
    auto* chunk = new Chunk;
    const Handle first = static_cast<Handle>(ObjectKind) << kind_shift | size_;
    for (Handle i = chunk_size; i-- > 0;) {
      Slot<Object>& slot = (*chunk)[i];
      slot.word_.store((first + i) ^ Slot<Object>::vacant, std::memory_order_relaxed);
      slot.next_vacant_ = std::exchange(vacant_, &slot);
    }
    chunks_[size_ / chunk_size].store(chunk, std::memory_order_release);
    size_ += chunk_size;
  }

  std::array<std::atomic<Chunk*>, index_count / chunk_size> chunks_{};
  Handle size_ = 0;
  Slot<Object>* vacant_ = nullptr;
};

}  // namespace fsm::capi
