#pragma once

#include <cstddef>
#include <string_view>

namespace fsm::capi {

/// At most `length` bytes of the text, without splitting a character.
inline std::string_view utf8_prefix(std::string_view text, std::size_t length) noexcept {
  if (text.size() <= length) return text;
  while (length > 0 && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U) --length;
  return {text.data(), length};
}

}  // namespace fsm::capi
