#include "machine/editor.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "compile/compiler.hpp"
#include "compile/constants.hpp"
#include "expression/arithmetic.hpp"
#include "expression/printer.hpp"
#include "machine/machine.hpp"
#include "machine/mounted_values.hpp"
#include "machine/translation.hpp"
#include "rules/suspension.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {

namespace {

std::uint32_t names_made_up_for(const Machine& machine) noexcept {
  const MachineShape* shape = machine.tables().shape;
  return shape != nullptr ? shape->made_up_names : 0;
}

}  // namespace

using Kind = EditKey::Kind;

Editor::Editor(Machine& machine) noexcept
    : bindings(machine, names_made_up_for(machine)), machine_(machine) {}

const MachineShape* Editor::shape() const noexcept {
  if (draft_) return nullptr;
  return shape_ ? shape_.get() : machine_.tables().shape;
}

bool Editor::is_idle() const noexcept {
  return edited() == nullptr && !events_.is_own() && removals_.empty() && bindings.only_counts() &&
         !bindings.has_early() && bindings.made_up_names() == names_made_up_for(machine_);
}

template <class Change, class Prepare>
std::int32_t Editor::edit(const EditKey& key, const Change& change, const Prepare& prepare) {
  const MachineShape* const from = can_share(key) ? shape() : nullptr;
  if (auto next = from != nullptr ? find_shape(*from, key) : nullptr) {
    prepare(next->result);
    follow(std::move(next), key);
    return shape_->result;
  }

  const std::uint64_t parent = from != nullptr ? from->serial : 0;
  if (from != nullptr) path_ = from->path;
  const std::optional<EditPath> path = std::exchange(path_, std::nullopt);
  const auto hold = machine_.hold_inbox();
  make_draft();
  begin_edit();
  const std::size_t call_names = draft_->call_names().size();
  std::int32_t result = 0;
  try {
    draft_->atomically([&] {
      if constexpr (std::is_void_v<decltype(change())>) {
        change();
      } else {
        result = static_cast<std::int32_t>(change());
        prepare(result);
      }
      if (draft_->call_names().size() > call_names) bindings.make_room(*draft_);
    });
  } catch (...) {
    bindings.expect_abandoned();
    throw;
  }
  bindings.settle(*draft_, call_names);

  if (path && can_share(key) && path->then(key).is_short()) {
    path_ = path->then(key);
    if (note_path(*path_) && from != nullptr) share_draft(parent, key, result);
  }
  return result;
}

bool Editor::can_share(const EditKey& key) const noexcept {
  return key.is_whole() && machine_.stepper.state.uses_programs && !events_.is_own() &&
         bindings.only_counts();
}

void Editor::follow(std::shared_ptr<const MachineShape> next, const EditKey& key) {
  bindings.follow(*next->definition, machine_.definition().call_names().size(), key.callables(),
                  next->callables);
  begin_edit();
  const auto hold = machine_.hold_inbox();
  shape_.swap(next);
}

void Editor::begin_edit() noexcept {
  own_chart_.reset();
  machine_.is_linked = false;
  machine_.hooks.wants_turn |= machine_.stepper.state.is_stepping;
  machine_.suspend_fast_path();
}

void Editor::make_draft() {
  if (!draft_) {
    auto draft = std::make_unique<Definition>(machine_.definition());
    if (shape() != nullptr) events_.fork(*draft);
    draft_ = std::move(draft);
    shape_.reset();
  }
  events_.move_to(*draft_);
}

void Editor::share_draft(std::uint64_t parent, const EditKey& key, std::int32_t result) noexcept
    try {
  auto made = std::make_shared<MachineShape>();
  made->path = path_.value_or(EditPath());
  made->made_up_names = bindings.made_up_names();
  made->parent = parent;
  made->key = key.bytes();
  made->result = result;
  for (auto count = static_cast<std::uint32_t>(key.callables().size()); count > 0; --count) {
    const std::string name = Bindings::made_up_name(made->made_up_names - count + 1);
    made->callables.push_back(ActionId{draft_->call_names().find(name).id});
    if (made->callables.back() == ActionId::none) return;
  }
  made->definition = std::move(draft_);
  remember_shape(made);
  shape_ = std::move(made);
  path_.reset();
} catch (const std::bad_alloc&) {
  return;  // The edit is made, and the machine keeps its draft.
}

std::shared_ptr<const CompiledChart> Editor::compiled_edits() {
  if (shape_) return MachineShape::chart_of(shape_);
  if (!own_chart_) own_chart_ = compile(*draft_);
  return own_chart_;
}

std::shared_ptr<const CompiledChart> Editor::unshared_chart() {
  if (own_chart_) return own_chart_;
  Definition copy = machine_.definition();
  // An empty definition has no ids yet, and does not compile.
  if (copy.state_names().size() > 0) {
    const auto hold = machine_.hold_inbox();
    events_.fork(copy);
  }
  NameTable names = copy.event_names();
  names.share_ids_with(events_.table(copy));
  copy.adopt_event_names(std::move(names));
  return own_chart_ = compile(std::move(copy));
}

void Editor::forget_edits() noexcept {
  if (draft_) own_chart_.reset();
  draft_.reset();
  shape_.reset();
}

void Editor::apply_deferred() {
  for (const StateId state : std::exchange(removals_, {})) {
    if (machine_.definition().state(state).exists)
      machine_.stepper.state.guarded([&] { remove_now(state); });
  }
  machine_.hooks.wants_turn = false;
  if (edited() != nullptr) machine_.commit();
}

void Editor::check_not_being_removed(Name name) const {
  if (!removals_.empty() &&
      std::ranges::count(removals_, machine_.definition().find_state(name)) > 0) {
    fail(ErrorCode::wrong_moment,
         "{} cannot be added again yet: a hook's removal takes effect when the step is over",
         quote(name.text()));
  }
}

StateName Editor::add_state(Name name, const StateOptions& options,
                            std::span<const Transition> transitions) {
  bindings.drop_abandoned(machine_.chart(), machine_.definition());
  check_not_being_removed(name);
  const auto change = [&] {
    const StateId id = draft_->add_state(translate(name, options, *draft_, bindings));
    add_to_draft(StateName(draft_->state_names()[index_of(id)]), transitions);
    return id;
  };
  const std::int32_t id =
      edit(EditKey(Kind::add_state, name.text(), options, transitions), change,
           [&](std::int32_t added) { machine_.hooks.table.retire(StateId{added}); });
  return StateName(machine_.definition().state_names()[index_of(id)]);
}

StateName Editor::mount(Name name, const CompiledChart& part, std::span<const Param> params,
                        const StateOptions& options) {
  const FloatScope standard;
  bindings.drop_abandoned(machine_.chart(), machine_.definition());
  check_not_being_removed(name);
  PartArguments arguments;
  try {
    Bindings::check_all_are_named(part);
    arguments = translate(params, machine_.definition(), part.definition);
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", name.text(), error.what());
  }
  Agent& agent = machine_.agent();
  std::uint64_t random = agent.random;
  const std::vector<FirstValue> values = first_values(
      machine_.definition(), std::string(name.text()), part.definition, arguments, random);
  agent.reserve_variables(machine_.definition().variables().size() + values.size());

  const auto change = [&] {
    Allowance allowance;
    PartValues own = detail::mount(*draft_, translate(name, options, *draft_, bindings),
                                   part.definition, arguments, allowance);
    add_mounted_values(*draft_, std::move(own), values);
    return draft_->find_state(name);
  };
  const std::int32_t id = edit(EditKey(Kind::mount, name.text(), part, params, options), change);

  const Definition& edited = machine_.definition();
  agent.random = random;
  for (const FirstValue& value : values) {
    const std::int32_t symbol = edited.symbols().names().find(value.symbol).id;
    agent.set_value(VariableId{edited.variable_names().find(value.variable).id},
                    value.symbol.empty() ? value.number : symbol);
  }
  return StateName(edited.state_names()[index_of(id)]);
}

void Editor::remove_state(StateId state) {
  if (!machine_.is_reentered()) return remove_now(state);
  removals_.push_back(state);
  machine_.hooks.wants_turn = true;
}

void Editor::remove_now(StateId state) {
  const Definition& definition = machine_.definition();
  const Node node = machine_.chart().node_of(state);
  const bool is_active = node != root && machine_.agent().is_active(node);
  if (is_active || find_suspended(machine_.agent(), node) != nullptr) {
    fail(ErrorCode::edit_refused, "{} cannot be removed while it is {}",
         definition.path(definition.state(state).name), is_active ? "active" : "suspended");
  }
  machine_.hooks.table.retire_after(definition.subtree(state), [&] {
    edit(EditKey(Kind::remove_state, state), [&] { draft_->remove_state(state); });
  });
  bindings.expect_abandoned();
  machine_.tidy_up();
}

void Editor::set_initial(const Labels& states) {
  edit(EditKey(Kind::set_initial, states), [&] { draft_->set_initial(translate(states)); });
}

TransitionId Editor::add_transition(const Transition& transition) {
  bindings.drop_abandoned(machine_.chart(), machine_.definition());
  return TransitionId{edit(EditKey(Kind::add_transition, transition), [&] {
    return draft_->add_transition(translate(transition, *draft_, bindings));
  })};
}

void Editor::add_transitions(StateName from, std::span<const Transition> transitions) {
  edit(EditKey(Kind::add_own_transitions, from.text(), transitions),
       [&] { add_to_draft(from, transitions); });
}

void Editor::add_to_draft(StateName from, std::span<const Transition> transitions) {
  for (Transition transition : transitions) {
    transition.from = from;
    draft_->add_transition(translate(transition, *draft_, bindings));
  }
}

void Editor::remove_transition(TransitionId transition) {
  edit(EditKey(Kind::remove_transition, transition),
       [&] { draft_->remove_transition(transition); });
  bindings.expect_abandoned();
}

EventId Editor::add_event(Name event) {
  return EventId{
      edit(EditKey(Kind::add_event, event.text()), [&] { return draft_->add_event(event); })};
}

EventName Editor::add_late_event(const Name& event) {
  const auto hold = machine_.hold_inbox();
  if (shape() != nullptr) events_.fork(machine_.definition());
  return events_.add(machine_.definition(), event);
}

VariableId Editor::add_variable(Name name, double initial, VariableType type, bool is_shared) {
  if (type == VariableType::symbol) {
    if (const SymbolName symbol = machine_.definition().symbols().with_id(initial))
      return add_symbol_variable(name, symbol, is_shared);
    fail(ErrorCode::invalid_argument, "variable {}: {} is the id of no symbol", quote(name.text()),
         format_number(initial));
  }
  if (type > VariableType::symbol) {
    fail(ErrorCode::invalid_argument, "variable {}: there is no such type", quote(name.text()));
  }
  const FloatScope standard;
  const std::optional<double> value = stored_as(type, initial);
  if (!value) throw Error(ErrorCode::invalid_argument, cannot_store(name.text(), initial));

  machine_.agent().reserve_variables(machine_.definition().variables().size() + 1);
  const VariableId id{edit(EditKey(Kind::add_variable, name.text(), *value, type, is_shared), [&] {
    return draft_->add_variable({.name = std::string(name.text()),
                                 .type = type,
                                 .initial = Formula{format_number(*value), {.number = *value}},
                                 .is_shared = is_shared});
  })};
  machine_.agent().set_value(id, *value);
  return id;
}

VariableId Editor::add_symbol_variable(Name name, Name symbol, bool is_shared) {
  machine_.agent().reserve_variables(machine_.definition().variables().size() + 1);
  const EditKey key(Kind::add_symbol_variable, name.text(), symbol.text(), is_shared);
  const VariableId id{edit(key, [&] {
    const Expression initial{.op = Op::symbol,
                             .number = static_cast<double>(draft_->add_symbol(symbol)),
                             .name = std::string(symbol.text())};
    return draft_->add_variable({.name = std::string(name.text()),
                                 .type = VariableType::symbol,
                                 .initial = Formula{to_text(initial), initial},
                                 .is_shared = is_shared});
  })};
  machine_.agent().set_value(id, machine_.definition().variables().back().initial->tree.number);
  return id;
}

void Editor::add_constant(Name name, std::string_view expression) {
  edit(EditKey(Kind::add_constant, name.text(), expression),
       [&] { detail::add_constant(*draft_, name.text(), expression); });
}

SymbolId Editor::add_symbol(Name symbol) {
  return SymbolId{
      edit(EditKey(Kind::add_symbol, symbol.text()), [&] { return draft_->add_symbol(symbol); })};
}

}  // namespace fsm::detail
