#include "machine/machine_tables.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <unordered_map>
#include <utility>

#include "rules/event_store.hpp"

namespace fsm::detail {
namespace {

involves::Bits bits_of(const Move& move) noexcept {
  involves::Bits bits =
      (move.is_jump ? 0 : involves::more_than_jump) | (move.is_hop ? 0 : involves::more_than_hop);
  if (move.kind != Move::Kind::route) return bits | involves::ignoring;
  for (const Exit& exit : move.route.exits) bits |= involves::state(exit.id);
  for (const Entry& entry : move.route.entries) bits |= involves::state(entry.id);
  return bits | involves::any_route;
}

PolledTest test_of(const CompiledChart& chart, Node leaf, const Rule& rule) {
  const Edge& edge = *rule.edge;
  const Node target = edge.target_or(leaf);
  PolledTest test{.kind = PolledTest::Kind::always,
                  .timer = edge.timer,
                  .delay = edge.delay,
                  .rule = &rule,
                  .change = {chart.states[leaf].name, chart.states[target].name, {}, no_data}};
  if (edge.guard == no_expr) return test;
  const Operation* operation = &chart.operations[edge.guard];
  const bool is_negated = operation->op == Op::logical_not;
  if (is_negated) operation = &chart.operations[operation->operands[0]];
  test.kind = PolledTest::Kind::expression;
  if (operation->op != Op::call) return test;
  test.kind = is_negated ? PolledTest::Kind::negated_call : PolledTest::Kind::call;
  test.guard = id_at<ActionId>(operation->subject);
  return test;
}

std::span<const Move* const> choices_of(const Decisions& decisions, std::size_t decision) {
  const std::size_t first = decisions.first_choice[decision];
  const bool is_last = decision + 1 == decisions.first_choice.size();
  const std::size_t end = is_last ? decisions.choices.size() : decisions.first_choice[decision + 1];
  return std::span(decisions.choices).subspan(first, end - first);
}

const PolledTest end_of_tests{.change = {{}, {}, {}, no_data}};

}  // namespace

MachineTables::MachineTables(const CompiledChart& chart)
    : leaves(chart.states.size()), chart_(chart), first_test_(chart.programs.moves.size()) {
  const Programs& programs = chart.programs;
  involved_.reserve(programs.moves.size());
  for (const Move& move : programs.moves) involved_.push_back(bits_of(move));

  slots.resize(chart.states.size() * programs.on_event.columns);
  for (std::size_t at = 0; at < slots.size(); ++at) {
    const EventTable::Slot& slot = programs.on_event.slots[at];
    slots[at] = {*slot.move, slot.move->is_bare ? involved_in(*slot.move) : ~involves::Bits{0},
                 row_of(slot.move->jump.leaf, programs.on_event.columns)};
  }

  tests_.push_back(end_of_tests);
  for (std::size_t node = 1; node < chart.states.size(); ++node) {
    if (chart.states[node].is_leaf()) list_tests(static_cast<Node>(node));
  }
  const auto each_foregone = [&](const auto& visit) {
    for (std::size_t node = 1; node < chart.states.size(); ++node) {
      if (!leaves[node].is_simple || choices_of(programs.polled, node).size() > 1) continue;
      const Move& move = *choices_of(programs.polled, node).front();
      if (move.kind == Move::Kind::rules || move.kind == Move::Kind::stay)
        visit(leaves[node], move);
    }
  };
  each_foregone(
      [&](LeafUpdate& leaf, const Move& move) { list_calm_tests(leaf, first_test_[move.number]); });
  // The tests no longer move.
  each_foregone([&](LeafUpdate& leaf, const Move& move) { leaf.tests = tests_of(move); });
  list_event_names();
}

MachineTables::~MachineTables() {
  for (const EnumIds* each = enums_.load(); each != nullptr;)
    delete std::exchange(each, each->next);
}

void MachineTables::list_tests(Node leaf) {
  const Vertex& state = chart_.states[leaf];
  LeafUpdate& update = leaves[leaf];
  update.state = state.name.id();
  leaf_bits |= involves::state(update.state);
  update.is_simple = !state.scope.parallel && !state.scope.immediate &&
                     !state.scope.update_actions && !state.is_top_final();
  if (!update.is_simple) return;

  // The decision leads into one list of rules, at several places.
  std::unordered_map<const Rule*, std::uint32_t> places;
  for (const Move* move : choices_of(chart_.programs.polled, leaf)) {
    if (move->kind != Move::Kind::rules) continue;
    if (!places.contains(move->rule)) {
      const std::size_t first = tests_.size();
      for (const Rule* rule = move->rule; rule != nullptr; rule = rule->next) {
        places[rule] = static_cast<std::uint32_t>(tests_.size());
        tests_.push_back(test_of(chart_, leaf, *rule));
      }
      places[nullptr] = static_cast<std::uint32_t>(tests_.size());
      for (std::size_t at = first; at < tests_.size(); ++at) {
        PolledTest& test = tests_[at];
        if (test.rule->move == nullptr)
          test.skip_if_true = static_cast<std::uint32_t>(places[test.rule->after_holding] - at);
      }
      tests_.push_back(end_of_tests);
    }
    first_test_[move->number] = places[move->rule];
  }
}

void MachineTables::list_calm_tests(LeafUpdate& leaf, std::size_t first) {
  std::vector<PolledTest> calls;
  for (const PolledTest* test = &tests_[first]; test->kind != PolledTest::Kind::end; ++test) {
    if (test->timer != no_timer) continue;
    if (test->kind > PolledTest::Kind::negated_call || test->skip_if_true != 0) return;
    calls.push_back(*test);
  }
  if (tests_.size() > std::numeric_limits<std::uint16_t>::max()) return;
  const Node node = chart_.node_of(leaf.state);
  calls.push_back(end_of_tests);
  calls.front().row = row_of(node, chart_.programs.on_event.columns);
  calls.front().leaf = leaf.state;
  leaf.can_be_calm = true;
  leaf.calm_tests = static_cast<std::uint16_t>(tests_.size());
  for (const PolledTest& test : calls) tests_.push_back(test);
}

void MachineTables::list_event_names() {
  constexpr std::size_t most_names = 256;
  const auto& entries = chart_.definition.event_names().entries();
  const std::size_t count = std::min(entries.size(), most_names);
  const std::size_t size = std::bit_ceil(8 * count + 2);
  name_shift_ = 64 - std::countr_zero(size);

  // Of two names with one place, the second is looked up by its text.
  for (int tries = count <= 32 ? 32 : 1; tries > 0; --tries) {
    multiplier_ *= 0xD1342543DE82EF95U;
    named_events_.assign(size, {});
    bool has_collided = false;
    for (const auto& entry : std::span(entries).first(count)) {
      if (entry->text.size() >= PackedName::max_size) continue;
      const PackedName name(entry->text.data(), entry->text.size());
      NamedEvent& place = named_events_[hash_of(name)];
      has_collided |= place.id != EventId::none;
      if (place.id == EventId::none) place = {name, EventId{entry->id}};
    }
    if (!has_collided) return;
  }
}

const std::uint64_t* MachineTables::ids_of(const EnumNames& names) const {
  EnumIds* const first = enums_.load(std::memory_order_acquire);
  for (const EnumIds* each = first; each != nullptr; each = each->next) {
    if (each->words.front() == names.key) return each->words.data();
  }
  auto made = std::make_unique<EnumIds>(EnumIds{{names.key}, first});
  for (std::size_t position = 0; position < names.count; ++position) {
    const std::int32_t id = chart_.definition.event_names().find(names.text(position)).id;
    made->words.push_back(static_cast<std::uint32_t>(id));
  }
  while (!enums_.compare_exchange_weak(made->next, made.get())) {
  }
  return made.release()->words.data();
}

}  // namespace fsm::detail
