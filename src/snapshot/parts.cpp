#include "snapshot/parts.hpp"

#include <fsm/limits.hpp>

#include "snapshot/envelope.hpp"

namespace fsm::detail {

SnapshotParts::SnapshotParts(SnapshotView snapshot) {
  const Opened opened = open_envelope(snapshot);
  has_fingerprints = opened.format >= 2;
  Reader in(opened.contents);
  header = in.number<Header>();
  const bool is_crowd = header.kind == Header::Kind::crowd;
  const bool has_possible_count =
      is_crowd ? header.count <= limits::crowd_capacity && header.agent >> 32 == 0
               : header.count == 1;
  if (header.kind > Header::Kind::crowd || !has_possible_count || header.clock < 0 ||
      header.clock > clock_limit) {
    throw_damaged("its header is impossible");
  }
  schema = in.bytes(header.schema_size);
  size = read_dimensions(schema, types_);

  const auto columns = [&](std::uint64_t bytes_each) {
    return in.bytes(bytes_each * header.count).data();
  };
  if (is_crowd) {
    living = in.bytes((header.count + 63) / 64 * sizeof(std::uint64_t)).data();
    generations = columns(sizeof(std::uint32_t));
  }
  nodes_ = columns((std::uint64_t{size.lanes} + size.record_nodes + 1) * sizeof(Node));
  timers_ = columns(std::uint64_t{header.timers} * sizeof(Ticks));
  if (header.has_random != 0) random = columns(sizeof(std::uint64_t));
  std::uint64_t variable_bytes = 0;
  for (const std::byte type : types_) variable_bytes += entries_of(type) * size_of(type_in(type));
  variables_ = in.bytes(variable_bytes).data();
  records = in.rest();
}

double SnapshotParts::value(VariableType type, const std::byte* column,
                            std::uint32_t index) noexcept {
  switch (type) {
    case VariableType::boolean: return load<std::uint8_t>(column, index) != 0 ? 1 : 0;
    case VariableType::float32: return load<float>(column, index);
    case VariableType::int32:
    case VariableType::symbol: return load<std::int32_t>(column, index);
    default: return load<double>(column, index);
  }
}

}  // namespace fsm::detail
