// The operators of expressions, applied to arrays. Most are plain loops over the functions that
// the step uses, which the compiler vectorises.

HWY_BEFORE_NAMESPACE();
namespace fsm::detail::HWY_NAMESPACE {
namespace {

/// Calls `visit(position, element)` for the batch's elements of a column.
template <class Element, class Visit>
HWY_INLINE void each_element(Element* column, Batch batch, const Visit& visit) {
  const std::size_t size = batch.size;
  if (batch.list == nullptr) {
    Element* const elements = column + batch.first;
    // Asked for a group at a time, the memory arrives while the arithmetic goes on.
    std::size_t first = 0;
    for (; first + group_size <= size; first += group_size) {
      prefetch_ahead(elements + first);
      for (std::size_t i = 0; i < group_size; ++i) visit(first + i, elements[first + i]);
    }
    for (; first < size; ++first) visit(first, elements[first]);
  } else {
    for (std::size_t i = 0; i < size; ++i) visit(i, column[batch.list[i]]);
  }
}

void load_values(const VariableColumn& column, Batch batch, double* out) {
  column.visit([=](const auto* values) HWY_ATTR {
    each_element(values, batch, [=](std::size_t i, auto value) HWY_ATTR {
      out[i] = VariableColumn::as_number(value);
    });
  });
}

void look_up_values(const TableUse& use, const VariableColumn& keys, Batch batch, double* out) {
  const Table& table = *use.table;
  keys.visit([&]<class Key>(const Key* column) HWY_ATTR {
    if constexpr (std::is_same_v<Key, std::int32_t>) {
      // Table::at, with nothing that writing `out` would make it read again.
      const auto first = static_cast<std::uint32_t>(table.first);
      const auto last = static_cast<std::uint32_t>(table.cells.size() - 1);
      each_element(column, batch, [=, cells = table.cells.data()](std::size_t i, Key key) HWY_ATTR {
        out[i] = cells[std::min(static_cast<std::uint32_t>(key) - first, last)];
      });
    } else {
      each_element(column, batch, [&](std::size_t i, Key key) HWY_ATTR {
        out[i] = table.at(VariableColumn::as_number(key));
      });
    }
  });
  for (std::size_t i = 0; use.is_rounded && i < batch.size; ++i)
    out[i] = static_cast<float>(out[i]);
}

void store_values(const VariableColumn& column, Batch batch, Values values) {
  column.visit([=]<class Value>(Value* elements) HWY_ATTR {
    const auto narrow = [](double value) HWY_ATTR {
      return sizeof(Value) == 1 ? static_cast<Value>(truthy(value)) : static_cast<Value>(value);
    };
    if (const double* each = values.each) {
      each_element(elements, batch,
                   [=](std::size_t i, Value& element) HWY_ATTR { element = narrow(each[i]); });
    } else {
      each_element(elements, batch,
                   [all = narrow(values.all)](std::size_t, Value& element)
                       HWY_ATTR { element = all; });
    }
  });
}

void draw_values(std::uint64_t* HWY_RESTRICT streams, std::size_t size, double* HWY_RESTRICT out) {
  for (std::size_t i = 0; i < size; ++i) out[i] = draw(streams[i]);
}

void foresee_values(const std::uint64_t* HWY_RESTRICT streams, std::uint32_t earlier, Batch batch,
                    double* HWY_RESTRICT out) {
  if (batch.list == nullptr) {
    return each_element(streams, batch, [=](std::size_t i, std::uint64_t stream) HWY_ATTR {
      stream = skipped(stream, earlier);
      out[i] = draw(stream);
    });
  }
  // Gathered first, so that the drawing is vectorised.
  std::array<std::uint64_t, Batch::max_size> copies;  // NOLINT(*-member-init)
  for (std::size_t i = 0; i < batch.size; ++i) copies[i] = skipped(streams[batch.list[i]], earlier);
  draw_values(copies.data(), batch.size, out);
}

void skip_draws(std::uint64_t* streams, const Node* leaves, std::span<const DrawingLeaves> runs,
                Batch range) {
  const hn::ScalableTag<Node> nodes;
  constexpr std::size_t step = hn::MaxLanes(nodes);
  for (std::size_t first = range.first, end = first + range.size; first < end;
       first += group_size) {
    prefetch_ahead(streams + first);
    std::array<Node, group_size> draws;  // NOLINT(*-member-init)
    for (std::size_t i = 0; i < group_size; i += step) {
      const auto leaf = hn::LoadU(nodes, leaves + first + i);
      auto count = hn::Zero(nodes);
      for (const DrawingLeaves& run : runs) {
        const auto is_in = hn::Lt(leaf - hn::Set(nodes, run.first), hn::Set(nodes, run.size));
        count = hn::IfThenElse(is_in, hn::Set(nodes, run.draws), count);
      }
      hn::StoreU(count, nodes, &draws[i]);
    }
    for (std::size_t i = 0; i < group_size; ++i)
      streams[first + i] = skipped(streams[first + i], draws[i]);
  }
}

void load_times(const Ticks* moments, Ticks clock, Batch batch, double* out) {
  // Few processors can convert 64-bit integers in vectors, but any can in two exact halves.
  each_element(moments, batch, [=](std::size_t i, Ticks moment) HWY_ATTR {
    const std::uint64_t biased = static_cast<std::uint64_t>(elapsed(moment, clock)) ^ 1ULL << 63U;
    const double upper =
        std::bit_cast<double>(biased >> 32U | std::bit_cast<std::uint64_t>(0x1p84));
    const double lower =
        std::bit_cast<double>((biased & 0xFFFFFFFFU) | std::bit_cast<std::uint64_t>(0x1p52));
    out[i] = (upper - (0x1p84 + 0x1p63 + 0x1p52)) + lower;
  });
  for (std::size_t i = 0; i < batch.size; ++i) out[i] /= ticks_per_second;
}

Ticks measure_frames(const double* HWY_RESTRICT dts, std::size_t size,
                     Ticks* HWY_RESTRICT lengths) {
  Ticks longest = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const double dt = dts[i];
    const Ticks length = short_frame_length(dt);
    lengths[i] = length;
    // GCC does not vectorise this as a condition.
    const Ticks is_short = -static_cast<Ticks>(dt >= 0) & -static_cast<Ticks>(dt < short_duration);
    longest = std::max(longest, (length & is_short) | (never & ~is_short));
  }
  return longest;
}

void hold_back_moments(Ticks* HWY_RESTRICT moments, const Ticks* HWY_RESTRICT lengths, Ticks frame,
                       Batch range) {
  each_element(moments, range,
               [=, own = lengths + range.first](std::size_t i, Ticks& moment)
                   HWY_ATTR { moment = postponed(moment, frame - own[i]); });
}

bool are_storable(VariableType type, Values values, std::size_t size) {
  bool are_all = true;
  for (std::size_t i = 0; i < size; ++i)
    are_all &= type == VariableType::int32 ? stored_as(type, values[i]).has_value()
                                           : !std::isnan(values[i]);
  return are_all;
}

void level_values(const double* a, const double* b, Values tolerance, std::size_t size,
                  double* out) {
  if (tolerance.each == nullptr) {
    for (std::size_t i = 0; i < size; ++i) out[i] = leveled(a[i], b[i], tolerance.all);
  } else {
    for (std::size_t i = 0; i < size; ++i) out[i] = leveled(a[i], b[i], tolerance.each[i]);
  }
}

/// Calls `visit` with `op` as a constant. It is in [First, Last].
template <Op First, Op Last, class Visit>
HWY_INLINE void with_constant(Op op, const Visit& visit) {
  if constexpr (First == Last) {
    visit(std::integral_constant<Op, First>());
  } else if (op == First) {
    visit(std::integral_constant<Op, First>());
  } else {
    with_constant<static_cast<Op>(static_cast<int>(First) + 1), Last>(op, visit);
  }
}

/// A loop for each way in which an operand can be the same for all would triple the code.
HWY_NOINLINE void apply_other(Op op, Values a, Values b, std::size_t size, double* out) {
  std::array<double, Batch::max_size> same;  // NOLINT(*-member-init)
  if (a.each == nullptr || b.each == nullptr)
    std::fill_n(same.begin(), size, a.each == nullptr ? a.all : b.all);
  const double* const left = a.each != nullptr ? a.each : same.data();
  const double* const right = b.each != nullptr ? b.each : same.data();
  with_constant<Op::remainder, Op::not_equal>(op, [=](auto known) HWY_ATTR {
    for (std::size_t i = 0; i < size; ++i) out[i] = apply(known.value, left[i], right[i]);
  });
}

/// For the operators that are one instruction, for which the loop itself would cost as much.
template <class Operate>
HWY_INLINE void operate_on_vectors(const Operate& operate, Values a, Values b, std::size_t size,
                                   double* out) {
  with_operands(a, b, [&](auto wide, const auto& left, const auto& right) HWY_ATTR {
    constexpr std::size_t step = hn::MaxLanes(decltype(wide)());
    for (std::size_t first = 0; first < size; first += 4 * step) {
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < 4 * step; i += step)
        hn::StoreU(operate(left(first + i), right(first + i)), wide, out + first + i);
    }
  });
}

void apply_unary(Op op, const double* x, std::size_t size, double* out) {
  if (op == Op::abs)
    return operate_on_vectors([](auto each, auto) HWY_ATTR { return hn::Abs(each); }, {x}, {}, size,
                              out);
  if (op >= Op::exp) return apply_elementary(op, x, x, size, out);
  with_constant<Op::negate, Op::sqrt>(op, [=](auto known) HWY_ATTR {
    for (std::size_t i = 0; i < size; ++i) out[i] = apply(known.value, x[i]);
  });
}

void apply_binary(Op op, Values a, Values b, std::size_t size, double* out) {
  switch (op) {
    case Op::add:
      return operate_on_vectors([](auto x, auto y) HWY_ATTR { return x + y; }, a, b, size, out);
    case Op::subtract:
      return operate_on_vectors([](auto x, auto y) HWY_ATTR { return x - y; }, a, b, size, out);
    case Op::multiply:
      if (a.each == b.each)
        return operate_on_vectors([](auto x, auto) HWY_ATTR { return x * x; }, a, {}, size, out);
      return operate_on_vectors([](auto x, auto y) HWY_ATTR { return x * y; }, a, b, size, out);
    case Op::divide:
      return operate_on_vectors([](auto x, auto y) HWY_ATTR { return x / y; }, a, b, size, out);
    case Op::pow:
      if (b.each == nullptr && is_whole(b.all)) return apply_whole_power(a.each, b.all, size, out);
      return apply_power(a, b, size, out);
    case Op::atan2: return apply_elementary_pairs(op, a, b, size, out);
    default: return apply_other(op, a, b, size, out);
  }
}

void choose_values(const double* condition, const double* if_true, const double* if_false,
                   std::size_t size, double* out) {
  for (std::size_t i = 0; i < size; ++i) {
    const double yes = if_true[i];
    const double no = if_false[i];
    out[i] = truthy(condition[i]) ? yes : no;
  }
}

}  // namespace
}  // namespace fsm::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
