// examples/charts/unit.scxml as a crowd on the game's own columns, through the C interface.
#include "crowd.hpp"
#include "rts.hpp"
#include "workloads.hpp"

#include <algorithm>
#include <array>

namespace bench {
namespace rts {
namespace {

/// In the order of Leaf.
constexpr std::array leaf_names{
    "Spawning",   "WIdle",  "ToResource", "Harvest", "ReturnCargo", "Deposit", "ToSite",
    "Construct",  "GoHome", "Sleep",      "Flee",    "Hide",        "SIdle",   "Patrol",
    "LookAround", "Rally",  "Chase",      "Aim",     "Windup",      "Shoot",   "Reload",
    "Retreat",    "Heal",   "Stunned",    "Dying",   "Corpse"};

std::vector<fsm_host_column> host_columns(const OwnedChart& chart, Columns& columns) {
  const auto column = [&](const char* name, auto& values) {
    return fsm_host_column{checked(fsm_variable_id(chart.handle, name)), values.data()};
  };
  return {column("soldier", columns.soldier),
          column("dist", columns.dist),
          column("enemy", columns.enemy),
          column("range", columns.range),
          column("armor", columns.armor),
          column("max_hp", columns.max_hp),
          column("hour", columns.hour),
          column("alarm", columns.alarm),
          column("hp", columns.hp),
          column("carry", columns.carry),
          column("trips", columns.trips),
          column("ammo", columns.ammo),
          column("progress", columns.progress),
          column("ready_at", columns.ready_at),
          column("deaths", columns.deaths),
          column("arg0", columns.arg0)};
}

std::int32_t count_of(const auto& array) { return static_cast<std::int32_t>(array.size()); }

/// How the game calls the crowd.
struct Manner {
  const char* instruction_set = nullptr;
  bool hits_singly = false;
  bool has_own_dts = false;  ///< They are equal, which the library does not look for.
  std::optional<Awake> awake{};
  SecondThread* helper = nullptr;
};

class CrowdArmy {
 public:
  CrowdArmy(Game& game, const OwnedChart& chart, const Manner& manner)
      : game_(game),
        manner_(manner),
        crowd_(chart, game.size, manner.instruction_set, host_columns(chart, game), manner.helper) {
    if (manner.has_own_dts) dts_ = game.filled(dt);
    for (fsm_agent unit = 0; manner.awake && unit < manner.awake->end; unit += manner.awake->step)
      awake_.push_back(unit);
    for (std::size_t leaf = 0; leaf < leaf_names.size(); ++leaf) {
      const std::size_t state = id(fsm_state_id, leaf_names.at(leaf));
      if (state >= leaves_.size()) leaves_.resize(state + 1);
      leaves_[state] = static_cast<Leaf>(leaf);
    }
  }

  void deliver_events() {
    manner_.hits_singly ? hit_singly() : hit_together();
    checked(fsm_crowd_fire(crowd_.handle(), stun_, game_.stuns().data(), count_of(game_.stuns()),
                           nullptr, &report_));
    read_report();
  }

  void update() {
    if (manner_.awake) {
      checked(
          fsm_crowd_update_agents(crowd_.handle(), dt, awake_.data(), count_of(awake_), &report_));
    } else if (manner_.has_own_dts) {
      checked(fsm_crowd_update_each(crowd_.handle(), dts_.data(), count_of(dts_), &report_));
    } else {
      checked(fsm_crowd_update(crowd_.handle(), dt, &report_));
    }
    read_report();
  }

 private:
  std::int32_t id(std::int32_t (*id_of)(fsm_handle, const char*), const char* name) const {
    return checked(id_of(crowd_.handle(), name));
  }

  void hit_singly() {
    for (const Hit& hit : game_.hits()) {
      const fsm_field amount{"amount", hit.amount};
      const fsm_event_data data{.size = sizeof data, .field_count = 1, .fields = &amount};
      checked(fsm_crowd_fire(crowd_.handle(), hit_, &hit.unit, 1, &data, &report_));
      read_report();
    }
  }

  void hit_together() {
    victims_.resize(game_.hits().size());
    amounts_.resize(game_.hits().size());
    std::ranges::transform(game_.hits(), victims_.begin(), &Hit::unit);
    std::ranges::transform(game_.hits(), amounts_.begin(), &Hit::amount);
    const fsm_field_values amount{"amount", amounts_.data(), count_of(amounts_)};
    checked(fsm_crowd_fire_values(crowd_.handle(), hit_, victims_.data(), count_of(victims_),
                                  nullptr, &amount, 1, &report_));
    read_report();
  }

  void read_report() {
    for (const fsm_agent_change& change : std::span(report_.changes, report_.change_count)) {
      game_.animate(change.index, leaves_[change.to]);
    }
    for (const fsm_agent_action& row : std::span(report_.actions, report_.action_count)) {
      if (row.action == move_to_) {
        game_.move_to(row.index);
      } else if (row.action == spawn_projectile_) {
        game_.spawn_projectile(row.index);
      } else if (row.action == deposit_) {
        game_.deposit(row.index);
      } else if (row.action == drop_loot_) {
        game_.drop_loot();
      } else {
        game_.finish_building();
      }
    }
  }

  Game& game_;
  Manner manner_;
  Crowd crowd_;
  std::vector<fsm_agent> victims_;
  std::vector<double> amounts_;
  std::vector<fsm_agent> awake_;
  std::vector<double> dts_;
  fsm_report report_{.size = sizeof(fsm_report)};
  std::vector<Leaf> leaves_;  ///< By state id.
  std::int32_t hit_ = id(fsm_event_id, "hit");
  std::int32_t stun_ = id(fsm_event_id, "stun");
  std::int32_t move_to_ = id(fsm_action_id, "move_to");
  std::int32_t spawn_projectile_ = id(fsm_action_id, "spawn_projectile");
  std::int32_t deposit_ = id(fsm_action_id, "deposit");
  std::int32_t drop_loot_ = id(fsm_action_id, "drop_loot");
};

Sample play_crowd(Part part, const Manner& manner, std::size_t size = units,
                  std::int32_t length = frames) {
  Game game(size);
  CrowdArmy army(game, LoadedChart(FSM_SOURCE_DIR "/examples/charts/unit.scxml"), manner);
  return play(game, army, part, length);
}

Row row(const std::string& name, Part part, std::optional<double> target = {},
        const Manner& manner = {}) {
  return {.name = "rts/" + name,
          .unit = part == Part::events ? "ns/event" : "ns/agent",
          .rounds = part == Part::alarm_frame ? 5 : 3,
          .libfsm = [=] { return play_crowd(part, manner); },
          .baselines = {{"switch", [=] { return play_switch(part); }, target}}};
}

Row tenth_row(const std::string& name, Awake awake) {
  return {.name = "rts/tenth/" + name,
          .unit = "ns/agent",
          .rounds = 3,
          .libfsm = [=] { return play_crowd(Part::updates, {.awake = awake}); },
          .baselines = {
              {"switch", [=] { return play_switch(awake); }},
              {"all updated", [] { return play_crowd(Part::updates, {}); }, 4, Checksum::own}}};
}

Row threads_row() {
  const auto million = [](SecondThread* helper) {
    return play_crowd(Part::frames, {.helper = helper}, 1'000'000, 240);
  };
  const auto on_two = [=] {
    SecondThread helper;
    return million(&helper);
  };
  return {.name = "rts/threads",
          .unit = "ns/agent",
          .rounds = 3,
          .libfsm = on_two,
          .baselines = {{"one thread", [=] { return million(nullptr); }, 1.7}}};
}

}  // namespace
}  // namespace rts

Rows rts_rows() {
  using rts::Part;
  Rows rows;
  for (const std::string& set : instruction_sets()) {
    if (set == "AVX-512") rows.push_back(rts::row(set, Part::frames, 4, {"AVX-512"}));
    if (set == "AVX2") rows.push_back(rts::row(set, Part::frames, 3, {"AVX2"}));
  }
  rows.push_back(rts::row("singly", Part::frames, {}, {.hits_singly = true}));
  rows.push_back(rts::row("update", Part::updates));
  rows.push_back(rts::row("update_each", Part::updates, {}, {.has_own_dts = true}));
  rows.push_back(rts::row("events", Part::events, 0.5));
  rows.push_back(rts::row("alarm", Part::alarm_frame, 1 / 1.5));
  rows.push_back(rts::tenth_row("together", {.end = rts::units / 10}));
  rows.push_back(rts::tenth_row("spread", {.step = 10}));
  rows.push_back(rts::threads_row());
  return rows;
}

}  // namespace bench
