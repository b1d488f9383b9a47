// Reads a script, whose format and calls ../script.py describes.
#pragma once

#include "generated.hpp"

#include <fsm/fsm.hpp>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <utility>

namespace bench::matrix {

inline constexpr std::size_t delay_frames = 4;

enum class Call : std::int32_t {
  end_lap,
  write,
  sum,
  change_state,
  agents_in,
  sum_agents_in,
  fire,
  post,
  send,
  fire_each,
  update,
  host_actions,
  respawn,
  save,
  restore
};

struct Step {
  Call call;
  std::int32_t number;
  std::int32_t id;  ///< libfsm's for the number.
  double value;
  std::span<const std::byte> data;
  const std::int32_t* event_ids;  ///< libfsm's for the data of fire_each.

  template <class Element>
  [[nodiscard]] std::span<const Element> elements() const {
    return {reinterpret_cast<const Element*>(data.data()), data.size() / sizeof(Element)};
  }
  [[nodiscard]] AgentList agents() const { return elements<std::uint64_t>(); }
};

class Script {
 public:
  Script(const char* path, const GeneratedChart& shape, const fsm::Chart& chart)
      : content_(std::filesystem::file_size(path)) {
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(content_.data()),
              static_cast<std::streamsize>(content_.size()));
    std::vector<std::int32_t> events(shape.events);
    for (std::size_t number = 0; number < events.size(); ++number) {
      events[number] = static_cast<std::int32_t>(chart.event_id('e' + std::to_string(number)));
    }
    std::vector<Step> lap;
    for (std::span<const std::byte> rest = content_; !rest.empty();) {
      Header header{};
      std::memcpy(&header, rest.data(), sizeof header);
      Step step{
          header.call, header.number, 0, header.value, rest.subspan(sizeof header, header.size),
          nullptr};
      rest = rest.subspan(sizeof header + (header.size + 7) / 8 * 8);
      if (step.call == Call::end_lap) {
        laps.push_back(std::exchange(lap, {}));
        continue;
      }
      if (step.call <= Call::sum) {
        step.id = static_cast<std::int32_t>(chart.variable_id(shape.variables[step.number].name));
      } else if (step.call <= Call::sum_agents_in) {
        step.id = static_cast<std::int32_t>(chart.state_id('S' + std::to_string(step.number)));
      } else if (step.call <= Call::send) {
        step.id = events[step.number];
      } else if (step.call == Call::fire_each) {
        std::vector<std::int32_t>& ids = event_ids_.emplace_back();
        for (const std::int32_t event : step.elements<std::int32_t>()) ids.push_back(events[event]);
        step.event_ids = ids.data();
      }
      lap.push_back(step);
    }
  }

  std::vector<std::vector<Step>> laps;

 private:
  struct Header {
    Call call;
    std::int32_t number;
    double value;
    std::uint64_t size;
  };

  std::vector<std::byte> content_;
  std::vector<std::vector<std::int32_t>> event_ids_;
};

}  // namespace bench::matrix
