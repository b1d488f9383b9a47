# shellcheck shell=bash
# The libFuzzer targets' part of ./dev. Arguments go to libFuzzer: -max_total_time=60.
# What a run learns stays in build/fuzz/corpus, and a finding is written to build/fuzz/findings.

need_libfuzzer() {
  need_tools clang
  [[ -f $(clang -print-runtime-dir)/libclang_rt.fuzzer-$(uname -m).a ]] ||
    need_packages libclang-rt-dev
}

# Gives each target its first inputs, made from the project's own files.
write_fuzz_seeds() {
  local seeds=build/fuzz/seeds text count=0
  mkdir -p $seeds/{calls,chart,expression}
  build/fuzz/bin/fuzz_seeds $seeds
  cp examples/charts/*.scxml tests/fixtures/*.scxml tests/fuzz/charts/*.scxml $seeds/chart
  { sed s/swing.scxml/1.xml/ examples/charts/parts/ogre.scxml && printf '\f' &&
    cat examples/charts/parts/swing.scxml; } >$seeds/chart/parts.scxml
  iconv -f UTF-8 -t UTF-16 examples/charts/turret.scxml >$seeds/chart/utf16.scxml
  cp tests/fixtures/*.snapshot $seeds/snapshot
  # shellcheck disable=SC2016
  grep -oP '`\K[^` ][^`]*(?=`[ ,.])' docs/expressions.md | while read -r text; do
    count=$((count + 1))
    printf %s "$text" >$seeds/expression/$count
  done
  cat tests/fuzz/*.dict >build/fuzz/chart.dict
  printf '"%s"\n' '&lt;/script>' '</script>' removed >build/fuzz/trace.dict
  cp tests/fuzz/expression.dict build/fuzz
}

run_fuzzer() {
  local name=$1 max_length=$2 dictionary=()
  need_test_packages
  need_libfuzzer
  cmake --preset fuzz >/dev/null
  cmake --build build/fuzz --target "fuzz_$name" fuzz_seeds
  write_fuzz_seeds
  mkdir -p build/fuzz/{"corpus/$name",findings}
  [[ ! -f build/fuzz/$name.dict ]] || dictionary=("-dict=build/fuzz/$name.dict")
  "build/fuzz/bin/fuzz_$name" "build/fuzz/corpus/$name" "build/fuzz/seeds/$name" \
    "${dictionary[@]}" -max_len="$max_length" -max_total_time=600 -timeout=120 \
    -entropic_scale_per_exec_time=1 -artifact_prefix="build/fuzz/findings/$name-" \
    -verbosity=0 -print_funcs=0 -print_final_stats=1 "${@:3}"
}

fuzz:calls() { run_fuzzer calls 1024 "$@"; }
fuzz:chart() { run_fuzzer chart 4096 "$@"; }
fuzz:expression() { run_fuzzer expression 512 "$@"; }
fuzz:snapshot() { run_fuzzer snapshot 2048 "$@"; }
fuzz:trace() { run_fuzzer trace 8192 "$@"; }

verify:fuzz() {
  local name
  for name in $(parts_of fuzz); do "fuzz:$name" -max_total_time=60; done
}
