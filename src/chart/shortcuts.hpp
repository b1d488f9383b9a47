// What the step would do, worked out in advance. These tables hold no rule of their own: the
// compiler fills them by rehearsing the step on each leaf, and wherever the answer depends on more
// than a table knows, it says to ask the step.
#pragma once

#include <fsm/event.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <limits>
#include <span>
#include <vector>

#include "chart/graph.hpp"

namespace fsm::detail {

/// Numbers as integers in the same order, with both zeros at 0 and NaNs beyond the infinities.
/// Comparing these is exact even where the host has set the processor to flush tiny numbers to
/// zero.
template <class Signed>
constexpr Signed ordered_bits(Signed float_bits) noexcept {
  const Signed sign = float_bits >> std::numeric_limits<Signed>::digits;
  return ((float_bits & std::numeric_limits<Signed>::max()) ^ sign) - sign;
}

constexpr std::int64_t key_of(double number) noexcept {
  return ordered_bits(std::bit_cast<std::int64_t>(number));
}

inline constexpr std::int64_t infinity_key = key_of(std::numeric_limits<double>::infinity());

constexpr double number_of(std::int64_t key) noexcept {
  return key < 0 ? -std::bit_cast<double>(-key) : std::bit_cast<double>(key);
}

/// Something about an agent that guards compare with constants, read as an integer key.
struct Source {
  enum class Kind : std::uint8_t {
    variable,  ///< key_of its value.
    timer,     ///< The ticks since its moment.
    lane,      ///< Its node.
    derived,   ///< key_of the value in a Derivation's slot.
  };

  Kind kind = Kind::variable;
  std::uint32_t index = 0;

  friend auto operator<=>(const Source&, const Source&) = default;
};

/// True while a source's key is in [low, high].
struct Atom {
  std::uint32_t source = 0;  ///< In Shortcuts::sources.
  std::int64_t low = 0;
  std::int64_t high = 0;

  friend bool operator==(const Atom&, const Atom&) = default;
};

/// An Atom in the form that is quickest to test. By default it is false for every key there can be.
struct Term {
  std::uint64_t low = std::uint64_t{1} << 63;
  std::uint64_t width = 0;
  std::uint32_t source = 0;
  /// Where an Agent keeps a variable or a timer; the Expr of a derived value.
  std::uint32_t word = 0;
  std::int64_t timer_mask = 0;  ///< All ones for a timer.

  [[nodiscard]] bool is_padding() const noexcept { return low == Term().low; }
  /// Of a variable or a timer.
  [[nodiscard]] std::int64_t key_in(const std::int64_t* words, Ticks time) const noexcept {
    const std::int64_t ordered = ordered_bits(words[word]);
    return ordered ^ ((ordered ^ elapsed(words[word], time)) & timer_mask);
  }
  [[nodiscard]] bool holds(std::int64_t key) const noexcept {
    return static_cast<std::uint64_t>(key) - low <= width;
  }
};

struct Literal {
  Atom atom;
  bool negated = false;
};

/// True when all of its literals are; so an empty one always is.
using Clause = std::vector<Literal>;

/// A state that a plain move leaves or enters. It has what the step would look up in the Vertex.
struct Visit {
  StateId state = StateId::none;
  /// On leaving, where an agent records its history, or else its lane; on entering, its timer.
  std::uint32_t place = 0;
  Node recorded = root;  ///< What leaving writes there.
  Node deepest = root;   ///< In the lane afterwards.
};

struct Recall;

/// The answer for one leaf and one trigger.
struct Move {
  enum class Kind : std::uint8_t {
    stay,
    route,
    edge,  ///< Of the route, only the edge is known: the rest depends on a history or another
           ///< region.
    ask,
  };

  Kind kind = Kind::ask;
  Outcome outcome = Outcome::ignored;
  // These three speak for the whole `fire` or `update`.
  /// It only takes one lane along its route: no action runs, and the machine is stable afterwards.
  bool is_plain = false;
  /// Plain, and the fields below are all that changes.
  bool is_silent = false;
  /// The same for an agent that keeps only the timers that the chart reads.
  bool is_silent_in_crowd = false;
  bool is_hop = false;    ///< Silent, and it leaves only `from` and enters only `to`.
  bool finishes = false;  ///< It is silent only for an agent that has no events pending.
  bool is_timed = false;  ///< Its edge was due `delay` after the moment in `due_timer`.

  Node leaf = root;                       ///< Where the lane ends up.
  Node departed = root;                   ///< The new `previous`, unless root.
  Node previous_mask = 0xFFFF;            ///< 0 unless `departed` is root.
  std::array<std::uint16_t, 2> timers{};  ///< To restart; the spare timer fills what is left.
  std::uint16_t due_timer = 0;
  std::uint16_t decision =
      0;  ///< For Kind::ask, unless 0: one of Shortcuts::guarded may have the answer.
  std::uint8_t exit_count = 0;  ///< These three and `visits` are for a plain route.
  std::uint8_t entry_count = 0;
  std::uint16_t lane = 0;
  StateId from = StateId::none;
  StateId to = StateId::none;
  Ticks delay = 0;
  const Move* next_row = nullptr;  ///< The moves of `leaf` in Shortcuts::on_event.
  /// Its Shortcuts::ignored_events. The next event's branch waits for this, so it is at hand.
  std::uint64_t next_ignored = 0;
  const Route* route = nullptr;
  const Recall* recall =
      nullptr;                    ///< For Kind::edge, if only one history record stands in the way.
  const Visit* visits = nullptr;  ///< The exits, then the entries.
  const Change* change = nullptr;  ///< What hooks are told of a plain route.

  /// Guards or a history may turn it into another move.
  [[nodiscard]] bool is_open() const noexcept { return kind > Kind::route; }
  [[nodiscard]] std::span<const Visit> exits() const noexcept { return {visits, exit_count}; }
  [[nodiscard]] std::span<const Visit> entries() const noexcept {
    return {visits + exit_count, entry_count};
  }
};

inline constexpr Move ask_the_step{};

/// The moves of a transition to a history, for each leaf that its record can hold.
struct Recall {
  std::size_t place = 0;  ///< Of the record, among an agent's nodes.
  Node owner = root;
  std::vector<Move> moves;

  [[nodiscard]] const Move& move_for(Node recorded) const noexcept {
    return moves[recorded == root ? 0 : recorded - owner];
  }
};

/// An expression that guards compare, which a crowd works out for the agents in one state at a
/// time.
struct Derivation {
  Expr expression = no_expr;
  Node state = root;
  std::uint32_t slot = 0;  ///< States that are never active together share one.
};

/// Each decision has `width` terms. Their results, as the bits of a number, pick one of its
/// choices.
struct Decisions {
  static constexpr std::size_t max_terms = 10;

  std::size_t width = 0;
  std::vector<Term> terms;
  std::vector<std::uint32_t> first_choice;
  std::vector<const Move*> choices;
  /// Some of the decision's terms read a lane or a derived value, which are not among an
  /// Agent's words.
  std::vector<std::uint8_t> reads_beyond_words;

  /// `holds(position)` tests one of `terms`. There is no branch to mispredict in here.
  /// `count` is `width`, which a caller may have as a constant.
  template <class Count, class Holds>
  [[nodiscard]] const Move& pick(std::size_t decision, Count count,
                                 const Holds& holds) const noexcept {
    std::size_t results = 0;
    for (std::size_t i = count; i-- > 0;) {
      results = 2 * results + static_cast<std::size_t>(holds(decision * count + i));
    }
    return *choices[first_choice[decision] + results];
  }
  /// The same where `key(term)` reads the term's source.
  template <class Count, class Key>
  [[nodiscard]] const Move& choose(std::size_t decision, Count count,
                                   const Key& key) const noexcept {
    return pick(decision, count, [&key, all = terms.data()](std::size_t position) {
      return all[position].holds(key(all[position]));
    });
  }
};

struct Shortcuts {
  /// `event_columns` moves for each node. Too large a chart has no columns.
  std::vector<Move> on_event;
  std::uint32_t event_columns = 0;
  /// For each event and then each node: 0 if the move is plainly to stay.
  std::vector<std::uint8_t> answers;
  /// The same by node: a bit for each of the first 64 events to which the answer is 0.
  std::vector<std::uint64_t> ignored_events;
  Move start;
  /// By node: the hop that leaves it and enters it again, if it is a leaf with no rule against a
  /// direct change and no regions beside it. Otherwise null.
  std::vector<const Move*> round_trips;

  const Move* idle = nullptr;  ///< Of a lane without a leaf.

  std::vector<Source> sources;
  Decisions polled;   ///< By node.
  Decisions guarded;  ///< For events.

  /// In document order of their states.
  std::vector<Derivation> derivations;
  std::uint32_t derived_slots = 0;
  /// A crowd can run all update actions for many agents at once, between two halves of the update.
  bool acts_in_batches = false;
  /// For each node: an update changes nothing for this leaf unless one of these is true at its end.
  /// That leaves out update actions if they run in batches.
  std::vector<std::vector<Clause>> wake_clauses;

  // What the pointers above point to.
  struct KeptRoute : Route {
    std::vector<Node> kept_exits;
    std::vector<Entry> kept_entries;
    std::vector<Visit> visits{};
  };
  std::forward_list<KeptRoute> routes;
  std::forward_list<Move> moves;
  std::forward_list<Change> changes;
  std::forward_list<Recall> recalls;

  [[nodiscard]] const Move* row(Node leaf) const noexcept {
    return on_event.data() + std::size_t{leaf} * event_columns;
  }
  [[nodiscard]] const Move& on(Node leaf, EventId event) const noexcept {
    const auto column = static_cast<std::uint32_t>(event);
    return column < event_columns ? row(leaf)[column] : ask_the_step;
  }
};

}  // namespace fsm::detail
