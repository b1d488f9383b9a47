#include "exec/column/jump_actions.hpp"

#include <utility>

namespace fsm::detail {

Jumper* JumpActions::make_room(std::size_t count, const Events& events) {
  if (size_ + count >= jumpers_.size()) {
    places_.resize(2 * (size_ + count) + 1);
    groups_.reserve(places_.size(), crowd_.chart.programs.action_lists.size());
    jumpers_.resize(places_.size());
  }
  if (events.data != nullptr) handlers_.make_room(crowd_.slots.capacity());
  return &jumpers_[size_];
}

void JumpActions::act(const Events& events, const Frame& frame) noexcept {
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
  handlers_.begin(events, agents, places_.data());
  runner_.evaluator.read_handlers(handlers_, frame.until, frame.dt);
  for (const auto& [list, some] : groups_.groups()) run(*list, some);
}

void JumpActions::run(const Events& events, const Frame& frame) {
  if (size_ == 0) return;
  act(events, frame);
  for (const auto& [list, some] : groups_.groups()) {
    if (list->is_settled) continue;
    const std::uint32_t* const places = &places_[some.data() - groups_.agents().data()];
    runner_.add_unsettled(some, frame.until, [&](WaveMember& member, std::size_t position) {
      member.progress.event.data = events.of({member.index, places[position]}).data;
    });
  }
  runner_.run_all(frame, WaveRunner::Begun::not_at_all);
  runner_.actions.throw_deferred();
}

void JumpActions::run(const ActionList& list, Indices agents) {
  for (const auto [routine, state, delayed] : list.steps) {
    if (routine != nullptr) {
      runner_.actions.run(*routine, state, Batch::of(agents));
    } else {
      runner_.actions.draw_delay(*delayed, agents);
    }
  }
}

}  // namespace fsm::detail
