#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include "rules/event_store.hpp"
#include "snapshot/bytes.hpp"

namespace fsm::detail {

/// The events of a snapshot's agents, in one list, until each agent takes its own. What is never
/// taken goes back to the store.
class StagedEvents {
 public:
  enum class Order : bool { as_given, by_due_time };

  /// One agent can have at most `limit`.
  explicit StagedEvents(std::size_t limit, Order order = Order::as_given) noexcept
      : limit_(limit), order_(order) {}
  StagedEvents(const StagedEvents&) = delete;
  StagedEvents& operator=(const StagedEvents&) = delete;
  ~StagedEvents() {
    if (!empty()) store_->release_all(first_);
  }

  /// Throws Error unless the records come in the order of their owners, and then in this list's.
  PendingEvent& add(EventStore& store, Lease& record) {
    run_ = !empty() && last_->turn == record->turn ? run_ + 1 : 1;
    if (run_ > limit_) throw_damaged("an agent has too many events");
    const bool is_early = run_ > 1 && order_ == Order::by_due_time && record->due < last_->due;
    if (is_early || (!empty() && record->turn < last_->turn)) {
      throw_damaged("its events are out of order");
    }
    store_ = &store;
    PendingEvent*& link = empty() ? first_ : last_->next;
    last_ = link = &record.keep();
    return *last_;
  }

  [[nodiscard]] bool empty() const noexcept { return first_ == nullptr; }
  /// Beyond every index if there is none.
  [[nodiscard]] std::uint32_t first_owner() const noexcept {
    return empty() ? std::numeric_limits<std::uint32_t>::max()
                   : static_cast<std::uint32_t>(first_->turn);
  }
  /// The list of this agent, which must not come after the first owner.
  [[nodiscard]] PendingEvent* take(std::uint32_t owner) noexcept {
    if (first_owner() != owner) return nullptr;
    PendingEvent* last = first_;
    while (last->next != nullptr && last->next->turn == owner) last = last->next;
    return std::exchange(first_, std::exchange(last->next, nullptr));
  }

 private:
  std::size_t limit_;
  Order order_;
  std::size_t run_ = 0;  // Records of the last owner.
  EventStore* store_ = nullptr;
  PendingEvent* first_ = nullptr;
  PendingEvent* last_ = nullptr;
};

}  // namespace fsm::detail
