// Saved machines, crowds and agents.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <fsm/options.hpp>

namespace fsm {

/// All that decides the future of a machine, a crowd or one agent. The bytes are the same on every
/// platform, and carry a version and a checksum.
using Snapshot = std::vector<std::byte>;
using SnapshotView = std::span<const std::byte>;

/// A state, variable, event or symbol that the chart now calls something else.
struct Rename {
  Label from;
  Label to;
};

/// For restoring into a chart that was edited since the snapshot was saved.
struct RestoreOptions {
  std::vector<Rename> renames{};
  /// Rather than refuse, put a state that is gone in its nearest surviving parent, and drop
  /// whatever else has no place.
  bool fall_back = false;
};

/// A line for each thing that restoring did not carry over as it was. Empty if the chart is the
/// same.
using RestoreReport = std::vector<std::string>;

}  // namespace fsm
