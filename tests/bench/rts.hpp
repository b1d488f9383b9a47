// The game around examples/charts/unit.scxml, which a crowd and a hand-written `switch` both play.
#pragma once

#include "harness.hpp"

#include <span>

namespace bench::rts {

inline constexpr std::size_t units = 100'000;
inline constexpr std::int32_t frames = 900;
inline constexpr std::int32_t frames_per_second = 30;
inline constexpr double dt = 1.0 / frames_per_second;
inline constexpr std::int32_t alarm_start = 600;
inline constexpr std::int32_t alarm_end = 660;
inline constexpr std::size_t hits_per_frame = 1000;
inline constexpr std::size_t stuns_per_frame = 50;

/// In document order, so that the leaves of a parent are a range.
// clang-format off
enum class Leaf : std::uint8_t {
  Spawning,
  WIdle, ToResource, Harvest, ReturnCargo, Deposit, ToSite, Construct, GoHome, Sleep, Flee, Hide,
  SIdle, Patrol, LookAround, Rally, Chase, Aim, Windup, Shoot, Reload, Retreat, Heal,
  Stunned, Dying, Corpse
};
// clang-format on

struct Hit {
  std::uint64_t unit;
  double amount;
};

/// The chart's variables.
struct Columns {
  template <class Element>
  [[nodiscard]] std::vector<Element> filled(Element value) const {
    return std::vector<Element>(size, value);
  }

  std::size_t size = units;
  std::vector<std::uint8_t> soldier = filled<std::uint8_t>(0);
  std::vector<float> dist = filled(0.0F);
  std::vector<float> enemy = filled(99.0F);
  std::vector<float> range = filled(6.0F);
  std::vector<float> armor = filled(1.0F);
  std::vector<float> max_hp = filled(100.0F);
  std::vector<float> hour = filled(0.0F);
  std::vector<std::uint8_t> alarm = filled<std::uint8_t>(0);
  std::vector<float> hp = filled(100.0F);
  std::vector<std::int32_t> carry = filled(0);
  std::vector<std::int32_t> trips = filled(0);
  std::vector<std::int32_t> ammo = filled(6);
  std::vector<float> progress = filled(0.0F);
  std::vector<double> ready_at = filled(0.0);
  std::vector<std::int32_t> deaths = filled(0);
  std::vector<float> arg0 = filled(0.0F);
};

class Game : public Columns {
 public:
  /// A larger one has more events in proportion.
  explicit Game(std::size_t count = units) : Columns{count} {}

  /// Writes the inputs and draws the events of a frame.
  void prepare(std::int32_t frame);
  [[nodiscard]] std::span<const Hit> hits() const { return hits_; }
  [[nodiscard]] std::span<const std::uint64_t> stuns() const { return stuns_; }

  void animate(std::size_t unit, Leaf leaf) {
    animations_[unit] = leaf;
    ++changes_;
  }

  // The chart's host actions.
  void move_to(std::size_t unit) { dist[unit] = 5 + 20 * paths_.uniform(); }
  void deposit(std::size_t unit) { stock_ += arg0[unit]; }
  void spawn_projectile(std::size_t unit) { flown_ += arg0[unit]; }
  void finish_building() { ++buildings_; }
  void drop_loot() { ++loot_; }

  [[nodiscard]] std::uint64_t changes() const { return changes_; }
  [[nodiscard]] std::uint64_t checksum() const;

 private:
  void recruit();

  Xorshift32 random_{4242};
  Xorshift32 paths_{99};
  std::vector<std::uint16_t> phases_ = filled<std::uint16_t>(0);
  std::vector<float> enemy_steps_ = filled(0.0F);
  std::vector<Hit> hits_;
  std::vector<std::uint64_t> stuns_;

  std::vector<Leaf> animations_ = filled(Leaf::Spawning);
  std::uint64_t changes_ = 0;
  double stock_ = 0;
  double flown_ = 0;
  std::uint64_t buildings_ = 0;
  std::uint64_t loot_ = 0;
};

/// What a row times.
enum class Part : std::uint8_t { frames, updates, events, alarm_frame };

/// `Army` has `deliver_events()` and `update()`, which tell the game what happened.
template <class Army>
Sample play(Game& game, Army& army, Part part, std::int32_t length = frames) {
  Stopwatch timed;
  Stopwatch untimed;
  for (std::int32_t frame = 0; frame < length; ++frame) {
    game.prepare(frame);
    const bool is_whole =
        part == Part::frames || (part == Part::alarm_frame && frame == alarm_start);
    (is_whole || part == Part::events ? timed : untimed).time([&] { army.deliver_events(); });
    (is_whole || part == Part::updates ? timed : untimed).time([&] { army.update(); });
  }
  const std::size_t count = part == Part::alarm_frame ? units
                            : part == Part::events    ? frames * (hits_per_frame + stuns_per_frame)
                                                      : length * game.size;
  return {timed.nanoseconds_per(count), game.checksum(),
          static_cast<double>(game.changes()) / static_cast<double>(length * game.size)};
}

/// The units that are updated: every `step`th of the first `end`.
struct Awake {
  std::size_t end = units;
  std::size_t step = 1;
};

Sample play_switch(Part part);
Sample play_switch(Awake awake);

}  // namespace bench::rts
