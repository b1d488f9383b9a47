// C cannot hold a Report, so the variable that received its pointers does so in effect.
#pragma once

#include <fsm/crowd.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace fsm::capi {

/// Holds what was last written to each of the host's most recently written variables.
template <class Rows>
class Loans {
 public:
  /// Lets go of what the variable had, and returns the place for what it gets now.
  Rows& renew(const void* variable) noexcept {
    auto loan = std::ranges::find(loans_, variable, &Loan::variable);
    if (loan == loans_.end()) loan = std::ranges::min_element(loans_, {}, &Loan::number);
    loan->variable = variable;
    loan->number = ++count_;
    if (!loan->rows.empty()) loan->rows = {};
    return loan->rows;
  }

 private:
  struct Loan {
    const void* variable = nullptr;
    std::uint64_t number = 0;
    Rows rows;
  };

  std::array<Loan, 8> loans_;
  std::uint64_t count_ = 0;
};

struct StepRows {
  Report<AgentChange> changes;
  Report<AgentAction> actions;

  [[nodiscard]] bool empty() const noexcept { return changes.empty() && actions.empty(); }
};

struct CrowdLoans {
  Loans<StepRows> reports;
  Loans<Report<AgentMessage>> messages;
  Loans<Report<AgentEvent>> events;
  Loans<Report<double>> values;
  Loans<Report<AgentId>> lists;
  Loans<Report<std::uint32_t>> counts;
};

}  // namespace fsm::capi
