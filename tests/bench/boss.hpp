// The game around examples/charts/boss.scxml, which a crowd and a hand-written `switch` both play.
#pragma once

#include "harness.hpp"

#include <span>

namespace bench::boss {

inline constexpr std::size_t bosses = 100'000;
inline constexpr std::int32_t frames_per_second = 60;
inline constexpr double dt = 1.0 / frames_per_second;
/// In these frames, which are not timed, the bosses join the fight.
inline constexpr std::int32_t opening_frames = 120;
inline constexpr std::int32_t timed_frames = 1200;
inline constexpr std::size_t stuns_per_frame = 100;

enum class Phase : std::uint8_t { Calm, Angry, Enraged };
enum class Pose : std::uint8_t {
  Circle,
  Approach,
  Retreat,
  Windup,
  Strike,
  Recover,
  Stunned,
  Dead
};

class Game {
 public:
  Game();

  /// Writes the inputs and draws the events of a frame.
  void prepare(std::int32_t frame);
  /// Those who start moving afresh, so that the bosses are not in step with each other.
  [[nodiscard]] std::span<const std::uint64_t> joiners() const { return joiners_; }
  [[nodiscard]] std::span<const std::uint64_t> stuns() const { return stuns_; }

  void play_music(std::size_t boss, Phase phase) { music_[boss] = phase; }
  void animate(std::size_t boss, Pose pose) {
    poses_[boss] = pose;
    ++changes_;
  }
  void strike(std::size_t boss, double damage) { dealt_[boss] += static_cast<float>(damage); }

  [[nodiscard]] std::uint64_t changes() const { return changes_; }
  [[nodiscard]] std::uint64_t checksum() const;

  std::vector<float> hp = std::vector(bosses, 1000.0F);
  std::vector<float> distance = std::vector(bosses, 10.0F);

 private:
  Xorshift32 random_{1717};
  std::vector<float> wounds_;  ///< In each frame.
  std::vector<float> paces_;
  std::vector<std::int32_t> arrivals_;
  std::vector<std::uint64_t> joiners_;
  std::vector<std::uint64_t> stuns_;

  std::vector<Phase> music_ = std::vector(bosses, Phase::Calm);
  std::vector<Pose> poses_ = std::vector(bosses, Pose::Approach);
  std::vector<float> dealt_ = std::vector(bosses, 0.0F);
  std::uint64_t changes_ = 0;
};

/// `Bosses` has `join()`, `stun()` and `update()`, which tell the game what happened.
template <class Bosses>
Sample play(Game& game, Bosses& all) {
  Stopwatch timed;
  Stopwatch untimed;
  std::uint64_t earlier_changes = 0;
  for (std::int32_t frame = -opening_frames; frame < timed_frames; ++frame) {
    game.prepare(frame);
    if (frame < 0) all.join();
    if (frame == 0) earlier_changes = game.changes();
    (frame < 0 ? untimed : timed).time([&] {
      all.stun();
      all.update();
    });
  }
  constexpr std::size_t steps = bosses * timed_frames;
  return {timed.nanoseconds_per(steps), game.checksum(),
          static_cast<double>(game.changes() - earlier_changes) / steps};
}

Sample play_switch();

}  // namespace bench::boss
