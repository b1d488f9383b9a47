// Which child a parent picks by its children's scores.
#pragma once

#include <fsm/options.hpp>

#include <algorithm>

#include "chart/graph.hpp"

namespace fsm::detail {

/// It is offered the scores in document order, and needs no list of them.
class Picker {
 public:
  Picker() = default;
  /// `chance` is a random number in [0, 1), which only a weighted choice uses.
  Picker(Choose how, double chance) noexcept : chance_(chance), how_(how) {}

  void offer(Node child, double score) noexcept {
    if (!(score > 0)) return;
    if (how_ == Choose::best) {
      if (score > weight_) picked_ = child;
      weight_ = std::max(weight_, score);
      return;
    }
    // The newcomer takes over by its share of the weight so far. Where the chance fell within that
    // share, or within the rest, is as good as a new draw.
    score = std::min(score, heaviest);
    const double before = weight_;
    weight_ += score;
    const double point = chance_ * weight_;
    const bool takes_over = point < score || picked_ == root;
    picked_ = takes_over ? child : picked_;
    chance_ = takes_over ? point / score : (point - score) / before;
  }

  /// Root if no score was above 0.
  [[nodiscard]] Node picked() const noexcept { return picked_; }

 private:
  /// So that their sum is finite.
  static constexpr double heaviest = 1e300;

  double weight_ = 0;  // The highest score, or the sum of all.
  double chance_ = 0;
  Node picked_ = root;
  Choose how_ = Choose::best;
};

}  // namespace fsm::detail
