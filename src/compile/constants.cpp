#include "compile/constants.hpp"

#include <fmt/format.h>
#include <fsm/limits.hpp>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "compile/expression_linker.hpp"
#include "expression/arithmetic.hpp"
#include "expression/parser.hpp"
#include "support/fail.hpp"
#include "support/float_mode.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

class ConstantSettler {
 public:
  ConstantSettler(Definition& definition, Findings& findings, std::size_t first)
      : definition_(definition),
        findings_(findings),
        linker_(definition, *scratch_, findings),
        first_(first),
        stages_(definition.constants().size() - first) {}

  /// Each after those that it uses. A chain of them can be too long for recursion.
  void run() {
    for (std::size_t next = first_; next < definition_.constants().size(); ++next) {
      pending_.push_back(next);
      while (!pending_.empty()) advance(pending_.back());
    }
  }

 private:
  enum class Stage : std::uint8_t { unseen, open, circular, settled };

  void advance(std::size_t index) {
    const ConstantDef& constant = definition_.constants()[index];
    Stage& stage = stages_[index - first_];
    if (stage == Stage::unseen) {
      stage = Stage::open;
      if (!put_uses_first(constant.value.tree)) stage = Stage::circular;
      return;
    }
    if (stage == Stage::circular) report(constant, "it depends on itself");
    if (stage == Stage::open) definition_.settle_constant(index, value_of(constant));
    stage = Stage::settled;
    pending_.pop_back();
  }

  /// False if one of them is waiting for the constant whose expression this is.
  bool put_uses_first(const Expression& expression) {
    if (expression.op != Op::variable) {
      return std::ranges::all_of(
          expression.operands, [&](const Expression& operand) { return put_uses_first(operand); });
    }
    const std::int32_t used = definition_.constant_names().find(expression.name).id;
    if (used < 0 || index_of(used) < first_) return true;
    const Stage stage = stages_[index_of(used) - first_];
    if (stage == Stage::unseen) pending_.push_back(index_of(used));
    return stage == Stage::unseen || stage == Stage::settled;
  }

  Constant value_of(const ConstantDef& constant) {
    const Expression& tree = constant.value.tree;
    if (tree.op == Op::table || tree.op == Op::list) return table_of(constant);
    const ConstantDef* other =
        tree.op == Op::variable ? definition_.find_constant(tree.name) : nullptr;
    if (other != nullptr && other->settled.table) return other->settled;
    return scalar_of(tree, constant);
  }

  Constant scalar_of(const Expression& expression, const ConstantDef& constant) {
    const std::size_t errors = findings_.count();
    const Site site{.line = line_of(constant), .name = &constant.name};
    const Operation result = scratch_->operations[linker_.link(expression, site)];
    scratch_->operations.clear();
    if (findings_.count() > errors) return {};
    if (result.op != Op::number) {
      report(constant, "it can use only numbers, symbols, Math and other constants");
      return {};
    }
    if (constant.type == VariableType::number) {
      const VariableType other = result.is_boolean ? VariableType::boolean : VariableType::number;
      return {result.is_symbol ? VariableType::symbol : other, result.number};
    }
    const std::optional<double> stored = stored_as(constant.type, result.number);
    if (stored && result.is_symbol == (constant.type == VariableType::symbol)) {
      return {constant.type, *stored};
    }
    report(constant, "its type cannot hold this value");
    return {};
  }

  Constant table_of(const ConstantDef& constant) {
    const std::vector<Expression>& parts = constant.value.tree.operands;
    auto table = std::make_shared<Table>();
    table->is_list = constant.value.tree.op == Op::list;
    std::vector<Constant> values;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      table->keys.push_back(table->is_list
                                ? static_cast<std::int32_t>(i)
                                : definition_.symbols().names().find(parts[i++].name).id);
      values.push_back(scalar_of(parts[i], constant));
    }
    if (values.empty()) return {constant.type, 0, std::move(table)};

    const auto [lowest, highest] = std::ranges::minmax(table->keys);
    const std::size_t span = index_of(highest - lowest) + 1;
    if ((cells_ += span) > limits::table_cells) {
      report(constant, fmt::format("the tables have more than {} cells", limits::table_cells));
      return {values.front().type, 0, std::make_shared<Table>(Table{table->is_list})};
    }
    table->first = lowest;
    table->cells.assign(span + 1, Table::missing);
    for (std::size_t i = 0; i < values.size(); ++i)
      table->cells[index_of(table->keys[i] - lowest)] = values[i].number;
    return {common_type(values, constant), 0, std::move(table)};
  }

  VariableType common_type(const std::vector<Constant>& values, const ConstantDef& constant) {
    const VariableType first = values.front().type;
    const auto count = [&](VariableType type) {
      return static_cast<std::size_t>(std::ranges::count(values, type, &Constant::type));
    };
    if (count(first) == values.size()) return first;
    if (count(VariableType::symbol) > 0) report(constant, "a table cannot mix symbols and numbers");
    return VariableType::number;
  }

  static int line_of(const ConstantDef& constant) {
    return constant.value.line > 0 ? constant.value.line : constant.line;
  }

  void report(const ConstantDef& constant, std::string_view cause) {
    findings_.add(line_of(constant),
                  [&] { return fmt::format("the value of {}: {}", quote(constant.name), cause); });
  }

  Definition& definition_;
  Findings& findings_;
  std::unique_ptr<CompiledChart> scratch_ = std::make_unique<CompiledChart>();
  ExpressionLinker linker_;
  std::size_t first_;
  std::vector<Stage> stages_;  // From `first_` on.
  std::vector<std::size_t> pending_;
  std::size_t cells_ = 0;
};

}  // namespace

void settle_constants(Definition& definition, Findings& findings, std::size_t first) {
  if (first < definition.constants().size()) ConstantSettler(definition, findings, first).run();
}

void add_constant(Definition& definition, std::string_view name, std::string_view expression) {
  const FloatScope standard;
  Allowance allowance;
  ConstantDef constant{.name = std::string(name)};
  try {
    constant.value = parse_expression(expression, 0, allowance);
  } catch (const SyntaxError& error) {
    fail(ErrorCode::bad_chart, "the value of {}: {}", quote(name), error.what());
  }
  definition.atomically([&] {
    definition.add_constant(std::move(constant));
    Findings findings(definition.sources(), {});
    settle_constants(definition, findings, definition.constants().size() - 1);
    findings.throw_if_any();
  });
}

}  // namespace fsm::detail
