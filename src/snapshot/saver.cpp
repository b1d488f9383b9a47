#include "snapshot/saver.hpp"

#include <algorithm>

#include "snapshot/layers.hpp"
#include "snapshot/waiting.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

std::string_view name_of(const Inbox::Post& post, const NameTable& events) {
  return post.event != EventId::none ? events[index_of(post.event)].text : post.new_name;
}

}  // namespace

Saver::Saver(Writer& out, bool is_kept, const CompiledChart& chart, Header header)
    : out_(out), is_kept_(is_kept), chart_(chart), header_(header) {
  header.schema_size = static_cast<std::uint32_t>(chart.schema.size());
  out.number(header);
  out.bytes(chart.schema.data(), chart.schema.size());
}

void Saver::write_agent(const Agent& agent) {
  const FloatScope standard;
  out_.bytes(agent.nodes().data(), agent.nodes().size_bytes());
  out_.number(agent.previous);
  out_.bytes(agent.words(), header_.timers * sizeof(Ticks));
  if (header_.has_random != 0) out_.number(agent.random);
  const std::vector<VariableDef>& variables = chart_.definition.variables();
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const double value = agent.value(id_at<VariableId>(i));
    switch (variables[i].type) {
      case VariableType::boolean: out_.number(static_cast<std::uint8_t>(value)); break;
      case VariableType::float32: out_.number(static_cast<float>(value)); break;
      case VariableType::int32:
      case VariableType::symbol: out_.number(static_cast<std::int32_t>(value)); break;
      default: out_.number(value);
    }
  }
  write_pending(0, agent.delayed, agent.waiting);
  write_put_aside(0, agent.deferred, agent.suspended);
}

void Saver::write_put_aside(std::uint32_t index, const PendingEvent* deferred,
                            const PendingEvent* suspended) {
  for (; deferred != nullptr; deferred = deferred->next) {
    out_.number(RecordTag::deferred);
    out_.number(index);
    write_event(deferred->event.text(), deferred->data.view());
  }
  for (; suspended != nullptr; suspended = suspended->next) {
    if (suspended->kind != PendingEvent::Kind::suspended_top) continue;
    out_.number(RecordTag::suspended);
    out_.number(index);
    write_layer(out_, *suspended);
  }
}

void Saver::write_pending(std::uint32_t index, const PendingEvent* delayed,
                          const PendingEvent* waiting) {
  for (; delayed != nullptr; delayed = delayed->next) {
    out_.number(RecordTag::delayed);
    out_.number(index);
    out_.number(delayed->due);
    out_.text(delayed->send_id);
    write_event(delayed->event.text(), delayed->data.view());
  }
  for (; waiting != nullptr; waiting = waiting->next) {
    out_.number(RecordTag::waiting);
    out_.number(index);
    write_waiting(out_, chart_, *waiting);
    write_event(waiting->event.text(), waiting->data.view());
  }
}

void Saver::write_post(const Inbox::Post& post, const NameTable& events,
                       std::optional<std::span<const AgentId>> agents) {
  out_.number(RecordTag::posted);
  out_.number(static_cast<std::uint8_t>(agents.has_value()));
  if (agents) out_.counted(std::as_bytes(*agents));
  write_event(name_of(post, events), post.data.view());
}

void Saver::write_post(const Inbox::Post& post, const NameTable& events, const EventData& data) {
  out_.number(RecordTag::posted);
  out_.number(std::uint8_t{0});
  write_event(name_of(post, events), data);
}

void Saver::write_post_values(const AgentValues& each) {
  const std::span<const FieldValues> fields = each.fields();
  if (fields.empty()) return;
  out_.number(RecordTag::posted_values);
  out_.number(static_cast<std::uint32_t>(fields.size()));
  out_.number(static_cast<std::uint32_t>(fields[0].values.size()));
  for (const FieldValues& field : fields) out_.text(field.name);
  for (std::size_t place = 0; place < fields[0].values.size(); ++place) {
    for (const FieldValues& field : fields) out_.number(field.values[place]);
  }
}

void Saver::write_object(Node state, SnapshotView bytes) {
  out_.number(RecordTag::object);
  out_.number(state);
  out_.counted(bytes);
}

void Saver::write_event(std::string_view name, const EventData& data) {
  const EventBytes* const bytes = EventBytes::of(data);
  if (is_kept_ && data.object.has_value() && bytes == nullptr) {
    fail(ErrorCode::wrong_moment,
         "the machine cannot be saved while it keeps the event {}, which carries a host object",
         quote(name));
  }
  out_.text(name);
  const bool is_heard = !name.empty() && chart_.definition.listens_for(name);
  out_.number(static_cast<std::uint8_t>((is_heard ? event_was_heard : 0) |
                                        (bytes != nullptr ? event_has_bytes : 0)));
  out_.number(data.value);
  out_.number(static_cast<std::uint32_t>(data.fields.size()));
  for (const Field& field : data.fields) {
    out_.text(field.name);
    out_.number(field.value);
  }
  if (bytes != nullptr) out_.counted(bytes->view);
}

}  // namespace fsm::detail
