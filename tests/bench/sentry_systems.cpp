// 10,000 sentries as separate FSMSystems that share one chart.
#include "sentry.hpp"
#include "workloads.hpp"

#include <fsm/fsm.hpp>

namespace bench {
namespace {

constexpr std::size_t agents = 10'000;

class Sentries {
 public:
  explicit Sentries(const fsm::Chart& chart)
      : distance_id_(chart.variable_id("distance")), health_id_(chart.variable_id("health")) {
    systems_.reserve(agents);
    for (std::size_t agent = 0; agent < agents; ++agent) {
      fsm::FSMSystem& system = systems_.emplace_back(chart);
      system.start();
      system.on_change([this] { ++entered_; });
    }
  }
  Sentries(const Sentries&) = delete;
  Sentries& operator=(const Sentries&) = delete;

  /// Handing the inputs to the systems is not timed, as writing a crowd's columns is not.
  Sample run(float dt) {
    std::vector<float> distance(agents);
    std::vector<float> health(agents);
    const auto prepare = [&](const SentryInputs& inputs, float time) {
      inputs.write(time, distance.data(), health.data());
      for (std::size_t agent = 0; agent < agents; ++agent) {
        systems_[agent].set(distance_id_, distance[agent]);
        systems_[agent].set(health_id_, health[agent]);
      }
    };
    return time_sentries(agents, dt, prepare, [&] {
      entered_ = 0;
      for (fsm::FSMSystem& system : systems_) system.update(dt);
      return entered_;
    });
  }

 private:
  fsm::VariableId distance_id_;
  fsm::VariableId health_id_;
  std::vector<fsm::FSMSystem> systems_;
  std::uint64_t entered_ = 0;
};

Row update_row(const std::string& pace, float dt, std::uint64_t checksum) {
  return {.name = "sentry/" + pace + "/systems",
          .unit = "ns/system",
          .checksum = checksum,
          .rounds = 5,
          .libfsm = [=] { return Sentries(fsm::Chart::load(sentry_chart)).run(dt); },
          .baselines = {{"switch", [=] { return sentry_switch(agents, dt); }, 0.5}}};
}

/// All that a system holds after a run, its listener and the FSMSystem object included.
Sample bytes_per_system() {
  const fsm::Chart chart = fsm::Chart::load(sentry_chart);
  const double before = heap_bytes();
  Sentries sentries(chart);
  const std::uint64_t entered = sentries.run(churn_dt).checksum;
  return {(heap_bytes() - before) / agents, entered};
}

}  // namespace

Rows sentry_system_rows() {
  constexpr std::uint64_t calm_checksum = 53'740;
  constexpr std::uint64_t churn_checksum = 774'634;
  return {update_row("calm", calm_dt, calm_checksum),
          update_row("churn", churn_dt, churn_checksum),
          {.name = "sentry/memory/systems",
           .unit = "bytes each",
           .checksum = churn_checksum,
           .libfsm = bytes_per_system,
           .at_most = 512}};
}

}  // namespace bench
