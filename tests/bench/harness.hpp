// A benchmark is a Row: libfsm and its baselines doing one job. To add a workload, write a function
// that returns its rows, and list it in workloads.hpp and main.cpp.
#pragma once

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
};

/// Does the whole job once, from a fresh state.
using Contender = std::function<Sample()>;

struct Baseline {
  std::string name;
  Contender run;
  /// How many times the speed of this baseline libfsm should reach.
  std::optional<double> target{};
};

struct Row {
  std::string name;  ///< What --benchmark_filter matches.
  std::string unit;
  std::uint64_t checksum = 0;  ///< Every run of every contender must give it.
  int rounds = 1;              ///< In each round, every contender runs once.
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

/// The generator of all inputs: simple enough to give the same numbers in every language.
class Xorshift32 {
 public:
  explicit Xorshift32(std::uint32_t seed) : state_(seed) {}

  std::uint32_t next() {
    state_ ^= state_ << 13U;
    state_ ^= state_ >> 17U;
    state_ ^= state_ << 5U;
    return state_;
  }
  /// In [0, 1).
  float uniform() { return static_cast<float>(next() >> 8U) / 16777216.0F; }

 private:
  std::uint32_t state_;
};

}  // namespace bench
