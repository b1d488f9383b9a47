#include "exec/scalar/preview.hpp"

#include "exec/scalar/stepper.hpp"

namespace fsm::detail {
namespace {

/// Answers questions as the real host does, and lets nothing else reach it. The host is not asked
/// what it has no state to answer from, since the copy's entries ran no hooks.
class QuietHost final : public Host {
 public:
  QuietHost(Host& host, const Agent& real) noexcept : host_(host), real_(real) {
    can_refuse = host.can_refuse;
  }

  bool had_to_guess = false;

 private:
  double test(ActionId guard, const Change& change) override {
    return real_.first_leaf() != root ? host_.test(guard, change) : static_cast<double>(guess());
  }
  bool can_exit(const Vertex& state) override {
    const StateId id = state.name.id();
    if (real_.is_active(real_.chart().node_of(id))) return host_.can_exit(state);
    return !host_.has_can_exit(id) || guess();
  }
  bool has_can_exit(StateId state) noexcept override { return host_.has_can_exit(state); }
  bool guess() noexcept {
    had_to_guess = true;
    return false;
  }
  void act(ActionId /*action*/, Args /*args*/, const Change& /*change*/) override {}
  void log(std::string_view /*text*/) override {}
  void entered(const Entry& /*entry*/, const Change& /*change*/) override {}

  Host& host_;
  const Agent& real_;
};

}  // namespace

bool can_fire_in_place(StepState& step, const Event& event) {
  return finds_transition(step, Trigger::of(step.chart(), event.name), event);
}

bool can_fire(StepState& step, const Event& event) {
  const CompiledChart& chart = step.chart();
  const bool is_settled =
      !chart.has_immediates || !finds_transition(step, {Trigger::Kind::immediate}, {});
  if (step.agent.first_leaf() != root && is_settled) return can_fire_in_place(step, event);

  // `fire` would first start the agent or take the immediate transitions, so a copy of the agent
  // does.
  QuietHost quiet(step.host, step.agent);
  Stepper trial(Agent(chart, chart.initial_values.size()), quiet);
  trial.state.uses_programs = step.uses_programs;
  trial.agent().copy(step.agent);
  trial.state.work().store.copy(step.agent.deferred, trial.agent().deferred);
  trial.state.work().store.copy(step.agent.suspended, trial.agent().suspended);
  bool can = false;
  trial.call([&] {
    trial.settle();
    can = can_fire_in_place(trial.state, event);
  });
  if (!step.failure) step.failure = trial.state.failure;
  return can && !quiet.had_to_guess;
}

}  // namespace fsm::detail
