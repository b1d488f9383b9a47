// States, variables and names. Transitions are in definition_transitions.cpp.
#include "definition/definition.hpp"

#include <fsm/limits.hpp>

#include <algorithm>
#include <utility>

#include "expression/parser.hpp"
#include "support/fail.hpp"
#include "support/ids.hpp"
#include "support/overloaded.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

/// Each transition has copies of its names, and an event has as many prefixes as dots.
void check_name_size(std::string_view name) {
  if (name.size() > limits::name_size) {
    fail(ErrorCode::limit, "the name {} is longer than {} bytes", quote(name), limits::name_size);
  }
}

void check_state_name(std::string_view name) {
  check_name_size(name);
  if (name.empty()) fail(ErrorCode::invalid_argument, "a state needs a name");
  if (name == unlisted_member || name.find('\0') != std::string_view::npos) {
    fail(ErrorCode::invalid_argument, "{} cannot name a state", quote(name));
  }
}

void check_contents(const StateDef& state) {
  const bool has_actions = !state.on_enter.empty() || !state.on_exit.empty() ||
                           !state.on_update.empty() || state.exit_when || state.allow ||
                           state.score || !state.defer.empty() || !state.tags.empty();
  if (is_history(state.kind) && has_actions) {
    fail(ErrorCode::edit_refused, "history {} is never active, so it cannot have actions or rules",
         quote(state.name));
  }
  if (state.choose != Choose::initial && state.kind != StateKind::normal) {
    fail(ErrorCode::edit_refused, "{} cannot choose: only a state with one active child can",
         quote(state.name));
  }
  for (const std::string& tag : state.tags) {
    check_name_size(tag);
    if (split_words(tag).size() != 1 || trim(tag) != tag)
      fail(ErrorCode::invalid_argument, "{} cannot be a tag: a tag is one word", quote(tag));
  }
  if (!state.initial.empty() &&
      (state.kind == StateKind::parallel || state.kind == StateKind::final)) {
    fail(ErrorCode::edit_refused, "{} is {}, so it cannot have an initial state", quote(state.name),
         state.kind == StateKind::final ? "final" : "parallel");
  }
}

void mention_calls(const Expression& expression, NameTable& calls) {
  if (expression.op == Op::call) calls.intern(expression.name);
  for (const Expression& operand : expression.operands) mention_calls(operand, calls);
}

}  // namespace

bool is_event_name(std::string_view name) noexcept {
  return !name.empty() && name != polled_descriptor &&
         name.find_first_of(std::string_view("* \t\r\n\0", 6)) == std::string_view::npos;
}

std::string_view event_of_descriptor(std::string_view descriptor) noexcept {
  if (descriptor == "*" || descriptor == ".*") return {};
  if (descriptor.ends_with(".*")) descriptor.remove_suffix(1);
  if (descriptor.size() > 1 && descriptor.ends_with('.')) descriptor.remove_suffix(1);
  return descriptor;
}

void check_event_name(std::string_view name) {
  // The event that completes a state has room for the longest name of one.
  const std::string done = done_event("");
  check_name_size(name.substr(name.starts_with(done) ? done.size() : 0));
  if (is_event_name(name)) return;
  if (name.empty()) fail(ErrorCode::invalid_argument, "an event needs a name");
  if (name == polled_descriptor) {
    fail(ErrorCode::invalid_argument, "{} is built in: only update offers it", quote(name));
  }
  fail(ErrorCode::invalid_argument, "{} cannot name an event: it has a space or a `*`",
       quote(name));
}

Definition::Definition(Sources sources) : sources_(std::move(sources)), states_(1) {
  states_.front().exists = true;
}

StateId Definition::add_state(StateDef state) {
  check_state_name(state.name);
  if (find_state(state.name) != StateId::none) {
    fail(ErrorCode::edit_refused, "there is already a state named {}", quote(state.name));
  }
  check_parent(state);
  check_contents(state);
  // Not before now, since all the machines that have no states yet share one definition.
  event_names_.share_ids();

  return atomically([&] {
    const StateId id = mention_state(state.name);
    for (const std::string& initial : state.initial) mention_state(initial);
    mention(state.initial_action);
    for (const auto* blocks : {&state.on_enter, &state.on_update, &state.on_exit}) {
      for (const Block& block : *blocks) mention(block);
    }
    if (state.exit_when) mention(state.exit_when->tree);
    if (state.score) mention(state.score->tree);
    for (const std::string& descriptor : state.defer) {
      if (const std::string_view event = event_of_descriptor(descriptor); !event.empty())
        add_event(event);
    }
    if (state.kind == StateKind::final) mention_done_events(state);

    State& parent = states_[slot(find_state(state.parent))];
    added_states_.push_back(id);
    parent.children.push_back(id);
    State& added = states_[slot(id)];
    static_cast<StateDef&>(added) = std::move(state);
    added.exists = true;
    added.depth = parent.depth + 1;
    return id;
  });
}

void Definition::check_parent(const StateDef& state) const {
  const StateId parent_id = find_state(state.parent);
  if (parent_id == StateId::none && !state.parent.empty()) {
    fail(ErrorCode::unknown_name, "the parent of {} must be added first: {}", quote(state.name),
         unknown_state(state.parent));
  }
  const State& parent = this->state(parent_id);
  if (parent.kind == StateKind::final || is_history(parent.kind)) {
    fail(ErrorCode::edit_refused, "{} cannot be inside {}, which is {}", quote(state.name),
         quote(parent.name), parent.kind == StateKind::final ? "final" : "a history");
  }
  if (state.kind == StateKind::final && parent.kind == StateKind::parallel) {
    fail(ErrorCode::edit_refused, "final state {} must be inside a region of {}, not be one",
         quote(state.name), quote(parent.name));
  }
  if (state.score && parent.choose == Choose::initial) {
    fail(ErrorCode::edit_refused, "{} has a score, but is not in a state that chooses",
         quote(state.name));
  }
  if (is_history(state.kind) && parent_id == StateId::none) {
    fail(ErrorCode::edit_refused, "history {} must be inside a state", quote(state.name));
  }
  if (parent.depth >= limits::nesting) {
    fail(ErrorCode::limit, "{} is nested more than {} levels deep", quote(state.name),
         limits::nesting);
  }
}

void Definition::mention_done_events(const StateDef& final_state) {
  if (final_state.parent.empty()) return;
  const State* completed = &state(find_state(final_state.parent));
  do {
    event_names_.intern(done_event(completed->name));
    completed = &state(find_state(completed->parent));
  } while (completed->kind == StateKind::parallel);
}

void Definition::check_new_value(std::string_view kind, const std::string& name,
                                 std::size_t count) const {
  if (!is_variable_name(name)) {
    fail(ErrorCode::invalid_argument, "{} cannot name a {}: no expression could refer to it",
         quote(name), kind);
  }
  const bool is_constant = find_constant(name) != nullptr;
  if (is_constant || variable_names_.find(name).id >= 0) {
    fail(ErrorCode::edit_refused, "there is already a {} named {}",
         is_constant ? "constant" : "variable", quote(name));
  }
  if (count >= limits::variables) {
    fail(ErrorCode::limit, "a chart can have at most {} {}s", limits::variables, kind);
  }
}

VariableId Definition::add_variable(VariableDef variable) {
  check_new_value("variable", variable.name, variables_.size());
  return atomically([&] {
    if (variable.initial) mention_symbols(variable.initial->tree);
    const VariableId id{variable_names_.intern(variable.name).id};
    variables_.push_back(std::move(variable));
    return id;
  });
}

bool Definition::renew_variable(const VariableDef& variable) {
  const std::int32_t id = variable_names_.find(variable.name).id;
  if (id < 0 || variables_[index_of(id)].type != variable.type) return false;
  if (variable.initial) atomically([&] { mention_symbols(variable.initial->tree); });
  variables_[index_of(id)] = variable;
  return true;
}

void Definition::add_constant(ConstantDef constant) {
  check_new_value("constant", constant.name, constants_.size());
  atomically([&] {
    mention_symbols(constant.value.tree);
    constant_names_.intern(constant.name);
    constants_.push_back(std::move(constant));
  });
}

bool Definition::set_constant(std::string_view name, Formula value) {
  const std::int32_t id = constant_names_.find(name).id;
  if (id < 0) return false;
  atomically([&] { mention_symbols(value.tree); });
  constants_[index_of(id)].value = std::move(value);
  return true;
}

const ConstantDef* Definition::find_constant(const Name& name) const noexcept {
  const std::int32_t id = constant_names_.find(name).id;
  return id >= 0 ? &constants_[index_of(id)] : nullptr;
}

EventId Definition::add_event(const Name& name) {
  return EventId{add_event_name(event_names_, name).id};
}

const Symbol& add_event_name(NameTable& events, const Name& name) {
  check_event_name(name.text());
  events.share_ids();
  return events.intern(name);
}

void Definition::set_initial(std::vector<std::string> states, int line) {
  atomically([&] {
    for (const std::string& state : states) mention_state(state);
  });
  states_.front().initial = std::move(states);
  states_.front().initial_line = line;
}

void Definition::remove_state(StateId state) {
  const std::vector<StateId> removed = subtree(state);
  std::erase(states_[slot(find_state(this->state(state).parent))].children, state);
  for (const StateId id : removed) states_[slot(id)].exists = false;

  const auto is_removed = [&, first = removed.begin(),
                           last = removed.end()](const std::string& name) {
    const StateId id{state_names_.find(name).id};
    return !this->state(id).exists && std::find(first, last, id) != last;
  };
  for (auto next = transitions_.begin(); next != transitions_.end();) {
    const auto& [id, transition] = *next++;
    if (is_removed(transition.from) || std::ranges::any_of(transition.to, is_removed)) {
      remove_transition(id);
    }
  }
  for (State& other : states_) {
    std::erase_if(other.initial, is_removed);
    if (other.allow) std::erase_if(*other.allow, is_removed);
  }
  for (const StateId id : removed) states_[slot(id)] = {};
  added_states_.clear();
}

StateId Definition::find_state(const Name& name) const {
  const StateId id{state_names_.find(name).id};
  return state(id).exists ? id : StateId::none;
}

std::vector<StateId> Definition::subtree(StateId top) const {
  std::vector<StateId> found;
  std::vector<StateId> pending{top};
  while (!pending.empty()) {
    const StateId id = pending.back();
    pending.pop_back();
    if (id != StateId::none) found.push_back(id);
    pending.insert(pending.end(), state(id).children.rbegin(), state(id).children.rend());
  }
  return found;
}

std::string Definition::path(std::string_view state) const {
  if (state.empty()) return "the machine";
  const StateId id = find_state(state);
  if (id == StateId::none || this->state(id).parent.empty()) return std::string(state);
  // The name of a part's state begins with that of the state which holds the part.
  const std::string& parent = this->state(id).parent;
  const std::string_view holder = state.substr(0, state.rfind('/') + 1);
  if ((parent + '/').starts_with(holder)) state.remove_prefix(holder.size());
  return fmt::format("{}/{}", path(parent), state);
}

std::string Definition::unknown_state(std::string_view name) const {
  std::vector<std::string_view> known;
  for (const State& state : states_) {
    if (state.exists && !state.name.empty()) known.push_back(state.name);
  }
  return fmt::format("unknown state {}{}", quote(name), suggest(name, known));
}

StateId Definition::mention_state(std::string_view name) {
  check_state_name(name);
  if (state_names_.size() >= limits::states && state_names_.find(name).id < 0) {
    fail(ErrorCode::limit, "a chart can have at most {} states", limits::states);
  }
  const StateId id{state_names_.intern(name).id};
  states_.resize(state_names_.size() + 1);
  return id;
}

void Definition::mention(const Expression& expression) {
  mention_calls(expression, call_names_);
  mention_symbols(expression);
}

void Definition::mention_symbols(const Expression& expression, bool is_compared) {
  if (expression.op == Op::symbol) symbols_.add(expression.name, !is_compared);
  for (const Expression& operand : expression.operands)
    mention_symbols(operand, expression.op == Op::equal || expression.op == Op::not_equal);
}

void Definition::mention(const Block& block) {
  const auto maybe = [&](const std::optional<Formula>& formula) {
    if (formula) mention(formula->tree);
  };
  const Overloaded visitor{[&](const Assign& assign) { mention(assign.value.tree); },
                           [&](const Call& call) {
                             call_names_.intern(call.name);
                             for (const Formula& argument : call.arguments) mention(argument.tree);
                             passes_arguments_ |= !call.arguments.empty();
                           },
                           [&](const Send& send) {
                             add_event(send.event);
                             maybe(send.delay);
                             maybe(send.value);
                             for (const Send::Param& param : send.params) mention(param.value.tree);
                             sends_data_ |= !send.to_host && (send.value || !send.params.empty());
                           },
                           [](const Cancel&) {},
                           [&](const Log& log) {
                             for (const auto& part : log.parts) {
                               if (const auto* formula = std::get_if<Formula>(&part))
                                 mention(formula->tree);
                             }
                           },
                           [&](const If& choice) {
                             for (const If::Branch& branch : choice.branches) {
                               maybe(branch.condition);
                               mention(branch.body);
                             }
                           }};
  for (const Statement& statement : block) std::visit(visitor, statement.what);
}

Definition::Mark Definition::mark() const {
  return {state_names_.size(),  event_names_.size(), variable_names_.size(), call_names_.size(),
          added_states_.size(), warnings_.size(),    next_transition_,       sources_.use_count(),
          constants_.size(),    symbols_.size()};
}

void Definition::roll_back(const Mark& mark) noexcept {
  while (!transitions_.empty() && transitions_.rbegin()->first >= mark.next_transition) {
    remove_transition(transitions_.rbegin()->first);
  }
  next_transition_ = mark.next_transition;
  for (; added_states_.size() > mark.added_states; added_states_.pop_back()) {
    State& added = states_[slot(added_states_.back())];
    if (added.exists) states_[slot(find_state(added.parent))].children.pop_back();
    static_cast<StateDef&>(added) = {};
    added.exists = false;
  }
  state_names_.truncate(mark.state_names);
  event_names_.truncate(mark.event_names);
  variable_names_.truncate(mark.variable_names);
  call_names_.truncate(mark.call_names);
  states_.resize(mark.state_names + 1);
  variables_.resize(mark.variable_names);
  constant_names_.truncate(mark.constants);
  constants_.resize(mark.constants);
  symbols_.truncate(mark.symbols);
  warnings_.resize(mark.warnings);
  sources_.truncate(mark.uses);
}

}  // namespace fsm::detail
