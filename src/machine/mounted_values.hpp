// A machine's variables have their values as soon as they are added, while it may not compile yet.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "definition/mounting.hpp"

namespace fsm::detail {

struct FirstValue {
  std::string variable;
  double number = 0;
  std::string symbol{};  ///< In place of the number, if it is one.
};

/// What the variables that `mount` would return come to. Draws from `random`. Throws ChartError.
[[nodiscard]] std::vector<FirstValue> first_values(const Definition& user,
                                                   const std::string& holder,
                                                   const Definition& part,
                                                   const PartArguments& arguments,
                                                   std::uint64_t& random);

/// Adds what `mount` returned. It takes the place of what a removed part of that name left behind.
void add_mounted_values(Definition& user, PartValues values, const std::vector<FirstValue>& first);

}  // namespace fsm::detail
