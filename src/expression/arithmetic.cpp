#include "expression/arithmetic.hpp"

#include "expression/sleef.hpp"

namespace fsm::detail {

double elementary(Op op, double x, double y) noexcept {
  double result = 0;
  sleef_scalars(op, &x, &y, 1, &result);
  return result;
}

double power(double base, double exponent) noexcept {
  if (is_whole(exponent)) return whole_power(base, exponent);
  return has_no_power(base, exponent) ? std::numeric_limits<double>::quiet_NaN()
                                      : elementary(Op::pow, base, exponent);
}

}  // namespace fsm::detail
