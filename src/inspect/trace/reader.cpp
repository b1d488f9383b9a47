#include "inspect/trace/reader.hpp"

#include <fsm/limits.hpp>
#include <pugixml.hpp>

#include <algorithm>
#include <iterator>
#include <new>

#include "chart/compiled_chart.hpp"
#include "inspect/access.hpp"
#include "inspect/trace/element.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

constexpr std::string_view not_a_trace = "this is not a trace: it does not begin with <trace>";
/// The root's name and the mark of a stream lie within so many bytes.
constexpr std::size_t head_size = 100;

bool is_closed(std::string_view text) { return trim(text).ends_with("</trace>"); }

/// In a streamed file a record's first and last lines are indented by two, and its others by more.
std::size_t end_of_whole_records(std::string_view text, bool has_head) {
  const std::size_t first = has_head ? 0 : text.find("</chart>");
  for (std::size_t end = text.rfind('\n'); end != std::string_view::npos && end > first;) {
    const std::size_t start = text.rfind('\n', end - 1) + 1;
    const std::string_view line = trim(text.substr(start, end - start));
    if (start >= first && text.substr(start).starts_with("  <") &&
        (line.starts_with("</") || line.ends_with("/>"))) {
      return end + 1;
    }
    end = start - 1;
  }
  return 0;
}

pugi::xml_node parse(const TraceText& part, pugi::xml_document& document) {
  if (static_cast<std::size_t>(std::ranges::count(part.text, '<')) > limits::trace_tags) {
    fail(ErrorCode::limit, "{}: the trace has more than {} tags", part.file, limits::trace_tags);
  }
  const pugi::xml_parse_result result = document.load_buffer(part.text.data(), part.text.size());
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  const pugi::xml_node trace = document.document_element();
  if (std::string_view(trace.name()) != "trace") part.refuse(0, not_a_trace);
  if (!result) part.refuse(result.offset, "the trace is cut short or damaged");
  if (!trace.next_sibling().empty()) part.refuse(trace.next_sibling(), "more follows the trace");
  return trace;
}

void check_size(std::string_view file, std::size_t size) {
  if (size <= limits::trace_size) return;
  fail(ErrorCode::limit, "{}: the trace is larger than {} MiB", file, limits::trace_size >> 20U);
}

}  // namespace

std::vector<TraceRecord> TraceReader::read_all(std::string_view text) {
  check_size(file_, text.size());
  const bool is_streamed = text.substr(0, head_size).find(" stream=") != std::string_view::npos;
  const std::size_t end = is_streamed && !is_closed(text) ? end_of_whole_records(text, false) : 0;
  return end > 0 ? read(text.substr(0, end), true) : read(text, false);
}

std::vector<TraceRecord> TraceReader::read_more(std::string& text) {
  check_size(file_, size_ + text.size());
  if (!head && text.size() >= head_size && text.find("<trace") == std::string::npos) {
    TraceText{file_, text}.refuse(0, not_a_trace);
  }
  const bool is_open = !is_closed(text);
  const std::size_t end = is_open ? end_of_whole_records(text, head.has_value()) : text.size();
  if (end == 0) return {};
  std::vector<TraceRecord> records = read(std::string_view(text).substr(0, end), is_open);
  text.erase(0, end);
  return records;
}

std::vector<TraceRecord> TraceReader::read(std::string_view text, bool is_open) {
  const bool is_first = !head;
  std::string mended;
  if (is_open || !is_first) {
    mended = fmt::format("{}{}{}", is_first ? "" : "<trace>", text, is_open ? "</trace>" : "");
  }
  const TraceText part{file_, mended.empty() ? text : mended, lines_};
  pugi::xml_document document;
  const pugi::xml_node trace = parse(part, document);
  if (is_first) head = read_trace_head(part, trace);

  const auto children = trace.children();
  const auto first = is_first ? std::next(children.begin()) : children.begin();
  const auto count = static_cast<std::size_t>(std::distance(first, children.end()));
  if (is_first && count == 0) part.refuse(trace, "the trace has no record");
  // The beginning and the end come on top of the limit.
  if ((records_ += count) > limits::trace_records + 2) {
    fail(ErrorCode::limit, "{}: the trace has more than {} records", file_, limits::trace_records);
  }
  std::vector<TraceRecord> records;
  records.reserve(count);
  for (auto element = first; element != children.end(); ++element) {
    records.push_back(read_trace_record(part, Access::to(head->chart), *element));
  }
  lines_ += static_cast<std::size_t>(std::ranges::count(text, '\n'));
  size_ += text.size();
  has_ended = !is_open;
  return records;
}

}  // namespace fsm::detail
