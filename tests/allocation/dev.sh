# shellcheck shell=bash
# The long run of the memory test, for ./dev.

verify:memory() {
  need_test_packages
  configure -DBUILD_TESTING=ON
  cmake --build --preset dev --target fsm_allocation_tests
  FSM_ROUNDS=10000000 build/dev/bin/fsm_allocation_tests --gtest_filter='Memory.*'
}
