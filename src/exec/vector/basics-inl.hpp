// What the other files here share. kernels.cpp includes each of them once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace fsm::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<std::int32_t>;
using Vector = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr Tag tag;
constexpr std::size_t width = hn::MaxLanes(tag);
constexpr std::size_t block_groups = RangeFilter::block_size / group_size;

template <class Narrow>
HWY_INLINE Vector load_widened(const Narrow* values) {
  return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<Narrow, Tag>(), values));
}

/// For a walk along a column, at a group's values. The processor's own prefetching stops at the end
/// of each page. The address may be beyond the column, so it is worked out as a number.
template <class Value>
HWY_INLINE void prefetch_ahead(const Value* group) {
  constexpr std::size_t distance = 4096;
  for (std::size_t line = 0; line < sizeof(Value) * group_size; line += 64) {
    hwy::Prefetch(
        reinterpret_cast<const char*>(reinterpret_cast<std::uintptr_t>(group) + distance + line));
  }
}

struct Halves {
  Vector upper;
  Vector lower;
};

/// `width` 64-bit values, each put through `convert` first.
template <class Convert>
HWY_INLINE Halves load_halves(const void* values, const Convert& convert) {
  const hn::ScalableTag<std::int64_t> wide;
  const auto load = [&](std::size_t i) HWY_ATTR {
    return convert(wide, hn::LoadU(wide, static_cast<const std::int64_t*>(values) + i));
  };
#if HWY_TARGET == HWY_SCALAR
  const std::int64_t value = hn::GetLane(load(0));
  return {hn::Set(tag, static_cast<std::int32_t>(value >> 32)),
          hn::Set(tag, static_cast<std::int32_t>(value))};
#else
  const Vector first = hn::BitCast(tag, load(0));
  const Vector second = hn::BitCast(tag, load(width / 2));
  return {hn::ConcatOdd(tag, second, first), hn::ConcatEven(tag, second, first)};
#endif
}

HWY_INLINE Halves load_elapsed(const Ticks* moments, Ticks clock) {
  return load_halves(moments, [&](auto wide, auto since)
                                  HWY_ATTR { return hn::Sub(hn::Set(wide, clock), since); });
}

/// Calls `visit` with the tag for doubles and, for each operand, a function that gives its vector
/// at a position. At least one of them has a number for each agent.
template <class Visit>
HWY_INLINE void with_operands(Values a, Values b, const Visit& visit) {
  const hn::ScalableTag<double> wide;
  const auto each = [=](const double* values) HWY_ATTR {
    return [=](std::size_t i) HWY_ATTR { return hn::LoadU(wide, values + i); };
  };
  const auto all = [=](double value) HWY_ATTR {
    return [=](std::size_t) HWY_ATTR { return hn::Set(wide, value); };
  };
  if (a.each == nullptr) return visit(wide, all(a.all), each(b.each));
  if (b.each == nullptr) return visit(wide, each(a.each), all(b.all));
  visit(wide, each(a.each), each(b.each));
}

/// The bits of `test(i)` for a group's vectors.
template <class Lanes, class Test>
HWY_INLINE std::uint64_t group_bits(Lanes lanes, const Test& test) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t all = 0;
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < group_size; i += hn::MaxLanes(Lanes())) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(lanes, test(i), reinterpret_cast<std::uint8_t*>(&bits));
    all |= bits << i;
  }
  return all;
}

}  // namespace
}  // namespace fsm::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
