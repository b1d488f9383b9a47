// The chart that the seeds are made from, and that snapshots are restored into.
#pragma once

#include <fsm/fsm.hpp>

inline const fsm::Chart& creature() {
  static const fsm::Chart chart = fsm::Chart::load(FSM_SOURCE_DIR "/tests/fixtures/creature.scxml");
  return chart;
}

/// A state object with bytes of its own in a snapshot.
struct Keeper final : fsm::FSMState {
  void save(fsm::Snapshot& bytes) const override { bytes = kept; }
  void restore(fsm::SnapshotView bytes) override {
    if (bytes.size() > 4) throw fsm::Error(fsm::ErrorCode::bad_snapshot, "too much to keep");
    kept.assign(bytes.begin(), bytes.end());
  }

  fsm::Snapshot kept{std::byte{7}};
};
