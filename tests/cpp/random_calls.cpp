// The values and the calls that are tried on a random chart.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "random_chart.hpp"

namespace random_chart {

using fsm::VariableType;

constexpr double infinity = std::numeric_limits<double>::infinity();

double make_value(Dice& dice, const VariablePlan& variable) {
  if (variable.name == "fuel" || variable.name == "stamps") return variable.initial;
  if (variable.type == VariableType::boolean) return static_cast<double>(dice.below(2));
  if (variable.type == VariableType::symbol) return static_cast<double>(dice.below(3));
  const double threshold = make_threshold(dice);
  const double side = dice.pick({-1.0, 0.0, 1.0});
  if (variable.type == VariableType::int32) {
    return std::clamp(std::floor(threshold) + side, -2147483648.0, 2147483647.0);
  }
  if (dice.chance(12)) return dice.pick({fsm::EventData::missing, infinity, -infinity, -0.0});
  if (dice.chance(25)) return static_cast<double>(dice.below(80)) / 4 - 6;
  if (variable.type == VariableType::number) {
    return side == 0 ? threshold : std::nextafter(threshold, side * infinity);
  }
  const auto narrow =
      static_cast<float>(std::min(threshold, double{std::numeric_limits<float>::max()}));
  return side == 0 ? narrow : std::nextafter(narrow, static_cast<float>(side * infinity));
}

Call make_call(Dice& dice, const Plan& plan) {
  using enum Call::Kind;
  Call call;
  if (dice.chance(25)) {
    call.kind =
        dice.pick({post_and_update, post_and_update, send, send, cancel, change_state, change_state,
                   change_state, reenter, push, pop, revert, start, stop, clear_waiting});
  } else {
    call.kind = dice.chance(65) ? update : fire;
  }
  call.seconds = dice.chance(4) ? dice.pick({0.0, 7.0, 3e6})
                                : dice.pick({1.0 / 60, double{0.02F}, 0.05, 0.1, 0.25, 1.0});
  // A month of ticks would take minutes.
  const auto repeats = [](const TransitionPlan& each) { return each.options.every.has_value(); };
  if (std::ranges::any_of(plan.transitions, repeats)) call.seconds = std::min(call.seconds, 7.0);
  call.name = dice.pick(plan.events);
  if (call.names_state()) call.name = plan.states[dice.below(plan.states.size())].name;
  if (dice.chance(25)) call.value = make_threshold(dice);
  if (dice.chance(20)) call.fields = {{"n", make_threshold(dice)}};
  if (!plan.shared.empty() && dice.chance(20)) call.fields = {{"n", fsm::symbol("archer")}};
  call.force = dice.pick({fsm::Force::no, fsm::Force::no, fsm::Force::yes});
  if (call.kind == send && dice.chance(35)) call.id = "a";
  for (const VariablePlan& shared : plan.shared)
    call.shared.emplace_back(shared.name, make_value(dice, shared));
  return call;
}

fsm::EventData Call::data() const {
  fsm::EventData data(value);
  data.fields = fields;
  return data;
}

std::string Call::describe() const {
  return fmt::format("call of kind {} with {}, {} s, data {}, force {}", static_cast<int>(kind),
                     name, seconds, value, force == fsm::Force::yes);
}

fsm::Outcome Call::apply(fsm::FSMSystem& machine) const {
  share_with(machine);
  switch (kind) {
    case Kind::post_and_update: machine.post(name, data()); [[fallthrough]];
    case Kind::update: machine.update(seconds); break;
    case Kind::fire:
      return fields.empty() && std::isnan(value) ? machine.fire(name) : machine.fire(name, data());
    case Kind::send: machine.send(name, fsm::Seconds(seconds), id, data()); break;
    case Kind::cancel: machine.cancel("a"); break;
    case Kind::change_state: return machine.change_state(name, force);
    case Kind::reenter: return machine.change_state(name, fsm::Reenter::yes, force);
    case Kind::push: return machine.push(name, force);
    case Kind::pop: return machine.pop(force);
    case Kind::revert: return machine.revert(force);
    case Kind::start: machine.start(); break;
    case Kind::stop: machine.stop(); break;
    case Kind::clear_waiting: machine.clear_waiting(); break;
  }
  return fsm::Outcome::ignored;
}

void Call::apply(fsm::Crowd& crowd, const fsm::Agents& agents) const {
  share_with(crowd);
  switch (kind) {
    case Kind::post_and_update: crowd.post(name, agents, data()); [[fallthrough]];
    case Kind::update: crowd.update(seconds); break;
    case Kind::fire: crowd.fire(name, agents, data()); break;
    case Kind::send: crowd.send(name, fsm::Seconds(seconds), agents, id, data()); break;
    case Kind::cancel: crowd.cancel("a", agents); break;
    case Kind::change_state: crowd.change_state(name, agents, force); break;
    case Kind::reenter: crowd.change_state(name, agents, fsm::Reenter::yes, force); break;
    case Kind::push: crowd.push(name, agents, force); break;
    case Kind::pop: crowd.pop(agents, force); break;
    case Kind::revert: crowd.revert(agents, force); break;
    case Kind::start: crowd.start(agents); break;
    case Kind::stop: crowd.stop(agents); break;
    case Kind::clear_waiting: crowd.clear_waiting(agents); break;
  }
}

}  // namespace random_chart
