#pragma once

#include <fsm/type_key.hpp>

#include <vector>

#include "support/error_outlet.hpp"

namespace fsm::detail {

/// What a machine keeps for a C++ host, beside its hooks.
struct HostTies {
  [[nodiscard]] bool is_empty() const noexcept {
    return owner == nullptr && classes.empty() && !errors.has_listener();
  }

  void* owner = nullptr;
  TypeKey owner_type = TypeKey::none;
  /// Of the state objects, by state id. Only a host without RTTI notes them.
  std::vector<TypeKey> classes;
  ErrorOutlet errors;
};

/// For the machines that have none.
extern const HostTies no_ties;

}  // namespace fsm::detail
