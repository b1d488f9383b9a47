#include "expression/expression_parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fsm/limits.hpp>

#include <algorithm>
#include <array>
#include <iterator>
#include <numbers>
#include <set>
#include <span>
#include <utility>

#include "expression/spelling.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::array keywords{"Math"sv,     "In"sv,        "_event"sv, "if"sv,  "else"sv,  "null"sv,
                              "this"sv,     "undefined"sv, "var"sv,    "let"sv, "const"sv, "new"sv,
                              "function"sv, "typeof"sv,    "return"sv, "for"sv, "while"sv, "do"sv};

template <class Entries>
const typename Entries::value_type* find(const Entries& table, std::string_view text) {
  for (const auto& entry : table) {
    if (entry.text == text) return &entry;
  }
  return nullptr;
}

std::string advise_function(std::string_view object, std::span<const Function> known,
                            std::string_view name) {
  std::vector<std::string_view> names;
  for (const Function& function : known) names.push_back(function.text);
  if (object == "Math") names.emplace_back("PI");
  const std::string nearest = suggest(name, names);
  return nearest.empty() ? fmt::format("; {} has {}", object, fmt::join(names, ", ")) : nearest;
}

}  // namespace

bool is_reserved(std::string_view name) {
  return find(built_ins, name) != nullptr ||
         std::find(keywords.begin(), keywords.end(), name) != keywords.end();
}

Formula ExpressionParser::formula() { return to_formula(conditional()); }

Formula ExpressionParser::compound(const Token& variable, const Token& assignment) {
  const std::string_view sign = assignment.text.substr(0, assignment.text.size() - 1);
  Term operand = conditional();
  const std::string_view source = lexer_.slice(operand.begin, operand.end);
  std::string text = operand.depth == 0 ? fmt::format("{} {} {}", variable.text, sign, source)
                                        : fmt::format("{} {} ({})", variable.text, sign, source);
  Term value = leaf(variable, {.op = Op::variable, .name = std::string(variable.text)});
  wrap(value, find(infixes, sign)->op);
  append(value, std::move(operand));
  return {std::move(text), std::move(value.tree), variable.line};
}

Formula ExpressionParser::stepped(const Token& variable, const Token& step) {
  const std::string_view sign = step.text.substr(0, 1);
  Term value = leaf(variable, {.op = Op::variable, .name = std::string(variable.text)});
  wrap(value, find(infixes, sign)->op);
  append(value, leaf(step, {.number = 1}));
  return {fmt::format("{} {} 1", variable.text, sign), std::move(value.tree), variable.line};
}

Log ExpressionParser::log() {
  allows_strings_ = true;
  Term whole;
  join(whole, conditional());
  allows_strings_ = false;
  return std::move(whole.text);
}

ExpressionParser::Term ExpressionParser::conditional() {
  descend();
  Term term = binary(1);
  if (lexer_.accept("?")) {
    wrap(term, Op::conditional);
    append(term, conditional());
    lexer_.expect(":");
    append(term, conditional());
  }
  --recursion_;
  return term;
}

ExpressionParser::Term ExpressionParser::binary(int lowest_precedence) {
  Term left = unary();
  while (true) {
    const Infix* infix = find(infixes, lexer_.peek().text);
    if (infix == nullptr || infix->precedence < lowest_precedence) return left;
    lexer_.take();
    descend();
    Term right = binary(infix->precedence + 1);
    --recursion_;
    if (infix->op == Op::add && !(left.text.parts.empty() && right.text.parts.empty())) {
      if (left.text.parts.empty()) join(left, std::exchange(left, {}));
      join(left, std::move(right));
    } else {
      wrap(left, infix->op);
      append(left, std::move(right));
    }
  }
}

ExpressionParser::Term ExpressionParser::unary() {
  const Token first = lexer_.peek();
  std::string signs;
  while (lexer_.at("-") || lexer_.at("+") || lexer_.at("!") || lexer_.at("~"))
    signs += lexer_.take().text;

  Term term = primary();
  if (!signs.empty() && (!term.text.parts.empty() || term.tree.op == Op::symbol))
    lexer_.fail(first, "a string is not a number");
  for (; !signs.empty(); signs.pop_back()) {
    if (signs.back() == '-' || signs.back() == '+') term.tree.is_boolean = false;
    if (signs.back() == '!') {
      wrap(term, Op::logical_not);
    } else if (signs.back() == '~') {
      wrap(term, Op::bit_not);
    } else if (signs.back() == '-' && term.tree.op == Op::number) {
      term.tree.number = -term.tree.number;
    } else if (signs.back() == '-') {
      wrap(term, Op::negate);
    }
  }
  term.begin = first.offset;
  term.end = lexer_.position();
  term.line = first.line;
  return term;
}

ExpressionParser::Term ExpressionParser::primary() {
  const Token first = lexer_.peek();
  if (lexer_.at(Token::Kind::name)) return named(lexer_.take());
  if (lexer_.at(Token::Kind::number)) return leaf(first, {.number = lexer_.take().number});
  if (lexer_.at(Token::Kind::string)) {
    std::string text = lexer_.take_string("a text");
    if (!allows_strings_) return leaf(first, {.op = Op::symbol, .name = std::move(text)});
    Term term = leaf(first, {});
    term.text.parts.emplace_back(std::move(text));
    return term;
  }
  if (lexer_.at("{") || lexer_.at("[")) return table(lexer_.take());
  if (!lexer_.accept("(")) lexer_.fail_expecting("a value");
  Term term = conditional();
  lexer_.expect(")");
  return term;
}

ExpressionParser::Term ExpressionParser::named(const Token& name) {
  if (const BuiltIn* built_in = find(built_ins, name.text)) {
    const bool is_boolean = name.text == "true" || name.text == "false";
    return leaf(name, {.op = built_in->op, .number = built_in->number, .is_boolean = is_boolean});
  }
  // `Random` is not reserved, and may also be a variable.
  if (name.text == "Math" || (name.text == "Random" && lexer_.at("."))) return math(name);
  if (name.text == "In") return in_state(name);
  if (name.text == "_event") return event_data(name);
  if (is_reserved(name.text)) lexer_.fail(name, quote(name.text) + " is not supported");
  if (lexer_.at(".") || lexer_.at("[")) return entry_of(name);
  if (!lexer_.accept("(")) return leaf(name, {.op = Op::variable, .name = std::string(name.text)});

  if (!lexer_.accept(")")) {
    lexer_.fail(name, "a call to the host takes no arguments, unless it is a statement,",
                find(functions, name.text) != nullptr
                    ? fmt::format("; did you mean \"Math.{}\"?", name.text)
                    : suggest(name.text, {"In"}));
  }
  return leaf(name, {.op = Op::call, .name = std::string(name.text)});
}

ExpressionParser::Term ExpressionParser::table(const Token& first) {
  const bool is_list = first.text == "[";
  const std::string_view closing = is_list ? "]" : "}";
  Term term = leaf(first, {.op = is_list ? Op::list : Op::table});
  std::set<std::string> keys;
  while (!lexer_.accept(closing)) {
    if (!is_list) {
      const Token key = lexer_.peek();
      std::string name = lexer_.at(Token::Kind::name) ? std::string(lexer_.take().text)
                                                      : lexer_.take_string("a name, or a key");
      if (!keys.insert(name).second) lexer_.fail(key, quote(name) + " is given twice");
      append(term, leaf(key, {.op = Op::symbol, .name = std::move(name)}));
      lexer_.expect(":");
    }
    append(term, conditional());
    if (!lexer_.at(closing)) lexer_.expect(",");
  }
  return term;
}

/// `NAME[key]`, or `NAME.key` for a key that is written out.
ExpressionParser::Term ExpressionParser::entry_of(const Token& name) {
  Term term = leaf(name, {.op = Op::variable, .name = std::string(name.text)});
  wrap(term, Op::lookup);
  if (lexer_.accept("[")) {
    append(term, conditional());
    lexer_.expect("]");
    return term;
  }
  lexer_.expect(".");
  const Token key = lexer_.take();
  if (key.kind != Token::Kind::name || lexer_.at("(") || lexer_.at(".")) {
    lexer_.fail(name, "there is no object " + quote(name.text),
                suggest(name.text, {"Math", "Random", "_event"}));
  }
  append(term, leaf(key, {.op = Op::symbol, .name = std::string(key.text)}));
  return term;
}

ExpressionParser::Term ExpressionParser::math(const Token& first) {
  lexer_.expect(".");
  if (!lexer_.at(Token::Kind::name)) lexer_.fail_expecting("a function");
  const Token name = lexer_.take();
  const std::string_view object = first.text;
  if (object == "Math" && name.text == "PI") return leaf(first, {.number = std::numbers::pi});
  std::span<const Function> known = functions;
  if (object == "Random") known = distributions;
  const Function* function = find(known, name.text);
  if (function == nullptr) {
    lexer_.fail(name, fmt::format("unknown {} function {}", object, quote(name.text)),
                advise_function(object, known, name.text));
  }

  lexer_.expect("(");
  Term term = leaf(first, {.op = function->op});
  std::size_t count = 0;
  for (; !lexer_.accept(")"); ++count) {
    if (count > 0 && !lexer_.accept(",")) lexer_.fail_expecting("\")\"");
    if (count > 1) wrap(term, function->op);
    append(term, conditional());
  }

  if (function->arguments == one_or_more) {
    if (count == 0) lexer_.fail(name, fmt::format("Math.{} needs an argument", name.text));
    if (count == 1 && function->op == Op::hypot) term.tree.op = Op::abs;
    if (count == 1 && term.tree.op != Op::abs)
      term.tree = Expression(std::move(term.tree.operands[0]));
  } else if (count != function->arguments) {
    lexer_.fail(name, fmt::format("{}.{} takes {} argument{}, not {},", object, name.text,
                                  function->arguments, function->arguments == 1 ? "" : "s", count));
  }
  return term;
}

ExpressionParser::Term ExpressionParser::event_data(const Token& first) {
  if (!lexer_.accept(".") || !lexer_.accept("data")) {
    lexer_.fail(first, "of _event, only _event.data can be read");
  }
  if (!lexer_.accept(".")) return leaf(first, {.op = Op::event_value});
  if (!lexer_.at(Token::Kind::name)) lexer_.fail_expecting("the name of a field");
  return leaf(first, {.op = Op::event_field, .name = std::string(lexer_.take().text)});
}

ExpressionParser::Term ExpressionParser::in_state(const Token& first) {
  lexer_.expect("(");
  std::string state;
  if (lexer_.at(Token::Kind::name)) {
    // Without quotes, an id such as `Combat.Chase` or `low-health` is several tokens.
    const std::size_t begin = lexer_.take().offset;
    while (lexer_.at(".") || lexer_.at("-") || lexer_.at(Token::Kind::name) ||
           lexer_.at(Token::Kind::number)) {
      lexer_.take();
    }
    state = lexer_.slice(begin, lexer_.position());
  } else {
    state = lexer_.take_string("a state");
  }
  if (state.empty()) lexer_.fail(first, "In needs the name of a state");
  lexer_.expect(")");
  return leaf(first, {.op = Op::in_state, .name = std::move(state)});
}

ExpressionParser::Term ExpressionParser::leaf(const Token& first, Expression tree) const {
  return {
      .tree = std::move(tree), .begin = first.offset, .end = lexer_.position(), .line = first.line};
}

void ExpressionParser::wrap(Term& term, Op op) const {
  Term applied{.tree = {.op = op}, .begin = term.begin, .line = term.line};
  append(applied, std::move(term));
  term = std::move(applied);
}

void ExpressionParser::append(Term& term, Term&& operand) const {
  constexpr std::array take_symbols{Op::equal, Op::not_equal, Op::conditional, Op::lookup};
  if (std::ranges::count(take_symbols, term.tree.op) > 0) as_symbol(operand);
  if (!operand.text.parts.empty()) lexer_.fail(lexer_.last(), "strings can only be joined with +");
  term.depth = std::max(term.depth, operand.depth + 1);
  if (term.depth > limits::expression_depth) fail_too_deep();
  term.tree.operands.push_back(std::move(operand.tree));
  term.end = operand.end;
}

void ExpressionParser::as_symbol(Term& term) {
  if (term.text.parts.size() != 1) return;
  term.tree = {.op = Op::symbol, .name = std::get<std::string>(std::move(term.text.parts[0]))};
  term.text.parts.clear();
}

void ExpressionParser::join(Term& left, Term&& right) const {
  auto& parts = left.text.parts;
  if (right.text.parts.empty()) {
    parts.emplace_back(to_formula(std::move(right)));
  } else {
    std::move(right.text.parts.begin(), right.text.parts.end(), std::back_inserter(parts));
  }
}

Formula ExpressionParser::to_formula(Term&& term) const {
  return {std::string(lexer_.slice(term.begin, term.end)), std::move(term.tree), term.line};
}

// The depth of a tree is only known on the way back up, so the way down has a bound of its own,
// with room for a pair of parentheses around every level.
void ExpressionParser::descend() {
  if (++recursion_ > 2 * (limits::expression_depth + 1)) fail_too_deep();
}

void ExpressionParser::fail_too_deep() const {
  lexer_.fail(lexer_.last(),
              fmt::format("more than {} levels of operators", limits::expression_depth));
}

}  // namespace fsm::detail
