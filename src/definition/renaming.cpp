#include "definition/renaming.hpp"

#include <utility>
#include <variant>

#include "support/overloaded.hpp"
#include "support/text.hpp"

namespace fsm::detail {

Renaming::Renaming(std::string state, Locations locations, Sources::Shift shift,
                   Allowance& allowance)
    : state_(std::move(state)),
      locations_(std::move(locations)),
      shift_(shift),
      allowance_(allowance) {}

template <class Item>
void Renaming::apply(std::optional<Item>& item) const {
  if (item) apply(*item);
}

template <class Item>
void Renaming::apply(std::vector<Item>& items) const {
  allowance_.spend_tokens(items.size());
  for (Item& item : items) apply(item);
}

void Renaming::apply(StateDef& state) const {
  rename_state(state.name);
  rename_state(state.parent);
  rename_states(state.initial);
  apply(state.initial_action);
  apply(state.on_enter);
  apply(state.on_update);
  apply(state.on_exit);
  apply(state.exit_when);
  apply(state.score);
  for (std::string& descriptor : state.defer) rename_event(descriptor);
  for (const std::string& tag : state.tags) pay_for(tag);
  if (state.allow) rename_states(*state.allow);
  for (auto& [name, location] : state.locations) {
    pay_for(name);
    rename_variable(location);
  }
  state.line = shift_(state.line);
  state.initial_line = shift_(state.initial_line);
}

void Renaming::apply(TransitionDef& transition) const {
  // A machine is not exited by its own transitions, so neither is the state that stands for it.
  transition.internal |= transition.from.empty() && !transition.to.empty();
  rename_state(transition.from);
  rename_states(transition.to);
  rename_descriptors(transition.on);
  apply(transition.when);
  apply(transition.after_expr);
  apply(transition.every);
  apply(transition.rate);
  apply(transition.action);
  transition.line = shift_(transition.line);
}

void Renaming::apply(VariableDef& variable) const {
  rename_variable(variable.name);
  apply(variable.initial);
  variable.line = shift_(variable.line);
}

void Renaming::apply(ConstantDef& constant) const {
  rename_variable(constant.name);
  apply(constant.value);
  constant.line = shift_(constant.line);
  constant.settled = {};
}

void Renaming::apply(Expression& expression) const {
  if (expression.op == Op::variable) {
    rename_variable(expression.name);
  } else if (expression.op == Op::in_state) {
    rename_state(expression.name);
  } else if (!expression.name.empty()) {
    pay_for(expression.name);
  }
  apply(expression.operands);
}

void Renaming::apply(Formula& formula) const {
  pay_for(formula.text);
  apply(formula.tree);
  formula.line = shift_(formula.line);
}

void Renaming::apply(Statement& statement) const {
  allowance_.spend_statement();
  const Overloaded visitor{[&](Assign& assign) {
                             rename_variable(assign.variable);
                             apply(assign.value);
                           },
                           [&](Call& call) {
                             pay_for(call.name);
                             apply(call.arguments);
                           },
                           [&](Send& send) { apply(send); },
                           [&](Cancel& cancel) { rename_send_id(cancel.id); },
                           [&](Log& log) {
                             const Overloaded each{[&](Formula& formula) { apply(formula); },
                                                   [&](std::string& text) { pay_for(text); }};
                             for (auto& part : log.parts) std::visit(each, part);
                           },
                           [&](If& choice) {
                             for (If::Branch& branch : choice.branches) {
                               apply(branch.condition);
                               apply(branch.body);
                             }
                           }};
  std::visit(visitor, statement.what);
  statement.line = shift_(statement.line);
}

void Renaming::apply(Send& send) const {
  rename_event(send.event);
  rename_send_id(send.id);
  apply(send.delay);
  apply(send.value);
  for (Send::Param& param : send.params) {
    pay_for(param.name);
    apply(param.value);
  }
}

void Renaming::rename_state(std::string& name) const {
  name = name.empty() ? state_ : name_in_part(state_, name);
  pay_for(name);
}

void Renaming::rename_states(std::vector<std::string>& names) const {
  for (std::string& name : names) rename_state(name);
}

void Renaming::rename_variable(std::string& name) const {
  const auto location = locations_.find(name);
  name = location != locations_.end() ? location->second : name_in_part(state_, name);
  pay_for(name);
}

/// Events are common to all, but one that completes a state has that state's name in it.
void Renaming::rename_event(std::string& event) const {
  const std::string done = done_event("");
  if (event.starts_with(done) && event != done && event != done_event("*")) {
    event = done_event(name_in_part(state_, event.substr(done.size())));
  }
  pay_for(event);
}

void Renaming::rename_descriptors(std::string& descriptors) const {
  std::string renamed;
  for (const std::string_view word : split_words(descriptors)) {
    std::string descriptor(word);
    rename_event(descriptor);
    renamed += (renamed.empty() ? "" : " ") + descriptor;
  }
  descriptors = std::move(renamed);
}

/// So that one use cancels only what it sent itself.
void Renaming::rename_send_id(std::string& id) const {
  if (id.empty()) return;
  id = name_in_part(state_, id);
  pay_for(id);
}

void Renaming::pay_for(std::string_view text) const {
  constexpr std::size_t bytes_per_token = 64;
  allowance_.spend_tokens(1 + text.size() / bytes_per_token);
}

}  // namespace fsm::detail
