// The cliff hunt: what one more feature, or twice as many of something, costs a calm crowd.
#include "cliff.hpp"
#include "workloads.hpp"

#include <fmt/format.h>

namespace bench {
namespace {

std::string element(const char* name, const std::string& content) {
  return fmt::format("<{0}>{1}</{0}>", name, content);
}
std::string script(const char* statements) { return element("script", statements); }
std::string on_entry(const std::string& actions) { return element("onentry", actions); }

std::string polled(const std::string& guard, const char* target, const char* attributes = "") {
  return fmt::format("<transition event='fsm.update' cond='{}' target='{}' {}/>", guard, target,
                     attributes);
}

/// The inputs are never negative.
std::string never_in_update(const char* action) {
  return element("fsm:onupdate", fmt::format("<if cond='v0 &lt; 0'>{}</if>", action));
}

/// The parent has rules that never hold, though half of them have a part that often does.
CalmChart with_rules(std::size_t above_a_leaf) {
  CalmChart chart;
  for (std::size_t rule = 2; rule < above_a_leaf; ++rule) {
    const std::string often =
        rule % 2 == 0 ? "" : fmt::format("v{} > {} &amp;&amp; ", rule / 2 % 4, 30 + rule);
    chart.in_parent += polled(fmt::format("{}v{} &lt; -{}", often, rule % 4, rule), "Away");
  }
  return chart;
}

CalmChart with_events(std::size_t count) { return {.leaves = 200, .events = count}; }
CalmChart with_leaves(std::size_t count) { return {.leaves = count}; }
CalmChart with_inputs(std::size_t count) { return {.leaves = 64, .inputs = count}; }
CalmChart with_regions(std::size_t count) { return {.regions = count}; }

/// Each leaf has one more guard, in a chart with every kind of value.
CalmChart with_guard(const char* guard) {
  return {.at_top =
              "<data id='LIMIT' expr='97' fsm:scope='const'/>"
              "<data id='RANGE' expr='{grunt: 96, archer: 97, mage: 98}' fsm:scope='const'/>"
              "<data id='limit' expr='97' fsm:scope='shared'/>"
              "<data id='hour' expr='12' fsm:scope='shared'/>"
              "<data id='side' expr='Math.floor(3 * Math.random())' fsm:type='int'/>"
              "<data id='kind' expr=\"side == 0 ? 'grunt' : side == 1 ? 'archer' : 'mage'\"/>",
          .in_leaf = polled(guard, "{next}")};
}

CalmChart with_update(const char* statements) {
  return {.in_parent = element("fsm:onupdate", script(statements))};
}

/// Each leaf's first transition leads through a parent of three. Without `how` it does not choose.
CalmChart choosing(std::string_view how) {
  std::string children;
  for (const char* input : {"v0", "v1", "v2"}) {
    children += fmt::format("<state id='{{leaf}}{}' {}/>", input,
                            how.empty() ? "" : fmt::format("fsm:score='{}'", input));
  }
  return {.beside_leaf = fmt::format("<state id='{{leaf}}a' {}>{}{}</state>",
                                     how.empty() ? "" : fmt::format("fsm:choose='{}'", how),
                                     polled("_time > 0.1", "{next}"), children),
          .first_target = "{leaf}a"};
}

CalmChart interrupted(std::string_view way_in, std::string_view way_out) {
  return {.in_parent = fmt::format(
              "<transition event='fsm.update' cond='v3 > 98' target='Stunned' fsm:any='true' {}/>"
              "<state id='Stunned'><transition event='fsm.update' cond='v3 &lt; 97' {}/></state>",
              way_in, way_out)};
}

struct Addition {
  const char* name;
  CalmChart with;
  CalmChart without{};
};

std::vector<Addition> additions() {
  const std::string count = script("x += 1");
  const std::string on_ping = "<transition event='ping'>" + count + "</transition>";
  const char* raise = "<raise event='ping'/>";
  const char* send = "<send event='ping' delay='300ms'/>";
  const char* log = "<log label='v0' expr='v0'/>";
  const std::string leave = polled("v3 > 98", "Away");
  const CalmChart leaving{.in_parent = leave};
  const auto with_history = [&](const char* type) {
    return CalmChart{.in_parent = leave + fmt::format("<history id='Resume' type='{}'/>", type),
                     .way_back = "Resume"};
  };
  return {
      {"entry_action", {.in_leaf = on_entry(count)}},
      {"exit_action", {.in_leaf = element("onexit", count)}},
      {"transition_action", {.in_transitions = count}},
      {"update_action", {.in_parent = element("fsm:onupdate", script("x += _dt"))}},
      {"host_action", {.in_leaf = on_entry(script("animate()"))}},
      {"arguments",
       {.in_leaf = on_entry(script("animate(v0, x + 1)"))},
       {.in_leaf = on_entry(script("animate()"))}},
      {"host_event", {.in_leaf = on_entry("<send event='told' target='#_parent' namelist='v0'/>")}},
      {"part",
       {.at_top = "<fsm:part id='Trip'><data id='v3'/><state id='Out'>" +
                  polled("v3 &lt; 97", "Back") +
                  "</state><final id='Back'/></fsm:part>"
                  "<state id='Errand' fsm:src='#Trip'><fsm:param name='v3' "
                  "location='v3'/><transition event='done.state.Errand' target='Alive'/></state>",
        .in_parent = polled("v3 > 98", "Errand")},
       leaving},
      {"log", {.in_leaf = on_entry(log)}},
      {"raise", {.in_parent = on_ping, .in_leaf = on_entry(raise)}},
      {"send", {.in_parent = on_ping, .in_leaf = on_entry(send)}},
      {"idle_raise", {.in_parent = on_ping + never_in_update(raise)}},
      {"idle_send", {.in_parent = on_ping + never_in_update(send)}},
      {"idle_log", {.in_parent = never_in_update(log)}},
      {"unused_state",
       {.at_top = "<state id='Unused' fsm:exitwhen='x > 0'>" + on_ping +
                  element("fsm:onupdate", std::string(raise) + send + log) +
                  polled("Math.random() &lt; 0.5", "Away") + "</state>"}},
      {"delay", {.in_leaf = "<transition event='fsm.update' fsm:after='1.5s' target='{next}'/>"}},
      {"drawn_delay",
       {.in_leaf = "<transition event='fsm.update' fsm:afterexpr='0.5 + 4 * Math.random()' "
                   "target='{next}'/>"}},
      {"cooldown",
       {.in_leaf = on_entry(script("ready = _clock + 0.79")) +
                   polled("_clock >= ready &amp;&amp; v1 > 80", "{next}")}},
      {"random_guard", {.in_parent = polled("Math.random() &lt; 0.001", "Away")}},
      {"immediate_guard", {.in_parent = "<transition cond='v3 > 98' target='Away'/>"}, leaving},
      {"immediate_chain",
       {.beside_leaf = "<state id='{leaf}a'><transition cond='v1 > 50' target='{next}'/>"
                       "<transition target='{leaf}b'/></state>"
                       "<state id='{leaf}b'><transition target='{next}'/></state>",
        .first_target = "{leaf}a"}},
      {"conditional_draw",
       {.in_parent = polled("v3 > 50 &amp;&amp; Math.random() &lt; 0.002", "Away")}},
      {"any_state", {.at_top = polled("v3 > 98", "Away", "fsm:any='true'")}, leaving},
      {"exit_when", {.leaf_attributes = "fsm:exitwhen='_time >= 0.3'"}},
      {"shallow_history", with_history("shallow"), leaving},
      {"deep_history", with_history("deep"), leaving},
      {"final_child",
       {.in_parent = polled("v3 > 98", "Done", "type='internal'") +
                     "<final id='Done'/><transition event='done.state.Alive' target='Away'/>"},
       leaving},
      {"final_state", {.at_top = "<final id='Gone'/>", .in_parent = polled("v3 > 98", "Gone")}},
      {"best_choice", choosing("best"), choosing("")},
      {"weighted_choice", choosing("weighted"), choosing("")},
      {"push", interrupted("fsm:push='true'", "fsm:pop='true'"), interrupted("", "target='S0'")},
      {"defer",
       {.in_parent = on_ping, .in_leaf = on_entry(send), .leaf_attributes = "fsm:defer='other'"},
       {.in_parent = on_ping, .in_leaf = on_entry(send)}},
      {"deferring",
       {.at_top = "<state id='Busy' fsm:defer='ping'>" + on_entry("<send event='ping'/>") +
                  polled("v3 &lt; 97", "Alive") + "</state>",
        .in_parent = on_ping + polled("v3 > 98", "Busy")},
       leaving},
      {"every", {.in_parent = "<transition fsm:every='0.5s'>" + count + "</transition>"}},
      {"rate", {.in_parent = "<transition fsm:rate='0.06' target='Away'/>"}},
      {"tags", {.leaf_attributes = "fsm:tags='busy'"}},
      {"region", with_regions(2)},
      {"parallel_exit", {.regions = 2, .in_parent = leave}, with_regions(2)},
      {"constant", with_guard("v1 > LIMIT"), with_guard("v1 > 97")},
      {"shared_bound", with_guard("v1 > limit"), with_guard("v1 > 97")},
      {"shared_test", with_guard("hour > 6 &amp;&amp; v1 > 97"), with_guard("v1 > 97")},
      {"symbol", with_guard("kind == &apos;mage&apos; &amp;&amp; v1 > 97"),
       with_guard("side == 2 &amp;&amp; v1 > 97")},
      {"table", with_guard("v1 > RANGE[kind]"), with_guard("v1 > 97")},
      {"bit_test", with_guard("side &amp; 2 &amp;&amp; v1 > 97"),
       with_guard("side == 2 &amp;&amp; v1 > 97")},
      {"hypot", with_guard("Math.hypot(v1, v2) > 135"), with_guard("v1 * v1 + v2 * v2 > 18225")},
      {"local", with_update("var d = v0 - v1; x = d * d"),
       with_update("x = (v0 - v1) * (v0 - v1)")},
      {"sine", with_update("x = Math.sin(v0)"), with_update("x = Math.sqrt(v0)")},
      {"normal_delay",
       {.in_leaf = "<transition event='fsm.update' target='{next}' "
                   "fsm:afterexpr='Math.abs(Random.normal(2.5, 1))'/>"}},
      {"11_rules", with_rules(11)},
      {"164_events", with_events(164), with_events(CalmChart::fired_events)},
  };
}

Row row(const std::string& name, const CalmChart& chart) {
  return {.name = "cliff/" + name,
          .unit = "ns/agent",
          .checksum = compared_agents,
          .rounds = 3,
          .libfsm = [=] { return time_calm_crowd(chart); }};
}

Row compared(Row row, const std::string& name, const CalmChart& chart, double target) {
  row.baselines.push_back({name, [=] { return time_calm_crowd(chart); }, target, Checksum::own});
  return row;
}

void add_doublings(Rows& rows, const char* name, CalmChart (*chart_with)(std::size_t),
                   std::size_t least, std::size_t most) {
  for (std::size_t count = 2 * least; count <= most; count *= 2) {
    rows.push_back(compared(row(fmt::format("{}/{}", name, count), chart_with(count)), "half",
                            chart_with(count / 2), 0.5));
  }
}

}  // namespace

Rows cliff_rows() {
  Rows rows{row("calm", {})};
  for (const auto& [name, with, without] : additions()) {
    rows.push_back(compared(row(std::string("add/") + name, with), "without", without, 0.25));
  }
  add_doublings(rows, "rules", with_rules, 2, 64);
  add_doublings(rows, "events", with_events, CalmChart::fired_events, 2048);
  add_doublings(rows, "states", with_leaves, 16, 4096);
  add_doublings(rows, "variables", with_inputs, 4, 64);
  add_doublings(rows, "regions", with_regions, 2, 16);
  return rows;
}

}  // namespace bench
