# shellcheck shell=bash
# The C and C++ part of ./dev.

need_library_packages() {
  need_tools cc:gcc c++:g++ cmake ninja:ninja-build
  need_packages libfmt-dev libhwy-dev libpugixml-dev libxxhash-dev libfast-float-dev libcli11-dev
  need_packages python3-xstatic-dagre libcpp-httplib-dev libsleef-dev pkgconf
}

need_test_packages() {
  need_library_packages
  need_packages libgtest-dev libgmock-dev nlohmann-json3-dev locales
}

# Sets CMake options in build/dev, which keeps those that it was given before.
# Warnings start out as errors only in CI, since a user's compiler may have new ones.
configure() {
  need_library_packages
  if [[ -f build/dev/build.ninja ]]; then
    cmake build/dev --log-level=WARNING "$@" >/dev/null
  else
    cmake --preset dev -DBUILD_TESTING=OFF -DCMAKE_COMPILE_WARNING_AS_ERROR="${CI:-false}" "$@" \
      >/dev/null
  fi
}

# For the bindings: builds the shared library, and exports its path as LIBFSM_LIBRARY.
build_library() {
  configure
  cmake --build --preset dev --target fsm
  export LIBFSM_LIBRARY=$PWD/build/dev/lib/libfsm.so
  [[ $OSTYPE != darwin* ]] || LIBFSM_LIBRARY=${LIBFSM_LIBRARY%.so}.dylib
}

# After build_library.
build_command() { cmake --build --preset dev --target fsm_command; }

# Lists the project's files that match the patterns, new ones included.
project_files() {
  local file
  git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
    [[ ! -f $file ]] || echo "$file"
  done
}

clang_format() {
  need_tools git clang-format
  project_files '*.c' '*.h' '*.cpp' '*.hpp' | xargs clang-format "$@"
}

demo:cpp() {
  configure
  cmake --build --preset dev --target example_c_demo
  build/dev/bin/example_c_demo "$@"
}

# Arguments go to ctest.
test:cpp() {
  need_test_packages
  configure -DBUILD_TESTING=ON
  cmake --build --preset dev
  ctest --preset dev "$@"
}

sanitize:cpp() {
  need_test_packages
  cmake --preset sanitize >/dev/null
  cmake --build --preset sanitize
  ctest --preset sanitize "$@"
}

verify:sanitize() { sanitize:cpp "$@"; }

format:cpp() { clang_format -i; }

# Arguments narrow clang-tidy to the source files whose paths match them.
lint:cpp() {
  clang_format --dry-run --Werror
  need_test_packages
  need_benchmark_packages
  need_libfuzzer
  need_tools clang-tidy run-clang-tidy:clang-tidy
  cmake --preset lint >/dev/null
  if ! run-clang-tidy -p build/lint -quiet "$@" >build/lint/findings.txt 2>&1; then
    grep -Ev 'clang-tidy.* -p=|warnings? generated' build/lint/findings.txt >&2
    return 1
  fi
  echo "clang-format and clang-tidy found nothing"
}

lint:shell() {
  need_tools git shellcheck
  project_files dev .ci/run cmake/zig-driver '*.sh' | xargs shellcheck
  echo "shellcheck found nothing"
}
