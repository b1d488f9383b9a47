#include "definition/lookup.hpp"

#include <utility>
#include <vector>

#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {

std::string unknown_name(std::string_view kind, std::string_view name, const NameTable& known) {
  if (kind == "event" && name == polled_descriptor) {
    return fmt::format("{} is built in: only update offers it", quote(name));
  }
  return fmt::format("unknown {} {}{}", kind, quote(name), suggest(name, known.texts()));
}

std::string unknown_variable(const Definition& definition, std::string_view name) {
  if (definition.find_constant(name) != nullptr) {
    return fmt::format("{} is a constant, and cannot be assigned", quote(name));
  }
  const std::string_view own = name.substr(name.rfind('/') + 1);
  if (own != name &&
      (definition.variable_names().find(own).id >= 0 || definition.find_constant(own) != nullptr)) {
    return fmt::format(
        "unknown variable {}; a part does not see its user's {}: declare it in the part, and give "
        "it a location",
        quote(name), quote(own));
  }
  if (definition.find_state(name) != StateId::none) {
    return fmt::format(
        "unknown variable {0}, which is a state; write In('{1}') to ask whether it is active, or "
        "`{1}/name` for a variable of its part",
        quote(name), name);
  }
  std::vector<std::string_view> known = definition.variable_names().texts();
  for (const ConstantDef& constant : definition.constants()) known.push_back(constant.name);
  return fmt::format("unknown variable {}{}", quote(name), suggest(name, known));
}

std::string no_entry(const Definition& definition, const ConstantDef& table, double key) {
  const std::vector<std::int32_t>& keys = table.settled.table->keys;
  if (table.settled.table->is_list) {
    return fmt::format("the table {} has no entry {}; it has {}, counted from 0", quote(table.name),
                       format_number(key), keys.size());
  }
  const Symbols& symbols = definition.symbols();
  std::vector<std::string_view> known;
  known.reserve(keys.size());
  for (const std::int32_t id : keys) known.push_back(symbols.names()[index_of(id)].text);
  const std::string name = symbols.text_of(key);
  return fmt::format("unknown symbol {} for the table {}{}", quote(name), quote(table.name),
                     suggest(name, known));
}

const Constant* single_constant(const Definition& definition, const VariableRef& name) {
  const ConstantDef* found = name.is_id() ? nullptr : definition.find_constant(name.name());
  if (found != nullptr && found->settled.table) {
    fail(ErrorCode::invalid_argument, "{} is a table; constant_info gives its entries",
         quote(found->name));
  }
  return found != nullptr ? &found->settled : nullptr;
}

void throw_no_variable(const Definition& definition, std::string_view name) {
  throw Error(ErrorCode::unknown_name, unknown_variable(definition, name));
}

SymbolName symbol_held(const Definition& definition, const VariableRef& name, double value) {
  const Constant* constant = single_constant(definition, name);
  const VariableName variable =
      constant != nullptr ? VariableName() : look_up_variable(definition, name);
  const VariableType type =
      constant != nullptr ? constant->type : definition.variables()[index_of(variable.id())].type;
  if (type != VariableType::symbol) {
    fail(ErrorCode::invalid_argument, "{} holds a number, not a symbol",
         quote(variable ? variable.text() : name.name().text()));
  }
  return definition.symbols().with_id(value);
}

double symbol_for(const Definition& definition, const VariableRef& variable,
                  const SymbolRef& symbol) {
  const NameTable& symbols = definition.symbols().names();
  const VariableName name = look_up_variable(definition, variable);
  (void)symbol_held(definition, name.id(), 0);
  if (!symbol.is_id() && symbols.find(symbol.name()).id < 0) {
    fail(ErrorCode::unknown_name, "variable {}: {}", quote(name.text()),
         unknown_name("symbol", symbol.name().text(), symbols));
  }
  return static_cast<double>(look_up(symbols, "symbol", symbol).id());
}

void throw_bad_id(std::string_view kind, std::int32_t id, const NameTable& known) {
  fail(ErrorCode::invalid_argument, "{} id {} is out of range: the chart has {}", kind, id,
       known.id_count());
}

void throw_unknown_name(std::string_view kind, std::string_view name, const NameTable& known) {
  throw Error(ErrorCode::unknown_name, unknown_name(kind, name, known));
}

void throw_no_state(const Definition& definition, const StateRef& state) {
  if (!state.is_id())
    throw Error(ErrorCode::unknown_name, definition.unknown_state(state.name().text()));
  fail(ErrorCode::unknown_name, "state {} was removed or never added",
       quote(look_up(definition.state_names(), "state", state).text()));
}

bool is_new_event(const Definition& definition, const NameTable& known, const EventRef& event) {
  if (event.is_id() || known.find(event.name()).id >= 0) return false;
  if (!event.name().is_enum_member() && !definition.matches(event.name().text())) return false;
  check_event_name(event.name().text());
  return true;
}

void EventNames::fork(const Definition& definition) {
  if (grown_) return;
  auto forked = std::make_unique<NameTable>(definition.event_names());
  forked->fork_ids();
  grown_ = std::move(forked);
}

EventName EventNames::add(const Definition& definition, const Name& name) {
  if (!grown_) grown_ = std::make_unique<NameTable>(definition.event_names());
  return EventName(add_event_name(*grown_, name));
}

void EventNames::move_to(Definition& definition) noexcept {
  if (grown_) definition.adopt_event_names(std::move(*grown_));
  grown_.reset();
}

}  // namespace fsm::detail
