// What `explain` says at each moment of a trace.
#pragma once

#include <fsm/inspect.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "inspect/grounds.hpp"
#include "inspect/trace/replay.hpp"

namespace fsm::detail {

/// Explains anew only where the grounds of the explanations that it remembers do not hold.
class Reasons {
 public:
  /// Keeps the lines of an explanation, and gives a number for them.
  using Keep = std::function<std::size_t(const std::vector<Explanation>&)>;

  Reasons(const TraceHead& head, Replay& replay, Keep keep);

  /// For the moment at which the replay stands. `record` is null if only time has passed.
  [[nodiscard]] std::size_t find(const TraceRecord* record);
  /// The first moment up to `until` at which the last of those is out of date. It moves the
  /// replay's time.
  [[nodiscard]] std::optional<Ticks> next_change(Ticks from, Ticks until);

 private:
  struct Known {
    Grounds grounds;
    std::size_t number = 0;
  };

  [[nodiscard]] bool holds(const Known& known);
  [[nodiscard]] Known explain_now();

  const TraceHead& head_;
  Replay& replay_;
  Keep keep_;
  std::optional<Known> current_;
  std::map<std::vector<Node>, std::vector<Known>> by_states_;
  /// Each record adds to it, so that a huge chart cannot make a page take for ever.
  std::int64_t allowance_;
};

}  // namespace fsm::detail
