#include "inspect/trace/element.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "chart/compiled_chart.hpp"
#include "inspect/access.hpp"
#include "inspect/wording.hpp"
#include "scxml/escapes.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

class TraceElement {
 public:
  TraceElement(const TraceText& text, pugi::xml_node element) : text_(text), element_(element) {}

  [[nodiscard]] std::string_view name() const { return element_.name(); }
  [[nodiscard]] bool has(const char* attribute) const {
    return !element_.attribute(attribute).empty();
  }
  [[nodiscard]] std::string_view operator[](const char* attribute) const {
    return element_.attribute(attribute).value();
  }
  [[nodiscard]] std::string label(const char* attribute, std::size_t longest = 200) const {
    return printable(unescape((*this)[attribute]), longest);
  }

  [[noreturn]] void refuse(std::string_view cause) const { text_.refuse(element_, cause); }
  [[noreturn]] void refuse(const char* attribute, std::string_view expected) const {
    refuse(fmt::format("{}={} is not {}", attribute, quote((*this)[attribute]), expected));
  }

  [[nodiscard]] std::uint64_t whole_number(const char* attribute) const {
    const std::string_view text = (*this)[attribute];
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) {
      refuse(attribute, "a whole number");
    }
    return number;
  }

  /// After a restore, a state may have been entered before the trace began.
  [[nodiscard]] Ticks moment(const char* attribute, bool may_be_negative = false) const {
    const double latest = 2 * to_seconds(clock_limit);
    const double seconds = read_number((*this)[attribute]).value_or(EventData::missing);
    if (!(seconds <= latest && seconds >= (may_be_negative ? -latest : 0))) {
      refuse(attribute, "a number of seconds");
    }
    const auto most = static_cast<double>(clock_limit);
    return std::llround(std::clamp(seconds * ticks_per_second, -most, most));
  }

  [[nodiscard]] const Edge& edge(const CompiledChart& chart) const {
    const std::uint64_t index = whole_number("index");
    if (index >= chart.edges.size()) refuse("index", "a transition of the chart");
    return chart.edges[index];
  }

  [[nodiscard]] std::vector<Node> states(const CompiledChart& chart, const char* attribute) const {
    std::vector<Node> nodes;
    for (const std::string_view name : split_words((*this)[attribute])) {
      nodes.push_back(chart.node_of(chart.definition.find_state(unescape(name))));
      if (nodes.back() == root) refuse("the chart has no state " + quote(name));
    }
    return nodes;
  }

  /// The machine itself if none is named.
  [[nodiscard]] Node state(const CompiledChart& chart, const char* attribute) const {
    const std::vector<Node> named = states(chart, attribute);
    return named.empty() ? root : named.front();
  }

 private:
  const TraceText& text_;
  pugi::xml_node element_;
};

TraceRecord::Kind kind_of(const TraceElement& element) {
  const auto index = std::ranges::find(record_names, element.name()) - record_names.begin();
  if (index == std::ssize(record_names)) {
    element.refuse("expected <change>, <event>, <transition>, <restore> or <failure>");
  }
  return static_cast<TraceRecord::Kind>(index);
}

std::string describe(const TraceElement& element, TraceRecord::Kind kind) {
  constexpr std::size_t longest_message = 1000;
  switch (kind) {
    case TraceRecord::Kind::change: return {};
    case TraceRecord::Kind::restore: return "restored from a snapshot";
    case TraceRecord::Kind::failure: return "failed: " + element.label("message", longest_message);
    case TraceRecord::Kind::event:
      return fmt::format("event {}{}{}", element.label("name"),
                         element.has("data") ? " " + element.label("data") : "",
                         element.has("outcome") ? " (" + element.label("outcome") + ")" : "");
    case TraceRecord::Kind::transition: break;
  }
  std::string_view manner = element.has("push") ? "push" : "change";
  if (element.has("pop")) manner = "pop";
  if (!element.has("from")) return "start in " + element.label("to");
  return fmt::format("{} \xE2\x86\x92 {}{}", element.label("from"), element.label("to"),
                     element.has("index") ? "" : " by a direct " + std::string(manner));
}

std::pair<VariableId, double> read_set(const TraceElement& element, const CompiledChart& chart) {
  const VariableId variable{chart.definition.variable_names().find(unescape(element["name"])).id};
  if (variable == VariableId::none) element.refuse("name", "a variable of the chart");
  std::optional<double> value = read_number(element["value"]);
  if (!value) value = read_symbol(chart, unescape(element["value"]));
  if (!value) element.refuse("value", "a number or a symbol of the chart");
  const bool is_float =
      chart.definition.variables()[index_of(variable)].type == VariableType::float32 &&
      std::abs(*value) <= std::numeric_limits<float>::max();
  return {variable, is_float ? static_cast<float>(*value) : *value};
}

void read_child(const TraceElement& child, const CompiledChart& chart, TraceRecord& record) {
  if (child.name() == "set") {
    record.values.push_back(read_set(child, chart));
  } else if (child.name() == "entered") {
    record.entries.emplace_back(child.state(chart, "state"), child.moment("at", true));
  } else if (child.name() == "due") {
    record.dues.emplace_back(&child.edge(chart),
                             child.has("at") ? child.moment("at", true) : never);
  } else if (child.name() == "waiting") {
    if (!record.waiting) record.waiting.emplace();
    if (!child.has("index") && !child.has("to") && !child.has("pop")) return;
    record.waiting->push_back({child.has("index") ? &child.edge(chart) : nullptr,
                               child.state(chart, "from"), child.state(chart, "to"),
                               unescape(child["data"])});
  } else if (child.name() == "suspended") {
    if (!record.suspended) record.suspended.emplace();
    const Node state = child.state(chart, "state");
    if (state != root)
      record.suspended->push_back({state, child.has("top"), child.moment("after")});
  } else if (child.name() == "deferred") {
    record.deferred.emplace();
    for (const std::string_view name : split_words(child["events"]))
      record.deferred->push_back(unescape(name));
  } else if (child.name() == "score") {
    const std::optional<double> score = read_number(child["value"]);
    if (!score) child.refuse("value", "a number");
    record.scores.emplace_back(child.state(chart, "state"), *score);
  } else {
    child.refuse("expected <set>, <entered>, <due>, <waiting>, <suspended>, <deferred> or <score>");
  }
}

Chart read_chart(const TraceText& text, pugi::xml_node trace) {
  const pugi::xml_node element = trace.first_child();
  if (std::string_view(element.name()) != "chart") text.refuse(trace, "the trace has no <chart>");
  std::string scxml;
  for (const pugi::xml_node piece : element.children()) scxml += piece.value();
  try {
    return Chart::parse(scxml);
  } catch (const ChartError& error) {
    text.refuse(element, "the chart is damaged: " + error.diagnostics().front().message);
  }
}

}  // namespace

void TraceText::refuse(std::ptrdiff_t offset, std::string_view cause) const {
  const std::string_view before = text.substr(0, static_cast<std::size_t>(offset));
  fail(ErrorCode::invalid_argument, "{}:{}: {}", file,
       lines_before + static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1, cause);
}

std::optional<double> read_number(std::string_view text) {
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  if (text == "NaN") return std::numeric_limits<double>::quiet_NaN();
  const double sign = text.starts_with('-') ? -1 : 1;
  if (sign < 0) text.remove_prefix(1);
  if (text == "Infinity") return sign * std::numeric_limits<double>::infinity();
  if (text.empty() || decimal_size(text) != text.size()) return std::nullopt;
  return sign * decimal_value(text);
}

std::optional<double> read_symbol(const CompiledChart& chart, std::string_view text) {
  if (text.size() < 2 || !text.starts_with('\'') || !text.ends_with('\'')) return std::nullopt;
  const SymbolName symbol(chart.definition.symbols().names().find(text.substr(1, text.size() - 2)));
  return symbol ? std::optional<double>(index_of(symbol.id())) : std::nullopt;
}

TraceHead read_trace_head(const TraceText& text, pugi::xml_node trace) {
  const TraceElement element(text, trace);
  const std::uint64_t version = element.whole_number("version");
  if (version != 1 && version != 2) element.refuse("version", "known to this release");
  TraceHead head{read_chart(text, trace), version};
  if (element.has("agent")) head.agent = element.whole_number("agent");
  head.dropped = element.whole_number("dropped");
  head.with_can_exit = element.states(Access::to(head.chart), "can-exit");
  std::ranges::sort(head.with_can_exit);
  return head;
}

TraceRecord read_trace_record(const TraceText& text, const CompiledChart& chart,
                              pugi::xml_node element) {
  const TraceElement own(text, element);
  TraceRecord record{.kind = kind_of(own),
                     .is_together = own["together"] == "true",
                     .is_ignored = own["outcome"] == "ignored",
                     .time = own.moment("time")};
  record.text = describe(own, record.kind);
  record.event = own.label("event");
  record.data = unescape(own["data"]);
  if (own.has("clock")) record.clock = own.moment("clock", true);
  if (own.has("index") && own["index"] != "removed") record.edge = &own.edge(chart);
  if (own.has("active")) record.leaves = own.states(chart, "active");
  for (const pugi::xml_node child : element.children()) read_child({text, child}, chart, record);
  return record;
}

}  // namespace fsm::detail
