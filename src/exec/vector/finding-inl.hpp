// Lists of the agents that the range filter or the bit filter wakes, or that are in a state.

HWY_BEFORE_NAMESPACE();
namespace fsm::detail::HWY_NAMESPACE {
namespace {

using BlockBits = std::array<std::uint64_t, block_groups>;

/// For each byte, the positions of its set bits.
constexpr auto bit_positions = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    std::size_t count = 0;
    for (std::uint8_t bit = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) table[byte][count++] = bit;
    }
  }
  return table;
}();

/// Writes the index of each set bit. Both ways write more than they keep, so as not to branch on
/// it.
std::uint32_t* list_bits(const BlockBits& groups, Batch block, std::uint32_t* out) {
  constexpr std::size_t few_per_group = 3;
  std::size_t total = 0;
  for (std::size_t group = 0; group < group_count(block.size); ++group)
    total += hwy::PopCount(groups[group]);

  for (std::size_t group = 0; total > 0 && group < group_count(block.size); ++group) {
    const auto first = static_cast<std::uint32_t>(block.first + group * group_size);
    std::uint64_t bits = groups[group];
    if (total > few_per_group * block_groups) {
      const hn::CappedTag<std::uint32_t, 8> some;
      HWY_UNROLL(8)
      for (std::uint32_t shift = 0; shift < group_size; shift += 8) {
        const std::uint64_t byte = bits >> shift & 0xFF;
        for (std::size_t i = 0; i < 8; i += hn::MaxLanes(some)) {
          const auto positions =
              hn::LoadU(hn::Rebind<std::uint8_t, decltype(some)>(), &bit_positions[byte][i]);
          hn::StoreU(hn::Add(hn::PromoteTo(some, positions), hn::Set(some, first + shift)), some,
                     out + i);
        }
        out += hwy::PopCount(byte);
      }
      continue;
    }
    std::uint32_t* const end = out + hwy::PopCount(bits);
    do {
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < few_per_group; ++i) {
        *out++ = first +
                 static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero64(bits | 1ULL << 63));
        bits &= bits - 1;
      }
    } while (out < end);
    out = end;
  }
  return out;
}

/// `find(block, bits)` sets the bits of the agents to list.
template <class Find>
HWY_INLINE std::size_t list_by_block(Batch range, const std::uint64_t* only, std::uint32_t* found,
                                     const Find& find) {
  std::uint32_t* out = found;
  for (std::uint32_t done = 0; done < range.size; done += RangeFilter::block_size) {
    const Batch block = Batch::range(
        range.first + done, std::min<std::uint32_t>(RangeFilter::block_size, range.size - done));
    BlockBits bits{};
    find(block, bits);
    for (std::size_t group = 0; only != nullptr && group < group_count(block.size); ++group)
      bits[group] &= only[block.first / group_size + group];
    // The last group reaches beyond the range.
    if (const std::size_t rest = block.size % group_size)
      bits[block.size / group_size] &= (1ULL << rest) - 1;
    out = list_bits(bits, block, out);
  }
  return static_cast<std::size_t>(out - found);
}

HWY_INLINE void add_due(Alarms alarms, Batch block, BlockBits& woken) {
  for (std::size_t group = 0; alarms.due != nullptr && group < group_count(block.size); ++group) {
    woken[group] |= ~group_bits(tag, [&](std::size_t i) HWY_ATTR {
      return hn::Lt(
          load_elapsed(alarms.due + block.first + group * group_size + i, alarms.limit).upper,
          hn::Zero(tag));
    });
  }
}

std::size_t wake(const Wakers& wakers, Batch range, std::uint32_t* found) {
  const RangeFilter* const ranges = wakers.ranges;
  const bool has_ranges = ranges != nullptr && !ranges->lanes.empty();
  const auto probe = has_ranges ? quickest_for(*ranges) : nullptr;
  std::array<std::uint64_t, BitFilter::plane_words> joined;  // NOLINT(*-member-init)
  if (!wakers.factors.empty()) join_planes(*wakers.bits, wakers.factors, range.size, joined.data());
  return list_by_block(range, wakers.only, found, [&](Batch block, BlockBits& woken) HWY_ATTR {
    // A whole block, since a copy of varying length is slow. Nothing looks beyond the range.
    if (!wakers.factors.empty())
      std::memcpy(woken.data(), &joined[(block.first - range.first) / group_size], sizeof woken);
    if (has_ranges) {
      for (std::size_t i = 0; i < ranges->inputs.size(); ++i)
        make_keys(ranges->inputs[i], wakers.clock, block,
                  &ranges->keys[i * RangeFilter::block_size]);
      for (const ProbeLane& lane : ranges->lanes) probe(*ranges, lane, block, woken.data());
    }
    add_due(wakers.alarms, block, woken);
  });
}

std::size_t find_in(const Node* lane, Node low, Node end, Batch range, const std::uint64_t* only,
                    std::uint32_t* found) {
  return list_by_block(range, only, found, [&](Batch block, BlockBits& inside) HWY_ATTR {
    for (std::size_t group = 0; group < group_count(block.size); ++group)
      GroupValues<Node>(lane + block.first + group * group_size)
          .test_range(&inside[group], 0xFFFF, low, end - low);
  });
}

std::uint32_t count_in(const Node* lane, Node low, Node end, std::size_t size) {
  const hn::ScalableTag<Node> nodes;
  const auto width_of_range = hn::Set(nodes, static_cast<Node>(end - low));
  std::size_t count = 0;
  // The nodes beyond the last agent are root, which is in no range.
  for (std::size_t i = 0; i < size; i += hn::MaxLanes(nodes))
    count += hn::CountTrue(
        nodes, hn::Lt(hn::LoadU(nodes, lane + i) - hn::Set(nodes, low), width_of_range));
  return static_cast<std::uint32_t>(count);
}

void number_leaves(const Node* lane, std::size_t size, StateId* out) {
  for (std::size_t i = 0; i < size; ++i) out[i] = StateId{lane[i] - 1};
}

}  // namespace
}  // namespace fsm::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
