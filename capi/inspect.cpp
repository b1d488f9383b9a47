// Checking, drawing, explaining and tracing. Each result is a text.
#include <fsm/fsm.h>

#include "convert.hpp"
#include "handles.hpp"
#include "paths.hpp"

using namespace fsm;
using namespace fsm::capi;

namespace {

DiagramFormat to_format(std::int32_t format) {
  if (format == FSM_DIAGRAM_MERMAID) return DiagramFormat::mermaid;
  if (format != FSM_DIAGRAM_DOT) reject("format", "is no FSM_DIAGRAM_ value");
  return DiagramFormat::dot;
}

std::string to_lines(const std::vector<Explanation>& explanations) {
  std::string text;
  for (const Explanation& explanation : explanations) text += explanation.text + '\n';
  return text;
}

std::size_t to_capacity(std::int32_t records) {
  return records == 0 ? default_trace_records : to_count(records, "records");
}

}  // namespace

int32_t fsm_chart_check(fsm_chart chart, char* buffer, int32_t capacity) {
  return with_chart(chart, [=](const Chart& self) {
    std::string text;
    for (const Diagnostic& warning : check(self)) text += warning.to_string() + '\n';
    return write_text(text, buffer, capacity);
  });
}

int32_t fsm_chart_to_scxml(fsm_chart chart, char* buffer, int32_t capacity) {
  return with_chart(
      chart, [=](const Chart& self) { return write_text(to_scxml(self), buffer, capacity); });
}

int32_t fsm_draw(fsm_handle handle, int32_t format, char* buffer, int32_t capacity) {
  return fsm_draw_part(handle, format, nullptr, 0, buffer, capacity);
}

int32_t fsm_draw_part(fsm_handle handle, int32_t format, const char* inside, int32_t depth,
                      char* buffer, int32_t capacity) {
  const auto write = [=](auto& self) {
    const DiagramPart part{std::string(optional_text(inside)), to_count(depth, "depth")};
    return write_text(draw(self, to_format(format), part), buffer, capacity);
  };
  switch (kind_of(handle)) {
    case Kind::machine: return with_system(handle, write);
    case Kind::chart: return with_chart(handle, write);
    case Kind::crowd: return with_crowd(handle, write);
    default: return fail_handle(handle, Kind::none);
  }
}

int32_t fsm_explain(fsm_machine machine, char* buffer, int32_t capacity) {
  return with_system(machine, [=](const FSMSystem& self) {
    return write_text(to_lines(explain(self)), buffer, capacity);
  });
}

int32_t fsm_crowd_explain(fsm_crowd crowd, fsm_agent agent, char* buffer, int32_t capacity) {
  return with_crowd(crowd, [=](const Crowd& self) {
    return write_text(to_lines(explain(self, agent)), buffer, capacity);
  });
}

int32_t fsm_start_trace(fsm_machine machine, int32_t records) {
  return with_system(machine, [=](FSMSystem& self) { start_trace(self, to_capacity(records)); });
}

int32_t fsm_stream_trace(fsm_machine machine, const char* path, int32_t records) {
  return with_system(machine, [=](FSMSystem& self) {
    detail::stream_trace_to(self, required(path, "path"), to_capacity(records));
  });
}

int32_t fsm_stop_trace(fsm_machine machine) {
  return with_system(machine, [](FSMSystem& self) { stop_trace(self); });
}

int32_t fsm_trace_text(fsm_machine machine, char* buffer, int32_t capacity) {
  return with_system(
      machine, [=](FSMSystem& self) { return write_text(trace_text(self), buffer, capacity); });
}

int32_t fsm_crowd_start_trace(fsm_crowd crowd, const fsm_agent* agents, int32_t count,
                              int32_t records) {
  return with_crowd(crowd, [=](Crowd& self) {
    start_trace(self, to_agents(agents, count), to_capacity(records));
  });
}

int32_t fsm_crowd_stream_trace(fsm_crowd crowd, fsm_agent agent, const char* path,
                               int32_t records) {
  return with_crowd(crowd, [=](Crowd& self) {
    detail::stream_trace_to(self, agent, required(path, "path"), to_capacity(records));
  });
}

int32_t fsm_crowd_stop_trace(fsm_crowd crowd, const fsm_agent* agents, int32_t count) {
  return with_crowd(crowd, [=](Crowd& self) { stop_trace(self, to_agents(agents, count)); });
}

int32_t fsm_crowd_trace_text(fsm_crowd crowd, fsm_agent agent, char* buffer, int32_t capacity) {
  return with_crowd(
      crowd, [=](Crowd& self) { return write_text(trace_text(self, agent), buffer, capacity); });
}

int32_t fsm_trace_dot(const char* trace, char* buffer, int32_t capacity) {
  return guarded([=] {
    const Trace read = Trace::parse(required(trace, "trace"));
    return write_text(draw(read.chart(), DiagramFormat::dot), buffer, capacity);
  });
}

int32_t fsm_trace_page(const char* trace, const char* /*svg*/, char* buffer, int32_t capacity) {
  return guarded([=] {
    const Trace read = Trace::parse(required(trace, "trace"));
    return write_text(read.page(), buffer, capacity);
  });
}
