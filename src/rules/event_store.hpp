// Events that are kept for later: queued, delayed, deferred or waiting. Suspended states have such
// records too.
#pragma once

#include <fsm/event.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "chart/graph.hpp"
#include "support/time.hpp"

namespace fsm::detail {

extern const EventData no_data;

/// A crowd keeps up to so many delayed events once for many agents. Events that their charts send
/// later do not count these, so an agent can have this many beyond limits::delayed_events.
inline constexpr std::size_t most_shared_events = 4096;

/// An event while it is being handled. Both parts are only viewed.
struct Event {
  EventName name;
  const EventData* data = &no_data;
};

/// A copy of an EventData that owns its fields, and keeps their memory for the next one.
class OwnedData {
 public:
  void assign(const EventData& data);
  void assign(double value);
  void add_field(std::string_view name, double value);
  void set_bytes(std::span<const std::byte> bytes);
  void drop_object() noexcept { data_.object.reset(); }
  [[nodiscard]] const EventData& view() const noexcept { return data_; }

  OwnedData() = default;
  OwnedData(const OwnedData&) = delete;
  OwnedData& operator=(const OwnedData&) = delete;
  ~OwnedData() = default;

 private:
  struct Fields {
    std::vector<Field> views;
    std::vector<std::string> names;
    std::vector<std::byte> bytes;
    EventBytes bytes_view;
  };

  EventData data_;
  std::unique_ptr<Fields> fields_;  // Few events have any.
};

/// A crowd has one for each delayed event, scattered in memory. So it is kept small and aligned.
struct alignas(64) PendingEvent {
  enum class Kind : std::uint8_t {
    fired,
    sent_by_chart,
    error,
    change,
    forced_change,
    // For these, `source` is the state.
    suspended_top,    ///< The first of a layer. `due` is the time in the state.
    suspended,        ///< Likewise for the others.
    suspended_delay,  ///< `due` is what is left of the delay of `edge`.
  };

  PendingEvent* next = nullptr;
  EventName event;
  OwnedData data;
  Kind kind = Kind::fired;
  Manner manner = Manner::plain;   ///< Of a direct change.
  Node source = root;              ///< While waiting.
  StateId target = StateId::none;  ///< Of a direct change.
  const Edge* edge = nullptr;      ///< While waiting, unless it is a direct change.

  Ticks due = 0;        ///< While delayed.
  std::string send_id;  ///< While delayed. For an error, its message.

  /// While queued or delayed: higher for a later one. While being restored: its agent's index in
  /// the snapshot, which is lower than any turn that a store gives.
  std::uint64_t turn = 0;

  [[nodiscard]] Event as_event() const noexcept { return {event, &data.view()}; }
  void prefetch() const noexcept;
};

/// The list must not be empty.
inline PendingEvent& pop_first(PendingEvent*& list) noexcept {
  PendingEvent& first = *list;
  list = std::exchange(first.next, nullptr);
  return first;
}

/// Unlinks the records that match, and hands each to `take`.
template <class Predicate, class Take>
void remove_if(PendingEvent*& list, const Predicate& matches, const Take& take) noexcept {
  for (PendingEvent** link = &list; *link != nullptr;) {
    PendingEvent& pending = **link;
    if (matches(pending)) {
      *link = pending.next;
      take(pending);
    } else {
      link = &pending.next;
    }
  }
}

/// Owns PendingEvent records and recycles them, so that a warm machine allocates nothing.
class EventStore {
 public:
  [[nodiscard]] PendingEvent& acquire(PendingEvent::Kind kind, const Event& event = {});
  void release(PendingEvent& pending) noexcept;
  /// So that acquiring this many without data cannot fail.
  void reserve(std::size_t count) {
    while (free_.size() < count) grow();
  }
  /// Appends copies of a list's records to an empty one.
  void copy(const PendingEvent* list, PendingEvent*& copies);

  template <class Predicate>
  void release_if(PendingEvent*& list, const Predicate& should_go) noexcept {
    remove_if(list, should_go, [&](PendingEvent& pending) { release(pending); });
  }
  void release_all(PendingEvent*& list) noexcept {
    release_if(list, [](const PendingEvent&) { return true; });
  }

  [[nodiscard]] std::uint64_t next_turn() noexcept { return ++turn_; }
  [[nodiscard]] bool is_unused() const noexcept { return slabs_.empty(); }

  // The threads of a crowd each have a store, and a record may be released to any of them.

  void catch_up_with(const EventStore& other) noexcept { turn_ = std::max(turn_, other.turn_); }
  /// Passes what some have beyond their own number to others, which would otherwise go on growing.
  template <class Owners, class StoreOf>
  static void even_out(const Owners& owners, const StoreOf& store_of) noexcept {
    for (const auto& giver : owners) {
      PendingEvent*& surplus = store_of(giver).surplus_;
      for (auto taker = owners.begin(); surplus != nullptr && taker != owners.end(); ++taker) {
        EventStore& store = store_of(*taker);
        while (surplus != nullptr && store.free_.size() < store.count_)
          store.release(pop_first(surplus));
      }
    }
  }

  std::string log_line;  ///< Kept for its memory too.

 private:
  void grow();

  std::forward_list<std::vector<PendingEvent>> slabs_;
  std::size_t count_ = 0;
  std::uint64_t turn_ = std::uint64_t{1} << 32U;
  std::vector<PendingEvent*> free_;  // With room for all, so that releasing cannot fail.
  PendingEvent* surplus_ = nullptr;  // Free, and beyond `count_`.
};

/// Gives a record back to its store unless it is kept.
class Lease {
 public:
  Lease(EventStore& store, PendingEvent& pending) noexcept : store_(store), pending_(&pending) {}
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() {
    if (pending_ != nullptr) store_.release(*pending_);
  }

  PendingEvent* operator->() const noexcept { return pending_; }
  PendingEvent& keep() noexcept { return *std::exchange(pending_, nullptr); }

 private:
  EventStore& store_;
  PendingEvent* pending_;
};

/// First in, first out.
class EventQueue {
 public:
  /// Throws Error if the queue is full.
  void push(Lease& record);
  /// The queue must not be empty.
  [[nodiscard]] PendingEvent& pop() noexcept;
  void clear(EventStore& store) noexcept;

  [[nodiscard]] bool empty() const noexcept { return last_ == nullptr; }
  template <class Visit>
  void each(const Visit& visit) const {
    for (const PendingEvent* pending = last_; pending != nullptr;) {
      visit(*(pending = pending->next));
      if (pending == last_) break;
    }
  }

 private:
  PendingEvent* last_ = nullptr;  // Of a ring, so that a queue is one word.
};

}  // namespace fsm::detail
