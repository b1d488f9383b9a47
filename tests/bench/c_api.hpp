// Errors and ownership for workloads that go through the C interface.
#pragma once

#include <fsm/fsm.h>

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

/// Passes on the result of a C call, and throws if it is an error.
inline std::int32_t checked(std::int32_t result) {
  if (result < FSM_NONE) throw std::runtime_error(fsm_last_error());
  return result;
}

/// Destroys the handle that a C call wrote to `handle`.
template <std::int32_t (*destroy)(fsm_handle)>
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (handle != 0) destroy(handle);
  }

  fsm_handle handle = 0;
};

using OwnedMachine = Owned<fsm_destroy>;
using OwnedChart = Owned<fsm_chart_destroy>;
using OwnedCrowd = Owned<fsm_crowd_destroy>;

/// A hook that adds one to a std::uint64_t.
inline std::int32_t count_call(void* calls, std::int32_t /*from*/, std::int32_t /*to*/,
                               std::int32_t /*event*/) {
  ++*static_cast<std::uint64_t*>(calls);
  return FSM_OK;
}

inline std::vector<std::string> instruction_sets() {
  std::string text(static_cast<std::size_t>(checked(fsm_instruction_sets(nullptr, 0))), ' ');
  checked(fsm_instruction_sets(text.data(), static_cast<std::int32_t>(text.size() + 1)));
  std::vector<std::string> names;
  std::istringstream words(text);
  for (std::string name; words >> name;) names.push_back(name);
  return names;
}

}  // namespace bench
