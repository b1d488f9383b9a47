// The sieve's planes: comparisons as bits, and the guards that they make up.

HWY_BEFORE_NAMESPACE();
namespace fsm::detail::HWY_NAMESPACE {
namespace {

template <class Lanes, class Test>
HWY_INLINE void fill_plane(Lanes lanes, std::size_t size, std::uint64_t* plane, const Test& test) {
  for (std::size_t first = 0; first < size; first += group_size) {
    if constexpr (hn::MaxLanes(Lanes()) < 8) {
      *plane++ = group_bits(lanes, [&](std::size_t i) HWY_ATTR { return test(first + i); });
    } else {
      auto* const bytes = reinterpret_cast<std::uint8_t*>(plane++);
      HWY_UNROLL(8)
      for (std::size_t i = 0; i < group_size; i += hn::MaxLanes(Lanes()))
        hn::StoreMaskBits(lanes, test(first + i), bytes + i / 8);
    }
  }
}

template <class Relation>
HWY_INLINE void compare_by(const Relation& holds, Values a, Values b, std::size_t size,
                           std::uint64_t* plane) {
  with_operands(a, b, [&](auto wide, const auto& left, const auto& right) HWY_ATTR {
    fill_plane(wide, size, plane, [&](std::size_t i) HWY_ATTR { return holds(left(i), right(i)); });
  });
}

void compare_values(Op op, Values a, Values b, std::size_t size, std::uint64_t* plane) {
  if (op == Op::greater || op == Op::greater_equal) std::swap(a, b);
  if (op == Op::less || op == Op::greater)
    return compare_by([](auto x, auto y) HWY_ATTR { return hn::Lt(x, y); }, a, b, size, plane);
  if (op == Op::less_equal || op == Op::greater_equal)
    return compare_by([](auto x, auto y) HWY_ATTR { return hn::Le(x, y); }, a, b, size, plane);
  compare_by([](auto x, auto y) HWY_ATTR { return hn::Eq(x, y); }, a, b, size, plane);
  if (op == Op::not_equal) std::transform(plane, plane + group_count(size), plane, std::bit_not());
}

/// The values reach to the end of a group.
template <class Value>
HWY_INLINE void test_range(const Value* values, Value mask, Value low, Value count,
                           std::size_t size, std::uint64_t* plane) {
  const hn::ScalableTag<Value> lanes;
  fill_plane(lanes, size, plane, [&](std::size_t i) HWY_ATTR {
    const auto masked = hn::And(hn::LoadU(lanes, values + i), hn::Set(lanes, mask));
    return hn::Lt(hn::Sub(masked, hn::Set(lanes, low)), hn::Set(lanes, count));
  });
}

template <class Value>
HWY_NOINLINE void test_ranges(const Value* values, std::span<const Sieve::Range> ranges,
                              std::uint64_t origin, std::size_t size, std::uint64_t* planes) {
  for (const auto& [plane, low, count, mask] : ranges) {
    test_range(values, static_cast<Value>(mask), static_cast<Value>(origin + low),
               static_cast<Value>(count), size, planes + plane);
  }
}

template <class Value>
void test_column(const Sieve::Integers& column, Ticks clock, Batch chunk, std::uint64_t* planes) {
  const Value* const values = static_cast<const Value*>(column.values) + chunk.first;
  const auto origin = static_cast<std::uint64_t>(column.are_moments ? clock : 0);
  const std::size_t whole = chunk.size / group_size * group_size;
  test_ranges(values, column.ranges, origin, whole, planes);
  if (whole == chunk.size) return;
  // A host's column ends with the last agent.
  std::array<Value, group_size> rest{};
  std::copy(values + whole, values + chunk.size, rest.begin());
  test_ranges(rest.data(), column.ranges, origin, group_size, planes + whole / group_size);
}

void test_integers(const Sieve& sieve, Ticks clock, Batch chunk) {
  constexpr std::array by_size{test_column<std::uint8_t>, test_column<std::uint16_t>,
                               test_column<std::uint32_t>, test_column<std::uint64_t>};
  for (const Sieve::Integers& column : sieve.integers)
    by_size[std::countr_zero(column.value_size)](column, clock, chunk, sieve.planes.data());
}

/// Sets the bits of the agents for which a wake clause of their leaf is true.
void join_planes(const Sieve& sieve, std::size_t size, std::uint64_t* woken) {
  using Ends = Sieve::Factor::Ends;
  const hn::ScalableTag<std::uint64_t> wide;
  constexpr std::size_t step = hn::MaxLanes(wide);
  // Enough to be worth reading a factor for, and few enough for the registers.
  constexpr std::size_t vectors = 4;
  using Strip = std::array<hn::Vec<decltype(wide)>, vectors>;
  const auto each = [](const auto& visit) HWY_ATTR {
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < vectors; ++i) visit(i);
  };
  const auto zeros = hn::Zero(wide);
  const auto ones = hn::Not(zeros);

  for (std::size_t first = 0; first < group_count(size); first += vectors * step) {
    const std::uint64_t* const planes = sieve.planes.data() + first;
    Strip any_leaf{zeros, zeros, zeros, zeros};
    Strip any_clause = any_leaf;
    Strip clause{ones, ones, ones, ones};
    for (const Sieve::Factor factor : sieve.factors) {
      const auto flip = hn::Set(wide, factor.negated ? ~std::uint64_t{0} : 0);
      each([&](std::size_t i)
               HWY_ATTR { clause[i] &= hn::Load(wide, planes + factor.plane + i * step) ^ flip; });
      if (factor.ends == Ends::clause) {
        each([&](std::size_t i) HWY_ATTR {
          any_clause[i] |= clause[i];
          clause[i] = ones;
        });
      } else if (factor.ends == Ends::leaf) {
        each([&](std::size_t i) HWY_ATTR {
          any_leaf[i] |= any_clause[i] & clause[i];
          any_clause[i] = zeros;
          clause[i] = ones;
        });
      }
    }
    each([&](std::size_t i) HWY_ATTR { hn::StoreU(any_leaf[i], wide, woken + first + i * step); });
  }
}

}  // namespace
}  // namespace fsm::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
