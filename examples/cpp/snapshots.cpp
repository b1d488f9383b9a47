// Rolling back, moving an agent out of a crowd, and loading a save into an edited chart.
#include <fsm/fsm.hpp>

#include <iostream>
#include <stdexcept>

namespace {

using namespace std::chrono_literals;

fsm::Chart guard_chart() {
  fsm::FSMSystem builder;
  builder.add_state("Idle");
  builder.add_state("Alert");
  builder.add_state("Chase", {.parent = "Alert"});
  builder.add_transition("Idle", "see", "Chase");
  builder.add_transition({.from = "Alert", .to = "Idle", .after = 3s});
  return builder.chart();
}

void roll_back(const fsm::Chart& chart) {
  fsm::FSMSystem guard(chart, {.seed = 7});
  guard.fire("see");
  const fsm::Snapshot saved = guard.save();

  guard.update(3);
  std::cout << guard.current() << '\n';  // Idle
  guard.restore(saved);
  std::cout << guard.current() << '\n';  // Chase
}

/// Keeps the latest frame in `buffer`, and returns its bytes.
fsm::SnapshotView keep(fsm::Crowd& crowd, fsm::Snapshot& buffer) {
  const std::size_t size = crowd.save(buffer);
  if (size > buffer.size()) buffer = crowd.save();
  return std::span(buffer).first(size);
}

void promote(const fsm::Chart& chart) {
  fsm::Crowd crowd(chart, {.size = 1000, .seed = 7});
  fsm::Snapshot buffer;
  const fsm::SnapshotView frame = keep(crowd, buffer);

  fsm::FSMSystem hero(chart);
  hero.restore(crowd.save_agent(12));
  hero.fire("see");
  crowd.restore_agent(12, hero.save());

  std::cout << crowd.count_in("Chase") << " chasing\n";
  crowd.restore(frame);
  std::cout << crowd.count_in("Chase") << " chasing\n";
}

struct Hunt : fsm::FSMState {
  void save(fsm::Snapshot& bytes) const override { bytes.push_back(std::byte{arrows}); }
  void restore(fsm::SnapshotView bytes) override {
    if (bytes.size() != 1) throw std::runtime_error("not the bytes of a Hunt");
    arrows = std::to_integer<std::uint8_t>(bytes[0]);
  }

  std::uint8_t arrows = 12;
};

void reload(const fsm::Chart& chart) {
  fsm::FSMSystem guard(chart);
  guard.fire("see");
  const fsm::Snapshot saved = guard.save();

  fsm::FSMSystem patched;
  patched.add_state("Idle");
  patched.add_state("Alert");
  patched.add_state<Hunt>("Hunt", {.parent = "Alert"});
  try {
    patched.restore(saved);
  } catch (const fsm::Error& error) {
    std::cout << error.what() << '\n';
  }
  for (const auto& line : patched.restore(saved, {.renames = {{"Chase", "Hunt"}}})) {
    std::cout << line << '\n';
  }
  for (const auto& line : patched.restore(saved, {.fall_back = true})) {
    std::cout << line << '\n';
  }
}

}  // namespace

int main() {
  const fsm::Chart chart = guard_chart();
  roll_back(chart);
  promote(chart);
  reload(chart);
}
