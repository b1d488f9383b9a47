#include "step/event_store.hpp"

#include <fsm/limits.hpp>

#include <algorithm>

#include "support/fail.hpp"

namespace fsm::detail {

const EventData no_data;

void OwnedData::assign(const EventData& data) {
  assign(data.value);
  for (const Field& field : data.fields) add_field(field.name, field.value);
  if (data.object.has_value()) data_.object = data.object;
}

void OwnedData::assign(double value) {
  data_.value = value;
  data_.fields = {};
  drop_object();
}

void OwnedData::add_field(std::string_view name, double value) {
  if (!fields_) fields_ = std::make_unique<Fields>();
  auto& [views, names] = *fields_;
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

void EventStore::grow() {
  constexpr std::size_t largest_slab = 256;
  const std::size_t size = slabs_.empty() ? 1 : std::min(2 * slabs_.front().size(), largest_slab);
  for (Held& held : slabs_.emplace_front(size)) release(held);
}

Held& EventStore::acquire(Held::Kind kind, const Event& event) {
  if (free_ == nullptr) grow();
  Held& held = *free_;
  held.data.assign(*event.data);
  free_ = std::exchange(held.next, nullptr);
  held.kind = kind;
  held.event = event.name;
  held.target = StateId::none;
  held.edge = nullptr;
  return held;
}

void EventStore::release(Held& held) noexcept {
  held.data.drop_object();
  held.next = std::exchange(free_, &held);
}

void EventQueue::push(Lease& record) {
  if (size_ >= limits::queued_events) {
    fail(ErrorCode::limit, "at most {} events can be queued", limits::queued_events);
  }
  Held& held = record.keep();
  (empty() ? first_ : last_->next) = &held;
  last_ = &held;
  ++size_;
}

Held& EventQueue::pop() noexcept {
  Held& held = *first_;
  first_ = std::exchange(held.next, nullptr);
  --size_;
  return held;
}

void EventQueue::clear(EventStore& store) noexcept {
  store.release_all(first_);
  size_ = 0;
}

}  // namespace fsm::detail
