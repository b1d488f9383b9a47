// examples/charts/unit.scxml by hand. It counts time in frames, and calls the game directly.
#include "random_stream.hpp"
#include "rts.hpp"

#include <algorithm>

namespace bench::rts {
namespace {

template <bool IsForAll>
class SwitchArmy {
 public:
  explicit SwitchArmy(Game& game, Awake awake = {}) : game_(game), awake_(awake) {
    random_.reserve(units);
    for (std::size_t unit = 0; unit < units; ++unit) random_.emplace_back(unit);
  }

  void deliver_events() {
    for (const auto [unit, amount] : game_.hits()) {
      if (leaves_[unit] >= Dying) continue;
      float& hp = game_.hp[unit];
      hp = static_cast<float>(hp - std::max(1.0, amount - game_.armor[unit]));
      if (hp <= 0) enter(unit, Dying);
    }
    for (const std::uint64_t unit : game_.stuns()) {
      if (leaves_[unit] == Spawning || leaves_[unit] >= Stunned) continue;
      interrupted_[unit] = leaves_[unit];
      enter(unit, Stunned);
    }
  }

  void update() {
    ++now_;
    const View view{leaves_.data(),     due_.data(),        game_.dist.data(),
                    game_.enemy.data(), game_.alarm.data(), now_};
    const Awake awake = IsForAll ? Awake() : awake_;
    for (std::size_t unit = 0; unit < awake.end; unit += awake.step) {
      if (const Leaf next = think(view, unit); next != stay) enter(unit, next);
    }
  }

 private:
  using enum Leaf;
  static constexpr Leaf stay{0xFF};

  /// What most units read in every frame, for the loop to keep in registers.
  struct View {
    const Leaf* leaves;
    const std::int32_t* due;
    const float* dist;
    const float* enemy;
    const std::uint8_t* alarm;
    std::int32_t now;
  };

  /// Runs the update actions, and the action of the transition whose target it returns.
  // NOLINTNEXTLINE(readability-function-cognitive-complexity): one switch is the quickest
  Leaf think(const View& view, std::size_t unit) {
    const float enemy = view.enemy[unit];
    const auto is_alarmed = [&] { return view.alarm[unit] != 0; };
    const auto is_scared = [&] { return is_alarmed() || enemy < 5; };
    const auto is_due = [&] { return view.now >= view.due[unit]; };
    const auto is_night = [&] { return game_.hour[unit] >= 22 || game_.hour[unit] < 4; };
    const auto when_due = [&](Leaf next) { return is_due() ? next : stay; };
    const auto on_arrival = [&](Leaf next) { return view.dist[unit] < 0.5F ? next : stay; };
    const auto at_work = [&](Leaf next) { return is_scared() ? Flee : next; };
    const auto at_peace = [&](Leaf next) {
      if (enemy < 15) return Chase;
      return is_alarmed() ? Rally : next;
    };
    const auto in_combat = [&](Leaf next) {
      if (game_.hp[unit] < 0.25F * game_.max_hp[unit]) return Retreat;
      return enemy > 20 ? SIdle : next;
    };

    switch (view.leaves[unit]) {
      case Spawning: return when_due(game_.soldier[unit] != 0 ? SIdle : WIdle);
      case WIdle:
        if (is_night()) return at_work(GoHome);
        return at_work(game_.trips[unit] >= 2 ? ToSite : when_due(ToResource));
      case ToResource: return at_work(on_arrival(Harvest));
      case Harvest: return at_work(game_.carry[unit] >= 10 ? ReturnCargo : when_due(Harvest));
      case ReturnCargo: return at_work(on_arrival(Deposit));
      case Deposit: return at_work(when_due(WIdle));
      case ToSite: return at_work(on_arrival(Construct));
      case Construct: {
        float& progress = game_.progress[unit];
        progress = static_cast<float>(progress + 0.25 * dt);
        const Leaf next = at_work(progress >= 1 ? WIdle : stay);
        if (next == WIdle) game_.finish_building();
        return next;
      }
      case GoHome: return at_work(on_arrival(Sleep));
      case Sleep: return at_work(is_night() ? stay : WIdle);
      case Flee: return on_arrival(Hide);
      case Hide: return is_due() && !is_alarmed() && enemy > 8 ? WIdle : stay;
      case SIdle: return at_peace(when_due(Patrol));
      case Patrol: return at_peace(on_arrival(LookAround));
      case LookAround: return at_peace(when_due(SIdle));
      case Rally:
        if (enemy < 15) return Chase;
        return is_alarmed() ? stay : SIdle;
      case Chase: return in_combat(enemy <= game_.range[unit] ? Aim : stay);
      case Aim:
        if (enemy > game_.range[unit]) return in_combat(Chase);
        if (game_.ammo[unit] == 0) return in_combat(Reload);
        return in_combat(view.now >= ready_[unit] ? Windup : stay);
      case Windup: return in_combat(when_due(Shoot));
      case Shoot: return in_combat(when_due(Aim));
      case Reload: {
        const Leaf next = in_combat(when_due(Aim));
        if (next == Aim) game_.ammo[unit] = 6;
        return next;
      }
      case Retreat: return on_arrival(Heal);
      case Heal: {
        float& hp = game_.hp[unit];
        hp = static_cast<float>(hp + 20 * dt);
        return hp >= game_.max_hp[unit] ? SIdle : stay;
      }
      case Stunned: return is_due() ? interrupted_[unit] : stay;
      case Dying: return when_due(Corpse);
      case Corpse: return when_due(Spawning);
    }
    return stay;
  }

  void enter(std::size_t unit, Leaf leaf) {
    const auto wait = [&](double seconds) {
      due_[unit] = now_ + frames_in<frames_per_second>(seconds);
    };
    leaves_[unit] = leaf;
    game_.animate(unit, leaf);
    switch (leaf) {
      case Spawning:
        game_.hp[unit] = game_.max_hp[unit];
        game_.carry[unit] = 0;
        game_.ammo[unit] = 6;
        return wait(1);
      case WIdle:
      case SIdle: return wait(1 + 2 * random_[unit]());
      case Harvest: game_.carry[unit] += 2; return wait(1);
      case Deposit:
        game_.arg0[unit] = static_cast<float>(game_.carry[unit]);
        game_.deposit(unit);
        game_.carry[unit] = 0;
        ++game_.trips[unit];
        return wait(0.5);
      case ToSite:
        game_.trips[unit] = 0;
        game_.progress[unit] = 0;
        return game_.move_to(unit);
      case ToResource:
      case ReturnCargo:
      case GoHome:
      case Flee:
      case Patrol:
      case Rally:
      case Retreat: return game_.move_to(unit);
      case Hide:
      case Reload: return wait(2);
      case LookAround:
      case Stunned: return wait(1);
      case Windup: return wait(0.2);
      case Shoot:
        game_.ammo[unit] = std::max(0, game_.ammo[unit] - 1);
        ready_[unit] = now_ + frames_in<frames_per_second>(0.79);
        game_.arg0[unit] = game_.enemy[unit];
        game_.spawn_projectile(unit);
        return wait(0.3);
      case Dying:
        ++game_.deaths[unit];
        game_.drop_loot();
        return wait(1);
      case Corpse: return wait(3);
      case Construct:
      case Sleep:
      case Chase:
      case Aim:
      case Heal: return;
    }
  }

  Game& game_;
  Awake awake_;
  std::int32_t now_ = 0;
  std::vector<Leaf> leaves_ = std::vector(units, Spawning);
  std::vector<Leaf> interrupted_ = std::vector(units, Spawning);
  std::vector<std::int32_t> due_ = std::vector(units, frames_per_second);
  std::vector<std::int32_t> ready_ = std::vector(units, 0);
  std::vector<RandomStream> random_;
};

}  // namespace

Sample play_switch(Part part) {
  Game game;
  SwitchArmy<true> army(game);
  return play(game, army, part);
}

Sample play_switch(Awake awake) {
  Game game;
  SwitchArmy<false> army(game, awake);
  return play(game, army, Part::updates);
}

}  // namespace bench::rts
