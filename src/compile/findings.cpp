#include "compile/findings.hpp"

#include <algorithm>

namespace fsm::detail {

void Findings::throw_if_any() {
  if (errors_.empty()) return;
  std::ranges::stable_sort(errors_, {}, &Diagnostic::line);
  throw ChartError(std::move(errors_));
}

}  // namespace fsm::detail
