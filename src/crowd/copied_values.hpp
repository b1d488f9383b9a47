#pragma once

#include <fsm/crowd.hpp>

#include <algorithm>
#include <cstddef>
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

}  // namespace fsm::detail
