// The events that a list of agents is to handle.
#pragma once

#include <fsm/crowd.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "columns/batch.hpp"
#include "definition/name_table.hpp"
#include "rules/event_store.hpp"
#include "support/ids.hpp"

namespace fsm::detail {

/// An agent, and its place in the list that it came in.
struct Listed {
  std::uint32_t index;
  std::uint32_t place;
};

/// Gives each agent of a list the data of its own event. It keeps its memory for the next list.
class ListedData {
 public:
  /// `places` has each agent's place in the arrays. All three are only viewed.
  void begin(const EventData& common, const AgentValues& each,
             std::span<const std::uint32_t> places) {
    common_ = &common;
    each_ = each.fields();
    places_ = places;
    width_ = each_.size() + common.fields.size();
    if (data_.size() < places.size()) data_.resize(2 * places.size());
    if (fields_.size() < places.size() * width_) fields_.resize(2 * places.size() * width_);
  }

  /// For the agent at this place in the list. Valid until the next list.
  [[nodiscard]] const EventData* at(std::uint32_t place) noexcept {
    EventData& data = data_[place];
    Field* const first = &fields_[place * width_];
    Field* field = first;
    data.value = common_->value;
    for (const auto& [name, values] : each_) {
      if (name.empty()) {
        data.value = values[places_[place]];
      } else {
        *field++ = {name, values[places_[place]]};
      }
    }
    for (const Field& same : common_->fields) *field++ = same;
    data.fields = {first, field};
    return &data;
  }

  /// The array that `at` takes this number from, if any. It is indexed by `places`.
  [[nodiscard]] const double* array_of(std::string_view name) const noexcept {
    const double* found = nullptr;
    for (const FieldValues& field : each_) {
      if (field.name == name && (found == nullptr || name.empty())) found = field.values.data();
    }
    return found;
  }
  [[nodiscard]] const std::uint32_t* places() const noexcept { return places_.data(); }

 private:
  const EventData* common_ = nullptr;
  std::span<const FieldValues> each_;
  std::span<const std::uint32_t> places_;
  std::size_t width_ = 0;
  std::vector<EventData> data_;
  std::vector<Field> fields_;
};

struct Events {
  Event event{};
  const EventId* events = nullptr;  ///< By index, in place of `event`.
  const NameTable* names = nullptr;
  bool has_late_events = false;  ///< Some of `events` may not be the chart's own.
  ListedData* data = nullptr;    ///< In place of that of `event`.

  [[nodiscard]] Event of(Listed agent) const noexcept {
    if (events != nullptr) return {EventName((*names)[index_of(events[agent.index])])};
    return {event.name, data != nullptr ? data->at(agent.place) : event.data};
  }
};

/// Some agents of a list, with their places in it, that handle their events outside a wave.
class Handlers {
 public:
  /// Each is only viewed.
  void begin(const Events& events, std::span<const std::uint32_t> agents,
             const std::uint32_t* places) noexcept {
    events_ = &events;
    agents_ = agents;
    places_ = places;
    is_indexed_ = false;
  }
  void make_room(std::uint32_t capacity) {
    if (!by_index_) by_index_ = Column<std::uint16_t>(capacity);
  }

  [[nodiscard]] const EventData* data_of(std::uint32_t index) noexcept {
    if (events_->data == nullptr) return events_->event.data;
    return events_->data->at(places_by_index()[index]);
  }
  /// A field of the data, or with no name the data itself, for a list of these agents.
  [[nodiscard]] Values read(std::string_view name, Batch batch, double* out) noexcept {
    const EventData& common = *events_->event.data;
    const double* const array = events_->data != nullptr ? events_->data->array_of(name) : nullptr;
    if (array == nullptr) return {nullptr, name.empty() ? common.value : common[name]};
    const std::uint32_t* const given = events_->data->places();
    if (std::less_equal()(agents_.data(), batch.list) &&
        std::less_equal()(batch.list, &agents_.back())) {
      const std::uint32_t* const places = places_ + (batch.list - agents_.data());
      for (std::size_t i = 0; i < batch.size; ++i) out[i] = array[given[places[i]]];
    } else {
      const std::uint16_t* const places = places_by_index();
      for (std::size_t i = 0; i < batch.size; ++i) out[i] = array[given[places[batch.list[i]]]];
    }
    return {out};
  }

 private:
  /// Filled when first needed, as by an `if`, since that misses the cache for each agent.
  [[nodiscard]] const std::uint16_t* places_by_index() noexcept {
    for (std::size_t i = 0; !is_indexed_ && i < agents_.size(); ++i)
      by_index_[agents_[i]] = static_cast<std::uint16_t>(places_[i]);
    is_indexed_ = true;
    return by_index_.data();
  }

  const Events* events_ = nullptr;
  std::span<const std::uint32_t> agents_;
  const std::uint32_t* places_ = nullptr;
  Column<std::uint16_t> by_index_;
  bool is_indexed_ = false;
};

}  // namespace fsm::detail
