#pragma once

#include "exec/scalar/step_state.hpp"
#include "expression/arithmetic.hpp"

namespace fsm::detail {

/// The instructions of rules/transition.hpp, for one agent whose host hears of all.
class OneAgent {
 public:
  static constexpr bool runs_actions = true;

  /// `change` is what hooks are told, and has the data that expressions read.
  OneAgent(StepState& step, const Change& change) noexcept
      : step_(step), agent_(step.agent), change_(change) {}

  [[nodiscard]] const CompiledChart& chart() const noexcept { return agent_.chart(); }

  void set_lane(std::size_t lane, Node node) noexcept { agent_.node(lane) = node; }
  void start_timer(Timer timer) noexcept { agent_.set_timer(timer, step_.progress.moment); }
  void record(const Vertex& state) noexcept { agent_.record_history(state); }
  void depart(Node leaf) noexcept { step_.progress.depart(leaf, agent_.previous); }

  void exited(const Exit& exit) noexcept {
    if (step_.host.hears_parents) step_.guarded([&] { step_.host.exited(exit, change_); });
    end_waits_of(exit.state);
  }
  void suspended(const Exit& exit) noexcept {
    if (step_.recorder != nullptr) step_.recorder->note_suspension(exit.id, step_.progress.moment);
    if (step_.host.hears_parents) step_.guarded([&] { step_.host.suspended(exit, change_); });
    end_waits_of(exit.state);
  }
  void resumed(const Entry& entry) noexcept {
    if (step_.recorder != nullptr) step_.recorder->note_resumption(entry.id, step_.progress.moment);
    if (entry.is_leaf || step_.host.hears_parents)
      step_.guarded([&] { step_.host.resumed(entry, change_); });
  }
  void entered(const Entry& entry) noexcept {
    if (step_.recorder != nullptr) step_.recorder->note_entry(entry.id, step_.progress.moment);
    if (entry.is_leaf || step_.host.hears_parents)
      step_.guarded([&] { step_.host.entered(entry, change_); });
  }

  void run(const Routine& routine, Node state) noexcept {
    attempt(state, [&](const Context& context) { execute(routine, context, step_.outbox()); });
  }
  void clear_delay(const Edge& edge) noexcept { agent_.set_timer(edge.timer, never); }
  void draw_delay(const Edge& edge) noexcept {
    clear_delay(edge);
    attempt(edge.source, [&](const Context& context) {
      const Ticks due = due_moment(edge, context);
      agent_.set_timer(edge.timer, due);
    });
  }
  /// For an edge that an edit has added since its source was entered.
  void draw_added_delay(const Edge& edge) noexcept {
    draw_delay(edge);
    skip_past_ticks(agent_, edge);
  }
  /// The step must have its Scratch.
  void choose(Node parent) noexcept;
  void complete(const Vertex& final_state) noexcept {
    step_.guarded([&] { raise_done_events(agent_, final_state, step_.outbox()); });
  }

  [[nodiscard]] Answer test(Expr guard, Node state) noexcept {
    Answer answer = Answer::failed;
    attempt(state, [&](const Context& context) {
      answer = truthy(evaluate(guard, context)) ? Answer::yes : Answer::no;
    });
    return answer;
  }

  /// As if an expression of that state had failed.
  void fail(Node state, std::string_view cause, int line) noexcept {
    attempt(state, [&](const Context&) { throw Fault{std::string(cause), line}; });
  }

 private:
  [[nodiscard]] Node pick_child(Node parent) noexcept;
  void end_waits_of(Node state) noexcept {
    step_.spend_if([&](const PendingEvent& pending) { return pending.source == state; });
  }
  template <class Task>
  void attempt(Node state, const Task& task) noexcept {
    step_.guarded([&] {
      try {
        const FloatScope standard;
        task(Context{agent_, &step_.host, change_, step_.dt, standard.outer()});
      } catch (const Fault& fault) {
        if (!step_.failure || step_.progress.raises_errors)
          raise_error(chart(), state, fault, step_.outbox());
      }
    });
  }

  StepState& step_;
  Agent& agent_;
  const Change& change_;
};

}  // namespace fsm::detail
