// Turns exceptions into statuses and the thread's last error.
#pragma once

#include <fsm/fsm.h>

#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace fsm::capi {

/// Carries a callback's failure through the step, which treats it like any exception from a hook.
class HookFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Records the thread's last error, without allocating, and returns `status`.
std::int32_t fail(std::int32_t status, std::string_view message) noexcept;

/// The same for the exception that is being handled.
std::int32_t fail_with_current_exception() noexcept;

/// Runs `call`, which returns nothing, a number, a bool or an enum, and lets no exception out.
template <class Call, class... Args>
std::int32_t guarded(const Call& call, Args&... args) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(call(args...))>) {
      call(args...);
      return FSM_OK;
    } else {
      return static_cast<std::int32_t>(call(args...));
    }
  } catch (...) {
    return fail_with_current_exception();
  }
}

}  // namespace fsm::capi
