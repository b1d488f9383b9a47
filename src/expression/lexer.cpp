#include "expression/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "expression/parser.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

using namespace std::string_view_literals;
using Range = std::pair<char32_t, char32_t>;

constexpr std::array spaces{Range{0x09, 0x0D},     Range{0x20, 0x20},     Range{0xA0, 0xA0},
                            Range{0x1680, 0x1680}, Range{0x2000, 0x200A}, Range{0x2028, 0x2029},
                            Range{0x202F, 0x202F}, Range{0x205F, 0x205F}, Range{0x3000, 0x3000},
                            Range{0xFEFF, 0xFEFF}};

// Beyond ASCII, everything may be part of a name except for spaces and these: the quotes, dashes,
// operators and full-width signs that word processors and input methods put in place of ASCII's.
constexpr std::array punctuation{
    Range{0x80, 0xB4},     Range{0xB6, 0xBF},     Range{0xD7, 0xD7},     Range{0xF7, 0xF7},
    Range{0x200B, 0x200B}, Range{0x200E, 0x206F}, Range{0x2190, 0x2BFF}, Range{0x3001, 0x3004},
    Range{0x3008, 0x3020}, Range{0xFF01, 0xFF0F}, Range{0xFF1A, 0xFF20}, Range{0xFF3B, 0xFF3E},
    Range{0xFF5B, 0xFF65}};

// Longer ones first. Those that the grammar lacks are here to be named in messages.
constexpr std::array long_symbols{">>>="sv, ">>>"sv, "<<="sv, ">>="sv, "&="sv, "|="sv, "^="sv,
                                  "==="sv,  "!=="sv, "=="sv,  "!="sv,  "<="sv, ">="sv, "&&"sv,
                                  "||"sv,   "++"sv,  "--"sv,  "+="sv,  "-="sv, "*="sv, "/="sv,
                                  "%="sv,   "**"sv,  "<<"sv,  ">>"sv,  "<>"sv, "=>"sv, "=<"sv};
constexpr std::string_view short_symbols = "+-*/%<>=!?:;,.(){}[]&|^~";

struct Mistake {
  std::string_view token;
  std::string_view advice;
};

constexpr std::array mistakes{
    Mistake{"=", "; to compare, write =="},
    Mistake{"and", "; write &&"},
    Mistake{"AND", "; write &&"},
    Mistake{"or", "; write ||"},
    Mistake{"OR", "; write ||"},
    Mistake{"<>", "; write !="},
    Mistake{"=>", "; write >="},
    Mistake{"=<", "; write <="},
    Mistake{"**", "; write Math.pow(x, n)"},
    Mistake{"++", "; ++ is a statement of its own"},
    Mistake{"--", "; -- is a statement of its own"},
    Mistake{",", "; a decimal number is written with a point"},
    Mistake{"[", "; only a table can be indexed, and its entries are no tables"},
    Mistake{".", "; there are no objects"},
};

template <std::size_t Count>
bool is_among(const std::array<Range, Count>& ranges, char32_t c) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [c](const Range& range) { return c >= range.first && c <= range.second; });
}

bool is_digit(char32_t c) { return c >= U'0' && c <= U'9'; }

bool is_letter(char32_t c) {
  if (c >= 0x80) return !is_among(spaces, c) && !is_among(punctuation, c);
  return (c >= U'a' && c <= U'z') || (c >= U'A' && c <= U'Z') || c == U'_' || c == U'$';
}

/// The size of the run of letters and digits that `text` starts with.
std::size_t word_size(std::string_view text) {
  std::size_t size = 0;
  while (true) {
    const CodePoint next = first_code_point(text.substr(size));
    if (!is_letter(next.value) && !is_digit(next.value)) return size;
    size += next.size;
  }
}

int base_of(std::string_view number) {
  if (number.size() < 2 || number[0] != '0') return 10;
  switch (number[1]) {
    case 'x':
    case 'X': return 16;
    case 'o':
    case 'O': return 8;
    case 'b':
    case 'B': return 2;
    default: return 10;
  }
}

/// The line around `offset`, from a little before it if the line is long.
std::string excerpt(std::string_view source, std::size_t offset) {
  constexpr std::size_t lead = 50;
  const std::size_t line_begin = source.substr(0, offset).find_last_of("\r\n") + 1;
  const std::size_t line_end = source.find_first_of("\r\n", offset);
  if (trim(source.substr(line_begin, offset - line_begin)).size() <= lead) {
    return quote(trim(source.substr(line_begin, line_end - line_begin)));
  }
  std::size_t begin = offset - lead;
  while (begin < offset && first_code_point(source.substr(begin)).size == 0) ++begin;
  return quote(trim(source.substr(begin, line_end - begin))).insert(1, "...");
}

}  // namespace

std::size_t name_size(std::string_view text) {
  return is_letter(first_code_point(text).value) ? word_size(text) : 0;
}

Lexer::Lexer(std::string_view source, int line, Allowance& allowance)
    : source_(source), allowance_(allowance), line_(line) {
  last_.line = line;
  scan();
}

Token Lexer::take() {
  allowance_.spend_tokens(1);
  last_ = next_;
  position_ = cursor_;
  scan();
  return last_;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(quote(text));
}

std::string Lexer::take_string(std::string_view what) {
  if (!at(Token::Kind::string)) fail_expecting(fmt::format("{} in quotes", what));
  constexpr std::string_view escapes = "nrt\\'\"";
  constexpr std::string_view meanings = "\n\r\t\\'\"";
  const Token token = take();
  std::string contents;
  for (std::size_t i = 1; i + 1 < token.text.size(); ++i) {
    if (token.text[i] != '\\') {
      contents += token.text[i];
    } else if (const std::size_t escape = escapes.find(token.text[++i]); escape < escapes.size()) {
      contents += meanings[escape];
    } else {
      fail(token, "unsupported escape", "; write the character itself");
    }
  }
  return contents;
}

void Lexer::fail(const Token& where, std::string_view cause, std::string_view advice) const {
  const Token& shown = where.kind == Token::Kind::end ? last_ : where;
  const bool is_typo = cause.starts_with("expected") && advice.empty();
  throw SyntaxError(fmt::format("{} in {}{}", cause, excerpt(source_, shown.offset), advice),
                    shown.line, is_typo ? "" : fmt::format("{}{}", cause, advice));
}

void Lexer::fail_expecting(std::string_view what) const {
  if (at(Token::Kind::end)) fail(next_, fmt::format("expected {} at the end", what));
  std::string_view advice = last_.text == "not" ? "; write !" : "";
  for (const Mistake& mistake : mistakes) {
    if (at(mistake.token)) advice = mistake.advice;
  }
  fail(next_, fmt::format("expected {} but found {}", what, quote(next_.text)), advice);
}

void Lexer::fail_here(std::string_view cause, std::string_view advice) {
  fail({.kind = Token::Kind::symbol, .offset = cursor_, .line = line_}, cause, advice);
}

void Lexer::scan() {
  next_ = {};
  skip_blanks();
  next_.offset = cursor_;
  next_.line = line_;
  if (rest().empty()) return;
  if (rest()[0] == '`') return scan_part_variable();

  if (decimal_size(rest()) > 0) {
    scan_number();
  } else if (const std::size_t size = name_size(rest()); size > 0) {
    next_.kind = Token::Kind::name;
    cursor_ += size;
  } else if (rest()[0] == '\'' || rest()[0] == '"') {
    scan_string();
  } else {
    scan_symbol();
  }
  next_.text = slice(next_.offset, cursor_);
}

void Lexer::skip_blanks() {
  while (true) {
    if (const CodePoint next = first_code_point(rest()); is_among(spaces, next.value)) {
      next_.starts_line |= next.value == 0x2028 || next.value == 0x2029;
      consume(next.size);
    } else if (rest().starts_with("//")) {
      consume(std::min(rest().find_first_of("\r\n"), rest().size()));
    } else if (rest().starts_with("/*")) {
      const std::size_t close = rest().find("*/", 2);
      if (close == std::string_view::npos) fail_here("a comment is not closed");
      consume(close + 2);
    } else {
      return;
    }
  }
}

void Lexer::consume(std::size_t size) {
  for (const char c : rest().substr(0, size)) {
    next_.starts_line |= c == '\n' || c == '\r';
    if (c == '\n' && line_ > 0) ++line_;
  }
  cursor_ += size;
}

void Lexer::scan_number() {
  const std::size_t decimal = decimal_size(rest());
  const std::string_view text = rest().substr(0, decimal + word_size(rest().substr(decimal)));
  bool is_valid = text.size() == decimal;
  if (const int base = base_of(text); base != 10) {
    std::uint64_t value = 0;
    const char* end = text.data() + text.size();
    const std::from_chars_result result = std::from_chars(text.data() + 2, end, value, base);
    is_valid = result.ec == std::errc() && result.ptr == end;
    next_.number = static_cast<double>(value);
  } else {
    next_.number = decimal_value(text.substr(0, decimal));
  }
  if (!is_valid) {
    fail_here(fmt::format("{} is not a number", quote(text)), "; numbers have no unit or suffix");
  }
  if (text.size() > 1 && text[0] == '0' && is_digit(static_cast<unsigned char>(text[1]))) {
    fail_here(fmt::format("{} could be octal or decimal", quote(text)), "; drop the leading zero");
  }
  next_.kind = Token::Kind::number;
  cursor_ += text.size();
}

void Lexer::scan_string() {
  const std::string_view text = rest();
  for (std::size_t i = 1; i < text.size() && text[i] != '\n' && text[i] != '\r'; ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == text[0]) {
      next_.kind = Token::Kind::string;
      cursor_ += i + 1;
      return;
    }
  }
  fail_here("a string is not closed");
}

void Lexer::scan_part_variable() {
  const std::size_t close = rest().find('`', 1);
  const std::string_view name = rest().substr(1, close - 1);
  if (close == std::string_view::npos || !is_variable_name(name) || is_identifier(name)) {
    fail_here("unexpected \"`\"", "; backticks are for a variable of a part, as in `Slam/hits`");
  }
  next_.kind = Token::Kind::name;
  next_.text = name;
  cursor_ += close + 1;
  if (last_.text == ".") fail(next_, "only a variable can be in backticks");
}

void Lexer::scan_symbol() {
  next_.kind = Token::Kind::symbol;
  for (const std::string_view symbol : long_symbols) {
    if (rest().starts_with(symbol)) {
      cursor_ += symbol.size();
      return;
    }
  }
  if (short_symbols.find(rest()[0]) == std::string_view::npos) {
    const auto [value, size] = first_code_point(rest());
    if (size == 0) fail_here("text that is not UTF-8");
    fail_here(fmt::format("unexpected character {} (U+{:04X})", quote(rest().substr(0, size)),
                          static_cast<std::uint32_t>(value)));
  }
  if (rest()[0] == '(' && last_.kind == Token::Kind::name && source_[last_.offset] == '`') {
    fail(last_, "only a variable can be in backticks");
  }
  ++cursor_;
}

}  // namespace fsm::detail
