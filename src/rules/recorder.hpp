// The trace of one agent, as it is being recorded.
#pragma once

#include <fsm/event.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/agent.hpp"
#include "rules/event_store.hpp"

namespace fsm::detail {

/// All that a trace knows of an agent apart from its variables. Moments are in the trace's time,
/// which never goes back.
struct Standing {
  struct Wait {
    TransitionId transition = TransitionId::none;  ///< None for a direct change.
    StateId from = StateId::none;
    StateId to = StateId::none;  ///< None for a pop, and for a transition.
    std::string data{};

    bool operator==(const Wait&) const = default;
  };

  struct Suspended {
    StateId state = StateId::none;
    bool is_top = false;  ///< The first of its layer.
    Ticks stay = 0;

    bool operator==(const Suspended&) const = default;
  };

  Ticks clock_start = 0;  ///< When the agent's own clock would have read 0.
  std::vector<StateId> leaves{};
  std::vector<std::pair<StateId, Ticks>> entries{};    ///< Of the active states, by id.
  std::vector<std::pair<TransitionId, Ticks>> dues{};  ///< Of delays that are expressions.
  std::vector<Wait> waiting{};
  std::vector<Suspended> suspended{};
  std::vector<EventId> deferred{};

  bool operator==(const Standing&) const = default;
};

/// It holds ids, which survive edits. A record for which there is no memory is lost, since
/// recording must not disturb the step.
class Recorder {
 public:
  struct Value {
    VariableId variable;
    double number;
  };

  struct Score {
    StateId state;
    double number;
  };

  struct Record {
    enum class Kind : std::uint8_t { change, event, transition, restore, failure };

    Kind kind = Kind::change;
    Outcome outcome = Outcome::handled;  ///< Of an event.
    bool is_together = false;            ///< A transition in one microstep with the one before.
    Manner manner = Manner::plain;
    Ticks time = 0;
    EventId event = EventId::none;
    TransitionId transition = TransitionId::none;
    StateId from = StateId::none;
    StateId to = StateId::none;
    std::string data{};                          ///< What an event carried, or what failed.
    std::shared_ptr<const Standing> standing{};  ///< Afterwards. Shared until it changes.
    std::vector<Value> values{};                 ///< Those that changed.
    std::vector<Score> scores{};                 ///< Of the choices that were made on the way.
  };

  /// Takes the records elsewhere as they come.
  class Outlet {
   public:
    virtual ~Outlet() = default;
    virtual void catch_up(Recorder& recorder) noexcept = 0;
    /// Ends the file and closes it, until `catch_up` writes a new one.
    virtual void close() noexcept = 0;
  };

  /// A crowd keeps only the timers that its chart reads.
  enum class Timers : bool { observed, all };

  Recorder(const Agent& agent, Timers timers, std::size_t capacity);

  /// Records whatever has changed since the last record.
  void sample(const Agent& agent) noexcept;
  /// These two come before and after the microstep for an event.
  void note_event(const Agent& agent, const Event& event) noexcept;
  void note_outcome(Outcome outcome) noexcept;
  /// These three keep the times that a crowd does not.
  void note_entry(StateId state, Ticks moment) noexcept;
  void note_suspension(StateId state, Ticks moment) noexcept;
  void note_resumption(StateId state, Ticks moment) noexcept;
  /// For the next record.
  void note_score(StateId state, double score) noexcept;
  /// After a microstep, for each of its transitions.
  void note_transition(const Agent& agent, const Route& route, EventName event,
                       bool is_together) noexcept;
  void note_restore(const Agent& agent) noexcept;
  /// A message that ends with the last record's takes its place, as it only says more.
  void note_failure(const Agent& agent, std::string_view message) noexcept;
  /// `failure` is null if the call went well.
  void end_call(const Agent& agent, const std::exception_ptr& failure = {}) noexcept;

  /// The agent's clock was set back by this much, and the trace's goes on.
  void note_earlier_lives(Ticks length) noexcept {
    clock_start_ = later(clock_start_, length);
    offset_ = later(offset_, length);
  }
  /// A crowd has made all of the agent's moments so much later, to give it a time of its own.
  void note_postponed(Ticks distance) noexcept { offset_ = elapsed(distance, offset_); }

  /// Drops all but the newest `count` records.
  void keep_last(std::size_t count);

  /// How things stood before the first record, with every variable.
  [[nodiscard]] const Record& beginning() const noexcept { return beginning_; }
  [[nodiscard]] const std::deque<Record>& records() const noexcept { return records_; }
  [[nodiscard]] const Record& last() const noexcept {
    return records_.empty() ? beginning_ : records_.back();
  }
  [[nodiscard]] std::uint64_t dropped() const noexcept { return dropped_; }
  /// With those that were dropped since.
  [[nodiscard]] std::uint64_t added() const noexcept { return added_; }
  /// When it last saw the agent.
  [[nodiscard]] Ticks now() const noexcept { return now_; }

  std::unique_ptr<Outlet> outlet;

 private:
  template <class Describe>
  void add(const Agent& agent, const Describe& describe) noexcept;
  [[nodiscard]] Record observe(const Agent& agent);
  void observe_standing(const Agent& agent);
  void observe_pending(const Agent& agent);
  [[nodiscard]] bool has_timer(const CompiledChart& chart, const Vertex& state) const noexcept {
    return timers_ == Timers::all || state.timer < chart.observed_timers;
  }
  void drop_oldest();

  std::size_t capacity_;
  Timers timers_;
  Ticks clock_start_ = 0;
  Ticks offset_ = 0;  // From the agent's moments to the trace's.
  Ticks now_ = 0;
  std::vector<double> values_;  // As last recorded.
  std::vector<Ticks> entries_;  // By state id, where the agent has no timer for it.
  std::vector<Ticks> stays_;    // Likewise: the time in a state when it was suspended.
  std::vector<Score> scores_;
  Standing seen_;
  Record beginning_;
  std::deque<Record> records_;
  std::size_t bytes_ = 0;  // In the texts and lists of the records.
  std::uint64_t dropped_ = 0;
  std::uint64_t added_ = 0;
};

}  // namespace fsm::detail
