# shellcheck shell=bash
# The stand-alone libraries' part of ./dev. They are cross-compiled on Linux x86-64.

platforms=(linux-x64 linux-arm64 win-x64)
newest_glibc_allowed=2.28
largest_library_allowed=3000000

die() { echo "$*" >&2 && exit 1; }

project_version() { sed -n 's/^project(libfsm VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt; }

# The stripped library of a platform, where build_standalone leaves it.
standalone_library() {
  local extension=so
  [[ $1 != win-* ]] || extension=dll
  echo "build/native/$1/libfsm.$extension"
}

# The oldest glibc that can load a file.
glibc_needed_by() {
  readelf --version-info "$1" | grep -oP 'Name: GLIBC_\K[0-9]+\.[0-9]+' | sort -V | tail -1
}

# The version that a GitHub repository is pinned to.
pinned_version() { grep -oP "[( ]$1 \D*\K[0-9.]+" cmake/Dependencies.cmake; }

# Runs apt-get or apt-cache on the source packages of the Debian suites that have the pinned
# versions, leaving apt's own lists alone.
with_debian_sources() {
  "$1" -qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=- \
    -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" "${@:2}"
}

list_debian_sources() {
  local mirror suite
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' \
    'Release: bookworm' 'Component: main' | sed -n 1p)
  mkdir -p "$apt/lists/partial"
  for suite in bookworm forky; do
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  done >"$apt/sources.list"
  with_debian_sources apt-get update
}

# fetch_debian_source NAME VERSION DIRECTORY unpacks an upstream archive, if Debian has it.
fetch_debian_source() {
  local revision
  revision=$(with_debian_sources apt-cache showsrc --only-source "$1" |
    sed -n "s/^Version: \($2[+-].*\)/\1/p" | sed -n 1p)
  [[ $revision ]] || return 0
  rm -rf "$apt/download" && mkdir -p "$apt/download" "${3%/*}"
  (cd "$apt/download" &&
    with_debian_sources apt-get source --only-source --tar-only "$1=$revision" >/dev/null)
  tar -C "$apt/download" -xf "$apt"/download/*.orig.tar.?z
  mv "$apt"/download/*/ "$3"
}

# Sets `source_options`. On Debian 12 the pinned versions come from its mirror, and CMake clones
# any other. Each argument is PACKAGE:DEBIAN_SOURCE_PACKAGE:GITHUB_REPOSITORY.
choose_sources() {
  local entry package name repository version directory apt=$PWD/.tools/apt is_listed=
  source_options=()
  grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release || { need_tools git && return; }
  for entry; do
    IFS=: read -r package name repository <<<"$entry"
    version=$(pinned_version "$repository")
    directory=$PWD/.tools/sources/$name-$version
    if [[ ! -d $directory ]]; then
      [[ $is_listed ]] || list_debian_sources
      is_listed=true
      fetch_debian_source "$name" "$version" "$directory"
    fi
    [[ -d $directory ]] || { directory= && need_tools git; }
    source_options+=("-DFETCHCONTENT_SOURCE_DIR_$package=$directory")
  done
}

find_conda() { command -v micromamba mamba conda | sed -n 1p || true; }

# install_from_conda_forge PREFIX PACKAGE...
install_from_conda_forge() {
  "$(find_conda)" create --quiet --yes --prefix "$1" --override-channels -c conda-forge "${@:2}" >&2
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

# Sets `toolchain_options` for a platform, and `system_root` to where its C library is.
# The platform `host` is this system, with its own compilers.
choose_toolchain() {
  local processor=x86_64 system=Linux prefix suffix=
  toolchain_options=()
  [[ $1 != host ]] || return 0
  [[ $(uname -sm) == "Linux x86_64" ]] ||
    die "This needs Linux x86-64. Elsewhere, build with -DFSM_STANDALONE=ON: docs/platforms.md."
  [[ " ${platforms[*]} " == *" $1 "* ]] || die "There is no platform '$1', only ${platforms[*]}."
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

# configure_standalone PLATFORM DIRECTORY [CMAKE_OPTION...]
configure_standalone() {
  need_tools c++:g++ cmake ninja:ninja-build readelf:binutils
  need_packages python3-xstatic-dagre
  choose_toolchain "$1"
  choose_sources FMT:fmtlib:fmtlib/fmt HWY:highway:google/highway PUGIXML:pugixml:zeux/pugixml \
    XXHASH:xxhash:Cyan4973/xxHash FAST_FLOAT:fast-float:fastfloat/fast_float \
    SLEEF:sleef:shibatch/sleef \
    CLI11:cli11:CLIUtils/CLI11 GTEST:googletest:google/googletest \
    HTTPLIB:cpp-httplib:yhirose/cpp-httplib
  # CMake forgets its options when the compiler changes.
  [[ $(cat "$2/toolchain" 2>/dev/null) == "${toolchain_options[*]}" ]] || rm -rf "$2"
  cmake --preset dev -B "$2" --log-level=WARNING --no-warn-unused-cli -DFSM_STANDALONE=ON \
    -DCMAKE_COMPILE_WARNING_AS_ERROR="${CI:-false}" -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_INSTALL_DOCDIR=. "${toolchain_options[@]}" "${source_options[@]}" "${@:3}" >/dev/null
  echo "${toolchain_options[*]}" >"$2/toolchain"
}

# Fails unless a platform's library is small, exports only fsm_* and needs only the system.
check_standalone() {
  local library size exports needs system glibc=
  library=$(standalone_library "$1")
  size=$(stat -c %s "$library")
  if [[ $1 == win-* ]]; then
    exports=$(x86_64-w64-mingw32-objdump -p "$library" |
      sed -n '/^\[Ordinal\/Name Pointer\]/,/^$/s/^\t.* //p')
    needs=$(x86_64-w64-mingw32-objdump -p "$library" | sed -n 's/.*DLL Name: //p')
    system='(kernel32|msvcrt|advapi32)\.dll'
  else
    exports=$(readelf --wide --dyn-syms "$library" |
      awk '$1 ~ /^[0-9]+:/ && $5 != "LOCAL" && $7 != "UND" { print $8 }')
    needs=$(readelf --dynamic "$library" | sed -nE 's/.*\((NEEDED|RPATH|RUNPATH)\).*\[(.*)\]/\2/p')
    system='(libc|libm|libpthread|ld-linux-[a-z0-9-]+)\.so\.[0-9]'
    glibc=$(glibc_needed_by "$library")
    if [[ -f .tools/gcc/ready ]] && ! printf '%s\n' "$glibc" $newest_glibc_allowed | sort -VC; then
      die "$library needs glibc $glibc"
    fi
  fi
  diff <(declared_functions) <(sort <<<"$exports") || die "$library and fsm.h differ as above"
  ! grep -Eivx "$system" <<<"$needs" || die "$library needs the above"
  ((size < largest_library_allowed)) || die "$library has $size bytes"
  echo "$library: $size bytes, needs $(xargs <<<"$needs")${glibc:+ (glibc $glibc)}"
}

declared_functions() { grep -oP '^FSM_C_API .*?\Kfsm_\w+(?=\()' include/fsm/fsm.h | sort; }

# Builds and checks a platform. Its installation is build/standalone/PLATFORM/installed, and the
# bindings' packages take the library and its notices from build/native/PLATFORM.
build_standalone() {
  local build=build/standalone/$1 library
  library=$(standalone_library "$1")
  configure_standalone "$1" "$build" -DBUILD_TESTING=OFF
  cmake --build "$build"
  rm -rf "$build/installed" "build/native/$1"
  cmake --install "$build" --strip --prefix "$build/installed" >/dev/null
  mkdir -p "build/native/$1"
  cp "$build"/installed/*/"${library##*/}" "$build/installed/THIRD-PARTY-NOTICES.txt" \
    "build/native/$1"
  check_standalone "$1"
}

# Arguments name platforms; by default all are built.
package:cpp() {
  local platform name chosen=("$@")
  (($#)) || chosen=("${platforms[@]}")
  mkdir -p dist
  for platform in "${chosen[@]}"; do
    build_standalone "$platform"
    name=libfsm-$(project_version)-$platform
    rm -rf "build/standalone/$name"
    cp -a "build/standalone/$platform/installed" "build/standalone/$name"
    if [[ $platform == win-* ]]; then
      cmake -E chdir build/standalone cmake -E tar cf "$PWD/dist/$name.zip" --format=zip "$name"
    else
      tar -C build/standalone --owner=0 --group=0 -czf "dist/$name.tar.gz" "$name"
    fi
    rm -rf "build/standalone/$name"
  done
}
