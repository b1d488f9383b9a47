#include "columns/column_types.hpp"

#include <array>
#include <string>

#include "definition/definition.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

using Elements = HostArray::Elements;

bool holds(const HostArray& array, VariableType type) {
  if (array.elements() == Elements::raw_bytes) return true;
  const bool is_floating = type == VariableType::number || type == VariableType::float32;
  return array.element_size() == size_of(type) &&
         array.elements() != (is_floating ? Elements::integers : Elements::floating_point);
}

std::string element_name(const HostArray& array) {
  const std::size_t size = array.element_size();
  if (array.elements() == Elements::objects) return fmt::format("objects of {} bytes", size);
  if (array.elements() == Elements::integers) return fmt::format("{}-bit integers", 8 * size);
  return size == sizeof(float) ? "float" : size == sizeof(double) ? "double" : "long double";
}

}  // namespace

const char* column_type_name(VariableType type) {
  constexpr std::array names{"number (double)", "bool (one byte)", "float", "int", "symbol (int)"};
  return names.at(static_cast<std::size_t>(type));
}

void check_not_shared(VariableName variable, const VariableColumn& column) {
  if (!column.is_shared()) return;
  fail(ErrorCode::invalid_argument,
       "variable {} is shared: it has no column, and is set for the whole crowd",
       quote(variable.text()));
}

void check_host_array(const HostArray& array, VariableName variable, VariableType type,
                      std::uint32_t capacity) {
  if (!holds(array, type)) {
    fail(ErrorCode::invalid_argument,
         "the column for {} is an array of {}, but the variable is of type {}",
         quote(variable.text()), element_name(array), column_type_name(type));
  }
  const std::size_t length = array.length() / (size_of(type) / array.element_size());
  if (length < capacity) {
    fail(ErrorCode::invalid_argument,
         "the column for {} has {} elements, but the crowd's capacity is {}",
         quote(variable.text()), length, capacity);
  }
  void* const address = array;
  if (address == nullptr || reinterpret_cast<std::uintptr_t>(address) % size_of(type) != 0) {
    fail(ErrorCode::invalid_argument, "the column for {} is null or not aligned for its type",
         quote(variable.text()));
  }
}

}  // namespace fsm::detail
