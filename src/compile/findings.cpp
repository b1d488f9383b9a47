#include "compile/findings.hpp"

namespace fsm::detail {

void Findings::note(int line, const std::string& lead, std::string cause) {
  ++count_;
  Diagnostic error = sources_.diagnose(line, lead + cause);
  errors_.add(std::move(error), std::move(cause));
}

void Findings::throw_if_any() const {
  if (errors_.size() == 0) return;
  std::vector<Diagnostic> errors = errors_.list();
  sort_by_place(errors, sources_.file());
  throw ChartError(std::move(errors));
}

}  // namespace fsm::detail
