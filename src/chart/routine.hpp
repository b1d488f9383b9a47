// Expressions and statements with their names resolved.
#pragma once

#include <fsm/name.hpp>
#include <fsm/options.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <variant>
#include <vector>

#include "definition/constant.hpp"
#include "expression/syntax.hpp"

namespace fsm::detail {

/// The root of an expression in CompiledChart::operations.
using Expr = std::uint32_t;
inline constexpr Expr no_expr = std::numeric_limits<Expr>::max();

struct Operation {
  Op op = Op::number;
  bool is_boolean = false;    ///< A log prints it as `true` or `false`.
  bool is_symbol = false;     ///< Its value is the id of a symbol.
  bool is_uniform = false;    ///< It is made of numbers and shared values alone.
  bool is_passed_on = false;  ///< If it reads an event's data, that may be a symbol or a number.
  /// All of its operands can be evaluated whatever the others turn out to be, and none calls
  /// the host.
  bool is_eager = false;
  bool calls_host = false;   ///< It or an operand.
  bool reads_event = false;  ///< It or an operand.
  /// Unless 0: several guards work this out, and a crowd keeps it in that place for the others.
  std::uint8_t memo = 0;
  static constexpr std::size_t max_memos = 8;
  /// What a leaf refers to: the variable, call, state, timer, field name or table, by its
  /// index. For a random number in a derivation, how many are drawn before it.
  std::uint32_t subject = 0;
  /// A comparison of times has a third: how far apart the others may be and still count as equal.
  std::array<Expr, 3> operands{no_expr, no_expr, no_expr};
  int line = 0;
  double number = 0;
};

/// A table as some look-ups read it.
struct TableUse {
  const Table* table = nullptr;
  std::size_t constant = 0;  ///< Its place among the definition's.
  bool is_rounded = false;   ///< To floats, since it is compared with one.

  template <class Key>
  [[nodiscard]] double at(Key key) const noexcept {
    const double entry = table->at(key);
    return is_rounded ? static_cast<float>(entry) : entry;
  }
};

struct Command;
/// A compiled Block.
using Routine = std::vector<Command>;

struct Command {
  struct Assign {
    VariableId variable;
    VariableType type;
    Expr value;
    bool may_fail = false;  ///< Its type is strict, or it reads what can be missing.
  };
  /// A number for the host, and its place in a crowd's row.
  struct Output {
    Expr value;
    std::uint32_t place;
  };
  /// To a local. Their ids follow those of the chart's variables, and they hold any number.
  struct Keep : Assign {};
  struct Call {
    ActionId action;
    std::vector<Output> arguments{};
  };
  struct HostEvent {
    EventName event;
    std::vector<Output> data;  ///< Each place is that of its name in CompiledChart::host_fields.
  };
  struct Send {
    struct Param {
      std::string name;
      Expr value;
    };

    EventName event;
    bool internal;
    Expr delay;
    std::string id;
    Expr value;
    std::vector<Param> params;
  };
  struct Cancel {
    std::string id;
  };
  struct Log {
    std::vector<std::variant<std::string, Expr>> parts;
  };
  struct If {
    struct Branch {
      Expr condition;
      Routine body;
    };

    std::vector<Branch> branches;
  };

  std::variant<Assign, Keep, Call, Send, Cancel, Log, If, HostEvent> what;
  int line = 0;

  /// Null unless it assigns to a variable or a local.
  [[nodiscard]] const Assign* assignment() const noexcept {
    const Assign* kept = std::get_if<Keep>(&what);
    return kept != nullptr ? kept : std::get_if<Assign>(&what);
  }
};

}  // namespace fsm::detail
