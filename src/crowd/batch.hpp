// Some of a crowd's agents, and the values of an expression for them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace fsm::detail {

/// Agents that an update takes through all its stages while they are in the cache.
inline constexpr std::uint32_t chunk_size = 4096;

/// The indices from `first` on, or else those listed.
struct Batch {
  /// The most for which an expression is evaluated at once.
  static constexpr std::uint32_t max_size = 512;

  const std::uint32_t* list = nullptr;
  std::uint32_t first = 0;
  std::uint32_t size = 0;

  [[nodiscard]] static Batch of(std::span<const std::uint32_t> indices) noexcept {
    return {indices.data(), 0, static_cast<std::uint32_t>(indices.size())};
  }
  [[nodiscard]] static Batch range(std::uint32_t first, std::uint32_t size) noexcept {
    return {nullptr, first, size};
  }

  [[nodiscard]] std::uint32_t operator[](std::size_t position) const noexcept {
    return list != nullptr ? list[position] : first + static_cast<std::uint32_t>(position);
  }

  /// Cuts it into batches of at most `most` agents.
  template <class Visit>
  void each_part(std::uint32_t most, const Visit& visit) const {
    for (std::uint32_t done = 0; done < size; done += most) {
      visit(Batch{list != nullptr ? list + done : nullptr, first + done,
                  std::min(most, size - done)});
    }
  }
};

/// A number for each agent of a batch, or one for all.
struct Values {
  const double* each = nullptr;
  double all = 0;

  [[nodiscard]] double operator[](std::size_t position) const noexcept {
    return each != nullptr ? each[position] : all;
  }
};

}  // namespace fsm::detail
