# shellcheck shell=bash
# The compilers of the stand-alone libraries: which platform gets which, and what it needs.

platforms=(linux-x64 linux-arm64 win-x64 osx browser-wasm android-arm64 android-x64 ios-arm64)
oldest_macos=11.0

find_conda() { command -v micromamba mamba conda | sed -n 1p || true; }

# install_from_conda_forge PREFIX PACKAGE...
install_from_conda_forge() {
  "$(find_conda)" create --quiet --yes --prefix "$1" --override-channels -c conda-forge "${@:2}" >&2
}

android_ndk() { echo "${ANDROID_NDK_HOME:-${ANDROID_NDK_ROOT-}}"; }
is_linux_x64() { [[ $(uname -sm) == "Linux x86_64" ]]; }

# Prints what this system lacks to build for a platform, if anything. `linux-zig` is never shipped:
# it puts the compiler of `osx` through the tests.
missing_for() {
  local conda="micromamba, mamba or conda"
  case $1 in
    linux-x64 | linux-arm64 | win-x64) is_linux_x64 || echo "Linux x86-64" ;;
    osx | linux-zig)
      [[ $1-$(uname -s) != osx-Darwin ]] || return 0
      is_linux_x64 && [[ -d .tools/zig || $(find_conda) ]] || echo "Linux x86-64 with $conda"
      ;;
    browser-wasm)
      command -v emcc >/dev/null || [[ -d .tools/emscripten || $(find_conda) ]] ||
        echo "emcc on the path, or $conda"
      ;;
    android-arm64 | android-x64)
      [[ -f $(android_ndk)/build/cmake/android.toolchain.cmake ]] ||
        echo "an Android NDK, named by ANDROID_NDK_HOME"
      ;;
    ios-arm64) xcrun --sdk iphoneos --show-sdk-path &>/dev/null || echo "a Mac with Xcode" ;;
    *) die "There is no platform '$1', only ${platforms[*]}." ;;
  esac
}

# choose_platforms PATTERN [PLATFORM...] sets `chosen` to the platforms named, which must be
# possible here. By default it takes those that are, among all that match the regular expression.
choose_platforms() {
  local platform missing
  chosen=("${@:2}")
  for platform in "${@:2}"; do
    missing=$(missing_for "$platform") || exit 1
    [[ ! $missing ]] || die "$platform needs $missing"
  done
  (($# == 1)) || return 0
  for platform in "${platforms[@]}"; do
    [[ $platform =~ $1 ]] || continue
    missing=$(missing_for "$platform")
    if [[ $missing ]]; then echo "Skipped: $platform needs $missing"; else chosen+=("$platform"); fi
  done
}

# A static C++ library from the system's compiler ties a binary to the system's glibc, so the Linux
# builds use conda-forge's compilers, which target 2.17. Fails if there is no way to get them.
have_old_glibc_compilers() {
  [[ ! -f .tools/gcc/ready ]] || return 0
  [[ $(find_conda) ]] || return 1
  install_from_conda_forge "$PWD/.tools/gcc" \
    gxx_impl_linux-{64,aarch64}=14.3 sysroot_linux-{64,aarch64}=2.17 || exit 1
  # All that these add to the defaults is a run path into this directory.
  rm .tools/gcc/lib/gcc/*/*/specs
  touch .tools/gcc/ready
}

choose_gcc() {
  local processor=x86_64 system=Linux prefix suffix=
  [[ $1 != *-arm64 ]] || processor=aarch64
  if [[ $1 == win-x64 ]]; then
    system=Windows prefix=x86_64-w64-mingw32- suffix=-posix
    need_tools "${prefix}g++$suffix:g++-mingw-w64-x86-64-posix" ld.lld:lld
    # GNU ld cannot drop unused functions from a DLL, and this compiler ignores -fuse-ld.
    toolchain_options=("-DCMAKE_RC_COMPILER=${prefix}windres"
      "-DCMAKE_SHARED_LINKER_FLAGS=-fno-use-linker-plugin -specs='$PWD/cmake/lld.specs'"
      -DFSM_RUNTIME_NOTICE=/usr/share/doc/mingw-w64-common/copyright)
  elif have_old_glibc_compilers; then
    prefix=$PWD/.tools/gcc/bin/$processor-conda-linux-gnu-
    system_root=$PWD/.tools/gcc/$processor-conda-linux-gnu/sysroot
  else
    echo "Without micromamba, mamba or conda, $1 will need a glibc as new as this system's." >&2
    # shellcheck disable=SC2034 # For qemu.
    prefix=$processor-linux-gnu- system_root=/usr/$processor-linux-gnu
    [[ $processor == x86_64 ]] || need_tools "${prefix}g++:g++-aarch64-linux-gnu"
  fi
  toolchain_options+=("-DCMAKE_SYSTEM_NAME=$system" "-DCMAKE_SYSTEM_PROCESSOR=$processor"
    "-DCMAKE_C_COMPILER=${prefix}gcc$suffix" "-DCMAKE_CXX_COMPILER=${prefix}g++$suffix")
}

# choose_zig TARGET SYSTEM. The compilers are links to zig-driver, which reads its own name.
choose_zig() {
  local home=$PWD/.tools/zig language strip=$PWD/.tools/zig/bin/llvm-strip
  # There the linker strips, before it signs.
  [[ $2 != Darwin ]] || strip=$(type -P true)
  [[ -d $home ]] || install_from_conda_forge "$home" zig=0.15.2 lld=20 llvm-tools=20
  for language in cc c++; do ln -sf "$PWD/cmake/zig-driver" "$home/bin/$1-$language"; done
  toolchain_options=("-DCMAKE_SYSTEM_NAME=$2" "-DCMAKE_SYSTEM_PROCESSOR=${1%%-*}"
    "-DCMAKE_C_COMPILER=$home/bin/$1-cc" "-DCMAKE_CXX_COMPILER=$home/bin/$1-c++"
    "-DCMAKE_AR=$home/bin/llvm-ar" "-DCMAKE_RANLIB=$home/bin/llvm-ranlib"
    "-DCMAKE_STRIP=$strip"
    "-DCMAKE_INSTALL_NAME_TOOL=$home/bin/llvm-install-name-tool"
    -DCMAKE_INSTALL_NAME_DIR=@rpath -DCMAKE_BUILD_WITH_INSTALL_NAME_DIR=ON)
}

# Puts emcc on the path. Of conda-forge's versions, this one can optimise when it links.
need_emscripten() {
  local home=$PWD/.tools/emscripten
  command -v emcc >/dev/null && return
  [[ -d $home ]] || install_from_conda_forge "$home" emscripten=3.1.58
  mkdir -p "$home/path"
  # The rest of its bin would hide the system's compilers and Python.
  ln -sf "$home"/bin/em* "$home/path"
  PATH=$home/path:$PATH
}

# Sets `toolchain_options` for a platform, and `system_root` to where its C library is.
# The platform `host` is this system, with its own compilers. Zig builds `osx` a slice at a time.
choose_toolchain() {
  local abi=arm64-v8a
  toolchain_options=()
  case $1 in
    host) ;;
    linux-zig) choose_zig x86_64-linux-gnu.2.17 Linux ;;
    linux-* | win-x64) choose_gcc "$1" ;;
    osx-arm64) choose_zig aarch64-macos.$oldest_macos Darwin ;;
    osx-x64) choose_zig x86_64-macos.$oldest_macos Darwin ;;
    osx)
      toolchain_options=("-DCMAKE_OSX_ARCHITECTURES=arm64;x86_64"
        "-DCMAKE_OSX_DEPLOYMENT_TARGET=$oldest_macos")
      ;;
    ios-arm64)
      toolchain_options=(-DCMAKE_SYSTEM_NAME=iOS -DCMAKE_OSX_ARCHITECTURES=arm64
        -DCMAKE_OSX_DEPLOYMENT_TARGET=13.0)
      ;;
    android-*)
      [[ $1 != *-x64 ]] || abi=x86_64
      toolchain_options=("--toolchain=$(android_ndk)/build/cmake/android.toolchain.cmake"
        "-DANDROID_ABI=$abi" -DANDROID_PLATFORM=23 -DANDROID_STL=c++_static)
      ;;
    browser-wasm)
      need_emscripten
      toolchain_options=(
        "--toolchain=$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake")
      ;;
  esac
}
