#pragma once

#include <fsm/crowd.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace fsm::detail {

/// A copy of a call's arrays, which may be columns that the event's actions are about to write.
class CopiedValues {
 public:
  /// Valid until the next call.
  [[nodiscard]] AgentValues take(const AgentValues& each) {
    if (each.fields().empty()) return {};
    fields_.assign(each.fields().begin(), each.fields().end());
    arrays_.resize(std::max(arrays_.size(), fields_.size()));
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      arrays_[i].assign(fields_[i].values.begin(), fields_[i].values.end());
      fields_[i].values = arrays_[i];
    }
    return {fields_};
  }

 private:
  std::vector<FieldValues> fields_;
  std::vector<std::vector<double>> arrays_;
};

/// Gives each agent of a list the data of its own event. It keeps its memory for the next list.
class ListedData {
 public:
  /// `places` has each agent's place in the arrays. Valid until the next call.
  [[nodiscard]] const EventData* make(const EventData& common, const AgentValues& each,
                                      std::span<const std::uint32_t> places) {
    const std::size_t width = each.fields().size() + common.fields.size();
    if (data_.size() < places.size()) data_.resize(2 * places.size());
    if (fields_.size() < places.size() * width) fields_.resize(2 * places.size() * width);
    Field* field = fields_.data();
    for (std::size_t i = 0; i < places.size(); ++i) {
      Field* const first = field;
      data_[i].value = common.value;
      for (const auto& [name, values] : each.fields()) {
        const double value = values[places[i]];
        if (name.empty()) {
          data_[i].value = value;
        } else {
          *field++ = {name, value};
        }
      }
      for (const Field& same : common.fields) *field++ = same;
      data_[i].fields = {first, field};
    }
    return data_.data();
  }

 private:
  std::vector<EventData> data_;
  std::vector<Field> fields_;
};

}  // namespace fsm::detail
