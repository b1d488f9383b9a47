#include "exec/column/jump_actions.hpp"

#include <utility>

namespace fsm::detail {

Jumper* JumpActions::make_room(std::size_t count) {
  if (size_ + count >= jumpers_.size()) {
    places_.resize(2 * (size_ + count) + 1);
    jumpers_.resize(places_.size());
  }
  return &jumpers_[size_];
}

void JumpActions::run(const Events& events, const Frame& frame) {
  const auto count = static_cast<std::uint32_t>(std::exchange(size_, 0));
  if (count == 0) return;
  groups_.begin(count);
  groups_.add([&](const auto& take) {
    for (std::uint32_t i = 0; i < count; ++i) take(i, *jumpers_[i].actions);
  });
  const List agents = groups_.agents();
  for (std::size_t i = 0; i < count; ++i) {
    const Listed agent = jumpers_[agents[i]].agent;
    agents[i] = agent.index;
    places_[i] = agent.place;
  }

  crowd_.reports.disorder();
  if (events.data != nullptr) handlers_.make_room(crowd_.slots.capacity());
  handlers_.begin(events, agents, places_.data());
  runner_.evaluator.read_handlers(handlers_, frame.until, frame.dt);
  for (const auto& [list, some] : groups_.groups()) run(*list, some);
  for (const auto& [list, some] : groups_.groups()) {
    if (list->is_settled) continue;
    const std::uint32_t* const places = &places_[some.data() - agents.data()];
    runner_.add_unsettled(some, frame.until, [&](WaveMember& member, std::size_t position) {
      member.progress.event.data = events.of({member.index, places[position]}).data;
    });
  }
  runner_.run_all(frame, WaveRunner::Begun::not_at_all);
  runner_.actions.throw_deferred();
}

void JumpActions::run(const ActionList& list, List agents) {
  for (const auto [routine, state, delayed] : list.steps) {
    if (routine != nullptr) {
      runner_.actions.run(*routine, state, agents);
    } else {
      runner_.actions.draw_delay(*delayed, agents);
    }
  }
}

void JumpActions::abandon() noexcept {
  size_ = 0;
  groups_.reset();
}

}  // namespace fsm::detail
