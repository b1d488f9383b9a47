// Look-ups and listings, for handles of any kind.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fsm/fsm.h>

#include "convert.hpp"
#include "handles.hpp"

using namespace fsm;
using namespace fsm::capi;

namespace {

template <class Id>
using NameLookUp = Named<Id> (Catalog::*)(const Ref<Id>&) const;

template <class Id>
int32_t find_id(fsm_handle handle, NameLookUp<Id> look_up, const char* name) {
  return with_catalog(
      handle, [=](const Catalog& self) { return (self.*look_up)(required(name, "name")).id(); });
}

template <class Id>
const char* find_name(fsm_handle handle, NameLookUp<Id> look_up, int32_t id, const char* noun) {
  const char* name = nullptr;
  with_catalog(handle, [&](const Catalog& self) {
    name = id == FSM_NONE ? "" : (self.*look_up)(to_id<Id>(id, noun)).c_str();
  });
  return name;
}

template <class Id>
int32_t list_ids(fsm_handle handle, std::vector<Named<Id>> (Catalog::*list)() const, int32_t* ids,
                 int32_t capacity) {
  return with_catalog(
      handle, [=](const Catalog& self) { return write_ids((self.*list)(), ids, capacity); });
}

template <class Call>
int32_t with_state(fsm_handle handle, int32_t state, const Call& call) {
  return with_catalog(handle,
                      [&](const Catalog& self) { return call(self.state_info(to_state(state))); });
}

int32_t state_words(fsm_handle handle, int32_t state, std::vector<std::string> StateInfo::*field,
                    char* text, int32_t capacity) {
  return with_state(handle, state, [=](const StateInfo& info) {
    return write_text(fmt::to_string(fmt::join(info.*field, " ")), text, capacity);
  });
}

template <class Call>
int32_t with_transition(fsm_handle handle, int32_t transition, const Call& call) {
  return with_catalog(handle, [&](const Catalog& self) {
    return call(self.transition_info(to_transition(transition)));
  });
}

int32_t transition_text(fsm_handle handle, int32_t transition, std::string TransitionInfo::*field,
                        char* text, int32_t capacity) {
  return with_transition(handle, transition, [=](const TransitionInfo& info) {
    return write_text(info.*field, text, capacity);
  });
}

std::size_t write_transitions(const std::vector<TransitionInfo>& transitions, int32_t* ids,
                              int32_t capacity) {
  return write_list(transitions, ids, capacity,
                    [](const TransitionInfo& info) { return static_cast<int32_t>(info.id); });
}

}  // namespace

int32_t fsm_state_id(fsm_handle handle, const char* name) {
  return find_id(handle, &Catalog::state_name, name);
}

int32_t fsm_event_id(fsm_handle handle, const char* name) {
  return find_id(handle, &Catalog::event_name, name);
}

int32_t fsm_enum_event_id(fsm_handle handle, const char* name) {
  return with_catalog(handle, [=](const Catalog& self) {
    return self.event_name(Name::enum_member(required(name, "name"))).id();
  });
}

int32_t fsm_variable_id(fsm_handle handle, const char* name) {
  return find_id(handle, &Catalog::variable_name, name);
}

int32_t fsm_action_id(fsm_handle handle, const char* name) {
  return find_id(handle, &Catalog::action_name, name);
}

int32_t fsm_has_state(fsm_handle handle, const char* name) {
  return with_catalog(handle,
                      [=](const Catalog& self) { return self.has_state(required(name, "name")); });
}

const char* fsm_state_name(fsm_handle handle, int32_t state) {
  return find_name(handle, &Catalog::mentioned_state, state, "state");
}

const char* fsm_event_name(fsm_handle handle, int32_t event) {
  return find_name(handle, &Catalog::event_name, event, "event");
}

const char* fsm_variable_name(fsm_handle handle, int32_t variable) {
  return find_name(handle, &Catalog::variable_name, variable, "variable");
}

const char* fsm_action_name(fsm_handle handle, int32_t action) {
  return find_name(handle, &Catalog::action_name, action, "action");
}

int32_t fsm_states(fsm_handle handle, int32_t* states, int32_t capacity) {
  return list_ids(handle, &Catalog::states, states, capacity);
}

int32_t fsm_events(fsm_handle handle, int32_t* events, int32_t capacity) {
  return list_ids(handle, &Catalog::events, events, capacity);
}

int32_t fsm_variables(fsm_handle handle, int32_t* variables, int32_t capacity) {
  return list_ids(handle, &Catalog::variables, variables, capacity);
}

int32_t fsm_actions(fsm_handle handle, int32_t* actions, int32_t capacity) {
  return list_ids(handle, &Catalog::actions, actions, capacity);
}

int32_t fsm_transitions(fsm_handle handle, int32_t* transitions, int32_t capacity) {
  return with_catalog(handle, [=](const Catalog& self) {
    return write_transitions(self.transitions(), transitions, capacity);
  });
}

int32_t fsm_state_kind(fsm_handle handle, int32_t state) {
  return with_state(handle, state, [](const StateInfo& info) { return info.kind; });
}

int32_t fsm_state_choose(fsm_handle handle, int32_t state) {
  return with_state(handle, state, [](const StateInfo& info) { return info.choose; });
}

int32_t fsm_state_score(fsm_handle handle, int32_t state, char* text, int32_t capacity) {
  return with_state(handle, state,
                    [=](const StateInfo& info) { return write_text(info.score, text, capacity); });
}

int32_t fsm_state_defer(fsm_handle handle, int32_t state, char* text, int32_t capacity) {
  return state_words(handle, state, &StateInfo::defer, text, capacity);
}

int32_t fsm_state_tags(fsm_handle handle, int32_t state, char* text, int32_t capacity) {
  return state_words(handle, state, &StateInfo::tags, text, capacity);
}

int32_t fsm_state_parent(fsm_handle handle, int32_t state) {
  return with_state(handle, state, [](const StateInfo& info) { return info.parent.id(); });
}

int32_t fsm_state_children(fsm_handle handle, int32_t state, int32_t* states, int32_t capacity) {
  return with_state(handle, state, [=](const StateInfo& info) {
    return write_ids(info.children, states, capacity);
  });
}

int32_t fsm_state_initial(fsm_handle handle, int32_t state, int32_t* states, int32_t capacity) {
  return with_state(handle, state, [=](const StateInfo& info) {
    return write_ids(info.initial, states, capacity);
  });
}

int32_t fsm_state_transitions(fsm_handle handle, int32_t state, int32_t* transitions,
                              int32_t capacity) {
  return with_catalog(handle, [=](const Catalog& self) {
    return write_transitions(self.transitions(to_state(state)), transitions, capacity);
  });
}

int32_t fsm_symbol_id(fsm_handle handle, const char* name) {
  return find_id(handle, &Catalog::symbol_name, name);
}

const char* fsm_symbol_name(fsm_handle handle, int32_t symbol) {
  return find_name(handle, &Catalog::symbol_name, symbol, "symbol");
}

int32_t fsm_symbols(fsm_handle handle, int32_t* symbols, int32_t capacity) {
  return list_ids(handle, &Catalog::symbols, symbols, capacity);
}

int32_t fsm_constant_id(fsm_handle handle, const char* name) {
  return find_id(handle, &Catalog::constant_name, name);
}

const char* fsm_constant_name(fsm_handle handle, int32_t constant) {
  return find_name(handle, &Catalog::constant_name, constant, "constant");
}

int32_t fsm_constants(fsm_handle handle, int32_t* constants, int32_t capacity) {
  return list_ids(handle, &Catalog::constants, constants, capacity);
}

int32_t fsm_variable_type(fsm_handle handle, int32_t variable) {
  return with_catalog(
      handle, [=](const Catalog& self) { return self.variable_info(to_variable(variable)).type; });
}

int32_t fsm_transition_source(fsm_handle handle, int32_t transition) {
  return with_transition(handle, transition,
                         [](const TransitionInfo& info) { return info.from.id(); });
}

int32_t fsm_transition_targets(fsm_handle handle, int32_t transition, int32_t* states,
                               int32_t capacity) {
  return with_transition(handle, transition, [=](const TransitionInfo& info) {
    return write_ids(info.to, states, capacity);
  });
}

int32_t fsm_transition_flags(fsm_handle handle, int32_t transition) {
  return with_transition(handle, transition, [](const TransitionInfo& info) {
    int32_t flags = 0;
    if (info.always) flags |= FSM_TRANSITION_ALWAYS;
    if (info.any) flags |= FSM_TRANSITION_ANY;
    if (info.reenter) flags |= FSM_TRANSITION_REENTER;
    if (info.force) flags |= FSM_TRANSITION_FORCE;
    if (info.internal) flags |= FSM_TRANSITION_INTERNAL;
    if (info.after) flags |= FSM_TRANSITION_AFTER;
    if (info.polled) flags |= FSM_TRANSITION_POLLED;
    if (info.push) flags |= FSM_TRANSITION_PUSH;
    if (info.pop) flags |= FSM_TRANSITION_POP;
    return flags;
  });
}

int32_t fsm_transition_after(fsm_handle handle, int32_t transition, double* seconds) {
  return with_transition(handle, transition, [=](const TransitionInfo& info) {
    output(seconds, "seconds") = info.after.value_or(Seconds(0)).count();
    return info.after.has_value();
  });
}

int32_t fsm_transition_on(fsm_handle handle, int32_t transition, char* text, int32_t capacity) {
  return transition_text(handle, transition, &TransitionInfo::on, text, capacity);
}

int32_t fsm_transition_every(fsm_handle handle, int32_t transition, char* text, int32_t capacity) {
  return transition_text(handle, transition, &TransitionInfo::every, text, capacity);
}

int32_t fsm_transition_rate(fsm_handle handle, int32_t transition, char* text, int32_t capacity) {
  return transition_text(handle, transition, &TransitionInfo::rate, text, capacity);
}

int32_t fsm_transition_when(fsm_handle handle, int32_t transition, char* text, int32_t capacity) {
  return transition_text(handle, transition, &TransitionInfo::when, text, capacity);
}

int32_t fsm_transition_after_expr(fsm_handle handle, int32_t transition, char* text,
                                  int32_t capacity) {
  return transition_text(handle, transition, &TransitionInfo::after_expr, text, capacity);
}
