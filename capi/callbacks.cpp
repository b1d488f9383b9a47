// Calling the host: state hooks, bound guards and actions, listeners, and what they can read.
#include "callbacks.hpp"

#include <any>
#include <string>

#include "convert.hpp"

#if defined(__GLIBC__) && defined(__GLIBCXX__)
#include <cxxabi.h>
#include <unistd.h>
#define FSM_THREAD_EXIT_UNWINDS
#endif

namespace fsm::capi {
namespace {

/// Which callback it is, for the message when it fails.
struct Role {
  const char* description;
  const char* subject = "";  ///< A name that lives as long as the callback.
};

[[noreturn]] void throw_hook_failed(Role role, std::int32_t result) {
  std::string message = role.description;
  if (*role.subject != '\0') message.append(" \"").append(role.subject).append("\"");
  throw HookFailed(message + " failed: it returned " + std::to_string(result));
}

/// An exiting Python ends its daemon threads with pthread_exit, also in the middle of a callback.
/// That unwinds the stack, which a step cannot allow, and stopping it aborts the process. So the
/// thread sleeps until the process ends.
template <class Hook, class... Args>
std::int32_t call_or_sleep(Hook hook, Args... args) {
#ifdef FSM_THREAD_EXIT_UNWINDS
  try {
    return hook(args...);
  } catch (const abi::__forced_unwind&) {
    while (true) pause();
  }
#else
  return hook(args...);
#endif
}

/// Returns whether the result is true. `role` is called only on failure.
template <class GetRole, class Hook, class... Args>
bool call_host(Machine& machine, const EventData& data, const GetRole& role, Hook hook,
               Args... args) {
  const CallbackScope scope(machine, data);
  const std::int32_t result = call_or_sleep(hook, args...);
  if (result < 0) [[unlikely]] {
    throw_hook_failed(role(), result);
  }
  return result > 0;
}

template <class GetRole>
bool call_with_change(Machine& machine, const Change& change, const GetRole& role,
                      fsm_change_hook hook, void* user) {
  return call_host(machine, change.data, role, hook, user, id_of(change.from), id_of(change.to),
                   id_of(change.event));
}

class CallbackState final : public FSMState {
 public:
  CallbackState(Machine& machine, const fsm_hooks& callbacks)
      : FSMState(used_hooks(callbacks)), host_(machine), callbacks_(callbacks) {}

  void on_enter(const Change& change) override {
    call_with_change(host_, change, role("on_enter of"), callbacks_.on_enter, callbacks_.user);
  }
  void on_update(double dt) override {
    call_host(host_, no_event_data, role("on_update of"), callbacks_.on_update, callbacks_.user,
              dt);
  }
  void reason() override {
    call_host(host_, no_event_data, role("reason of"), callbacks_.reason, callbacks_.user);
  }
  [[nodiscard]] bool can_exit() const override {
    return call_host(host_, no_event_data, role("can_exit of"), callbacks_.can_exit,
                     callbacks_.user);
  }
  void on_exit(const Change& change) override {
    call_with_change(host_, change, role("on_exit of"), callbacks_.on_exit, callbacks_.user);
  }

  void save(Snapshot& bytes) const override {
    host_.saved_bytes = &bytes;
    const std::int32_t result = [&] {
      const CallbackScope scope(host_, no_event_data);
      return callbacks_.save(callbacks_.user);
    }();
    host_.saved_bytes = nullptr;
    if (result < 0) throw_hook_failed(role("save of")(), result);
  }
  void restore(SnapshotView bytes) override {
    call_host(host_, no_event_data, role("restore of"), callbacks_.restore, callbacks_.user,
              static_cast<const void*>(bytes.data()), std::uint64_t{bytes.size()});
  }

 private:
  struct StateRole {
    const FSMState* state;
    const char* description;
    Role operator()() const { return {description, state->name().c_str()}; }
  };

  static unsigned used_hooks(const fsm_hooks& callbacks) {
    unsigned used = 0;
    if (callbacks.on_enter != nullptr) used |= enter_hook;
    if (callbacks.on_update != nullptr) used |= update_hook;
    if (callbacks.reason != nullptr) used |= reason_hook;
    if (callbacks.can_exit != nullptr) used |= can_exit_hook;
    if (callbacks.on_exit != nullptr) used |= exit_hook;
    if ((callbacks.save == nullptr) != (callbacks.restore == nullptr)) {
      reject("hooks", "must have both `save` and `restore`, or neither");
    }
    if (callbacks.save != nullptr) used |= snapshot_hooks;
    return used;
  }

  [[nodiscard]] StateRole role(const char* description) const { return {this, description}; }

  Machine& host_;
  fsm_hooks callbacks_;
};

/// A Role that owns the name.
struct KeptRole {
  const char* description;
  std::string subject{};
  Role operator()() const { return {description, subject.c_str()}; }
};

auto change_callback(Machine& machine, KeptRole role, fsm_change_hook hook, void* user) {
  return [&machine, role = std::move(role), hook, user](const Change& change) {
    return call_with_change(machine, change, role, hook, user);
  };
}

KeptRole listener_role(const Machine& machine, const char* description, std::int32_t state) {
  return {description, machine.system.state_name(to_state(state)).c_str()};
}

const EventData& running_event(const Machine& machine) {
  if (machine.event_data == nullptr) {
    throw Error(ErrorCode::wrong_moment, "an event's data can only be read from inside a hook");
  }
  return *machine.event_data;
}

void* to_pointer(const std::any& object) {
  return object.has_value() ? std::any_cast<void*>(object) : nullptr;
}

}  // namespace

std::unique_ptr<FSMState> make_callback_state(Machine& machine, const fsm_hooks* hooks) {
  return std::make_unique<CallbackState>(machine, read_sized(required(hooks, "hooks"), "hooks"));
}

}  // namespace fsm::capi

using namespace fsm;
using namespace fsm::capi;

int32_t fsm_attach(fsm_machine machine, int32_t state, const fsm_hooks* hooks) {
  return with_machine(machine, [=](Machine& self) {
    self.system.attach(to_state(state), make_callback_state(self, hooks));
  });
}

int32_t fsm_bind_guard(fsm_machine machine, const char* name, fsm_change_hook guard, void* user) {
  return with_machine(machine, [=](Machine& self) {
    const KeptRole role{"the guard", required(name, "name")};
    self.system.bind_guard(name, change_callback(self, role, required(guard, "guard"), user));
  });
}

int32_t fsm_bind_action(fsm_machine machine, const char* name, fsm_change_hook action, void* user) {
  return with_machine(machine, [=](Machine& self) {
    const KeptRole role{"the action", required(name, "name")};
    self.system.bind_action(name, change_callback(self, role, required(action, "action"), user));
  });
}

int32_t fsm_on_enter(fsm_machine machine, int32_t state, fsm_change_hook listener, void* user) {
  return with_machine(machine, [=](Machine& self) {
    const KeptRole role = listener_role(self, "an enter listener of", state);
    return self.system.on_enter(to_state(state),
                                change_callback(self, role, required(listener, "listener"), user));
  });
}

int32_t fsm_on_exit(fsm_machine machine, int32_t state, fsm_change_hook listener, void* user) {
  return with_machine(machine, [=](Machine& self) {
    const KeptRole role = listener_role(self, "an exit listener of", state);
    return self.system.on_exit(to_state(state),
                               change_callback(self, role, required(listener, "listener"), user));
  });
}

int32_t fsm_on_update(fsm_machine machine, int32_t state, fsm_update_hook listener, void* user) {
  return with_machine(machine, [=](Machine& self) {
    required(listener, "listener");
    const KeptRole role = listener_role(self, "an update listener of", state);
    return self.system.on_update(to_state(state), [&self, role, listener, user](double dt) {
      call_host(self, no_event_data, role, listener, user, dt);
    });
  });
}

int32_t fsm_on_change(fsm_machine machine, fsm_change_hook listener, void* user) {
  return with_machine(machine, [=](Machine& self) {
    return self.system.on_change(
        change_callback(self, {"a change listener"}, required(listener, "listener"), user));
  });
}

int32_t fsm_on_ignored(fsm_machine machine, fsm_change_hook listener, void* user) {
  return with_machine(machine, [=](Machine& self) {
    return self.system.on_ignored(change_callback(self, {"a listener for ignored events"},
                                                  required(listener, "listener"), user));
  });
}

int32_t fsm_on_log(fsm_machine machine, fsm_log_hook listener, void* user) {
  return with_machine(machine, [=](Machine& self) {
    required(listener, "listener");
    return self.system.on_log(
        [&self, listener, user, terminated = std::string()](std::string_view text) mutable {
          terminated = text;
          const auto role = [] { return Role{"a log listener"}; };
          call_host(self, no_event_data, role, listener, user, terminated.c_str());
        });
  });
}

int32_t fsm_remove_listener(fsm_machine machine, int32_t listener) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.remove_listener(to_id<ListenerId>(listener, "listener"));
  });
}

int32_t fsm_event_number(fsm_machine machine, const char* name, double* value) {
  return with_machine(machine, [=](const Machine& self) {
    const EventData& data = running_event(self);
    output(value, "value") = name == nullptr ? data.value : data[name];
  });
}

int32_t fsm_event_fields(fsm_machine machine, fsm_field* fields, int32_t capacity) {
  return with_machine(machine, [=](Machine& self) {
    return write_list(running_event(self).fields, fields, capacity, [&](const Field& field) {
      auto name = self.field_names.find(field.name);
      if (name == self.field_names.end()) name = self.field_names.emplace(field.name).first;
      return fsm_field{name->c_str(), field.value};
    });
  });
}

int32_t fsm_event_object(fsm_machine machine, void** object) {
  return with_machine(machine, [=](const Machine& self) {
    output(object, "object") = to_pointer(running_event(self).object);
  });
}

int32_t fsm_sends_data(fsm_machine machine) {
  return with_system(machine, [](const FSMSystem& self) { return self.sends_data(); });
}

int32_t fsm_held_objects(fsm_machine machine, void** objects, int32_t capacity) {
  return with_system(machine, [=](const FSMSystem& self) {
    return write_list(self.held_objects(), objects, capacity, to_pointer);
  });
}
