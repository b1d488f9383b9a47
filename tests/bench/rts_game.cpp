#include "rts.hpp"

#include <algorithm>
#include <cstdlib>

namespace bench::rts {
namespace {

constexpr std::int32_t sweep_frames = 1024;
constexpr std::int32_t half_sweep = sweep_frames / 2;

}  // namespace

void Game::recruit() {
  for (std::size_t unit = 0; unit < size; ++unit) {
    const bool is_soldier = random_.below(2) == 1;
    soldier[unit] = is_soldier ? 1 : 0;
    phases_[unit] = static_cast<std::uint16_t>(random_.below(sweep_frames));
    enemy_steps_[unit] = (is_soldier ? 31.0F : 154.0F) / half_sweep;
  }
}

void Game::prepare(std::int32_t frame) {
  if (frame == 0) recruit();
  for (float& distance : dist) distance -= 0.15F;
  for (std::size_t unit = 0; unit < size; ++unit) {
    const std::int32_t height =
        std::abs(((phases_[unit] + frame) & (sweep_frames - 1)) - half_sweep);
    enemy[unit] = enemy_steps_[unit] * static_cast<float>(height);
  }
  std::fill(hour.begin(), hour.end(), 8 + static_cast<float>(frame) / 60);
  std::fill(alarm.begin(), alarm.end(), frame >= alarm_start && frame < alarm_end ? 1 : 0);

  hits_.resize(hits_per_frame * size / units);
  for (Hit& hit : hits_)
    hit = {random_.below(static_cast<std::uint32_t>(size)), 1.0 + random_.below(20)};
  stuns_.clear();
  while (stuns_.size() < stuns_per_frame * size / units) {
    const std::uint64_t unit = random_.below(static_cast<std::uint32_t>(size));
    if (std::find(stuns_.begin(), stuns_.end(), unit) == stuns_.end()) stuns_.push_back(unit);
  }
}

std::uint64_t Game::checksum() const {
  std::uint64_t sum = combined(combined(changes_, buildings_), loot_);
  sum = combined_values(combined_values(sum, &stock_, 1), &flown_, 1);
  for (const Leaf leaf : animations_) sum = combined(sum, static_cast<std::uint64_t>(leaf));
  for (const auto* column : {&dist, &hp, &progress, &arg0}) {
    sum = combined_values(sum, column->data(), size);
  }
  for (const auto* column : {&carry, &trips, &ammo, &deaths}) {
    sum = combined_values(sum, column->data(), size);
  }
  return sum;
}

}  // namespace bench::rts
