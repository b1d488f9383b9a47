// How operators, functions and built-in values are written.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <string_view>

#include "expression/syntax.hpp"

namespace fsm::detail {

struct Infix {
  std::string_view text;
  Op op;
  int precedence;
};

inline constexpr std::array infixes{
    Infix{"||", Op::logical_or, 1},
    Infix{"&&", Op::logical_and, 2},
    Infix{"|", Op::bit_or, 3},
    Infix{"^", Op::bit_xor, 4},
    Infix{"&", Op::bit_and, 5},
    Infix{"==", Op::equal, 6},
    Infix{"===", Op::equal, 6},
    Infix{"!=", Op::not_equal, 6},
    Infix{"!==", Op::not_equal, 6},
    Infix{"<", Op::less, 7},
    Infix{"<=", Op::less_equal, 7},
    Infix{">", Op::greater, 7},
    Infix{">=", Op::greater_equal, 7},
    Infix{"<<", Op::shift_left, 8},
    Infix{">>", Op::shift_right, 8},
    Infix{">>>", Op::shift_right_unsigned, 8},
    Infix{"+", Op::add, 9},
    Infix{"-", Op::subtract, 9},
    Infix{"*", Op::multiply, 10},
    Infix{"/", Op::divide, 10},
    Infix{"%", Op::remainder, 10},
};

struct Function {
  std::string_view text;
  Op op;
  std::size_t arguments;
};

inline constexpr std::size_t one_or_more = std::numeric_limits<std::size_t>::max();
inline constexpr std::array functions{
    Function{"abs", Op::abs, 1},
    Function{"floor", Op::floor, 1},
    Function{"ceil", Op::ceil, 1},
    Function{"round", Op::round, 1},
    Function{"sqrt", Op::sqrt, 1},
    Function{"pow", Op::pow, 2},
    Function{"min", Op::min, one_or_more},
    Function{"max", Op::max, one_or_more},
    Function{"random", Op::random, 0},
    Function{"trunc", Op::trunc, 1},
    Function{"sign", Op::sign, 1},
    Function{"exp", Op::exp, 1},
    Function{"log", Op::log, 1},
    Function{"sin", Op::sin, 1},
    Function{"cos", Op::cos, 1},
    Function{"atan2", Op::atan2, 2},
    Function{"hypot", Op::hypot, one_or_more},
};
/// Those of `Random`, as the others are of `Math`.
inline constexpr std::array distributions{
    Function{"range", Op::random_range, 2},
    Function{"exponential", Op::random_exponential, 1},
    Function{"normal", Op::random_normal, 2},
};

struct BuiltIn {
  std::string_view text;
  Op op;
  double number;
};

inline constexpr std::array built_ins{
    BuiltIn{"true", Op::number, 1},
    BuiltIn{"false", Op::number, 0},
    BuiltIn{"Infinity", Op::number, std::numeric_limits<double>::infinity()},
    BuiltIn{"NaN", Op::number, std::numeric_limits<double>::quiet_NaN()},
    BuiltIn{"_time", Op::time, 0},
    BuiltIn{"_clock", Op::clock, 0},
    BuiltIn{"_dt", Op::dt, 0},
};

}  // namespace fsm::detail
