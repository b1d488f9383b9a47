// What the compiler has worked out for each leaf and trigger. The executors follow these programs
// and know no rule of selection: a decision leads to a move, and a move's route says what to exit,
// run and enter.
#pragma once

#include <fsm/event.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "chart/comparisons.hpp"
#include "chart/graph.hpp"

namespace fsm::detail {

struct Rule;

/// All that a move does to an agent if it runs nothing. Applying it takes no branch.
struct Jump {
  Node leaf = root;                       ///< Where the lane ends up.
  Node departed = root;                   ///< The new `previous`, unless root.
  Node previous_mask = 0xFFFF;            ///< 0 unless `departed` is root.
  std::array<std::uint16_t, 2> timers{};  ///< To restart; the spare timer fills what is left.

  /// `restart(timers)` notes the moment of entry.
  template <class Restart>
  void apply(Node& lane, Node& previous, const Restart& restart) const noexcept {
    previous = static_cast<Node>((previous & previous_mask) | departed);
    lane = leaf;
    restart(timers);
  }
};

/// What a crowd runs after a jump. Moves that run the same have the same list.
struct ActionList {
  /// A routine of a state, or else the delay of an edge to draw.
  struct Step {
    const Routine* routine = nullptr;
    Node state = root;
    const Edge* delayed = nullptr;

    friend auto operator<=>(const Step&, const Step&) = default;
  };

  std::vector<Step> steps;
  bool is_settled = false;   ///< As for a Move.
  std::uint32_t number = 0;  ///< Its place in Programs::action_lists.
};

/// One instruction of a decision, for one leaf.
struct Move {
  enum class Kind : std::uint8_t {
    // These end the decision.
    stay,
    route,
    edge,  ///< Takes `route.edge`, whose route depends on regions, histories or pushes.
    wait,  ///< `route.edge` begins to wait.
    // These lead to another instruction.
    recall,   ///< To one of `variants`, by the node in a history record.
    compare,  ///< Through Programs::guarded.
    rules,    ///< Through `rule` and those after it.
    search,   ///< There is no program, perhaps because of `route.edge`; the chart is searched.
  };

  Kind kind = Kind::search;
  Outcome outcome = Outcome::ignored;
  /// If no immediate transition was enabled before it, none is afterwards.
  bool is_settled = false;
  /// It only takes one lane along its route, or stays: the chart runs nothing before or after it.
  bool is_bare = false;
  bool is_jump = false;  ///< Bare, and `jump` is all that changes.
  /// It would be bare, or stay where it is, but that its edge's action is one call of the host.
  bool only_calls = false;
  /// `jump` and then `actions` are all that happens to a settled agent that keeps only the timers
  /// that the chart reads.
  bool is_crowd_jump = false;
  bool enters = false;    ///< Its route has entries.
  bool is_hop = false;    ///< A jump that leaves only `from` and enters only `to`.
  bool finishes = false;  ///< It enters a final state at the top level.
  bool is_timed = false;  ///< Its edge was due `delay` after the moment in `due_timer`.

  Jump jump{};
  std::uint16_t due_timer = 0;
  std::uint16_t lane = 0;    ///< Of the jump.
  std::uint32_t number = 0;  ///< Its place in Programs::moves.
  StateId from = StateId::none;
  StateId to = StateId::none;
  Ticks delay = 0;
  /// A copy of Programs::ignored_events for the leaf where it ends, which saves the next event a
  /// dependent load.
  std::uint64_t next_ignored = 0;
  const ActionList* actions = nullptr;  ///< Of a crowd's jump.
  Route route{};

  /// For `compare` the decision, and for `recall` the record's place among an agent's nodes.
  std::uint32_t operand = 0;
  Node owner = root;  ///< Of the record.
  const Move* const* variants = nullptr;
  const Rule* rule = nullptr;

  [[nodiscard]] const Move& variant(Node recorded) const noexcept {
    return *variants[recorded == root ? 0 : recorded - owner];
  }
};

inline constexpr Move search_the_chart{};

/// A transition in the order in which a leaf tries them for one trigger.
struct Rule {
  const Edge* edge = nullptr;
  /// If its delay is over, its guard is true and the states agree. Null if it then holds.
  const Move* move = nullptr;
  const Move* wait =
      nullptr;  ///< If they refuse and nothing else is found. Null unless for an event.
  std::vector<Node> asked{};     ///< The states to be left that have an `exit_when`.
  std::optional<Node> domain{};  ///< Unless it is forced, or has no target.
  bool is_shared = false;        ///< Other regions may come to its guard, which must run only once.
  const Rule* next = nullptr;
  const Rule* after_holding = nullptr;
};

/// Each decision has `width` terms. Their results, as the bits of a number, pick one of its
/// choices.
struct Decisions {
  static constexpr std::size_t max_terms = 10;

  std::size_t width = 0;
  std::vector<Term> terms;
  std::vector<std::uint32_t> first_choice;
  std::vector<const Move*> choices;

  /// `holds(place)` tests one of `terms`. There is no branch to mispredict in here.
  /// `count` is `width`, which a caller may have as a constant.
  template <class Count, class Holds>
  [[nodiscard]] const Move& pick(std::size_t decision, Count count,
                                 const Holds& holds) const noexcept {
    std::size_t results = 0;
    for (std::size_t i = count; i-- > 0;)
      results = 2 * results + static_cast<std::size_t>(holds(decision * count + i));
    return *choices[first_choice[decision] + results];
  }
  /// `key(term)` reads the term's source.
  template <class Count, class Key>
  [[nodiscard]] const Move& choose(std::size_t decision, Count count,
                                   const Key& key) const noexcept {
    return pick(decision, count, [&, all = terms.data()](std::size_t place) {
      return all[place].holds(key(all[place]));
    });
  }
};

/// Where the decision begins for each leaf and event. It is a hash table of the pairs that have an
/// answer, but in a chart of ordinary size every pair has a slot of its own.
struct EventTable {
  struct Slot {
    const Move* move = nullptr;
    EventId event = EventId::none;
    Node leaf = root;
  };
  static constexpr std::size_t most_own_slots = std::size_t{1} << 16;

  std::vector<Slot> slots;
  std::size_t mask = 0;
  std::size_t row_stride = 0;
  std::size_t known_events = 0;  ///< An id from here on may need Trigger::of.
  std::uint32_t columns = 0;     ///< 0 unless each of so many events has a slot in every row.
  /// By hash, modulo its size, a power of two: 0 unless such a pair has an answer.
  std::vector<std::uint8_t> is_answered;
  std::vector<const Move*> otherwise;  ///< By node, for the other events.
  /// By node: 0 if an event without an answer changes nothing for a settled agent.
  std::vector<std::uint8_t> heeds_all;

  [[nodiscard]] std::size_t hash(Node leaf, EventId event) const noexcept {
    return leaf * row_stride + static_cast<std::uint32_t>(event);
  }
  [[nodiscard]] const Move& find(Node leaf, EventId event) const noexcept {
    if (static_cast<std::uint32_t>(event) < columns) [[likely]]
      return *slots[hash(leaf, event)].move;
    if (columns != 0) return *otherwise[leaf];
    for (std::size_t at = hash(leaf, event) & mask; slots[at].move != nullptr;
         at = (at + 1) & mask) {
      if (slots[at].event == event && slots[at].leaf == leaf) return *slots[at].move;
    }
    return *otherwise[leaf];
  }
};

/// A polled guard that draws only once its delay is over and a condition holds.
struct ConditionalDraws {
  const Edge* edge = nullptr;
  Expr condition = no_expr;
  std::uint64_t advance = 0;  ///< Of the random stream, if the guard turns out false.
};

struct Programs {
  // Where decisions begin.
  EventTable on_event;
  Decisions polled;                    ///< By node.
  std::vector<const Move*> immediate;  ///< By node.
  /// By node: for each repeating edge around the leaf, by its index. Empty if the chart has none.
  std::vector<std::vector<std::pair<std::uint32_t, const Move*>>> ticks;
  const Move* start = &search_the_chart;

  bool is_complete = false;  ///< The compiler had time for every leaf.
  bool has_searches = false;
  /// Several regions come to one guard that reads a variable. It must give all the same answer, but
  /// each region's comparisons read the variable anew, after the host may have set it.
  bool shares_comparisons = false;
  bool has_host_guards = false;
  Decisions guarded;
  std::vector<const Move*> stays;  ///< By node.
  /// By node: a bit for each of the first 64 events that a machine there ignores with nothing to
  /// do.
  std::vector<std::uint64_t> ignored_events;

  // For a crowd's filters.
  std::vector<Source> sources;
  /// The expressions that guards compare. A random number in one is the next that its guard draws.
  std::vector<Expr> derivations;
  WakeClauses wakes_to_settle;
  WakeClauses wakes_to_time_out;
  WakeClauses wakes_to_poll;
  /// By node: how far a polled round that does not wake advances the random stream.
  /// Empty if none does.
  std::vector<std::uint64_t> quiet_draws;
  std::size_t drawing_lane = 0;                     ///< Whose leaf that is.
  std::vector<ConditionalDraws> conditional_draws;  ///< These come on top.

  // What the pointers above point to.
  std::deque<Move> moves;
  std::deque<Rule> rules;
  std::deque<ActionList> action_lists;
  std::deque<std::vector<Exit>> exits;
  std::deque<std::vector<Entry>> entries;
  std::deque<std::vector<const Move*>> variants;
};

}  // namespace fsm::detail
