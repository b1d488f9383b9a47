#include "exec/column/timetable.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "compile/effects.hpp"

namespace fsm::detail {
namespace {

/// For fewer, an entry costs more than a record for each.
constexpr std::size_t least_agents = 2;

constexpr auto is_later = [](const auto* a, const auto* b) {
  return std::pair(a->due, a->turn) > std::pair(b->due, b->turn);
};

/// An agent that a shared event has moved may try its immediate transitions once more than a
/// machine would, for a timeout that was due at once. That must have no effect.
bool can_share(const CompiledChart& chart) {
  const auto matters = [&](Expr test) {
    return test != no_expr && (has_effect(chart, test) || chart.operations[test].reads_event);
  };
  return !chart.has_timeouts ||
         (std::ranges::none_of(
              chart.edges,
              [&](const Edge& edge) { return edge.immediate && matters(edge.guard); }) &&
          std::ranges::none_of(chart.states, matters, &Vertex::exit_when));
}

}  // namespace

Timetable::Timetable(CrowdState& crowd, SingleStepper& single)
    : crowd_(crowd), single_(single), can_share_(can_share(crowd.chart)) {}

void Timetable::send(std::uint32_t index, const Event& event, Ticks delay, std::string_view id) {
  crowd_.columns.add_alarms();
  Progress progress{.moment = crowd_.clock};
  Lease record(single_.store(), single_.store().acquire(PendingEvent::Kind::fired, event));
  try {
    send_later(single_.seat(index, crowd_.clock), progress, record, delay, id);
    single_.unseat();
  } catch (const Error& error) {
    crowd_.reports.disorder();
    single_.note_failure(index, error);
  }
}

void Timetable::send(std::span<const std::uint32_t> agents, const Event& event, Ticks delay,
                     std::string_view id) {
  const bool is_full = depth_ >= most_shared_events;
  // Only its own list counts towards an agent's limit.
  if (is_full) hand_out_all();
  // An id is for cancelling one agent's event.
  if (is_full || agents.size() < least_agents || !id.empty() || !can_share_) {
    crowd_.columns.add_alarms();
    for (const std::uint32_t index : agents) crowd_.columns.prefetch_pending(index);
    for (const std::uint32_t index : agents) send(index, event, delay, id);
    return;
  }
  if (spare_.empty()) {
    for (std::vector<Entry*>* list : {&heap_, &spare_})
      list->reserve(std::bit_ceil(entries_.size() + 1));
    spare_.push_back(entries_.emplace_back(std::make_unique<Entry>()).get());
  }
  Entry& entry = *spare_.back();
  entry.event = event.name;
  entry.data.assign(*event.data);
  entry.due = crowd_.clock + delay;
  entry.turn = single_.store().next_turn();
  entry.agents.assign(agents.begin(), agents.end());
  if (crowd_.can_finish) {
    // Finishing drops only what was sent before.
    std::erase_if(entry.agents, [&](std::uint32_t index) {
      if (crowd_.has_finished(index)) send(index, event, delay, {});
      return crowd_.has_finished(index);
    });
  }
  const auto [lowest, highest] = std::ranges::minmax(agents);
  entry.is_counted = entry.due != last_due_ || lowest <= last_index_;
  depth_ += entry.is_counted ? 1 : 0;
  last_due_ = entry.due;
  last_index_ = highest;
  is_handed_out_ = false;
  spare_.pop_back();
  heap_.push_back(&entry);
  std::ranges::push_heap(heap_, is_later);
}

Timetable::Delivery Timetable::take_first() {
  Entry& entry = *heap_.front();
  pop();
  const Ticks* const alarms = crowd_.columns.alarms();
  // Nothing happens to an agent that has finished or is gone, so those can stay in the list.
  if (entry.turn < last_first_turn_ || alarms != nullptr || crowd_.chart.has_timeouts) {
    std::erase_if(entry.agents, [&](std::uint32_t index) {
      if (!reaches(entry, index)) return true;
      const bool is_busy = (alarms != nullptr && alarms[index] <= entry.due) || may_time_out(index);
      if (is_busy) hand_out(entry, index);
      return is_busy;
    });
  }
  return {{entry.event, &entry.data.view()}, entry.due, entry.agents};
}

void Timetable::begin_life(std::uint32_t index) {
  if (heap_.empty()) return;
  if (!first_turns_) first_turns_ = Column<std::uint64_t>(crowd_.slots.capacity());
  first_turns_[index] = last_first_turn_ = single_.store().next_turn();
}

void Timetable::hand_out_all() {
  if (is_handed_out_) return;
  for (Entry* entry : heap_) {
    // From the back, so that none is lost or doubled if memory runs out.
    for (; !entry->agents.empty(); entry->agents.pop_back()) {
      if (reaches(*entry, entry->agents.back())) hand_out(*entry, entry->agents.back());
    }
  }
  is_handed_out_ = true;
  searches_ = 0;
}

void Timetable::hand_out_to(std::uint32_t index) {
  // So many searches cost as much as handing all out, which spares those to come.
  constexpr std::size_t most_searches = 200;
  if (is_handed_out_ || ++searches_ > most_searches) return hand_out_all();
  for (Entry* entry : heap_) {
    const auto found = std::ranges::find(entry->agents, index);
    if (found == entry->agents.end()) continue;
    if (reaches(*entry, index)) hand_out(*entry, index);
    entry->agents.erase(found);
  }
}

void Timetable::clear() noexcept {
  while (!heap_.empty()) pop();
  last_due_ = never;
}

void Timetable::pop() noexcept {
  std::ranges::pop_heap(heap_, is_later);
  depth_ -= heap_.back()->is_counted ? 1 : 0;
  spare_.push_back(heap_.back());
  heap_.pop_back();
}

bool Timetable::may_time_out(std::uint32_t index) const noexcept {
  const WakeClauses& timeouts = crowd_.chart.programs.wakes_to_time_out;
  for (std::size_t lane = 0; !timeouts.empty() && lane < crowd_.chart.lane_count; ++lane) {
    if (!timeouts[crowd_.columns.lane(lane)[index]].empty()) return true;
  }
  return false;
}

bool Timetable::reaches(const Entry& entry, std::uint32_t index) const noexcept {
  return crowd_.is_running(index) &&
         (entry.turn >= last_first_turn_ || entry.turn >= first_turns_[index]);
}

void Timetable::hand_out(const Entry& entry, std::uint32_t index) {
  crowd_.columns.add_alarms();
  PendingEvent& record =
      single_.store().acquire(PendingEvent::Kind::fired, {entry.event, &entry.data.view()});
  record.due = entry.due;
  record.turn = entry.turn;
  record.send_id.clear();
  PendingEvent** place = &single_.seat(index, crowd_.clock).delayed;
  while (*place != nullptr && is_later(&entry, *place)) place = &(*place)->next;
  record.next = std::exchange(*place, &record);
  single_.unseat();
}

}  // namespace fsm::detail
