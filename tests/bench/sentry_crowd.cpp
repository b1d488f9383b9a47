// 100,000 sentries as a crowd, through the C interface.
#include "c_api.hpp"
#include "sentry.hpp"
#include "workloads.hpp"

namespace bench {
namespace {

constexpr std::int32_t agents = 100'000;

/// Times the speed of the switch.
struct Targets {
  std::optional<double> calm{};
  std::optional<double> churn{};
};

Targets targets_for(const std::string& instruction_set) {
  if (instruction_set == "AVX-512") return {15, 5};
  if (instruction_set == "AVX2") return {10, 2.5};
  if (instruction_set == "SSE4") return {4, 1.5};
  return {};
}

class Sentries {
 public:
  Sentries() { checked(fsm_chart_load(sentry_chart, nullptr, &chart_.handle)); }

  void create(const char* instruction_set = nullptr) {
    const fsm_crowd_options options{
        .size = sizeof options, .count = agents, .instruction_set = instruction_set};
    checked(fsm_crowd_create(chart_.handle, &options, &crowd_.handle));
  }

  /// Returns the number of initial leaves entered.
  [[nodiscard]] std::uint64_t start() const {
    return checked(fsm_crowd_start(crowd_.handle, nullptr, FSM_ALL_AGENTS, nullptr));
  }

  [[nodiscard]] Sample run(float dt) const {
    return time_sentries(agents, dt, write_to(column("distance"), column("health")), [&] {
      fsm_report report{.size = sizeof report};
      checked(fsm_crowd_update(crowd_.handle, dt, &report));
      return report.change_count;
    });
  }

 private:
  [[nodiscard]] float* column(const char* name) const {
    void* data = nullptr;
    const std::int32_t variable = checked(fsm_variable_id(crowd_.handle, name));
    checked(fsm_crowd_column(crowd_.handle, variable, FSM_TYPE_FLOAT, &data));
    return static_cast<float*>(data);
  }

  OwnedChart chart_;
  OwnedCrowd crowd_;
};

Row update_row(const std::string& pace, float dt, std::uint64_t checksum,
               const std::string& instruction_set, std::optional<double> target) {
  const auto crowd = [=] {
    Sentries sentries;
    sentries.create(instruction_set.c_str());
    static_cast<void>(sentries.start());
    return sentries.run(dt);
  };
  return {.name = "sentry/" + pace + "/crowd/" + instruction_set,
          .unit = "ns/agent",
          .checksum = checksum,
          .rounds = 3,
          .libfsm = crowd,
          .baselines = {{"switch", [=] { return sentry_switch(agents, dt); }, target}}};
}

/// All that the crowd holds after a run, less its two variables and the one row of the change array
/// that each agent needs on starting.
Sample bytes_per_agent() {
  Sentries sentries;
  const double before = heap_bytes();
  sentries.create();
  static_cast<void>(sentries.start());
  const std::uint64_t entered = sentries.run(churn_dt).checksum;
  constexpr double not_counted = 2 * sizeof(float) + sizeof(fsm_agent_change);
  return {(heap_bytes() - before) / agents - not_counted, entered};
}

Sample time_to_create() {
  Sentries sentries;
  Stopwatch stopwatch;
  stopwatch.time([&] { sentries.create(); });
  return {stopwatch.milliseconds(), sentries.start()};
}

Sample time_to_start() {
  Sentries sentries;
  sentries.create();
  std::uint64_t entered = 0;
  Stopwatch stopwatch;
  stopwatch.time([&] { entered = sentries.start(); });
  return {stopwatch.milliseconds(), entered};
}

}  // namespace

Rows sentry_crowd_rows() {
  constexpr std::uint64_t calm_checksum = 535'342;
  constexpr std::uint64_t churn_checksum = 7'733'226;
  Rows rows;
  for (const std::string& set : instruction_sets()) {
    const Targets targets = targets_for(set);
    rows.push_back(update_row("calm", calm_dt, calm_checksum, set, targets.calm));
    rows.push_back(update_row("churn", churn_dt, churn_checksum, set, targets.churn));
  }
  rows.push_back({.name = "sentry/memory/crowd",
                  .unit = "bytes/agent",
                  .checksum = churn_checksum,
                  .libfsm = bytes_per_agent,
                  .at_most = 24});
  rows.push_back({.name = "sentry/create/crowd",
                  .unit = "ms",
                  .checksum = agents,
                  .rounds = 21,
                  .libfsm = time_to_create,
                  .at_most = 1});
  rows.push_back({.name = "sentry/start/crowd",
                  .unit = "ms",
                  .checksum = agents,
                  .rounds = 21,
                  .libfsm = time_to_start});
  return rows;
}

}  // namespace bench
