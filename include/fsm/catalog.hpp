// Looking up and listing what a chart, a machine or a crowd is made of.
#pragma once

#include <fsm/export.h>
#include <fsm/name.hpp>
#include <fsm/options.hpp>
#include <fsm/values.hpp>

#include <optional>
#include <string>
#include <vector>

namespace fsm {

namespace detail {
struct Access;
class Definition;
class NameTable;
}  // namespace detail

struct StateInfo {
  StateName name;
  StateName parent;  ///< Empty at the top level.
  StateKind kind = StateKind::normal;
  std::vector<StateName> children;  ///< In document order, histories included.
  std::vector<StateName> initial;   ///< Empty unless it was named.
  Choose choose = Choose::initial;
  std::string score{};
  std::vector<std::string> defer{};
  std::vector<std::string> tags{};
};

struct TransitionInfo {
  TransitionId id = TransitionId::none;
  StateName from;  ///< Empty for the machine's own.
  std::vector<StateName> to;
  std::string on;    ///< Event descriptors, separated by spaces.
  std::string when;  ///< The guard; a callable appears as a call to a made-up name.
  std::optional<Seconds> after;
  std::string after_expr;
  std::string every;  ///< In seconds, as an expression.
  std::string rate;
  bool polled = false;
  bool always = false;
  bool any = false;
  bool reenter = false;
  bool force = false;
  bool internal = false;
  bool push = false;
  bool pop = false;
};

struct VariableInfo {
  VariableName name;
  VariableType type = VariableType::number;
  bool is_shared = false;  ///< A crowd has one value for all, and only the host sets it.
};

/// The base of Chart, FSMSystem and Crowd. A look-up throws Error for an unknown name, suggesting
/// the nearest one, and for an id out of range.
class FSM_API Catalog {
 public:
  [[nodiscard]] StateName state_name(const StateRef& state) const;
  /// A machine or a crowd also accepts, and from then on knows, an enum member and a name that only
  /// a prefix or a wildcard matches.
  [[nodiscard]] virtual EventName event_name(const EventRef& event) const;
  [[nodiscard]] VariableName variable_name(const VariableRef& variable) const;
  /// Of a guard or an action that the chart calls as `name()`.
  [[nodiscard]] ActionName action_name(const ActionRef& action) const;
  [[nodiscard]] ConstantName constant_name(const ConstantRef& constant) const;
  [[nodiscard]] SymbolName symbol_name(const SymbolRef& symbol) const;
  /// The symbol that a number of an event or a call stands for; empty if it is an ordinary number.
  [[nodiscard]] SymbolName symbol_in(double data) const noexcept;

  /// What the part that is in the state `part` calls `name`: `Slam/Windup` for `Windup`.
  [[nodiscard]] StateName part_state(const StateRef& part, Name name) const;
  /// The same for a variable. One that was given a location is that location.
  [[nodiscard]] VariableName part_variable(const StateRef& part, Name name) const;

  [[nodiscard]] StateId state_id(const StateRef& state) const { return state_name(state).id(); }
  [[nodiscard]] EventId event_id(const EventRef& event) const { return event_name(event).id(); }
  [[nodiscard]] VariableId variable_id(const VariableRef& variable) const {
    return variable_name(variable).id();
  }
  [[nodiscard]] ActionId action_id(const ActionRef& action) const {
    return action_name(action).id();
  }
  /// What a crowd's column holds for it.
  [[nodiscard]] SymbolId symbol_id(const SymbolRef& symbol) const {
    return symbol_name(symbol).id();
  }

  [[nodiscard]] bool has_state(Name state) const noexcept;
  [[nodiscard]] StateInfo state_info(const StateRef& state) const;
  [[nodiscard]] TransitionInfo transition_info(TransitionId transition) const;
  [[nodiscard]] VariableInfo variable_info(const VariableRef& variable) const;
  [[nodiscard]] ConstantInfo constant_info(const ConstantRef& constant) const;

  /// In document order: each parent before its children.
  [[nodiscard]] std::vector<StateName> states() const;
  [[nodiscard]] std::vector<EventName> events() const;
  [[nodiscard]] std::vector<VariableName> variables() const;
  [[nodiscard]] std::vector<ConstantName> constants() const;
  [[nodiscard]] std::vector<SymbolName> symbols() const;
  [[nodiscard]] std::vector<ActionName> actions() const;
  /// In the order added.
  [[nodiscard]] std::vector<TransitionInfo> transitions() const;
  [[nodiscard]] std::vector<TransitionInfo> transitions(const StateRef& from) const;

  /// For bindings: `state_name`, also of a state that was removed or that is named before it is
  /// added.
  [[nodiscard]] StateName mentioned_state(const StateRef& state) const;

  virtual ~Catalog() = default;

 protected:
  Catalog() = default;
  Catalog(const Catalog&) = default;
  Catalog(Catalog&&) = default;
  Catalog& operator=(const Catalog&) = default;
  Catalog& operator=(Catalog&&) = default;

 private:
  [[nodiscard]] virtual const detail::Definition& definition() const noexcept = 0;
  [[nodiscard]] virtual const detail::NameTable& event_names() const noexcept;
};

}  // namespace fsm
