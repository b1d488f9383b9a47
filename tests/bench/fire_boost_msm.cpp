#include "fire.hpp"

#include <boost/mpl/vector.hpp>
#include <boost/msm/back/state_machine.hpp>
#include <boost/msm/front/functor_row.hpp>
#include <boost/msm/front/state_machine_def.hpp>

namespace bench {
namespace {

namespace msm = boost::msm;

struct Start {};
struct See {};
struct Lose {};
struct Rest {};

template <Hooks hooks>
struct CountingState : msm::front::state<> {
  template <class AnyEvent, class Machine>
  void on_entry(const AnyEvent& /*event*/, Machine& machine) {
    if constexpr (hooks == Hooks::yes) ++machine.hook_calls;
  }
  template <class AnyEvent, class Machine>
  void on_exit(const AnyEvent& /*event*/, Machine& machine) {
    if constexpr (hooks == Hooks::yes) ++machine.hook_calls;
  }
};

template <Hooks hooks>
struct Guard : msm::front::state_machine_def<Guard<hooks>> {
  // Boost.MSM at its fastest: no event queue and no exception handling.
  using no_message_queue = int;
  using no_exception_thrown = int;

  struct Idle : CountingState<hooks> {};
  struct Patrol : CountingState<hooks> {};
  struct Chase : CountingState<hooks> {};

  using initial_state = Idle;
  using transition_table = boost::mpl::vector<msm::front::Row<Idle, Start, Patrol>,  //
                                              msm::front::Row<Patrol, See, Chase>,   //
                                              msm::front::Row<Patrol, Rest, Idle>,   //
                                              msm::front::Row<Chase, Lose, Patrol>,  //
                                              msm::front::Row<Chase, Rest, Idle>>;

  template <class Machine, class AnyEvent>
  void no_transition(const AnyEvent& /*event*/, Machine& /*machine*/, int /*state*/) {}

  std::uint64_t hook_calls = 0;
};

}  // namespace

template <Hooks hooks>
Sample fire_boost_msm() {
  msm::back::state_machine<Guard<hooks>> guard;
  guard.start();
  return time_fire<hooks>(guard.hook_calls, [&](Event event) {
    switch (event) {
      case Event::Start: return guard.process_event(Start{}) == msm::back::HANDLED_TRUE;
      case Event::See: return guard.process_event(See{}) == msm::back::HANDLED_TRUE;
      case Event::Lose: return guard.process_event(Lose{}) == msm::back::HANDLED_TRUE;
      case Event::Rest: return guard.process_event(Rest{}) == msm::back::HANDLED_TRUE;
    }
    return false;
  });
}

template Sample fire_boost_msm<Hooks::no>();
template Sample fire_boost_msm<Hooks::yes>();

}  // namespace bench
