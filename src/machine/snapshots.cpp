#include "machine/snapshots.hpp"

#include <algorithm>
#include <utility>

#include "snapshot/envelope.hpp"
#include "snapshot/restoration.hpp"
#include "snapshot/saver.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

void check_between_calls(Machine& machine, std::string_view call) {
  if (machine.stepper.state.is_stepping) {
    fail(ErrorCode::wrong_moment, "a machine cannot {} in the middle of a step", call);
  }
}

FSMState* saving_object(Machine& machine, StateName state) noexcept {
  return machine.hooks.table.object_with(state.id(), FSMState::snapshot_hooks);
}

/// Runs `use` with the machine as a Saveable. The machine counts as stepping, so that whatever a
/// state object does to it in `save` waits.
template <class Use>
auto with_contents(Machine& machine, const Use& use) {
  check_between_calls(machine, "be saved");
  const Contents contents([&](Writer& out, bool is_kept) {
    Saver saver(out, is_kept, machine.chart(),
                {.kind = Header::Kind::machine,
                 .is_paused = static_cast<std::uint8_t>(machine.is_paused),
                 .has_random = 1,
                 .seed = machine.seed,
                 .agent = machine.agent_id(),
                 .clock = machine.agent().clock,
                 .timers = machine.chart().timer_count});
    saver.write_agent(machine.agent());
    machine.inbox.each_post(
        [&](const Inbox::Post& post) { saver.write_post(post, machine.event_names()); });
    for (std::size_t node = 1;
         machine.hooks.has_saving_objects && node < machine.chart().states.size(); ++node) {
      if (const FSMState* object = saving_object(machine, machine.chart().states[node].name)) {
        Snapshot& bytes = machine.object_bytes();
        bytes.clear();
        object->save(bytes);
        saver.write_object(static_cast<Node>(node), bytes);
      }
    }
  });

  // Only a running machine needs its calls bound to take an edit.
  machine.adopt_draft();
  if (machine.stepper.is_behind() && !machine.is_linked) machine.commit();
  decltype(use(contents)) result{};
  machine.step_as_is([&] {
    machine.stepper.catch_up();
    if (!machine.stepper.state.failure) result = use(contents);
  });
  return result;
}

/// Restores the objects and then runs `rest`. If any of that throws, they get back what they had.
/// Their hooks may replace any object, whose host may then free it, so each is looked up afresh.
template <class Rest>
void restore_objects(Machine& machine, const Restoration& restoration, const Rest& rest) {
  const auto give = [&](StateName state, SnapshotView bytes) {
    if (FSMState* object = saving_object(machine, state)) object->restore(bytes);
  };
  std::vector<std::pair<StateName, Snapshot>> before;
  try {
    for (const Restoration::Object& saved : restoration.objects) {
      const FSMState* object = saving_object(machine, saved.state);
      if (object == nullptr) continue;
      Snapshot bytes;
      object->save(bytes);
      before.emplace_back(saved.state, std::move(bytes));
      give(saved.state, saved.bytes);
    }
    rest();
  } catch (...) {
    machine.stepper.state.guarded([] { throw; });
    for (const auto& had : before)
      machine.stepper.state.guarded([&] { give(had.first, had.second); });
    throw;
  }
}

}  // namespace

Snapshot save(Machine& machine) {
  return with_contents(machine, [](const Saveable& contents) { return contents.save(); });
}

std::size_t save(Machine& machine, std::span<std::byte> buffer) {
  return with_contents(machine, [&](const Saveable& contents) { return contents.save(buffer); });
}

std::uint64_t hash(Machine& machine) {
  return with_contents(machine, [](const Saveable& contents) { return contents.hash(); });
}

RestoreReport restore(Machine& machine, SnapshotView snapshot, const RestoreOptions& options) {
  check_between_calls(machine, "be restored");
  const SnapshotParts parts(snapshot);
  if (parts.header.kind == Header::Kind::crowd) {
    fail(ErrorCode::bad_snapshot,
         "this is the snapshot of a whole crowd; a machine takes that of one agent");
  }
  machine.adopt_draft();
  if (machine.chart().states.size() == 1)
    fail(ErrorCode::mismatch, "the machine has no states to restore into");

  machine.make_room_for(parts.header.agent);
  RestoreReport report;
  machine.step_as_is([&] {
    Restoration restoration(parts, options, machine.stepper.state, parts.header.clock);
    std::erase_if(restoration.objects, [&](const Restoration::Object& saved) {
      if (saving_object(machine, saved.state) != nullptr) return false;
      if (!saved.bytes.empty()) {
        restoration.log.lose(
            fmt::format("state {} has no object to take its saved data", quote(saved.state.text())),
            "the data was dropped");
      }
      return true;
    });
    report = restoration.log.conclude(options.fall_back);
    restore_objects(machine, restoration, [&] {
      restoration.add_late_events([&](const Name& event) { return machine.add_late_event(event); });
      if (!restoration.posts.empty() || machine.inbox.find() != nullptr)
        machine.open_inbox().take(std::move(restoration.posts), true);
    });

    machine.stepper.forget();
    restoration.read_agent(0, machine.agent());
    restoration.give_pending(
        [&](std::uint32_t /*index*/, PendingEvent* delayed, PendingEvent* waiting) {
          machine.agent().delayed = delayed;
          machine.agent().waiting = waiting;
        });
    restoration.give_put_aside(
        [&](std::uint32_t /*index*/, PendingEvent* deferred, PendingEvent* suspended) {
          machine.agent().deferred = deferred;
          machine.agent().suspended = suspended;
        });
    machine.is_paused = parts.header.is_paused != 0;
    machine.seed = parts.header.seed;
    machine.set_agent_id(parts.header.agent);
    if (Recorder* recorder = machine.stepper.state.recorder)
      recorder->note_restore(machine.agent());
  });
  return report;
}

}  // namespace fsm::detail
