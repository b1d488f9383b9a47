# shellcheck shell=bash
# Holds the C ABI to its description in fsm.abi.

# Writes build/abi/probe.so, whose debug information has the type of each function that the library
# exports and the value of each constant, with none of the C++ behind them. abidiff follows only
# what a symbol uses, hence a variable for each.
build_abi_probe() {
  need_tools abidiff:abigail-tools nm:binutils
  build_library
  mkdir -p build/abi
  {
    echo '#include <fsm/fsm.h>'
    nm --dynamic --defined-only --format=just-symbols "$LIBFSM_LIBRARY" |
      sed -n 's/^fsm_.*/__typeof__(&)* type_of_&;/p'
    grep -oP '\bFSM_\w+(?= = )' include/fsm/fsm.h |
      sed 's/.*/enum constant_& { value_of_& = & } constant_&;/'
  } >build/abi/probe.c
  cc -g -shared -fPIC -Iinclude build/abi/probe.c -o build/abi/probe.so
}

# New functions and constants pass. Anything else, even a longer struct, needs `./dev record abi`.
test:abi() {
  if [[ $(uname -sm) != "Linux x86_64" ]]; then
    echo "Skipped: the ABI is described for Linux x86-64"
    return
  fi
  build_abi_probe
  abidiff --no-added-syms tests/abi/fsm.abi build/abi/probe.so ||
    die "The C ABI changed. If that is meant, run ./dev record abi; a break needs a new" \
      "FSM_ABI_VERSION."
  echo "The C ABI keeps all that tests/abi/fsm.abi describes"
}

record:abi() {
  build_abi_probe
  abidw --no-corpus-path --no-comp-dir-path --no-show-locs --no-elf-needed --short-locs \
    --type-id-style hash --out-file tests/abi/fsm.abi build/abi/probe.so
}
