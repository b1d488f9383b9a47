// What a catalog says about constants and symbols.
#include <fsm/catalog.hpp>

#include "definition/definition.hpp"
#include "definition/lookup.hpp"
#include "expression/printer.hpp"
#include "support/ids.hpp"

namespace fsm {

using detail::Constant;
using detail::Expression;
using detail::index_of;
using detail::Op;

namespace {

Expression literal(const detail::Symbols& symbols, VariableType type, double value) {
  if (type == VariableType::symbol) return {.op = Op::symbol, .name = symbols.text_of(value)};
  return {.number = value, .is_boolean = type == VariableType::boolean};
}

std::string text_of(const detail::Symbols& symbols, const Constant& constant) {
  if (!constant.table) return to_text(literal(symbols, constant.type, constant.number));
  Expression table{.op = constant.table->is_list ? Op::list : Op::table};
  for (const std::int32_t key : constant.table->keys) {
    if (table.op == Op::table)
      table.operands.push_back(literal(symbols, VariableType::symbol, key));
    table.operands.push_back(literal(symbols, constant.type, constant.table->at(key)));
  }
  return to_text(table);
}

}  // namespace

ConstantName Catalog::constant_name(const ConstantRef& constant) const {
  return look_up(definition().constant_names(), "constant", constant);
}

SymbolName Catalog::symbol_name(const SymbolRef& symbol) const {
  return look_up(definition().symbols().names(), "symbol", symbol);
}

SymbolName Catalog::symbol_in(double data) const noexcept {
  return definition().symbols().in_data(data);
}

ConstantInfo Catalog::constant_info(const ConstantRef& constant) const {
  const ConstantName name = constant_name(constant);
  const Constant& value = definition().constants()[index_of(name.id())].settled;
  ConstantInfo info{name, value.type, ConstantKind::single, value.number};
  info.text = text_of(definition().symbols(), value);
  if (!value.table) return info;
  info.kind = value.table->is_list ? ConstantKind::list : ConstantKind::table;
  for (const std::int32_t key : value.table->keys)
    info.entries.push_back({key, value.table->at(key)});
  return info;
}

std::vector<ConstantName> Catalog::constants() const {
  return detail::all_of<ConstantId>(definition().constant_names());
}

std::vector<SymbolName> Catalog::symbols() const {
  return detail::all_of<SymbolId>(definition().symbols().names());
}

}  // namespace fsm
