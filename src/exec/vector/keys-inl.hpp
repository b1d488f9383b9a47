// The range filter's inputs as 32-bit keys.

HWY_BEFORE_NAMESPACE();
namespace fsm::detail::HWY_NAMESPACE {
namespace {

/// ordered_bits, for a vector.
HWY_INLINE Vector order(Vector bits) {
  const Vector sign = hn::BroadcastSignBit(bits);
  return hn::Sub(
      hn::Xor(hn::And(bits, hn::Set(tag, std::numeric_limits<std::int32_t>::max())), sign), sign);
}

template <class Value, class ToKeys>
HWY_INLINE void convert(const ProbeInput& input, Batch range, std::int32_t* keys,
                        const ToKeys& to_keys) {
  if (input.is_shared) {
    const Vector same = to_keys(static_cast<const Value*>(input.values));
    for (std::size_t i = 0; i < group_count(range.size) * group_size; i += width)
      hn::Store(same, tag, keys + i);
    return;
  }
  const Value* values = static_cast<const Value*>(input.values) + range.first;
  const std::size_t whole = input.is_hosted ? range.size / group_size * group_size : range.size;
  for (std::size_t group = 0; group < whole; group += group_size) {
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < group_size; i += width)
      hn::Store(to_keys(values + group + i), tag, keys + group + i);
  }
  if (whole == range.size) return;

  std::array<Value, group_size> rest{};
  std::copy(values + whole, values + range.size, rest.begin());
  for (std::size_t i = 0; i < group_size; i += width)
    hn::Store(to_keys(&rest[i]), tag, keys + whole + i);
}

void make_keys(const ProbeInput& input, Ticks clock, Batch range, std::int32_t* keys) {
  using Kind = ProbeInput::Kind;
  const Vector one = hn::Set(tag, 1);
  switch (input.kind) {
    case Kind::number:
      return convert<double>(input, range, keys, [&](const double* values) HWY_ATTR {
        const Halves bits = load_halves(values, [](auto, auto same) HWY_ATTR { return same; });
        return order(
            hn::Or(bits.upper, hn::IfThenZeroElse(hn::Eq(bits.lower, hn::Zero(tag)), one)));
      });
    case Kind::boolean:
      return convert<std::uint8_t>(input, range, keys, [&](const std::uint8_t* values) HWY_ATTR {
        return hn::Min(load_widened(values), one);
      });
    case Kind::float32:
      return convert<float>(input, range, keys, [](const float* values) HWY_ATTR {
        return order(hn::BitCast(tag, hn::LoadU(hn::Rebind<float, Tag>(), values)));
      });
    case Kind::int32:
      return convert<std::int32_t>(input, range, keys, [](const std::int32_t* values) HWY_ATTR {
        return hn::Max(hn::LoadU(tag, values),
                       hn::Set(tag, -std::numeric_limits<std::int32_t>::max()));
      });
    case Kind::timer:
      return convert<Ticks>(input, range, keys, [&](const Ticks* values) HWY_ATTR {
        constexpr int shift = ProbeInput::timer_shift;
        const Halves elapsed = load_elapsed(values, clock);
        const Vector upper = hn::Clamp(elapsed.upper, hn::Set(tag, -1),
                                       hn::Set(tag, ProbeInput::late_key >> (32 - shift)));
        const auto lower =
            hn::ShiftRight<shift>(hn::BitCast(hn::RebindToUnsigned<Tag>(), elapsed.lower));
        return hn::Or(hn::ShiftLeft<32 - shift>(upper), hn::BitCast(tag, lower));
      });
    case Kind::lane:
      return convert<Node>(input, range, keys,
                           [](const Node* values) HWY_ATTR { return load_widened(values); });
  }
}

}  // namespace
}  // namespace fsm::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
