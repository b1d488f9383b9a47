# shellcheck shell=bash
# ThreadSanitizer's part of ./dev.

verify:threads() {
  need_test_packages
  cmake --preset threads >/dev/null
  cmake --build build/threads --target fsm_thread_tests
  build/threads/bin/fsm_thread_tests --gtest_brief=1 --gtest_repeat=5
}
