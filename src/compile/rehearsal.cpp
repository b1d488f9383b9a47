#include "compile/rehearsal.hpp"

#include <algorithm>

#include "compile/effects.hpp"
#include "compile/leaf_rehearsal.hpp"

namespace fsm::detail {
namespace {

/// Beyond this many moves, events are left to the step.
constexpr std::size_t max_event_moves = std::size_t{1} << 15;

/// What a slot holds while the leaf is active.
Expr derivation_at(const CompiledChart& chart, Node leaf, std::uint32_t slot) {
  const std::vector<Derivation>& all = chart.shortcuts.derivations;
  for (Node state = leaf;; state = chart.states[state].parent) {
    auto own = std::ranges::lower_bound(all, state, {}, &Derivation::state);
    for (; own != all.end() && own->state == state; ++own) {
      if (own->slot == slot) return own->expression;
    }
  }
}

Term term_of(const CompiledChart& chart, Node leaf, const Atom& atom) {
  const Source source = chart.shortcuts.sources[atom.source];
  const auto low = static_cast<std::uint64_t>(atom.low);
  Term term{low, static_cast<std::uint64_t>(atom.high) - low, atom.source};
  if (source.kind == Source::Kind::timer) {
    term.word = source.index;
    term.timer_mask = -1;
  }
  if (source.kind == Source::Kind::variable)
    term.word = Agent::word_of(chart, id_at<VariableId>(source.index));
  if (source.kind == Source::Kind::derived) term.word = derivation_at(chart, leaf, source.index);
  return term;
}

Decisions pack(const CompiledChart& chart, const std::vector<Decision>& decisions) {
  Decisions packed;
  for (const Decision& decision : decisions)
    packed.width = std::max(packed.width, decision.atoms.size());
  for (const Decision& decision : decisions) {
    for (const Atom& atom : decision.atoms)
      packed.terms.push_back(term_of(chart, decision.leaf, atom));
    packed.terms.resize(packed.terms.size() + packed.width - decision.atoms.size());
    packed.first_choice.push_back(static_cast<std::uint32_t>(packed.choices.size()));
    packed.choices.insert(packed.choices.end(), decision.choices.begin(), decision.choices.end());
    packed.reads_beyond_words.push_back(std::ranges::any_of(decision.atoms, [&](const Atom& atom) {
      return chart.shortcuts.sources[atom.source].kind > Source::Kind::timer;
    }));
  }
  return packed;
}

/// Stands at each leaf in turn, while there is budget.
template <class Visit>
void each_leaf(const CompiledChart& chart, LeafRehearsal& rehearsal, const Visit& visit) {
  for (std::size_t node = 1; node < chart.states.size() && rehearsal.has_budget(); ++node) {
    if (!chart.states[node].is_leaf()) continue;
    rehearsal.stand_at(static_cast<Node>(node));
    visit(static_cast<Node>(node));
  }
}

void rehearse_updates(CompiledChart& chart, LeafRehearsal& rehearsal) {
  Shortcuts& shortcuts = chart.shortcuts;
  std::vector<Decision> decisions(chart.states.size());
  decisions[root].choices = {shortcuts.idle};
  shortcuts.wake_clauses.assign(chart.states.size(), {Clause{}});
  shortcuts.wake_clauses[root].clear();
  each_leaf(chart, rehearsal, [&](Node leaf) {
    if (!chart.states[leaf].scope.update_actions || shortcuts.acts_in_batches) {
      shortcuts.wake_clauses[leaf] = rehearsal.wake_clauses();
    }
    decisions[leaf] = rehearsal.decide({Trigger::Kind::polled});
  });
  shortcuts.polled = pack(chart, decisions);
}

void rehearse_events(CompiledChart& chart, LeafRehearsal& rehearsal) {
  Shortcuts& shortcuts = chart.shortcuts;
  std::vector<Decision> decisions(1);
  std::fill_n(shortcuts.on_event.begin(), shortcuts.event_columns, *shortcuts.idle);
  shortcuts.answers.assign(shortcuts.on_event.size(), 1);
  shortcuts.ignored_events.resize(chart.states.size());
  const auto note_ignored = [&](Node leaf, std::size_t event) {
    shortcuts.answers[event * chart.states.size() + leaf] = 0;
    if (event < 64) shortcuts.ignored_events[leaf] |= std::uint64_t{1} << event;
  };
  for (std::size_t event = 0; event < shortcuts.event_columns; ++event) note_ignored(root, event);
  shortcuts.round_trips.resize(chart.states.size());
  each_leaf(chart, rehearsal, [&](Node leaf) {
    shortcuts.round_trips[leaf] = rehearsal.round_trip();
    for (std::size_t event = 0; event < shortcuts.event_columns && rehearsal.has_budget();
         ++event) {
      Move& move = shortcuts.on_event[leaf * std::size_t{shortcuts.event_columns} + event];
      Decision decision = rehearsal.decide({Trigger::Kind::event, id_at<EventId>(event)});
      if (decision.atoms.empty()) {
        move = *decision.choices.front();
      } else {
        move.decision = static_cast<std::uint16_t>(decisions.size());
        decisions.push_back(std::move(decision));
      }
      if (move.kind == Move::Kind::stay && move.is_plain) note_ignored(leaf, event);
    }
  });
  shortcuts.guarded = pack(chart, decisions);
}

void note_next_ignored(Shortcuts& shortcuts) {
  const auto note = [&](auto& moves) {
    for (Move& move : moves) move.next_ignored = shortcuts.ignored_events[move.leaf];
  };
  note(shortcuts.on_event);
  note(shortcuts.moves);
  for (Recall& recall : shortcuts.recalls) note(recall.moves);
}

}  // namespace

void rehearse(CompiledChart& chart) {
  Shortcuts& shortcuts = chart.shortcuts;
  const std::size_t nodes = chart.states.size();
  const std::size_t events = chart.event_prefixes.size();
  shortcuts.event_columns =
      nodes * events <= max_event_moves ? static_cast<std::uint32_t>(events) : 0;
  shortcuts.on_event.resize(nodes * shortcuts.event_columns);
  shortcuts.acts_in_batches = can_act_in_batches(chart);

  LeafRehearsal rehearsal(chart);
  rehearsal.stand_at(root);
  shortcuts.idle = rehearsal.decide({Trigger::Kind::polled}).choices.front();
  if (nodes > 1) shortcuts.start = rehearsal.start();
  rehearse_updates(chart, rehearsal);
  rehearse_events(chart, rehearsal);
  note_next_ignored(shortcuts);
}

}  // namespace fsm::detail
