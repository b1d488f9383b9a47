#pragma once

#include <fsm/export.h>
#include <fsm/error.hpp>

#include <memory>
#include <utility>

namespace fsm::detail {

/// Where the Errors of a machine or a crowd go: to its listener, or else on to the caller.
class ErrorOutlet {
 public:
  void set(ErrorListener listener) {
    listener_ = listener ? std::make_shared<ErrorListener>(std::move(listener)) : nullptr;
  }
  [[nodiscard]] bool has_listener() const noexcept { return listener_ != nullptr; }

  /// Returns what `call` does or, if the listener took its Error, `otherwise`. Either `call` or
  /// the listener may destroy this object.
  template <class Result, class Call>
  FSM_INLINE Result attempt(Result otherwise, const Call& call) const {
    if (listener_ == nullptr) [[likely]]
      return call();
    return listen(std::move(otherwise), call);
  }
  /// Says whether `call` succeeded.
  template <class Call>
  FSM_INLINE bool attempt(const Call& call) const {
    return attempt(false, [&] {
      call();
      return true;
    });
  }

 private:
  template <class Result, class Call>
  FSM_NOINLINE Result listen(Result otherwise, Call call) const {
    const std::shared_ptr<ErrorListener> listener = listener_;
    try {
      return call();
    } catch (const Error& error) {
      (*listener)(error);
      return otherwise;
    }
  }

  std::shared_ptr<ErrorListener> listener_;
};

}  // namespace fsm::detail
