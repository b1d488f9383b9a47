#include "inspect/symbol_slips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "support/text.hpp"

namespace fsm::detail {
namespace {

using Found = std::vector<std::pair<int, std::string>>;

constexpr std::size_t most_suggestions = 100;
constexpr std::size_t most_keys = 1'000'000;

void find_misspelt(const CompiledChart& chart, Found& found) {
  const Symbols& symbols = chart.definition.symbols();
  std::vector<std::string_view> given;
  for (std::size_t id = 0; id < symbols.size(); ++id) {
    if (symbols.is_given(id)) given.push_back(symbols.names()[id].text);
  }
  std::set<SymbolId> seen;
  for (const Operation& operation : chart.operations) {
    if (operation.op != Op::number || !operation.is_symbol) continue;
    const SymbolName symbol = symbols.with_id(operation.number);
    if (symbols.is_given(index_of(symbol.id())) || !seen.insert(symbol.id()).second) continue;
    if (seen.size() > most_suggestions) return;
    const std::string nearest = suggest(symbol.text(), given);
    if (nearest.empty()) continue;
    found.emplace_back(operation.line,
                       fmt::format("symbol {} is compared with, but never stored or declared{}",
                                   quote(symbol.text()), nearest));
  }
}

/// How the chart uses one variable that holds symbols.
struct KeyUses {
  std::map<std::size_t, const Operation*> lookups;  ///< By constant, those that have no default.
  std::set<double> compared;  ///< With these symbols, so it may avoid looking them up.
};

std::map<std::uint32_t, KeyUses> find_key_uses(const CompiledChart& chart) {
  std::set<const Operation*> defaulted;
  for (const Operation& operation : chart.operations) {
    if (operation.op == Op::logical_or) defaulted.insert(&chart.operations[operation.operands[0]]);
  }
  std::map<std::uint32_t, KeyUses> uses;
  for (const Operation& operation : chart.operations) {
    const bool compares = operation.op == Op::equal || operation.op == Op::not_equal;
    if (!compares && (operation.op != Op::lookup || defaulted.contains(&operation))) continue;
    const Operation* key = &chart.operations[operation.operands[0]];
    const Operation* other = compares ? &chart.operations[operation.operands[1]] : key;
    if (key->op != Op::variable) std::swap(key, other);
    if (key->op != Op::variable || !key->is_symbol) continue;
    if (!compares) {
      uses[key->subject].lookups.emplace(chart.tables[operation.subject].constant, &operation);
    } else if (other->op == Op::number) {
      uses[key->subject].compared.insert(other->number);
    }
  }
  return uses;
}

/// Tables that one variable is the key of should have the same keys.
void find_missing_entries(const CompiledChart& chart, Found& found) {
  const Definition& definition = chart.definition;
  std::size_t looked_at = 0;
  for (const auto& entry : find_key_uses(chart)) {
    const KeyUses& uses = entry.second;
    for (const auto& [own, lookup] : uses.lookups) {
      const ConstantDef& table = definition.constants()[own];
      const auto is_missing = [&](std::int32_t key) {
        return std::isnan(table.settled.table->at(key)) && !uses.compared.contains(key);
      };
      for (const auto& other : uses.lookups) {
        const ConstantDef& model = definition.constants()[other.first];
        const std::vector<std::int32_t>& keys = model.settled.table->keys;
        if ((looked_at += 1 + keys.size()) > most_keys) return;
        const auto missing = std::ranges::find_if(keys, is_missing);
        if (missing == keys.end()) continue;
        found.emplace_back(
            lookup->line,
            fmt::format(
                "table {} has no entry for {}, though {} has; add one, or a default with ||",
                quote(table.name), quote(definition.symbols().text_of(*missing)),
                quote(model.name)));
        break;
      }
    }
  }
}

}  // namespace

Found find_symbol_slips(const CompiledChart& chart) {
  Found found;
  if (chart.definition.symbols().size() == 0) return found;
  find_misspelt(chart, found);
  find_missing_entries(chart, found);
  return found;
}

}  // namespace fsm::detail
