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

struct Probes {
  Vector first_shift;
  Vector first_limit;
  Vector second_shift;
  Vector second_limit;
};

/// For a chart with no more nodes than a vector has lanes.
struct RegisterTable {
  explicit RegisterTable(const ProbeTable& table)
      : probes_{word(table, 0), word(table, 1), word(table, 2), word(table, 3)},
        inputs_(word(table, 4)) {}

  [[nodiscard]] HWY_INLINE Probes probes(const Node* leaves) const {
    const auto at = hn::IndicesFromVec(tag, load_widened(leaves));
    return {hn::TableLookupLanes(probes_.first_shift, at),
            hn::TableLookupLanes(probes_.first_limit, at),
            hn::TableLookupLanes(probes_.second_shift, at),
            hn::TableLookupLanes(probes_.second_limit, at)};
  }
  [[nodiscard]] HWY_INLINE Vector inputs(const Node* leaves) const {
    return hn::TableLookupLanes(inputs_, hn::IndicesFromVec(tag, load_widened(leaves)));
  }

 private:
  static Vector word(const ProbeTable& table, std::size_t i) {
    return hn::LoadU(tag, table.by_word.at(i).data());
  }

  Probes probes_;
  Vector inputs_;
};

/// Loads each agent's row and transposes, which is several times quicker than four gathers.
struct MemoryTable {
  explicit MemoryTable(const ProbeTable& table)
      : rows_(table.rows.data()), inputs_(table.inputs.data()) {}

  [[nodiscard]] HWY_INLINE Probes probes(const Node* leaves) const {
#if HWY_TARGET == HWY_SCALAR
    const ProbeTable::Row& row = rows_[*leaves];
    return {hn::Set(tag, row[0]), hn::Set(tag, row[1]), hn::Set(tag, row[2]), hn::Set(tag, row[3])};
#else
    const hn::Repartition<std::int64_t, Tag> wide;
    const Vector a = every_fourth(tag, leaves);
    const Vector b = every_fourth(tag, leaves + 1);
    const Vector c = every_fourth(tag, leaves + 2);
    const Vector d = every_fourth(tag, leaves + 3);
    const auto first_ab = hn::BitCast(wide, hn::InterleaveLower(tag, a, b));
    const auto first_cd = hn::BitCast(wide, hn::InterleaveLower(tag, c, d));
    const auto second_ab = hn::BitCast(wide, hn::InterleaveUpper(tag, a, b));
    const auto second_cd = hn::BitCast(wide, hn::InterleaveUpper(tag, c, d));
    return {hn::BitCast(tag, hn::InterleaveLower(wide, first_ab, first_cd)),
            hn::BitCast(tag, hn::InterleaveUpper(wide, first_ab, first_cd)),
            hn::BitCast(tag, hn::InterleaveLower(wide, second_ab, second_cd)),
            hn::BitCast(tag, hn::InterleaveUpper(wide, second_ab, second_cd))};
#endif
  }
  [[nodiscard]] HWY_INLINE Vector inputs(const Node* leaves) const {
    return hn::GatherIndex(tag, inputs_, load_widened(leaves));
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

  const ProbeTable::Row* rows_;
  const std::int32_t* inputs_;
};

/// For each agent, its key from the input that `wanted` names.
HWY_INLINE Vector select_keys(const std::int32_t* keys, const std::vector<std::int32_t>& inputs,
                              Vector wanted) {
  Vector selected = hn::Load(tag, keys + inputs.front() * Screen::block_size);
  for (std::size_t i = 1; i < inputs.size(); ++i) {
    selected = hn::IfThenElse(hn::Eq(wanted, hn::Set(tag, inputs[i])),
                              hn::Load(tag, keys + inputs[i] * Screen::block_size), selected);
  }
  return selected;
}

template <class Table, bool NeedsBoth, bool Selects>
void run_pass(const Screen& screen, const ScreenPass& pass, Batch range, std::uint64_t* woken) {
  const Table table(screen.tables[pass.table]);
  const std::int32_t* const keys = screen.keys.data();
  const std::int32_t* const first_keys = keys + pass.inputs[0].front() * Screen::block_size;
  const std::int32_t* const second_keys = keys + pass.inputs[1].front() * Screen::block_size;
  const Node* const leaves = pass.lane + range.first;

  for (std::size_t group = 0; group < group_count(range.size); ++group) {
    woken[group] |= ~group_bits([&](std::size_t offset) HWY_ATTR {
      const std::size_t i = group * group_size + offset;
      Vector first = hn::Load(tag, first_keys + i);
      Vector second = hn::Load(tag, second_keys + i);
      if constexpr (Selects) {
        const Vector inputs = table.inputs(leaves + i);
        first = select_keys(keys + i, pass.inputs[0], hn::And(inputs, hn::Set(tag, 0xFFFF)));
        second = select_keys(keys + i, pass.inputs[1], hn::ShiftRight<16>(inputs));
      }
      const Probes probes = table.probes(leaves + i);
      const Mask first_quiet = hn::Gt(hn::Add(first, probes.first_shift), probes.first_limit);
      const Mask second_quiet = hn::Gt(hn::Add(second, probes.second_shift), probes.second_limit);
      return NeedsBoth ? hn::Or(first_quiet, second_quiet) : hn::And(first_quiet, second_quiet);
    });
  }
}

template <class Table>
void run_pass_with(const Screen& screen, const ScreenPass& pass, Batch range,
                   std::uint64_t* woken) {
  const bool selects = pass.inputs[0].size() > 1 || pass.inputs[1].size() > 1;
  if (pass.needs_both) {
    (selects ? run_pass<Table, true, true> : run_pass<Table, true, false>)(screen, pass, range,
                                                                           woken);
  } else {
    (selects ? run_pass<Table, false, true> : run_pass<Table, false, false>)(screen, pass, range,
                                                                             woken);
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
    for (const ScreenPass& pass : screen.passes) {
      const bool fits =
          screen.tables[pass.table].rows.size() <= std::min(width, ProbeTable::register_nodes);
      (fits ? run_pass_with<RegisterTable> : run_pass_with<MemoryTable>)(screen, pass, block,
                                                                         woken.data());
    }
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
