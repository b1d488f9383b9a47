// The trace of one agent, as it is being recorded.
#pragma once

#include <fsm/event.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "rules/agent.hpp"
#include "rules/event_store.hpp"

namespace fsm::detail {

/// It holds ids, which survive edits. A record for which there is no memory is lost, since
/// recording must not disturb the step.
class Recorder {
 public:
  struct Value {
    VariableId variable;
    double number;
  };

  struct Record {
    enum class Kind : std::uint8_t { change, event, transition };

    Kind kind = Kind::change;
    Outcome outcome = Outcome::handled;  ///< Of an event.
    Ticks time = 0;
    EventId event = EventId::none;
    TransitionId transition = TransitionId::none;
    StateId from = StateId::none;
    StateId to = StateId::none;
    std::string data{};             ///< What an event carried, as text.
    std::vector<StateId> leaves{};  ///< Those active afterwards.
    std::vector<Value> values{};    ///< Those that changed.
  };

  Recorder(const Agent& agent, std::size_t capacity);

  /// Records whatever has changed since the last record.
  void sample(const Agent& agent) noexcept;
  /// These two come before and after the microstep for an event.
  void note_event(const Agent& agent, const Event& event) noexcept;
  void note_outcome(Outcome outcome) noexcept;
  /// After the microstep that took it.
  void note_transition(const Agent& agent, const Route& route, EventName event) noexcept;

  /// The agent's clock was set back by this much, and the trace's goes on.
  void note_earlier_lives(Ticks length) noexcept { earlier_ = later(earlier_, length); }

  [[nodiscard]] Ticks time_at(Ticks clock) const noexcept { return later(earlier_, clock); }

  /// Drops all but the newest `count` records.
  void keep_last(std::size_t count);

  /// How things stood before the first record, with every variable.
  [[nodiscard]] const Record& beginning() const noexcept { return beginning_; }
  [[nodiscard]] const std::deque<Record>& records() const noexcept { return records_; }
  [[nodiscard]] std::uint64_t dropped() const noexcept { return dropped_; }

 private:
  template <class Describe>
  void add(const Agent& agent, const Describe& describe) noexcept;
  [[nodiscard]] Record observe(const Agent& agent);
  void drop_oldest();

  std::size_t capacity_;
  Ticks earlier_ = 0;
  std::vector<double> values_;  // As last recorded.
  Record beginning_;
  std::deque<Record> records_;
  std::size_t bytes_ = 0;  // In the texts and lists of the records.
  std::uint64_t dropped_ = 0;
};

}  // namespace fsm::detail
