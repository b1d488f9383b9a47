// Why each transition of the active states is not being taken.
#include "inspect/explain.hpp"

#include <fmt/format.h>
#include <fsm/inspect.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <utility>

#include "crowd/population.hpp"
#include "expression/printer.hpp"
#include "inspect/access.hpp"
#include "inspect/notes.hpp"
#include "inspect/reading.hpp"
#include "inspect/wording.hpp"
#include "machine/machine.hpp"
#include "rules/queries.hpp"
#include "rules/search.hpp"
#include "rules/selection.hpp"
#include "rules/suspension.hpp"

namespace fsm::detail {
namespace {

constexpr std::size_t most_lines = 1000;
constexpr std::size_t longest_line = 1000;

struct Answer {
  Verdict verdict = Verdict::ready;
  std::string reason{};
};

Answer depends_on(std::string_view unknown) {
  return {Verdict::depends, fmt::format("depends on {}", unknown)};
}

/// Puts one transition at a time before the step's own search and selection, and answers for them.
/// It supposes that what it cannot know favours that transition, and notes where it did.
class Explainer final : private GuardEvaluator {
 public:
  Explainer(const Agent& agent, std::function<bool(StateId)> has_can_exit,
            Grounds* grounds = nullptr)
      : agent_(agent),
        chart_(agent.chart()),
        has_can_exit_(std::move(has_can_exit)),
        grounds_(grounds),
        selection_(chart_) {}

  std::vector<Explanation> run(bool is_paused) && {
    if (agent_.first_leaf() == root) return {{.text = "not started"}};
    if (agent_.is_finished()) return {{.text = "finished in " + name_of(agent_.first_leaf())}};
    if (is_paused) lines_.push_back({.text = "paused: updates do nothing"});
    for (const PendingEvent* pending = agent_.waiting; pending != nullptr;
         pending = pending->next) {
      if (pending->edge == nullptr) explain_direct_change(*pending);
    }
    const std::vector<const Edge*> edges = active_edges();
    const std::span shown(edges.data(), std::min(edges.size(), most_lines));
    const std::optional<Answer> overtaken = pending_immediate(shown);
    for (const Edge* edge : shown) {
      const Answer answer = explain(*edge);
      const bool is_overtaken = overtaken && !edge->immediate && answer.verdict == Verdict::ready;
      add(edge->id, title(*edge), is_overtaken ? *overtaken : answer);
    }
    if (edges.size() > most_lines) {
      lines_.push_back({.text = fmt::format("and {} more transitions", edges.size() - most_lines)});
    }
    if (lines_.empty()) {
      lines_.push_back({.text = "no transition leaves " + name_of(agent_.first_leaf())});
    }
    for (const std::string& note : notes_on(agent_, shown, grounds_ != nullptr))
      lines_.push_back({.text = printable(note, longest_line)});
    return std::move(lines_);
  }

 private:
  /// What the search did with the transition in question.
  struct Hearing {
    const Edge* edge = nullptr;
    const Edge* last_enabled = nullptr;  ///< In the search of the current leaf.
    const Edge* last_any_state = nullptr;
    bool is_waiting = false;  ///< Whether `last_enabled` is.
    bool had_turn = false;
    std::optional<Answer> refusal{};
    std::optional<Answer> doubt{};
  };

  [[nodiscard]] std::vector<const Edge*> active_edges() const {
    std::vector<Node> active;
    agent_.each_active_below(root, [&](Node node) {
      active.push_back(node);
      return true;
    });
    active.push_back(root);
    std::ranges::reverse(active);
    std::vector<const Edge*> edges;
    for (const auto list : {&Vertex::any_state_edges, &Vertex::edges}) {
      for (const Node node : active) {
        const std::vector<const Edge*>& own = chart_.states[node].*list;
        edges.insert(edges.end(), own.begin(), own.end());
      }
    }
    return edges;
  }

  void add(TransitionId id, std::string_view subject, const Answer& answer) {
    lines_.push_back({id, answer.verdict,
                      printable(fmt::format("{}: {}", subject, answer.reason), longest_line)});
  }
  [[nodiscard]] std::string name_of(Node node) const {
    return printable(chart_.states[node].name.text());
  }
  [[nodiscard]] std::string title(const Edge& edge) const {
    return show_transition(chart_.definition.transitions().at(edge.id));
  }

  void explain_direct_change(const PendingEvent& pending) {
    const Node target = chart_.node_of(pending.target);
    const bool is_pop = pending.manner == Manner::pop;
    const Node domain = is_pop ? domain_of_pop(agent_, pending.source).value_or(pending.source)
                               : nearest_active_ancestor(agent_, target);
    const Answer consent = ask_states(domain, true);
    add(TransitionId::none,
        fmt::format("{} {} by a direct change", name_of(pending.source),
                    is_pop ? "pops" : "-> " + name_of(target)),
        consent.verdict == Verdict::ready ? Answer{.reason = "ready for the next update"}
                                          : consent);
  }

  /// What to say of the other transitions if the next step may begin with an immediate one.
  std::optional<Answer> pending_immediate(std::span<const Edge* const> edges) {
    std::optional<Answer> doubt;
    for (const Edge* edge : edges) {
      if (!edge->immediate) continue;
      const Answer answer = explain(*edge);
      if (answer.verdict == Verdict::ready)
        return Answer{Verdict::outranked, title(*edge) + " comes first"};
      if (answer.verdict == Verdict::depends && !doubt) doubt = comes_after(*edge, answer);
    }
    return doubt;
  }
  [[nodiscard]] Answer comes_after(const Edge& rival, const Answer& doubt) const {
    return {Verdict::depends, fmt::format("comes after {}, which {}", title(rival), doubt.reason)};
  }

  Answer explain(const Edge& edge) {
    const PendingEvent* waited = agent_.waiting;
    while (waited != nullptr && waited->edge != &edge) waited = waited->next;
    Answer own = ask_edge(edge, waited);
    if (own.verdict != Verdict::ready && own.verdict != Verdict::depends) return own;

    if (edge.manner == Manner::pop && !domain_of(agent_, edge))
      return {Verdict::guarded, "there is nothing to pop"};
    if (edge.repeats) return {Verdict::too_early, next_tick(edge)};

    std::vector<Trigger> triggers;
    if (edge.immediate) triggers.push_back({Trigger::Kind::immediate});
    if (edge.polled || waited != nullptr) triggers.push_back({Trigger::Kind::polled});
    for (const EventId event : edge.events) triggers.push_back({Trigger::Kind::event, event});
    if (edge.wildcard) triggers.push_back({Trigger::Kind::event, EventId::none});

    Answer answer = hear(edge, triggers.front());
    for (std::size_t i = 1; i < triggers.size() && answer.verdict == Verdict::outranked; ++i) {
      answer = hear(edge, triggers[i]);
    }
    return answer.verdict == Verdict::ready && own.verdict == Verdict::depends ? own : answer;
  }

  Answer hear(const Edge& edge, Trigger trigger) {
    hearing_ = {&edge};
    selection_.clear();
    std::optional<Answer> loss;
    bool was_found = false;
    for (const Node leaf : agent_.lanes()) {
      if (leaf == root) continue;
      hearing_.last_enabled = hearing_.last_any_state = nullptr;
      const Finding finding = search(agent_, leaf, trigger, *this);
      if (finding.candidate) selection_.add(chart_, *finding.candidate);
      was_found |= finding.candidate && finding.candidate->edge == &edge;
      if (!loss && chart_.contains(edge.source, leaf)) loss = loss_at_leaf(edge, finding);
    }

    const auto is_edge = [&](const Leg& leg) { return leg.candidate.edge == &edge; };
    if (std::ranges::any_of(selection_.legs(), is_edge)) {
      if (hearing_.doubt) return *hearing_.doubt;
      return {.reason = trigger.kind == Trigger::Kind::event ? "waits for its event"
                                                             : "ready for the next update"};
    }
    if (was_found) return {Verdict::outranked, "a transition of another region comes first"};
    if (hearing_.refusal) return *hearing_.refusal;
    if (hearing_.had_turn && !edge.targets.empty()) {
      return {Verdict::holds,
              name_of(chart_.state_or_parent(edge.targets[0])) + " is active already"};
    }
    return loss.value_or(Answer{Verdict::outranked, "a direct change comes first"});
  }

  [[nodiscard]] std::optional<Answer> loss_at_leaf(const Edge& edge, const Finding& finding) const {
    const Edge* winner = finding.candidate ? finding.candidate->edge : nullptr;
    if (edge.any && hearing_.last_any_state != nullptr && hearing_.last_any_state != winner) {
      return Answer{Verdict::outranked,
                    title(*hearing_.last_any_state) + " comes first, and holds"};
    }
    if (winner == nullptr) return std::nullopt;
    return Answer{Verdict::outranked, title(*winner) + " comes first"};
  }

  bool is_enabled(Node /*leaf*/, const Edge& edge, const PendingEvent* waited) override {
    bool enabled = &edge == hearing_.edge;
    if (enabled) {
      hearing_.had_turn = true;
    } else {
      const Answer& answer = ask_edge(edge, waited);
      enabled = answer.verdict == Verdict::ready;
      if (answer.verdict == Verdict::depends && !hearing_.had_turn && !hearing_.doubt) {
        hearing_.doubt = comes_after(edge, answer);
      }
    }
    if (enabled) {
      hearing_.last_enabled = &edge;
      hearing_.is_waiting = waited != nullptr;
      if (edge.any && edge.source == hearing_.edge->source) hearing_.last_any_state = &edge;
    }
    return enabled;
  }

  bool may_leave(Node domain) override {
    const bool is_own = hearing_.last_enabled == hearing_.edge;
    const Answer consent = ask_states(domain, hearing_.is_waiting);
    if (is_own && consent.verdict == Verdict::refused) hearing_.refusal = consent;
    if (consent.verdict == Verdict::depends && (is_own || !hearing_.doubt))
      hearing_.doubt = consent;
    return consent.verdict == Verdict::ready || consent.verdict == Verdict::depends;
  }

  /// What its delay and its guard say.
  const Answer& ask_edge(const Edge& edge, const PendingEvent* waited) {
    const auto [entry, is_new] = answers_.try_emplace({&edge, waited});
    Answer& answer = entry->second;
    if (!is_new) return answer;
    if (edge.timer != no_timer && grounds_ != nullptr) grounds_->add_delay(agent_, edge);
    if (edge.timer != no_timer && elapsed(agent_.timer(edge.timer), agent_.clock) < edge.delay) {
      return answer = {Verdict::too_early, progress(edge)};
    }
    if (edge.guard == no_expr) return answer;
    const TransitionDef& written = chart_.definition.transitions().at(edge.id);
    if (!written.when)
      return answer =
                 depends_on(fmt::format("chance, at {} a second", to_text(written.rate->tree)));
    const Reading guard = read_guard(agent_, guard_of(written)->tree, edge.guard,
                                     waited != nullptr ? &waited->data.view() : nullptr, grounds_);
    if (!guard.truth) return answer = depends_on(guard.reason);
    if (!*guard.truth) answer = {Verdict::guarded, guard.reason};
    return answer;
  }

  [[nodiscard]] std::string next_tick(const Edge& edge) const {
    std::string period = "every " + show_seconds(to_seconds(-edge.delay));
    if (grounds_ != nullptr) return period;
    return fmt::format("{}, next in {}", period, show_seconds(time_left(agent_, edge.id)));
  }

  [[nodiscard]] std::string progress(const Edge& edge) const {
    if (agent_.timer(edge.timer) == never) return "its delay has not been worked out";
    const Ticks entry = agent_.timer(chart_.states[edge.source].timer);
    const Ticks delay = elapsed(entry, later(agent_.timer(edge.timer), edge.delay));
    return fmt::format("{} of {}",
                       grounds_ != nullptr ? Grounds::blank('t', edge.source)
                                           : show_seconds(agent_.time_in(edge.source)),
                       show_seconds(to_seconds(delay)));
  }

  /// Whether the active states beneath `domain` agree to be left.
  [[nodiscard]] Answer ask_states(Node domain, bool is_waiting) const {
    Answer answer;
    agent_.each_active_below(domain, [&](Node node) {
      const Vertex& state = chart_.states[node];
      const auto& written = chart_.definition.state(state.name.id()).exit_when;
      Reading consent = written
                            ? read_guard(agent_, written->tree, state.exit_when, nullptr, grounds_)
                            : Reading{true, {}};
      if (consent.truth == true && has_can_exit_(state.name.id())) consent = {{}, "can_exit()"};
      if (consent.truth == true) return true;

      const std::string wait = fmt::format("waits for {} to finish", name_of(node));
      if (consent.truth == false) {
        answer = {Verdict::refused, fmt::format("{}: {}", wait, consent.reason)};
      } else if (is_waiting) {
        answer = {Verdict::depends, fmt::format("{}, which depends on {}", wait, consent.reason)};
      } else {
        answer = depends_on(fmt::format("{} of {}", consent.reason, name_of(node)));
      }
      return answer.verdict != Verdict::refused;
    });
    return answer;
  }

  const Agent& agent_;
  const CompiledChart& chart_;
  std::function<bool(StateId)> has_can_exit_;
  Grounds* grounds_;
  Selection selection_;
  std::map<std::pair<const Edge*, const PendingEvent*>, Answer> answers_;
  Hearing hearing_;
  std::vector<Explanation> lines_;
};

}  // namespace

std::vector<Explanation> explain_on_grounds(const Agent& agent,
                                            std::function<bool(StateId)> has_can_exit,
                                            Grounds& grounds) {
  return Explainer(agent, std::move(has_can_exit), &grounds).run(false);
}

}  // namespace fsm::detail

namespace fsm {

std::vector<Explanation> explain(const FSMSystem& machine) {
  detail::Machine& inner = detail::Access::to(machine);
  const auto has_can_exit = [&](StateId state) { return inner.hooks.has_can_exit(state); };
  return detail::Explainer(inner.agent(), has_can_exit).run(machine.is_paused());
}

std::vector<Explanation> explain(const Crowd& crowd, AgentId agent) {
  const auto has_can_exit = [](StateId) { return false; };
  return detail::Explainer(detail::Access::to(crowd).inspect(agent), has_can_exit)
      .run(crowd.is_paused());
}

}  // namespace fsm
