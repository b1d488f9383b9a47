#include "rules/event_store.hpp"

#include <hwy/cache_control.h>
#include <fsm/limits.hpp>

#include <algorithm>

#include "support/fail.hpp"

namespace fsm::detail {

const EventData no_data;

void OwnedData::assign(const EventData& data) {
  assign(data.value);
  for (const Field& field : data.fields) add_field(field.name, field.value);
  if (const EventBytes* bytes = EventBytes::of(data)) return set_bytes(bytes->view);
  if (data.object.has_value()) data_.object = data.object;
}

void OwnedData::set_bytes(std::span<const std::byte> bytes) {
  if (!fields_) fields_ = std::make_unique<Fields>();
  fields_->bytes.assign(bytes.begin(), bytes.end());
  fields_->bytes_view = {fields_->bytes};
  data_.object = &std::as_const(fields_->bytes_view);
}

void OwnedData::assign(double value) {
  data_.value = value;
  data_.fields = {};
  drop_object();
}

void OwnedData::add_field(std::string_view name, double value) {
  if (!fields_) fields_ = std::make_unique<Fields>();
  std::vector<Field>& views = fields_->views;
  std::vector<std::string>& names = fields_->names;
  const std::size_t position = data_.fields.size();
  if (position == names.size()) {
    views.reserve(2 * position + 1);
    data_.fields = std::span(views).first(position);
    // Growing moves the short names, which the earlier fields view.
    names.resize(2 * position + 1);
    for (std::size_t i = 0; i < position; ++i) views[i].name = names[i];
  }
  names[position] = name;
  views.resize(position + 1);
  views.back() = {names[position], value};
  data_.fields = views;
}

void PendingEvent::prefetch() const noexcept {
  for (std::size_t offset = 0; offset < sizeof *this; offset += alignof(PendingEvent))
    hwy::Prefetch(reinterpret_cast<const std::byte*>(this) + offset);
}

void EventStore::grow() {
  constexpr std::size_t largest_slab = 256;
  const std::size_t size = slabs_.empty() ? 1 : std::min(2 * slabs_.front().size(), largest_slab);
  if (count_ + size > free_.capacity()) free_.reserve(2 * count_ + size);
  for (PendingEvent& pending : slabs_.emplace_front(size)) free_.push_back(&pending);
  count_ += size;
}

PendingEvent& EventStore::acquire(PendingEvent::Kind kind, const Event& event) {
  if (free_.empty()) grow();
  // A crowd takes thousands in a row, from all over its memory.
  if (constexpr std::size_t ahead = 16; free_.size() > ahead)
    free_[free_.size() - ahead]->prefetch();
  PendingEvent& pending = *free_.back();
  pending.data.assign(*event.data);
  free_.pop_back();
  pending.next = nullptr;
  pending.turn = next_turn();
  pending.kind = kind;
  pending.manner = Manner::plain;
  pending.event = event.name;
  pending.target = StateId::none;
  pending.edge = nullptr;
  return pending;
}

void EventStore::copy(const PendingEvent* list, PendingEvent*& copies) {
  for (PendingEvent** end = &copies; list != nullptr; list = list->next) {
    PendingEvent& record = acquire(list->kind, list->as_event());
    record.source = list->source;
    record.edge = list->edge;
    record.due = list->due;
    *std::exchange(end, &record.next) = &record;
  }
}

void EventStore::release(PendingEvent& pending) noexcept {
  pending.data.drop_object();
  if (free_.size() < count_) return free_.push_back(&pending);
  pending.next = std::exchange(surplus_, &pending);
}

void EventQueue::push(Lease& record) {
  if (!empty() && last_->turn - last_->next->turn + 1 >= limits::queued_events) {
    fail(ErrorCode::limit, "at most {} events can be queued", limits::queued_events);
  }
  PendingEvent& pending = record.keep();
  pending.turn = empty() ? 0 : last_->turn + 1;
  pending.next = empty() ? &pending : std::exchange(last_->next, &pending);
  last_ = &pending;
}

PendingEvent& EventQueue::pop() noexcept {
  PendingEvent& first = *last_->next;
  last_->next = first.next;
  if (&first == last_) last_ = nullptr;
  first.next = nullptr;
  return first;
}

void EventQueue::clear(EventStore& store) noexcept {
  while (!empty()) store.release(pop());
}

}  // namespace fsm::detail
