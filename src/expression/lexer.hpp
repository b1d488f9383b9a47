// The tokens of expressions and statements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "expression/allowance.hpp"

namespace fsm::detail {

struct Token {
  enum class Kind : std::uint8_t { end, number, name, string, symbol };

  Kind kind = Kind::end;
  std::string_view text{};  ///< As written: a string has its quotes, but a name no backticks.
  std::size_t offset = 0;
  int line = 0;
  bool starts_line = false;  ///< A line ends between it and the token before.
  double number = 0;
};

/// Reads one token ahead of the parser. Its failures are SyntaxErrors, or those of the allowance.
class Lexer {
 public:
  /// With `line` 0, every token is on line 0.
  Lexer(std::string_view source, int line, Allowance& allowance);

  [[nodiscard]] const Token& peek() const { return next_; }
  [[nodiscard]] const Token& last() const { return last_; }
  Token take();

  /// Whether this symbol or word comes next.
  [[nodiscard]] bool at(std::string_view text) const { return next_.text == text; }
  [[nodiscard]] bool at(Token::Kind kind) const { return next_.kind == kind; }
  bool accept(std::string_view text);
  void expect(std::string_view text);
  /// Takes a string literal and gives its contents. `what` describes it, should there be none.
  std::string take_string(std::string_view what);

  /// The source from `begin` to `end`.
  [[nodiscard]] std::string_view slice(std::size_t begin, std::size_t end) const {
    return source_.substr(begin, end - begin);
  }
  /// Where the last token taken ends.
  [[nodiscard]] std::size_t position() const { return position_; }

  [[noreturn]] void fail(const Token& where, std::string_view cause,
                         std::string_view advice = {}) const;
  /// Fails at the next token, with advice if it is a well-known mistake.
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  void scan();
  void skip_blanks();
  void scan_number();
  void scan_string();
  void scan_part_variable();
  void scan_symbol();
  void consume(std::size_t size);
  [[noreturn]] void fail_here(std::string_view cause, std::string_view advice = {});
  [[nodiscard]] std::string_view rest() const { return source_.substr(cursor_); }

  std::string_view source_;
  Allowance& allowance_;
  std::size_t cursor_ = 0;
  std::size_t position_ = 0;
  int line_;
  Token last_;
  Token next_;
};

/// The size of the name that `text` starts with; 0 if there is none.
[[nodiscard]] std::size_t name_size(std::string_view text);

}  // namespace fsm::detail
