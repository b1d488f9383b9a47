// Starting and stopping traces, and writing them as files. trace_reader.cpp reads those.
#include <fmt/format.h>
#include <fsm/limits.hpp>
#include <fsm/trace.hpp>

#include <map>

#include "crowd/population.hpp"
#include "inspect/access.hpp"
#include "inspect/wording.hpp"
#include "machine/machine.hpp"
#include "rules/recorder.hpp"
#include "scxml/escapes.hpp"
#include "scxml/writer.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

using Record = Recorder::Record;

class TraceWriter {
 public:
  TraceWriter(const Definition& definition, const NameTable& events)
      : definition_(definition), events_(events) {
    for (const TransitionId id : transitions_as_written(definition)) {
      indices_.emplace(id, indices_.size());
    }
  }

  /// Drops from `recorder` the oldest records, if the file has no room for them.
  std::string write(Recorder& recorder, Ticks now, std::optional<AgentId> agent) const {
    const auto record_at = [&](std::size_t i) -> const Record& {
      return i == 0 ? recorder.beginning() : recorder.records()[i - 1];
    };
    const std::string chart = write_chart();
    const Record& last = record_at(recorder.records().size());
    const std::string end =
        now > last.time ? write_record({.time = now, .leaves = last.leaves}, last.leaves) : "";

    std::vector<std::string> pieces;  // Newest first.
    std::size_t size = chart.size() + end.size() + room_for_root;
    for (std::size_t i = recorder.records().size(); i > 0 && size <= limits::trace_size; --i) {
      size += pieces.emplace_back(write_record(record_at(i), record_at(i - 1).leaves)).size();
    }
    // What is dropped changes the beginning, and with it the room that is left.
    std::string beginning;
    do {
      while (!pieces.empty() && size + beginning.size() > limits::trace_size) {
        size -= pieces.back().size();
        pieces.pop_back();
      }
      recorder.keep_last(pieces.size());
      beginning = write_record(recorder.beginning(), {});
    } while (!pieces.empty() && size + beginning.size() > limits::trace_size);

    std::string text = fmt::format(
        "{}<trace version=\"1\"{} dropped=\"{}\">\n{}{}", xml_declaration,
        agent ? fmt::format(" agent=\"{}\"", *agent) : "", recorder.dropped(), chart, beginning);
    text.reserve(size + beginning.size());
    for (; !pieces.empty(); pieces.pop_back()) text += pieces.back();
    text += end + "</trace>\n";
    return text;
  }

 private:
  static constexpr std::size_t room_for_root = 128;

  [[nodiscard]] std::string write_chart() const {
    pugi::xml_document document;
    pugi::xml_node element = document.append_child("chart");
    element.append_child(pugi::node_cdata).set_value(write_scxml(definition_).c_str());
    return to_text(element, 1);
  }

  [[nodiscard]] std::string write_record(const Record& record,
                                         const std::vector<StateId>& leaves_before) const {
    const bool is_event = record.kind == Record::Kind::event;
    pugi::xml_document document;
    pugi::xml_node element = document.append_child(
        record.kind == Record::Kind::change ? "change" : (is_event ? "event" : "transition"));
    const auto set = [&](const char* attribute, const std::string& text) {
      if (!text.empty()) element.append_attribute(attribute) = text.c_str();
    };
    set("time", format_number(to_seconds(record.time)));
    set("from", name_in(definition_.state_names(), record.from));
    set("to", name_in(definition_.state_names(), record.to));
    set(is_event ? "name" : "event", name_in(events_, record.event));
    set("data", escape_text(record.data));
    if (is_event && record.outcome != Outcome::handled) {
      set("outcome", record.outcome == Outcome::waiting ? "waiting" : "ignored");
    }
    if (record.transition != TransitionId::none) {
      const auto found = indices_.find(record.transition);
      set("index", found != indices_.end() ? std::to_string(found->second) : "removed");
    }
    if (record.leaves != leaves_before) {
      element.append_attribute("active") = list(record.leaves).c_str();
    }

    for (const auto& [id, number] : record.values) {
      const VariableDef& variable = definition_.variables()[index_of(id)];
      pugi::xml_node value = element.append_child("set");
      value.append_attribute("name") = escape_name(variable.name).c_str();
      value.append_attribute("value") = show_value(definition_, variable.type, number).c_str();
    }
    return to_text(element, 1);
  }

  template <class Id>
  static std::string name_in(const NameTable& names, Id id) {
    return escape_name(names[index_of(id)].text);
  }

  /// Without those that an edit has removed since.
  [[nodiscard]] std::string list(const std::vector<StateId>& states) const {
    std::string text;
    for (const StateId id : states) {
      const Definition::State& state = definition_.state(id);
      if (state.exists) text += (text.empty() ? "" : " ") + escape_name(state.name);
    }
    return text;
  }

  const Definition& definition_;
  const NameTable& events_;
  std::map<TransitionId, std::size_t> indices_;
};

void check_records(std::size_t records) {
  if (records == 0 || records > limits::trace_records) {
    fail(ErrorCode::invalid_argument, "a trace keeps from 1 to {} records, not {}",
         limits::trace_records, records);
  }
}

}  // namespace
}  // namespace fsm::detail

namespace fsm {

using detail::Access;
using detail::Recorder;

void start_trace(FSMSystem& machine, std::size_t records) {
  detail::check_records(records);
  detail::Machine& inner = Access::to(machine);
  inner.set_recorder(std::make_unique<Recorder>(inner.agent(), records));
}

void start_trace(Crowd& crowd, const Agents& agents, std::size_t records) {
  detail::check_records(records);
  detail::Population& population = Access::to(crowd);
  population.check(agents);
  population.state.columns.add_alarms();
  population.each_index(agents, [&](std::uint32_t index) {
    const AgentId agent = population.state.slots.ids()(index);
    population.single().traces.insert_or_assign(agent,
                                                Recorder(population.inspect(agent), records));
  });
}

void stop_trace(FSMSystem& machine) noexcept { Access::to(machine).set_recorder(nullptr); }

void stop_trace(Crowd& crowd, const Agents& agents) noexcept {
  std::map<AgentId, Recorder>& traces = Access::to(crowd).single().traces;
  if (agents.is_all()) traces.clear();
  for (const AgentId agent : agents.list()) traces.erase(agent);
}

std::string trace_text(FSMSystem& machine) {
  detail::Machine& inner = Access::to(machine);
  Recorder* recorder = inner.stepper.state.recorder;
  if (recorder == nullptr) detail::fail(ErrorCode::wrong_moment, "the machine is not being traced");
  const Chart chart = machine.chart();
  if (!machine.is_stepping()) recorder->sample(inner.agent());
  return detail::TraceWriter(Access::to(chart).definition, inner.event_names())
      .write(*recorder, inner.agent().clock, {});
}

std::string trace_text(Crowd& crowd, AgentId agent) {
  detail::Population& population = Access::to(crowd);
  Recorder* recorder = population.single().recorder_of(agent);
  if (recorder == nullptr) {
    detail::fail(ErrorCode::wrong_moment, "agent {} is not being traced", agent);
  }
  if (crowd.contains(agent)) recorder->sample(population.inspect(agent));
  return detail::TraceWriter(population.chart->definition, population.event_names())
      .write(*recorder, crowd.contains(agent) ? recorder->time_at(population.state.clock) : 0,
             agent);
}

}  // namespace fsm
