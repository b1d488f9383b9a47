#include "expression/printer.hpp"

#include <fmt/format.h>

#include <cmath>

#include "expression/lexer.hpp"
#include "expression/spelling.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

constexpr int conditional_precedence = 0;
constexpr int prefix_precedence = 11;
constexpr int value_precedence = 12;

template <class Entry, std::size_t Count>
const Entry* spelling_of(const std::array<Entry, Count>& table, Op op) {
  for (const Entry& entry : table) {
    if (entry.op == op) return &entry;
  }
  return nullptr;
}

int precedence_of(const Expression& expression) {
  if (const Infix* infix = spelling_of(infixes, expression.op)) return infix->precedence;
  if (expression.op == Op::conditional) return conditional_precedence;
  const bool has_minus = expression.op == Op::negate || std::signbit(expression.number);
  const bool has_not = expression.op == Op::logical_not || expression.op == Op::bit_not;
  return has_minus || has_not ? prefix_precedence : value_precedence;
}

std::string as_operand(const Expression& expression, int lowest_precedence) {
  const std::string text = to_text(expression);
  return precedence_of(expression) < lowest_precedence ? fmt::format("({})", text) : text;
}

std::string number_literal(const Expression& literal) {
  if (literal.is_boolean) return literal.number != 0 ? "true" : "false";
  return literal.number == 0 && std::signbit(literal.number) ? "-0" : format_number(literal.number);
}

std::string string_literal(std::string_view text) {
  std::string literal = "'";
  for (const char c : text) {
    switch (c) {
      case '\n': literal += "\\n"; break;
      case '\r': literal += "\\r"; break;
      case '\t': literal += "\\t"; break;
      case '\\': literal += "\\\\"; break;
      case '\'': literal += "\\'"; break;
      default: literal += c;
    }
  }
  return literal + "'";
}

std::string table_literal(const Expression& table) {
  const std::vector<Expression>& parts = table.operands;
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) text += ", ";
    if (table.op == Op::table) {
      const std::string& key = parts[i++].name;
      text += (!key.empty() && name_size(key) == key.size() ? key : string_literal(key)) + ": ";
    }
    text += to_text(parts[i]);
  }
  return table.op == Op::table ? fmt::format("{{{}}}", text) : fmt::format("[{}]", text);
}

}  // namespace

std::string spell_variable(const std::string& name) {
  return name.find('/') == std::string::npos ? name : fmt::format("`{}`", name);
}

std::string to_text(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  if (const Infix* infix = spelling_of(infixes, expression.op)) {
    return fmt::format("{} {} {}", as_operand(operands[0], infix->precedence), infix->text,
                       as_operand(operands[1], infix->precedence + 1));
  }
  const Function* const random = spelling_of(distributions, expression.op);
  if (const Function* function =
          random != nullptr ? random : spelling_of(functions, expression.op)) {
    std::string arguments;
    for (const Expression& operand : operands) {
      arguments += (arguments.empty() ? "" : ", ") + to_text(operand);
    }
    return fmt::format("{}.{}({})", random != nullptr ? "Random" : "Math", function->text,
                       arguments);
  }
  switch (expression.op) {
    case Op::number: return number_literal(expression);
    case Op::variable: return spell_variable(expression.name);
    case Op::symbol: return string_literal(expression.name);
    case Op::table:
    case Op::list: return table_literal(expression);
    case Op::lookup: return fmt::format("{}[{}]", to_text(operands[0]), to_text(operands[1]));
    case Op::call: return expression.name + "()";
    case Op::in_state: return fmt::format("In({})", string_literal(expression.name));
    case Op::event_value: return "_event.data";
    case Op::event_field: return "_event.data." + expression.name;
    case Op::negate: return "-" + as_operand(operands[0], value_precedence);
    case Op::logical_not: return "!" + as_operand(operands[0], prefix_precedence);
    case Op::bit_not: return "~" + as_operand(operands[0], prefix_precedence);
    case Op::conditional:
      return fmt::format("{} ? {} : {}", as_operand(operands[0], conditional_precedence + 1),
                         to_text(operands[1]), to_text(operands[2]));
    default: return std::string(spelling_of(built_ins, expression.op)->text);
  }
}

std::string to_text(const Call& call) {
  std::string arguments;
  for (const Formula& argument : call.arguments) {
    arguments += (arguments.empty() ? "" : ", ") + to_text(argument.tree);
  }
  return fmt::format("{}({})", call.name, arguments);
}

std::string to_text(const Assign& assign) {
  return fmt::format("{}{} = {}", assign.declares ? "var " : "", spell_variable(assign.variable),
                     to_text(assign.value.tree));
}

std::string to_text(const Log& log) {
  const auto is_value = [&](std::size_t i) {
    return i < log.parts.size() && std::holds_alternative<Formula>(log.parts[i]);
  };
  const int lowest_precedence =
      log.parts.size() > 1 ? spelling_of(infixes, Op::add)->precedence + 1 : conditional_precedence;
  // Without a string before them, two values would be added.
  std::string text = is_value(0) && is_value(1) ? "''" : "";
  for (const auto& part : log.parts) {
    if (!text.empty()) text += " + ";
    const auto* value = std::get_if<Formula>(&part);
    text += value != nullptr ? as_operand(value->tree, lowest_precedence)
                             : string_literal(std::get<std::string>(part));
  }
  return text;
}

}  // namespace fsm::detail
