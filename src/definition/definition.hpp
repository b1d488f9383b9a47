// A state machine as plain, editable data.
#pragma once

#include <fsm/error.hpp>
#include <fsm/options.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "definition/constant.hpp"
#include "definition/name_table.hpp"
#include "definition/sources.hpp"
#include "definition/symbols.hpp"
#include "expression/syntax.hpp"

namespace fsm::detail {

/// The descriptor of polled transitions.
inline constexpr std::string_view polled_descriptor = "fsm.update";
/// Raised when a statement or an expression fails.
inline constexpr std::string_view error_event = "error.execution";
inline constexpr std::string_view bad_period =
    "`every` must be a fixed time above 0 seconds and below 200 years";

[[nodiscard]] bool is_event_name(std::string_view name) noexcept;
/// Throws Error, with the reason, unless it is.
void check_event_name(std::string_view name);
/// Checks the name and the limit on events first.
const Symbol& add_event_name(NameTable& events, const Name& name);
/// The event that a descriptor such as `hit.*` stands for; empty if it matches all.
[[nodiscard]] std::string_view event_of_descriptor(std::string_view descriptor) noexcept;
/// Raised when `state` completes.
inline std::string done_event(std::string_view state) { return "done.state." + std::string(state); }

/// What a part's own state or variable is called once the state `holder` holds the part.
inline std::string name_in_part(std::string_view holder, std::string_view name) {
  return std::string(holder).append("/").append(name);
}
/// For the variables of a part that are its user's: the user's names, by the part's.
using Locations = std::map<std::string, std::string, std::less<>>;

constexpr bool is_history(StateKind kind) noexcept {
  return kind == StateKind::shallow_history || kind == StateKind::deep_history;
}

/// Bytes in a crowd's column and in a snapshot.
constexpr std::size_t size_of(VariableType type) noexcept {
  return type == VariableType::number ? 8 : type == VariableType::boolean ? 1 : 4;
}

// In the structs below, an empty state name means the machine itself, and `line` is 0 in a chart
// built in code. Only Sources can tell the file and the line that it stands for.

struct StateDef {
  std::string name{};
  std::string parent{};
  StateKind kind = StateKind::normal;
  std::vector<std::string> initial{};  ///< For a history: its default targets.
  Block initial_action{};              ///< Of the transition to `initial`.
  std::vector<Block> on_enter{};
  std::vector<Block> on_update{};
  std::vector<Block> on_exit{};
  std::optional<Formula> exit_when{};
  std::optional<std::vector<std::string>> allow{};
  Choose choose = Choose::initial;
  std::optional<Formula> score{};
  std::vector<std::string> defer{};  ///< Descriptors.
  std::vector<std::string> tags{};
  int line = 0;
  int initial_line = 0;   ///< Where `initial` is written, if not at `line`.
  Locations locations{};  ///< Of the part that it holds.
};

struct TransitionDef {
  std::string from{};
  std::vector<std::string> to{};
  /// Descriptors as in a file: separated by spaces, `fsm.update` for polled, none for immediate.
  std::string on{};
  std::optional<Formula> when{};
  std::optional<double> after{};  ///< In seconds.
  std::optional<Formula> after_expr{};
  std::optional<Formula> every{};  ///< In seconds; a constant.
  std::optional<Formula> rate{};
  Block action{};
  bool any = false;
  bool reenter = false;
  bool force = false;
  bool internal = false;
  bool push = false;
  bool pop = false;
  int line = 0;
};

/// Its `when`, and the draw that its `rate` stands for.
[[nodiscard]] std::optional<Formula> guard_of(const TransitionDef& transition);

struct VariableDef {
  std::string name{};
  VariableType type = VariableType::number;
  std::optional<Formula> initial{};  ///< 0 if absent.
  int line = 0;
  bool is_shared = false;
};

/// An edit that is wrong in itself throws Error, whose message names the state but not the file,
/// and changes nothing. The names that an edit refers to, other than a parent, are checked on
/// compiling.
class Definition {
 public:
  struct State : StateDef {
    bool exists = false;  ///< False for a name that is only referred to, or was removed.
    std::size_t depth = 0;
    std::vector<StateId> children{};
    std::vector<TransitionId> transitions{};
  };

  struct Transition : TransitionDef {
    std::vector<EventId> events{};  ///< What `on` names, apart from the two below.
    bool wildcard = false;
    bool polled = false;

    [[nodiscard]] bool is_guarded() const { return when || after || after_expr || rate; }
    [[nodiscard]] bool is_immediate() const {
      return events.empty() && !wildcard && !polled && !every;
    }
  };

  /// A file may repeat an unguarded transition, with a warning.
  explicit Definition(Sources sources = {});

  StateId add_state(StateDef state);
  TransitionId add_transition(TransitionDef transition);
  VariableId add_variable(VariableDef variable);
  /// Gives a variable another initial value. False unless there is one of this name and type.
  bool renew_variable(const VariableDef& variable);
  /// Constants and variables have one set of names.
  void add_constant(ConstantDef constant);
  /// Gives a constant another expression. False if there is none of this name.
  bool set_constant(std::string_view name, Formula value);
  /// Declares a symbol that the host is going to give.
  SymbolId add_symbol(const Name& name) { return symbols_.add(name, true); }
  EventId add_event(const Name& name);
  /// Where the machine starts.
  void set_initial(std::vector<std::string> states, int line = 0);
  /// What the machine runs on starting, before it enters a state. It is its `initial_action`.
  void set_script(Block script) {
    mention(script);
    states_.front().initial_action = std::move(script);
  }
  /// `names` is a copy of event_names() that has grown since.
  void adopt_event_names(NameTable names) noexcept { event_names_ = std::move(names); }
  void set_name(std::string name) { name_ = std::move(name); }
  /// Notes something odd in a file, unless there are too many warnings already.
  void warn(int line, std::string message);
  /// The same, unless another use of the part gave a warning about that line.
  void warn_of_part(const Diagnostic& warning);
  /// For `mount`.
  Sources::Shift add_use(const Sources& part, std::string_view holder, int line) {
    return sources_.add_use(part, holder, line);
  }

  // What compiling finds out.
  void settle_constant(std::size_t index, Constant value) noexcept {
    constants_[index].settled = std::move(value);
  }
  void make_symbolic(std::size_t variable) noexcept {
    variables_[variable].type = VariableType::symbol;
  }

  /// With its descendants, the transitions to and from them, and their mentions as initial or
  /// allowed states.
  void remove_state(StateId state);
  /// It must exist.
  void remove_transition(TransitionId id) noexcept;

  /// Runs `edit`, which may only add, and takes all of it back if it throws.
  template <class Edit>
  auto atomically(const Edit& edit) {
    const Mark before = mark();
    try {
      return edit();
    } catch (...) {
      roll_back(before);
      throw;
    }
  }

  [[nodiscard]] const Sources& sources() const { return sources_; }
  [[nodiscard]] const std::string& file() const { return sources_.file(); }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<Diagnostic>& warnings() const { return warnings_; }

  [[nodiscard]] const NameTable& state_names() const { return state_names_; }
  [[nodiscard]] const NameTable& event_names() const { return event_names_; }
  [[nodiscard]] const NameTable& variable_names() const { return variable_names_; }
  [[nodiscard]] const NameTable& constant_names() const { return constant_names_; }
  [[nodiscard]] const Symbols& symbols() const { return symbols_; }
  /// What the chart calls as `name()`.
  [[nodiscard]] const NameTable& call_names() const { return call_names_; }

  /// Whether some statement raises or sends itself an event with data, or did before it was
  /// removed.
  [[nodiscard]] bool sends_data() const noexcept { return sends_data_; }
  /// The same for a call with arguments.
  [[nodiscard]] bool passes_arguments() const noexcept { return passes_arguments_; }

  /// The machine itself for StateId::none.
  [[nodiscard]] const State& state(StateId id) const { return states_[slot(id)]; }
  [[nodiscard]] const std::map<TransitionId, Transition>& transitions() const {
    return transitions_;
  }
  [[nodiscard]] const std::vector<VariableDef>& variables() const { return variables_; }
  [[nodiscard]] const std::vector<ConstantDef>& constants() const { return constants_; }
  /// Null if there is none.
  [[nodiscard]] const ConstantDef* find_constant(const Name& name) const noexcept;

  /// Throws Error unless there is such a transition.
  TransitionId existing(TransitionId id) const;  // NOLINT(*-use-nodiscard)
  /// StateId::none unless the state exists.
  [[nodiscard]] StateId find_state(const Name& name) const;
  /// The state and its descendants in document order; for StateId::none, every state.
  [[nodiscard]] std::vector<StateId> subtree(StateId top) const;
  /// Whether a prefix or a wildcard of some transition matches the name.
  [[nodiscard]] bool matches(std::string_view event) const;
  /// Whether some transition names it, or matches it in that way.
  [[nodiscard]] bool listens_for(std::string_view event) const;
  /// `Alive/Combat/Chase`, for messages.
  [[nodiscard]] std::string path(std::string_view state) const;
  /// `Alive/Idle, transition to Chase`, for messages.
  [[nodiscard]] std::string describe(const TransitionDef& transition) const;
  /// `unknown state "Chsae"; did you mean "Chase"?`
  [[nodiscard]] std::string unknown_state(std::string_view name) const;

 private:
  struct Mark {
    std::size_t state_names, event_names, variable_names, call_names, added_states, warnings;
    TransitionId next_transition;
    std::size_t uses;
    std::size_t constants = 0, symbols = 0;
  };
  /// One thing that a transition listens for: an event id or the code of another trigger, then
  /// whether it is guarded, its source, whether it is any-state, and the transition.
  using Trigger = std::tuple<std::int32_t, bool, StateId, bool, TransitionId>;

  static std::size_t slot(StateId id) { return static_cast<std::uint32_t>(id) + 1U; }

  [[nodiscard]] bool has_trigger(std::int32_t code) const;
  [[nodiscard]] Mark mark() const;
  void roll_back(const Mark& mark) noexcept;
  StateId mention_state(std::string_view name);
  void mention(const Block& block);
  void mention(const Expression& expression);
  void mention_symbols(const Expression& expression, bool is_compared = false);
  void check_new_value(std::string_view kind, const std::string& name, std::size_t count) const;
  void check_parent(const StateDef& state) const;
  void mention_done_events(const StateDef& final_state);
  void check_source(const TransitionDef& transition) const;
  void read_descriptors(Transition& transition);
  void check_not_repeated(StateId source, const Transition& transition);

  Sources sources_;
  std::string name_;
  NameTable state_names_;
  NameTable event_names_;
  NameTable variable_names_;
  NameTable call_names_;
  std::vector<State> states_;          // The machine, then by id.
  std::vector<StateId> added_states_;  // Since the last removal, for roll_back.
  std::map<TransitionId, Transition> transitions_;
  TransitionId next_transition_{0};
  std::vector<VariableDef> variables_;
  NameTable constant_names_;
  std::vector<ConstantDef> constants_;
  Symbols symbols_;
  std::set<Trigger> triggers_;
  std::vector<Diagnostic> warnings_;
  bool sends_data_ = false;
  bool passes_arguments_ = false;
};

}  // namespace fsm::detail
