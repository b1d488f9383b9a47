#pragma once

#include <fsm/name.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace fsm::detail {

/// Gives names the ids 0, 1, 2... Copies share their symbols, so a symbol stays valid when a
/// machine moves on to an edited chart.
class NameTable {
 public:
  /// `no_symbol` if the name is not here.
  [[nodiscard]] const Symbol& find(const Name& name) const noexcept {
    if (slots_.empty()) return no_symbol;
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t i = name.hash() & mask; slots_[i] != nullptr; i = (i + 1) & mask) {
      if (slots_[i]->hash == name.hash() && slots_[i]->text == name.text()) return *slots_[i];
    }
    return no_symbol;
  }

  const Symbol& intern(const Name& name);
  /// Forgets the names that were added after there were `count`.
  void truncate(std::size_t count) noexcept;

  [[nodiscard]] const Symbol& operator[](std::size_t id) const noexcept { return *entries_[id]; }
  [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
  [[nodiscard]] std::vector<std::string_view> texts() const;

 private:
  struct Entry : Symbol {
    std::string storage;
  };

  void index(const Symbol& symbol) noexcept;
  void reindex() noexcept;

  std::vector<std::shared_ptr<const Entry>> entries_;
  std::vector<const Symbol*> slots_;  // Open addressing, at most a quarter full.
};

}  // namespace fsm::detail
