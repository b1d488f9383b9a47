#include "inspect/slips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "inspect/explorer.hpp"
#include "inspect/repetition.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

class SlipFinder {
 public:
  SlipFinder(const CompiledChart& chart, const Survey& survey)
      : chart_(chart), survey_(survey), explorer_(chart) {}

  Slips run() && {
    list_longer_done_events();
    for (const Edge& edge : chart_.edges) {
      if (!survey_.edges[edge.index].is_taken || explorer_.is_exhausted()) continue;
      if (edge.targets.empty()) {
        check_targetless(edge);
      } else {
        check_reset(edge);
        check_targeted(edge);
      }
      check_done_events(edge);
    }
    check_draws();
    return {std::move(slips_), !explorer_.is_exhausted()};
  }

 private:
  void report(const Edge& edge, std::string message) {
    slips_.push_back({&edge, std::move(message)});
  }
  [[nodiscard]] std::string name_of(Node node) const {
    return quote(chart_.states[node].name.text());
  }
  [[nodiscard]] bool is_inside(Node outer, Node target) const {
    const Node inner = chart_.state_or_parent(target);
    return inner != outer && chart_.contains(outer, inner);
  }

  /// Stands at each leaf of a state that the machine can run in, until `visit` returns true.
  template <class Visit>
  bool any_leaf(Node top, const Visit& visit) {
    explorer_.spend(chart_.states[top].end - top);
    for (Node node = top; node < chart_.states[top].end && !explorer_.is_exhausted(); ++node) {
      const Vertex& state = chart_.states[node];
      if (!state.is_leaf() || state.is_top_final() || !survey_.states[node].is_reached) continue;
      explorer_.stand_at(node);
      if (visit()) return true;
    }
    return false;
  }

  bool check_echo(const Edge& edge, Repetition& repetition) {
    const EventName event = repetition.endless_event();
    if (event.text().empty()) return false;
    report(edge, fmt::format("sends {} without a delay and takes it again, so the machine never "
                             "settles; give the event a delay",
                             quote(event.text())));
    return true;
  }

  void check_targetless(const Edge& edge) {
    if (edge.action.empty() || edge.manner == Manner::pop) return;
    any_leaf(edge.source, [&] {
      Repetition repetition(explorer_, edge);
      return check_echo(edge, repetition);
    });
    if (!edge.polled || edge.timer == no_timer) return;
    const bool repeats = any_leaf(edge.source, [&] {
      Repetition repetition(explorer_, edge);
      return !repetition.uses_dt() && repetition.is_polled_again();
    });
    if (!repeats) return;
    report(edge,
           "runs in every update once its delay is over; for a repeating timer use fsm:every, "
           "and to act once send a delayed event on entry");
  }

  /// Stands where the edge leads, and says whether its source is active there.
  bool follow(const Edge& edge) {
    explorer_.stand_at(edge.source);
    const Node target = chart_.state_or_parent(edge.targets.front());
    const Node domain = domain_of(explorer_.agent(), edge).value_or(root);
    Node leaf = root;
    for (const Entry& entry : explorer_.plan(domain, edge.targets).entries) {
      const bool is_beneath_source =
          chart_.states[entry.state].is_leaf() && chart_.contains(edge.source, entry.state);
      if (is_beneath_source && (leaf == root || !chart_.contains(target, leaf))) leaf = entry.state;
    }
    if (leaf != root) explorer_.stand_at(leaf);
    return leaf != root;
  }

  void check_targeted(const Edge& edge) {
    if (!follow(edge)) return;
    Repetition repetition(explorer_, edge);
    check_echo(edge, repetition);
    // One that targets its source, or a state around it, says that it restarts it.
    const bool leads_inward = is_inside(edge.source, edge.targets.front());
    if (!edge.polled || edge.any || !leads_inward || !repetition.is_polled_again()) return;
    report(edge, fmt::format("enters {} again in every update while it is enabled; make it an "
                             "any-state transition (fsm:any), which leaves an active target alone",
                             name_of(edge.targets.front())));
  }

  /// For a transition of a parallel state, or of one of its regions, to a state of one region.
  void check_reset(const Edge& edge) {
    const Vertex& source = chart_.states[edge.source];
    const bool is_on_region = source.shape != Shape::parallel;
    const Node parallel = is_on_region ? source.parent : edge.source;
    if (edge.any || (is_on_region && edge.internal)) return;
    if (chart_.states[parallel].shape != Shape::parallel) return;
    if (!is_inside(edge.source, edge.targets.front())) return;

    const std::vector<Node>& regions = chart_.states[parallel].children;
    explorer_.spend(regions.size() * edge.targets.size());
    const auto is_aimed_at = [&](Node region) {
      return std::ranges::any_of(edge.targets,
                                 [&](Node target) { return chart_.contains(region, target); });
    };
    if (regions.size() < 2 || std::ranges::count_if(regions, is_aimed_at) != 1) return;
    report(edge, fmt::format("leaves and enters all of {}, so it also resets {}; an any-state "
                             "transition (fsm:any) to a state inside one region moves only that",
                             name_of(parallel),
                             name_of(*std::ranges::find_if_not(regions, is_aimed_at))));
  }

  void list_longer_done_events() {
    for (Node node = 1; node < chart_.states[root].end; ++node) {
      const std::string_view name = chart_.states[node].name.text();
      if (chart_.states[node].done_event.text().empty()) continue;
      for (auto dot = name.find('.'); dot != std::string_view::npos;
           dot = name.find('.', dot + 1)) {
        const std::string shorter(name.substr(0, dot));
        if (chart_.definition.find_state(shorter) == StateId::none) continue;
        also_matched_[done_event(shorter)].push_back(node);
      }
    }
  }

  /// Whether the edge gets the event with which a state completes.
  bool takes_completion(const Edge& edge, Node state) {
    const Trigger trigger = Trigger::of(chart_, chart_.states[state].done_event);
    return any_leaf(edge.source, [&] {
      const Node leaf = explorer_.leaf();
      const bool is_its_final =
          chart_.states[leaf].shape == Shape::final && chart_.contains(state, leaf) &&
          (chart_.states[leaf].parent == state || chart_.states[state].shape == Shape::parallel);
      if (!is_its_final && !chart_.are_side_by_side(leaf, state)) return false;
      const auto is_enabled = [&](const Edge& other) {
        return &other == &edge || explorer_.implies(edge, other);
      };
      const auto found = explorer_.find(trigger, true, is_enabled).candidate;
      return found && found->edge == &edge;
    });
  }

  void check_done_events(const Edge& edge) {
    const std::vector<std::string_view> descriptors =
        split_words(chart_.definition.transitions().at(edge.id).on);
    for (const std::string_view descriptor : descriptors) {
      const auto matched = also_matched_.find(descriptor);
      if (matched == also_matched_.end()) continue;
      for (const Node state : matched->second) {
        if (explorer_.is_exhausted()) return;
        explorer_.spend(descriptors.size());
        const std::string_view event = chart_.states[state].done_event.text();
        if (std::ranges::count(descriptors, event) > 0 || !takes_completion(edge, state)) continue;
        return report(edge, fmt::format("is also taken when {} completes, because {} matches {}; "
                                        "name that state without the dot",
                                        name_of(state), quote(descriptor), quote(event)));
      }
    }
  }

  /// A state that is always left at once draws only once, and is how a chart makes a random choice.
  void check_draws() {
    std::set<const Edge*> asked_at_rest;
    std::vector<const Edge*> asked;
    any_leaf(root, [&] {
      asked.clear();
      const Finding finding =
          explorer_.find({Trigger::Kind::immediate}, true, [&](const Edge& edge) {
            asked.push_back(&edge);
            return is_unconditional(edge);
          });
      if (!finding.candidate) asked_at_rest.insert(asked.begin(), asked.end());
      return false;
    });
    const auto is_draw = [](const Operation& operation) { return operation.op == Op::random; };
    for (const Edge* edge : asked_at_rest) {
      if (!mentions(chart_, edge->guard, is_draw)) continue;
      report(*edge,
             "is immediate, so its Math.random() is drawn again after every step, several times in "
             "one update; poll it (fsm.update), or draw into a variable on entry");
    }
  }

  const CompiledChart& chart_;
  const Survey& survey_;
  Explorer explorer_;
  /// By the done event of a state: the other states whose done events it is a prefix of.
  std::map<std::string, std::vector<Node>, std::less<>> also_matched_;
  std::vector<Slip> slips_;
};

}  // namespace

Slips find_slips(const CompiledChart& chart, const Survey& survey) {
  return SlipFinder(chart, survey).run();
}

}  // namespace fsm::detail
