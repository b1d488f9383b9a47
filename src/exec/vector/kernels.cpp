#include "exec/vector/kernels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <limits>
#include <tuple>
#include <type_traits>
#include <vector>

#include "expression/arithmetic.hpp"
#include "expression/sleef.hpp"
#include "support/fail.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

// The tables assume vectors of a fixed size, and each further variant makes the library larger.
// Without any of these, Highway emulates vectors.
#define HWY_DISABLED_TARGETS \
  (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR | HWY_BASELINE_TARGETS))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/vector/kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Each builds on those before it.
// clang-format off
#include "exec/vector/basics-inl.hpp"
#include "exec/vector/keys-inl.hpp"
#include "exec/vector/probes-inl.hpp"
#include "exec/vector/planes-inl.hpp"
#include "exec/vector/finding-inl.hpp"
#include "exec/vector/elementary-inl.hpp"
#include "exec/vector/values-inl.hpp"
// clang-format on

namespace fsm::detail::HWY_NAMESPACE {

Kernels make_kernels() {
  return {{},
          wake,
          find_in,
          count_in,
          number_leaves,
          test_columns,
          load_values,
          store_values,
          draw_values,
          foresee_values,
          skip_draws,
          load_times,
          are_storable,
          level_values,
          apply_unary,
          apply_binary,
          compare_values,
          choose_values,
          look_up_values,
          measure_frames,
          hold_back_moments};
}

}  // namespace fsm::detail::HWY_NAMESPACE

#if HWY_ONCE

namespace fsm {
namespace detail {
namespace {

std::vector<Kernels> available_kernels() {
  std::vector<Kernels> available;
  const auto offer = [&](std::int64_t target, const char* name, Kernels (*make)()) {
    if (make == nullptr || (target != HWY_STATIC_TARGET && (hwy::SupportedTargets() & target) == 0))
      return;
    available.push_back(make());
    available.back().instruction_set = name;
  };
  offer(HWY_AVX3, "AVX-512", HWY_CHOOSE_AVX3(make_kernels));
  offer(HWY_AVX2, "AVX2", HWY_CHOOSE_AVX2(make_kernels));
  offer(HWY_SSE4, "SSE4", HWY_CHOOSE_SSE4(make_kernels));
  offer(HWY_NEON, "NEON", HWY_CHOOSE_NEON(make_kernels));
  if ((HWY_STATIC_TARGET & (HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON)) == 0) {
    const char* name = HWY_STATIC_TARGET == HWY_WASM ? "SIMD128" : "portable";
    offer(HWY_STATIC_TARGET, name, &HWY_STATIC_DISPATCH(make_kernels));
  }
  return available;
}

const std::vector<Kernels>& all_kernels() {
  // Never destroyed: by then the host's allocator may be gone.
  static const auto* const kernels = new std::vector<Kernels>(available_kernels());
  return *kernels;
}

}  // namespace

Kernels kernels_for(std::string_view instruction_set) {
  for (const Kernels& kernels : all_kernels()) {
    if (instruction_set.empty() || kernels.instruction_set == instruction_set) return kernels;
  }
  fail(ErrorCode::invalid_argument, "there is no instruction set {} here, only {}",
       quote(instruction_set), fmt::join(instruction_sets(), ", "));
}

}  // namespace detail

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const detail::Kernels& kernels : detail::all_kernels())
    names.push_back(kernels.instruction_set);
  return names;
}

}  // namespace fsm

#endif
