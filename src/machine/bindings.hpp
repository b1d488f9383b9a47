#pragma once

#include <fsm/condition.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "machine/edit_key.hpp"

namespace fsm::detail {

class Machine;

/// What `name()` means in one machine. It fills the machine's CallTable, keeps what is bound to
/// names that the machine does not call yet, and makes up names for callables that have none.
class Bindings {
 public:
  Bindings(Machine& machine, std::uint32_t made_up_names) noexcept
      : machine_(machine), made_up_names_(made_up_names) {}

  /// What it replaces is freed when the machine next tidies up.
  void bind(std::string_view name, CallKind kind, Callable callable);
  /// Binds a callable that was given in place of text, and returns the text that calls it.
  [[nodiscard]] std::string bind_unnamed(CallKind kind, Callable callable);
  [[nodiscard]] static std::string made_up_name(std::uint32_t number);

  /// After an edit, which gave the definition its call names from `first` on, `settle` moves what
  /// was bound to those into the CallTable. `make_room` must come before.
  void make_room(const Definition& edited);
  void settle(const Definition& edited, std::size_t first) noexcept;
  /// Both, for an edit that another machine has translated, and in which `callables` got `ids`.
  /// It changes nothing if it throws.
  void follow(const Definition& edited, std::size_t first,
              std::span<const EditKey::Unnamed> callables, std::span<const ActionId> ids);

  /// Throws Error if the chart calls a made-up name, which means something else in each machine.
  static void check_all_are_named(const CompiledChart& chart);
  [[noreturn]] void throw_unbound(const CompiledChart& chart, const HostCall& call) const;

  /// An edit has removed something, or failed.
  void expect_abandoned() noexcept { may_have_abandoned_ = true; }
  /// Frees the unnamed callables that the chart does not call. None may be running.
  void drop_uncalled(const CompiledChart& chart);
  /// For a machine that is edited again and again without a step: now and then, frees the unnamed
  /// callables that neither its chart nor its draft calls.
  void drop_abandoned(const CompiledChart& chart, const Definition& draft);

  [[nodiscard]] std::uint32_t made_up_names() const noexcept { return made_up_names_; }
  /// Whether the names that it makes up simply go on counting.
  [[nodiscard]] bool only_counts() const noexcept { return free_.empty() && skipped_.empty(); }
  [[nodiscard]] bool has_early() const noexcept { return !early_.empty(); }

 private:
  [[nodiscard]] bool is_made_up(std::string_view name) const noexcept;
  /// `is_called` is by ActionId.
  void drop_unnamed_except(const NameTable& call_names, const std::vector<bool>& is_called);

  Machine& machine_;
  /// Bound before any edit called them; by CallKind.
  std::map<std::string, std::array<Callable, 2>, std::less<>> early_;
  std::array<bool, 2> had_early_{};
  bool may_have_abandoned_ = false;
  std::uint32_t made_up_names_;
  std::uint32_t names_kept_ = 0;  // Made-up ones in use after the last were dropped.
  // The numbers of made-up names.
  std::vector<std::uint32_t> free_;
  std::vector<std::uint32_t> skipped_;  // Ascending. The definition had them already.
};

}  // namespace fsm::detail
