// How a C call reaches its object. Each `with_` function checks the handle, runs `call` on the
// object through `guarded`, and returns what the C call returns.
#pragma once

#include <fsm/fsm.h>
#include <fsm/fsm.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "calm_list.hpp"
#include "errors.hpp"
#include "handle_table.hpp"
#include "loans.hpp"

namespace fsm::capi {

struct Machine {
  using Names = std::set<std::string, std::less<>>;

  explicit Machine(FSMSystem&& made) : system(std::move(made)) { system.set_call_context(this); }

  FSMSystem system;
  /// What the running callback's event carries; null outside callbacks.
  const EventData* event_data = nullptr;
  /// A callback has destroyed it, and the outermost call has yet to return.
  bool doomed = false;
  /// Whether the running guard has called fsm_give_number, and with what.
  bool has_number = false;
  double number = 0;
  CalmList calm;
  /// Where fsm_save_bytes appends; null outside `save` hooks.
  Snapshot* saved_bytes = nullptr;
  /// Null-terminated copies, for fsm_event_fields.
  std::unique_ptr<Names> field_names;
};

struct LendingCrowd {
  explicit LendingCrowd(Crowd&& made) : crowd(std::move(made)) {}

  Crowd crowd;
  std::unique_ptr<CrowdLoans> loans = std::make_unique<CrowdLoans>();  // Slots are made in bulk.
};

inline const EventData no_event_data{};

/// Marks the time that the host's code runs inside a call on the machine.
class CallbackScope {
 public:
  CallbackScope(Machine& machine, const EventData& data) noexcept
      : machine_(machine), outer_(std::exchange(machine.event_data, &data)) {}
  CallbackScope(const CallbackScope&) = delete;
  CallbackScope& operator=(const CallbackScope&) = delete;
  ~CallbackScope() { machine_.event_data = outer_; }

 private:
  Machine& machine_;
  const EventData* outer_;
};

// Not inline, because MinGW would then store all their zeros in the DLL.
extern constinit HandleTable<Machine, Kind::machine> machines;
extern constinit HandleTable<Chart, Kind::chart> charts;
extern constinit HandleTable<LendingCrowd, Kind::crowd> crowds;

/// Fails with the reason why `handle` is no live one of this kind. Kind::none expects any.
std::int32_t fail_handle(Handle handle, Kind expected) noexcept;

/// FSM_OK if access was granted.
std::int32_t status_of(Access access, Handle handle, Kind expected) noexcept;

/// Destroys a doomed machine unless one of its callbacks is still running. Returns `result`.
std::int32_t finish_doomed(const Machine& machine, Handle handle, std::int32_t result) noexcept;

/// For the machine's own thread; null for a bad handle. It writes nothing.
inline Machine* find_machine(Handle handle) noexcept {
  Slot<Machine>* slot = machines.slot_of(handle);
  return slot != nullptr && slot->holds(handle) ? &slot->object() : nullptr;
}

template <class Call>
std::int32_t with_found(Machine& machine, Handle handle, const Call& call) noexcept {
  const std::int32_t result = guarded(call, machine);
  if (machine.doomed) [[unlikely]] {
    return finish_doomed(machine, handle, result);
  }
  return result;
}

/// Leaves the calm list as it is.
template <class Call>
std::int32_t with_calm(Handle handle, const Call& call) noexcept {
  Machine* const machine = find_machine(handle);
  if (machine == nullptr) [[unlikely]] {
    return fail_handle(handle, Kind::machine);
  }
  return with_found(*machine, handle, call);
}

template <class Call>
std::int32_t with_machine(Handle handle, const Call& call) noexcept {
  return with_calm(handle, [call](Machine& machine) {
    if (machine.calm.is_out()) [[unlikely]]
      machine.calm.take_back(machine);
    return call(machine);
  });
}

/// For a call that changes nothing, runs none of the host's code and is the same in a hook.
template <class Call>
std::int32_t with_query(Handle handle, const Call& call) noexcept {
  return with_calm(handle, [call](Machine& machine) {
    if (machine.calm.is_out()) machine.calm.catch_up(machine);
    return call(std::as_const(machine.system));
  });
}

template <class Call>
std::int32_t with_system(Handle handle, const Call& call) noexcept {
  return with_machine(handle, [call](Machine& machine) { return call(machine.system); });
}

/// For what is safe from any thread. `call` must not run the host's code.
template <class Object, Kind ObjectKind, class Call>
std::int32_t with_pinned(HandleTable<Object, ObjectKind>& table, Handle handle,
                         const Call& call) noexcept {
  Slot<Object>* slot = table.slot_of(handle);
  if (slot == nullptr || !slot->pin(handle)) return fail_handle(handle, ObjectKind);
  const std::int32_t result = guarded(call, slot->object());
  slot->unpin();
  return result;
}

template <class Call>
std::int32_t with_chart(Handle handle, const Call& call) noexcept {
  return with_pinned(charts, handle, call);
}

template <class Call>
std::int32_t with_loans(Handle handle, const Call& call) noexcept {
  Slot<LendingCrowd>* slot = crowds.slot_of(handle);
  const Access access = slot == nullptr ? Access::bad_handle : slot->lock(handle);
  if (access != Access::granted) return status_of(access, handle, Kind::crowd);
  const std::int32_t result =
      guarded([&](LendingCrowd& self) { return call(self.crowd, *self.loans); }, slot->object());
  slot->unlock(handle);
  return result;
}

template <class Call>
std::int32_t with_crowd(Handle handle, const Call& call) noexcept {
  return with_loans(handle, [&](Crowd& crowd, CrowdLoans& /*loans*/) { return call(crowd); });
}

/// For a query on a handle of any kind.
template <class Call>
std::int32_t with_catalog(Handle handle, const Call& call) noexcept {
  switch (kind_of(handle)) {
    case Kind::machine: return with_query(handle, call);
    case Kind::chart: return with_chart(handle, call);
    case Kind::crowd: return with_crowd(handle, call);
    case Kind::none: break;
  }
  return fail_handle(handle, Kind::none);
}

}  // namespace fsm::capi
