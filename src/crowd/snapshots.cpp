#include "crowd/snapshots.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "crowd/lives.hpp"
#include "snapshot/restoration.hpp"
#include "snapshot/saver.hpp"
#include "support/fail.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

/// The host can write anything into a column: any NaN, any byte for true, and values at free
/// indices. None of that may show in a snapshot.
template <class Value>
void write_variable(Writer& out, const Value* values, const AgentSlots& slots) {
  constexpr std::uint32_t piece_size = 1024;
  std::array<Value, piece_size> piece;  // NOLINT(*-member-init)
  for (std::uint32_t first = 0; first < slots.end(); first += piece_size) {
    const std::uint32_t count = std::min(piece_size, slots.end() - first);
    std::transform(values + first, values + first + count, piece.begin(), [](Value value) {
      return sizeof value == 1 ? static_cast<Value>(value != 0) : canonical(value);
    });
    slots.living().each_missing(first, count,
                                [&](std::uint32_t index) { piece[index - first] = 0; });
    out.bytes(piece.data(), count * sizeof(Value));
  }
}

void copy_column(void* column, const std::byte* saved, std::size_t bytes) noexcept {
  if (bytes > 0) std::memcpy(column, saved, bytes);
}

Header header_of(const Population& crowd) noexcept {
  return {.has_random = static_cast<std::uint8_t>(crowd.chart->draws_random),
          .seed = crowd.seed,
          .clock = crowd.state.clock,
          .timers = crowd.chart->observed_timers};
}

void copy_columns(Population& crowd, const SnapshotParts& parts) noexcept {
  const std::size_t count = parts.header.count;
  for (std::size_t i = 0; i < crowd.chart->lane_count + crowd.chart->record_size; ++i) {
    copy_column(crowd.state.columns.lane(i), parts.node_column(i), count * sizeof(Node));
  }
  copy_column(crowd.state.columns.previous(), parts.previous_column(), count * sizeof(Node));
  for (Timer timer = 0; timer < crowd.chart->observed_timers; ++timer) {
    copy_column(crowd.state.columns.timer(timer), parts.timer_column(timer), count * sizeof(Ticks));
  }
  if (crowd.chart->draws_random && parts.random != nullptr) {
    copy_column(crowd.state.columns.random(), parts.random, count * sizeof(std::uint64_t));
  } else if (crowd.chart->draws_random) {
    crowd.state.slots.living().each([&](std::uint32_t index) {
      crowd.state.columns.random()[index] = random_stream(crowd.seed, parts.agent(index));
    });
  }
  parts.each_variable([&](std::size_t variable, VariableType type, const std::byte* column) {
    if (parts.is_shared(variable)) return;
    copy_column(crowd.state.columns.variable(variable).data, column, count * size_of(type));
  });
}

/// The index must have no events pending.
void place(Population& crowd, Restoration& restoration, std::uint32_t saved_index,
           std::uint32_t index) {
  restoration.read_agent(saved_index, crowd.spare);
  crowd.single().seat(index, 0).copy(crowd.spare);
  crowd.single().unseat();
}

void trace_restore(Population& crowd, AgentId agent) {
  Recorder* recorder = crowd.single().recorder_of(agent);
  if (recorder == nullptr || !crowd.state.slots.contains(agent)) return;
  const Agent& restored = crowd.inspect(agent);
  recorder->note_restore(restored);
  recorder->end_call(restored);
}

void make_room(Columns& columns, const Restoration& restoration) {
  if (restoration.has_put_aside()) columns.add_put_aside();
  if (restoration.has_pending() || (restoration.has_put_aside() && !restoration.is_same_chart()))
    columns.add_alarms();
}

void put_aside(Population& crowd, std::uint32_t index, Columns::PutAside lists,
               const Restoration& restoration) noexcept {
  crowd.state.columns.set_put_aside(index, lists);
  // The edited chart may no longer defer them, which its next step finds out.
  if (lists.deferred != nullptr && !restoration.is_same_chart())
    crowd.state.columns.set_apart(index);
}

}  // namespace

void write_all(Population& crowd, Writer& out) {
  crowd.executor.timetable().hand_out_all();
  const std::size_t count = crowd.state.slots.end();
  Header whole = header_of(crowd);
  whole.kind = Header::Kind::crowd;
  whole.is_paused = static_cast<std::uint8_t>(crowd.is_paused);
  whole.count = crowd.state.slots.end();
  whole.agent = crowd.state.slots.first_agent();
  Saver saver(out, true, *crowd.chart, whole);

  out.bytes(crowd.state.slots.living().groups(), group_count(count) * sizeof(std::uint64_t));
  out.bytes(crowd.state.slots.ids().generations, count * sizeof(std::uint32_t));
  for (std::size_t i = 0; i < crowd.chart->lane_count + crowd.chart->record_size; ++i)
    out.bytes(crowd.state.columns.lane(i), count * sizeof(Node));
  out.bytes(crowd.state.columns.previous(), count * sizeof(Node));
  for (Timer timer = 0; timer < crowd.chart->observed_timers; ++timer)
    out.bytes(crowd.state.columns.timer(timer), count * sizeof(Ticks));
  if (crowd.chart->draws_random)
    out.bytes(crowd.state.columns.random(), count * sizeof(std::uint64_t));
  for (std::size_t i = 0; i < crowd.chart->initial_values.size(); ++i) {
    const VariableColumn& column = crowd.state.columns.variable(i);
    column.visit([&](const auto* values) {
      if (column.is_shared()) return out.number(*values);
      write_variable(out, values, crowd.state.slots);
    });
  }
  for (std::uint32_t index = 0; crowd.state.columns.alarms() != nullptr && index < count; ++index) {
    saver.write_pending(index, crowd.state.columns.pending(index).delayed,
                        crowd.state.columns.pending(index).waiting);
  }
  for (std::uint32_t index = 0; crowd.state.columns.may_have_put_aside() && index < count;
       ++index) {
    const auto [deferred, suspended] = crowd.state.columns.put_aside(index);
    saver.write_put_aside(index, deferred, suspended);
  }
  const auto lock = crowd.inbox.lock();
  crowd.inbox.each_post([&](const Inbox::Post& post) {
    const auto [reached, each] = crowd.audience.of(post);
    saver.write_post_values(each);
    saver.write_post(post, crowd.event_names(),
                     reached.is_all() ? std::nullopt : std::optional(reached.list()));
  });
}

void write_agent(Population& crowd, Writer& out, AgentId agent) {
  crowd.executor.timetable().hand_out_to(crowd.state.slots.index(agent));
  const Agent& copy = crowd.inspect(agent);
  Header one = header_of(crowd);
  one.kind = Header::Kind::agent;
  one.agent = agent;
  Saver saver(out, true, *crowd.chart, one);
  saver.write_agent(copy);
  const auto lock = crowd.inbox.lock();
  crowd.inbox.each_post([&](const Inbox::Post& post) {
    crowd.audience.each_for(post, agent, [&](const EventData& data) {
      saver.write_post(post, crowd.event_names(), data);
    });
  });
}

RestoreReport restore(Population& crowd, SnapshotView snapshot, const RestoreOptions& options) {
  const SnapshotParts parts(snapshot);
  const Header& saved = parts.header;
  if (saved.kind != Header::Kind::crowd) {
    fail(ErrorCode::bad_snapshot,
         "this is the snapshot of one machine or agent, not of a crowd; restore it into an agent");
  }
  if (saved.count > crowd.state.slots.capacity() ||
      saved.agent + crowd.state.slots.capacity() > std::uint64_t{1} << 32) {
    fail(ErrorCode::mismatch,
         "the snapshot needs a capacity of {} from agent {} on, and this crowd has {}", saved.count,
         saved.agent, crowd.state.slots.capacity());
  }
  Restoration restoration(parts, options, crowd.single().stepper().state, saved.clock);
  if (!restoration.objects.empty()) throw_damaged("a crowd has no state objects");
  RestoreReport report = restoration.log.conclude(options.fall_back);
  restoration.add_late_events([&](const Name& event) { return crowd.add_late_event(event); });
  make_room(crowd.state.columns, restoration);
  crowd.inbox.take(std::move(restoration.posts), true);

  crowd.executor.timetable().clear();
  const std::uint32_t old_end = crowd.state.slots.end();
  const bool may_have_records =
      crowd.state.columns.alarms() != nullptr || crowd.state.columns.may_have_put_aside();
  for (std::uint32_t index = 0; may_have_records && index < old_end; ++index)
    discard_pending(crowd, index);
  for (std::uint32_t index = saved.count; index < old_end; ++index)
    crowd.state.columns.clear(index);
  crowd.state.slots.assign(parts.living, parts.generations, saved.count,
                           static_cast<std::uint32_t>(saved.agent));
  crowd.seed = saved.seed;
  crowd.state.clock = saved.clock;
  crowd.is_paused = saved.is_paused != 0;
  crowd.state.reports.clear();

  restoration.read_shared(crowd.spare);
  for (const VariableId shared : crowd.chart->shared_variables)
    crowd.state.columns.set_shared(shared, crowd.spare.value(shared));
  if (restoration.is_same_chart()) {
    copy_columns(crowd, parts);
  } else {
    crowd.state.slots.living().each(
        [&](std::uint32_t index) { place(crowd, restoration, index, index); });
  }
  crowd.state.slots.living().each_missing(
      0, saved.count, [&](std::uint32_t index) { crowd.state.columns.clear(index); });
  restoration.give_pending([&](std::uint32_t index, PendingEvent* delayed, PendingEvent* waiting) {
    crowd.state.columns.set_pending(index, {delayed, waiting});
  });
  restoration.give_put_aside([&](std::uint32_t index, auto... lists) {
    put_aside(crowd, index, {lists...}, restoration);
  });
  find_unstarted(crowd);
  for (const auto& traced : crowd.single().traces) trace_restore(crowd, traced.first);
  return report;
}

RestoreReport restore_agent(Population& crowd, AgentId agent, SnapshotView snapshot,
                            const RestoreOptions& options) {
  const std::uint32_t index = crowd.state.slots.index(agent);
  const SnapshotParts parts(snapshot);
  if (parts.header.kind == Header::Kind::crowd) {
    fail(ErrorCode::bad_snapshot,
         "this is the snapshot of a whole crowd, not of one agent or machine");
  }
  Restoration restoration(parts, options, crowd.single().stepper().state, crowd.state.clock);
  if (parts.header.is_paused != 0)
    restoration.log.lose("one agent of a crowd cannot be paused", "it was resumed");
  for (const Restoration::Object& object : restoration.objects) {
    if (object.bytes.empty()) continue;
    restoration.log.lose(fmt::format("a crowd has no object to take the saved data of state {}",
                                     quote(object.state.text())),
                         "the data was dropped");
  }
  RestoreReport report = restoration.log.conclude(options.fall_back);
  restoration.add_late_events([&](const Name& event) { return crowd.add_late_event(event); });
  make_room(crowd.state.columns, restoration);
  for (const auto& post : restoration.posts) {
    post->is_for_all = false;
    post->agents = {agent};
  }
  crowd.inbox.make_room(restoration.posts.size());
  crowd.begin_life(index);
  crowd.inbox.take(std::move(restoration.posts), false);

  discard_pending(crowd, index);
  place(crowd, restoration, 0, index);
  restoration.give_pending(
      [&](std::uint32_t /*saved_index*/, PendingEvent* delayed, PendingEvent* waiting) {
        crowd.state.columns.set_pending(index, {delayed, waiting});
      });
  restoration.give_put_aside([&](std::uint32_t /*saved_index*/, auto... lists) {
    put_aside(crowd, index, {lists...}, restoration);
  });
  if (crowd.state.columns.lane(0)[index] == root) {
    crowd.unstarted.insert(index);
  } else {
    crowd.unstarted.erase(index);
  }
  crowd.state.reports.clear();
  trace_restore(crowd, agent);
  return report;
}

}  // namespace fsm::detail
