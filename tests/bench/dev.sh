# shellcheck shell=bash
# The C and C++ benchmarks' part of ./dev.

need_benchmark_packages() {
  need_packages libbenchmark-dev
  # Debian has several versions of Boost, which exclude each other.
  [[ -d /usr/include/boost/msm ]] || need_packages libboost-dev
}

# Arguments go to the benchmark program: --benchmark_filter=REGEX, --once.
bench:cpp() {
  need_benchmark_packages
  configure -DFSM_BENCHMARKS=ON
  cmake --build --preset dev --target fsm_bench
  build/dev/bin/fsm_bench "$@"
}
