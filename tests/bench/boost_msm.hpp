// What the generated Boost.MSM machines are made of.
#pragma once

#include "generated.hpp"

#include <boost/mpl/vector.hpp>
#include <boost/mpl/vector/vector50.hpp>
#include <boost/msm/back/state_machine.hpp>
#include <boost/msm/front/functor_row.hpp>
#include <boost/msm/front/state_machine_def.hpp>

#include <utility>

namespace bench {

namespace msm = boost::msm;

/// Global, since a submachine's hooks cannot reach the outermost machine.
inline std::uint64_t msm_hook_calls = 0;

template <int number>
struct NumberedEvent {};

/// The rows without hooks use these machines too: a second set would double the time to compile,
/// which is long, to save an addition.
template <class Base>
struct Counting : Base {
  template <class AnyEvent, class Machine>
  void on_entry(const AnyEvent& /*event*/, Machine& /*machine*/) {
    ++msm_hook_calls;
  }
  template <class AnyEvent, class Machine>
  void on_exit(const AnyEvent& /*event*/, Machine& /*machine*/) {
    ++msm_hook_calls;
  }
};

template <int number>
struct Leaf : Counting<msm::front::state<>> {};

template <class Derived>
struct Definition : Counting<msm::front::state_machine_def<Derived>> {
  // Boost.MSM at its fastest: no event queue and no exception handling.
  using no_message_queue = int;
  using no_exception_thrown = int;

  template <class Machine, class AnyEvent>
  void no_transition(const AnyEvent& /*event*/, Machine& /*machine*/, int /*state*/) {}
};

template <class Front>
using Submachine = msm::back::state_machine<Front, msm::back::AlwaysHistory>;

/// Says whether a transition took the event. Compilers make a jump table of the comparisons.
template <class Machine, int... numbers>
bool process(Machine& machine, std::int32_t event, std::integer_sequence<int, numbers...> /*all*/) {
  msm::back::HandledEnum result = msm::back::HANDLED_FALSE;
  static_cast<void>(
      ((event == numbers && (result = machine.process_event(NumberedEvent<numbers>{}), true)) ||
       ...));
  return result == msm::back::HANDLED_TRUE;
}

template <class Front, int event_count>
Sample time_boost_msm(Hooks hooks, EventList events) {
  msm::back::state_machine<Front> machine;
  machine.start();
  msm_hook_calls = 0;
  std::uint64_t taken = 0;
  Stopwatch stopwatch;
  stopwatch.time([&] {
    for (const std::int32_t event : events) {
      taken += process(machine, event, std::make_integer_sequence<int, event_count>()) ? 1 : 0;
    }
  });
  return {stopwatch.nanoseconds_per(events.size()),
          combined(taken, hooks == Hooks::yes ? msm_hook_calls : 0)};
}

}  // namespace bench
