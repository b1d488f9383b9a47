// A contender has `play(step)`, which does one step of a script and adds to the tally.
#pragma once

#include "script.hpp"
#include "seeded_crowd.hpp"

namespace bench::matrix {

inline constexpr double delay_seconds = delay_frames * frame_seconds;

struct Setting {
  const GeneratedChart& shape;
  std::size_t size;
  fsm::Chart chart = fsm::Chart::load(shape.path);
  std::vector<fsm::ActionName> actions = chart.actions();
};

struct Contender : Setting {
  explicit Contender(const Setting& setting) : Setting(setting) {}
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;

  void add_value(double value) {
    tally += static_cast<std::uint64_t>(static_cast<std::int64_t>(value * 1024));
  }

  /// For the calls `write` and `sum`.
  void use_column(const Step& step, void* column) {
    if (step.call == Call::write) {
      std::memcpy(column, step.data.data(), step.data.size());
      return;
    }
    const auto add = [&]<class Element>(Element /*zero*/) {
      for (const Element value : std::span(static_cast<Element*>(column), size)) add_value(value);
    };
    std::visit(add, shape.variables[step.number].type);
  }

  /// For the calls `agents_in` and `sum_agents_in`.
  void add_agents(const Step& step, AgentList agents) {
    tally += agents.size();
    if (step.call == Call::agents_in) return;
    for (const std::uint64_t agent : agents) tally += static_cast<std::uint32_t>(agent);
  }

  /// `save()` returns the size of the snapshot, and writes it if it fits.
  template <class Save>
  void save_with(Save save) {
    for (std::size_t needed = save(); needed != snapshot.size(); needed = save()) {
      snapshot.resize(needed);
    }
  }

  std::uint64_t tally = 0;
  fsm::Snapshot snapshot;
};

}  // namespace bench::matrix
