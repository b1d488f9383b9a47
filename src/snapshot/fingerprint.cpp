#include "snapshot/fingerprint.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "snapshot/bytes.hpp"
#include "snapshot/checksum.hpp"
#include "support/overloaded.hpp"

namespace fsm::detail {
namespace {

using Digest = std::uint64_t;

constexpr std::string_view digits = "0123456789";

template <class... Parts>
Digest join(Parts... parts) noexcept {
  const std::array<Digest, sizeof...(Parts)> words{static_cast<Digest>(parts)...};
  return checksum(std::as_bytes(std::span(words)));
}

Digest of_text(std::string_view text) noexcept { return checksum(std::as_bytes(std::span(text))); }
Digest of_number(double number) noexcept { return std::bit_cast<Digest>(canonical(number)); }

/// Unlike the values of Op, these places are fixed: a new operator goes at the end.
Digest of_operator(Op op) noexcept {
  using enum Op;
  static constexpr std::array order{number,        variable,    call,         in_state,
                                    time,          clock,       dt,           event_value,
                                    event_field,   random,      negate,       logical_not,
                                    abs,           floor,       ceil,         round,
                                    sqrt,          add,         subtract,     multiply,
                                    divide,        remainder,   min,          max,
                                    pow,           less,        less_equal,   greater,
                                    greater_equal, equal,       not_equal,    logical_and,
                                    logical_or,    conditional, symbol,       table,
                                    list,          lookup,      random_range, random_exponential,
                                    random_normal, trunc,       sign,         bit_not,
                                    exp,           log,         sin,          cos,
                                    atan2,         hypot,       bit_and,      bit_or,
                                    bit_xor,       shift_left,  shift_right,  shift_right_unsigned};
  return static_cast<Digest>(std::ranges::find(order, op) - order.begin());
}

/// The number in the made-up name of a callable only tells how many were added before it.
Digest of_call(std::string_view name) noexcept {
  constexpr std::string_view made_up = "_callable";
  if (!name.starts_with(made_up)) return of_text(name);
  name.remove_prefix(std::min(name.find_first_not_of(digits, made_up.size()), name.size()));
  return join(of_text(made_up), of_text(name));
}

std::string_view old_name(const OldNames::Map& old_names, std::string_view name) noexcept {
  const auto found = old_names.find(name);
  return found != old_names.end() ? found->second : name;
}

/// Digests are added up where the order does not count, and joined where it does.
class Digester {
 public:
  Digester(const Definition& definition, const OldNames& old_names) noexcept
      : definition_(definition), old_names_(old_names) {}

  [[nodiscard]] Fingerprint of_transition(TransitionId id) const {
    const Definition::Transition& transition = definition_.transitions().at(id);
    Digest events = 0;
    for (const EventId event : transition.events)
      events += of_event(definition_.event_names()[index_of(event)].text);
    Digest trigger =
        join(events, transition.wildcard, transition.polled, of_states(transition.to),
             transition.any, transition.reenter, transition.force, transition.internal);
    if (transition.push || transition.pop || transition.every || transition.rate)
      trigger = join(trigger, transition.push, transition.pop, of(transition.rate));
    const Digest delay = join(of_number(transition.after.value_or(-1)),
                              of(transition.every ? transition.every : transition.after_expr));
    return {static_cast<std::uint32_t>(trigger), static_cast<std::uint32_t>(of(transition.when)),
            static_cast<std::uint32_t>(delay), static_cast<std::uint32_t>(of(transition.action))};
  }

  /// All but its children.
  [[nodiscard]] Digest of_contents(const Definition::State& state) const {
    Digest transitions = 0;
    for (const TransitionId id : state.transitions) {
      const Fingerprint parts = of_transition(id);
      transitions += join(parts.trigger, parts.guard, parts.delay, parts.action);
    }
    if (state.score) transitions += of(state.score);
    for (const std::string& tag : state.tags) transitions += of_text(tag);
    return join(state.kind, of_states(state.initial), of(state.initial_action), of(state.on_enter),
                of(state.on_update), of(state.on_exit), of(state.exit_when),
                state.allow ? join(of_states(*state.allow)) : 0, transitions);
  }

  [[nodiscard]] Digest of_state(std::string_view name) const noexcept {
    name = old_name(old_names_.states, name);
    const std::string_view kind = made_up_kind(name);
    return of_text(kind.empty() ? name : kind);
  }

 private:
  [[nodiscard]] Digest of_states(const std::vector<std::string>& names) const noexcept {
    Digest sum = 0;
    for (const std::string& name : names) sum += of_state(name);
    return sum;
  }
  [[nodiscard]] Digest of_variable(std::string_view name) const noexcept {
    return of_text(old_name(old_names_.variables, name));
  }
  [[nodiscard]] Digest of_event(std::string_view name) const noexcept {
    return of_text(old_name(old_names_.events, name));
  }

  [[nodiscard]] Digest of_subject(const Expression& expression) const noexcept {
    switch (expression.op) {
      case Op::number: return of_number(expression.number);
      case Op::variable: return of_variable(expression.name);
      case Op::call: return of_call(expression.name);
      case Op::in_state: return of_state(expression.name);
      case Op::symbol:
      case Op::event_field: return of_text(expression.name);
      default: return 0;
    }
  }

  [[nodiscard]] Digest of(const Expression& expression) const {
    return join(of_operator(expression.op), of_subject(expression), of(expression.operands));
  }
  [[nodiscard]] Digest of(const std::optional<Formula>& formula) const {
    return formula ? of(formula->tree) : 0;
  }
  [[nodiscard]] Digest of(const Send::Param& param) const {
    return join(of_text(param.name), of(param.value.tree));
  }
  [[nodiscard]] Digest of(const If::Branch& branch) const {
    return join(of(branch.condition), of(branch.body));
  }
  [[nodiscard]] Digest of(const Log& log) const {
    Digest digest = 0;
    for (const auto& part : log.parts) {
      if (const auto* value = std::get_if<Formula>(&part)) {
        digest = join(digest, of(value->tree));
      } else if (const auto& text = std::get<std::string>(part); !text.empty()) {
        digest = join(digest, of_text(text));
      }
    }
    return digest;
  }

  [[nodiscard]] Digest of(const Statement& statement) const {
    const Overloaded digest{[&](const Assign& assign) {
                              return join(0, of_variable(assign.variable), of(assign.value.tree));
                            },
                            [&](const Call& call) {
                              Digest named = join(1, of_call(call.name));
                              for (const Formula& argument : call.arguments)
                                named = join(named, of(argument.tree));
                              return named;
                            },
                            [&](const Send& send) {
                              return join(send.to_host ? 102 : 2, of_event(send.event),
                                          send.internal ? 0 : of_text(send.id), of(send.delay),
                                          of(send.value), of(send.params));
                            },
                            [](const Cancel& cancel) { return join(3, of_text(cancel.id)); },
                            [&](const Log& log) { return join(4, of(log)); },
                            [&](const If& choice) { return join(5, of(choice.branches)); }};
    return std::visit(digest, statement.what);
  }

  template <class Item>
  [[nodiscard]] Digest of(const std::vector<Item>& items) const {
    Digest digest = 0;
    for (const Item& item : items) digest = join(digest, of(item));
    return digest;
  }

  const Definition& definition_;
  const OldNames& old_names_;
};

}  // namespace

std::string_view made_up_kind(std::string_view state) noexcept {
  const std::string_view kind = state.substr(0, state.find_last_not_of(digits) + 1);
  const std::string_view own = kind.substr(kind.rfind('/') + 1);  // It may be a part's.
  const bool is_element =
      own == "_state" || own == "_parallel" || own == "_final" || own == "_history";
  return is_element && kind != state ? kind : std::string_view();
}

Fingerprint fingerprint_of(const Definition& definition, TransitionId transition,
                           const OldNames& old_names) {
  return Digester(definition, old_names).of_transition(transition);
}

std::vector<std::uint32_t> state_fingerprints(const CompiledChart& chart,
                                              const OldNames& old_names) {
  const Digester digester(chart.definition, old_names);
  std::vector<std::uint32_t> fingerprints(chart.states.size());
  for (std::size_t node = chart.states.size(); node-- > 1;) {
    const StateName name = chart.states[node].name;
    if (made_up_kind(name.text()).empty()) continue;
    const Definition::State& state = chart.definition.state(name.id());
    Digest children = 0;
    for (const StateId child : state.children) {
      children += join(digester.of_state(chart.definition.state(child).name),
                       fingerprints[chart.node_of(child)]);
    }
    fingerprints[node] = static_cast<std::uint32_t>(join(digester.of_contents(state), children));
  }
  return fingerprints;
}

}  // namespace fsm::detail
