// A benchmark is a Row: libfsm and its baselines doing one job. To add a workload, write a function
// that returns its rows, and list it in workloads.hpp and main.cpp.
#pragma once

#include "xorshift32.hpp"

#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bench {

/// What one run of a job gave.
struct Sample {
  double cost = 0;  ///< In the row's unit.
  std::uint64_t checksum = 0;
  std::optional<double> change_rate{};  ///< Leaves entered per agent and frame, or per event.
};

/// Does the whole job once, from a fresh state.
using Contender = std::function<Sample()>;

/// A baseline may be libfsm on another job, whose checksum is verified in that job's own row.
enum class Checksum : bool { shared, own };

struct Baseline {
  std::string name;
  Contender run;
  /// How many times the speed of this baseline libfsm should reach.
  std::optional<double> target{};
  Checksum checksum = Checksum::shared;
};

struct Row {
  std::string name;  ///< What --benchmark_filter matches.
  std::string unit;
  /// Every run of every contender must give it. By default it is that of the first baseline.
  std::optional<std::uint64_t> checksum{};
  int rounds = 1;  ///< In each round, every contender runs once.
  Contender libfsm;
  std::vector<Baseline> baselines{};
  std::optional<double> at_most{};  ///< A target for libfsm's own cost.
};

using Rows = std::vector<Row>;

/// Runs the rows that Google Benchmark's flags select, and prints their medians, ratios and
/// targets. Throws if a checksum is wrong or no row is selected.
void run_rows(const Rows& rows);

/// Adds up the time of the parts of a run that count.
class Stopwatch {
 public:
  template <class Work>
  void time(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    elapsed_ += std::chrono::steady_clock::now() - start;
  }

  [[nodiscard]] double nanoseconds_per(std::size_t count) const {
    return std::chrono::duration<double, std::nano>(elapsed_).count() / static_cast<double>(count);
  }
  [[nodiscard]] double milliseconds() const {
    return std::chrono::duration<double, std::milli>(elapsed_).count();
  }

 private:
  std::chrono::steady_clock::duration elapsed_{};
};

/// Bytes allocated now, the allocator's own overhead included. NaN without glibc, which the table
/// shows as not measured.
[[nodiscard]] double heap_bytes();

/// A checksum with one more value in it.
[[nodiscard]] constexpr std::uint64_t combined(std::uint64_t checksum, std::uint64_t value) {
  return std::rotl(checksum * 0x100000001B3U, 23) + value;
}

/// The same with every bit of `count` numbers.
template <class Number>
[[nodiscard]] std::uint64_t combined_values(std::uint64_t checksum, const Number* values,
                                            std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) {
    checksum = combined(checksum, std::bit_cast<std::uint64_t>(static_cast<double>(values[index])));
  }
  return checksum;
}

}  // namespace bench
