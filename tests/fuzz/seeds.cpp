// Writes the first inputs of the targets that read what the library writes, each into
// DIRECTORY/TARGET.
#include "creature.hpp"

#include <fsm/trace.hpp>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <string>

namespace {

using namespace std::chrono_literals;

void write(const std::filesystem::path& path, std::span<const std::byte> bytes) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

/// Every kind of snapshot, with every kind of record.
void write_snapshots(const std::filesystem::path& directory) {
  fsm::FSMSystem machine(creature(), {.seed = 1});
  machine.attach<Keeper>("Walk");
  fsm::Crowd crowd(creature(), {.size = 3, .seed = 1});
  crowd.despawn({1});
  const auto write_all = [&](const std::string& moment) {
    write(directory / ("machine-" + moment), machine.save());
    write(directory / ("crowd-" + moment), crowd.save());
    write(directory / ("agent-" + moment), crowd.save_agent(0));
  };
  const auto both = [&](const auto& call) {
    call(machine);
    call(crowd);
  };

  write_all("new");
  both([](auto& host) { host.change_state("Dig"); });
  both([](auto& host) { host.fire("poke"); });
  machine.post("find", {{"worth", 3}});
  crowd.post("find", {}, {{"worth", 3}});
  crowd.post("poke", {2});
  write_all("digging");
  both([](auto& host) { host.update(10); });
  both([](auto& host) { host.send("poke", 1s); });
  write_all("asleep");
}

void write_traces(const std::filesystem::path& directory) {
  const auto write_text = [&](const char* name, const std::string& text) {
    write(directory / name, std::as_bytes(std::span(text)));
  };
  fsm::Crowd crowd(creature(), {.size = 1, .seed = 1});
  fsm::start_trace(crowd, {0}, 4);
  for (int i = 0; i < 6; ++i) crowd.fire("poke");
  write_text("agent", fsm::trace_text(crowd, 0));

  fsm::FSMSystem machine({.seed = 1});
  machine.add_variable("n", 0, fsm::VariableType::int32);
  machine.add_state("Idle").add_transition({.to = "Run <away>", .on = "see", .action = "n++"});
  machine.add_state("Run <away>");
  fsm::start_trace(machine);
  machine.fire("see", {{"distance", 2.5}});
  machine.update(0.5);
  machine.fire("see", 1);
  machine.revert();
  write_text("machine", fsm::trace_text(machine));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::filesystem::path directory = argv[1];
  write_snapshots(directory / "snapshot");
  write_traces(directory / "trace");
}
