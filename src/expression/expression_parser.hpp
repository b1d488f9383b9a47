// The grammar of expressions.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "expression/lexer.hpp"
#include "expression/syntax.hpp"

namespace fsm::detail {

/// Each call reads the longest expression that comes next, and leaves the lexer behind it.
class ExpressionParser {
 public:
  explicit ExpressionParser(Lexer& lexer) : lexer_(lexer) {}

  Formula formula();
  /// The value that `variable op= ...` stores.
  Formula compound(const Token& variable, const Token& assignment);
  /// The value that `variable++` or `variable--` stores.
  Formula stepped(const Token& variable, const Token& step);
  /// An expression that may hold strings.
  Log log();

 private:
  /// A number, or in a log possibly a text.
  struct Term {
    Expression tree{};
    Log text{};             ///< Has parts only if it is a text.
    std::size_t depth = 0;  ///< Levels of operators in `tree`.
    std::size_t begin = 0;
    std::size_t end = 0;
    int line = 0;
  };

  Term conditional();
  Term binary(int lowest_precedence);
  Term unary();
  Term primary();
  Term named(const Token& name);
  Term table(const Token& first);
  Term entry_of(const Token& name);
  Term math(const Token& first);
  Term event_data(const Token& first);
  Term in_state(const Token& first);

  /// A term without operands, from `first` to the last token taken.
  [[nodiscard]] Term leaf(const Token& first, Expression tree) const;
  /// Turns `term` into `op` applied to it.
  void wrap(Term& term, Op op) const;
  /// Gives the operator at the top of `term` another operand.
  void append(Term& term, Term&& operand) const;
  void join(Term& left, Term&& right) const;
  /// In a log, turns a text that is one literal into a symbol.
  static void as_symbol(Term& term);
  [[nodiscard]] Formula to_formula(Term&& term) const;
  void descend();
  [[noreturn]] void fail_too_deep() const;

  Lexer& lexer_;
  std::size_t recursion_ = 0;
  bool allows_strings_ = false;
};

/// Whether the language has a use of its own for this name.
[[nodiscard]] bool is_reserved(std::string_view name);

}  // namespace fsm::detail
