#pragma once

#include <fsm/crowd.hpp>
#include <fsm/event.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "definition/lookup.hpp"
#include "rules/event_store.hpp"

namespace fsm::detail {

/// Events posted from any thread, until the owner's next update.
///
/// Posting looks names up, so the owner holds `lock()` while it changes its names or its
/// definition.
class Inbox {
 public:
  struct Post {
    EventId event = EventId::none;
    std::string new_name;  ///< The event's name, if it has no id yet.
    OwnedData data;
    bool is_for_all = true;
    std::vector<std::uint64_t> agents;
    std::uint64_t number = 0;  ///< How many posts the inbox had taken before.
    /// What differs from agent to agent: a row of `values` for each listed one, or each index.
    std::vector<std::string> value_names;
    std::vector<double> values;

    [[nodiscard]] std::span<const double> values_at(std::size_t place) const noexcept {
      return std::span(values).subspan(place * value_names.size(), value_names.size());
    }
  };

  [[nodiscard]] std::unique_lock<std::mutex> lock() const { return std::unique_lock(mutex_); }

  /// With the lock held. Throws Error for an unknown event and a full inbox.
  void add(const Definition& definition, const NameTable& events, const EventRef& event,
           const EventData& data, const Agents& agents = {}, const AgentValues& each = {});

  [[nodiscard]] bool has_posts() const noexcept {
    return has_posts_.load(std::memory_order_relaxed);
  }

  [[nodiscard]] std::uint64_t next_number() const noexcept {
    return next_number_.load(std::memory_order_relaxed);
  }

  /// Hands each post to `deliver`, in order. What is posted meanwhile waits for the next time.
  template <class Deliver>
  void deliver(const Deliver& deliver) {
    collect();
    try {
      for (std::size_t i = 0; i < collected_.count; ++i) deliver(*collected_.posts[i]);
    } catch (...) {
      collected_.clear();
      throw;
    }
    collected_.clear();
  }
  /// The same, but those for which `deliver` says true come again the next time, before others.
  template <class Deliver>
  void deliver_or_keep(const Deliver& deliver) {
    collect();
    std::size_t kept = 0;
    try {
      for (std::size_t i = 0; i < collected_.count; ++i) {
        if (deliver(*collected_.posts[i])) std::swap(collected_.posts[kept++], collected_.posts[i]);
      }
      if (kept > 0) put_back(kept);
    } catch (...) {
      collected_.clear();
      throw;
    }
    collected_.clear();
  }
  void clear() noexcept;

  using Posts = std::vector<std::unique_ptr<Post>>;
  /// Takes restored posts, after its own or in their place. It changes nothing if it throws.
  void take(Posts posts, bool replaces);
  /// So that taking this many needs no memory.
  void make_room(std::size_t count);

  /// With the lock held.
  template <class Visit>
  void each_post(const Visit& visit) {
    for (Batch* batch : {&collected_, &incoming_}) {
      for (std::size_t i = 0; i < batch->count; ++i) visit(*batch->posts[i]);
    }
  }

 private:
  /// The posts beyond `count` are kept for their memory.
  struct Batch {
    std::vector<std::unique_ptr<Post>> posts;
    std::size_t count = 0;

    void clear() noexcept;
  };

  void collect() noexcept;
  void put_back(std::size_t count);
  void give_number(Post& post) noexcept;

  mutable std::mutex mutex_;
  std::atomic<bool> has_posts_ = false;
  std::atomic<std::uint64_t> next_number_ = 0;
  Batch incoming_;
  Batch collected_;
};

}  // namespace fsm::detail
