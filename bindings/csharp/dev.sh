# shellcheck shell=bash
# The C# and Unity part of ./dev.

need_dotnet() {
  export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 MSBUILDDISABLENODEREUSE=1
  [[ ! -d .tools/dotnet ]] || export DOTNET_ROOT=$PWD/.tools/dotnet/lib/dotnet
  [[ ! -d .tools/dotnet ]] || PATH=$DOTNET_ROOT:$PATH
  [[ -z $(dotnet --list-sdks 2>/dev/null) ]] || return 0
  if [[ ! -d .tools/dotnet ]] && command -v micromamba >/dev/null; then
    micromamba create -qy -p "$PWD/.tools/dotnet" -c conda-forge dotnet-sdk
    need_dotnet
  else
    need_packages dotnet-sdk-10.0
    command -v dotnet >/dev/null ||
      { echo "Please install the .NET SDK: https://dot.net/download" >&2 && exit 1; }
  fi
}

# Builds the project in a folder once, and runs it on .NET and on Mono.
run_on_both_runtimes() {
  local output=build/csharp/bin/$2/release
  need_dotnet
  need_tools mono:mono-devel
  build_library
  dotnet build "$1" -c Release -v quiet
  cp "$LIBFSM_LIBRARY" "$output"
  dotnet exec --runtimeconfig bindings/csharp/runtimeconfig.json "$output/$2.dll" "${@:3}"
  mono "$output/$2.dll" "${@:3}"
}

# Installs a folder's NuGet package into a new project outside the checkout, and runs the quick start.
check_nuget_package() (
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  dotnet new console -o "$work/game" --no-restore >/dev/null
  cp examples/csharp/Quickstart.cs "$work/game/Program.cs"
  export NUGET_PACKAGES=$work/packages
  dotnet add "$work/game" package LibFsm --source "$1" >/dev/null
  dotnet run --project "$work/game" --no-restore --disable-build-servers |
    diff - examples/csharp/Quickstart.expected
  echo "The NuGet package runs the quick start"
)

dotnet_format() {
  need_dotnet
  dotnet format whitespace --folder --include bindings/csharp examples/csharp tests "$@"
}

host_runtime_id() {
  local os=linux cpu=x64
  [[ $OSTYPE != darwin* ]] || os=osx
  [[ $(uname -m) == x86_64 ]] || cpu=arm64
  echo $os-$cpu
}

# pack_csharp LIBRARIES OUTPUT makes both packages from the folders LIBRARIES/RUNTIME-ID.
pack_csharp() {
  local folder runtimes=build/csharp/runtimes
  need_dotnet
  rm -rf $runtimes
  for folder in "$1"/*/; do
    mkdir -p "$runtimes/$(basename "$folder")"
    cp -R "$folder" "$runtimes/$(basename "$folder")/native"
  done
  mkdir -p "$2"
  rm -f "$2"/LibFsm.*.nupkg
  dotnet pack bindings/csharp -c Release -v quiet -o "$2"
  cmake -DOUTPUT="$PWD/$2" -P bindings/csharp/Unity/Package.cmake
  check_nuget_package "$PWD/$2"
}

test:csharp() {
  local trial=build/csharp/trial
  run_on_both_runtimes tests/csharp LibFsm.Tests
  mkdir -p "$trial/native/$(host_runtime_id)"
  cp "$LIBFSM_LIBRARY" "$trial/native/$(host_runtime_id)"
  pack_csharp $trial/native $trial
}

bench:csharp() {
  run_on_both_runtimes tests/bench/csharp LibFsm.Bench
  MONO_THREADS_SUSPEND=preemptive mono build/csharp/bin/LibFsm.Bench/release/LibFsm.Bench.dll
}

format:csharp() { dotnet_format; }

lint:csharp() {
  dotnet_format --verify-no-changes
  echo "dotnet format found nothing"
}

# Packs every build/native/RUNTIME-ID/, where another machine's build may be added. On Linux x86-64,
# arguments name the platforms to build first, by default all. Any other system builds its own.
package:csharp() {
  local platform chosen=("$@") host
  if [[ $(uname -sm) == "Linux x86_64" ]]; then
    (($#)) || chosen=("${platforms[@]:?}")
    for platform in "${chosen[@]}"; do build_standalone "$platform"; done
  else
    host=build/native/$(host_runtime_id)
    need_tools git cmake ninja:ninja-build
    cmake --preset dev -B build/standalone/host -DFSM_STANDALONE=ON -DBUILD_TESTING=OFF \
      -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF >/dev/null
    cmake --build build/standalone/host --target fsm
    mkdir -p "$host"
    cp build/standalone/host/{lib/libfsm.*,THIRD-PARTY-NOTICES.txt} "$host"
  fi
  pack_csharp build/native dist
}
