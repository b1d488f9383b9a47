#pragma once

#include <fsm/fsm.h>
#include <fsm/fsm.hpp>

#include <memory>

#include "handles.hpp"

namespace fsm::capi {

/// A state whose behaviour is the host's function pointers.
std::unique_ptr<FSMState> make_callback_state(Machine& machine, const fsm_hooks* hooks);

}  // namespace fsm::capi
