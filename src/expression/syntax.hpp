// Expressions and statements as they were written. Names are resolved when the chart is compiled.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace fsm::detail {

enum class Op : std::uint8_t {
  // No operands.
  number,       // `true` is 1 and `false` is 0.
  variable,     // name, which may also be that of a constant
  call,         // name()
  in_state,     // In('name')
  time,         // _time
  clock,        // _clock
  dt,           // _dt
  event_value,  // _event.data
  event_field,  // _event.data.name
  random,
  symbol,  // 'name'
  // Only the value of a constant can be one of these.
  table,  // {a: 1, b: 2}, with a symbol and a value for each entry.
  list,   // [1, 2]
  // NAME[key], with a variable for the name. Once compiled, it has only the key.
  lookup,
  local,  // Only once compiled; it is written as a variable.
  // Once compiled, the first has a random number as its third operand, and the others are spelt
  // out.
  random_range,
  random_exponential,
  random_normal,
  // One operand.
  negate,
  logical_not,
  abs,
  floor,
  ceil,
  round,
  trunc,
  sign,
  bit_not,
  sqrt,
  exp,
  log,
  sin,
  cos,
  // Two operands, both evaluated, the left one first.
  add,
  subtract,
  multiply,
  divide,
  pow,
  atan2,
  remainder,
  min,
  max,
  hypot,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  shift_right_unsigned,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  // The first operand decides whether the others are evaluated.
  logical_and,
  logical_or,
  conditional,
};

/// No deeper than limits::expression_depth, so it is safe to walk recursively.
struct Expression {
  Op op = Op::number;
  double number = 0;
  std::string name{};
  std::vector<Expression> operands{};
  bool is_boolean = false;  ///< A number that was written as `true` or `false`.
};

/// An expression with its source, for messages.
struct Formula {
  std::string text;
  Expression tree;
  int line = 0;  ///< 0 in a chart built in code, here and below.
};

struct Statement;
/// Runs in order; a failing statement abandons the rest.
using Block = std::vector<Statement>;

/// `x += e` and `x++` are held as `x = x + e`.
struct Assign {
  std::string variable;
  Formula value;
  bool declares = false;  ///< `var`: it is a local from here to the end of the block.
};

struct Call {
  std::string name;
  std::vector<Formula> arguments{};
};

/// `raise`, and `send` to the machine itself or to the host.
struct Send {
  struct Param {
    std::string name;
    Formula value;
  };

  std::string event{};
  bool internal = false;           ///< To the internal queue; such an event has no delay.
  std::optional<Formula> delay{};  ///< In seconds.
  std::string id{};
  std::optional<Formula> value{};
  std::vector<Param> params{};
  bool to_host = false;  ///< Such an event has no delay either.
};

struct Cancel {
  std::string id;
};

/// Its parts, written one after another.
struct Log {
  std::vector<std::variant<std::string, Formula>> parts;
};

/// Runs the first branch whose condition is true or absent.
struct If {
  struct Branch {
    std::optional<Formula> condition;
    Block body;
  };

  std::vector<Branch> branches;
};

struct Statement {
  std::variant<Assign, Call, Send, Cancel, Log, If> what;
  int line = 0;
};

}  // namespace fsm::detail
