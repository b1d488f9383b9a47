// The bit filter's planes: comparisons as bits, and the guards that they make up.

HWY_BEFORE_NAMESPACE();
namespace fsm::detail::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4
/// A byte for each lane of the masks from `first` on, of which there are as many as fill a vector.
/// With AVX2, each half of it is made of those halves of the masks.
template <std::size_t Masks, class Lanes, class Test>
HWY_INLINE auto pack_masks(Lanes lanes, std::size_t first, const Test& test) {
  if constexpr (Masks == 1) {
    return hn::BitCast(tag, hn::VecFromMask(lanes, test(first))).raw;
  } else {
    const auto lower = pack_masks<Masks / 2>(lanes, first, test);
    const auto upper =
        pack_masks<Masks / 2>(lanes, first + Masks / 2 * hn::MaxLanes(Lanes()), test);
#if HWY_TARGET == HWY_AVX2
    return _mm256_packs_epi16(lower, upper);
#else
    return _mm_packs_epi16(lower, upper);
#endif
  }
}

/// Moving a mask to a register is the slowest part, so several are packed into one first.
template <class Lanes, class Test>
HWY_INLINE void store_group(Lanes lanes, std::uint64_t* bits, const Test& test) {
  constexpr std::size_t size = sizeof(hn::TFromD<Lanes>);
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < group_size; i += 4 * width) {
    auto bytes = pack_masks<size>(lanes, i, test);
#if HWY_TARGET == HWY_AVX2
    if constexpr (size == 4) {
      bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    } else if constexpr (size > 1) {
      bytes = _mm256_permute4x64_epi64(bytes, 0xD8);
    }
    if constexpr (size == 8) {
      const __m128i pairs = _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
      bytes = _mm256_shuffle_epi8(bytes, _mm256_broadcastsi128_si256(pairs));
    }
    const auto packed = static_cast<std::uint32_t>(_mm256_movemask_epi8(bytes));
#else
    const auto packed = static_cast<std::uint16_t>(_mm_movemask_epi8(bytes));
#endif
    std::memcpy(reinterpret_cast<std::uint8_t*>(bits) + i / 8, &packed, sizeof packed);
  }
}
#else
template <class Lanes, class Test>
HWY_INLINE void store_group(Lanes lanes, std::uint64_t* bits, const Test& test) {
  if constexpr (hn::MaxLanes(Lanes()) < 8) {
    *bits = group_bits(lanes, test);
  } else {
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < group_size; i += hn::MaxLanes(Lanes()))
      hn::StoreMaskBits(lanes, test(i), reinterpret_cast<std::uint8_t*>(bits) + i / 8);
  }
}
#endif

template <class Lanes, class Test>
HWY_INLINE void fill_plane(Lanes lanes, std::size_t size, std::uint64_t* plane, Test test) {
  // `test` is a copy, or each byte that is stored might have changed what it has captured.
  for (std::size_t first = 0; first < size; first += group_size)
    store_group(lanes, plane++, [&](std::size_t i) HWY_ATTR { return test(first + i); });
}

template <class Relation>
HWY_INLINE void compare_by(const Relation& holds, Values a, Values b, std::size_t size,
                           std::uint64_t* plane) {
  with_operands(a, b, [&](auto wide, const auto& left, const auto& right) HWY_ATTR {
    fill_plane(wide, size, plane, [=](std::size_t i) HWY_ATTR { return holds(left(i), right(i)); });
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

/// The values of one group of agents, which are loaded once for all of a column's tests.
template <class Value>
class GroupValues {
 public:
  static constexpr hn::ScalableTag<Value> lanes{};

  HWY_INLINE explicit GroupValues(const Value* values) {
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < group_size / step; ++i)
      vectors_[i] = hn::LoadU(lanes, values + i * step);
  }

  /// Writes the bits of `holds(vector, position)`.
  template <class Holds>
  HWY_INLINE void test(std::uint64_t* bits, const Holds& holds) const {
    fill_plane(lanes, group_size, bits,
               [&](std::size_t i) HWY_ATTR { return holds(vectors_[i / step], i); });
  }
  HWY_INLINE void test_range(std::uint64_t* bits, std::uint64_t mask, std::uint64_t low,
                             std::uint64_t count) const {
    const auto all = [](std::uint64_t value)
                         HWY_ATTR { return hn::Set(lanes, static_cast<Value>(value)); };
    test(bits, [=](auto x, std::size_t)
                   HWY_ATTR { return hn::Lt((x & all(mask)) - all(low), all(count)); });
  }

 private:
  static constexpr std::size_t step = hn::MaxLanes(lanes);

  // The constructor of a std::array would be compiled for another instruction set.
  hn::Vec<hn::ScalableTag<Value>> vectors_[group_size / step];
};

/// Calls `test(read, bits)` for each group of the chunk. `read(column)` gives the group's values,
/// from a copy if the chunk ends within it, since a host's column ends with the last agent.
template <class Value, class Test>
HWY_INLINE void each_group(Batch chunk, std::uint64_t* planes, const Test& test) {
  std::array<Value, group_size> copy;  // NOLINT(*-member-init)
  for (std::size_t first = chunk.first, end = first + chunk.size; first < end;
       first += group_size) {
    const auto read = [&](const void* column) HWY_ATTR -> const Value* {
      const Value* const values = static_cast<const Value*>(column) + first;
      if (HWY_LIKELY(first + group_size <= end)) {
        prefetch_ahead(values);
        return values;
      }
      std::fill(std::copy_n(values, end - first, copy.begin()), copy.end(), Value{});
      return copy.data();
    };
    test(read, planes++);
  }
}

template <class Value>
void test_integers(const BitFilter::Integers& column, Ticks clock, Batch chunk,
                   std::uint64_t* planes) {
  const auto origin = static_cast<std::uint64_t>(column.are_moments ? clock : 0);
  const std::span<const BitFilter::Range> ranges = column.ranges;
  const std::span<const BitFilter::Range> before = column.before;
  each_group<Value>(chunk, planes, [&](const auto& read, std::uint64_t* bits) HWY_ATTR {
    const GroupValues<Value> group(read(column.values));
    for (const auto [plane, low, count, mask] : ranges)
      group.test_range(bits + plane, mask, origin + low, count);
    if constexpr (sizeof(Value) == sizeof(Ticks)) {
      const hn::ScalableTag<Ticks> moments;
      for (const BitFilter::Range& range : before) {
        const auto end = hn::Set(moments, static_cast<Ticks>(origin + range.low + range.count));
        group.test(bits + range.plane, [=](auto x, std::size_t) HWY_ATTR {
          return hn::RebindMask(hn::ScalableTag<Value>(), hn::Lt(hn::BitCast(moments, x), end));
        });
      }
    }
  });
}

/// For a lane whose nodes fit in bytes, of which a vector has twice as many.
void test_small_nodes(const BitFilter::Integers& lane, Batch chunk, std::uint64_t* planes) {
  const hn::ScalableTag<std::uint8_t> lanes;
  alignas(64) std::array<std::uint8_t, chunk_size> bytes;  // NOLINT(*-member-init)
  const Node* const nodes = static_cast<const Node*>(lane.values) + chunk.first;
  for (std::size_t first = 0; first < chunk.size; first += group_size) {
    prefetch_ahead(nodes + first);
    for (std::size_t i = 0; i < group_size; ++i)
      bytes[first + i] = static_cast<std::uint8_t>(nodes[first + i]);
  }
  const auto all = [=](std::uint64_t value)
                       HWY_ATTR { return hn::Set(lanes, static_cast<std::uint8_t>(value)); };
  const auto at = [=, first = bytes.data()](std::size_t i)
                      HWY_ATTR { return hn::Load(lanes, first + i); };
  for (const BitFilter::Range& range : lane.ranges) {
    const auto low = all(range.low);
    if (range.mask == range.low) {
      fill_plane(lanes, chunk.size, planes + range.plane,
                 [=](std::size_t i) HWY_ATTR { return hn::TestBit(at(i), low); });
      continue;
    }
    const auto count = all(range.count);
    fill_plane(lanes, chunk.size, planes + range.plane,
               [=](std::size_t i) HWY_ATTR { return hn::Lt(at(i) - low, count); });
  }
}

template <class Value>
void test_reals(const BitFilter::Reals& column, Batch chunk, std::uint64_t* planes) {
  const hn::ScalableTag<Value> lanes;
  using Bounds = BitFilter::Reals::Bounds;
  const auto low_of = [=](const Bounds& test) HWY_ATTR {
    return hn::Set(lanes, std::get<const Value&>(std::tie(test.low, test.float_low)));
  };
  const auto high_of = [=](const Bounds& test) HWY_ATTR {
    return hn::Set(lanes, std::get<const Value&>(std::tie(test.high, test.float_high)));
  };
  const std::span<const Bounds> at_least = column.at_least;
  const std::span<const Bounds> at_most = column.at_most;
  const std::span<const Bounds> between = column.between;
  each_group<Value>(chunk, planes, [&](const auto& read, std::uint64_t* bits) HWY_ATTR {
    const GroupValues<Value> group(read(column.values));
    for (const Bounds& test : at_least)
      group.test(bits + test.plane,
                 [low = low_of(test)](auto x, std::size_t) HWY_ATTR { return hn::Le(low, x); });
    for (const Bounds& test : at_most)
      group.test(bits + test.plane,
                 [high = high_of(test)](auto x, std::size_t) HWY_ATTR { return hn::Le(x, high); });
    for (const Bounds& test : between) {
      group.test(bits + test.plane,
                 [low = low_of(test), high = high_of(test)](auto x, std::size_t)
                     HWY_ATTR { return hn::And(hn::Le(low, x), hn::Le(x, high)); });
    }
    for (const BitFilter::Reals::Order& order : column.orders) {
      const Value* const others = read(order.other);
      group.test(bits + order.plane, [=](auto x, std::size_t i) HWY_ATTR {
        const auto other = hn::LoadU(lanes, others + i);
        return order.is_strict ? hn::Lt(x, other) : hn::Le(x, other);
      });
    }
  });
}

void test_columns(const BitFilter& filter, Ticks clock, Batch chunk) {
  constexpr std::array by_size{test_integers<std::uint8_t>, test_integers<std::uint16_t>,
                               test_integers<std::uint32_t>, test_integers<std::uint64_t>};
  for (const BitFilter::Integers& column : filter.integers) {
    if (column.are_small_nodes && column.ranges.size() > 1) {
      test_small_nodes(column, chunk, filter.planes.data());
    } else {
      by_size[std::countr_zero(column.value_size)](column, clock, chunk, filter.planes.data());
    }
  }
  for (const BitFilter::Reals& column : filter.reals)
    (column.are_floats ? test_reals<float> : test_reals<double>)(column, chunk,
                                                                 filter.planes.data());
}

/// Sets the bits of the agents for which a wake clause of their leaf is true.
void join_planes(const BitFilter& filter, std::span<const BitFilter::Factor> factors,
                 std::size_t size, std::uint64_t* woken) {
  using Ends = BitFilter::Factor::Ends;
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
    const std::uint64_t* const planes = filter.planes.data() + first;
    Strip any_leaf{zeros, zeros, zeros, zeros};
    Strip any_clause = any_leaf;
    Strip clause{ones, ones, ones, ones};
    for (const BitFilter::Factor factor : factors) {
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
