// Making a machine and editing its states and transitions.
#include <fsm/fsm.h>

#include <string>
#include <utility>
#include <vector>

#include "callbacks.hpp"
#include "convert.hpp"
#include "handles.hpp"

using namespace fsm;
using namespace fsm::capi;

namespace {

StateOptions to_state_options(const fsm_state_options& given) {
  if (given.choose < FSM_CHOOSE_INITIAL || given.choose > FSM_CHOOSE_WEIGHTED)
    reject("choose", "is no FSM_CHOOSE_ constant");
  StateOptions options{
      .parent = given.parent,
      .kind = to_state_kind(given.kind),
      .initial = to_names(given.initial),
      .enter_action = given.enter_action,
      .update_action = given.update_action,
      .exit_action = given.exit_action,
      .exit_when = given.exit_when,
      .choose = static_cast<Choose>(given.choose),
      .score = given.score,
  };
  if (given.allow != nullptr) options.allow = Labels(to_names(given.allow));
  if (given.defer != nullptr) options.defer = given.defer;
  if (given.tags != nullptr) options.tags = given.tags;
  return options;
}

Param to_param(const fsm_param& given) {
  Param param(required(given.name, "the name of a parameter"), given.value);
  param.symbol = given.symbol;
  if (given.expr != nullptr) param.expr = given.expr;
  if (given.location != nullptr) param.variable = given.location;
  return param;
}

Transition describe_transition(const char* from, const char* on, const char* to,
                               const fsm_transition_options& given) {
  if ((given.flags & FSM_TRANSITION_POLLED) != 0 || given.flags >= 2 * FSM_TRANSITION_POP)
    reject("flags", "has a bit that cannot be given");
  const auto has = [&](std::uint32_t flag) { return (given.flags & flag) != 0; };

  std::vector<std::string> targets = to_names(given.more_targets);
  if (!optional_text(to).empty()) targets.emplace(targets.begin(), to);
  Transition transition{
      .from = from,
      .to = std::move(targets),
      .on = on,
      .when = given.when,
      .after_expr = std::string(optional_text(given.after_expr)),
      .rate = given.rate,
      .action = given.action,
      .always = has(FSM_TRANSITION_ALWAYS),
      .any = has(FSM_TRANSITION_ANY),
      .reenter = has(FSM_TRANSITION_REENTER),
      .force = has(FSM_TRANSITION_FORCE),
      .internal = has(FSM_TRANSITION_INTERNAL),
      .push = has(FSM_TRANSITION_PUSH),
      .pop = has(FSM_TRANSITION_POP),
  };
  if (given.after != 0 || has(FSM_TRANSITION_AFTER)) transition.after = Seconds(given.after);
  if (given.every != 0) transition.every = Seconds(given.every);
  return transition;
}

}  // namespace

int32_t fsm_create(const fsm_machine_options* options, fsm_machine* machine) {
  clear_handle(machine);
  return guarded([=]() -> int32_t {
    fsm_machine& made = output(machine, "machine");
    const fsm_machine_options given = read_sized(options, "options");
    if (given.flags > FSM_MACHINE_PLAIN_STEP) reject("flags", "has a bit that means nothing");
    SystemOptions converted{.agent = given.agent, .plain_step = given.flags != 0};
    if (given.seed != nullptr) converted.seed = *given.seed;

    if (given.chart == 0) {
      made = machines.create(FSMSystem(converted));
      return FSM_OK;
    }
    return with_chart(given.chart, [&](const Chart& chart) {
      made = machines.create(FSMSystem(chart, converted));
    });
  });
}

int32_t fsm_add_state(fsm_machine machine, const char* name, const fsm_state_options* options) {
  return with_machine(machine, [=](Machine& self) {
    required(name, "name");
    const fsm_state_options given = read_sized(options, "options");
    const StateOptions converted = to_state_options(given);
    if (given.hooks == nullptr) return self.system.add_state_without_object(name, converted);
    return self.system.add_state(name, make_callback_state(self, given.hooks), converted)
        .name()
        .id();
  });
}

int32_t fsm_mount(fsm_machine machine, const char* name, fsm_chart chart,
                  const fsm_param* parameters, int32_t count, const fsm_state_options* options) {
  return with_machine(machine, [=](Machine& self) {
    required(name, "name");
    const fsm_state_options given = read_sized(options, "options");
    std::vector<Param> converted;
    for (const fsm_param& param : to_span(parameters, count, "parameters")) {
      converted.push_back(to_param(param));
    }
    auto object = given.hooks != nullptr ? make_callback_state(self, given.hooks) : nullptr;
    return with_chart(chart, [&](const Chart& part) {
      const StateId id =
          self.system.mount(name, part, converted, to_state_options(given)).name().id();
      if (object) self.system.attach(id, std::move(object));
      return id;
    });
  });
}

int32_t fsm_remove_state(fsm_machine machine, int32_t state) {
  return with_system(machine, [=](FSMSystem& self) { self.remove_state(to_state(state)); });
}

int32_t fsm_set_initial(fsm_machine machine, const char* const* states) {
  return with_system(
      machine, [=](FSMSystem& self) { self.set_initial(to_names(required(states, "states"))); });
}

int32_t fsm_add_transition(fsm_machine machine, const char* from, const char* on, const char* to,
                           const fsm_transition_options* options) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.add_transition(describe_transition(from, on, to, read_sized(options, "options")));
  });
}

int32_t fsm_remove_transition(fsm_machine machine, int32_t transition) {
  return with_system(machine,
                     [=](FSMSystem& self) { self.remove_transition(to_transition(transition)); });
}

int32_t fsm_remove_transitions_on(fsm_machine machine, int32_t state, const char* event) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.state(to_state(state)).remove_transitions_on(required(event, "event"));
  });
}

int32_t fsm_remove_transitions_to(fsm_machine machine, int32_t state, const char* target) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.state(to_state(state)).remove_transitions_to(required(target, "target"));
  });
}

int32_t fsm_target_of(fsm_machine machine, int32_t state, const char* event) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.state(to_state(state)).target_of(required(event, "event")).id();
  });
}

int32_t fsm_add_event(fsm_machine machine, const char* name) {
  return with_system(machine,
                     [=](FSMSystem& self) { return self.add_event(required(name, "name")); });
}

int32_t fsm_add_variable(fsm_machine machine, const char* name, double initial, int32_t type) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.add_variable(required(name, "name"), initial, to_variable_type(type));
  });
}
