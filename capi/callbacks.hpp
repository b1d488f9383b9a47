#pragma once

#include <fsm/fsm.h>
#include <fsm/fsm.hpp>

#include <cstdint>
#include <memory>
#include <string_view>

#include "handles.hpp"

namespace fsm::capi {

/// Which callback it is, for the message when it fails.
enum class Role : std::uint8_t {
  // Their subject is a state.
  on_enter,
  on_update,
  reason,
  can_exit,
  on_exit,
  on_suspend,
  on_resume,
  save,
  restore,
  enter_listener,
  update_listener,
  exit_listener,
  suspend_listener,
  resume_listener,
  // Theirs is a name that the chart calls.
  guard,
  action,
  // These have none.
  change_listener,
  ignored_listener,
  log_listener,
  host_event_listener,
};

[[nodiscard]] HookFailed hook_failure(Role role, std::string_view subject, std::int32_t result);

/// Finds the `user` in what the functions of callbacks.cpp have given to a machine.
extern const calm::Users callback_users;

/// A state whose behaviour is the host's function pointers.
std::unique_ptr<FSMState> make_callback_state(Machine& machine, const fsm_hooks* hooks);

}  // namespace fsm::capi
