// The contender that does without libfsm, around a chart's generated `switch`.
#pragma once

#include "contender.hpp"

#include <array>

namespace bench::matrix {

class Switch : public Contender {
 public:
  explicit Switch(const Setting& setting) : Contender(setting) {
    parts_.push_back(std::as_writable_bytes(std::span(states_)));
    for (std::size_t index = 0; index < shape.variables.size(); ++index) {
      const auto bytes = [&](auto zero) { return size * sizeof zero; };
      parts_.emplace_back(static_cast<std::byte*>(crowd_.columns()[index]),
                          std::visit(bytes, shape.variables[index].type));
    }
    for (const std::span<std::byte> part : parts_) snapshot.resize(snapshot.size() + part.size());
  }

  void play(const Step& step) {
    switch (step.call) {
      case Call::write:
      case Call::sum: return use_column(step, crowd_.columns()[step.number]);
      case Call::change_state: tally += crowd_.change_state(step.number, step.agents()); break;
      case Call::agents_in:
      case Call::sum_agents_in: return add_agents(step, agents_in(step.number));
      case Call::fire: tally += crowd_.fire(step.number); break;
      case Call::post: return queue(step, 1);
      case Call::send: return queue(step, delay_frames);
      case Call::fire_each: tally += crowd_.fire_each(step.elements<std::int32_t>()); break;
      case Call::update: return update();
      case Call::host_actions: tally += std::exchange(crowd_.agents().calls, 0); break;
      case Call::respawn:
        for (const std::uint64_t agent : step.agents())
          states_[static_cast<std::uint32_t>(agent)] = 0;
        tally += step.agents().size();
        break;
      default: return use_snapshot(step);
    }
  }

 private:
  /// A script has at most one event for each frame.
  struct Due {
    std::int32_t event = 0;
    std::vector<std::uint64_t> agents;
  };

  void queue(const Step& step, std::size_t frames) {
    Due& due = wheel_[(frame_ + frames) % wheel_.size()];
    due.event = step.number;
    due.agents.assign(step.agents().begin(), step.agents().end());
  }

  void update() {
    if (shape.update != nullptr) {
      tally += shape.update(crowd_.agents(), frame_seconds);
    } else if (Due& due = wheel_[++frame_ % wheel_.size()]; !due.agents.empty()) {
      tally += crowd_.fire(due.event, due.agents);
      due.agents.clear();
    }
  }

  AgentList agents_in(std::size_t state) {
    const std::uint16_t* slot = &states_[state / shape.width];
    std::size_t count = 0;
    for (std::size_t agent = 0, end = size, stride = shape.groups; agent < end; ++agent) {
      found_[count] = agent;
      count += slot[agent * stride] == state ? 1 : 0;
    }
    return {found_.data(), count};
  }

  /// For the calls `save` and `restore`.
  void use_snapshot(const Step& step) {
    std::byte* saved = snapshot.data();
    for (const std::span<std::byte> part : parts_) {
      if (step.call == Call::save) {
        std::memcpy(saved, part.data(), part.size());
      } else {
        std::memcpy(part.data(), saved, part.size());
      }
      saved += part.size();
    }
  }

  SwitchCrowd crowd_{shape, size};
  std::vector<std::uint16_t>& states_ = crowd_.agents().states;
  std::vector<std::span<std::byte>> parts_;
  std::vector<std::uint64_t> found_ = std::vector<std::uint64_t>(size);
  std::array<Due, delay_frames> wheel_;
  std::size_t frame_ = 0;
};

}  // namespace bench::matrix
