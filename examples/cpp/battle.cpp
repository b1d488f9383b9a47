// A crowd wired into a game: numbers and time for each unit, and two threads.
#include <fsm/fsm.hpp>

#include <algorithm>
#include <future>
#include <iostream>
#include <vector>

namespace {

// A game would use the threads of its job system.
void parallel_for(std::uint32_t count, const std::function<void(std::uint32_t)>& task) {
  std::vector<std::future<void>> others;
  for (std::uint32_t i = 1; i < count; ++i) others.push_back(std::async(task, i));
  task(0);
  for (std::future<void>& other : others) other.wait();
}

}  // namespace

int main() {
  constexpr double dt = 1.0 / 30;
  const fsm::Chart chart = fsm::Chart::load("examples/charts/unit.scxml");
  fsm::Crowd units(
      chart,
      {.size = 50'000, .seed = 7, .keep_times = true, .threads = 2, .parallel_for = parallel_for});
  std::ranges::fill(units.column<float>("hour"), 12.0F);
  const fsm::Report<fsm::AgentId> all = units.agents();
  const std::span<const fsm::AgentId> near = all.first(5'000);
  const std::span<const fsm::AgentId> far = all.subspan(5'000);

  for (int frame = 0; frame < 40; ++frame) {
    // The near ones think in every frame, and the far ones in every tenth.
    units.update(dt, near);
    if (frame % 10 == 9) units.update(10 * dt, far);
  }

  const std::vector<fsm::AgentId> victims{0, 1, 2, 1};
  const std::vector<double> amounts{200, 60, 10, 60};
  units.fire("hit", victims, {}, {{"amount", amounts}});

  // The first falls in slow motion.
  std::vector<double> dts(units.capacity(), dt);
  dts[0] = dt / 4;
  for (int frame = 0; frame < 36; ++frame) units.update_each(dts);

  const fsm::Report<fsm::StateId> leaves = units.leaves();
  const fsm::Report<double> seconds = units.leaf_times();
  for (const std::size_t index : {0, 1})
    std::cout << units.state_name(leaves[index]) << " for " << seconds[index] << " s\n";
}
