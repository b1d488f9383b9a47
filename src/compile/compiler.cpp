#include "compile/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "compile/findings.hpp"
#include "compile/layout.hpp"
#include "compile/linker.hpp"
#include "compile/programs.hpp"
#include "rules/agent.hpp"
#include "rules/evaluate.hpp"
#include "snapshot/schema.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

Manner manner_of(const TransitionDef& transition) noexcept {
  if (transition.pop) return Manner::pop;
  return transition.push ? Manner::push : Manner::plain;
}

class Compiler {
 public:
  Compiler(CompiledChart& chart, Findings& findings)
      : definition_(chart.definition),
        chart_(chart),
        findings_(findings),
        linker_(definition_, chart, findings) {}

  void run() {
    lay_out_states(definition_, chart_);
    linker_.link_initial_values();
    chart_.edges.reserve(definition_.transitions().size());
    for (const auto& [id, transition] : definition_.transitions()) add_edge(id, transition);
    for (std::size_t node = 0; node < chart_.states.size(); ++node) {
      fill_state(static_cast<Node>(node));
    }
    linker_.finish();
    const std::size_t tabled_events = definition_.event_names().compact_id_count();
    for (std::size_t id = 0; id < tabled_events; ++id) {
      chart_.event_prefixes.push_back(chart_.prefix_of(definition_.event_names()[id].text));
    }
    lay_out_timers(chart_);
    const EventName error(definition_.event_names().find(error_event));
    if (std::ranges::any_of(chart_.edges, [&](const Edge& edge) {
          return error && !edge.wildcard && chart_.takes(edge, error.id());
        })) {
      chart_.error_event = error;
    }
  }

 private:
  /// Where something is written, and `subject()` says what it is.
  template <class Subject>
  struct Place {
    int line;
    Subject subject;
  };

  template <class Subject, class Cause>
  void report(const Place<Subject>& place, const Cause& cause) {
    findings_.add(place.line, place.subject, cause);
  }

  template <class Subject>
  static Place<Subject> place(int line, Subject subject) {
    return {line, std::move(subject)};
  }

  /// Leaves out the names that are unknown.
  template <class Subject>
  std::vector<Node> find_states(const std::vector<std::string>& names,
                                const Place<Subject>& place) {
    std::vector<Node> nodes;
    for (const std::string& name : names) {
      const Node node = chart_.node_of(definition_.find_state(name));
      if (node == root) {
        report(place, [&] { return definition_.unknown_state(name); });
      } else {
        nodes.push_back(node);
      }
    }
    return nodes;
  }

  /// In document order, and such that all can be active together.
  template <class Subject>
  std::vector<Node> find_targets(const std::vector<std::string>& names,
                                 const Place<Subject>& place) {
    std::vector<Node> targets = find_states(names, place);
    const auto state_of = [&](Node target) { return chart_.state_or_parent(target); };
    std::ranges::stable_sort(targets, {}, state_of);
    const auto clash = std::ranges::adjacent_find(targets, [&](Node a, Node b) {
      return !chart_.are_side_by_side(state_of(a), state_of(b));
    });
    if (clash != targets.end()) {
      report(place, [&] {
        return fmt::format("{} and {} must be in different regions of a parallel state",
                           name_of(clash[0]), name_of(clash[1]));
      });
    }
    return targets;
  }

  void add_edge(TransitionId id, const Definition::Transition& transition) {
    const auto here = place(transition.line, [&] { return definition_.describe(transition); });
    const Node source = chart_.node_of(definition_.find_state(transition.from));
    Vertex& owner = chart_.states[source];
    if (source == root && !transition.from.empty()) {
      report(here, [&] { return definition_.unknown_state(transition.from); });
    } else if (owner.shape == Shape::final || owner.is_history()) {
      report(here, [] { return "a final state or a history cannot have transitions"; });
    }

    const bool is_timed = transition.after || transition.after_expr || transition.every;
    Edge& edge = chart_.edges.emplace_back(
        Edge{.id = id,
             .index = static_cast<std::uint32_t>(chart_.edges.size()),
             .source = source,
             .targets = find_targets(transition.to, here),
             .events = transition.events,
             .wildcard = transition.wildcard,
             .polled = transition.polled,
             .immediate = transition.is_immediate(),
             .any = transition.any,
             .reenter = transition.reenter,
             .force = transition.force,
             .internal = transition.internal || manner_of(transition) == Manner::push,
             .manner = manner_of(transition),
             .timer = is_timed ? 0 : no_timer,
             .delay = checked_delay(transition.after.value_or(0)),
             .after_expr = linker_.link(transition.after_expr, source),
             .guard = linker_.link(guard_of(transition), source),
             .action = linker_.link(transition.action, source)});
    if (const auto fixed = linker_.constant_delay(transition.after_expr, edge.after_expr, source)) {
      edge.delay = *fixed;
      edge.after_expr = no_expr;
    }

    if (transition.every && !give_period(edge, *transition.every))
      report(here, [] { return std::string(bad_period); });
    if (edge.any && !edge.targets.empty() &&
        chart_.are_side_by_side(source, chart_.state_or_parent(edge.targets.front()))) {
      report(here, [] { return "an any-state transition cannot lead into another region"; });
    }
    (edge.any ? owner.any_state_edges : owner.edges).push_back(&edge);
    if (edge.after_expr != no_expr) owner.timed_on_entry.push_back(&edge);
    owner.scope.any_state |= edge.any;
    owner.scope.immediate |= edge.immediate;
    chart_.has_immediates |= edge.immediate;
    chart_.has_polled_edges |= edge.polled;
    chart_.has_pushes |= edge.manner == Manner::push;
    owner.scope.repeating |= edge.repeats;
    if ((edge.immediate && is_timed) || edge.repeats) {
      owner.timeouts.push_back(&edge);
      chart_.has_timeouts = true;
    }
  }

  [[nodiscard]] bool give_period(Edge& edge, const Formula& seconds) {
    edge.repeats = true;
    edge.after_expr = linker_.link(seconds, edge.source);
    const Operation& period = chart_.operations[edge.after_expr];
    if (period.op == Op::number) edge.delay = -to_delay(period.number).value_or(0);
    return edge.delay < 0;
  }

  void add_deferrals_and_tags(Node node, const StateDef& state) {
    Vertex& vertex = chart_.states[node];
    for (const std::string& descriptor : state.defer) {
      const std::string_view event = event_of_descriptor(descriptor);
      vertex.defers_all |= event.empty();
      if (!event.empty())
        vertex.defers.push_back(EventId{definition_.event_names().find(event).id});
    }
    vertex.scope.deferrals = chart_.states[vertex.parent].scope.deferrals || !state.defer.empty();
    chart_.has_deferrals |= vertex.scope.deferrals;
    for (const std::string& tag : state.tags) {
      std::vector<Node>& tagged = chart_.tagged[tag];
      if (tagged.empty() || !chart_.contains(tagged.back(), node)) tagged.push_back(node);
    }
  }

  /// Its parent is filled already.
  void fill_state(Node node) {
    Vertex& vertex = chart_.states[node];
    Vertex& parent = chart_.states[vertex.parent];
    const Definition::State& state = definition_.state(vertex.name.id());
    if (vertex.shape == Shape::compound) vertex.choose = state.choose;
    vertex.score = linker_.link(state.score, vertex.parent);
    chart_.has_choices |= vertex.choose != Choose::initial;
    chart_.draws_random |= vertex.choose == Choose::weighted;
    add_deferrals_and_tags(node, state);
    vertex.initial = find_initial(node);
    vertex.initial_action = linker_.link(state.initial_action, chart_.state_or_parent(node));
    vertex.on_enter = linker_.link(state.on_enter, node);
    vertex.on_update = linker_.link(state.on_update, node);
    vertex.on_exit = linker_.link(state.on_exit, node);
    vertex.exit_when = linker_.link(state.exit_when, node);
    if (state.allow) {
      vertex.allow = find_states(*state.allow, place(state.line, [&] {
        return definition_.path(state.name) + ", allowed targets";
      }));
    }
    vertex.done_event = EventName(definition_.event_names().find(done_event(state.name)));

    vertex.acts_on_entry = !vertex.on_enter.empty() || !vertex.initial_action.empty() ||
                           !vertex.timed_on_entry.empty() || vertex.shape == Shape::final ||
                           vertex.choose != Choose::initial;
    if (vertex.is_history()) parent.acts_on_entry |= !vertex.initial_action.empty();
    vertex.scope.any_state |= parent.scope.any_state;
    vertex.scope.immediate |= parent.scope.immediate;
    vertex.scope.repeating |= parent.scope.repeating;
    vertex.scope.update_actions = parent.scope.update_actions || !vertex.on_update.empty();
    vertex.scope.parallel = parent.scope.parallel || parent.shape == Shape::parallel;
    vertex.can_hop = vertex.shape == Shape::leaf && !vertex.scope.parallel &&
                     !vertex.scope.immediate && !vertex.allow && vertex.exit_when == no_expr &&
                     !vertex.acts_on_entry && vertex.on_exit.empty();
    chart_.has_update_actions |= vertex.scope.update_actions;
    chart_.has_exit_conditions |= vertex.exit_when != no_expr;
  }

  std::vector<Node> find_initial(Node node) {
    const Vertex& vertex = chart_.states[node];
    const Definition::State& state = definition_.state(vertex.name.id());
    const auto here = place(state.initial_line > 0 ? state.initial_line : state.line, [&] {
      return definition_.path(state.name) + (vertex.is_history() ? ", default" : ", initial state");
    });
    const Node top = chart_.state_or_parent(node);
    const Vertex& owner = chart_.states[top];
    const auto is_own_history = [&](Node target) {
      return chart_.states[target].is_history() && chart_.states[target].parent == top;
    };

    std::vector<Node> targets = find_targets(state.initial, here);
    for (const Node target : targets) {
      if (target == top || !chart_.contains(top, target)) {
        report(here,
               [&] { return fmt::format("{} is not inside {}", name_of(target), name_of(top)); });
      } else if (vertex.is_history() && is_own_history(target)) {
        report(here,
               [&] { return fmt::format("{} is a history of the same state", name_of(target)); });
      }
    }
    if (vertex.is_history() && owner.children.empty()) {
      report(here, [&] { return fmt::format("{} has no child to resume", name_of(top)); });
    }
    if (!targets.empty() || owner.children.empty()) return targets;

    if (owner.shape == Shape::parallel) return vertex.is_history() ? owner.children : targets;
    if (vertex.is_history() && std::ranges::none_of(owner.initial, is_own_history)) {
      return owner.choose == Choose::initial ? owner.initial : std::vector{top};
    }
    return {owner.children.front()};
  }

  [[nodiscard]] std::string name_of(Node node) const {
    return quote(chart_.states[node].name.text());
  }

  const Definition& definition_;
  CompiledChart& chart_;
  Findings& findings_;
  Linker linker_;
};

std::shared_ptr<const CompiledChart> build(Definition definition,
                                           std::vector<Diagnostic> earlier_errors,
                                           bool observes_all_timers = false) {
  const FloatScope standard;
  auto chart = std::make_shared<CompiledChart>();
  static std::atomic<std::uint64_t> count = 0;
  chart->serial = ++count;
  chart->definition = std::move(definition);
  Findings findings(chart->definition.sources(), std::move(earlier_errors));
  Compiler(*chart, findings).run();
  findings.throw_if_any();
  if (observes_all_timers) chart->observed_timers = chart->timer_count;

  // An initial value that its variable cannot hold is an error in the chart, not in a machine.
  Agent agent(*chart, chart->initial_values.size());
  initialise_variables(agent);

  compile_programs(*chart);
  chart->schema = write_schema(*chart);
  return chart;
}

}  // namespace

std::shared_ptr<const CompiledChart> compile(Definition definition,
                                             std::vector<Diagnostic> earlier_errors) {
  const bool is_empty = earlier_errors.empty() && definition.state(StateId::none).children.empty();
  if (is_empty) {
    throw ChartError(
        {{definition.file(), definition.file().empty() ? 0 : 1, "the chart has no states"}});
  }
  return build(std::move(definition), std::move(earlier_errors));
}

std::shared_ptr<const CompiledChart> with_all_timers_observed(const CompiledChart& chart) {
  return build(chart.definition, {}, true);
}

std::shared_ptr<const CompiledChart> empty_chart() {
  static const std::shared_ptr<const CompiledChart> chart = build(Definition(), {});
  return chart;
}

}  // namespace fsm::detail
