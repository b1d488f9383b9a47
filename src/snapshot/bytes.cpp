#include "snapshot/bytes.hpp"

#include "support/fail.hpp"

namespace fsm::detail {

void Writer::counted(std::span<const std::byte> data) {
  if (data.size() > std::numeric_limits<std::uint32_t>::max()) {
    fail(ErrorCode::limit, "no one part of a snapshot can be larger than 4 GiB");
  }
  number(static_cast<std::uint32_t>(data.size()));
  bytes(data.data(), data.size());
}

void throw_damaged(std::string_view cause) {
  fail(ErrorCode::bad_snapshot, "the snapshot is damaged: {}", cause);
}

}  // namespace fsm::detail
