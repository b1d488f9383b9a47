// What the step would do, worked out in advance. These tables hold no rule of their own: the
// compiler fills them by rehearsing the step on each leaf, and wherever the answer depends on more
// than a table knows, it says to ask the step.
#pragma once

#include <fsm/event.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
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

constexpr double number_of(std::int64_t key) noexcept {
  return key < 0 ? -std::bit_cast<double>(-key) : std::bit_cast<double>(key);
}

/// Something about an agent that guards compare with constants, read as an integer key.
struct Source {
  enum class Kind : std::uint8_t {
    variable,  ///< key_of its value.
    timer,     ///< The ticks since its moment.
    lane,      ///< Its node.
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
  std::uint32_t word = 0;  ///< Where an Agent keeps a variable or a timer.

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

/// The answer for one leaf and one trigger.
struct Move {
  enum class Kind : std::uint8_t { stay, route, ask };

  Kind kind = Kind::ask;
  Outcome outcome = Outcome::ignored;
  /// The fields below are all that changes: no action runs, and the machine is stable afterwards.
  bool is_silent = false;
  /// The same for an agent that keeps only the timers that the chart reads.
  bool is_silent_in_crowd = false;

  Node leaf = root;                       ///< Where the lane ends up.
  Node departed = root;                   ///< The new `previous`, unless root.
  std::array<std::uint16_t, 2> timers{};  ///< To restart; the spare timer fills what is left.
  std::uint32_t next_row = 0;             ///< Of `leaf` in Shortcuts::on_event.
  std::uint32_t route = 0;                ///< In Shortcuts::routes.
};

struct Shortcuts {
  static constexpr std::size_t max_terms = 10;

  /// `event_columns` moves for each node. Too large a chart has no columns.
  std::vector<Move> on_event;
  std::uint32_t event_columns = 0;
  Move start;

  /// The polled round. Each node has `terms_per_node` terms; their results, as the bits of a
  /// number, pick one of its choices, which is an index in `polled_moves`.
  std::vector<Source> sources;
  std::vector<Term> terms;
  std::size_t terms_per_node = 0;
  std::vector<std::uint32_t> first_choice;
  std::vector<std::uint32_t> choices;
  std::vector<Move> polled_moves;

  /// For each node: an update changes nothing for this leaf unless one of these is true at its end.
  std::vector<std::vector<Clause>> wake_clauses;

  std::vector<Route> routes;
  std::vector<std::vector<Node>> route_exits;     ///< What the routes view.
  std::vector<std::vector<Entry>> route_entries;  ///< Likewise.

  /// `key(term)` reads the term's source. There is no branch to mispredict in here.
  template <class Key>
  [[nodiscard]] std::uint32_t choose(Node leaf, const Key& key) const noexcept {
    const Term* const own = terms.data() + leaf * terms_per_node;
    std::size_t results = 0;
    for (std::size_t i = terms_per_node; i-- > 0;) {
      results = 2 * results + static_cast<std::size_t>(own[i].holds(key(own[i])));
    }
    return choices[first_choice[leaf] + results];
  }
};

}  // namespace fsm::detail
