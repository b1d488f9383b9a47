# shellcheck shell=bash
# ThreadSanitizer's part of ./dev.

verify:threads() {
  need_test_packages
  cmake --preset threads >/dev/null
  cmake --build build/threads --target fsm_thread_tests
  build/threads/bin/fsm_thread_tests --gtest_brief=1 --gtest_repeat=2
}

# A million shapes: once where memory can be measured, and once under ThreadSanitizer.
verify:shapes() {
  local build
  need_test_packages
  configure -DBUILD_TESTING=ON
  cmake --preset threads >/dev/null
  for build in build/dev build/threads; do
    cmake --build $build --target fsm_thread_tests
    FSM_SHAPES=1000000 $build/bin/fsm_thread_tests --gtest_filter='Shapes.*'
  done
}
