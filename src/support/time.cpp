#include "support/time.hpp"

#include <cmath>

#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {

std::string bad_delay(double seconds) {
  return "a delay must be between 0 seconds and 200 years, not " + format_number(seconds);
}

Ticks checked_delay(double seconds) {
  if (const std::optional<Ticks> delay = to_delay(seconds)) return *delay;
  throw Error(ErrorCode::invalid_argument, bad_delay(seconds));
}

void throw_bad_dt(double dt) {
  if (std::isfinite(dt) && dt >= 0) {
    fail(ErrorCode::invalid_argument, "dt = {} would take the clock beyond its 200 years",
         format_number(dt));
  }
  fail(ErrorCode::invalid_argument, "dt must be a finite number of seconds, 0 or more, not {}",
       format_number(dt));
}

}  // namespace fsm::detail
