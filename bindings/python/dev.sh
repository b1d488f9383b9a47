# shellcheck shell=bash
# The Python part of ./dev.

has_modules() {
  "$1" -c 'import sys, importlib.util as u
sys.exit(sys.version_info < (3, 11) or not all(map(u.find_spec, sys.argv[1:])))' "${@:2}" 2>/dev/null
}

# Sets $python to an interpreter that has these modules: the one on the path if it does, or else one
# in .tools/python, which pip fills where it can and micromamba where it cannot.
need_python() {
  local home=$PWD/.tools/python names=("${@/scikit_build_core/scikit-build-core}")
  names=("${names[@]/#material/mkdocs-material}")
  names=("${names[@]/mkdocstrings_handlers/mkdocstrings-python}")
  for python in python3 "$home/bin/python"; do
    ! has_modules "$python" "$@" || return 0
  done
  echo "Installing ${names[*]} in .tools/python" >&2
  if [[ ! -d $home/conda-meta ]]; then
    command -v python3 >/dev/null || need_packages python3
    [[ -x $home/bin/pip ]] || python3 -m venv --clear "$home" 2>/dev/null ||
      { need_packages python3-venv && python3 -m venv --clear "$home"; } || true
    if has_modules "$python" pip && "$python" -m pip install -q --retries 1 "${names[@]}"; then
      return 0
    fi
    command -v micromamba >/dev/null ||
      { echo "Please install Python 3.11 or later, with ${names[*]}" >&2 && exit 1; }
    echo "pip could not install them; using conda-forge" >&2
    rm -rf "$home"
    micromamba create -qy -p "$home" -c conda-forge python=3.11 pip >&2
  fi
  names=("${names[@]/#build/python-build}")
  micromamba install -qy -p "$home" -c conda-forge "${names[@]/matplotlib/matplotlib-base}" >&2
}

use_checkout() {
  build_library
  export PYTHONPATH=$PWD/bindings/python
}

# Arguments go to pytest.
test:python() {
  need_tools dot:graphviz
  need_python numpy pytest distributed matplotlib tqdm pip build scikit_build_core
  use_checkout
  build_command
  "$python" -m pytest -q "$@"
}

format:python() {
  need_python ruff
  "$python" -m ruff check -q --select I --fix
  "$python" -m ruff format -q
}

lint:python() {
  need_python ruff mypy numpy matplotlib tqdm mkdocs
  "$python" -m ruff format --diff -q
  "$python" -m ruff check
  "$python" -m mypy
}

# Arguments go to the benchmark program: a regex for the rows, --once.
bench:python() {
  # conda-forge has no `transitions`, so Debian's own packages are the surest way to it.
  python=python3
  if ! has_modules $python numpy transitions; then
    need_packages python3-numpy python3-transitions
    python=/usr/bin/python3
    has_modules $python numpy transitions || need_python numpy transitions
  fi
  use_checkout
  "$python" tests/bench/python/main.py "$@"
}

# The wheel tag that a platform's stand-alone library has earned.
wheel_tag() {
  local glibc processor=x86_64
  [[ $1 != win-x64 ]] || { echo win_amd64 && return; }
  [[ $1 != osx ]] || { tr . _ <<<"macosx_${oldest_macos:?}_universal2" && return; }
  [[ $1 != *-arm64 ]] || processor=aarch64
  # Installers know no tag before 2.17 for Arm.
  glibc=$({ echo 2.17 && glibc_needed_by "$(standalone_library "$1")"; } | sort -V | tail -1)
  echo "manylinux_${glibc/./_}_$processor"
}

# Puts the sdist and a wheel for each platform in dist/, and tries this system's wheel.
# Arguments name platforms; by default, all desktop ones that can be built here.
package:python() {
  local platform wheel work=$PWD/build/wheels chosen
  choose_platforms '^(linux|win|osx)' "$@"
  need_python numpy pytest pip build wheel scikit_build_core
  "$python" -m build --no-isolation --sdist --outdir dist >/dev/null
  for platform in "${chosen[@]}"; do
    build_standalone "$platform"
    rm -rf "$work"
    LIBFSM_PREBUILT_COMMAND=$(echo "$PWD/build/standalone/$platform"/installed/bin/fsm*) \
      LIBFSM_PREBUILT=$PWD/$(standalone_library "$platform") "$python" -m build --no-isolation \
      --wheel -Cbuild-dir="$work/build" --outdir "$work" >/dev/null
    wheel=$("$python" -m wheel tags --platform-tag "$(wheel_tag "$platform")" "$work"/*.whl)
    mv "$work/$wheel" dist
    if [[ $platform == linux-x64 ]]; then
      "$python" -m pytest -q -m shipped bindings/python/tests/test_install.py \
        --wheel="$PWD/dist/$wheel"
    fi
  done
}

# Installs from the sdist and from git, each of which compiles the library.
verify:python() {
  need_library_packages
  need_tools git
  need_python numpy pytest pip build scikit_build_core
  "$python" -m pytest -q -m from_source bindings/python/tests/test_install.py
}
