#include <fsm/catalog.hpp>

#include "definition/definition.hpp"
#include "definition/lookup.hpp"
#include "support/fail.hpp"
#include "support/ids.hpp"
#include "support/text.hpp"

namespace fsm {

using detail::all_of;
using detail::Definition;
using detail::index_of;
using detail::look_up;

namespace {

std::vector<StateName> names_of(const Definition& definition, const std::vector<StateId>& states) {
  std::vector<StateName> names;
  names.reserve(states.size());
  for (const StateId id : states) names.emplace_back(definition.state_names()[index_of(id)]);
  return names;
}

std::vector<StateName> names_of(const Definition& definition,
                                const std::vector<std::string>& states) {
  std::vector<StateName> names;
  names.reserve(states.size());
  for (const std::string& text : states) names.emplace_back(definition.state_names().find(text));
  return names;
}

std::string event_descriptors(std::string_view on) {
  std::string events;
  for (const std::string_view descriptor : detail::split_words(on)) {
    if (descriptor == detail::polled_descriptor) continue;
    if (!events.empty()) events += ' ';
    events += descriptor;
  }
  return events;
}

}  // namespace

const detail::NameTable& Catalog::event_names() const noexcept {
  return definition().event_names();
}

StateName Catalog::state_name(const StateRef& state) const {
  const Definition& chart = definition();
  return StateName(chart.state_names()[index_of(detail::look_up_state(chart, state))]);
}

StateName Catalog::part_state(const StateRef& part, Name name) const {
  return state_name(detail::NameInPart({}, state_name(part).text(), name.text()).text());
}

VariableName Catalog::part_variable(const StateRef& part, Name name) const {
  const Definition::State& holder = definition().state(state_id(part));
  return variable_name(detail::NameInPart(holder.locations, holder.name, name.text()).text());
}

StateName Catalog::mentioned_state(const StateRef& state) const {
  return look_up(definition().state_names(), "state", state);
}

EventName Catalog::event_name(const EventRef& event) const {
  return look_up(event_names(), "event", event);
}

VariableName Catalog::variable_name(const VariableRef& variable) const {
  return look_up_variable(definition(), variable);
}

ActionName Catalog::action_name(const ActionRef& action) const {
  return look_up(definition().call_names(), "action", action);
}

bool Catalog::has_state(Name state) const noexcept {
  return definition().find_state(state) != StateId::none;
}

StateInfo Catalog::state_info(const StateRef& state) const {
  const StateName name = state_name(state);
  const Definition& chart = definition();
  const Definition::State& found = chart.state(name.id());
  return {.name = name,
          .parent = StateName(chart.state_names().find(found.parent)),
          .kind = found.kind,
          .children = names_of(chart, found.children),
          .initial = names_of(chart, found.initial),
          .choose = found.choose,
          .score = found.score ? found.score->text : "",
          .defer = found.defer,
          .tags = found.tags};
}

TransitionInfo Catalog::transition_info(TransitionId transition) const {
  const Definition& chart = definition();
  const Definition::Transition& found = chart.transitions().at(chart.existing(transition));
  return {.id = transition,
          .from = StateName(chart.state_names().find(found.from)),
          .to = names_of(chart, found.to),
          .on = event_descriptors(found.on),
          .when = found.when ? found.when->text : "",
          .after = found.after ? std::optional(Seconds(*found.after)) : std::nullopt,
          .after_expr = found.after_expr ? found.after_expr->text : "",
          .every = found.every ? found.every->text : "",
          .rate = found.rate ? found.rate->text : "",
          .polled = found.polled,
          .always = found.is_immediate(),
          .any = found.any,
          .reenter = found.reenter,
          .force = found.force,
          .internal = found.internal,
          .push = found.push,
          .pop = found.pop};
}

VariableInfo Catalog::variable_info(const VariableRef& variable) const {
  const VariableName name = variable_name(variable);
  const detail::VariableDef& declared = definition().variables()[index_of(name.id())];
  return {name, declared.type, declared.is_shared};
}

std::vector<StateName> Catalog::states() const {
  return names_of(definition(), definition().subtree(StateId::none));
}

std::vector<EventName> Catalog::events() const { return all_of<EventId>(event_names()); }

std::vector<VariableName> Catalog::variables() const {
  return all_of<VariableId>(definition().variable_names());
}

std::vector<ActionName> Catalog::actions() const {
  return all_of<ActionId>(definition().call_names());
}

std::vector<TransitionInfo> Catalog::transitions() const {
  std::vector<TransitionInfo> all;
  for (const auto& entry : definition().transitions()) all.push_back(transition_info(entry.first));
  return all;
}

std::vector<TransitionInfo> Catalog::transitions(const StateRef& from) const {
  std::vector<TransitionInfo> own;
  for (const TransitionId id : definition().state(state_id(from)).transitions) {
    own.push_back(transition_info(id));
  }
  return own;
}

}  // namespace fsm
