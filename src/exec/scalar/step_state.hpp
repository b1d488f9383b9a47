// What the parts of the scalar executor work on.
#pragma once

#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include "rules/agent.hpp"
#include "rules/host.hpp"
#include "rules/recorder.hpp"
#include "rules/route.hpp"
#include "rules/selection.hpp"
#include "rules/statements.hpp"

namespace fsm::detail {

/// For what no program has worked out, and for steps of several regions.
struct Scratch {
  explicit Scratch(const CompiledChart& chart) : selection(chart), planner(chart) {}

  Selection selection;
  Planner planner;
};

/// What many machines never need.
struct Work {
  EventStore store;
  std::unique_ptr<Scratch> scratch;
  /// Empty unless regions have moved at different moments in this polled round.
  std::vector<Ticks> lane_moments;
  std::vector<Node> loop;  ///< The last states before a limit on steps.
  EventName loop_event;
  Args args;  ///< Of the machine's action that is running.
  /// Added by an edit, and to be timed from their source's entry.
  std::vector<const Edge*> untimed;
  bool wants_stop = false;
  bool wants_start = false;
  bool is_incomplete = false;  ///< An edit may have added states that should be active.
};

/// One agent in the middle of a call.
struct StepState {
  StepState(Agent own, Host& listener) : agent(std::move(own)), host(listener) {}

  [[nodiscard]] const CompiledChart& chart() const noexcept { return agent.chart(); }
  [[nodiscard]] Work& work() {
    if (!kept_work) kept_work = std::make_unique<Work>();
    return *kept_work;
  }
  [[nodiscard]] Scratch& scratch() {
    if (!work().scratch) kept_work->scratch = std::make_unique<Scratch>(chart());
    return *kept_work->scratch;
  }
  [[nodiscard]] Outbox outbox() { return {progress, work().store}; }

  /// Runs a hook. What it throws becomes the failure, and the result is then false.
  template <class Hook>
  bool guarded(const Hook& hook) noexcept {
    try {
      hook();
      return true;
    } catch (...) {
      if (!failure) failure = std::current_exception();
      return false;
    }
  }

  void set_moment(Ticks moment) noexcept {
    progress.moment = moment;
    if (kept_work) kept_work->lane_moments.clear();
  }

  /// Ends the wait of those that match. The step may still be looking at them, so they are released
  /// only when the macrostep is over.
  template <class Predicate>
  void spend_if(const Predicate& is_over) noexcept {
    remove_if(agent.waiting, is_over, [&](PendingEvent& pending) {
      pending.next = std::exchange(progress.spent, &pending);
    });
  }
  void release_spent() noexcept {
    if (progress.spent != nullptr) kept_work->store.release_all(progress.spent);
  }
  void clear_waiting() noexcept;
  /// Drops the delayed and deferred events, the waiting transitions and the suspended states.
  void discard_pending() noexcept;
  void drop_queues() noexcept;
  /// Makes the error that this event stood for the failure.
  void report_untaken(const PendingEvent& error) noexcept;

  bool is_stepping = false;  // Beside the agent, since every update reads both.
  bool was_stopped = false;
  bool uses_programs = true;
  Node last_source = root;  ///< Of the last transition, for naming a loop.
  double dt = 0;
  Agent agent;
  Host& host;
  Progress progress;
  Ticks update_start = 0;
  std::exception_ptr failure;  ///< The first of this call.
  /// Null unless the agent is traced. Only this executor may then step it.
  Recorder* recorder = nullptr;
  std::unique_ptr<Work> kept_work;
};

}  // namespace fsm::detail
