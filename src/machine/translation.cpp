#include "machine/translation.hpp"

#include <optional>
#include <utility>

#include "expression/parser.hpp"
#include "expression/printer.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

class Translator {
 public:
  explicit Translator(Bindings& bindings) noexcept : bindings_(bindings) {}

  std::optional<Formula> operator()(const Condition& condition) const {
    if (condition.parts().empty()) return std::nullopt;
    std::string text;
    for (const Condition::Part& part : condition.parts()) text += text_of(part);
    Allowance allowance;
    return parse_expression(text, 0, allowance);
  }

  std::optional<Formula> operator()(const Number& number) const {
    const auto* value = std::get_if<double>(&number.part());
    if (value != nullptr) return Formula{format_number(*value), {.number = *value}};
    return (*this)(Condition(text_of(number.part())));
  }

  Block operator()(const Action& action) const {
    Allowance allowance;
    return parse_statements(text_of(action.part()), 0, allowance, Dialect::code);
  }

 private:
  template <class Result, class... Numbers>
  [[nodiscard]] std::string text_of(
      const std::variant<std::string, Callback<Result>, Numbers...>& part) const {
    if (const auto* text = std::get_if<std::string>(&part)) return *text;
    return bindings_.bind_unnamed(std::is_void_v<Result> ? CallKind::action : CallKind::guard,
                                  std::get<Callback<Result>>(part).callable());
  }

  Bindings& bindings_;
};

std::vector<Block> as_blocks(Block block) {
  std::vector<Block> blocks;
  if (!block.empty()) blocks.push_back(std::move(block));
  return blocks;
}

Formula value_of(const Param& param) {
  if (param.expr) {
    Allowance allowance;
    return parse_expression(*param.expr, 0, allowance);
  }
  Expression tree{.number = param.value};
  if (!param.symbol.text.empty()) tree = {.op = Op::symbol, .name = param.symbol.text};
  return {to_text(tree), std::move(tree)};
}

/// `"invite buy"` means the same as `{"invite", "buy"}`.
std::vector<std::string> words_of(const Labels& labels) {
  std::vector<std::string> words;
  for (const std::string& text : labels.texts) {
    for (const std::string_view word : split_words(text)) words.emplace_back(word);
  }
  return words;
}

}  // namespace

std::vector<std::string> translate(const Labels& labels) {
  std::vector<std::string> names = labels.texts;
  std::erase(names, "");
  return names;
}

StateDef translate(Name name, const StateOptions& options, const Definition& definition,
                   Bindings& bindings) {
  if (options.kind > StateKind::deep_history) {
    fail(ErrorCode::invalid_argument, "{}: there is no such kind of state", name.text());
  }
  if (options.choose > Choose::weighted)
    fail(ErrorCode::invalid_argument, "{}: there is no such way to choose", name.text());
  const Translator read(bindings);
  StateDef state{.name = std::string(name.text()),
                 .parent = options.parent.text,
                 .kind = options.kind,
                 .initial = translate(options.initial),
                 .choose = options.choose,
                 .defer = words_of(options.defer),
                 .tags = words_of(options.tags)};
  if (options.allow) state.allow = translate(*options.allow);
  try {
    state.on_enter = as_blocks(read(options.enter_action));
    state.on_update = as_blocks(read(options.update_action));
    state.on_exit = as_blocks(read(options.exit_action));
    state.exit_when = read(options.exit_when);
    state.score = read(options.score);
  } catch (const Error& error) {
    const std::string parent = state.parent.empty() ? "" : definition.path(state.parent) + "/";
    fail(error.code(), "{}{}: {}", parent, state.name, error.what());
  }
  return state;
}

TransitionDef translate(const Transition& transition, const Definition& definition,
                        Bindings& bindings) {
  const Translator read(bindings);
  TransitionDef result{.from = transition.from.text,
                       .to = translate(transition.to),
                       .on = transition.on.text,
                       .any = transition.any,
                       .reenter = transition.reenter,
                       .force = transition.force,
                       .internal = transition.internal,
                       .push = transition.push,
                       .pop = transition.pop};
  if (transition.after) result.after = transition.after->count();
  try {
    result.when = read(transition.when);
    result.after_expr = read(transition.after_expr);
    if (transition.every) result.every = read(Number(transition.every->count()));
    result.rate = read(transition.rate);
    result.action = read(transition.action);
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", definition.describe(result), error.what());
  }

  const bool has_event = !split_words(result.on).empty();
  if (has_event && transition.always) {
    fail(ErrorCode::invalid_argument, "{}: it cannot have both an event and `always`",
         definition.describe(result));
  }
  if (transition.always && (result.every || result.rate)) {
    fail(ErrorCode::invalid_argument, "{}: `always` cannot go with `every` or `rate`",
         definition.describe(result));
  }
  if (!has_event && !transition.always) {
    if (!result.when && !result.after && !result.after_expr && !result.every && !result.rate) {
      fail(ErrorCode::invalid_argument,
           "{}: it needs an event, `when`, `after` or `always`, or else `every` or `rate`",
           definition.describe(result));
    }
    result.on = polled_descriptor;
  }
  return result;
}

PartArguments translate(std::span<const Param> params, const Definition& user,
                        const Definition& part) {
  PartArguments arguments;
  for (const Param& param : params) {
    check_parameter(part, arguments, param.name.text);
    if (param.variable) check_location(user, *param.variable);
    arguments[param.name.text] = param.variable ? PartArgument{.location = *param.variable}
                                                : PartArgument{.value = value_of(param)};
  }
  return arguments;
}

}  // namespace fsm::detail
