# shellcheck shell=bash
# The part of ./dev for the C and C++ benchmarks, and for the matrix of all languages.

need_benchmark_packages() {
  need_packages libbenchmark-dev
  # Versions of Boost exclude each other, so one that is there stays. Debian 12's default, 1.74, has
  # a Boost.MSM that is not valid C++20; later releases have no 1.81, but a newer default.
  [[ -d /usr/include/boost/msm ]] || need_packages libboost1.81-dev
  [[ -d /usr/include/boost/msm ]] || need_packages libboost-dev
}

build_benchmark() {
  need_benchmark_packages
  configure -DFSM_BENCHMARKS=ON
  cmake --build --preset dev --target "$1"
}

# Arguments go to the benchmark program: --benchmark_filter=REGEX, --once.
bench:cpp() {
  build_benchmark fsm_bench
  build/dev/bin/fsm_bench "$@"
}

# Arguments go to matrix/main.py: a regex for the rows, --once.
bench:matrix() {
  local languages
  need_python numpy
  languages=$("${python:?}" tests/bench/matrix/main.py --languages "$@")
  build_benchmark fsm_bench_matrix
  [[ $languages != *csharp* ]] || build_csharp tests/bench/matrix/csharp LibFsm.Matrix
  use_checkout
  "$python" tests/bench/matrix/main.py "$@"
}

# A wrong checksum fails this. A missed target does not, since timings vary.
verify:checksums() { bench:cpp --once; }

# Meets each limit in a process that can have 1 GB at most.
verify:limits() {
  bench:cpp --benchmark_filter=^grow/
  (ulimit -v 1000000 && build/dev/bin/fsm_bench --benchmark_filter=^limit/)
}
