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
    Infix{"||", Op::logical_or, 1}, Infix{"&&", Op::logical_and, 2},
    Infix{"==", Op::equal, 3},      Infix{"===", Op::equal, 3},
    Infix{"!=", Op::not_equal, 3},  Infix{"!==", Op::not_equal, 3},
    Infix{"<", Op::less, 4},        Infix{"<=", Op::less_equal, 4},
    Infix{">", Op::greater, 4},     Infix{">=", Op::greater_equal, 4},
    Infix{"+", Op::add, 5},         Infix{"-", Op::subtract, 5},
    Infix{"*", Op::multiply, 6},    Infix{"/", Op::divide, 6},
    Infix{"%", Op::remainder, 6},
};

struct Function {
  std::string_view text;
  Op op;
  std::size_t arguments;
};

inline constexpr std::size_t one_or_more = std::numeric_limits<std::size_t>::max();
inline constexpr std::array functions{
    Function{"abs", Op::abs, 1},           Function{"floor", Op::floor, 1},
    Function{"ceil", Op::ceil, 1},         Function{"round", Op::round, 1},
    Function{"sqrt", Op::sqrt, 1},         Function{"pow", Op::pow, 2},
    Function{"min", Op::min, one_or_more}, Function{"max", Op::max, one_or_more},
    Function{"random", Op::random, 0},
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
