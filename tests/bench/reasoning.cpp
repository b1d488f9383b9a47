// One machine whose states act in `on_update` and decide in `reason`, every frame.
#include "c_api.hpp"
#include "workloads.hpp"

#include <fsm/fsm.hpp>

#include <array>

namespace bench {
namespace {

constexpr std::size_t frames = std::size_t{1} << 19U;
constexpr double frame_seconds = 1.0 / 64;

// A worker goes round three states, staying in each until a random amount of work is done.
constexpr std::array state_names{"Gather", "Carry", "Rest"};
constexpr std::array speeds{1.0, 1.5, 0.75};

struct Worker {
  void act(double speed, double dt) { work_left -= speed * dt; }

  /// Takes on new work if it says so.
  bool is_done() {
    if (work_left > 0) return false;
    work_left = 0.25 + random.uniform();
    ++changes;
    return true;
  }

  Xorshift32 random{4242};
  double work_left = 1;
  std::uint64_t changes = 0;
};

template <class Update>
Sample time_worker(const Worker& worker, Update update) {
  Stopwatch stopwatch;
  stopwatch.time([&] {
    for (std::size_t frame = 0; frame < frames; ++frame) update();
  });
  return {stopwatch.nanoseconds_per(frames), combined_values(worker.changes, &worker.work_left, 1),
          static_cast<double>(worker.changes) / frames};
}

Sample reason_switch() {
  Worker worker;
  std::size_t state = 0;
  return time_worker(worker, [&] {
    switch (state) {
      case 0: worker.act(speeds[0], frame_seconds); break;
      case 1: worker.act(speeds[1], frame_seconds); break;
      default: worker.act(speeds[2], frame_seconds); break;
    }
    if (worker.is_done()) state = (state + 1) % speeds.size();
  });
}

class Task final : public fsm::FSMState {
 public:
  Task(Worker& worker, double speed, fsm::EventId done)
      : worker_(worker), speed_(speed), done_(done) {}

  void on_update(double dt) override { worker_.act(speed_, dt); }
  void reason() override {
    if (worker_.is_done()) system().fire(done_);
  }

 private:
  Worker& worker_;
  double speed_;
  fsm::EventId done_;
};

Sample reason_cpp() {
  Worker worker;
  fsm::FSMSystem machine;
  const fsm::EventId done = machine.add_event("done");
  for (std::size_t state = 0; state < speeds.size(); ++state) {
    machine.add_state<Task>(state_names[state], worker, speeds[state], done);
    machine.add_transition(state_names[state], "done", state_names[(state + 1) % speeds.size()]);
  }
  machine.start();
  return time_worker(worker, [&] { machine.update(frame_seconds); });
}

struct TaskData {
  Worker* worker;
  double speed;
  fsm_machine machine;
  std::int32_t done;
};

Sample reason_c() {
  Worker worker;
  OwnedMachine owned;
  checked(fsm_create(nullptr, &owned.handle));
  const fsm_machine machine = owned.handle;
  const std::int32_t done = checked(fsm_add_event(machine, "done"));
  const auto act = [](void* user, double dt) -> std::int32_t {
    const auto& task = *static_cast<TaskData*>(user);
    task.worker->act(task.speed, dt);
    return FSM_OK;
  };
  const auto reason = [](void* user) -> std::int32_t {
    const auto& task = *static_cast<TaskData*>(user);
    return task.worker->is_done() ? fsm_fire(task.machine, task.done) : FSM_OK;
  };
  std::array<TaskData, speeds.size()> tasks{};
  for (std::size_t state = 0; state < speeds.size(); ++state) {
    tasks[state] = {&worker, speeds[state], machine, done};
    const fsm_hooks hooks{
        .size = sizeof hooks, .user = &tasks[state], .on_update = act, .reason = reason};
    const fsm_state_options options{.size = sizeof options, .hooks = &hooks};
    checked(fsm_add_state(machine, state_names[state], &options));
    checked(fsm_add_transition(machine, state_names[state], "done",
                               state_names[(state + 1) % speeds.size()], nullptr));
  }
  checked(fsm_start(machine));
  return time_worker(worker, [&] { fsm_update(machine, frame_seconds); });
}

}  // namespace

Rows reasoning_rows() {
  const auto row = [](const char* name, Sample (*libfsm)()) {
    return Row{.name = name,
               .unit = "ns/update",
               .rounds = 21,
               .libfsm = libfsm,
               .baselines = {{"switch", reason_switch}}};
  };
  return {row("reason/c", reason_c), row("reason/cpp", reason_cpp)};
}

}  // namespace bench
