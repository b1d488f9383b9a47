#include "machine/edit_key.hpp"

#include <cstring>

namespace fsm::detail {
namespace {

/// No text has these lengths.
constexpr std::uint16_t callable_mark = 0xFFFF;
constexpr std::uint16_t number_mark = 0xFFFE;

}  // namespace

void EditKey::add_bytes(const void* bytes, std::size_t count) noexcept {
  if (count > bytes_.size() - size_) {
    is_whole_ = false;
  } else if (count > 0) {
    std::memcpy(bytes_.data() + size_, bytes, count);
    size_ += count;
  }
}

// A count that does not fit in 16 bits comes with more bytes than a key has room for.

void EditKey::add(std::string_view text) noexcept {
  add(static_cast<std::uint16_t>(text.size()));
  add_bytes(text.data(), text.size());
}

void EditKey::add(const Labels& labels) noexcept {
  add(static_cast<std::uint16_t>(labels.texts.size()));
  for (const std::string& text : labels.texts) add(text);
}

template <class Result, class... Numbers>
void EditKey::add(const std::variant<std::string, Callback<Result>, Numbers...>& part) noexcept {
  if (const auto* text = std::get_if<std::string>(&part)) return add(*text);
  if constexpr (sizeof...(Numbers) > 0) {
    if (const auto* number = std::get_if<double>(&part)) {
      add(number_mark);
      return add(*number);
    }
  }
  const auto* callback = std::get_if<Callback<Result>>(&part);
  is_whole_ &= callback != nullptr && *callback && callable_count_ < callables_.size();
  if (!is_whole_) return;
  add(callable_mark);
  callables_[callable_count_++] = {&callback->callable(),
                                   std::is_void_v<Result> ? CallKind::action : CallKind::guard};
}

void EditKey::add(const Condition& condition) noexcept {
  add(static_cast<std::uint16_t>(condition.parts().size()));
  for (const Condition::Part& part : condition.parts()) add(part);
}

// These two take their structs apart, so that a new field cannot be forgotten here.

void EditKey::add(const StateOptions& options) noexcept {
  const auto& [parent, kind, initial, enter_action, update_action, exit_action, exit_when, allow,
               choose, score, defer, tags] = options;
  add(parent.text);
  add(kind);
  add(initial);
  add(enter_action.part());
  add(update_action.part());
  add(exit_action.part());
  add(exit_when);
  add(allow.has_value());
  if (allow) add(*allow);
  add(choose);
  add(score.part());
  add(defer);
  add(tags);
}

void EditKey::add(const Transition& transition) noexcept {
  const auto& [from, to, on, when, after, after_expr, every, rate, action, always, any, reenter,
               force, internal, push, pop] = transition;
  add(from.text);
  add(to);
  add(on.text);
  add(when);
  const std::array flags{
      after.has_value(), every.has_value(), always, any, reenter, force, internal, push, pop};
  add_bytes(flags.data(), sizeof flags);
  if (after) add(after->count());
  if (every) add(every->count());
  add(after_expr.part());
  add(rate.part());
  add(action.part());
}

void EditKey::add(std::span<const Transition> transitions) noexcept {
  add(static_cast<std::uint16_t>(transitions.size()));
  for (const Transition& transition : transitions) add(transition);
}

void EditKey::add(const CompiledChart& part) noexcept {
  add(part.serial);
  mounted_weight_ = 600 * (part.states.size() + part.edges.size()) + 100 * part.operations.size() +
                    200 * (part.initial_values.size() + part.definition.constants().size());
}

void EditKey::add(std::span<const Param> params) noexcept {
  add(static_cast<std::uint16_t>(params.size()));
  for (const auto& [name, value, symbol, expr, variable] : params) {
    add(name.text);
    add(value);
    add(symbol.text);
    for (const std::optional<std::string>* text : {&expr, &variable}) {
      add(text->has_value());
      if (*text) add(**text);
    }
  }
}

}  // namespace fsm::detail
