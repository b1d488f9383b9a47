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

# Installs the NuGet package into a new project outside the checkout, and runs the quick start.
check_nuget_package() (
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  dotnet new console -o "$work/game" --no-restore >/dev/null
  cp examples/csharp/Quickstart.cs "$work/game/Program.cs"
  export NUGET_PACKAGES=$work/packages
  dotnet add "$work/game" package LibFsm --source "$PWD/dist" >/dev/null
  dotnet run --project "$work/game" --no-restore --disable-build-servers |
    diff - examples/csharp/Quickstart.expected
  echo "The NuGet package runs the quick start"
)

dotnet_format() {
  need_dotnet
  dotnet format whitespace --folder --include bindings/csharp examples/csharp tests "$@"
}

test:csharp() {
  run_on_both_runtimes tests/csharp LibFsm.Tests
  package:csharp
  check_nuget_package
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

# Packs the libraries in build/native/RUNTIME-ID/, and builds the host's if it is not among them.
package:csharp() {
  local folder host os=linux cpu=x64 runtimes=build/csharp/runtimes
  need_dotnet
  need_library_packages
  [[ $OSTYPE != darwin* ]] || os=osx
  [[ $(uname -m) == x86_64 ]] || cpu=arm64
  host=$runtimes/$os-$cpu/native
  rm -rf $runtimes
  for folder in build/native/*/; do
    mkdir -p "$runtimes/$(basename "$folder")"
    cp -R "$folder" "$runtimes/$(basename "$folder")/native"
  done
  mkdir -p dist
  if [[ ! -d $host ]]; then
    cmake --preset dev -B build/c-only -DFSM_C_ONLY=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF >/dev/null
    cmake --build build/c-only
    mkdir -p $host
    cp build/c-only/lib/libfsm.* $host
  fi
  dotnet pack bindings/csharp -c Release -v quiet -o dist
  cmake -P bindings/csharp/Unity/Package.cmake
}
