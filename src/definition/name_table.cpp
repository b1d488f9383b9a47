#include "definition/name_table.hpp"

#include <algorithm>
#include <utility>

namespace fsm::detail {

const Symbol& NameTable::intern(const Name& name) {
  if (const Symbol& known = find(name); known.id >= 0) return known;

  auto entry = std::make_shared<Entry>();
  entry->storage = name.text();
  entry->id = static_cast<std::int32_t>(entries_.size());
  entry->hash = name.hash();
  entry->text = entry->storage;
  if (4 * entries_.size() >= slots_.size()) {
    slots_.resize(std::max<std::size_t>(16, 2 * slots_.size()));
    reindex();
  }
  entries_.push_back(std::move(entry));
  index(*entries_.back());
  return *entries_.back();
}

void NameTable::truncate(std::size_t count) noexcept {
  // Entries are always indexed in the order of their ids, so no probe passes over the last one.
  for (; entries_.size() > count; entries_.pop_back()) {
    const Symbol* last = entries_.back().get();
    std::size_t i = last->hash & (slots_.size() - 1);
    while (slots_[i] != last) i = (i + 1) & (slots_.size() - 1);
    slots_[i] = nullptr;
  }
}

std::vector<std::string_view> NameTable::texts() const {
  std::vector<std::string_view> texts;
  texts.reserve(entries_.size());
  for (const auto& entry : entries_) texts.push_back(entry->text);
  return texts;
}

void NameTable::index(const Symbol& symbol) noexcept {
  std::size_t i = symbol.hash & (slots_.size() - 1);
  while (slots_[i] != nullptr) i = (i + 1) & (slots_.size() - 1);
  slots_[i] = &symbol;
}

void NameTable::reindex() noexcept {
  std::fill(slots_.begin(), slots_.end(), nullptr);
  for (const auto& entry : entries_) index(*entry);
}

}  // namespace fsm::detail
