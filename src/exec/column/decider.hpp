#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "exec/column/actions.hpp"

namespace fsm::detail {

/// Runs decision programs for many agents. Comparisons with constants are made for each agent from
/// its leaf's table, without a branch; other guards for all the agents that come to the same rule.
///
/// A `moves` array has an element for each lane of each agent.
class ColumnDecider {
 public:
  /// The longest list for `poll` and `settle`.
  static constexpr std::uint32_t batch_size = 256;

  ColumnDecider(CrowdState& crowd, SingleStepper& single, Wave& wave, ColumnActions& actions);

  // These go as far as comparisons do.

  void poll(Indices agents, Ticks clock, const Move** moves) noexcept;
  void settle(Indices agents, Ticks clock, const Move** moves) noexcept;
  /// `events` is by index; if it is null, all get `event`.
  void answer(Indices agents, Ticks clock, EventId event, const EventId* events,
              const Move** moves) noexcept;
  void look_up(std::uint32_t index, Ticks clock, Trigger trigger, const Move** moves) noexcept;

  /// Takes the moves of these members to the end of their decisions. None may be `search`.
  void follow_rules(Indices agents);
  /// For those that share a move, and have no other. Afterwards those that share the next are
  /// mostly side by side.
  void follow_rules(const Move& move, List agents, std::size_t lane);
  void reset() noexcept { groups_.reset(); }

 private:
  /// Decisions by leaf, which are taken for many agents at once.
  struct Table {
    Trigger::Kind trigger;
    const Decisions& decisions;
    std::vector<std::uint32_t> sources{};  ///< Empty if there are too many to read them all.
  };

  void prepare(Table& table);
  void decide(const Table& table, Indices agents, Ticks clock, const Move** moves) noexcept;
  void follow_from(const Move& move, List agents, std::size_t lane);
  void follow(const Rule* rule, List agents, std::size_t lane);
  // These two are as ColumnActions::test.
  [[nodiscard]] std::size_t test(const Rule& rule, List agents);
  [[nodiscard]] std::size_t test_once(const Edge& edge, List agents);
  template <class Visit>
  void read_source(Source source, Ticks clock, const Visit& visit) const;

  CrowdState& crowd_;
  const Programs& programs_;
  SingleStepper& single_;
  Wave& wave_;
  ColumnActions& actions_;
  MoveGroups groups_;
  Decisions immediates_;
  Table polling_{Trigger::Kind::polled, programs_.polled};
  Table settling_{Trigger::Kind::immediate, immediates_};
  std::vector<std::int64_t> keys_;  // Every source, for each agent of a batch.
  /// By member: twice the round in which a shared guard was asked, plus 1 if it was true.
  std::map<const Edge*, std::vector<std::uint64_t>> answers_;
  std::uint64_t round_ = 0;
};

}  // namespace fsm::detail
