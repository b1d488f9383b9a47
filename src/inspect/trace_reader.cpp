#include <fmt/format.h>
#include <fsm/limits.hpp>
#include <pugixml.hpp>

#include <algorithm>
#include <charconv>

#include "chart/compiled_chart.hpp"
#include "inspect/access.hpp"
#include "inspect/trace_contents.hpp"
#include "inspect/wording.hpp"
#include "scxml/escapes.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

using Xml = pugi::xml_node;
using Record = TraceContents::Record;

bool is_decimal(std::string_view text) {
  return !text.empty() && decimal_size(text) == text.size();
}

bool is_value(std::string_view text) {
  if (text == "true" || text == "false" || text == "NaN") return true;
  if (text.starts_with('-')) text.remove_prefix(1);
  return text == "Infinity" || is_decimal(text);
}

std::string label(Xml element, const char* attribute) {
  return printable(unescape(element.attribute(attribute).value()));
}

std::string describe_event(Xml element) {
  std::string text = "event " + label(element, "name");
  if (!element.attribute("data").empty()) text += " " + label(element, "data");
  if (!element.attribute("outcome").empty())
    text += fmt::format(" ({})", label(element, "outcome"));
  return text;
}

std::string describe_transition(Xml element) {
  if (element.attribute("from").empty()) return "start in " + label(element, "to");
  std::string text =
      fmt::format("{} \xE2\x86\x92 {}", label(element, "from"), label(element, "to"));
  if (!element.attribute("event").empty()) text += " on " + label(element, "event");
  return element.attribute("index").empty() ? text + " by a direct change" : text;
}

class TraceReader {
 public:
  TraceReader(std::string_view text, std::string_view file) : text_(text), file_(file) {}

  TraceContents read() && {
    const Xml trace = open();
    TraceContents contents{read_chart(trace)};
    chart_ = &Access::to(contents.chart);
    if (!trace.attribute("agent").empty()) contents.agent = whole_number(trace, "agent");
    contents.dropped = whole_number(trace, "dropped");
    for (const Xml element : find_records(trace)) contents.records.push_back(read_record(element));
    if (contents.records.empty()) refuse(trace, "the trace has no record");
    return contents;
  }

 private:
  [[noreturn]] void refuse(std::ptrdiff_t offset, std::string_view cause) const {
    const std::string_view before = text_.substr(0, static_cast<std::size_t>(offset));
    fail(ErrorCode::invalid_argument, "{}:{}: {}", file_, std::ranges::count(before, '\n') + 1,
         cause);
  }
  [[noreturn]] void refuse(Xml element, std::string_view cause) const {
    refuse(element.offset_debug(), cause);
  }
  [[noreturn]] void refuse(Xml element, const char* attribute, std::string_view expected) const {
    refuse(element, fmt::format("{}={} is not {}", attribute,
                                quote(element.attribute(attribute).value()), expected));
  }

  Xml open() {
    if (text_.size() > limits::trace_size) {
      fail(ErrorCode::limit, "{}: the trace is larger than {} MiB", file_,
           limits::trace_size >> 20U);
    }
    if (static_cast<std::size_t>(std::ranges::count(text_, '<')) > limits::trace_tags) {
      fail(ErrorCode::limit, "{}: the trace has more than {} tags", file_, limits::trace_tags);
    }
    const pugi::xml_parse_result result = document_.load_buffer(text_.data(), text_.size());
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
    const Xml trace = document_.document_element();
    if (std::string_view(trace.name()) != "trace") {
      refuse(0, "this is not a trace: it does not begin with <trace>");
    }
    if (!result) refuse(result.offset, "the trace is cut short or damaged");
    if (!trace.next_sibling().empty()) refuse(trace.next_sibling(), "more follows the trace");
    if (whole_number(trace, "version") != 1) refuse(trace, "version", "known to this release");
    return trace;
  }

  [[nodiscard]] Chart read_chart(Xml trace) const {
    const Xml element = trace.first_child();
    if (std::string_view(element.name()) != "chart") refuse(trace, "the trace has no <chart>");
    std::string scxml;
    for (const Xml piece : element.children()) scxml += piece.value();
    try {
      return Chart::parse(scxml);
    } catch (const ChartError& error) {
      refuse(element, "the chart is damaged: " + error.diagnostics().front().message);
    }
  }

  [[nodiscard]] std::vector<Xml> find_records(Xml trace) const {
    std::vector<Xml> records;
    for (Xml element = trace.first_child().next_sibling(); !element.empty();
         element = element.next_sibling()) {
      records.push_back(element);
    }
    // The beginning and the end come on top of the limit.
    if (records.size() > limits::trace_records + 2) {
      fail(ErrorCode::limit, "{}: the trace has more than {} records", file_,
           limits::trace_records);
    }
    return records;
  }

  [[nodiscard]] Record read_record(Xml element) const {
    const std::string_view kind = element.name();
    if (kind != "change" && kind != "event" && kind != "transition") {
      refuse(element, "expected <change>, <event> or <transition>");
    }
    const std::string_view time = element.attribute("time").value();
    if (!is_decimal(time) || !(decimal_value(time) <= 2 * to_seconds(clock_limit))) {
      refuse(element, "time", "a number of seconds");
    }

    Record record{.time = decimal_value(time)};
    if (kind == "event") record.text = describe_event(element);
    if (kind == "transition") record.text = describe_transition(element);
    if (std::string_view(element.attribute("index").as_string("removed")) != "removed") {
      const std::uint64_t index = whole_number(element, "index");
      if (index >= chart_->edges.size()) refuse(element, "index", "a transition of the chart");
      record.edge = static_cast<std::uint32_t>(index);
    }
    if (!element.attribute("active").empty()) record.leaves = read_leaves(element);
    for (const Xml value : element.children()) record.values.push_back(read_value(value));
    return record;
  }

  [[nodiscard]] std::vector<Node> read_leaves(Xml element) const {
    std::vector<Node> leaves;
    for (const std::string_view name : split_words(element.attribute("active").value())) {
      leaves.push_back(chart_->node_of(chart_->definition.find_state(unescape(name))));
      if (leaves.back() == root) refuse(element, "the chart has no state " + quote(name));
    }
    return leaves;
  }

  [[nodiscard]] std::pair<VariableId, std::string> read_value(Xml element) const {
    if (std::string_view(element.name()) != "set") refuse(element, "expected <set>");
    const std::string name = unescape(element.attribute("name").value());
    const VariableId variable{chart_->definition.variable_names().find(name).id};
    if (variable == VariableId::none) refuse(element, "name", "a variable of the chart");
    const bool is_symbol =
        chart_->definition.variables()[index_of(variable)].type == VariableType::symbol;
    if (!is_symbol && !is_value(element.attribute("value").value()))
      refuse(element, "value", "a number");
    return {variable, label(element, "value")};
  }

  [[nodiscard]] std::uint64_t whole_number(Xml element, const char* attribute) const {
    const std::string_view text = element.attribute(attribute).value();
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) {
      refuse(element, attribute, "a whole number");
    }
    return number;
  }

  std::string_view text_;
  std::string_view file_;
  pugi::xml_document document_;
  const CompiledChart* chart_ = nullptr;
};

}  // namespace

TraceContents read_trace(std::string_view text, std::string_view file) {
  return TraceReader(text, file).read();
}

}  // namespace fsm::detail
