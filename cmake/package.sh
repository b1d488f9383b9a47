# shellcheck shell=bash
# The stand-alone libraries' part of ./dev. toolchains.sh has their compilers.

die() { echo "$*" >&2 && exit 1; }

project_version() { sed -n 's/^project(libfsm VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt; }

# The stripped library of a platform, where build_standalone leaves it.
standalone_library() {
  local extension
  case $1 in
    win-*) extension=dll ;;
    osx) extension=dylib ;;
    browser-wasm | ios-*) extension=a ;;
    *) extension=so ;;
  esac
  echo "build/native/$1/libfsm.$extension"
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

choose_pinned_sources() {
  need_packages python3-xstatic-dagre
  choose_sources FMT:fmtlib:fmtlib/fmt HWY:highway:google/highway PUGIXML:pugixml:zeux/pugixml \
    XXHASH:xxhash:Cyan4973/xxHash FAST_FLOAT:fast-float:fastfloat/fast_float \
    SLEEF:sleef:shibatch/sleef \
    CLI11:cli11:CLIUtils/CLI11 GTEST:googletest:google/googletest \
    HTTPLIB:cpp-httplib:yhirose/cpp-httplib
}

# configure_standalone PLATFORM DIRECTORY [CMAKE_OPTION...]
configure_standalone() {
  need_tools c++:g++ cmake ninja:ninja-build
  choose_toolchain "$1"
  choose_pinned_sources
  # CMake forgets its options when the compiler changes.
  [[ $(cat "$2/toolchain" 2>/dev/null) == "${toolchain_options[*]-}" ]] || rm -rf "$2"
  cmake --preset dev -B "$2" --log-level=WARNING --no-warn-unused-cli -DFSM_STANDALONE=ON \
    -DCMAKE_COMPILE_WARNING_AS_ERROR="${CI:-false}" -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_INSTALL_DOCDIR=. "${toolchain_options[@]}" "${source_options[@]}" "${@:3}" >/dev/null
  echo "${toolchain_options[*]}" >"$2/toolchain"
}

# install_standalone PLATFORM builds it into build/standalone/PLATFORM/installed.
install_standalone() {
  local build=build/standalone/$1
  configure_standalone "$1" "$build" -DBUILD_TESTING=OFF
  cmake --build "$build"
  rm -rf "$build/installed"
  cmake --install "$build" --strip --prefix "$build/installed" >/dev/null
}

install_both_mac_slices() {
  local file installed=build/standalone/osx/installed
  install_standalone osx-arm64
  install_standalone osx-x64
  rm -rf $installed && mkdir -p "${installed%/*}"
  cp -a build/standalone/osx-arm64/installed $installed
  for file in bin/fsm lib/libfsm.dylib; do
    .tools/zig/bin/llvm-lipo -create build/standalone/osx-{arm64,x64}/installed/$file \
      -output $installed/$file
  done
}

# Builds and checks a platform. Its installation is build/standalone/PLATFORM/installed, and the
# bindings' packages take the library and its notices from build/native/PLATFORM.
build_standalone() {
  local build=build/standalone/$1 library
  library=$(standalone_library "$1")
  if [[ $1 == osx ]] && is_linux_x64; then install_both_mac_slices; else install_standalone "$1"; fi
  rm -rf "build/native/$1"
  mkdir -p "build/native/$1"
  cp "$build"/installed/*/"${library##*/}" "$build/installed/THIRD-PARTY-NOTICES.txt" \
    "build/native/$1"
  check_standalone "$1"
}

# Arguments name platforms; by default, all that can be built here.
package:cpp() {
  local platform name chosen
  choose_platforms . "$@"
  mkdir -p dist
  for platform in "${chosen[@]}"; do
    build_standalone "$platform"
    name=libfsm-$(project_version)-$platform
    rm -rf "build/standalone/$name"
    cp -a "build/standalone/$platform/installed" "build/standalone/$name"
    if [[ $platform == win-* ]]; then
      cmake -E chdir build/standalone cmake -E tar cf "$PWD/dist/$name.zip" --format=zip "$name"
    else
      cmake -E chdir build/standalone cmake -E tar czf "$PWD/dist/$name.tar.gz" "$name"
    fi
    rm -rf "build/standalone/$name"
  done
}
