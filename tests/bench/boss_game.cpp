#include "boss.hpp"

namespace bench::boss {

Game::Game() {
  for (std::size_t boss = 0; boss < bosses; ++boss) {
    // Most reach the last phase, and one in five dies.
    wounds_.push_back(0.5F + 0.4F * random_.uniform());
    paces_.push_back(0.1F * (random_.uniform() - 0.5F));
    arrivals_.push_back(-1 - static_cast<std::int32_t>(random_.below(opening_frames)));
  }
}

void Game::prepare(std::int32_t frame) {
  joiners_.clear();
  stuns_.clear();
  if (frame < 0) {
    for (std::size_t boss = 0; boss < bosses; ++boss) {
      if (arrivals_[boss] != frame) continue;
      joiners_.push_back(boss);
      distance[boss] = 12 * random_.uniform();
    }
    return;
  }
  for (std::size_t boss = 0; boss < bosses; ++boss) {
    hp[boss] -= wounds_[boss];
    distance[boss] += paces_[boss];
    paces_[boss] = distance[boss] < 0 || distance[boss] > 12 ? -paces_[boss] : paces_[boss];
  }
  while (stuns_.size() < stuns_per_frame) stuns_.push_back(random_.below(bosses));
}

std::uint64_t Game::checksum() const {
  std::uint64_t checksum = combined_values(changes_, dealt_.data(), bosses);
  checksum = combined_values(checksum, music_.data(), bosses);
  return combined_values(checksum, poses_.data(), bosses);
}

}  // namespace bench::boss
