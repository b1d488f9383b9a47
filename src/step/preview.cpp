// Asking whether an event would be taken, without changing anything.
#include <algorithm>

#include "step/stepper.hpp"

namespace fsm::detail {
namespace {

/// Answers questions as the real host does, and lets nothing else reach it.
class Understudy final : public Host {
 public:
  explicit Understudy(Host& host) noexcept : host_(host) { can_refuse = host.can_refuse; }

 private:
  bool test(ActionId guard, const Change& change) override { return host_.test(guard, change); }
  bool can_exit(const Vertex& state) override { return host_.can_exit(state); }
  void act(ActionId /*action*/, const Change& /*change*/) override {}
  void log(std::string_view /*text*/) override {}
  void entered(const Vertex& /*state*/, const Change& /*change*/) override {}

  Host& host_;
};

}  // namespace

bool Stepper::can_fire(const Event& event) {
  const bool is_settled =
      !chart().has_immediates || !finds_transition({Trigger::Kind::immediate}, {});
  if (agent_.first_leaf() != root && is_settled) return can_fire_in_place(event);

  // `fire` would first start the agent or take the immediate transitions, so a copy of the agent
  // does.
  Understudy understudy(host_);
  Stepper trial(chart(), understudy);
  Agent& copy = trial.agent_;
  std::copy_n(agent_.words(), chart().timer_count + 1 + copy.variable_count(), copy.words());
  std::ranges::copy(agent_.nodes(), copy.nodes().begin());
  copy.clock = agent_.clock;
  copy.random = agent_.random;
  bool can = false;
  trial.call([&] {
    trial.prepare();
    can = trial.can_fire_in_place(event);
  });
  if (trial.has_failed()) fail(trial.take_failure());
  return can;
}

}  // namespace fsm::detail
