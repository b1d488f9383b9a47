#pragma once

#include <fsm/args.hpp>
#include <fsm/event.hpp>

#include <string_view>

#include "chart/graph.hpp"
#include "chart/routine.hpp"

namespace fsm::detail {

/// Whoever hears of an agent's steps: an FSMSystem's hooks, or a crowd's reports.
/// Whatever one of these throws becomes the step's failure.
class Host {
 public:
  /// `name()` in an expression: 1 or 0, or else a number.
  virtual double test(ActionId /*guard*/, const Change& /*change*/) { return 0; }
  /// `name()` as a statement.
  virtual void act(ActionId action, Args args, const Change& change) = 0;
  /// `values` are those of the event's `data`.
  virtual void receive(const Command::HostEvent& /*event*/, Args /*values*/,
                       const Change& /*change*/) {}
  virtual void log(std::string_view text) = 0;

  virtual void entered(const Entry& entry, const Change& change) = 0;
  virtual void exited(const Exit& /*exit*/, const Change& /*change*/) {}
  virtual void suspended(const Exit& /*exit*/, const Change& /*change*/) {}
  virtual void resumed(const Entry& entry, const Change& change) { entered(entry, change); }
  virtual void updated(const Vertex& /*state*/, double /*dt*/) {}
  virtual void reason(const Vertex& /*state*/) {}
  virtual bool can_exit(const Vertex& /*state*/) { return true; }
  /// Whether `can_exit` asks the host's own code.
  [[nodiscard]] virtual bool has_can_exit(StateId /*state*/) noexcept { return false; }
  virtual void ignored(const Change& /*change*/) {}

  /// The machine was stopped and reset.
  virtual void stopped() {}
  /// The machine is stable, and the host asked to be told: it may now have the stepper adopt a
  /// chart.
  virtual void between_steps() {}

  /// These spare the step the calls above where they would do nothing.
  bool hears_parents = true;  ///< If not, it hears only of the leaves entered.
  bool wants_updates = false;
  bool can_refuse = false;
  bool wants_turn = false;

 protected:
  Host() = default;
  Host(const Host&) = default;
  Host& operator=(const Host&) = default;
  ~Host() = default;
};

}  // namespace fsm::detail
