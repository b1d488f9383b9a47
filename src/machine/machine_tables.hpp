// A chart's programs, arranged for the fast path of machines. All machines of a chart share them.
#pragma once

#include <fsm/event.hpp>

#include <atomic>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

struct MachineShape;

/// What a move involves, as bits. A machine has bits for what it must not pass over, so that one
/// test tells whether a move has anything to do with them.
namespace involves {
using Bits = std::uint32_t;
inline constexpr Bits more_than_jump = 1U << 31U;
inline constexpr Bits more_than_hop = 1U << 30U;
inline constexpr Bits ignoring = 1U << 29U;
inline constexpr Bits any_route = 1U << 28U;
/// Exiting or entering it. In a large chart, several states have each bit.
constexpr Bits state(StateId id) noexcept { return 1U << (static_cast<std::uint32_t>(id) % 28); }
}  // namespace involves

/// A slot of the chart's EventTable, with what a jump needs of its move at hand. The time of a jump
/// goes into its loads, so that is in two words.
class EventSlot {
 public:
  EventSlot() = default;
  EventSlot(const Move& taken, involves::Bits involved, std::uint32_t row) noexcept
      : move(&taken),
        involves(involved),
        first_(taken.jump.leaf | std::uint64_t{taken.jump.departed} << 16U |
               std::uint64_t{taken.jump.timers[0]} << 32U |
               std::uint64_t{taken.jump.timers[1]} << 48U),
        second_(row | std::uint64_t{taken.jump.previous_mask} << 32U |
                static_cast<std::uint64_t>(taken.outcome) << 48U) {}

  [[nodiscard]] Jump jump() const noexcept {
    const auto part = [](std::uint64_t word, unsigned place) {
      return static_cast<std::uint16_t>(word >> 16 * place);
    };
    return {part(first_, 0), part(first_, 1), part(second_, 2), {part(first_, 2), part(first_, 3)}};
  }
  [[nodiscard]] std::uint32_t next_row() const noexcept {
    return static_cast<std::uint32_t>(second_);
  }
  [[nodiscard]] Outcome outcome() const noexcept { return static_cast<Outcome>(second_ >> 48U); }

  const Move* move = nullptr;
  involves::Bits involves = 0;

 private:
  std::uint64_t first_ = 0;
  std::uint64_t second_ = 0;
};

/// Where a leaf's slots begin. It is in bytes, since each jump waits for the one before to tell it.
constexpr std::uint32_t row_of(Node leaf, std::uint32_t columns) noexcept {
  return leaf * columns * std::uint32_t{sizeof(EventSlot)};
}

/// A Rule of a polled decision, with what asking it needs at hand. The next one follows it.
struct PolledTest {
  enum class Kind : std::uint8_t { call, negated_call, expression, always, end };

  Kind kind = Kind::end;
  // These two are for the first of a list of calm tests.
  std::uint32_t row = 0;
  StateId leaf = StateId::none;

  ActionId guard = ActionId::none;
  Timer timer = no_timer;
  std::uint32_t skip_if_true = 0;  ///< Unless 0 it holds, and the one so far on comes next.
  Ticks delay = 0;
  const Rule* rule = nullptr;
  Change change;
};

/// What an update does in one leaf.
struct LeafUpdate {
  /// Where its polled decision leads, if no comparison has a say.
  const PolledTest* tests = nullptr;
  StateId state = StateId::none;
  /// It is the only leaf, and an update is no more than hooks and that decision.
  bool is_simple = false;
  /// Whether those tests are a list of calls, apart from those with a delay. `calm_tests` is then
  /// the place of that list.
  bool can_be_calm = false;
  std::uint16_t calm_tests = 0;
};

class MachineTables final : public Box {
 public:
  [[nodiscard]] static MachineTables& of(const CompiledChart& chart) {
    return chart.machine_tables.get<MachineTables>(chart);
  }
  explicit MachineTables(const CompiledChart& chart);
  ~MachineTables() override;

  /// For a bare move.
  [[nodiscard]] involves::Bits involved_in(const Move& move) const noexcept {
    return involved_[move.number];
  }
  /// For a move of the kind `rules` in a polled decision.
  [[nodiscard]] const PolledTest* tests_of(const Move& move) const noexcept {
    return &tests_[first_test_[move.number]];
  }
  [[nodiscard]] const PolledTest* tests_at(std::size_t place) const noexcept {
    return &tests_[place];
  }

  /// None if the chart does not name it, and for a few of those that a large one does.
  [[nodiscard]] EventId find_event(const PackedName& name) const noexcept {
    const NamedEvent& known = named_events_[hash_of(name)];
    const auto equals = [&](std::size_t i) { return known.name.words[i] == name.words[i]; };
    return equals(0) && equals(1) && equals(2) ? known.id : EventId::none;
  }
  /// The enum's key, then the event of each member or none. Safe from any thread.
  [[nodiscard]] const std::uint64_t* ids_of(const EnumNames& names) const;

  std::vector<EventSlot> slots;
  std::vector<LeafUpdate> leaves;  ///< By node.
  involves::Bits leaf_bits = 0;
  const MachineShape* shape = nullptr;  ///< If the chart is that of one.
  LazyBox calm_routes;                  ///< Made only for bindings that ask.

 private:
  struct NamedEvent {
    PackedName name;
    EventId id = EventId::none;
  };
  struct EnumIds {
    std::vector<std::uint64_t> words;
    EnumIds* next = nullptr;
  };

  [[nodiscard]] std::size_t hash_of(const PackedName& name) const noexcept {
    const std::uint64_t mixed =
        name.words[0] + std::rotl(name.words[1], 21) + std::rotl(name.words[2], 43);
    return static_cast<std::size_t>(mixed * multiplier_ >> name_shift_);
  }
  void list_tests(Node leaf);
  void list_calm_tests(LeafUpdate& leaf, std::size_t first);
  void list_event_names();

  const CompiledChart& chart_;
  std::vector<involves::Bits> involved_;   // By the number of the move.
  std::vector<std::uint32_t> first_test_;  // The same.
  std::vector<PolledTest> tests_;          // The first is an end.
  std::vector<NamedEvent> named_events_;
  std::uint64_t multiplier_ = 0x9E3779B97F4A7C15U;
  int name_shift_ = 0;
  mutable std::atomic<EnumIds*> enums_ = nullptr;
};

}  // namespace fsm::detail
