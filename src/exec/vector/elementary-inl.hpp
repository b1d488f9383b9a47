// Math.exp and its kin, applied to arrays.

HWY_BEFORE_NAMESPACE();
namespace fsm::detail::HWY_NAMESPACE {
namespace {

#if defined(FSM_SLEEF_AVX) && HWY_TARGET <= HWY_AVX3
constexpr auto& apply_elementary = sleef_avx512;
#elif defined(FSM_SLEEF_AVX) && HWY_TARGET <= HWY_AVX2
constexpr auto& apply_elementary = sleef_avx;
#else
constexpr auto& apply_elementary = sleef_vectors;
#endif

/// For atan2 and pow.
void apply_elementary_pairs(Op op, Values a, Values b, std::size_t size, double* out) {
  std::array<double, Batch::max_size> same;  // NOLINT(*-member-init)
  if (a.each == nullptr || b.each == nullptr) same.fill(a.each == nullptr ? a.all : b.all);
  apply_elementary(op, a.each != nullptr ? a.each : same.data(),
                   b.each != nullptr ? b.each : same.data(), size, out);
}

void apply_power(Values base, Values exponent, std::size_t size, double* out) {
  std::array<double, Batch::max_size> powers;  // NOLINT(*-member-init)
  bool are_whole = true;
  for (std::size_t i = 0; i < size; ++i) are_whole &= is_whole(exponent[i]);
  if (!are_whole) apply_elementary_pairs(Op::pow, base, exponent, size, powers.data());
  for (std::size_t i = 0; i < size; ++i) {
    const bool is_special = is_whole(exponent[i]) || has_no_power(base[i], exponent[i]);
    out[i] = is_special ? power(base[i], exponent[i]) : powers[i];
  }
}

/// Does what `whole_power` does, a bit of the exponent at a time for all.
void apply_whole_power(const double* base, double exponent, std::size_t size, double* out) {
  std::array<double, Batch::max_size> squares;  // NOLINT(*-member-init)
  std::copy_n(base, size, squares.begin());
  std::fill_n(out, size, 1.0);
  for (auto rest = static_cast<std::uint64_t>(std::fabs(exponent)); rest != 0; rest >>= 1) {
    for (std::size_t i = 0; (rest & 1) != 0 && i < size; ++i) out[i] *= squares[i];
    for (std::size_t i = 0; rest > 1 && i < size; ++i) squares[i] *= squares[i];
  }
  for (std::size_t i = 0; exponent < 0 && i < size; ++i) out[i] = 1 / out[i];
}

}  // namespace
}  // namespace fsm::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
