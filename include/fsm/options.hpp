// How states, transitions and variables are described in code. Write them with designated
// initialisers, in the order of their fields.
#pragma once

#include <fsm/condition.hpp>
#include <fsm/name.hpp>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace fsm {

/// A Name that owns its text.
struct Label {
  Label() = default;
  template <std::convertible_to<Name> Text>
  Label(const Text& name) : text(Name(name).text()) {}

  std::string text;
};

/// One name, or several in braces.
struct Labels {
  Labels() = default;
  template <std::convertible_to<Name> Text>
  Labels(const Text& name) : Labels({Name(name)}) {}
  Labels(std::initializer_list<Name> names) {
    for (const Name& name : names) texts.emplace_back(name.text());
  }
  Labels(std::vector<std::string> names) : texts(std::move(names)) {}

  std::vector<std::string> texts;
};

enum class StateKind : std::uint8_t {
  normal,           ///< A leaf, or a parent with one active child.
  parallel,         ///< All of its children, the regions, are active at once.
  final,            ///< Completes its parent; at the top level it finishes the machine.
  shallow_history,  ///< A target that resumes the child that its parent was last in.
  deep_history,     ///< A target that resumes the leaves that its parent was last in.
};

/// How a parent picks its child, whenever it is entered without a named one.
enum class Choose : std::uint8_t {
  initial,   ///< It starts in its initial state.
  best,      ///< The child with the highest score; of equals, the first.
  weighted,  ///< A child drawn in proportion to the scores.
};

enum class VariableType : std::uint8_t {
  number,   ///< double
  boolean,  ///< One byte in a crowd's column.
  float32,
  int32,   ///< Storing a fraction or a value out of range is an error.
  symbol,  ///< A name such as `'grunt'`. A crowd's column holds its id, as an int32.
};

struct StateOptions {
  Label parent{};  ///< A state added before; empty for the top level.
  StateKind kind = StateKind::normal;
  /// The descendant to start in, by default the first child. For a history: where to go while it
  /// has no record.
  Labels initial{};
  // Actions are part of the chart, and run before a state's hooks and listeners.
  Action enter_action{};
  Action update_action{};
  Action exit_action{};
  /// While this is false the state refuses to be left, except by a forced transition.
  Condition exit_when{};
  /// The only targets of a direct change out of this state.
  std::optional<Labels> allow{};
  Choose choose = Choose::initial;
  /// For its parent's choice. A child without one above 0 is never picked.
  Number score{};
  Labels defer{};  ///< Events to keep while it is active, if nothing takes them.
  Labels tags{};   ///< For `has_tag`.
};

/// What one use of a part says about one of its constants or variables.
struct Param {
  /// Its value, or the initial one of a variable.
  template <class Number>
  requires std::is_arithmetic_v<Number> Param(Label part_name, Number number)
      : name(std::move(part_name)), value(static_cast<double>(number)) {
    if constexpr (std::is_same_v<Number, bool>) expr = number ? "true" : "false";
  }
  /// The same as an expression in the user's names.
  Param(Label part_name, std::string expression)
      : name(std::move(part_name)), expr(std::move(expression)) {}
  /// The same for the symbol with the member's name.
  template <NamedEnum Enum>
  Param(Label part_name, Enum member) : name(std::move(part_name)), symbol(member) {}

  /// The part's variable is this one of the user's.
  [[nodiscard]] static Param location(Label part_name, Label user_name) {
    Param param(std::move(part_name), 0);
    param.variable = std::move(user_name.text);
    return param;
  }

  Label name;
  // The last of these that is there counts.
  double value = 0;
  Label symbol{};
  std::optional<std::string> expr{};
  std::optional<std::string> variable{};
};

/// A transition has one trigger: `on` makes it an event transition, `always` an immediate one and
/// `every` a repeating one. Otherwise it is polled once per update, and needs `when`, `after` or
/// `rate`.
struct Transition {
  Label from{};  ///< Empty for the machine itself.
  Labels to{};   ///< Empty to run the action and stay; several only for different regions.
  Label on{};    ///< Events, separated by spaces. `hit` also matches `hit.fire`; `*` matches all.
  Condition when{};
  std::optional<Seconds> after{};  ///< Holds once `from` has been active this long.
  Number after_expr{};             ///< The same in seconds, evaluated whenever `from` is entered.
  std::optional<Seconds> every{};  ///< Due at each multiple of this since `from` was entered.
  Number rate{};                   ///< A chance per second, alike at any frame rate.
  Action action{};
  bool always = false;    ///< Taken as soon as it is enabled.
  bool any = false;       ///< Interrupts whatever is active beneath `from`, before all others.
  bool reenter = false;   ///< With `any`: restarts a target that is active, instead of holding.
  bool force = false;     ///< Does not wait for states that must finish.
  bool internal = false;  ///< Does not exit `from` on the way to one of its descendants.
  bool push = false;      ///< Suspends the states that it would exit.
  bool pop = false;       ///< Without `to`: exits the pushed state, and resumes those.
};

}  // namespace fsm
