# shellcheck shell=bash
# The C# and Unity part of ./dev.

have_dotnet() { dotnet --list-sdks 2>/dev/null | awk -F. '$1 >= 10 { ok = 1 } END { exit !ok }'; }

need_dotnet() {
  local own=$PWD/.tools/dotnet
  export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_ROLL_FORWARD=Major
  export MSBUILDDISABLENODEREUSE=1
  have_dotnet && return
  if [[ ! -d $own ]] && command -v micromamba >/dev/null; then
    micromamba create -qy -p "$own" -c conda-forge 'dotnet-sdk>=10'
  fi
  if [[ -d $own ]]; then
    export DOTNET_ROOT=$own/lib/dotnet PATH=$own/lib/dotnet:$PATH
  else
    need_packages dotnet-sdk-10.0
  fi
  have_dotnet || die "Please install the .NET SDK, 10 or later: https://dot.net/download"
}

# Builds the project in a folder for each of its runtimes, with the native library beside it.
build_csharp() {
  local output
  need_dotnet
  build_library
  dotnet build "$1" -v quiet -m:1
  for output in build/csharp/bin/"$2"/release_*; do cp "$LIBFSM_LIBRARY" "$output"; done
}

on_dotnet() { dotnet "build/csharp/bin/$1/release_net10.0/$1.dll" "${@:2}"; }

on_mono() {
  need_tools mono:mono-devel
  mono "build/csharp/bin/$1/release_netstandard2.1/$1.dll" "${@:2}"
}

host_runtime_id() {
  local os=linux cpu=x64
  [[ $OSTYPE != darwin* ]] || os=osx
  [[ $(uname -m) == x86_64 ]] || cpu=arm64
  echo $os-$cpu
}

# pack_csharp LIBRARIES OUTPUT makes and checks both packages, from the folders
# LIBRARIES/RUNTIME-ID. Further arguments go to `dotnet pack`.
pack_csharp() {
  local folder version runtimes=build/csharp/runtimes output=$PWD/$2
  need_dotnet
  version=$(project_version)
  rm -rf $runtimes
  for folder in "$1"/*/; do
    mkdir -p "$runtimes/$(basename "$folder")"
    cp -R "$folder" "$runtimes/$(basename "$folder")/native"
  done
  mkdir -p "$output"
  rm -f "$output"/LibFsm.*.nupkg
  dotnet pack bindings/csharp/LibFsm.Core.csproj -v quiet -m:1 -o "$output" "${@:3}"
  cmake -DOUTPUT="$output" -P bindings/csharp/Unity/Package.cmake
  cmake -DTARBALL="$output/com.libfsm.statemachine-$version.tgz" -P tests/csharp/CheckTarball.cmake
  check_nuget_package "$output" "$version"
}

# Installs the NuGet package into a new project outside the checkout, and runs the quick start.
check_nuget_package() (
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  dotnet new console -o "$work/game" --no-restore --no-update-check >/dev/null
  cp examples/csharp/Quickstart.cs "$work/game/Program.cs"
  export NUGET_PACKAGES=$work/packages
  dotnet add "$work/game" package LibFsm --version "$2" --source "$1" >/dev/null
  dotnet run --project "$work/game" --no-restore --disable-build-servers |
    diff - examples/csharp/Quickstart.expected
  echo "The NuGet package runs the quick start"
)

# Unity compiles the sources as C# 9, and a project that includes them may use any later version.
check_newest_csharp() {
  dotnet build tests/csharp -v quiet -m:1 -p:LangVersion=latest -p:RunAnalyzers=false \
    -p:ArtifactsPath="$PWD/build/csharp/newest"
}

check_native_aot() {
  local source example output=build/csharp/aot
  dotnet publish tests/csharp_aot -v quiet -m:1 -o $output
  cp "$LIBFSM_LIBRARY" $output
  for source in examples/csharp/*.cs; do
    example=$(basename "$source" .cs)
    $output/LibFsm.Aot "$example" | diff - "examples/csharp/$example.expected"
  done
  echo "The examples run under NativeAOT"
}

# Arguments narrow the suite to the tests whose names contain one of them.
test:csharp() {
  local trial=build/csharp/trial
  build_csharp tests/csharp LibFsm.Tests
  build_command
  on_dotnet LibFsm.Tests "$@"
  on_mono LibFsm.Tests "$@"
  (($# == 0)) || return 0
  # These packages have the library of the tests, which needs this system's: so not into dist/.
  mkdir -p "$trial/native/$(host_runtime_id)"
  cp "$LIBFSM_LIBRARY" "$trial/native/$(host_runtime_id)"
  pack_csharp $trial/native $trial --no-build
  check_newest_csharp
  check_native_aot
}

# Arguments choose among fire, sentry, everyday, snapshot, and enemies or a kind: enemies/update.
bench:csharp() {
  build_csharp tests/bench/csharp LibFsm.Bench
  on_dotnet LibFsm.Bench "$@"
  MONO_THREADS_SUSPEND=preemptive on_mono LibFsm.Bench "$@"
  on_mono LibFsm.Bench "$@"
}

dotnet_format() {
  need_dotnet
  dotnet format bindings/csharp/LibFsm.slnx "$@"
}

format:csharp() { dotnet_format; }

lint:csharp() {
  need_tools git
  # dotnet format does not look at the length of lines.
  if project_files '*.cs' | xargs grep -HnE '^.{101}'; then
    die "These lines have more than 100 columns"
  fi
  dotnet_format --verify-no-changes
  echo "dotnet format found nothing"
}

# Packs every build/native/RUNTIME-ID/, where another machine's build may be added. Arguments name
# the platforms to build first, by default all that can be built here. A Linux that is not x86-64
# also builds its own.
package:csharp() {
  local platform chosen host
  choose_platforms . "$@"
  for platform in "${chosen[@]}"; do build_standalone "$platform"; done
  if [[ $OSTYPE != darwin* ]] && ! is_linux_x64; then
    host=build/native/$(host_runtime_id)
    install_standalone host
    mkdir -p "$host"
    cp build/standalone/host/installed/{lib/libfsm.*,THIRD-PARTY-NOTICES.txt} "$host"
  fi
  pack_csharp build/native dist
}
