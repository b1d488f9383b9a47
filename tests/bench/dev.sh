# shellcheck shell=bash
# The C and C++ benchmarks' part of ./dev.

need_benchmark_packages() {
  need_packages libbenchmark-dev
  # Versions of Boost exclude each other, so one that is there stays. Debian 12's default, 1.74, has
  # a Boost.MSM that is not valid C++20; later releases have no 1.81, but a newer default.
  [[ -d /usr/include/boost/msm ]] || need_packages libboost1.81-dev
  [[ -d /usr/include/boost/msm ]] || need_packages libboost-dev
}

# Arguments go to the benchmark program: --benchmark_filter=REGEX, --once.
bench:cpp() {
  need_benchmark_packages
  configure -DFSM_BENCHMARKS=ON
  cmake --build --preset dev --target fsm_bench
  build/dev/bin/fsm_bench "$@"
}

# A wrong checksum fails this. A missed target does not, since timings vary.
verify:checksums() { bench:cpp --once; }

# Meets each limit in a process that can have 1 GB at most.
verify:limits() {
  bench:cpp --benchmark_filter=^grow/
  (ulimit -v 1000000 && build/dev/bin/fsm_bench --benchmark_filter=^limit/)
}
