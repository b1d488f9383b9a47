#include "definition/symbols.hpp"

#include <fsm/event.hpp>
#include <fsm/limits.hpp>
#include <fsm/values.hpp>

#include <cmath>

#include "support/fail.hpp"
#include "support/ids.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

void check_symbol_name(std::string_view name) {
  if (name.empty()) fail(ErrorCode::invalid_argument, "a symbol needs a name, such as 'none'");
  if (name.size() > limits::name_size) {
    fail(ErrorCode::limit, "the symbol {} is longer than {} bytes", quote(name), limits::name_size);
  }
  if (name == unlisted_member || name.find('\0') != std::string_view::npos) {
    fail(ErrorCode::invalid_argument, "{} cannot be a symbol", quote(name));
  }
}

}  // namespace

SymbolId Symbols::add(const Name& name, bool is_given) {
  if (const std::int32_t known = names_.find(name).id; known >= 0) {
    entries_[index_of(known)].is_given |= is_given;
    return SymbolId{known};
  }
  check_symbol_name(name.text());
  const std::size_t id = size();
  if (id >= limits::symbols) {
    fail(ErrorCode::limit, "a chart can have at most {} symbols", limits::symbols);
  }
  const double data = symbol(name);
  if (const SymbolName twin = in_data(data)) {
    fail(ErrorCode::invalid_argument, "events could not tell the symbols {} and {} apart",
         quote(twin.text()), quote(name.text()));
  }
  try {
    entries_.push_back({data, is_given});
    ids_.emplace(data, id);
    return SymbolId{names_.intern(name).id};
  } catch (...) {
    truncate(id);
    throw;
  }
}

void Symbols::truncate(std::size_t count) noexcept {
  for (; entries_.size() > count; entries_.pop_back()) ids_.erase(entries_.back().data);
  names_.truncate(count);
}

SymbolName Symbols::with_id(double id) const noexcept {
  const bool is_id = id >= 0 && id < static_cast<double>(size()) && std::floor(id) == id;
  return is_id ? SymbolName(names_[static_cast<std::size_t>(id)]) : SymbolName();
}

std::string Symbols::text_of(double id) const {
  const SymbolName name = with_id(id);
  return name ? std::string(name.text()) : format_number(id);
}

double Symbols::as_data(double id) const noexcept {
  const SymbolName name = with_id(id);
  return name ? entries_[index_of(name.id())].data : EventData::missing;
}

SymbolName Symbols::in_data(double data) const noexcept {
  const auto found = std::isnan(data) ? ids_.end() : ids_.find(data);
  return found != ids_.end() ? SymbolName(names_[found->second]) : SymbolName();
}

double Symbols::id_in(double data) const noexcept {
  SymbolName name = with_id(data);
  if (!name) name = in_data(data);
  return name ? static_cast<double>(name.id()) : EventData::missing;
}

}  // namespace fsm::detail
