// examples/charts/boss.scxml as a crowd on the game's own columns, through the C interface.
#include "boss.hpp"
#include "crowd.hpp"
#include "workloads.hpp"

#include <array>

namespace bench {
namespace boss {
namespace {

class CrowdBosses {
 public:
  CrowdBosses(Game& game, const OwnedChart& chart, const char* instruction_set)
      : game_(game),
        crowd_(chart, bosses, instruction_set,
               std::array{fsm_host_column{fsm_variable_id(chart.handle, "hp"), game.hp.data()},
                          fsm_host_column{fsm_variable_id(chart.handle, "distance"),
                                          game.distance.data()}}) {
    using enum Pose;
    for (const auto& [name, pose] : {std::pair{"Circle", Circle},
                                     {"Approach", Approach},
                                     {"Retreat", Retreat},
                                     {"Stunned", Stunned},
                                     {"Dead", Dead}})
      meaning_of(name).pose = pose;
    for (const std::string attack : {"Slash", "Thrust", "Sweep", "Slam", "Leap", "Meteor"}) {
      meaning_of(attack + "/Windup").pose = Windup;
      meaning_of(attack + "/Strike").pose = Strike;
      meaning_of(attack + "/Recover").pose = Recover;
    }
    meaning_of("Angry").phase = Phase::Angry;
    meaning_of("Enraged").phase = Phase::Enraged;
  }

  void join() {
    checked(fsm_crowd_reenter(crowd_.handle(), state("Move"), game_.joiners().data(),
                              static_cast<std::int32_t>(game_.joiners().size()), 0, &report_));
    read_report();
  }

  void stun() {
    checked(fsm_crowd_fire(crowd_.handle(), stun_, game_.stuns().data(),
                           static_cast<std::int32_t>(game_.stuns().size()), nullptr, &report_));
    read_report();
  }

  void update() {
    checked(fsm_crowd_update(crowd_.handle(), dt, &report_));
    read_report();
  }

 private:
  /// What entering a state means to the game.
  struct Meaning {
    std::optional<Pose> pose;
    std::optional<Phase> phase;
  };

  [[nodiscard]] std::int32_t state(const std::string& name) const {
    return checked(fsm_state_id(crowd_.handle(), name.c_str()));
  }
  Meaning& meaning_of(const std::string& name) { return meanings_.at(state(name)); }

  void read_report() {
    for (const fsm_agent_change& change : std::span(report_.changes, report_.change_count)) {
      const auto [pose, phase] = meanings_[change.to];
      if (pose) game_.animate(change.index, *pose);
      if (phase) game_.play_music(change.index, *phase);
    }
    const double* damage = nullptr;
    checked(fsm_crowd_host_action_args(crowd_.handle(), &damage));
    for (const fsm_agent_action& row : std::span(report_.actions, report_.action_count))
      game_.strike(row.index, *damage++);
  }

  Game& game_;
  Crowd crowd_;
  fsm_report report_{.size = sizeof(fsm_report)};
  std::vector<Meaning> meanings_ =  ///< By state id.
      std::vector<Meaning>(checked(fsm_states(crowd_.handle(), nullptr, 0)));
  std::int32_t stun_ = checked(fsm_event_id(crowd_.handle(), "stun"));
};

Sample play_crowd(const std::string& instruction_set) {
  Game game;
  CrowdBosses all(game, LoadedChart(FSM_SOURCE_DIR "/examples/charts/boss.scxml"),
                  instruction_set.c_str());
  return play(game, all);
}

}  // namespace
}  // namespace boss

Rows boss_rows() {
  Rows rows;
  for (const std::string& set : instruction_sets()) {
    rows.push_back({.name = "boss/" + set,
                    .unit = "ns/agent",
                    .rounds = 3,
                    .libfsm = [=] { return boss::play_crowd(set); },
                    .baselines = {{"switch", boss::play_switch, 3}}});
  }
  return rows;
}

}  // namespace bench
