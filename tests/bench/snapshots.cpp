// Saving, restoring and hashing 100,000 sentries, and one small machine.
#include "sentry.hpp"
#include "workloads.hpp"

#include <benchmark/benchmark.h>
#include <fsm/fsm.hpp>

#include <algorithm>
#include <cstring>

namespace bench {
namespace {

constexpr std::uint32_t agents = 100'000;

/// In the middle of a churn run, so that the agents are in all states.
fsm::Crowd sentries() {
  fsm::Crowd crowd(fsm::Chart::load(sentry_chart), {.size = agents, .seed = 1});
  const SentryInputs inputs(agents);
  for (int frame = 0; frame < 16; ++frame) {
    inputs.write(static_cast<float>(frame) * churn_dt, crowd.column<float>("distance").data(),
                 crowd.column<float>("health").data());
    crowd.update(churn_dt);
  }
  return crowd;
}

struct Hooked final : fsm::FSMState {
  void on_enter(const fsm::Change& /*change*/) override {}
  void on_exit(const fsm::Change& /*change*/) override {}
};

/// The machine of the fire workload.
fsm::FSMSystem guard() {
  fsm::FSMSystem machine({.seed = 1});
  machine.add_state<Hooked>("Idle").add_transition("Start", "Patrol");
  machine.add_state<Hooked>("Patrol").add_transition("See", "Chase").add_transition("Rest", "Idle");
  machine.add_state<Hooked>("Chase")
      .add_transition("Lose", "Patrol")
      .add_transition("Rest", "Idle");
  machine.fire("Start");
  return machine;
}

enum class Job : std::uint8_t { copy, save, restore, hash };

/// Does the job `times` times, after once that is not timed. The checksum is 1 if it was done
/// right.
template <auto make, Job job>
Sample time_job(std::size_t times, double nanoseconds_per_unit) {
  auto subject = make();
  const fsm::Snapshot saved = subject.save();
  const std::uint64_t saved_hash = subject.hash();
  fsm::Snapshot buffer(saved.size());
  std::uint64_t hash = 0;
  if (job == Job::restore) subject.update(1);

  const auto once = [&] {
    if (job == Job::copy) std::memcpy(buffer.data(), saved.data(), saved.size());
    if (job == Job::save) benchmark::DoNotOptimize(subject.save(buffer));
    if (job == Job::restore) subject.restore(saved);
    if (job == Job::hash) hash = subject.hash();
    benchmark::ClobberMemory();
  };
  once();
  Stopwatch stopwatch;
  stopwatch.time([&] {
    for (std::size_t i = 0; i < times; ++i) once();
  });

  if (job == Job::restore) buffer = subject.save();
  const bool is_right = job == Job::hash ? hash == saved_hash : buffer == saved;
  return {stopwatch.nanoseconds_per(times) / nanoseconds_per_unit, is_right ? 1U : 0U};
}

template <Job job>
Sample on_crowd() {
  return time_job<sentries, job>(100, 1000);
}

template <Job job>
Sample on_machine() {
  return time_job<guard, job>(50'000, 1);
}

/// libfsm's own side of the row fire/hooks/cpp.
Sample fire() {
  static const Rows rows = fire_rows();
  const Row& row = *std::ranges::find(rows, "fire/hooks/cpp", &Row::name);
  const Sample sample = row.libfsm();
  return {sample.cost, sample.checksum == row.checksum ? 1U : 0U};
}

}  // namespace

Rows snapshot_rows() {
  const auto crowd_row = [](const std::string& job, Contender run, std::optional<double> target) {
    return Row{.name = "snapshot/" + job + "/crowd",
               .unit = "us",
               .checksum = 1,
               .rounds = 9,
               .libfsm = std::move(run),
               .baselines = {{"memcpy", on_crowd<Job::copy>, target}}};
  };
  const auto machine_row = [](const std::string& job, Contender run, std::optional<double> target) {
    return Row{.name = "snapshot/" + job + "/machine",
               .unit = "ns",
               .checksum = 1,
               .rounds = 21,
               .libfsm = std::move(run),
               .baselines = {{"fire", fire, target}}};
  };
  return {crowd_row("save", on_crowd<Job::save>, 1.0 / 4),
          crowd_row("restore", on_crowd<Job::restore>, 1.0 / 4),
          crowd_row("hash", on_crowd<Job::hash>, {}),
          machine_row("save", on_machine<Job::save>, 1.0 / 20),
          machine_row("restore", on_machine<Job::restore>, 1.0 / 20),
          machine_row("hash", on_machine<Job::hash>, {})};
}

}  // namespace bench
