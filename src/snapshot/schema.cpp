#include "snapshot/schema.hpp"

#include <fsm/limits.hpp>

#include <algorithm>
#include <iterator>
#include <map>

namespace fsm::detail {
namespace {

class GrowingWriter final : public Writer {
 public:
  GrowingWriter() noexcept : Writer({}) {}

  std::vector<std::byte> written;

 private:
  void overflow(std::span<const std::byte> data) override {
    std::ranges::copy(data, std::back_inserter(written));
  }
};

}  // namespace

void EdgeKey::write(Writer& out) const {
  out.number(source);
  out.number(target);
  out.number(kind);
  out.number(ordinal);
}

EdgeKey EdgeKey::read(Reader& in, std::size_t node_count) {
  const EdgeKey key{in.number<Node>(), in.number<Node>(), in.number<Kind>(),
                    in.number<std::uint32_t>()};
  if (key.source >= node_count || key.target >= node_count || key.kind > Kind::any_state) {
    throw_damaged("it has a transition between states that it does not list");
  }
  return key;
}

EdgeKey EdgeKey::without_ordinal(const Edge& edge) noexcept {
  return {edge.source, edge.target_or(root), edge.any ? Kind::any_state : Kind::ordinary};
}

std::vector<std::byte> write_schema(const CompiledChart& chart) {
  const std::vector<VariableDef>& variables = chart.definition.variables();
  GrowingWriter out;
  out.number(Dimensions{static_cast<std::uint32_t>(chart.states.size()), chart.lane_count,
                        chart.record_size, static_cast<std::uint32_t>(variables.size())});
  for (const VariableDef& variable : variables)
    out.number(static_cast<std::byte>(variable.type) |
               (variable.is_shared ? shared_bit : std::byte{}));
  for (const VariableDef& variable : variables) out.text(variable.name);
  if (std::ranges::count(variables, VariableType::symbol, &VariableDef::type) > 0) {
    const NameTable& symbols = chart.definition.symbols().names();
    out.number(static_cast<std::uint32_t>(symbols.size()));
    for (const auto& symbol : symbols.entries()) out.text(symbol->text);
  }
  const OldNames no_renames;
  const std::vector<std::uint32_t> fingerprints = state_fingerprints(chart, no_renames);
  for (std::size_t node = 0; node < chart.states.size(); ++node) {
    const Vertex& state = chart.states[node];
    out.text(state.name.text());
    out.number(state.parent);
    out.number(state.shape);
    out.number(state.timer);
    out.number(static_cast<std::uint16_t>(state.record == no_record ? 0 : state.lane_count));
    if (!made_up_kind(state.name.text()).empty()) out.number(fingerprints[node]);
  }
  std::map<EdgeKey, std::uint32_t> seen;
  for (const Vertex& state : chart.states) {
    for (const Edge* edge : state.timed_on_entry) {
      EdgeKey key = EdgeKey::without_ordinal(*edge);
      key.ordinal = seen[key]++;
      key.write(out);
      out.number(edge->timer);
      out.number(fingerprint_of(chart.definition, edge->id, no_renames));
    }
  }
  return std::move(out.written);
}

Dimensions read_dimensions(SnapshotView schema, SnapshotView& types) {
  Reader in(schema);
  const auto size = in.number<Dimensions>();
  if (size.states == 0 || size.states > limits::states + 1 || size.lanes == 0 ||
      size.lanes > size.states || size.record_nodes > size.lanes * limits::nesting ||
      size.variables > limits::variables) {
    throw_damaged("its chart is of an impossible size");
  }
  types = in.bytes(size.variables);
  for (const std::byte type : types) {
    if (type_in(type) > VariableType::symbol) throw_damaged("a variable is of no known type");
  }
  return size;
}

Schema read_schema(SnapshotView schema, bool has_fingerprints) {
  SnapshotView types;
  const Dimensions size = read_dimensions(schema, types);
  Reader in(schema.subspan(sizeof size + types.size()));
  Schema read;
  read.has_fingerprints = has_fingerprints;
  for (const std::byte type : types)
    read.variables.push_back({in.text(), type_in(type), is_shared_in(type)});
  if (std::ranges::count(read.variables, VariableType::symbol, &Schema::Variable::type) > 0) {
    const auto count = in.number<std::uint32_t>();
    if (count > limits::symbols) throw_damaged("its chart is of an impossible size");
    while (read.symbols.size() < count) read.symbols.push_back(in.text());
  }

  std::vector<std::size_t> depths;
  std::uint32_t record = 0;
  for (std::size_t node = 0; node < size.states; ++node) {
    Schema::State state{.name = in.text(), .parent = in.number<Node>(), .record = record};
    in.number<Shape>();
    state.timer = in.number<Timer>();
    state.record_size = in.number<std::uint16_t>();
    if (has_fingerprints && !made_up_kind(state.name).empty())
      state.fingerprint = in.number<std::uint32_t>();
    record += state.record_size;
    if (node == root ? state.parent != root : state.parent >= node)
      throw_damaged("a state comes before its parent");
    depths.push_back(node == root ? 0 : depths[state.parent] + 1);
    if (depths.back() > limits::nesting || record > size.record_nodes)
      throw_damaged("its chart is of an impossible size");
    read.states.push_back(state);
  }
  while (!in.rest().empty()) {
    read.deadlines.push_back({EdgeKey::read(in, size.states), in.number<Timer>(),
                              has_fingerprints ? in.number<Fingerprint>() : Fingerprint{}});
  }
  return read;
}

}  // namespace fsm::detail
