// A crowd of any chart, through the C interface.
#pragma once

#include "c_api.hpp"
#include "random_stream.hpp"
#include "second_thread.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace bench {

class Crowd {
 public:
  /// The agents are started, and their ids are their indices.
  Crowd(const OwnedChart& chart, std::size_t agents, const char* instruction_set = nullptr,
        std::span<const fsm_host_column> columns = {}, SecondThread* helper = nullptr) {
    const fsm_crowd_options options{.size = sizeof options,
                                    .count = static_cast<std::int32_t>(agents),
                                    .seed = &crowd_seed,
                                    .instruction_set = instruction_set,
                                    .columns = columns.data(),
                                    .column_count = static_cast<std::int32_t>(columns.size()),
                                    .threads = helper != nullptr ? 2 : 1,
                                    .parallel_for = SecondThread::parallel_for,
                                    .user = helper};
    checked(fsm_crowd_create(chart.handle, &options, &crowd_.handle));
    checked(fsm_crowd_start(crowd_.handle, nullptr, FSM_ALL_AGENTS, nullptr));
  }

  [[nodiscard]] fsm_crowd handle() const { return crowd_.handle; }

  template <class Element = void>
  [[nodiscard]] Element* column(const char* name) const {
    const std::int32_t variable = checked(fsm_variable_id(handle(), name));
    void* data = nullptr;
    checked(fsm_crowd_column(handle(), variable, fsm_variable_type(handle(), variable), &data));
    return static_cast<Element*>(data);
  }

  /// Returns the number of leaves entered.
  std::uint64_t update(double dt) {
    checked(fsm_crowd_update(handle(), dt, &report_));
    actions_ += report_.action_count;
    return report_.change_count;
  }
  /// Of the last update.
  [[nodiscard]] const fsm_report& report() const { return report_; }
  /// The number of host actions in all updates.
  [[nodiscard]] std::uint64_t actions() const { return actions_; }

 private:
  OwnedCrowd crowd_;
  fsm_report report_{.size = sizeof(fsm_report)};
  std::uint64_t actions_ = 0;
};

struct LoadedChart : OwnedChart {
  explicit LoadedChart(const char* path) { checked(fsm_chart_load(path, nullptr, &handle)); }
};

/// The ids of the first `count` states or events of a generated chart, whose names start so.
inline std::vector<std::int32_t> numbered_ids(fsm_handle handle,
                                              std::int32_t (*id_of)(fsm_handle, const char*),
                                              char prefix, std::size_t count) {
  std::vector<std::int32_t> ids(count);
  for (std::size_t number = 0; number < count; ++number) {
    ids[number] = checked(id_of(handle, (prefix + std::to_string(number)).c_str()));
  }
  return ids;
}

}  // namespace bench
