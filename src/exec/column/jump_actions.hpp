#pragma once

#include <cstdint>
#include <vector>

#include "exec/column/events.hpp"
#include "exec/column/wave_runner.hpp"

namespace fsm::detail {

/// Takes the event transitions that have no target, as a hit that only costs health does. Their
/// agents stay where they are, so like those of an update action they join the wave only if they
/// have something to settle.
class Reactions {
 public:
  Reactions(CrowdState& crowd, WaveRunner& runner) noexcept;

  /// Makes room for a list of this length. False if its agents are better left to the wave.
  [[nodiscard]] bool begin(std::size_t count);
  /// Takes over those of some agents whose move is one, and makes that move a stay. They are in
  /// their list from the place `first` on.
  void pick(Indices agents, std::uint32_t first, const Move** moves) noexcept;
  /// Until all that were picked have settled. The wave must be empty.
  void take(const Events& events, const Frame& frame);

 private:
  /// Brings those with the same edge side by side.
  void gather_alike() noexcept;

  struct Picked {
    std::uint32_t index;
    std::uint32_t place;
    const Edge* edge;
  };

  CrowdState& crowd_;
  WaveRunner& runner_;
  bool has_any_;
  std::vector<Picked> picked_;
  std::size_t count_ = 0;
  std::vector<std::uint32_t> agents_;
  std::vector<std::uint32_t> places_;
  Handlers handlers_;
  bool are_settled_ = true;
};

}  // namespace fsm::detail
