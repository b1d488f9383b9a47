#include "machine/bindings.hpp"

#include <algorithm>
#include <charconv>
#include <utility>
#include <variant>

#include "expression/parser.hpp"
#include "machine/machine.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

constexpr std::string_view made_up_prefix = "_callable";
constexpr std::array call_kinds{CallKind::guard, CallKind::action};

/// 0 unless the name has the form of one that is made up.
std::uint32_t number_in(std::string_view name) noexcept {
  if (!name.starts_with(made_up_prefix)) return 0;
  name.remove_prefix(made_up_prefix.size());
  std::uint32_t number = 0;
  const char* const end = name.data() + name.size();
  return !name.starts_with('0') && std::from_chars(name.data(), end, number).ptr == end ? number
                                                                                        : 0;
}

std::vector<bool> calls_of(const CompiledChart& chart, std::size_t name_count) {
  std::vector<bool> is_called(name_count);
  for (const HostCall& call : chart.host_calls) is_called[index_of(call.id)] = true;
  return is_called;
}

/// Marks the calls in all the places where an edit can put a callable.
class CallFinder {
 public:
  CallFinder(const Definition& definition, std::vector<bool>& is_called) noexcept
      : definition_(definition), is_called_(is_called) {}

  void run() const {
    for (const auto& [id, transition] : definition_.transitions()) {
      if (transition.when) search(transition.when->tree);
      if (transition.after_expr) search(transition.after_expr->tree);
      if (transition.rate) search(transition.rate->tree);
      search(transition.action);
    }
    for (const StateId id : definition_.subtree(StateId::none)) {
      const Definition::State& state = definition_.state(id);
      if (state.exit_when) search(state.exit_when->tree);
      if (state.score) search(state.score->tree);
      for (const auto* blocks : {&state.on_enter, &state.on_update, &state.on_exit}) {
        for (const Block& block : *blocks) search(block);
      }
    }
  }

 private:
  void mark(std::string_view name) const {
    is_called_[index_of(definition_.call_names().find(name).id)] = true;
  }
  void search(const Expression& expression) const {
    if (expression.op == Op::call) mark(expression.name);
    for (const Expression& operand : expression.operands) search(operand);
  }
  void search(const Block& block) const {
    for (const Statement& statement : block) {
      if (const auto* call = std::get_if<Call>(&statement.what)) mark(call->name);
    }
  }

  const Definition& definition_;
  std::vector<bool>& is_called_;
};

}  // namespace

void Bindings::bind(std::string_view name, CallKind kind, Callable callable) {
  if (!is_identifier(name)) {
    fail(ErrorCode::invalid_argument, "{} cannot be bound: no expression could call it",
         quote(name));
  }
  if (!callable) fail(ErrorCode::invalid_argument, "{} is bound to nothing", quote(name));

  HookCaller& hooks = machine_.hooks;
  const NameTable& called = machine_.definition().call_names();
  if (const ActionId id{called.find(name).id}; id != ActionId::none) {
    Discards* const running = hooks.if_running();
    hooks.calls.make_room(kind, index_of(id) + 1, running);
    if (running != nullptr && hooks.calls.has(kind, id)) hooks.calls.move_away(kind, *running);
    return hooks.calls.set(kind, id, std::move(callable), hooks.table.retired());
  }
  Callable& place = early_[std::string(name)][index_of(kind)];
  hooks.table.retired().add(place.release());
  place = std::move(callable);
  had_early_[index_of(kind)] = true;
}

std::string Bindings::made_up_name(std::uint32_t number) {
  return fmt::format("{}{}", made_up_prefix, number);
}

std::string Bindings::bind_unnamed(CallKind kind, Callable callable) {
  // A chart that came from another machine may have that machine's made-up names.
  const NameTable& called = machine_.definition().call_names();
  while (free_.empty() && called.find(made_up_name(made_up_names_ + 1)).id >= 0) {
    skipped_.push_back(made_up_names_ + 1);
    ++made_up_names_;
  }
  const std::string name = made_up_name(free_.empty() ? made_up_names_ + 1 : free_.back());
  bind(name, kind, std::move(callable));
  if (free_.empty()) {
    ++made_up_names_;
  } else {
    free_.pop_back();
  }
  return name + "()";
}

bool Bindings::is_made_up(std::string_view name) const noexcept {
  const std::uint32_t number = number_in(name);
  return number != 0 && number <= made_up_names_ && !std::ranges::binary_search(skipped_, number);
}

void Bindings::make_room(const Definition& edited) {
  for (const CallKind kind : call_kinds) {
    if (early_.empty() || !had_early_[index_of(kind)]) continue;
    machine_.hooks.calls.make_room(kind, edited.call_names().size(), machine_.hooks.if_running());
  }
}

void Bindings::settle(const Definition& edited, std::size_t first) noexcept {
  HookCaller& hooks = machine_.hooks;
  for (std::size_t id = first; id < edited.call_names().size() && !early_.empty(); ++id) {
    const auto found = early_.find(edited.call_names()[id].text);
    if (found == early_.end()) continue;
    for (const CallKind kind : call_kinds) {
      if (Callable& callable = found->second[index_of(kind)])
        hooks.calls.set(kind, id_at<ActionId>(id), std::move(callable), hooks.table.retired());
    }
    early_.erase(found);
  }
}

void Bindings::follow(const Definition& edited, std::size_t first,
                      std::span<const EditKey::Unnamed> callables, std::span<const ActionId> ids) {
  HookCaller& hooks = machine_.hooks;
  make_room(edited);
  // Only copying can fail now. Most edits have one callable at most, which needs no list.
  Callable first_copy;
  std::vector<Callable> other_copies;
  for (const EditKey::Unnamed& each : callables) {
    hooks.calls.make_room(each.kind, edited.call_names().size(), hooks.if_running());
    (first_copy ? other_copies.emplace_back() : first_copy) = *each.callable;
  }
  settle(edited, first);
  for (std::size_t i = 0; i < callables.size(); ++i) {
    hooks.calls.set(callables[i].kind, ids[i], std::move(i == 0 ? first_copy : other_copies[i - 1]),
                    hooks.table.retired());
  }
  made_up_names_ += static_cast<std::uint32_t>(callables.size());
}

void Bindings::check_all_are_named(const CompiledChart& chart) {
  for (const HostCall& call : chart.host_calls) {
    if (!chart.definition.call_names()[index_of(call.id)].text.starts_with(made_up_prefix))
      continue;
    fail(ErrorCode::edit_refused,
         "the part's state {} has a callable, which stays with the machine that it was given to; "
         "write name() there, and bind that name",
         quote(chart.states[call.state].name.text()));
  }
}

void Bindings::throw_unbound(const CompiledChart& chart, const HostCall& call) const {
  const CallKind kind = call.is_guard ? CallKind::guard : CallKind::action;
  std::vector<std::string_view> bound;
  for (const auto& [name, callables] : early_) {
    if (callables[index_of(kind)]) bound.push_back(name);
  }
  for (const auto& entry : machine_.definition().call_names().entries()) {
    if (machine_.hooks.calls.has(kind, ActionId{entry->id})) bound.push_back(entry->text);
  }
  std::erase_if(bound, [&](std::string_view name) { return is_made_up(name); });
  std::ranges::sort(bound);
  const std::string_view name = chart.definition.call_names()[index_of(call.id)].text;
  const std::string cause =
      fmt::format("no {} is bound to {}{}", call.is_guard ? "guard" : "action", quote(name),
                  suggest(name, bound));
  throw Error(ErrorCode::unknown_name, chart.diagnose(call.state, call.line, cause).to_string());
}

void Bindings::drop_uncalled(const CompiledChart& chart) {
  if (!may_have_abandoned_) return;
  const NameTable& names = chart.definition.call_names();
  const std::vector<bool> is_called = calls_of(chart, names.size());
  may_have_abandoned_ = false;
  drop_unnamed_except(names, is_called);
}

void Bindings::drop_abandoned(const CompiledChart& chart, const Definition& draft) {
  // It searches the whole draft, so it waits until the names in use have doubled.
  constexpr std::size_t few = 16;
  if (!may_have_abandoned_ || !free_.empty() || made_up_names_ < std::size_t{2} * names_kept_ + few)
    return;
  std::vector<bool> is_called = calls_of(chart, draft.call_names().size());
  CallFinder(draft, is_called).run();
  drop_unnamed_except(draft.call_names(), is_called);
}

void Bindings::drop_unnamed_except(const NameTable& call_names,
                                   const std::vector<bool>& is_called) {
  Discards dropped;
  CallTable& calls = machine_.hooks.calls;
  for (const auto& entry : call_names.entries()) {
    const ActionId id{entry->id};
    const bool is_bound = calls.has(CallKind::guard, id) || calls.has(CallKind::action, id);
    if (is_called[index_of(id)] || !is_bound || !is_made_up(entry->text)) continue;
    free_.push_back(number_in(entry->text));
    for (const CallKind kind : call_kinds) {
      if (calls.has(kind, id)) calls.set(kind, id, {}, dropped);
    }
  }
  for (auto next = early_.begin(); next != early_.end();) {
    const auto each = next++;
    if (!is_made_up(each->first)) continue;
    free_.push_back(number_in(each->first));
    for (Callable& callable : each->second) dropped.add(callable.release());
    early_.erase(each);
  }
  names_kept_ = made_up_names_ - static_cast<std::uint32_t>(free_.size());
}

}  // namespace fsm::detail
