#include "inspect/trace/viewer_data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <utility>

#include "inspect/access.hpp"
#include "inspect/notes.hpp"
#include "inspect/reading.hpp"
#include "inspect/wording.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

constexpr std::size_t longest_cause = 1000;
/// Between two records. A guard such as `_clock % 1 < 0.5` would have no end of them.
constexpr int most_changes_of_reasons = 64;

/// As `Kind` in viewer/data.js.
int kind_for_viewer(const TraceRecord& record) {
  constexpr int ignored = 5;
  constexpr int together = 6;
  if (record.kind == TraceRecord::Kind::event && record.is_ignored) return ignored;
  if (record.kind == TraceRecord::Kind::transition && record.is_together) return together;
  return static_cast<int>(record.kind);
}

std::int64_t index_or_none(const Edge* edge) {
  return edge != nullptr ? std::int64_t{edge->index} : -1;
}

}  // namespace

ViewerData::ViewerData(const TraceHead& head)
    : head_(head),
      chart_(Access::to(head.chart)),
      diagram_(chart_),
      titles_(diagram_),
      scored_(foreseeable_scores(chart_)),
      scores_(scored_.size()),
      replay_(head),
      reasons_(head, replay_,
               [this](const std::vector<Explanation>& lines) { return number_of(lines); }) {
  static_cast<void>(number_of(std::string()));
}

std::string ViewerData::write(std::span<const TraceRecord> records, bool has_ended) {
  const FloatScope standard;
  const std::string chart = count_ == 0 ? write_chart() : "null";
  std::vector<std::size_t> causes(records.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    const TraceRecord& record = records[i];
    pass_time(replay_.time_of(record));
    // The guards of a microstep were all tested before any of its actions.
    for (std::size_t leg = i; !record.is_together && leg < records.size(); ++leg) {
      if (leg > i && !records[leg].is_together) break;
      causes[leg] = find_cause(records[leg]);
    }
    if (count_ == 0 || !record.is_idle() || replay_.goes_back(record)) {
      add(record, causes[i]);
    } else {
      replay_.apply(record);
    }
  }
  return fmt::format(
      R"({{"chart":{},"end":{},"hasEnded":{},"texts":{},"lists":{},"records":{},"values":{},)"
      R"("moves":{},"clocks":{},"reasons":{}}})",
      chart, to_seconds(now_), has_ended, news_.texts.take(), news_.lists.take(),
      news_.records.take(), news_.values.take(), news_.moves.take(), news_.clocks.take(),
      news_.reasons.take());
}

std::string ViewerData::write_chart() const {
  std::string title = head_.chart.name().empty() ? "Trace" : printable(head_.chart.name());
  if (head_.agent) title += fmt::format(", agent {}", *head_.agent);
  JsonArray states;
  for (std::size_t node = 0; node < chart_.states.size(); ++node) {
    const Vertex& state = chart_.states[node];
    JsonArray notes;
    for (const std::string& note : diagram_.boxes[node].log) notes.add("{}", json_string(note));
    states.add(R"({{"name":{},"parent":{},"end":{},"shape":{},"initial":[{}],"notes":{}}})",
               json_string(diagram_.boxes[node].name), state.parent, state.end,
               static_cast<int>(state.shape), fmt::join(state.initial, ","), notes.take());
  }
  JsonArray arrows;
  for (const Diagram::Arrow& arrow : diagram_.arrows) {
    arrows.add(R"({{"from":{},"to":{},"transition":{},"isAny":{},"hasTarget":{},"label":{}}})",
               arrow.from.node, arrow.to.node, index_or_none(arrow.edge),
               arrow.from.kind == Diagram::End::Kind::any,
               arrow.edge == nullptr || !arrow.edge->targets.empty(), json_string(arrow.label));
  }
  JsonArray variables;
  for (const VariableDef& variable : chart_.definition.variables()) {
    variables.add("{}", json_string(printable(variable.name)));
  }
  for (const Node state : scored_) {
    variables.add("{}", json_string("score of " + diagram_.boxes[state].name));
  }
  return fmt::format(
      R"({{"title":{},"dropped":{},"states":{},"arrows":{},"variables":{},"scores":{}}})",
      json_string(title), head_.dropped, states.take(), arrows.take(), variables.take(),
      scored_.size());
}

void ViewerData::pass_time(Ticks until) {
  for (int i = 0; i < most_changes_of_reasons; ++i) {
    const std::optional<Ticks> change = reasons_.next_change(now_, until);
    if (!change) break;
    now_ = *change;
    note_reasons(nullptr);
  }
  replay_.set_time(now_ = until);
}

void ViewerData::add(const TraceRecord& record, std::size_t cause) {
  const std::size_t index = count_++;
  const bool is_unmarked_restore = replay_.goes_back(record) && record.text.empty();
  const std::string title =
      is_unmarked_restore ? "the clock was set back" : titles_.title_of(record);
  const bool says_all =
      title.starts_with(record.text) || (record.edge != nullptr && record.edge->targets.empty() &&
                                         record.edge->manner != Manner::pop);
  news_.records.add(
      "{},{},{},{},{},{}", to_seconds(now_),
      is_unmarked_restore ? static_cast<int>(TraceRecord::Kind::restore) : kind_for_viewer(record),
      number_of(title), index_or_none(record.edge), says_all ? 0 : number_of(record.text), cause);
  if (record.kind == TraceRecord::Kind::event) read_event_data(chart_, record.data, event_data_);

  const Ticks clock_start = replay_.clock_start();
  for (const Replay::Move& move : replay_.apply(record)) {
    news_.moves.add("{},{},{},{}", index, move.state, static_cast<int>(move.status),
                    to_seconds(move.since));
  }
  if (replay_.clock_start() != clock_start) {
    news_.clocks.add("{},{}", index, to_seconds(replay_.clock_start()));
  }
  for (const auto& [id, number] : record.values) {
    const VariableType type = chart_.definition.variables()[index_of(id)].type;
    const std::string text = show_value(chart_.definition, type, number);
    const bool is_number =
        type != VariableType::boolean && type != VariableType::symbol && std::isfinite(number);
    news_.values.add("{},{},{}", index, index_of(id), is_number ? text : json_string(text));
  }
  note_scores();
  note_reasons(&record);
}

void ViewerData::note_scores() {
  for (std::size_t i = 0; i < scored_.size(); ++i) {
    const double score = read_value(replay_.agent(), chart_.states[scored_[i]].score, nullptr);
    std::string text = format_number(score);
    if (text == scores_[i]) continue;
    news_.values.add("{},{},{}", count_ - 1, chart_.initial_values.size() + i,
                     std::isfinite(score) ? text : json_string(text));
    scores_[i] = std::move(text);
  }
}

void ViewerData::note_reasons(const TraceRecord* record) {
  const std::size_t list = reasons_.find(record);
  if (std::exchange(last_reasons_, list) == list) return;
  news_.reasons.add("{},{},{}", count_ - 1, to_seconds(now_), list);
}

/// The scores that it chose by, and what made its guard true, by the values from before its
/// actions.
std::size_t ViewerData::find_cause(const TraceRecord& record) {
  std::string cause = titles_.scores_of(record);
  if (record.edge != nullptr && record.edge->guard != no_expr && replay_.fits_chart()) {
    const TransitionDef& written = chart_.definition.transitions().at(record.edge->id);
    const Reading guard = read_guard(replay_.agent(), guard_of(written)->tree, record.edge->guard,
                                     record.event.empty() ? nullptr : &event_data_.view());
    if (guard.truth == true) cause = guard.reason + (cause.empty() ? "" : "; ") + cause;
  }
  return cause.empty() ? 0 : number_of(printable(cause, longest_cause));
}

std::size_t ViewerData::number_of(const std::string& text) {
  const auto [entry, is_new] = text_numbers_.try_emplace(text, text_numbers_.size());
  if (is_new) news_.texts.add("{}", json_string(text));
  return entry->second;
}

std::size_t ViewerData::number_of(const std::vector<Explanation>& lines) {
  JsonArray list;
  for (const Explanation& line : lines) {
    list.add("[{},{},{}]", static_cast<int>(line.verdict),
             index_or_none(chart_.find_edge(line.transition)), number_of(line.text));
  }
  const auto [entry, is_new] = list_numbers_.try_emplace(list.take(), list_numbers_.size());
  if (is_new) news_.lists.add("{}", entry->first);
  return entry->second;
}

}  // namespace fsm::detail
