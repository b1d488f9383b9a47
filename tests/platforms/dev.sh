# shellcheck shell=bash
# The checks of other platforms and compilers, which are too slow for CI.

# run_on PLATFORM PROGRAM [ARGUMENT...] runs a program with the library that is shipped.
run_on() {
  local native=$PWD/build/native/$1
  choose_toolchain "$1" 2>/dev/null
  case $1 in
    linux-x64 | linux-zig) LD_LIBRARY_PATH=$native "${@:2}" ;;
    osx) DYLD_LIBRARY_PATH=$native "${@:2}" ;;
    browser-wasm) node "$2.js" "${@:3}" ;;
    linux-arm64) qemu-aarch64 -L "${system_root:?}" -E LD_LIBRARY_PATH="$native" "${@:2}" ;;
    win-x64)
      # The overrides keep Wine from offering to download Mono and Gecko.
      LC_ALL=C.UTF-8 WINEPREFIX=$PWD/.tools/wine WINEPATH=$native WINEDEBUG=-all \
        WINEDLLOVERRIDES=mscoree,mshtml= wine "$2.exe" "${@:3}" | tr -d '\r'
      ;;
  esac
}

verify_command() {
  local build=build/standalone/$1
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
}

# build_checks PLATFORM TARGET...
build_checks() {
  build_standalone "$1"
  configure_standalone "$1" "build/standalone/$1" -DBUILD_TESTING=ON
  cmake --build "build/standalone/$1" --target "${@:2}"
}

verify_platform() {
  local checks=build/standalone/$1/checks vectors='' filter='*' targets=(c_tests pinned_run relay)
  case $1 in
    linux-arm64) need_tools qemu-aarch64:qemu-user && vectors=NEON ;;
    browser-wasm) need_tools node:nodejs && vectors=SIMD128 ;;
    win-x64) need_packages wine wine64 && mkdir -p .tools/wine ;;
  esac
  [[ ! $vectors ]] || targets+=(property_tests)
  [[ $1 != linux-* && $1 != win-* ]] || targets+=(allocator)
  build_checks "$1" "${targets[@]}"

  if [[ $1 == linux-zig ]]; then
    echo "Skipped: a callback that throws, since on Linux Zig's library has an unwinder of its own"
    filter=-CMachine.NoExceptionCrosses
  fi
  run_on "$1" "$checks/c_tests" --gtest_brief=1 "--gtest_filter=$filter"
  run_on "$1" "$checks/pinned_run"
  [[ ${targets[*]} != *allocator* ]] || run_on "$1" "$checks/allocator"
  [[ $1 == browser-wasm ]] || verify_command "$1"
  if [[ $vectors ]]; then
    [[ $(run_on "$1" "$checks/relay" crowd "$checks/snapshot") == "$vectors" ]] ||
      die "Crowds do not use $vectors"
    run_on "$1" "$checks/property_tests" --gtest_brief=1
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

# Arguments name platforms; by default, all that can be run here. Linux can only look at the Mac's
# library, and runs its own build by the same compiler instead.
verify:platforms() {
  local platform chosen alone=() results=build/standalone/relay
  choose_platforms '^(linux|win|osx|browser)' "$@"
  if [[ " ${chosen[*]} " == *" osx "* ]] && is_linux_x64; then
    build_standalone osx
    chosen=("${chosen[@]/osx/linux-zig}")
  fi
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

# Runs the checks on the device or emulator that adb finds. The argument is its platform.
verify:android() {
  local platform=${1:-android-arm64} device=/data/local/tmp/libfsm check
  if [[ $# == 0 && ($(missing_for "$platform") || $(adb get-state 2>/dev/null) != device) ]]; then
    echo "Skipped: Android needs an NDK, named by ANDROID_NDK_HOME, and a device for adb"
    return
  fi
  choose_platforms . "$platform"
  configure_standalone "$platform" "build/standalone/$platform" -DFSM_TESTS_ROOT=$device
  build_checks "$platform" allocator c_tests pinned_run
  adb shell mkdir -p $device/tests
  adb push "build/standalone/$platform"/checks/* "$(standalone_library "$platform")" examples $device
  adb push tests/fixtures $device/tests
  for check in allocator c_tests pinned_run; do
    adb shell "cd $device && LD_LIBRARY_PATH=. ./$check"
  done
}

# The command that rebuilds for Unity, given a folder that is laid out as an editor's. It also
# stands for the players without WebAssembly 2023. Nothing is optimised, which is far quicker.
verify:webgl() {
  local work=$PWD/build/unity-webgl/trial tools
  if [[ $(missing_for browser-wasm) ]]; then
    echo "Skipped: WebGL needs $(missing_for browser-wasm)"
    return
  fi
  need_tools cmake ninja:ninja-build node:nodejs
  need_emscripten
  choose_pinned_sources
  tools="$work/Unity 6/Editor/Data/PlaybackEngines/WebGLSupport/BuildTools/Emscripten"
  rm -rf "$work" && mkdir -p "$tools/node" "$work/My Game/Assets"
  ln -s "$(em-config EMSCRIPTEN_ROOT)" "$tools/emscripten"
  ln -s "$(em-config LLVM_ROOT)" "$tools/llvm"
  ln -s "$(em-config BINARYEN_ROOT)" "$tools/binaryen"
  ln -s "$(command -v node)" "$tools/node"
  cmake -DUNITY="$work/Unity 6" -DPROJECT="$work/My Game" -DWASM_2023=OFF \
    -DOPTIONS="$(IFS=';' && echo "-DCMAKE_BUILD_TYPE=None;${source_options[*]:?}")" \
    -P cmake/UnityWebGL.cmake
  em++ -x c -Iinclude tests/platforms/player.c -x none -fexceptions \
    "$work/My Game/Assets/Plugins/WebGL/libfsm.a" -o "$work/player.js"
  node "$work/player.js"
}

lint:workflows() {
  local PATH=$PATH:$PWD/.tools/actionlint/bin
  if ! command -v actionlint >/dev/null && [[ $(find_conda) ]]; then
    install_from_conda_forge "$PWD/.tools/actionlint" actionlint
  fi
  if ! command -v actionlint >/dev/null; then
    [[ ! ${CI-} ]] || die "Please install actionlint"
    echo "Skipped: the workflows need actionlint, or micromamba, mamba or conda"
    return
  fi
  actionlint .github/workflows/*.yml
  echo "actionlint found nothing"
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
