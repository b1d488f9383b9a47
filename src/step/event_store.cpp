#include "step/event_store.hpp"

#include <fsm/limits.hpp>

#include "support/fail.hpp"

namespace fsm::detail {

const EventData no_data;

void OwnedData::assign(const EventData& data) {
  assign(data.value);
  for (const Field& field : data.fields) add_field(field.name, field.value);
  data_.object = data.object;
}

void OwnedData::assign(double value) {
  fields_.clear();
  data_ = value;
}

void OwnedData::add_field(std::string_view name, double value) {
  const std::size_t position = fields_.size();
  if (position == names_.size()) {
    // Growing moves the short names, which the earlier fields view.
    names_.resize(2 * position + 1);
    for (std::size_t i = 0; i < position; ++i) fields_[i].name = names_[i];
  }
  names_[position] = name;
  fields_.push_back({names_[position], value});
  data_.fields = fields_;
}

Held& EventStore::acquire(Held::Kind kind, const Event& event) {
  if (free_ == nullptr) free_ = &records_.emplace_front();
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
