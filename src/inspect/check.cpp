// Warnings about charts, and the chart as a file.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fsm/inspect.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "inspect/access.hpp"
#include "inspect/detours.hpp"
#include "inspect/slips.hpp"
#include "inspect/survey.hpp"
#include "inspect/symbol_slips.hpp"
#include "inspect/wording.hpp"
#include "paths.hpp"
#include "scxml/document.hpp"
#include "scxml/reader.hpp"
#include "scxml/writer.hpp"
#include "support/error_list.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

constexpr std::size_t longest_message = 1000;

class Checker {
 public:
  explicit Checker(const CompiledChart& chart)
      : chart_(chart),
        definition_(chart.definition),
        survey_(survey(chart)),
        is_used_(definition_.variables().size()) {}

  std::vector<Diagnostic> run() && {
    if (survey_.is_complete) {
      check_reach();
      check_shadows();
      check_loops();
      check_evictions();
      check_slips();
    } else {
      warn(0, "the chart is too large for its states and transitions to be checked");
    }
    check_choices();
    check_completions();
    check_deferrals();
    check_statements();
    check_detours();
    check_variables();
    for (const auto& [line, message] : find_symbol_slips(chart_)) warn(line, message);
    for (const Diagnostic& warning : definition_.warnings()) {
      if (is_about_shadowed(warning)) continue;
      warnings_.push_back(
          {warning.file, warning.line, printable(warning.message, longest_message)});
    }
    sort_by_place(warnings_, definition_.file());
    return std::move(warnings_);
  }

 private:
  void warn(int line, std::string_view message) {
    if (echoes_.is_echo(line)) return;
    warnings_.push_back(definition_.sources().diagnose(line, printable(message, longest_message)));
    if (line == 0) warnings_.back().file = definition_.file();
  }
  [[nodiscard]] const TransitionDef& written(const Edge& edge) const {
    return definition_.transitions().at(edge.id);
  }
  [[nodiscard]] std::string name_of(Node node) const {
    return quote(chart_.states[node].name.text());
  }

  void check_reach() {
    // A chart without any is driven by direct changes.
    const auto has_target = [](const Edge& edge) { return !edge.targets.empty(); };
    if (std::ranges::none_of(chart_.edges, has_target)) return;
    for (Node node = 1; node < chart_.states[root].end; ++node) {
      const Vertex& state = chart_.states[node];
      const bool is_outermost = state.parent == root || survey_.states[state.parent].is_reached;
      if (survey_.states[node].is_reached || state.is_history() || !is_outermost) continue;
      warn(definition_.state(state.name.id()).line,
           fmt::format("state {} is unreachable: no transition that can be taken leads to it",
                       name_of(node)));
    }
  }

  void check_shadows() {
    const Sources& sources = definition_.sources();
    for (const Edge& edge : chart_.edges) {
      const Survey::EdgeFacts& facts = survey_.edges[edge.index];
      if (facts.is_taken || facts.shadowed_by == nullptr) continue;
      const TransitionDef& rival = written(*facts.shadowed_by);
      warn(written(edge).line,
           fmt::format(
               "{} is never taken: it is shadowed by {}{}", show_transition(written(edge)),
               show_transition(rival),
               rival.line > 0 ? fmt::format(" (line {})", sources.place_of(rival.line).line) : ""));
      const Sources::Place place = sources.place_of(written(edge).line);
      // A part described it in its own names.
      const bool is_in_part = place.line != written(edge).line;
      shadowed_[{place.file, place.line}].insert(is_in_part ? ""
                                                            : definition_.describe(written(edge)));
    }
  }

  /// Whether a warning from loading only says again that a transition is shadowed.
  [[nodiscard]] bool is_about_shadowed(const Diagnostic& warning) const {
    const auto on_line = shadowed_.find({warning.file, warning.line});
    return on_line != shadowed_.end() &&
           std::ranges::any_of(on_line->second, [&](const std::string& transition) {
             return warning.message.starts_with(transition);
           });
  }

  /// Whether one region might end a loop in another, by leaving their parallel state.
  [[nodiscard]] bool can_regions_interrupt() const {
    return std::ranges::any_of(chart_.edges, [&](const Edge& edge) {
      const Vertex& source = chart_.states[edge.source];
      const auto is_outside = [&](Node target) { return !chart_.contains(source.parent, target); };
      const bool is_region = chart_.states[source.parent].shape == Shape::parallel;
      return edge.immediate && source.scope.parallel && !edge.targets.empty() &&
             (is_region || std::ranges::any_of(edge.targets, is_outside));
    });
  }

  void check_loops() {
    const bool spares_regions = can_regions_interrupt();
    const auto next_of = [&](Node node) {
      return spares_regions && chart_.states[node].scope.parallel ? root
                                                                  : survey_.states[node].next;
    };
    std::vector<Node> walk_of(chart_.states.size(), root);
    for (Node start = 1; start < chart_.states[root].end; ++start) {
      Node node = start;
      for (; node != root && walk_of[node] == root; node = next_of(node)) walk_of[node] = start;
      if (node == root || walk_of[node] != start) continue;

      std::vector<std::string_view> loop{chart_.states[node].name.text()};
      for (Node other = node; loop.size() == 1 || other != node;) {
        other = next_of(other);
        loop.push_back(chart_.states[other].name.text());
      }
      warn(written(*survey_.states[node].passage).line,
           fmt::format("immediate transitions without a guard loop for ever: {}",
                       fmt::join(loop, " -> ")));
    }
  }

  void check_evictions() {
    std::set<const Edge*> reported;
    for (Node node = 1; node < chart_.states[root].end; ++node) {
      const Survey::StateFacts& facts = survey_.states[node];
      if (!facts.is_entered_by_event || facts.evictor == nullptr) continue;
      if (!reported.insert(facts.evictor).second) continue;
      warn(written(*facts.evictor).line,
           fmt::format("{} has no guard, so it evicts {} as soon as an event has led there; guard "
                       "it, or give that state an exit condition",
                       show_transition(written(*facts.evictor)), name_of(node)));
    }
  }

  void check_slips() {
    const Slips slips = find_slips(chart_, survey_);
    for (const auto& [edge, message] : slips.found) {
      warn(written(*edge).line, fmt::format("{} {}", show_transition(written(*edge)), message));
    }
    if (!slips.is_complete) warn(0, "the chart is too large for all its transitions to be checked");
  }

  void check_choices() {
    const auto has_score = [&](Node child) { return chart_.states[child].score != no_expr; };
    for (Node node = 1; node < chart_.states[root].end; ++node) {
      const Vertex& state = chart_.states[node];
      const StateDef& declared = definition_.state(state.name.id());
      if (declared.choose == Choose::initial || std::ranges::any_of(state.children, has_score))
        continue;
      warn(declared.line,
           fmt::format("state {} chooses, but none of its children has a score", name_of(node)));
    }
  }

  void check_completions() {
    const std::string done = done_event("");
    const auto is_final = [&](Node node) { return chart_.states[node].shape == Shape::final; };
    const auto can_complete = [&](const auto& self, const Vertex& state) -> bool {
      const auto completes = [&](Node region) {
        return chart_.states[region].is_history() || is_final(region) ||
               self(self, chart_.states[region]);
      };
      return state.shape == Shape::parallel ? std::ranges::all_of(state.children, completes)
                                            : std::ranges::any_of(state.children, is_final);
    };
    for (const Edge& edge : chart_.edges) {
      for (const std::string_view descriptor : split_words(written(edge).on)) {
        if (!descriptor.starts_with(done)) continue;
        const StateId id = definition_.find_state(descriptor.substr(done.size()));
        if (id == StateId::none || can_complete(can_complete, chart_.states[chart_.node_of(id)]))
          continue;
        warn(written(edge).line,
             fmt::format("{} waits for {} to complete, which takes a final state {}",
                         show_transition(written(edge)), name_of(chart_.node_of(id)),
                         chart_.states[chart_.node_of(id)].shape == Shape::parallel
                             ? "in each of its regions"
                             : "among its children"));
      }
    }
  }

  void check_deferrals() {
    // A descriptor also stands for the longer events that begin with it.
    std::vector<bool> is_taken(definition_.event_names().texts().size());
    for (const Edge& edge : chart_.edges) {
      for (EventId event : edge.events) {
        for (; event != EventId::none; event = chart_.prefix_of(event))
          is_taken[index_of(event)] = true;
      }
    }
    for (const Vertex& state : chart_.states) {
      for (const EventId event : state.defers) {
        const std::string_view name = chart_.event_name(event).text();
        if (is_taken[index_of(event)] || definition_.listens_for(name)) continue;
        warn(definition_.state(state.name.id()).line,
             fmt::format("event {} is deferred, but no transition takes it", quote(name)));
      }
    }
  }

  void check_detours() {
    for (const Detour& detour : foresee_detours(chart_)) {
      const Edge* const edge = detour.edge;
      warn(edge != nullptr ? written(*edge).line : 0,
           fmt::format("{}{}, so a crowd steps those agents one by one",
                       edge != nullptr ? show_transition(written(*edge)) + " " : "",
                       reason_for(chart_, detour)));
    }
  }

  void check_statements() {
    for (const Edge& edge : chart_.edges) check(edge.action);
    for (const Vertex& state : chart_.states) {
      check(state.initial_action);
      for (const auto* routines : {&state.on_enter, &state.on_update, &state.on_exit}) {
        for (const Routine& routine : *routines) check(routine);
      }
    }
  }

  void check(const Routine& routine) {
    for (const Command& command : routine) {
      if (const auto* assign = std::get_if<Command::Assign>(&command.what)) {
        is_used_[index_of(assign->variable)] = true;
      } else if (const auto* choice = std::get_if<Command::If>(&command.what)) {
        for (const Command::If::Branch& branch : choice->branches) check(branch.body);
      } else if (const auto* send = std::get_if<Command::Send>(&command.what)) {
        if (definition_.listens_for(send->event.text())) continue;
        warn(command.line,
             fmt::format("event {} is {}, but no transition takes it", quote(send->event.text()),
                         send->internal ? "raised" : "sent"));
      }
    }
  }

  void check_variables() {
    for (const Operation& operation : chart_.operations) {
      if (operation.op == Op::variable) is_used_[operation.subject] = true;
    }
    for (std::size_t i = 0; i < is_used_.size(); ++i) {
      const VariableDef& variable = definition_.variables()[i];
      if (is_used_[i]) continue;
      warn(variable.line, fmt::format("variable {} is never used", quote(variable.name)));
    }
  }

  const CompiledChart& chart_;
  const Definition& definition_;
  Survey survey_;
  std::vector<bool> is_used_;  // By variable.
  // By file and line, as the definition describes them.
  std::map<std::pair<std::string_view, int>, std::set<std::string>> shadowed_;
  Echoes echoes_{definition_.sources()};
  std::vector<Diagnostic> warnings_;
};

std::vector<Problem> to_problems(const std::vector<Diagnostic>& diagnostics, bool are_errors,
                                 const std::map<std::string, std::string>& files) {
  std::vector<Problem> problems;
  std::map<std::string, std::vector<std::string>> decoded;
  for (const Diagnostic& diagnostic : diagnostics) {
    const std::string& file = diagnostic.file;
    std::vector<std::string>& lines = decoded[file];
    if (lines.empty() && files.contains(file)) lines = decode_lines(files.at(file));
    const auto index = static_cast<std::size_t>(diagnostic.line) - 1;
    problems.push_back({{printable(file, std::string::npos), diagnostic.line,
                         printable(diagnostic.message, longest_message)},
                        are_errors,
                        index < lines.size() ? printable(trim(lines[index])) : ""});
  }
  return problems;
}

}  // namespace
}  // namespace fsm::detail

namespace fsm {

std::vector<Diagnostic> check(const Chart& chart) {
  return detail::Checker(detail::Access::to(chart)).run();
}

std::vector<Problem> detail::check_chart_file(const std::string& file) {
  std::map<std::string, std::string> files;
  const auto read = [&](const std::string& path) { return files[path] = read_chart_file(path); };
  try {
    return detail::to_problems(check(Chart::parse(read(file), file, read)), false, files);
  } catch (const ChartError& error) {
    return detail::to_problems(error.diagnostics(), true, files);
  } catch (const Error& error) {
    std::string message = error.what();
    if (message.starts_with(file + ": ")) message.erase(0, file.size() + 2);
    return detail::to_problems({{file, 0, message}}, true, {});
  }
}

std::string to_scxml(const Chart& chart) {
  return detail::write_scxml(detail::Access::to(chart).definition);
}

}  // namespace fsm
