#pragma once

#include <fsm/options.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "chart/compiled_chart.hpp"
#include "machine/call_table.hpp"

namespace fsm::detail {

/// All that decides what one edit does to a definition, as bytes. Callables only leave a mark.
class EditKey {
 public:
  enum class Kind : std::uint8_t {
    add_state,
    remove_state,
    set_initial,
    add_transition,
    add_own_transitions,
    remove_transition,
    add_event,
    add_variable,
    mount,
    add_symbol_variable,
    add_constant,
    add_symbol,
  };
  struct Unnamed {
    const Callable* callable;
    CallKind kind;
  };

  template <class... Parts>
  explicit EditKey(Kind kind, const Parts&... parts) {  // NOLINT(*-member-init)
    add(kind);
    (add(parts), ...);
  }

  /// False if the edit is too large to be remembered, or is going to fail.
  [[nodiscard]] bool is_whole() const noexcept { return is_whole_; }
  [[nodiscard]] std::string_view bytes() const noexcept { return {bytes_.data(), size_}; }
  /// About the bytes that the edit adds to a definition.
  [[nodiscard]] std::size_t weight() const noexcept { return 400 + 16 * size_ + mounted_weight_; }
  /// In the order in which translation.hpp names them.
  [[nodiscard]] std::span<const Unnamed> callables() const noexcept {
    return std::span(callables_).first(callable_count_);
  }

 private:
  void add_bytes(const void* bytes, std::size_t count) noexcept;
  template <class Number>
  requires(std::is_arithmetic_v<Number> ||
           std::is_enum_v<Number>) void add(Number number) noexcept {
    add_bytes(&number, sizeof number);
  }
  void add(std::string_view text) noexcept;
  void add(const std::string& text) noexcept { add(std::string_view(text)); }
  void add(const Labels& labels) noexcept;
  template <class Result, class... Numbers>
  void add(const std::variant<std::string, Callback<Result>, Numbers...>& part) noexcept;
  void add(const Condition& condition) noexcept;
  void add(const StateOptions& options) noexcept;
  void add(const Transition& transition) noexcept;
  void add(std::span<const Transition> transitions) noexcept;
  void add(const CompiledChart& part) noexcept;
  void add(std::span<const Param> params) noexcept;

  std::size_t mounted_weight_ = 0;
  std::size_t size_ = 0;
  std::size_t callable_count_ = 0;
  bool is_whole_ = true;
  std::array<Unnamed, 32> callables_;
  std::array<char, 2048> bytes_;
};

}  // namespace fsm::detail
