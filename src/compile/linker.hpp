// Resolves the names in statements, and in the expressions of states and transitions.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "compile/expression_linker.hpp"
#include "compile/findings.hpp"

namespace fsm::detail {

/// Settles the constants of the chart's definition, and appends to its operations.
class Linker {
 public:
  Linker(const Definition& definition, CompiledChart& chart, Findings& findings);

  /// A number. `owner` is the state whose `_time` it reads.
  [[nodiscard]] Expr link(const Formula& formula, Node owner);
  [[nodiscard]] Expr link(const std::optional<Formula>& formula, Node owner);
  [[nodiscard]] Routine link(const Block& block, Node owner);
  [[nodiscard]] std::vector<Routine> link(const std::vector<Block>& blocks, Node owner);
  /// A number or a symbol, as for a log or an event; `evaluate_data` gives it in the host's form.
  [[nodiscard]] Expr link_data(const Formula& formula, Node owner);
  /// For a delay in seconds that was linked: how long it is, if it is made of constants. It then
  /// counts as a fixed delay, which a reload retunes.
  [[nodiscard]] std::optional<Ticks> constant_delay(const std::optional<Formula>& formula,
                                                    Expr linked, Node owner);
  void link_initial_values();
  /// Once all is linked.
  void finish() { expressions_.finish(); }

 private:
  Command link(const Statement& statement, Node owner);
  Command::Assign link(const Assign& assign, Site site);
  Command::Call link(const Call& call, Site site);
  Command::HostEvent link_to_host(const Send& send, Site site);
  Command::Keep link_local(const Assign& assign, Site site);
  void declare(const std::string& name, Expr value, Site site);
  Command::Send link(const Send& send, Node owner);
  Expr link_initial_value(std::size_t variable);
  void add_shared(std::size_t variable);
  void check_initial_value(const Expression& expression, std::size_t variable);

  const Definition& definition_;
  CompiledChart& chart_;
  Findings& findings_;
  ExpressionLinker expressions_;
  std::uint32_t depth_ = 0;  // Of the block that is being linked.
};

}  // namespace fsm::detail
