#include "inspect/diagram_rows.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace fsm::detail {
namespace {

// In points.
constexpr double screen_width = 1400;
constexpr double letter_width = 8;
constexpr double arrow_length = 50;
constexpr double arrow_height = 14;
constexpr double frame = 50;

constexpr double widest_aspect = 2.5;
constexpr double best_aspect = 1.8;

struct Extent {
  double width = 0;
  double height = 0;
};

class RowBreaker {
 public:
  explicit RowBreaker(const Diagram& diagram)
      : places(diagram.boxes.size()), diagram_(diagram), links_(diagram.boxes.size()) {
    for (const Diagram::Arrow& arrow : diagram.arrows) {
      const Node around = diagram.around(arrow);
      const Node from = diagram.child_towards(around, arrow.from.node);
      const Node to = diagram.child_towards(around, arrow.to.node);
      if (from == to || from == around || to == around) continue;
      const auto letters = static_cast<double>(std::min<std::size_t>(arrow.label.size(), 32));
      links_[std::max(from, to)].push_back({std::min(from, to), arrow_length + 5 * letters});
    }
  }

  /// Fills `places`, so that no state is wider than `room` unless it must be.
  Extent measure(Node node, double room) {
    const Diagram::Box& box = diagram_.boxes[node];
    const double name = letter_width * static_cast<double>(box.name.size()) + 30;
    if (box.children.empty()) return {name, 46 + 12 * static_cast<double>(box.log.size())};

    Extent whole{name, frame};
    Extent row;
    double area = 0;
    std::size_t number = 0;
    const auto end_row = [&] {
      whole.width = std::max(whole.width, row.width + frame);
      // Children that no arrow joins lie above one another.
      whole.height += std::max(row.height, area / row.width);
      row = {};
      area = 0;
    };
    for (const Node child : box.children) {
      const Extent own = measure(child, room - frame);
      double start = start_of(child, number);
      if (start > 0 && start + own.width > room - frame) {
        end_row();
        start = 0;
        ++number;
      }
      places[child] = {number, start, start + own.width};
      row = {std::max(row.width, places[child].end), std::max(row.height, own.height)};
      area += own.width * own.height;
      for (const Link& link : links_[child])
        whole.height += link.earlier + 1 == child ? 0 : arrow_height;
    }
    end_row();
    return whole;
  }

  std::vector<RowPlace> places;

 private:
  struct Link {
    Node earlier;
    double length;
  };

  [[nodiscard]] double start_of(Node child, std::size_t row) const {
    double start = 0;
    for (const auto& [earlier, length] : links_[child]) {
      if (places[earlier].row == row) start = std::max(start, places[earlier].end + length);
    }
    return start;
  }

  const Diagram& diagram_;
  std::vector<std::vector<Link>> links_;  // By the later of the two siblings.
};

}  // namespace

std::vector<RowPlace> break_into_rows(const Diagram& diagram) {
  RowBreaker breaker(diagram);
  const Extent strip = breaker.measure(root, std::numeric_limits<double>::infinity());
  if (strip.width <= screen_width || strip.width <= widest_aspect * strip.height) {
    return breaker.places;
  }
  // The scale at which a screen would show all of it is the inverse of this.
  const auto cost = [](Extent extent) {
    return std::max(extent.width, best_aspect * extent.height);
  };
  std::vector<RowPlace> best = breaker.places;
  double least = cost(strip);
  // NOLINTNEXTLINE(cert-flp30-c,clang-analyzer-security.FloatLoopCounter): any steps would do.
  for (double room = strip.width; room > screen_width / 3; room *= 0.9) {
    const double own = cost(breaker.measure(root, room));
    if (own >= least) continue;
    least = own;
    best = breaker.places;
  }
  return best;
}

}  // namespace fsm::detail
