#include "inspect/trace/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "inspect/trace/reader.hpp"
#include "inspect/wording.hpp"
#include "scxml/escapes.hpp"
#include "scxml/writer.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

using Kind = Recorder::Record::Kind;

/// Records are written while the game runs, and a document for each would take ten times as long.
std::string attribute(std::string_view name, std::string_view value) {
  std::string text = " ";
  text += name;
  text += "=\"";
  for (const char c : value) {
    const bool is_markup = c == '&' || c == '<' || c == '"' || static_cast<unsigned char>(c) < ' ';
    is_markup ? text += fmt::format("&#{};", static_cast<int>(c)) : text += c;
  }
  text += '"';
  return text;
}

std::string unless_empty(std::string_view name, std::string_view value) {
  return value.empty() ? "" : attribute(name, value);
}

std::string moment(std::string_view name, Ticks time) {
  return attribute(name, format_number(to_seconds(time)));
}

std::string child(std::string_view name, std::string_view attributes) {
  return fmt::format("    <{}{} />\n", name, attributes);
}

std::string_view word_for(Outcome outcome) {
  if (outcome == Outcome::handled) return {};
  if (outcome == Outcome::deferred) return "deferred";
  return outcome == Outcome::waiting ? "waiting" : "ignored";
}

std::string write_deferred(const Standing& standing, const NameTable& events) {
  std::string names;
  for (const EventId event : standing.deferred) {
    names += (names.empty() ? "" : " ") + escape_name(events[index_of(event)].text);
  }
  return child("deferred", attribute("events", names));
}

}  // namespace

TraceWriter::TraceWriter(std::shared_ptr<const CompiledChart> chart)
    : chart_(std::move(chart)), definition_(&chart_->definition) {
  for (const TransitionId id : transitions_as_written(*definition_)) {
    indices_.emplace(id, indices_.size());
  }
}

std::string TraceWriter::write_all(const TraceSubject& subject, Recorder& recorder,
                                   std::size_t room, std::string_view stream) const {
  const auto record_at = [&](std::size_t i) -> const Recorder::Record& {
    return i == 0 ? recorder.beginning() : recorder.records()[i - 1];
  };
  pugi::xml_document document;
  pugi::xml_node element = document.append_child("chart");
  element.append_child(pugi::node_cdata).set_value(write_scxml(*definition_).c_str());
  const std::string chart = to_text(element, 1);
  const std::string end = recorder.now() > recorder.last().time ? write_time(recorder.now()) : "";

  std::vector<std::string> pieces;  // Newest first.
  std::size_t size = write_head(subject, UINT64_MAX, stream).size() + chart.size() + end.size();
  for (std::size_t i = recorder.records().size(); i > 0 && size <= room; --i) {
    pieces.push_back(write(record_at(i), *record_at(i - 1).standing, subject.events));
    size += pieces.back().size();
  }
  // What is dropped changes the beginning, and with it the room that is left.
  std::string beginning;
  do {
    while (!pieces.empty() && size + beginning.size() > room) {
      size -= pieces.back().size();
      pieces.pop_back();
    }
    recorder.keep_last(pieces.size());
    beginning = write(recorder.beginning(), {}, subject.events);
  } while (!pieces.empty() && size + beginning.size() > room);

  std::string text = write_head(subject, recorder.dropped(), stream) + chart + beginning;
  text.reserve(size + beginning.size() + end_of_trace.size());
  for (; !pieces.empty(); pieces.pop_back()) text += pieces.back();
  text += end;
  return text;
}

std::string TraceWriter::write_head(const TraceSubject& subject, std::uint64_t dropped,
                                    std::string_view stream) const {
  std::vector<StateId> with_can_exit;
  for (const Vertex& state : chart_->states) {
    if (state.name && subject.has_can_exit && subject.has_can_exit(state.name.id())) {
      with_can_exit.push_back(state.name.id());
    }
  }
  return fmt::format("{}<trace version=\"2\"{}{} dropped=\"{}\"{}>\n", xml_declaration,
                     unless_empty("stream", stream),
                     subject.agent ? attribute("agent", std::to_string(*subject.agent)) : "",
                     dropped, unless_empty("can-exit", list(with_can_exit)));
}

std::string TraceWriter::write(const Recorder::Record& record, const Standing& before,
                               const NameTable& events) const {
  const std::string_view name = record_names.at(static_cast<std::size_t>(record.kind));
  const Standing& standing = *record.standing;
  std::string text = fmt::format("  <{}{}", name, moment("time", record.time));
  text += unless_empty("from", name_of(record.from));
  text += unless_empty("to", name_of(record.to));
  text += unless_empty(record.kind == Kind::event ? "name" : "event",
                       escape_name(events[index_of(record.event)].text));
  text += unless_empty(record.kind == Kind::failure ? "message" : "data", escape_text(record.data));
  if (record.kind == Kind::event) text += unless_empty("outcome", word_for(record.outcome));
  if (record.transition != TransitionId::none) {
    const auto found = indices_.find(record.transition);
    text += attribute("index", found != indices_.end() ? std::to_string(found->second) : "removed");
  }
  if (record.manner >= Manner::push)
    text += attribute(record.manner == Manner::push ? "push" : "pop", "true");
  if (record.is_together) text += attribute("together", "true");
  if (standing.leaves != before.leaves) text += attribute("active", list(standing.leaves));
  if (standing.clock_start != before.clock_start) {
    text += moment("clock", elapsed(standing.clock_start, record.time));
  }

  std::string children = write_values(record);
  if (&standing != &before) children += write_timers(record, before);
  if (standing.waiting != before.waiting) children += write_waiting(standing);
  if (standing.suspended != before.suspended) children += write_suspended(standing);
  if (standing.deferred != before.deferred) children += write_deferred(standing, events);
  text += children.empty() ? " />\n" : fmt::format(">\n{}  </{}>\n", children, name);
  return text;
}

std::string TraceWriter::write_time(Ticks now) {
  return fmt::format("  <change{} />\n", moment("time", now));
}

/// Leaves out what a reader supposes: that a state was entered when it became active.
std::string TraceWriter::write_timers(const Recorder::Record& record,
                                      const Standing& before) const {
  std::string text;
  for (const auto& [state, time] : record.standing->entries) {
    const auto known =
        std::ranges::lower_bound(before.entries, state, {}, &std::pair<StateId, Ticks>::first);
    const bool was_active = known != before.entries.end() && known->first == state;
    if (time == (was_active ? known->second : record.time) || !exists(state)) continue;
    text += child("entered", unless_empty("state", name_of(state)) + moment("at", time));
  }
  for (const auto& due : record.standing->dues) {
    const auto found = indices_.find(due.first);
    if (found == indices_.end() || std::ranges::binary_search(before.dues, due)) continue;
    text += child("due", attribute("index", std::to_string(found->second)) +
                             (due.second != never ? moment("at", due.second) : ""));
  }
  return text;
}

/// The whole list, or one empty element for an empty list.
std::string TraceWriter::write_waiting(const Standing& standing) const {
  std::string text;
  for (const Standing::Wait& wait : standing.waiting) {
    if (const auto found = indices_.find(wait.transition); found != indices_.end()) {
      text += child("waiting", attribute("index", std::to_string(found->second)) +
                                   unless_empty("data", escape_text(wait.data)));
    } else if (wait.transition == TransitionId::none && exists(wait.from) && exists(wait.to)) {
      text += child("waiting", unless_empty("from", name_of(wait.from)) +
                                   (wait.to != StateId::none ? attribute("to", name_of(wait.to))
                                                             : attribute("pop", "true")));
    }
  }
  return text.empty() ? child("waiting", "") : text;
}

/// Likewise.
std::string TraceWriter::write_suspended(const Standing& standing) const {
  std::string text;
  for (const auto& [state, is_top, stay] : standing.suspended) {
    if (!exists(state)) continue;
    text += child("suspended", attribute("state", name_of(state)) + moment("after", stay) +
                                   (is_top ? attribute("top", "true") : ""));
  }
  return text.empty() ? child("suspended", "") : text;
}

std::string TraceWriter::write_values(const Recorder::Record& record) const {
  std::string text;
  for (const auto& [id, number] : record.values) {
    const VariableDef& variable = definition_->variables()[index_of(id)];
    const SymbolName symbol = variable.type == VariableType::symbol
                                  ? definition_->symbols().with_id(number)
                                  : SymbolName();
    text +=
        child("set", attribute("name", escape_name(variable.name)) +
                         attribute("value", symbol ? fmt::format("'{}'", escape_text(symbol.text()))
                                                   : show_value(variable.type, number)));
  }
  for (const auto& [state, number] : record.scores) {
    if (!exists(state)) continue;
    text += child("score",
                  attribute("state", name_of(state)) + attribute("value", format_number(number)));
  }
  return text;
}

std::string TraceWriter::name_of(StateId state) const {
  return escape_name(definition_->state_names()[index_of(state)].text);
}

/// Without those that an edit has removed since.
std::string TraceWriter::list(const std::vector<StateId>& states) const {
  std::string text;
  for (const StateId id : states) {
    if (exists(id)) text += (text.empty() ? "" : " ") + name_of(id);
  }
  return text;
}

bool TraceWriter::exists(StateId state) const {
  return state == StateId::none || definition_->state(state).exists;
}

}  // namespace fsm::detail
