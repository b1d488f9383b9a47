// The input is a snapshot. Its size and checksum are put right, so that damage gets past them.
#include "../cpp/reseal.hpp"
#include "checks.hpp"
#include "creature.hpp"

namespace {

/// Another chart by now: states gone and added, a new region, history and timer, and a variable.
fsm::Chart edited_creature() {
  fsm::FSMSystem machine(creature());
  machine.remove_state("Wave");
  machine.add_state("Ears", {.parent = "Busy"});
  machine.add_state("Perk", {.parent = "Ears"});
  machine.add_state("Limp", {.parent = "Walk"});
  machine.add_state("Stride", {.parent = "Legs", .kind = fsm::StateKind::shallow_history});
  machine.add_variable("luck", 2, fsm::VariableType::int32);
  machine.add_transition({.from = "Dig", .to = "Stride", .after_expr = "luck + wealth"});
  return machine.chart();
}

struct Subject {
  explicit Subject(const fsm::Chart& of, fsm::RestoreOptions with = {})
      : chart(of), tree(tree_of(of)), options(std::move(with)) {}

  fsm::Chart chart;
  Tree tree;
  fsm::RestoreOptions options;
};

/// A refusal changes nothing. What is accepted can be saved again, and stepped.
template <class Host, class Restore, class RequireLegal>
void try_restoring(Host& host, const Restore& restore, const RequireLegal& require_legal_states) {
  const std::uint64_t before = host.hash();
  if (!succeeds(restore)) return require(host.hash() == before, "a refusal changes nothing");
  require_legal_states();
  const fsm::Snapshot saved = host.save();
  require(host.restore(saved).empty() && host.save() == saved, "a snapshot comes back whole");

  host.resume();
  for (const double dt : {0.3, 2.0}) {
    succeeds([&] { host.update(dt); });
    require_legal_states();
    succeeds([&] { host.fire("poke"); });
    succeeds([&] { host.revert(); });
    require_legal_states();
  }
  succeeds([&] { host.change_state("Resume"); });
  require_legal_states();
  succeeds([&] { host.stop(); });
}

void restore_into(const Subject& subject, const fsm::Snapshot& bytes, bool is_of_crowd) {
  fsm::Crowd crowd(subject.chart, {.size = 2, .capacity = 70, .seed = 1});
  const auto require_legal_agents = [&] {
    for (const fsm::AgentId agent : crowd.agents()) {
      require_legal(subject.tree, crowd.active(agent));
    }
  };
  const auto restore_crowd = [&] {
    if (is_of_crowd) return crowd.restore(bytes, subject.options);
    return crowd.restore_agent(1, bytes, subject.options);
  };
  try_restoring(crowd, restore_crowd, require_legal_agents);

  fsm::FSMSystem machine(subject.chart, {.seed = 1});
  machine.attach<Keeper>("Walk");
  try_restoring(
      machine, [&] { machine.restore(bytes, subject.options); },
      [&] { require_legal(subject.tree, machine.active()); });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Subject same(creature());
  static const Subject edited(edited_creature(),
                              {.renames = {{"Wave", "Perk"}, {"naps", "luck"}}, .fall_back = true});

  const fsm::SnapshotView input = std::as_bytes(std::span(data, size));
  fsm::Snapshot bytes(input.begin(), input.end());
  if (size >= envelope_size) reseal(bytes);
  const bool is_of_crowd = size > envelope_size && data[envelope_size] == 2;
  restore_into(same, bytes, is_of_crowd);
  restore_into(edited, bytes, is_of_crowd);
  return 0;
}
