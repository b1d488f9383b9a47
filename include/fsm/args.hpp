// The numbers that a chart hands to the host.
#pragma once

#include <fsm/event.hpp>
#include <fsm/report.hpp>

#include <cstddef>
#include <span>

namespace fsm {

/// The arguments of a call such as `shoot(range, 3)`, which it only views. A symbol is the number
/// that `fsm::symbol` gives.
class Args {
 public:
  using value_type = double;

  Args() noexcept = default;
  explicit Args(std::span<const double> values) noexcept : values_(values) {}

  /// EventData::missing past the end.
  [[nodiscard]] double operator[](std::size_t index) const noexcept {
    return index < values_.size() ? values_[index] : EventData::missing;
  }
  [[nodiscard]] std::size_t size() const noexcept { return values_.size(); }
  [[nodiscard]] bool empty() const noexcept { return values_.empty(); }
  [[nodiscard]] const double* begin() const noexcept { return values_.data(); }
  [[nodiscard]] const double* end() const noexcept { return values_.data() + values_.size(); }

 private:
  std::span<const double> values_;
};

/// `width` numbers for each row of a crowd's report, in the same order and living as long. Those
/// that a row does not have are EventData::missing.
struct RowValues {
  Report<double> values;
  std::size_t width = 0;

  [[nodiscard]] Args operator[](std::size_t row) const noexcept {
    return Args({values.data() + row * width, width});
  }
};

}  // namespace fsm
