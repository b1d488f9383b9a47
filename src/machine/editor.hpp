#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "definition/lookup.hpp"
#include "machine/bindings.hpp"
#include "machine/shapes.hpp"

namespace fsm::detail {

/// What a machine has beyond the chart that it runs: edits that wait for the next step, names for
/// its callables, and events that the chart does not name. The edits have led either to a shape
/// that it shares, or to a draft of its own.
class Editor {
 public:
  explicit Editor(Machine& machine) noexcept;

  /// Null while there are no edits to compile.
  [[nodiscard]] const Definition* edited() const noexcept {
    return shape_ ? shape_->definition.get() : draft_.get();
  }
  /// Null unless the machine's definition, with its edits, is that of a shape.
  [[nodiscard]] const MachineShape* shape() const noexcept;
  /// Whether a new Editor would do just the same.
  [[nodiscard]] bool is_idle() const noexcept;

  [[nodiscard]] std::shared_ptr<const CompiledChart> compiled_edits();
  /// For a machine that has a shape: an equal chart, whose event ids are the machine's alone.
  [[nodiscard]] std::shared_ptr<const CompiledChart> unshared_chart();
  /// The machine has moved to the compiled edits. While it holds its inbox.
  void forget_edits() noexcept;
  /// Between two steps of a call: puts in force what hooks have asked for.
  void apply_deferred();

  StateName add_state(Name name, const StateOptions& options,
                      std::span<const Transition> transitions);
  StateName mount(Name name, const CompiledChart& part, std::span<const Param> params,
                  const StateOptions& options);
  void remove_state(StateId state);
  void set_initial(const Labels& states);
  TransitionId add_transition(const Transition& transition);
  void add_transitions(StateName from, std::span<const Transition> transitions);
  void remove_transition(TransitionId transition);
  EventId add_event(Name event);
  EventName add_late_event(const Name& event);
  VariableId add_variable(Name name, double initial, VariableType type, bool is_shared);
  VariableId add_symbol_variable(Name name, Name symbol, bool is_shared);
  void add_constant(Name name, std::string_view expression);
  SymbolId add_symbol(Name symbol);

  [[nodiscard]] const NameTable& event_names(const Definition& definition) const noexcept {
    return events_.table(definition);
  }

  Bindings bindings;

 private:
  /// `change` makes the edit in the draft, and may return an id. `prepare` gets that id before the
  /// edit is final, and runs also when a shape spares the machine the change.
  template <class Change, class Prepare = void (*)(std::int32_t)>
  std::int32_t edit(
      const EditKey& key, const Change& change, const Prepare& prepare = [](std::int32_t) {});
  [[nodiscard]] bool can_share(const EditKey& key) const noexcept;
  void follow(std::shared_ptr<const MachineShape> next, const EditKey& key);
  void begin_edit() noexcept;
  void check_not_being_removed(Name name) const;
  void make_draft();
  void share_draft(std::uint64_t parent, const EditKey& key, std::int32_t result) noexcept;
  void add_to_draft(StateName from, std::span<const Transition> transitions);
  void remove_now(StateId state);

  Machine& machine_;
  EventNames events_;
  std::shared_ptr<const MachineShape> shape_;
  std::unique_ptr<Definition> draft_;
  std::optional<EditPath> path_;  // To the draft, while another machine might share it.
  std::shared_ptr<const CompiledChart> own_chart_;  // Of the draft, or the unshared chart.
  std::vector<StateId> removals_;                   // Asked for by hooks.
};

}  // namespace fsm::detail
