# shellcheck shell=bash
# What a stand-alone library must be: small, with only fsm_* to offer and only the system to ask.

newest_glibc_allowed=2.28
largest_library_allowed=3000000

declared_functions() { sed -nE 's/^FSM_C_API [^(]*(fsm_[a-z0-9_]+)\(.*/\1/p' include/fsm/fsm.h | sort; }

# The oldest glibc that can load a file.
glibc_needed_by() {
  readelf --version-info "$1" | grep -oP 'Name: GLIBC_\K[0-9]+\.[0-9]+' | sort -V | tail -1
}

# Each check_ function takes the name of what it checks first.

check_exports() { diff <(declared_functions) <(sort <<<"$2") || die "$1 and fsm.h differ as above"; }

# check_needs NAME NEEDS PATTERN
check_needs() { ! grep -Eivx "$3" <<<"$2" || die "$1 needs the above"; }

# check_size NAME FILE [REMARK]
check_size() {
  local size=$(($(wc -c <"$2")))
  ((size < largest_library_allowed)) || die "$1 has $size bytes"
  echo "$1: $size bytes${3:+, $3}"
}

check_dll() {
  local headers needs
  headers=$(x86_64-w64-mingw32-objdump -p "$1")
  needs=$(sed -n 's/.*DLL Name: //p' <<<"$headers")
  check_exports "$1" "$(sed -n '/^\[Ordinal\/Name Pointer\]/,/^$/s/^\t.* //p' <<<"$headers")"
  check_needs "$1" "$needs" '(kernel32|msvcrt|advapi32)\.dll'
  check_size "$1" "$1" "needs $(xargs <<<"$needs")"
}

# check_elf FILE READELF PATTERN
check_elf() {
  local needs
  needs=$("$2" --dynamic "$1" | sed -nE 's/.*\((NEEDED|RPATH|RUNPATH)\).*\[(.*)\]/\2/p')
  check_exports "$1" "$("$2" --wide --dyn-syms "$1" |
    awk '$1 ~ /^[0-9]+:/ && $5 != "LOCAL" && $7 != "UND" { print $8 }')"
  check_needs "$1" "$needs" "$3"
  check_size "$1" "$1" "needs $(xargs <<<"$needs")"
}

check_linux_library() {
  local glibc
  need_tools readelf:binutils
  check_elf "$1" readelf '(libc|libm|libdl|libpthread|ld-linux-[a-z0-9-]+)\.so\.[0-9]'
  glibc=$(glibc_needed_by "$1")
  if [[ -f .tools/gcc/ready ]] && ! printf '%s\n' "$glibc" $newest_glibc_allowed | sort -VC; then
    die "$1 needs glibc $glibc"
  fi
  echo "$1: glibc $glibc"
}

# LLVM's tools for Mach-O files, as Apple ships them or as Zig's folder has them.
mac_tool() {
  if is_linux_x64; then ".tools/zig/bin/llvm-$1" "${@:2}"; else xcrun "$@"; fi
}

# Both slices of a program or a library, which is left in build/standalone/slice-ARCHITECTURE.
check_universal() {
  local architecture slice
  for architecture in arm64 x86_64; do
    slice=build/standalone/slice-$architecture
    mac_tool lipo "$1" -thin $architecture -output $slice
    check_needs "$1" "$(mac_tool otool -L $slice | awk 'NR > 1 && !/libfsm/ { print $1 }')" \
      '/usr/lib/(libSystem\.B|libc\+\+\.1)\.dylib'
    [[ $(mac_tool otool -l $slice | awk '$1 == "minos" { print $2 }') == "${oldest_macos:?}" ]] ||
      die "$1 is not for macOS $oldest_macos on $architecture"
    python3 tests/platforms/check_signature.py $slice || die "$1 is not signed for $architecture"
  done
}

check_dylib() {
  local slice
  need_tools python3
  check_universal "$1"
  for slice in build/standalone/slice-*; do
    check_exports "$1" "$(mac_tool objdump --macho --exports-trie "$slice" |
      awk '/^0x/ { print substr($2, 2) }')"
    [[ $(mac_tool otool -D "$slice") == *@rpath/libfsm.dylib ]] || die "$1 ignores run paths"
    check_size "$1, ${slice##*-}" "$slice" "for macOS $oldest_macos, signed ad hoc"
  done
}

# check_archive FILE NM...: an archive hides nothing, but must hold every function.
check_archive() {
  check_exports "$1" "$("${@:2}" "$1" 2>/dev/null | sed -nE 's/.* T _?(fsm_[a-z0-9_]+)$/\1/p')"
  echo "$1 has every function"
}

check_standalone() {
  local library installed=build/standalone/$1/installed
  library=$(standalone_library "$1")
  case $1 in
    win-*) check_dll "$library" ;;
    linux-*) check_linux_library "$library" ;;
    android-*)
      check_elf "$library" "$(android_ndk)"/toolchains/llvm/prebuilt/*/bin/llvm-readelf \
        '(libc|libm|libdl)\.so'
      ;;
    osx)
      check_universal "$installed/bin/fsm"
      check_dylib "$library"
      ;;
    ios-*) check_archive "$library" xcrun nm ;;
    browser-wasm)
      check_archive "$library" "$(em-config LLVM_ROOT)/llvm-nm"
      check_size "$installed/web/libfsm.wasm" "$installed/web/libfsm.wasm"
      ;;
  esac
}
