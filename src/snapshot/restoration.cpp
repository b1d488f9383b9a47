#include "snapshot/restoration.hpp"

#include <fsm/limits.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "snapshot/legality.hpp"
#include "snapshot/waiting.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace fsm::detail {

Restoration::Restoration(const SnapshotParts& parts, const RestoreOptions& options, StepState& step,
                         Ticks clock)
    : parts_(parts),
      chart_(step.chart()),
      step_(step),
      clock_(clock),
      delayed_(limits::delayed_events + most_shared_events, StagedEvents::Order::by_due_time),
      waiting_(limits::transitions) {
  const FloatScope standard;
  const bool has_own_schema =
      parts.schema.size() == chart_.schema.size() &&
      std::memcmp(parts.schema.data(), chart_.schema.data(), chart_.schema.size()) == 0;
  const bool has_own_timers =
      parts.header.timers == chart_.timer_count || parts.header.timers == chart_.observed_timers;
  if (has_own_schema && has_own_timers && options.renames.empty()) {
    check_legal(parts, chart_);
  } else {
    converter_ = std::make_unique<Converter>(parts, chart_, options, log);
    trial_.emplace(chart_, chart_.initial_values.size());
    converter_->read_shared(*trial_);
    for (std::uint32_t index = 0; index < parts.header.count; ++index) {
      if (parts.is_alive(index)) converter_->read(index, *trial_);
    }
  }
  if (!parts.records.empty()) read_records();
}

void Restoration::read_agent(std::uint32_t index, Agent& agent) {
  const FloatScope standard;
  if (converter_) {
    log.is_muted = true;
    converter_->read(index, agent);
    log.is_muted = false;
  } else {
    copy_agent(index, agent);
  }
  agent.clock = clock_;
  if (clock_ == parts_.header.clock) return;
  for (Timer timer = 0; timer < chart_.timer_count; ++timer)
    agent.own_timer(timer) = shifted(agent.timer(timer));
}

void Restoration::copy_agent(std::uint32_t index, Agent& agent) const noexcept {
  const std::span<Node> nodes = agent.nodes();
  for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i] = parts_.node(i, index);
  agent.previous = parts_.node(nodes.size(), index);
  for (Timer timer = 0; timer < chart_.timer_count; ++timer) {
    agent.own_timer(timer) = timer < parts_.header.timers
                                 ? load<Ticks>(parts_.timer_column(timer), index)
                                 : parts_.header.clock;
  }
  agent.random = parts_.random != nullptr ? load<std::uint64_t>(parts_.random, index)
                                          : random_stream(parts_.header.seed, parts_.agent(index));
  parts_.each_variable([&](std::size_t variable, VariableType type, const std::byte* column) {
    agent.set_value(id_at<VariableId>(variable),
                    SnapshotParts::value(type, column, parts_.is_shared(variable) ? 0 : index));
  });
}

void Restoration::read_shared(Agent& agent) {
  const FloatScope standard;
  if (converter_) {
    log.is_muted = true;
    converter_->read_shared(agent);
    log.is_muted = false;
    return;
  }
  parts_.each_variable([&](std::size_t variable, VariableType type, const std::byte* column) {
    if (parts_.is_shared(variable))
      agent.set_value(id_at<VariableId>(variable), SnapshotParts::value(type, column, 0));
  });
}

void Restoration::read_records() {
  for (Reader in(parts_.records); !in.rest().empty();) {
    switch (in.number<RecordTag>()) {
      case RecordTag::delayed: read_delayed(in); break;
      case RecordTag::waiting: read_waiting(in); break;
      case RecordTag::posted: read_post(in, std::make_unique<Inbox::Post>()); break;
      case RecordTag::posted_values: read_post_with_values(in); break;
      case RecordTag::object: read_object(in); break;
      case RecordTag::deferred: read_deferred(in); break;
      case RecordTag::suspended: read_layer(in); break;
      default: throw_damaged("it has a record of no known kind");
    }
  }
}

std::uint32_t Restoration::read_owner(Reader& in) const {
  const auto index = in.number<std::uint32_t>();
  if (index >= parts_.header.count || !parts_.is_alive(index) || parts_.node(0, index) == root) {
    throw_damaged("it has events for an agent that cannot have any");
  }
  return index;
}

void Restoration::read_delayed(Reader& in) {
  Lease record(step_.work().store, step_.work().store.acquire(PendingEvent::Kind::fired));
  record->turn = read_owner(in);
  const auto due = in.number<Ticks>();
  // It is overdue if a timeout that ran out early in a long update has sent it.
  if (due < parts_.header.clock - clock_limit || due > parts_.header.clock + clock_limit) {
    throw_damaged("an event is due at an impossible time");
  }
  record->due = shifted(due);
  record->send_id = in.text();
  const std::optional<SavedEvent> event = read_event(in, record->data);
  if (!event) return;
  if (event->name.empty()) throw_damaged("an event has no name");
  stage(delayed_, record, *event);
}

void Restoration::read_waiting(Reader& in) {
  Lease record(step_.work().store, step_.work().store.acquire(PendingEvent::Kind::fired));
  record->turn = read_owner(in);
  const EdgeKey saved = EdgeKey::read(in, parts_.size.states);
  const std::uint64_t rival_count = parts_.has_fingerprints ? in.number<std::uint32_t>() : 0;
  const SnapshotView rivals = in.bytes(rival_count * sizeof(Fingerprint));
  const std::optional<SavedEvent> event = read_event(in, record->data);
  if (!event) return;

  const EdgeKey key{match(saved.source), match(saved.target), saved.kind, saved.ordinal};
  const bool is_direct = key.kind == EdgeKey::Kind::direct_change;
  if (is_direct && key.ordinal > static_cast<std::uint32_t>(Manner::pop))
    throw_damaged("a direct change is of no known kind");
  const Manner manner = is_direct ? static_cast<Manner>(key.ordinal) : Manner::plain;
  const bool may_be_pop = saved.target == root && (!is_direct || manner == Manner::pop);
  const bool has_place = (key.source != root || saved.source == root) &&
                         (key.target != root || may_be_pop) &&
                         is_active(static_cast<std::uint32_t>(record->turn), key.source);
  const OldNames no_renames;
  WaitingEdge found;
  if (has_place && !is_direct) {
    found = find_waiting_edge(chart_, key, event->name, rivals,
                              converter_ ? converter_->old_names() : no_renames);
  }
  const auto say = [&](std::string_view what) {
    return fmt::format("the waiting transition from {} to {} {}", name_of(saved.source),
                       name_of(saved.target), what);
  };
  if (!has_place || (!is_direct && found.edge == nullptr)) {
    const bool is_unclear = found.kind == Counterpart::Kind::unclear;
    log.lose(say(is_unclear ? "cannot be told from others like it" : "is gone"), "it was dropped");
    return;
  }
  if (found.kind == Counterpart::Kind::edited) log.tell(say("was edited, and still waits"));

  record->due = 0;
  record->source = key.source;
  record->target = is_direct ? chart_.states[key.target].name.id() : StateId::none;
  record->edge = found.edge;
  record->manner = manner;
  stage(waiting_, record, *event);
}

void Restoration::read_deferred(Reader& in) {
  Lease record(step_.work().store, step_.work().store.acquire(PendingEvent::Kind::fired));
  record->turn = read_owner(in);
  const std::optional<SavedEvent> event = read_event(in, record->data);
  if (!event) return;
  if (event->name.empty()) throw_damaged("an event has no name");
  stage(deferred_, record, *event);
}

void Restoration::read_layer(Reader& in) {
  const std::uint32_t owner = read_owner(in);
  if (!layers_) layers_.emplace(parts_, chart_, converter_.get(), log);
  layers_->read(
      in, owner, [this, owner](Node state) { return is_active(owner, state); }, step_.work().store,
      suspended_);
}

void Restoration::stage(StagedEvents& list, Lease& record, const SavedEvent& event) {
  PendingEvent& staged = list.add(step_.work().store, record);
  staged.event = event.known;
  if (!event.known && !event.name.empty()) late_events_.emplace_back(&staged, event.name);
}

void Restoration::read_post_with_values(Reader& in) {
  auto post = std::make_unique<Inbox::Post>();
  const auto width = in.number<std::uint32_t>();
  const std::uint64_t count = std::uint64_t{width} * in.number<std::uint32_t>();
  while (post->value_names.size() < width) post->value_names.emplace_back(in.text());
  while (post->values.size() < count) post->values.push_back(in.number<double>());
  if (parts_.header.kind != Header::Kind::crowd || in.number<RecordTag>() != RecordTag::posted)
    throw_damaged("it has values that belong to no posted event");
  read_post(in, std::move(post));
}

void Restoration::read_post(Reader& in, std::unique_ptr<Inbox::Post> post) {
  if (posts.size() == limits::queued_events) throw_damaged("it has too many posted events");
  post->is_for_all = in.number<std::uint8_t>() == 0;
  if (!post->is_for_all) {
    const SnapshotView list = in.counted();
    for (std::size_t i = 0; i < list.size() / sizeof(AgentId); ++i)
      post->agents.push_back(load<AgentId>(list.data(), i));
  }
  const std::size_t width = post->value_names.size();
  if (width > 0 && (post->is_for_all || post->values.size() != width * post->agents.size()))
    throw_damaged("a posted event lacks values for some of its agents");
  const std::optional<SavedEvent> event = read_event(in, post->data);
  if (!event) return;
  if (event->name.empty()) throw_damaged("an event has no name");
  post->event = event->known.id();
  if (!event->known) post->new_name = event->name;
  posts.push_back(std::move(post));
}

void Restoration::read_object(Reader& in) {
  const auto saved = in.number<Node>();
  const SnapshotView bytes = in.counted();
  if (saved == root || saved >= parts_.size.states)
    throw_damaged("it uses a state that it does not list");
  if (match(saved) != root) {
    objects.push_back({chart_.states[match(saved)].name, bytes});
  } else if (!bytes.empty()) {
    log.lose(fmt::format("state {}, whose object saved data, is gone", name_of(saved)),
             "the data was dropped");
  }
}

std::optional<Restoration::SavedEvent> Restoration::read_event(Reader& in, OwnedData& data) {
  std::string_view name = in.text();
  const auto flags = in.number<std::uint8_t>();
  const bool was_heard = (flags & event_was_heard) != 0;
  data.assign(in.number<double>());
  for (auto fields = in.number<std::uint32_t>(); fields > 0; --fields) {
    const std::string_view field = in.text();
    data.add_field(field, in.number<double>());
  }
  if ((flags & event_has_bytes) != 0) data.set_bytes(in.counted());
  if (name.empty()) return SavedEvent{};
  if (!is_event_name(name)) throw_damaged("an event has an impossible name");

  const Definition& definition = chart_.definition;
  if (converter_) name = converter_->renamed("event", name, definition.event_names());
  const EventName known(definition.event_names().find(name));
  if (known || !was_heard || definition.matches(name)) return SavedEvent{name, known};
  log.lose(fmt::format("the pending event {} is gone", quote(name)), "it was dropped");
  return std::nullopt;
}

Ticks Restoration::shifted(Ticks moment) const noexcept {
  return moment == never ? never : later(moment, clock_ - parts_.header.clock);
}

Node Restoration::match(Node saved) const noexcept {
  return converter_ ? converter_->match(saved) : saved;
}

std::string Restoration::name_of(Node saved) const {
  if (saved == root) return "the machine";
  return quote(converter_ ? converter_->name_of(saved) : chart_.states[saved].name.text());
}

bool Restoration::is_active(std::uint32_t index, Node state) {
  if (!converter_) return chart_.contains(state, parts_.node(chart_.states[state].lane, index));
  if (std::exchange(trial_index_, index) != index) read_agent(index, *trial_);
  return trial_->is_active(state);
}

}  // namespace fsm::detail
