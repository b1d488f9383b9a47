// How loading and building grow with the chart, and how long it takes to meet each limit.
#include "workloads.hpp"

#include <fmt/format.h>
#include <fsm/fsm.hpp>
#include <fsm/limits.hpp>
#include <fsm/trace.hpp>

#include <string>

namespace bench {
namespace {

namespace limits = fsm::limits;

/// `pattern` for each number below `count`, with {0} for that number and {1} for the next.
std::string numbered(std::size_t count, std::string_view pattern) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

/// As many of `piece` as fit a file.
std::string most(std::string_view piece) {
  std::string text;
  while (text.size() < limits::file_size - 200) text += piece;
  return text;
}

std::string chart(const std::string& body) { return "<scxml><data id='x'/>" + body + "</scxml>"; }

std::string on_entry(const std::string& actions) {
  return chart("<state><onentry>" + actions + "</onentry></state>");
}

// ---- Growth

/// States come in groups of this many: a chain of parents if deep, and a region if parallel.
constexpr std::size_t group_size = 100;

enum class Shape : std::uint8_t { flat, deep, parallel };

/// Each state has a transition on an event and a guarded, polled one.
struct Plan {
  Plan(Shape shape, std::size_t index) : name(fmt::format("S{}", index)) {
    const std::size_t first = index - index % group_size;
    if (shape == Shape::flat || index == first) {
      parent = "Top";
    } else {
      parent = fmt::format("S{}", shape == Shape::deep ? index - 1 : first);
    }
    target = fmt::format("S{}", first + 1 + (index + 1) % (group_size - 1));
  }

  std::string name;
  std::string parent;
  std::string target;
};

std::string file_of(Shape shape, std::size_t states) {
  const std::string_view top = shape == Shape::parallel ? "parallel" : "state";
  std::string text;
  std::vector<std::string> open{"Top"};
  for (std::size_t i = 0; i < states; ++i) {
    const Plan plan(shape, i);
    for (; open.back() != plan.parent; open.pop_back()) text += "</state>";
    open.push_back(plan.name);
    text += fmt::format(
        "<state id='{0}'><transition event='go' target='{1}'/>"
        "<transition event='fsm.update' cond='x > {2}' target='{1}'/>\n",
        plan.name, plan.target, i);
  }
  return chart(
      fmt::format("<{0} id='Top'>{1}{2}</{0}>", top, text, numbered(open.size() - 1, "</state>")));
}

Sample per_state(const Stopwatch& stopwatch, const fsm::FSMSystem& machine, std::size_t states) {
  const bool is_right = machine.is_started() && machine.states().size() == states + 1;
  return {stopwatch.nanoseconds_per(states) / 1000, is_right ? 1U : 0U};
}

Sample load(Shape shape, std::size_t states) {
  const std::string file = file_of(shape, states);
  fsm::FSMSystem machine;
  Stopwatch stopwatch;
  stopwatch.time([&] {
    machine = fsm::FSMSystem(fsm::Chart::parse(file));
    machine.start();
  });
  return per_state(stopwatch, machine, states);
}

Sample build(Shape shape, std::size_t states) {
  fsm::FSMSystem machine;
  Stopwatch stopwatch;
  stopwatch.time([&] {
    machine.add_variable("x");
    machine.add_state("Top", {.kind = shape == Shape::parallel ? fsm::StateKind::parallel
                                                               : fsm::StateKind::normal});
    for (std::size_t i = 0; i < states; ++i) {
      const Plan plan(shape, i);
      machine.add_state(plan.name, {.parent = plan.parent})
          .add_transition("go", plan.target)
          .add_transition({.to = plan.target, .when = fmt::format("x > {}", i)});
    }
    machine.start();
  });
  return per_state(stopwatch, machine, states);
}

void add_growth(Rows& rows, const std::string& shape_name, Shape shape) {
  for (const auto job : {load, build}) {
    rows.push_back({.name = (job == load ? "grow/load/" : "grow/build/") + shape_name,
                    .unit = "us/state",
                    .checksum = 1,
                    .rounds = 5,
                    .libfsm = [=] { return job(shape, 10'000); },
                    .baselines = {{"1,000", [=] { return job(shape, 1'000); }, 0.5}}});
  }
}

// ---- Limits

using Use = void (*)(const fsm::Chart&);

void step_both(const fsm::Chart& loaded) {
  fsm::FSMSystem(loaded).update(1);
  fsm::Crowd(loaded, {.size = 1}).update(1);
}

/// Reading the file must end in an Error that has `refusal` in its message, or get through if
/// `refusal` is empty.
Row reading(const std::string& name, std::string (*write)(), const std::string& refusal,
            const std::function<void(const std::string&)>& read) {
  const auto run = [=] {
    const std::string file = write();
    bool is_right = refusal.empty();
    Stopwatch stopwatch;
    stopwatch.time([&] {
      try {
        read(file);
        is_right = refusal.empty();
      } catch (const fsm::Error& error) {
        is_right = !refusal.empty() && std::string(error.what()).find(refusal) != std::string::npos;
      }
    });
    return Sample{stopwatch.milliseconds(), is_right ? 1U : 0U};
  };
  return {.name = (refusal.empty() ? "limit/accept/" : "limit/refuse/") + name,
          .unit = "ms",
          .checksum = 1,
          .rounds = 3,
          .libfsm = run,
          .at_most = 1000};
}

/// Loads the file and uses the chart.
Row trial(const std::string& name, std::string (*write)(), const std::string& refusal = {},
          Use use = step_both) {
  return reading(name, write, refusal, [=](const auto& file) { use(fsm::Chart::parse(file)); });
}

Rows refusals() {
  const auto with_variables = [] { return chart(numbered(1000, "<data id='v{}'/>") + "<state/>"); };
  const auto in_a_loop = [] {
    return chart(
        "<state id='A'><transition target='B'/></state>"
        "<state id='B'><transition target='A'/></state>");
  };
  return {
      trial(
          "file_size", [] { return most(" ") + most(" "); }, "larger than"),
      trial(
          "states", [] { return chart(most("<state/>")); }, "at most 60000 states"),
      trial(
          "transitions", [] { return chart("<state>" + most("<transition/>") + "</state>"); },
          "at most 500000 transitions"),
      trial(
          "events",
          [] { return chart("<transition event='" + numbered(600'000, "e{} ") + "'/><state/>"); },
          "at most 500000 events"),
      trial(
          "variables", [] { return chart(numbered(500'000, "<data id='v{}'/>")); }, "variables"),
      trial(
          "name_size", [] { return on_entry("<raise event='" + most("a.") + "'/>"); }, "longer"),
      trial(
          "statements", [] { return on_entry("<script>" + most("x++;") + "</script>"); },
          "statements"),
      trial(
          "actions", [] { return on_entry(most("<log/>")); }, "statements"),
      trial(
          "tokens", [] { return on_entry("<log expr='\"\"" + most("+x") + "'/>"); }, "operators"),
      trial(
          "names", [] { return chart("<transition target='" + most("A ") + "'/>"); }, "names"),
      trial(
          "nesting",
          [] { return chart(numbered(1'000'000, "<state>") + numbered(1'000'000, "</state>")); },
          "deep"),
      trial(
          "expression", [] { return chart("<transition cond='" + most("(") + "'/>"); }, "levels"),
      trial(
          "errors", [] { return chart(most("<a/>")); }, "too many errors"),
      trial("crowd_capacity", with_variables, "agents",
            [](const fsm::Chart& loaded) { (void)fsm::Crowd(loaded, {.size = 200'000'000}); }),
      trial("crowd_bytes", with_variables, "MiB",
            [](const fsm::Chart& loaded) { (void)fsm::Crowd(loaded, {.size = 10'000'000}); }),
      trial(
          "queued_events",
          [] {
            return chart("<state><transition event='e'>" + numbered(200, "<raise event='e'/>") +
                         "</transition><onentry><raise event='e'/></onentry></state>");
          },
          "can be queued"),
      trial(
          "posted_events", [] { return chart("<transition event='e'/><state/>"); }, "posted",
          [](const fsm::Chart& loaded) {
            fsm::FSMSystem machine(loaded);
            for (std::size_t i = 0; i <= limits::queued_events; ++i) machine.post("e");
          }),
      trial(
          "delayed_events",
          [] { return on_entry(numbered(20'000, "<send event='e' delay='9s'/>")); }, "delayed"),
      trial("settling_steps", in_a_loop, "did not settle"),
      trial("runaway_crowd", in_a_loop, "9999 more",
            [](const fsm::Chart& loaded) { fsm::Crowd(loaded, {.size = 10'000}).update(1); }),
      trial(
          "chained_events",
          [] {
            return chart(
                "<state id='A'><onentry><send event='e' delay='0.00001ms'/></onentry>"
                "<transition event='e' target='A'/></state>");
          },
          "did not settle"),
      trial(
          "multiplying_events",
          [] {
            return chart(
                "<state id='A'><onentry><send event='e' delay='0.01ms'/><send event='e' "
                "delay='0.01ms'/></onentry>"
                "<transition event='e' target='A'/></state>");
          },
          "delayed events"),
  };
}

/// Legal charts of the shapes in which work could grow faster than the file.
Rows awkward_charts() {
  return {
      trial("dotted_events",
            [] {
              return chart(
                  "<state>" +
                  numbered(10'000, "<transition event='e{}" + numbered(120, ".a") + "'/>") +
                  "</state>");
            }),
      trial("busy_state",
            [] {
              return chart(
                  "<state>" +
                  numbered(10'000, "<transition event='fsm.update e{0}' cond='x > {1}'/>") +
                  "</state>");
            }),
      trial(
          "busy_root",
          [] {
            return chart(numbered(
                10'000,
                "<state id='S{0}'/><transition event='fsm.update' cond='x > {1}' target='S{0}'/>"));
          }),
      trial("any_state",
            [] {
              return chart(numbered(10'000,
                                    "<state id='S{0}'/><transition event='fsm.update e{0}' "
                                    "cond='x == {1}' target='S{0}' fsm:any='true'/>"));
            }),
      trial("long_exit_rule",
            [] {
              const std::string part = "(" + numbered(100, "x > {} || ") + "x)";
              return chart("<state fsm:exitwhen='" + numbered(20, part + " || ") + "x'>" +
                           "<transition event='fsm.update' cond='x' target='End'/>" +
                           numbered(10'000, "<state/>") + "</state><state id='End'/>");
            }),
      trial("deep_wide_history",
            [] {
              return chart("<state id='Top'><transition event='fsm.update' target='H0'/>" +
                           numbered(120, "<parallel><history id='H{}' type='deep'/>") +
                           numbered(10'000, "<state/>") + numbered(120, "</parallel>") +
                           "</state>");
            }),
  };
}

// ---- Traces

std::string trace_of(std::size_t count, std::string_view piece) {
  std::string text = "<trace version='1' dropped='0'><chart><![CDATA[" + chart("<state/>");
  text += "]]></chart>";
  for (std::size_t i = 0; i < count; ++i) text += piece;
  return std::move(text) + "</trace>";
}

/// Writes a trace in which `variables` change in each record, and makes its page.
Sample view_trace(std::size_t records, std::size_t variables) {
  fsm::FSMSystem machine(fsm::Chart::parse(chart(
      numbered(variables, "<data id='v{}'/>") + "<state><transition event='fsm.update'><script>" +
      numbered(variables, "v{} += 1;") + "</script></transition></state>")));
  fsm::start_trace(machine, records);
  for (std::size_t i = 0; i < records; ++i) machine.update(0.02);
  std::string text;
  std::string page;
  Stopwatch stopwatch;
  stopwatch.time([&] {
    text = fsm::trace_text(machine);
    page = fsm::Trace::parse(text).page();
  });
  const bool has_the_end = page.find(fmt::format(",{}],\"moves\"", records)) != std::string::npos;
  return {stopwatch.nanoseconds_per(text.size()), has_the_end ? 1U : 0U};
}

Rows traces() {
  const auto refuse = [](const char* name, std::string (*write)(), const char* refusal) {
    return reading(name, write, refusal, [](const auto& file) { (void)fsm::Trace::parse(file); });
  };
  const auto view = [](const std::string& name, std::size_t records, std::size_t variables) {
    return Row{
        .name = "limit/accept/" + name,
        .unit = "ns/byte",
        .checksum = 1,
        .libfsm = [=] { return view_trace(records, variables); },
        .baselines = {{"a tenth", [=] { return view_trace(records / 10, variables); }, 0.5}}};
  };
  return {
      refuse(
          "trace_size", [] { return trace_of(limits::trace_size / 4, "    "); }, "larger than"),
      refuse(
          "trace_tags", [] { return trace_of(limits::trace_size / 5, "<a/>"); }, "tags"),
      refuse(
          "trace_records", [] { return trace_of(limits::trace_tags - 10, "<a b='' c='' d=''/>e"); },
          "records"),
      view("most_records", limits::trace_records, 1),
      // More than a file holds, so the oldest records must go.
      view("largest_trace", 100'000, 20),
  };
}

}  // namespace

Rows limit_rows() {
  Rows rows;
  add_growth(rows, "flat", Shape::flat);
  add_growth(rows, "deep", Shape::deep);
  add_growth(rows, "parallel", Shape::parallel);
  for (const auto more : {refusals, awkward_charts, traces}) {
    for (Row& row : more()) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace bench
