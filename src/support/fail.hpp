#pragma once

#include <fsm/error.hpp>

#include <fmt/format.h>

#include <utility>

namespace fsm::detail {

template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(code, fmt::format(message, std::forward<Args>(args)...));
}

/// Runs `check`, and puts the element's place before what it throws: `agents[3]: ...`.
template <class Check>
auto for_element(const char* array, std::size_t place, const Check& check) {
  try {
    return check();
  } catch (const Error& error) {
    fail(error.code(), "{}[{}]: {}", array, place, error.what());
  }
}

}  // namespace fsm::detail
