// Resolves the names in expressions, keeps symbols and numbers apart, and works out what is
// constant.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "compile/findings.hpp"

namespace fsm::detail {

/// Where an expression or a statement is written.
struct Site {
  Node owner = root;  ///< The state whose `_time` it reads.
  int line = 0;
  const std::string* name = nullptr;  ///< Of the constant or variable whose value it is.
};

/// Appends to the chart's operations and notes what they need. A state's time is linked to its
/// node, which laying out the timers later replaces. The constants must be settled.
class ExpressionLinker {
 public:
  ExpressionLinker(const Definition& definition, CompiledChart& chart, Findings& findings);

  /// A number or a symbol; Operation::is_symbol tells.
  [[nodiscard]] Expr link(const Expression& expression, Site site);
  [[nodiscard]] Expr link_number(const Expression& expression, Site site);
  [[nodiscard]] Expr link_symbol(const Expression& expression, Site site);
  /// Reports what only shows once all is linked.
  void finish();

  /// What `var` has declared in the blocks that are being linked, the outermost first.
  struct Local {
    std::string_view name;
    bool is_symbol = false;
    bool is_boolean = false;
  };
  std::vector<Local> locals;
  /// Null unless one is in scope.
  [[nodiscard]] Local* find_local(std::string_view name) noexcept;
  [[nodiscard]] VariableId id_of(const Local& local) const noexcept;

  /// These report a name that is unknown.
  std::uint32_t find_variable(const std::string& name, Site site);
  std::uint32_t find_call(const std::string& name, bool is_guard, Site site);

  template <class Cause>
  void report(Site site, const Cause& cause) {
    const auto subject = [&] { return describe(site); };
    findings_.add(site.line, subject, cause);
  }

 private:
  /// A variable that is compared with a symbol which the chart never gives to anything.
  struct Doubt {
    std::uint32_t variable;
    std::size_t symbol;
    Site site;
  };

  Expr link_name(const std::string& name, Site site);
  Expr link_lookup(const Expression& lookup, Site site);
  Expr link_operator(const Expression& expression, Site site);
  void check_operands(const Expression& written, Operation& operation, Site site);
  void require_number(const Expression& written, Expr linked, Site site);
  void require_symbol(const Expression& written, Expr linked, Site site);
  void note_doubt(const Operation& comparison, Site site);
  void round_literals(const Expression& written, const Operation& comparison);
  [[nodiscard]] bool is_boolean(const Operation& operation) const;
  std::uint32_t find_state(const std::string& name, Site site);
  std::uint32_t place_of(const TableUse& table);
  Expr add_value(VariableType type, double number, Site site);
  /// Stands in for what was reported, and fits anywhere.
  Expr add_mistake();
  [[nodiscard]] std::string describe(Site site) const;

  const Definition& definition_;
  CompiledChart& chart_;
  Findings& findings_;
  std::vector<bool> is_called_;  // Twice per call name: as an action, as a guard.
  std::map<std::pair<std::size_t, bool>, std::uint32_t> table_places_;
  std::map<std::uint32_t, std::size_t> keyed_;  // From a variable to a table that it is the key of.
  std::vector<Doubt> doubts_;
};

}  // namespace fsm::detail
