// examples/charts/boss.scxml by hand. It counts time in frames, and calls the game directly.
#include "boss.hpp"
#include "random_stream.hpp"

#include <algorithm>
#include <array>

namespace bench::boss {
namespace {

constexpr auto frames_of = frames_in<frames_per_second>;

struct Attack {
  double weight;
  std::int32_t windup;
  double damage;
  double cooldown;
  Phase least_phase;
};

constexpr std::array<Attack, 6> attacks{{{4, frames_of(0.25), 8, 0, Phase::Calm},
                                         {3, frames_of(0.5), 12, 0, Phase::Calm},
                                         {2, frames_of(0.75), 15, 6, Phase::Calm},
                                         {3, frames_of(1), 30, 10, Phase::Angry},
                                         {2, frames_of(1.25), 25, 12, Phase::Angry},
                                         {8, frames_of(1.5), 60, 20, Phase::Enraged}}};

class SwitchBosses {
 public:
  explicit SwitchBosses(Game& game) : game_(game) {
    memories_.reserve(bosses);
    for (std::size_t boss = 0; boss < bosses; ++boss) memories_.push_back({RandomStream(boss)});
  }

  void join() {
    for (const std::uint64_t boss : game_.joiners()) move(boss);
  }

  void stun() {
    for (const std::uint64_t boss : game_.stuns()) {
      if (poses_[boss] >= Stunned) continue;
      memories_[boss].interrupted = poses_[boss];
      memories_[boss].frames_left = due_[boss] - now_;
      enter(boss, Stunned, frames_of(1));
    }
  }

  void update() {
    const std::int32_t now = ++now_;
    const Pose* const poses = poses_.data();
    const Phase* const phases = phases_.data();
    const std::int32_t* const due = due_.data();
    const float* const hp = game_.hp.data();
    constexpr std::array<float, 3> phase_ends{600, 250, 0};
    for (std::size_t boss = 0; boss < bosses; ++boss) {
      if (poses[boss] == Dead) continue;
      if (hp[boss] <= 0) {
        enter(boss, Dead, 0);
        continue;
      }
      const auto phase = static_cast<std::size_t>(phases[boss]);
      if (hp[boss] < phase_ends[phase])
        game_.play_music(boss, phases_[boss] = static_cast<Phase>(phase + 1));
      if (now >= due[boss]) go_on(boss);
    }
  }

 private:
  using enum Pose;

  /// What is read only when a boss changes its pose.
  struct Memory {
    RandomStream random;
    std::array<double, attacks.size()> ready_at{};
    std::size_t attack = attacks.size();  ///< The running one, or the last.
    std::int32_t frames_left = 0;
    Pose interrupted = Circle;
  };

  void go_on(std::size_t boss) {
    const Memory& memory = memories_[boss];
    switch (poses_[boss]) {
      case Circle:
      case Approach:
      case Retreat: return attack(boss);
      case Windup:
        game_.strike(boss, attacks[memory.attack].damage);
        return enter(boss, Strike, frames_of(0.25));
      case Strike: return enter(boss, Recover, frames_of(0.75));
      case Recover: return move(boss);
      case Stunned: return enter(boss, memory.interrupted, memory.frames_left);
      case Dead: return;
    }
  }

  void move(std::size_t boss) {
    const double distance = game_.distance[boss];
    enter(boss, distance - 6 > 2 ? Approach : 5 - distance > 2 ? Retreat : Circle, frames_of(2));
  }

  /// It turns one random number into a choice as libfsm does.
  void attack(std::size_t boss) {
    Memory& memory = memories_[boss];
    const double clock = static_cast<double>(now_) / frames_per_second;
    double chance = memory.random();
    double total = 0;
    std::size_t picked = 0;
    for (std::size_t each = 0; each < attacks.size(); ++each) {
      const Attack& attack = attacks[each];
      if (each == memory.attack || clock < memory.ready_at[each] ||
          phases_[boss] < attack.least_phase)
        continue;
      const double before = total;
      total += attack.weight;
      const double point = chance * total;
      const bool takes_over = point < attack.weight || before == 0;
      picked = takes_over ? each : picked;
      chance = takes_over ? point / attack.weight : (point - attack.weight) / before;
    }
    memory.attack = picked;
    memory.ready_at[picked] = clock + attacks[picked].cooldown;
    enter(boss, Windup, attacks[picked].windup);
  }

  void enter(std::size_t boss, Pose pose, std::int32_t frames) {
    poses_[boss] = pose;
    due_[boss] = now_ + frames;
    game_.animate(boss, pose);
  }

  Game& game_;
  std::int32_t now_ = 0;
  std::vector<Pose> poses_ = std::vector(bosses, Approach);
  std::vector<Phase> phases_ = std::vector(bosses, Phase::Calm);
  std::vector<std::int32_t> due_ = std::vector(bosses, frames_of(2));
  std::vector<Memory> memories_;
};

}  // namespace

Sample play_switch() {
  Game game;
  SwitchBosses all(game);
  return play(game, all);
}

}  // namespace bench::boss
