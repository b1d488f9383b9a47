#include "fire.hpp"

namespace bench {
namespace {

template <Hooks hooks>
class Guard {
 public:
  bool fire(Event event) {
    switch (state_) {
      case State::Idle:
        if (event == Event::Start) return change_to(State::Patrol);
        break;
      case State::Patrol:
        if (event == Event::See) return change_to(State::Chase);
        if (event == Event::Rest) return change_to(State::Idle);
        break;
      case State::Chase:
        if (event == Event::Lose) return change_to(State::Patrol);
        if (event == Event::Rest) return change_to(State::Idle);
        break;
    }
    return false;
  }

  std::uint64_t hook_calls = 0;

 private:
  enum class State : std::uint8_t { Idle, Patrol, Chase };

  bool change_to(State target) {
    if constexpr (hooks == Hooks::yes) ++hook_calls;
    state_ = target;
    if constexpr (hooks == Hooks::yes) ++hook_calls;
    return true;
  }

  State state_ = State::Idle;
};

}  // namespace

template <Hooks hooks>
Sample fire_switch() {
  Guard<hooks> guard;
  return time_fire<hooks>(guard.hook_calls, [&](Event event) { return guard.fire(event); });
}

template Sample fire_switch<Hooks::no>();
template Sample fire_switch<Hooks::yes>();

}  // namespace bench
