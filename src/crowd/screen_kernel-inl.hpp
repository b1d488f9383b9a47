// The screen in vector instructions. kernels.cpp includes this once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace fsm::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<std::int32_t>;
using Vector = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr Tag tag;
constexpr std::size_t width = hn::MaxLanes(tag);
constexpr std::size_t block_groups = Screen::block_size / group_size;

template <class Narrow>
HWY_INLINE Vector load_widened(const Narrow* values) {
  return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<Narrow, Tag>(), values));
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

/// ordered_bits, for a vector.
HWY_INLINE Vector order(Vector bits) {
  const Vector sign = hn::BroadcastSignBit(bits);
  return hn::Sub(
      hn::Xor(hn::And(bits, hn::Set(tag, std::numeric_limits<std::int32_t>::max())), sign), sign);
}

template <class Value, class ToKeys>
HWY_INLINE void convert(const ScreenInput& input, Batch range, std::int32_t* keys,
                        const ToKeys& to_keys) {
  const Value* values = static_cast<const Value*>(input.values) +
                        (input.is_per_chunk ? range.first % chunk_size : range.first);
  const std::size_t whole = range.size / group_size * group_size;
  for (std::size_t group = 0; group < whole; group += group_size) {
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < group_size; i += width)
      hn::Store(to_keys(values + group + i), tag, keys + group + i);
  }
  if (whole == range.size) return;
  // A host's column ends with the last agent.
  std::array<Value, group_size> rest{};
  std::copy(values + whole, values + range.size, rest.begin());
  for (std::size_t i = 0; i < group_size; i += width)
    hn::Store(to_keys(&rest[i]), tag, keys + whole + i);
}

void make_keys(const ScreenInput& input, Ticks clock, Batch range, std::int32_t* keys) {
  using Kind = ScreenInput::Kind;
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
        constexpr int shift = ScreenInput::timer_shift;
        const Halves elapsed = load_elapsed(values, clock);
        const Vector upper = hn::Clamp(elapsed.upper, hn::Set(tag, -1),
                                       hn::Set(tag, ScreenInput::late_key >> (32 - shift)));
        const auto lower =
            hn::ShiftRight<shift>(hn::BitCast(hn::RebindToUnsigned<Tag>(), elapsed.lower));
        return hn::Or(hn::ShiftLeft<32 - shift>(upper), hn::BitCast(tag, lower));
      });
    case Kind::lane:
      return convert<Node>(input, range, keys,
                           [](const Node* values) HWY_ATTR { return load_widened(values); });
  }
}

/// The bits of `test(i)` for a group's vectors.
template <class Test>
HWY_INLINE std::uint64_t group_bits(const Test& test) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t all = 0;
  HWY_UNROLL(16)
  for (std::size_t i = 0; i < group_size; i += width) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, test(i), reinterpret_cast<std::uint8_t*>(&bits));
    all |= bits << i;
  }
  return all;
}

/// A NodeTable's words for a vector of agents.
struct Words {
  Vector first;
  Vector second;
  Vector third;
  Vector fourth;
};

/// For a chart whose nodes are no more than the lanes of one vector, or of two.
template <std::size_t Vectors>
class RegisterTable {
 public:
  explicit RegisterTable(const NodeTable& table)
      : lower_(words_from(table, 0)), upper_(words_from(table, (Vectors - 1) * width)) {}

  [[nodiscard]] HWY_INLINE Words look_up(const Node* leaves) const {
    const Vector nodes = load_widened(leaves);
    const Vector last_lane = hn::Set(tag, static_cast<std::int32_t>(width - 1));
    const auto at = hn::IndicesFromVec(tag, Vectors == 1 ? nodes : hn::And(nodes, last_lane));
    const Mask is_upper = hn::Gt(nodes, last_lane);
    const auto pick = [&](Vector lower, Vector upper) HWY_ATTR {
      const Vector low = hn::TableLookupLanes(lower, at);
      return Vectors == 1 ? low : hn::IfThenElse(is_upper, hn::TableLookupLanes(upper, at), low);
    };
    return {pick(lower_.first, upper_.first), pick(lower_.second, upper_.second),
            pick(lower_.third, upper_.third), pick(lower_.fourth, upper_.fourth)};
  }

 private:
  static Words words_from(const NodeTable& table, std::size_t node) {
    const auto word = [&](std::size_t i)
                          HWY_ATTR { return hn::LoadU(tag, &table.by_word[i][node]); };
    return {word(0), word(1), word(2), word(3)};
  }

  Words lower_;
  Words upper_;
};

/// Loads each agent's row and transposes, which is several times quicker than four gathers.
class MemoryTable {
 public:
  explicit MemoryTable(const NodeTable& table) : rows_(table.rows.data()) {}

  [[nodiscard]] HWY_INLINE Words look_up(const Node* leaves) const {
#if HWY_TARGET == HWY_SCALAR
    const NodeTable::Row& row = rows_[*leaves];
    return {hn::Set(tag, row[0]), hn::Set(tag, row[1]), hn::Set(tag, row[2]), hn::Set(tag, row[3])};
#else
    const hn::Repartition<std::int64_t, Tag> wide;
    const Vector a = every_fourth(tag, leaves);
    const Vector b = every_fourth(tag, leaves + 1);
    const Vector c = every_fourth(tag, leaves + 2);
    const Vector d = every_fourth(tag, leaves + 3);
    const auto lower_ab = hn::BitCast(wide, hn::InterleaveLower(tag, a, b));
    const auto lower_cd = hn::BitCast(wide, hn::InterleaveLower(tag, c, d));
    const auto upper_ab = hn::BitCast(wide, hn::InterleaveUpper(tag, a, b));
    const auto upper_cd = hn::BitCast(wide, hn::InterleaveUpper(tag, c, d));
    return {hn::BitCast(tag, hn::InterleaveLower(wide, lower_ab, lower_cd)),
            hn::BitCast(tag, hn::InterleaveUpper(wide, lower_ab, lower_cd)),
            hn::BitCast(tag, hn::InterleaveLower(wide, upper_ab, upper_cd)),
            hn::BitCast(tag, hn::InterleaveUpper(wide, upper_ab, upper_cd))};
#endif
  }

 private:
#if HWY_TARGET != HWY_SCALAR
  template <class Part>
  HWY_INLINE hn::Vec<Part> every_fourth(Part part, const Node* leaves) const {
    if constexpr (hn::MaxLanes(Part()) == 4) {
      return hn::Load(part, rows_[*leaves].data());
    } else {
      const hn::Half<Part> half;
      return hn::Combine(part, every_fourth(half, leaves + hn::MaxLanes(half)),
                         every_fourth(half, leaves));
    }
  }
#endif

  const NodeTable::Row* rows_;
};

struct KeyPair {
  Vector first;
  Vector second;
};

/// For each agent, its keys from the inputs in the two lowest bytes of `wanted`.
HWY_INLINE KeyPair select_keys(const std::int32_t* keys, std::size_t inputs, Vector wanted) {
  const auto has = [&](std::int32_t bit)
                       HWY_ATTR { return hn::TestBit(wanted, hn::Set(tag, bit)); };
  const Mask first_odd = has(1);
  const Mask first_upper = has(2);
  const Mask second_odd = has(1 << 8);
  const Mask second_upper = has(2 << 8);
  const auto among_four = [&](const std::int32_t* four) HWY_ATTR {
    const Vector a = hn::Load(tag, four);
    const Vector b = hn::Load(tag, four + Screen::block_size);
    const Vector c = hn::Load(tag, four + 2 * Screen::block_size);
    const Vector d = hn::Load(tag, four + 3 * Screen::block_size);
    return KeyPair{hn::IfThenElse(first_upper, hn::IfThenElse(first_odd, d, c),
                                  hn::IfThenElse(first_odd, b, a)),
                   hn::IfThenElse(second_upper, hn::IfThenElse(second_odd, d, c),
                                  hn::IfThenElse(second_odd, b, a))};
  };

  KeyPair selected = among_four(keys);
  const Vector byte = hn::Set(tag, 0xFF);
  const Vector first = hn::And(wanted, byte);
  const Vector second = hn::And(hn::ShiftRight<8>(wanted), byte);
  Vector passed = hn::Set(tag, 3);
  for (std::size_t input = 4; input < inputs; input += 4) {
    const KeyPair later = among_four(keys + input * Screen::block_size);
    selected = {hn::IfThenElse(hn::Gt(first, passed), later.first, selected.first),
                hn::IfThenElse(hn::Gt(second, passed), later.second, selected.second)};
    passed = hn::Add(passed, hn::Set(tag, 4));
  }
  return selected;
}

using Join = ScreenPass::Join;

template <class Table, Join How, bool Selects>
void run_pass(const Screen& screen, const ScreenLane& lane, std::size_t position, Batch block,
              std::uint64_t* woken) {
  const Table table(screen.tables[position]);
  const std::int32_t* const keys = screen.keys.data();
  const std::size_t inputs = screen.inputs.size();
  const std::int32_t* const first_keys =
      keys + lane.passes[position].inputs[0] * Screen::block_size;
  const std::int32_t* const second_keys =
      keys + lane.passes[position].inputs[1] * Screen::block_size;
  const std::int32_t* const selectors =
      Selects ? &screen.selected[position / 2 * Screen::block_size] : nullptr;
  const int selector_shift = position % 2 == 0 ? 0 : 16;
  const Node* const leaves = lane.leaves + block.first;

  for (std::size_t group = 0; group < group_count(block.size); ++group) {
    woken[group] |= ~group_bits([&](std::size_t offset) HWY_ATTR {
      const std::size_t i = group * group_size + offset;
      const KeyPair pair =
          Selects ? select_keys(keys + i, inputs,
                                hn::ShiftRightSame(hn::Load(tag, selectors + i), selector_shift))
                  : KeyPair{hn::Load(tag, first_keys + i), hn::Load(tag, second_keys + i)};
      const Words probes = table.look_up(leaves + i);
      const Mask first_quiet = hn::Gt(hn::Add(pair.first, probes.first), probes.second);
      const Mask second_quiet = hn::Gt(hn::Add(pair.second, probes.third), probes.fourth);
      if (How == Join::first) return first_quiet;
      return How == Join::both ? hn::Or(first_quiet, second_quiet)
                               : hn::And(first_quiet, second_quiet);
    });
  }
}

template <class Table>
void screen_lane(const Screen& screen, const ScreenLane& lane, Batch block, std::uint64_t* woken) {
  if (lane.selects) {
    const Table table(screen.selectors);
    std::int32_t* const out = screen.selected.data();
    for (std::size_t i = 0; i < group_count(block.size) * group_size; i += width) {
      const Words words = table.look_up(lane.leaves + block.first + i);
      hn::Store(words.first, tag, out + i);
      hn::Store(words.second, tag, out + Screen::block_size + i);
      if (lane.passes.size() <= 4) continue;
      hn::Store(words.third, tag, out + 2 * Screen::block_size + i);
      hn::Store(words.fourth, tag, out + 3 * Screen::block_size + i);
    }
  }
  for (std::size_t position = 0; position < lane.passes.size(); ++position) {
    const ScreenPass& pass = lane.passes[position];
    constexpr std::array fixed{run_pass<Table, Join::either, false>,
                               run_pass<Table, Join::both, false>,
                               run_pass<Table, Join::first, false>};
    // Beside selecting, a second probe that is always quiet costs little.
    constexpr std::array selecting{run_pass<Table, Join::either, true>,
                                   run_pass<Table, Join::both, true>,
                                   run_pass<Table, Join::either, true>};
    (pass.selects ? selecting : fixed)[static_cast<std::size_t>(pass.join)](screen, lane, position,
                                                                            block, woken);
  }
}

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
HWY_INLINE std::uint32_t* list_bits(const BlockBits& groups, Batch block, std::uint32_t* out) {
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
HWY_INLINE std::size_t list_by_block(Batch range, std::uint32_t* found, const Find& find) {
  std::uint32_t* out = found;
  for (std::uint32_t done = 0; done < range.size; done += Screen::block_size) {
    const Batch block = Batch::range(
        range.first + done, std::min<std::uint32_t>(Screen::block_size, range.size - done));
    BlockBits bits{};
    find(block, bits);
    out = list_bits(bits, block, out);
  }
  return static_cast<std::size_t>(out - found);
}

std::size_t wake(const Screen& screen, const Ticks* alarms, Ticks clock, Batch range,
                 std::uint32_t* found) {
  return list_by_block(range, found, [&](Batch block, BlockBits& woken) HWY_ATTR {
    for (std::size_t i = 0; i < screen.inputs.size(); ++i) {
      make_keys(screen.inputs[i], clock, block, &screen.keys[i * Screen::block_size]);
    }
    static_assert(2 * width <= NodeTable::register_nodes);
    const std::size_t nodes = screen.selectors.rows.size();
    auto screen_with = screen_lane<MemoryTable>;
    // With narrow vectors, too few charts would fit to be worth the code.
    if constexpr (width >= 8) {
      if (nodes <= 2 * width)
        screen_with =
            nodes <= width ? screen_lane<RegisterTable<1>> : screen_lane<RegisterTable<2>>;
    }
    for (const ScreenLane& lane : screen.lanes) screen_with(screen, lane, block, woken.data());
    for (std::size_t group = 0; alarms != nullptr && group < group_count(block.size); ++group) {
      woken[group] |= ~group_bits([&](std::size_t i) HWY_ATTR {
        return hn::Lt(load_elapsed(alarms + block.first + group * group_size + i, clock).upper,
                      hn::Zero(tag));
      });
    }
  });
}

std::size_t find_in(const Node* lane, Node low, Node end, Batch range, std::uint32_t* found) {
  return list_by_block(range, found, [&](Batch block, BlockBits& inside) HWY_ATTR {
    for (std::size_t group = 0; group < group_count(block.size); ++group) {
      inside[group] = group_bits([&](std::size_t i) HWY_ATTR {
        const Vector nodes = load_widened(lane + block.first + group * group_size + i);
        return hn::AndNot(hn::Lt(nodes, hn::Set(tag, low)), hn::Lt(nodes, hn::Set(tag, end)));
      });
    }
    // The last group reaches beyond the range.
    if (const std::size_t rest = block.size % group_size)
      inside[block.size / group_size] &= (1ULL << rest) - 1;
  });
}

}  // namespace
}  // namespace fsm::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
