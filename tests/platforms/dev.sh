# shellcheck shell=bash
# The checks of other platforms and compilers, which are too slow for CI.

# run_on PLATFORM PROGRAM [ARGUMENT...] runs a program with the library that is shipped.
run_on() {
  local native=$PWD/build/native/$1
  choose_toolchain "$1" 2>/dev/null
  case $1 in
    linux-x64) LD_LIBRARY_PATH=$native "${@:2}" ;;
    linux-arm64) qemu-aarch64 -L "${system_root:?}" -E LD_LIBRARY_PATH="$native" "${@:2}" ;;
    win-x64)
      # The overrides keep Wine from offering to download Mono and Gecko.
      LC_ALL=C.UTF-8 WINEPREFIX=$PWD/.tools/wine WINEPATH=$native WINEDEBUG=-all \
        WINEDLLOVERRIDES=mscoree,mshtml= wine "$2.exe" "${@:3}" | tr -d '\r'
      ;;
  esac
}

verify_platform() {
  local build=build/standalone/$1 targets=(allocator c_tests pinned_run relay)
  case $1 in
    linux-arm64) need_tools qemu-aarch64:qemu-user && targets+=(property_tests) ;;
    win-x64) need_packages wine wine64 && mkdir -p .tools/wine ;;
  esac
  build_standalone "$1"
  configure_standalone "$1" "$build" -DBUILD_TESTING=ON
  cmake --build "$build" --target "${targets[@]}"

  run_on "$1" "$build/checks/c_tests" --gtest_brief=1
  run_on "$1" "$build/checks/pinned_run"
  run_on "$1" "$build/checks/allocator"
  cp examples/charts/sentry.scxml "$build/哨兵 é.scxml"
  run_on "$1" "$build/installed/bin/fsm" run "$build/哨兵 é.scxml" <<<"update 2" |
    diff - <(printf 'Idle\nPatrol\n')
  run_on "$1" "$build/installed/bin/fsm" check "$build/哨兵 é.scxml"
  # Twice, so that each file is also replaced.
  for _ in 1 2; do
    run_on "$1" "$build/installed/bin/fsm" run examples/charts/sentry.{scxml,txt} \
      --trace "$build/é.trace" >/dev/null
    run_on "$1" "$build/installed/bin/fsm" view "$build/é.trace" -o "$build/é.html"
  done
  grep -q Patrol "$build/é.html"
  if [[ $1 == linux-arm64 ]]; then
    [[ $(run_on "$1" "$build/checks/relay" crowd "$build/snapshot") == NEON ]] ||
      die "Crowds do not use NEON"
    run_on "$1" "$build/checks/property_tests" --gtest_brief=1
  fi
}

# Hands a snapshot from each platform named to the next, and prints a digest of each leg's.
run_relay() {
  local kind platform from file=build/standalone/relay
  for kind in machine crowd; do
    from=()
    for platform; do
      run_on "$platform" "build/standalone/$platform/checks/relay" $kind $file "${from[@]}" \
        >/dev/null
      sha256sum <$file
      from=("$file")
    done
  done
}

# Arguments name platforms; by default all are checked.
verify:platforms() {
  local platform chosen=("$@") alone=() results=build/standalone/relay
  (($#)) || chosen=("${platforms[@]:?}")
  for platform in "${chosen[@]}"; do verify_platform "$platform"; done

  if ((${#chosen[@]} == 1)); then
    echo "Skipped: carrying a snapshot takes two platforms"
    return
  fi
  chosen+=("${chosen[0]}")
  for _ in "${chosen[@]}"; do alone+=("${chosen[0]}"); done
  run_relay "${alone[@]}" >$results.alone
  run_relay "${chosen[@]}" >$results.carried
  cmp $results.alone $results.carried
  echo "Snapshots carried through ${chosen[*]} equal those of ${chosen[0]} alone"
}

verify:clang() {
  need_test_packages
  need_tools clang clang++:clang
  cmake --preset clang >/dev/null
  cmake --build --preset clang
  ctest --preset clang "$@"
}

# All native tests, against the newest fmt and Highway of conda-forge. Arguments go to ctest.
verify:newest() {
  local prefix=$PWD/.tools/newest package
  [[ $(find_conda) ]] || die "Please install micromamba, mamba or conda"
  need_test_packages
  # Installed files keep their old dates, so an earlier build would look up to date.
  rm -rf "$prefix" build/newest
  install_from_conda_forge "$prefix" fmt libhwy
  cmake --preset newest >/dev/null
  for package in fmt hwy; do
    grep -qF "${package}_DIR:PATH=$prefix/" build/newest/CMakeCache.txt ||
      die "CMake did not take $package from $prefix"
  done
  cmake --build --preset newest
  ctest --preset newest "$@"
  echo "The tests pass with $(basename -s .json "$prefix"/conda-meta/{fmt,libhwy}-* | xargs)"
}

# The archive that iOS and consoles would take. It needs the C++ library of its compiler, so this
# system's compiler builds it.
verify:static() {
  local build=build/standalone/static
  configure_standalone host $build -DFSM_STATIC=ON -DBUILD_TESTING=OFF
  cmake --build $build
  check_installation $build C
}

# Apple and Emscripten use libc++, and size_t is not uint64_t there, as on any 32-bit target.
verify:libcxx() {
  need_tools clang++-16:clang-16
  need_packages libc++-16-dev libc6-dev-i386
  configure
  project_files 'src/*.cpp' 'capi/*.cpp' | xargs -P "$(nproc)" -n 1 clang++-16 -fsyntax-only \
    -std=c++20 -stdlib=libc++ -m32 -Iinclude -Isrc -Ibuild/dev/generated \
    -idirafter "/usr/include/$(cc -dumpmachine)" -DFSM_VERSION_STRING='""'
  echo "The sources pass Clang 16's checks with libc++ for a 32-bit target"
}
