// The viewer's page: the files in viewer/, and a trace as JSON.
#include <fsm/trace.hpp>

#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "inspect/trace/reader.hpp"
#include "inspect/trace/viewer_data.hpp"
#include "viewer_page.hpp"

namespace fsm::detail {

struct TraceContents {
  explicit TraceContents(std::string_view file) : reader(file) {}

  TraceReader reader;
  std::vector<TraceRecord> records;
};

struct FollowedTrace {
  explicit FollowedTrace(std::string_view file) : reader(file) {}

  TraceReader reader;
  std::string unread;
  std::optional<ViewerData> data;
};

namespace {

std::string page_with(std::string_view json) {
  constexpr std::string_view gap = "{{trace}}";
  std::string page(std::begin(viewer_page), std::end(viewer_page));
  page.replace(page.find(gap), gap.size(), json);
  return page;
}

}  // namespace
}  // namespace fsm::detail

namespace fsm {

Trace::Trace(std::shared_ptr<const detail::TraceContents> contents) noexcept
    : contents_(std::move(contents)) {}

Trace Trace::parse(std::string_view text, std::string_view file) {
  auto contents = std::make_shared<detail::TraceContents>(file);
  contents->records = contents->reader.read_all(text);
  return Trace(std::move(contents));
}

const Chart& Trace::chart() const noexcept { return contents_->reader.head->chart; }

std::string Trace::page(std::string_view /*svg*/) const {
  const detail::TraceReader& reader = contents_->reader;
  return detail::page_with(
      detail::ViewerData(*reader.head).write(contents_->records, reader.has_ended));
}

TraceFollower::TraceFollower(std::string_view file)
    : trace_(std::make_unique<detail::FollowedTrace>(file)) {}

TraceFollower::~TraceFollower() = default;

std::string TraceFollower::page() { return detail::page_with("null"); }

std::string TraceFollower::read(std::string_view more) {
  auto& [reader, unread, data] = *trace_;
  const bool had_ended = reader.has_ended;
  unread += more;
  const std::vector<detail::TraceRecord> records = reader.read_more(unread);
  if (records.empty() && reader.has_ended == had_ended) return {};
  if (!data) data.emplace(*reader.head);
  return data->write(records, reader.has_ended);
}

}  // namespace fsm
