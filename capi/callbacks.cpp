// Calling the host: state hooks, bound guards and actions, listeners, and what they can read.
#include "callbacks.hpp"

#include <any>
#include <array>
#include <string>

#include "convert.hpp"

#if defined(__GLIBC__) && defined(__GLIBCXX__)
#include <cxxabi.h>
#include <unistd.h>
#define FSM_THREAD_EXIT_UNWINDS
#endif

namespace fsm::capi {
namespace {

[[noreturn]] void throw_hook_failed(const Machine& machine, Role role, std::int32_t subject,
                                    std::int32_t result) {
  std::string_view name;
  if (role < Role::guard) {
    name = machine.system.mentioned_state(StateId{subject}).text();
  } else if (role <= Role::action) {
    name = machine.system.action_name(ActionId{subject}).text();
  }
  throw hook_failure(role, name, result);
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

/// Returns whether the result is true. `subject` gives the id of the role's subject, and is called
/// only on failure.
template <class Subject, class Hook, class... Args>
bool call_host(Machine& machine, const EventData& data, Role role, const Subject& subject,
               Hook hook, Args... args) {
  const CallbackScope scope(machine, data);
  const std::int32_t result = call_or_sleep(hook, args...);
  if (result < 0) [[unlikely]] {
    throw_hook_failed(machine, role, subject(), result);
  }
  return result > 0;
}

template <class Subject>
bool call_with_change(Machine& machine, const Change& change, Role role, const Subject& subject,
                      fsm_change_hook hook, void* user) {
  return call_host(machine, change.data, role, subject, hook, user, id_of(change.from),
                   id_of(change.to), id_of(change.event));
}

class CallbackState final : public FSMState {
 public:
  CallbackState(Machine& machine, const fsm_hooks& callbacks)
      : FSMState(used_hooks(callbacks)), host_(machine), callbacks_(callbacks) {}

  [[nodiscard]] void* user() const noexcept { return callbacks_.user; }

  void on_enter(const Change& change) override {
    call_with_change(host_, change, Role::on_enter, Subject{this}, callbacks_.on_enter,
                     callbacks_.user);
  }
  void on_update(double dt) override {
    call_host(host_, no_event_data, Role::on_update, Subject{this}, callbacks_.on_update,
              callbacks_.user, dt);
  }
  void reason() override {
    call_host(host_, no_event_data, Role::reason, Subject{this}, callbacks_.reason,
              callbacks_.user);
  }
  [[nodiscard]] bool can_exit() const override {
    return call_host(host_, no_event_data, Role::can_exit, Subject{this}, callbacks_.can_exit,
                     callbacks_.user);
  }
  void on_exit(const Change& change) override {
    call_with_change(host_, change, Role::on_exit, Subject{this}, callbacks_.on_exit,
                     callbacks_.user);
  }
  void on_suspend(const Change& change) override {
    call_with_change(host_, change, Role::on_suspend, Subject{this}, callbacks_.on_suspend,
                     callbacks_.user);
  }
  void on_resume(const Change& change) override {
    call_with_change(host_, change, Role::on_resume, Subject{this}, callbacks_.on_resume,
                     callbacks_.user);
  }

  void save(Snapshot& bytes) const override {
    host_.saved_bytes = &bytes;
    const std::int32_t result = [&] {
      const CallbackScope scope(host_, no_event_data);
      return callbacks_.save(callbacks_.user);
    }();
    host_.saved_bytes = nullptr;
    if (result < 0) throw_hook_failed(host_, Role::save, id_of(name()), result);
  }
  void restore(SnapshotView bytes) override {
    call_host(host_, no_event_data, Role::restore, Subject{this}, callbacks_.restore,
              callbacks_.user, static_cast<const void*>(bytes.data()), std::uint64_t{bytes.size()});
  }

 private:
  struct Subject {
    const FSMState* state;
    std::int32_t operator()() const noexcept { return id_of(state->name()); }
  };

  static unsigned used_hooks(const fsm_hooks& callbacks) {
    unsigned used = 0;
    if (callbacks.on_enter != nullptr) used |= enter_hook;
    if (callbacks.on_update != nullptr) used |= update_hook;
    if (callbacks.reason != nullptr) used |= reason_hook;
    if (callbacks.can_exit != nullptr) used |= can_exit_hook;
    if (callbacks.on_exit != nullptr) used |= exit_hook;
    if (callbacks.on_suspend != nullptr) used |= suspend_hook;
    if (callbacks.on_resume != nullptr) used |= resume_hook;
    if ((callbacks.save == nullptr) != (callbacks.restore == nullptr)) {
      reject("hooks", "must have both `save` and `restore`, or neither");
    }
    if (callbacks.save != nullptr) used |= snapshot_hooks;
    return used;
  }

  Machine& host_;
  fsm_hooks callbacks_;
};

/// These two have just the size that a machine keeps without allocating.
template <Role TheRole>
struct HostCallback {
  fsm_change_hook hook;
  void* user;

  bool operator()(const Change& change, CallSite site) const {
    return call_with_change(
        *static_cast<Machine*>(site.context), change, TheRole, [=] { return site.subject; }, hook,
        user);
  }
};

struct HostGuard {
  HostCallback<Role::guard> ask;

  double operator()(const Change& change, CallSite site) const {
    Machine& machine = *static_cast<Machine*>(site.context);
    machine.has_number = false;
    const bool is_true = ask(change, site);
    return std::exchange(machine.has_number, false) ? machine.number : static_cast<double>(is_true);
  }
};

struct HostUpdateListener {
  fsm_update_hook hook;
  void* user;

  void operator()(double dt, CallSite site) const {
    call_host(
        *static_cast<Machine*>(site.context), no_event_data, Role::update_listener,
        [=] { return site.subject; }, hook, user, dt);
  }
};

template <Role TheRole>
Callback<void> change_callback(fsm_change_hook hook, const char* name, void* user) {
  return Callback<void>::with_site(HostCallback<TheRole>{required(hook, name), user});
}

const EventData& running_event(const Machine& machine) {
  if (machine.event_data == nullptr) {
    if (machine.calm.is_in_any_walk()) return no_event_data;
    throw Error(ErrorCode::wrong_moment, "an event's data can only be read from inside a hook");
  }
  return *machine.event_data;
}

void* to_pointer(const std::any& object) {
  void* const* pointer = object.has_value() ? std::any_cast<void*>(&object) : nullptr;
  return pointer != nullptr ? *pointer : nullptr;
}

}  // namespace

HookFailed hook_failure(Role role, std::string_view subject, std::int32_t result) {
  // clang-format off
  static constexpr std::array descriptions{
      "on_enter of", "on_update of", "reason of", "can_exit of", "on_exit of", "on_suspend of",
      "on_resume of", "save of", "restore of", "an enter listener of", "an update listener of",
      "an exit listener of", "a suspend listener of", "a resume listener of",
      "the guard", "the action", "a change listener", "a listener for ignored events",
      "a log listener", "a listener for host events"};
  // clang-format on
  std::string message = descriptions.at(static_cast<std::size_t>(role));
  if (!subject.empty()) message.append(" \"").append(subject).append("\"");
  return HookFailed{message + " failed: it returned " + std::to_string(result)};
}

constinit const calm::Users callback_users{
    .of_object =
        [](const FSMState& object) noexcept {
          return static_cast<const CallbackState&>(object).user();
        },
    .of_listener =
        [](const detail::Callable& listener) noexcept {
          return listener.inline_target<HostUpdateListener>().user;
        },
    .of_guard =
        [](const detail::Callable& guard) noexcept {
          return guard.inline_target<HostGuard>().ask.user;
        }};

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
  return with_system(machine, [=](FSMSystem& self) {
    required(name, "name");
    self.bind_number(name,
                     Callback<double>::with_site(HostGuard{{required(guard, "guard"), user}}));
  });
}

int32_t fsm_give_number(fsm_machine machine, double value) {
  return with_calm(machine, [=](Machine& self) {
    self.has_number = true;
    self.number = value;
  });
}

int32_t fsm_bind_action(fsm_machine machine, const char* name, fsm_change_hook action, void* user) {
  return with_system(machine, [=](FSMSystem& self) {
    required(name, "name");
    self.bind_action(name, change_callback<Role::action>(action, "action", user));
  });
}

int32_t fsm_on_enter(fsm_machine machine, int32_t state, fsm_change_hook listener, void* user) {
  return with_system(machine, [=](FSMSystem& self) {
    const StateId id = self.state_id(to_state(state));
    return self.on_enter(id, change_callback<Role::enter_listener>(listener, "listener", user));
  });
}

int32_t fsm_on_exit(fsm_machine machine, int32_t state, fsm_change_hook listener, void* user) {
  return with_system(machine, [=](FSMSystem& self) {
    const StateId id = self.state_id(to_state(state));
    return self.on_exit(id, change_callback<Role::exit_listener>(listener, "listener", user));
  });
}

int32_t fsm_on_suspend(fsm_machine machine, int32_t state, fsm_change_hook listener, void* user) {
  return with_system(machine, [=](FSMSystem& self) {
    const StateId id = self.state_id(to_state(state));
    return self.on_suspend(id, change_callback<Role::suspend_listener>(listener, "listener", user));
  });
}

int32_t fsm_on_resume(fsm_machine machine, int32_t state, fsm_change_hook listener, void* user) {
  return with_system(machine, [=](FSMSystem& self) {
    const StateId id = self.state_id(to_state(state));
    return self.on_resume(id, change_callback<Role::resume_listener>(listener, "listener", user));
  });
}

int32_t fsm_on_update(fsm_machine machine, int32_t state, fsm_update_hook listener, void* user) {
  return with_system(machine, [=](FSMSystem& self) {
    const HostUpdateListener callback{required(listener, "listener"), user};
    return self.on_update(to_state(state), UpdateListener::with_site(callback));
  });
}

int32_t fsm_on_change(fsm_machine machine, fsm_change_hook listener, void* user) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.on_change(change_callback<Role::change_listener>(listener, "listener", user));
  });
}

int32_t fsm_on_ignored(fsm_machine machine, fsm_change_hook listener, void* user) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.on_ignored(change_callback<Role::ignored_listener>(listener, "listener", user));
  });
}

int32_t fsm_on_host_event(fsm_machine machine, fsm_change_hook listener, void* user) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.on_host_event(
        change_callback<Role::host_event_listener>(listener, "listener", user));
  });
}

int32_t fsm_on_log(fsm_machine machine, fsm_log_hook listener, void* user) {
  return with_machine(machine, [=](Machine& self) {
    required(listener, "listener");
    return self.system.on_log(
        [&self, listener, user, terminated = std::string()](std::string_view text) mutable {
          terminated = text;
          const auto subject = [] { return std::int32_t{FSM_NONE}; };
          call_host(self, no_event_data, Role::log_listener, subject, listener, user,
                    terminated.c_str());
        });
  });
}

int32_t fsm_remove_listener(fsm_machine machine, int32_t listener) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.remove_listener(to_id<ListenerId>(listener, "listener"));
  });
}

int32_t fsm_event_number(fsm_machine machine, const char* name, double* value) {
  return with_calm(machine, [=](const Machine& self) {
    const EventData& data = running_event(self);
    output(value, "value") = name == nullptr ? data.value : data[name];
  });
}

int32_t fsm_event_fields(fsm_machine machine, fsm_field* fields, int32_t capacity) {
  return with_calm(machine, [=](Machine& self) {
    return write_list(running_event(self).fields, fields, capacity, [&](const Field& field) {
      if (!self.field_names) self.field_names = std::make_unique<Machine::Names>();
      auto name = self.field_names->find(field.name);
      if (name == self.field_names->end()) name = self.field_names->emplace(field.name).first;
      return fsm_field{name->c_str(), field.value};
    });
  });
}

int32_t fsm_event_object(fsm_machine machine, void** object) {
  return with_calm(machine, [=](const Machine& self) {
    output(object, "object") = to_pointer(running_event(self).object);
  });
}

int32_t fsm_event_bytes(fsm_machine machine, const void** bytes) {
  return with_calm(machine, [=](const Machine& self) {
    const EventBytes* const carried = EventBytes::of(running_event(self));
    output(bytes, "bytes") = carried != nullptr ? carried->view.data() : nullptr;
    return carried != nullptr ? carried->view.size() : 0;
  });
}

int32_t fsm_sends_data(fsm_machine machine) {
  return with_query(machine, [](const FSMSystem& self) { return self.sends_data(); });
}

int32_t fsm_held_objects(fsm_machine machine, void** objects, int32_t capacity) {
  return with_query(machine, [=](const FSMSystem& self) {
    return write_list(self.held_objects(), objects, capacity, to_pointer);
  });
}
