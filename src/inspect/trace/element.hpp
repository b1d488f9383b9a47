// One element of a trace file, and what its attributes say.
#pragma once

#include <pugixml.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "inspect/trace/reader.hpp"

namespace fsm::detail {

/// A part of a file, for naming places in it.
struct TraceText {
  std::string_view file;
  std::string_view text;
  std::size_t lines_before = 0;

  [[noreturn]] void refuse(std::ptrdiff_t offset, std::string_view cause) const;
  [[noreturn]] void refuse(pugi::xml_node element, std::string_view cause) const {
    refuse(element.offset_debug(), cause);
  }
};

[[nodiscard]] TraceHead read_trace_head(const TraceText& text, pugi::xml_node trace);
[[nodiscard]] TraceRecord read_trace_record(const TraceText& text, const CompiledChart& chart,
                                            pugi::xml_node element);

}  // namespace fsm::detail
