// Breaking a diagram that would be a long strip into rows.
#pragma once

#include <cstddef>
#include <vector>

#include "inspect/diagram.hpp"

namespace fsm::detail {

/// Among a state's siblings. Lengths are guessed, since the library measures no text.
struct RowPlace {
  std::size_t row = 0;
  double start = 0;
  double end = 0;
};

/// By node. All are in row 0 if the diagram fits a screen as it is.
[[nodiscard]] std::vector<RowPlace> break_into_rows(const Diagram& diagram);

}  // namespace fsm::detail
