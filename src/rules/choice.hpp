// Which child a parent picks by its children's scores.
#pragma once

#include <fsm/options.hpp>

#include <algorithm>
#include <array>

#include "chart/graph.hpp"

namespace fsm::detail {

/// It is offered the scores in document order, and needs no list of them.
class Picker {
 public:
  Picker() = default;
  /// `chance` is a random number in [0, 1), which only a weighted choice uses.
  Picker(Choose how, double chance) noexcept : chance_(chance), how_(how) {}

  /// It takes no branch on the score, which in a crowd no processor could predict.
  void offer(Node child, double score) noexcept {
    if (how_ == Choose::best) {
      picked_ = either(score > weight_, child, picked_);
      weight_ = std::max(weight_, score);
      return;
    }
    // The newcomer takes over by its share of the weight so far. Where the chance fell within that
    // share, or within the rest, is as good as a new draw.
    const bool counts = score > 0;
    score = either(counts, std::min(score, heaviest), 1.0);
    const double total = weight_ + score;
    const double point = chance_ * total;
    const bool takes_over = either(picked_ == root, true, point < score);
    const double chance =
        either(takes_over, point, point - score) / either(takes_over, score, weight_);
    picked_ = either(counts, either(takes_over, child, picked_), picked_);
    chance_ = either(counts, chance, chance_);
    weight_ = either(counts, total, weight_);
  }

  /// Root if no score was above 0.
  [[nodiscard]] Node picked() const noexcept { return picked_; }

 private:
  /// So that their sum is finite.
  static constexpr double heaviest = 1e300;

  template <class Value>
  static Value either(bool condition, Value if_true, Value if_false) noexcept {
    return std::array{if_false, if_true}[static_cast<std::size_t>(condition)];
  }

  double weight_ = 0;  // The highest score, or the sum of all.
  double chance_ = 0;
  Node picked_ = root;
  Choose how_ = Choose::best;
};

}  // namespace fsm::detail
