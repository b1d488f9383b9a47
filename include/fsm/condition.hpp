// Guards, numbers and actions, given as text or as code.
#pragma once

#include <fsm/callback.hpp>
#include <fsm/event.hpp>

#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace fsm {

/// A guard: an expression such as `"distance < 10"`, or any Hook that returns a bool.
/// Conditions combine with `&&`, `||` and `!`. Only expressions can run in a Crowd.
class Condition {
 public:
  /// The guard is its parts written one after another, with a call in the place of each Callback.
  using Part = std::variant<std::string, Callback<bool>>;

  /// Always true.
  Condition() = default;
  Condition(std::string expression) {
    if (!expression.empty()) parts_.emplace_back(std::move(expression));
  }
  Condition(const char* expression) : Condition(std::string(Name(expression).text())) {}
  template <Hook Callable>
  Condition(Callable test) : parts_{Callback<bool>(std::move(test))} {}

  friend Condition operator&&(const Condition& a, const Condition& b) {
    return Condition().append("(", a).append(" && (", b);
  }
  friend Condition operator||(const Condition& a, const Condition& b) {
    return Condition().append("(", a).append(" || (", b);
  }
  friend Condition operator!(const Condition& a) { return Condition().append("!(", a); }

  [[nodiscard]] const std::vector<Part>& parts() const noexcept { return parts_; }

 private:
  Condition& append(const char* opening, const Condition& operand) {
    parts_.emplace_back(std::string(opening) + (operand.parts_.empty() ? "true" : ""));
    parts_.insert(parts_.end(), operand.parts_.begin(), operand.parts_.end());
    parts_.emplace_back(std::string(")"));
    return *this;
  }

  std::vector<Part> parts_;
};

/// A score or a delay: a number, an expression such as `"10 - distance"`, or any Hook that returns
/// a number. Only numbers and expressions can run in a Crowd.
class Number {
 public:
  using Part = std::variant<std::string, Callback<double>, double>;

  /// Not given.
  Number() = default;
  template <class Value>
  requires std::is_arithmetic_v<Value> Number(Value value) : part_(static_cast<double>(value)) {}
  Number(std::string expression) : part_(std::move(expression)) {}
  Number(const char* expression) : Number(std::string(Name(expression).text())) {}
  template <Hook Callable>
  Number(Callable measure) : part_(Callback<double>(std::move(measure))) {}

  [[nodiscard]] bool empty() const noexcept {
    const auto* text = std::get_if<std::string>(&part_);
    return text != nullptr && text->empty();
  }
  [[nodiscard]] const Part& part() const noexcept { return part_; }

 private:
  Part part_;
};

/// An action: statements such as `"ammo -= 1; shoot()"`, or any Hook.
/// Only statements can run in a Crowd.
class Action {
 public:
  using Part = std::variant<std::string, Callback<void>>;

  /// Does nothing.
  Action() = default;
  Action(std::string statements) : part_(std::move(statements)) {}
  Action(const char* statements) : Action(std::string(Name(statements).text())) {}
  template <Hook Callable>
  Action(Callable act) : part_(Callback<void>(std::move(act))) {}

  [[nodiscard]] const Part& part() const noexcept { return part_; }

 private:
  Part part_;
};

}  // namespace fsm
