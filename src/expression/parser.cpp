#include "expression/parser.hpp"

#include <fmt/format.h>
#include <fsm/limits.hpp>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "expression/expression_parser.hpp"
#include "expression/lexer.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

class StatementParser {
 public:
  StatementParser(Lexer& lexer, Allowance& allowance, Dialect dialect)
      : lexer_(lexer), expressions_(lexer), allowance_(allowance), dialect_(dialect) {}

  /// Up to a closing brace or the end of the text.
  Block statements() {
    Block block;
    while (!lexer_.at(Token::Kind::end) && !lexer_.at("}")) statement(block);
    return block;
  }

 private:
  void statement(Block& block) {
    if (lexer_.accept(";")) return;
    allowance_.spend_statement();
    const int line = lexer_.peek().line;
    if (lexer_.at("if")) {
      block.push_back({branches(), line});
      return;
    }
    if (lexer_.accept("var")) {
      declarations(block);
    } else {
      block.push_back(simple_statement());
      block.back().line = line;
    }

    const bool ends_here =
        lexer_.peek().starts_line || lexer_.at(Token::Kind::end) || lexer_.at("}");
    if (lexer_.at("=") || lexer_.at(",")) {
      lexer_.fail(lexer_.peek(), "unexpected " + quote(lexer_.peek().text),
                  "; a statement assigns one value to one variable");
    }
    if (!lexer_.accept(";") && !ends_here) lexer_.fail_expecting("the end of the statement");
  }

  void declarations(Block& block) {
    while (true) {
      if (!lexer_.at(Token::Kind::name) || is_reserved(lexer_.peek().text))
        lexer_.fail_expecting("the name of a local");
      const Token name = lexer_.take();
      if (!lexer_.accept("=")) lexer_.fail(name, quote(name.text) + " needs a value");
      block.push_back({Assign{std::string(name.text), expressions_.formula(), true}, name.line});
      if (!lexer_.accept(",")) return;
      allowance_.spend_statement();
    }
  }

  Statement simple_statement() {
    if (at_step()) {
      const Token step = lexer_.take();
      const Token variable = take_name();
      return {Assign{std::string(variable.text), expressions_.stepped(variable, step)}};
    }
    const Token name = take_name();
    if (lexer_.accept("(")) return call(name);
    return {Assign{std::string(name.text), assigned_value(name)}};
  }

  Formula assigned_value(const Token& variable) {
    if (lexer_.accept("=")) return expressions_.formula();
    if (at_step() && !lexer_.peek().starts_line) {
      return expressions_.stepped(variable, lexer_.take());
    }
    for (const std::string_view assignment :
         {"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", ">>>="}) {
      if (lexer_.at(assignment)) return expressions_.compound(variable, lexer_.take());
    }
    lexer_.fail_expecting("an assignment or a call");
  }

  Statement call(const Token& name) {
    if (lexer_.accept(")")) return {Call{std::string(name.text)}};

    const std::vector<std::string_view> commands{"raise", "send", "send_host", "cancel", "log"};
    if (std::find(commands.begin(), commands.end(), name.text) == commands.end()) {
      return {Call{std::string(name.text), arguments(name)}};
    }
    require_code(name);
    Statement statement;
    if (name.text == "log") {
      statement.what = log();
    } else if (name.text == "cancel") {
      statement.what = Cancel{lexer_.take_string("the id of a delayed event")};
    } else {
      statement.what = send(name.text);
    }
    lexer_.expect(")");
    return statement;
  }

  Log log() {
    Log line = expressions_.log();
    while (lexer_.accept(",")) {
      line.parts.emplace_back(" ");
      Log more = expressions_.log();
      std::move(more.parts.begin(), more.parts.end(), std::back_inserter(line.parts));
    }
    return line;
  }

  /// Up to and with the closing parenthesis.
  std::vector<Formula> arguments(const Token& name) {
    std::vector<Formula> given;
    do {
      if (given.size() == limits::call_arguments) {
        lexer_.fail(name, fmt::format("a call has at most {} arguments", limits::call_arguments));
      }
      given.push_back(expressions_.formula());
    } while (lexer_.accept(","));
    lexer_.expect(")");
    return given;
  }

  Send send(std::string_view command) {
    Send send{.event = lexer_.take_string("an event"),
              .internal = command == "raise",
              .to_host = command == "send_host"};
    if (command == "send" && lexer_.accept(",")) send.delay = expressions_.formula();
    if (command == "send" && lexer_.accept(",")) send.id = lexer_.take_string("an id");
    if (!lexer_.accept(",")) return send;
    if (lexer_.accept("{")) {
      send.params = fields();
    } else {
      send.value = expressions_.formula();
    }
    return send;
  }

  std::vector<Send::Param> fields() {
    std::vector<Send::Param> params;
    std::set<std::string_view> names;
    while (!lexer_.accept("}")) {
      if (!lexer_.at(Token::Kind::name)) lexer_.fail_expecting("the name of a field");
      const Token name = lexer_.take();
      if (!names.insert(name.text).second) lexer_.fail(name, quote(name.text) + " is given twice");
      lexer_.expect(":");
      params.push_back({std::string(name.text), expressions_.formula()});
      if (!lexer_.at("}")) lexer_.expect(",");
    }
    return params;
  }

  If branches() {
    require_code(lexer_.peek());
    if (++depth_ > limits::expression_depth) {
      lexer_.fail(lexer_.peek(),
                  fmt::format("more than {} levels of if", limits::expression_depth));
    }
    If choice;
    do {
      If::Branch& branch = choice.branches.emplace_back();
      if (lexer_.accept("if")) {
        lexer_.expect("(");
        branch.condition = expressions_.formula();
        lexer_.expect(")");
      }
      branch.body = body();
    } while (choice.branches.back().condition && lexer_.accept("else"));
    --depth_;
    return choice;
  }

  Block body() {
    Block block;
    if (lexer_.accept("{")) {
      block = statements();
      lexer_.expect("}");
    } else {
      statement(block);
    }
    return block;
  }

  Token take_name() {
    const Token& next = lexer_.peek();
    if (next.kind != Token::Kind::name) lexer_.fail_expecting("a statement");
    if (lexer_.at("let") || lexer_.at("const"))
      lexer_.fail(next, quote(next.text) + " is not supported", "; declare a local with var");
    if (is_reserved(next.text)) lexer_.fail(next, quote(next.text) + " cannot start a statement");
    return lexer_.take();
  }

  void require_code(const Token& word) const {
    if (dialect_ == Dialect::code) return;
    lexer_.fail(word, quote(word.text) + " is not a statement of chart files",
                fmt::format("; use the element <{}>",
                            word.text == "send_host" ? "send target=\"#_parent\"" : word.text));
  }

  [[nodiscard]] bool at_step() const { return lexer_.at("++") || lexer_.at("--"); }

  Lexer& lexer_;
  ExpressionParser expressions_;
  Allowance& allowance_;
  Dialect dialect_;
  std::size_t depth_ = 0;
};

Lexer open_expression(std::string_view text, int line, Allowance& allowance) {
  Lexer lexer(text, line, allowance);
  if (lexer.at(Token::Kind::end)) throw SyntaxError("the expression is empty", line);
  return lexer;
}

void close_expression(Lexer& lexer) {
  const bool is_closed = lexer.accept(";");
  if (!lexer.at(Token::Kind::end)) lexer.fail_expecting(is_closed ? "the end" : "an operator");
}

}  // namespace

Formula parse_expression(std::string_view text, int line, Allowance& allowance) {
  Lexer lexer = open_expression(text, line, allowance);
  Formula formula = ExpressionParser(lexer).formula();
  close_expression(lexer);
  return formula;
}

Block parse_statements(std::string_view text, int line, Allowance& allowance, Dialect dialect) {
  Lexer lexer(text, line, allowance);
  Block block = StatementParser(lexer, allowance, dialect).statements();
  if (!lexer.at(Token::Kind::end)) lexer.fail_expecting("a statement");
  return block;
}

Log parse_log(std::string_view text, int line, Allowance& allowance) {
  Lexer lexer = open_expression(text, line, allowance);
  Log log = ExpressionParser(lexer).log();
  close_expression(lexer);
  return log;
}

bool is_identifier(std::string_view name) {
  return !name.empty() && name_size(name) == name.size() && !is_reserved(name);
}

bool is_variable_name(std::string_view name) {
  return is_identifier(name.substr(name.rfind('/') + 1)) && !name.starts_with('/') &&
         name.find_first_of(std::string_view("` \t\r\n\0", 6)) == std::string_view::npos;
}

}  // namespace fsm::detail
