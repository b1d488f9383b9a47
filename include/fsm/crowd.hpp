#pragma once

#include <fsm/export.h>
#include <fsm/args.hpp>
#include <fsm/catalog.hpp>
#include <fsm/chart.hpp>
#include <fsm/error.hpp>
#include <fsm/event.hpp>
#include <fsm/host_column.hpp>
#include <fsm/report.hpp>
#include <fsm/snapshot.hpp>

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fsm {

namespace detail {
class Population;
}

/// A leaf that an agent entered.
struct AgentChange {
  AgentId agent;
  std::uint32_t index;  ///< The agent's place in the columns.
  StateId from;         ///< The first leaf that the transition left; none on starting.
  StateId to;
  EventId event;  ///< None for polled and immediate transitions and for direct changes.
};

/// A `name()` statement that an agent ran, for the host to carry out.
struct AgentAction {
  AgentId agent;
  std::uint32_t index;
  ActionId action;
};

/// An event that an agent sent to the host.
struct AgentEvent {
  AgentId agent;
  std::uint32_t index;
  EventId event;
};

/// A failure, or a line that the chart logged.
struct AgentMessage {
  AgentId agent;
  std::string text;
};

/// Agents for which a crowd had to search the chart, for one reason.
struct PlainSteps {
  std::uint32_t agents = 0;
  int line = 0;  ///< Of the transition; 0 unless a chart file has one.
  TransitionId transition = TransitionId::none;  ///< The one to blame, if any.
  const char* reason = "";                       ///< What it does, or what else is the cause.
};

/// What a crowd's last call that stepped had to do.
struct CrowdStats {
  std::uint64_t woken = 0;  ///< Agents that were looked at, once for each phase that did.
  std::uint64_t moved = 0;  ///< Agents that entered a leaf.
  std::vector<PlainSteps> plain_steps{};  ///< Empty if programs did it all.
};

/// The agents that a call is for: all by default, one, or a list, which is only viewed.
/// The list may be in any order; an agent that it names twice is served twice.
class Agents {
 public:
  Agents() noexcept = default;
  /// From no other kind of number, which would be an index or an event's value given by mistake.
  template <std::same_as<AgentId> Id>
  Agents(Id agent) noexcept : one_(agent), kind_(Kind::one) {}
  Agents(std::span<const AgentId> agents) noexcept : list_(agents), kind_(Kind::list) {}
  Agents(const std::vector<AgentId>& agents) noexcept : Agents(std::span(agents)) {}
  Agents(std::initializer_list<AgentId> agents) noexcept
      : Agents(std::span(agents.begin(), agents.size())) {}

  [[nodiscard]] bool is_all() const noexcept { return kind_ == Kind::all; }
  [[nodiscard]] std::span<const AgentId> list() const noexcept {
    return kind_ == Kind::one ? std::span(&one_, 1) : list_;
  }

 private:
  enum class Kind : std::uint8_t { all, one, list };

  std::span<const AgentId> list_;
  AgentId one_ = 0;
  Kind kind_ = Kind::all;
};

/// A number for each agent that a call is for: `_event.data.NAME`, or `_event.data` without a name.
struct FieldValues {
  std::string_view name;
  std::span<const double> values;  ///< In the order of the list; for all agents, by index.
};

/// The part of an event's data that differs from agent to agent. It is only viewed.
///
///     units.fire("hit", victims, {}, {{"amount", amounts}});
class AgentValues {
 public:
  AgentValues() noexcept = default;
  AgentValues(std::span<const FieldValues> fields) noexcept : fields_(fields) {}
  AgentValues(std::initializer_list<FieldValues> fields) noexcept
      : AgentValues(std::span(fields.begin(), fields.size())) {}

  [[nodiscard]] std::span<const FieldValues> fields() const noexcept { return fields_; }

 private:
  std::span<const FieldValues> fields_;
};

/// The host's job system: it calls `task` with each number below `count`, on any threads, and
/// returns when all of those calls have. It must not use the crowd, and `task` throws nothing.
using ParallelFor =
    std::function<void(std::uint32_t count, const std::function<void(std::uint32_t)>& task)>;

struct CrowdOptions {
  std::uint32_t size = 0;      ///< Agents to spawn at once, with the indices from 0.
  std::uint32_t capacity = 0;  ///< The most that can live at one time; `size` if 0.
  /// For `Math.random()`. If omitted it is a fresh one, which Crowd::seed() gives back.
  std::optional<std::uint64_t> seed{};
  /// The number of the agent at index 0. Crowds with one seed and adjoining ranges of numbers give
  /// together the result of one large crowd.
  std::uint32_t first_agent = 0;
  std::vector<HostColumn> columns{};  ///< The crowd allocates those not listed.
  /// One of instruction_sets(); by default the best. The results do not depend on it.
  std::string instruction_set{};
  /// Keeps the time in every state, for `leaf_times` and `time_in_state`, and not only where the
  /// chart reads it. The crowd then compiles the chart again, and moves cost more.
  bool keep_times = false;
  /// The most that a call divides its agents among. The results do not depend on it.
  std::uint32_t threads = 1;
  ParallelFor parallel_for{};  ///< Needed for more than one thread.
};

/// The vector instruction sets that crowds can use on this processor, the best first.
[[nodiscard]] FSM_API std::vector<std::string> instruction_sets();

/// Many agents on one chart, stepped in one call. Each behaves as an FSMSystem would, but there are
/// no hooks: the host writes variables into columns and reads what happened from arrays.
///
/// A crowd belongs to one thread at a time; only `post` is safe from any. A call with a bad
/// argument throws Error and changes nothing. If agents fail in a step, the call first finishes for
/// all of them and then throws Error (step_failed); `failures()` and `changes()` have the details.
class FSM_API Crowd final : public Catalog {
 public:
  /// In ascending order of index, and for one agent in the order of events. The crowd may be
  /// stepped while it is read, and a listed agent may have been despawned since.
  using Changes = Report<AgentChange>;

  /// Refuses a chart whose guards or values call the host.
  Crowd(const Chart& chart, const CrowdOptions& options);
  /// A crowd that was moved from can only be assigned to or destroyed.
  Crowd(Crowd&& other) noexcept;
  Crowd& operator=(Crowd&& other) noexcept;
  ~Crowd() override;

  // Agents.

  /// Takes the lowest free index. The agent starts at its first step, so set its variables first.
  AgentId spawn();
  /// Spawns an agent for each element, or none if they do not all fit.
  void spawn(std::span<AgentId> spawned);
  /// Runs no action. It refuses the default Agents; for all, pass `agents()`.
  void despawn(const Agents& agents);
  [[nodiscard]] bool contains(AgentId agent) const noexcept;
  [[nodiscard]] std::uint32_t index_of(AgentId agent) const;
  /// The agent that lives at this index.
  [[nodiscard]] AgentId agent_at(std::uint32_t index) const;

  // Variables.

  /// A variable of every agent, by index, to read and write in place. It never moves.
  /// `Value` is the variable's type: double, float, std::int32_t, or std::uint8_t for a bool.
  /// A column of symbols holds their ids, as std::int32_t.
  template <class Value>
  [[nodiscard]] std::span<Value> column(const VariableRef& variable) {
    return {static_cast<Value*>(column_data(variable, type_of<Value>())), capacity()};
  }
  /// Throws Error unless the variable is of this type.
  [[nodiscard]] void* column_data(const VariableRef& variable, VariableType type);
  [[nodiscard]] double get(AgentId agent, const VariableRef& variable) const;
  void set(AgentId agent, const VariableRef& variable, double value);
  /// Empty if the column holds a number that is no symbol's id.
  [[nodiscard]] SymbolName get_symbol(AgentId agent, const VariableRef& variable) const;
  void set(AgentId agent, const VariableRef& variable, const SymbolRef& symbol);

  /// A shared value, which all agents have in common, or a constant.
  [[nodiscard]] double get(const VariableRef& shared) const;
  [[nodiscard]] SymbolName get_symbol(const VariableRef& shared) const;
  void set(const VariableRef& shared, double value);
  void set(const VariableRef& shared, const SymbolRef& symbol);

  // Stepping. Each of these is the FSMSystem call of the same name, made for many agents.
  // Events carry numbers only.

  /// For listed agents, time stands still for the others, and so does `clock`.
  Changes update(double dt, const Agents& agents = {});
  Changes update(Seconds dt, const Agents& agents = {}) { return update(dt.count(), agents); }
  /// Updates the agent with index `i` by `dts[i]`, of which there are `capacity`. Those of free
  /// indices are ignored. `clock` advances by the longest.
  Changes update_each(std::span<const double> dts);
  Changes fire(const EventRef& event, const Agents& agents = {}, const EventData& data = {},
               const AgentValues& each = {});
  /// Fires `events[i]` at the agent with index `i`, skipping EventId::none and free indices.
  Changes fire_each(std::span<const EventId> events);
  Changes change_state(const StateRef& target, const Agents& agents = {}, Force force = Force::no);
  Changes change_state(const StateRef& target, const Agents& agents, Reenter reenter,
                       Force force = Force::no);
  Changes push(const StateRef& target, const Agents& agents = {}, Force force = Force::no);
  Changes pop(const Agents& agents = {}, Force force = Force::no);
  Changes revert(const Agents& agents = {}, Force force = Force::no);
  Changes start(const Agents& agents = {});
  /// The agents begin afresh at their next step.
  Changes stop(const Agents& agents = {});
  Changes send(const EventRef& event, Seconds delay, const Agents& agents = {},
               std::string_view id = {}, const EventData& data = {}, const AgentValues& each = {});

  /// Safe from any thread. It reaches only agents that live now, and not those that are stopped
  /// or despawned before their next update.
  void post(const EventRef& event, const Agents& agents = {}, const EventData& data = {},
            const AgentValues& each = {});
  void cancel(std::string_view id, const Agents& agents = {});
  void clear_waiting(const Agents& agents = {});
  /// FSMSystem::reseed, for every agent and for those to come.
  void reseed(std::uint64_t seed);
  void pause() noexcept;
  void resume() noexcept;
  /// From now on the calls that step, `post`, `set` and restoring give their Error to this listener
  /// and return. It replaces any earlier one, and may be empty.
  void on_error(ErrorListener listener);

  // Snapshots, as for an FSMSystem. Restoring leaves the columns where they are, and the reports
  // empty.

  [[nodiscard]] Snapshot save();
  [[nodiscard]] std::size_t save(std::span<std::byte> buffer);
  /// The crowd must have room for the saved indices. It takes the saved seed and `first_agent`.
  RestoreReport restore(SnapshotView snapshot, const RestoreOptions& options = {});
  [[nodiscard]] std::uint64_t hash();

  /// One agent, for another agent or an FSMSystem to restore.
  [[nodiscard]] Snapshot save_agent(AgentId agent);
  [[nodiscard]] std::size_t save_agent(AgentId agent, std::span<std::byte> buffer);
  /// Takes the snapshot of an agent or a machine. The agent keeps its id, and the crowd its clock.
  RestoreReport restore_agent(AgentId agent, SnapshotView snapshot,
                              const RestoreOptions& options = {});

  // What the last call that stepped reported, each in ascending order of index. A plain
  // std::span of these is valid until the next call that steps, or, if they are an update's, until
  // the next update.

  [[nodiscard]] Changes changes() const noexcept;
  [[nodiscard]] Report<AgentAction> host_actions() const noexcept;
  /// For each of those, as many numbers as the chart's longest call has arguments.
  [[nodiscard]] RowValues host_action_args() const noexcept;
  [[nodiscard]] Report<AgentEvent> host_events() const noexcept;
  /// For each of those, a number for each of `host_fields`.
  [[nodiscard]] RowValues host_event_data() const noexcept;
  /// The names of all that the chart's events carry to the host. An unnamed number has "".
  [[nodiscard]] const std::vector<std::string>& host_fields() const noexcept;
  /// The place of one of them. Throws Error if it has none.
  [[nodiscard]] std::size_t host_field(std::string_view name = {}) const;
  /// The first failure of each agent that had one.
  [[nodiscard]] Report<AgentMessage> failures() const noexcept;
  [[nodiscard]] Report<AgentMessage> logs() const noexcept;
  [[nodiscard]] CrowdStats stats() const;

  // Queries about one agent.

  [[nodiscard]] StateName current(AgentId agent) const;
  [[nodiscard]] std::vector<StateName> active(AgentId agent) const;
  [[nodiscard]] StateName previous(AgentId agent) const;
  [[nodiscard]] bool is_in(AgentId agent, const StateRef& state) const;
  /// Only for a state whose time the chart reads, unless the crowd was made with `keep_times`.
  [[nodiscard]] double time_in_state(AgentId agent, const StateRef& state) const;
  [[nodiscard]] bool is_started(AgentId agent) const;
  [[nodiscard]] bool is_finished(AgentId agent) const;
  [[nodiscard]] bool can_fire(AgentId agent, const EventRef& event, const EventData& data = {});
  [[nodiscard]] std::vector<EventName> available_events(AgentId agent);
  [[nodiscard]] bool has_tag(AgentId agent, Name tag) const;
  [[nodiscard]] std::vector<StateName> suspended(AgentId agent) const;
  [[nodiscard]] double time_left(AgentId agent, TransitionId transition) const;
  [[nodiscard]] std::vector<WaitingChange> waiting(AgentId agent) const;

  // Queries about all. A list is in ascending order of index. A plain std::span of one is valid
  // until the same query is made again, or eight others.

  [[nodiscard]] Report<AgentId> agents();
  /// The agents in which the state, a leaf or a parent, is active.
  [[nodiscard]] Report<AgentId> agents_in(const StateRef& state);
  /// The agents in which an active state has the tag.
  [[nodiscard]] Report<AgentId> agents_tagged(Name tag);
  [[nodiscard]] std::uint32_t count_in(const StateRef& state) const;
  /// `count_in` for every state, indexed by state id.
  [[nodiscard]] Report<std::uint32_t> counts();
  /// `current` for every index; StateId::none where no agent has started.
  [[nodiscard]] Report<StateId> leaves();
  /// The seconds in each of `leaves`, for a crowd that was made with `keep_times`.
  [[nodiscard]] Report<double> leaf_times();
  /// The same, straight into `capacity` elements of the host's.
  void leaves(std::span<StateId> leaves) const;
  void leaf_times(std::span<double> seconds) const;

  [[nodiscard]] std::uint32_t size() const noexcept;
  [[nodiscard]] std::uint32_t capacity() const noexcept;
  [[nodiscard]] std::uint32_t first_agent() const noexcept;
  [[nodiscard]] std::uint64_t seed() const noexcept;
  /// The seconds of all updates, except those for listed agents.
  [[nodiscard]] double clock() const noexcept;
  [[nodiscard]] bool is_paused() const noexcept;
  [[nodiscard]] const std::string& instruction_set() const noexcept;
  [[nodiscard]] Chart chart() const noexcept;

  [[nodiscard]] EventName event_name(const EventRef& event) const override;

 private:
  template <class Value>
  static constexpr VariableType type_of() {
    if constexpr (std::same_as<Value, double>) {
      return VariableType::number;
    } else if constexpr (std::same_as<Value, float>) {
      return VariableType::float32;
    } else if constexpr (std::same_as<Value, std::int32_t>) {
      return VariableType::int32;
    } else {
      static_assert(std::same_as<Value, std::uint8_t>, "double, float, int32_t or uint8_t");
      return VariableType::boolean;
    }
  }

  friend struct detail::Access;

  [[nodiscard]] const detail::Definition& definition() const noexcept override;
  [[nodiscard]] const detail::NameTable& event_names() const noexcept override;

  std::unique_ptr<detail::Population> population_;
};

}  // namespace fsm
