# shellcheck shell=bash
# Uses libfsm as other projects would, from outside the checkout.

# Sets `outside` to a temporary directory with a copy of the consumer project.
make_outside() {
  outside=$(mktemp -d)
  trap 'rm -rf "$outside"' EXIT
  cp -r tests/install "$outside/consumer"
}

# run_cmake_consumer LANGUAGE [CMAKE_OPTION...]
run_cmake_consumer() {
  rm -rf "$outside/build"
  cmake -G Ninja -S "$outside/consumer" -B "$outside/build" --no-warn-unused-cli \
    -DLANGUAGE="$1" "${@:2}" >/dev/null
  cmake --build "$outside/build" -- --quiet
  "$outside/build/consumer"
}

# Installs a build, moves the installation, and uses it in each of the languages (C, CXX) named.
check_installation() (
  local prefix language flags
  make_outside
  prefix="$outside/moved prefix"
  cmake --install "$1" --prefix "$outside/prefix" >/dev/null
  mv "$outside/prefix" "$prefix"

  need_tools pkg-config:pkgconf
  # shellcheck disable=SC2162 # pkg-config escapes the space.
  read -a flags < <(PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name fsm.pc)") \
    pkg-config --cflags --libs fsm)
  for language in "${@:2}"; do
    run_cmake_consumer "$language" -DCMAKE_PREFIX_PATH="$prefix"
  done
  cc "$outside/consumer/consumer.c" "${flags[@]}" -o "$outside/with_pkg_config"
  LD_LIBRARY_PATH=$prefix/lib:$prefix/lib64 "$outside/with_pkg_config"

  diff <("$prefix/bin/fsm" run examples/charts/sentry.scxml <<<"update 2") - <<<$'Idle\nPatrol'
  echo "$1 works through find_package and pkg-config, and so does its command"
)

test:install() {
  configure
  cmake --build --preset dev --target fsm fsm_command
  check_installation build/dev C CXX
}

# FetchContent clones, so this builds the last commit. It has no build type, and so is quick.
verify:fetch() (
  local launcher
  need_library_packages
  need_tools git
  make_outside
  launcher=$(command -v ccache) || true
  export CCACHE_BASEDIR=$outside
  run_cmake_consumer CXX -DREPOSITORY="file://$PWD" -DTAG="$(git rev-parse HEAD)" \
    -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher"
  echo "The last commit works through FetchContent, and leaves its parent's settings alone"
)

test:lua() {
  need_tools luajit
  build_library
  luajit examples/lua/chick.lua "$LIBFSM_LIBRARY" | diff examples/lua/chick.expected -
  echo "examples/lua/chick.lua prints what it should"
}
