// A seeded chart, which the build writes out both as SCXML and as the C++ of its baselines.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace generator {

/// The game moves it between `low` and `high`.
struct Variable {
  std::string name;
  std::string type;  ///< As in `fsm:type`.
  double low = 0;
  double high = 100;
};

// Guards and statements are written in what C++ and the chart's expressions have in common.

struct Transition {
  int target = 0;  ///< A state of the same group.
  std::string guard{};
  std::optional<int> event{};
  std::string action{};
};

struct State {
  std::vector<Transition> transitions{};
  std::string on_enter{};
  std::string on_update{};
  bool is_immediate = false;  ///< Its transitions are.
};

/// A chart has groups of `width` sibling states each, numbered through. The groups are parallel
/// regions, or else each is nested in the last state of the one before and entered by its history.
struct Chart {
  std::string name;
  int groups = 1;
  int width = 0;
  bool is_nested = false;
  int events = 0;  ///< If 0, the chart is polled.
  std::vector<Variable> variables{};
  int inputs = 0;  ///< How many of the variables, from the first, the game writes every frame.
  bool is_for_one_machine = false;
  std::vector<State> states{};

  [[nodiscard]] bool is_parent(int state) const {
    return is_nested && state % width == width - 1 && state / width < groups - 1;
  }
};

std::vector<Chart> seeded_charts();

std::string scxml(const Chart& chart);
/// These two define what generated.hpp declares.
std::string switch_code(const Chart& chart);
std::string boost_msm_code(const Chart& chart);

}  // namespace generator
