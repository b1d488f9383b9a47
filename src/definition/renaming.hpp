#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "definition/definition.hpp"
#include "expression/allowance.hpp"

namespace fsm::detail {

/// Turns copies of what a part holds into what one use of it holds. It changes them in place, so a
/// field needs a line here only if it has a name, a line or an expression.
class Renaming {
 public:
  /// `state` holds the part, and `locations` are the variables that are its user's. The allowance
  /// pays for each copy.
  Renaming(std::string state, Locations locations, Sources::Shift shift, Allowance& allowance);

  /// The part's machine becomes the state that holds it.
  void apply(StateDef& state) const;
  void apply(TransitionDef& transition) const;
  void apply(VariableDef& variable) const;
  void apply(ConstantDef& constant) const;
  void rename_event(std::string& event) const;

 private:
  void apply(Expression& expression) const;
  void apply(Formula& formula) const;
  void apply(Statement& statement) const;
  void apply(Send& send) const;
  template <class Item>
  void apply(std::optional<Item>& item) const;
  template <class Item>
  void apply(std::vector<Item>& items) const;

  void rename_state(std::string& name) const;
  void rename_states(std::vector<std::string>& names) const;
  void rename_variable(std::string& name) const;
  void rename_descriptors(std::string& descriptors) const;
  void rename_send_id(std::string& id) const;
  void pay_for(std::string_view text) const;

  std::string state_;
  Locations locations_;
  Sources::Shift shift_;
  Allowance& allowance_;
};

}  // namespace fsm::detail
