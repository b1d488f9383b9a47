// What a chart can come to do, found by asking the step's own search.
#pragma once

#include <vector>

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

/// Where the chart alone cannot tell, it supposes that a state is reached and a transition taken.
struct Survey {
  struct StateFacts {
    bool is_reached = false;
    bool is_entered_by_event = false;
    /// Of a leaf: the immediate transition that it takes whatever the guards say, and the leaf
    /// after.
    const Edge* passage = nullptr;
    Node next = root;
    /// Of a leaf: an any-state rule that needs no event and no guard to end it.
    const Edge* evictor = nullptr;
  };

  struct EdgeFacts {
    bool is_taken = false;
    const Edge* shadowed_by = nullptr;  ///< At some leaf; it matters only if no leaf takes it.
  };

  std::vector<StateFacts> states;  ///< By node.
  std::vector<EdgeFacts> edges;    ///< By index.
  bool is_complete = true;         ///< False if the chart was too large; nothing else counts then.
};

[[nodiscard]] Survey survey(const CompiledChart& chart);

}  // namespace fsm::detail
