#include "rules/recorder.hpp"

#include <fmt/format.h>
#include <fsm/limits.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <new>

#include "support/text.hpp"

namespace fsm::detail {
namespace {

std::string describe(const CompiledChart& chart, const EventData& data) {
  const auto show = [&](double value) {
    const SymbolName symbol = chart.definition.symbols().in_data(value);
    return symbol ? fmt::format("'{}'", symbol.text()) : format_number(value);
  };
  std::string text = std::isnan(data.value) ? "" : show(data.value);
  for (const Field& field : data.fields) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", field.name, show(field.value));
  }
  return text;
}

std::size_t bytes_in(const Recorder::Record& record, const Recorder::Record& before) {
  const std::size_t states = record.standing != before.standing
                                 ? record.standing->entries.size() +
                                       record.standing->suspended.size() +
                                       record.standing->deferred.size()
                                 : 0;
  return record.data.size() + states * sizeof(std::pair<StateId, Ticks>) +
         (record.values.size() + record.scores.size()) * sizeof(Recorder::Value);
}

}  // namespace

Recorder::Recorder(const Agent& agent, Timers timers, std::size_t capacity)
    : capacity_(capacity), timers_(timers) {
  if (timers == Timers::observed) entries_.assign(agent.chart().nodes.size(), agent.clock);
  stays_.resize(entries_.size());
  beginning_ = observe(agent);
}

void Recorder::sample(const Agent& agent) noexcept {
  add(agent, [&](const Record& record) {
    return !record.values.empty() || record.standing != last().standing;
  });
}

void Recorder::note_event(const Agent& agent, const Event& event) noexcept {
  sample(agent);
  add(agent, [&](Record& record) {
    record.kind = Record::Kind::event;
    record.event = event.name.id();
    record.data = describe(agent.chart(), *event.data);
    return true;
  });
}

void Recorder::note_outcome(Outcome outcome) noexcept {
  if (outcome != Outcome::handled && !records_.empty()) records_.back().outcome = outcome;
}

void Recorder::note_entry(StateId state, Ticks moment) noexcept {
  if (timers_ == Timers::observed) entries_[index_of(state)] = later(offset_, moment);
}

void Recorder::note_suspension(StateId state, Ticks moment) noexcept {
  if (timers_ == Timers::all) return;
  const Ticks stay = elapsed(entries_[index_of(state)], later(offset_, moment));
  stays_[index_of(state)] = std::max<Ticks>(stay, 0);
}

void Recorder::note_resumption(StateId state, Ticks moment) noexcept {
  if (timers_ == Timers::observed) note_entry(state, elapsed(stays_[index_of(state)], moment));
}

void Recorder::note_score(StateId state, double score) noexcept {
  try {
    scores_.push_back({state, score});
  } catch (const std::bad_alloc&) {  // The record is kept without it.
  }
}

void Recorder::note_transition(const Agent& agent, const Route& route, EventName event,
                               bool is_together) noexcept {
  add(agent, [&](Record& record) {
    record.kind = Record::Kind::transition;
    record.is_together = is_together;
    record.manner = route.manner;
    record.transition = route.edge != nullptr ? route.edge->id : TransitionId::none;
    record.from = route.from.id();
    record.to = route.to.id();
    record.event = event.id();
    return true;
  });
}

void Recorder::note_restore(const Agent& agent) noexcept {
  clock_start_ = offset_ = elapsed(agent.clock, now_);
  std::ranges::fill(entries_, now_);
  std::ranges::fill(stays_, 0);
  add(agent, [](Record& record) {
    record.kind = Record::Kind::restore;
    return true;
  });
}

void Recorder::note_failure(const Agent& agent, std::string_view message) noexcept {
  sample(agent);
  add(agent, [&](Record& record) {
    record.kind = Record::Kind::failure;
    record.data = message;
    const Record& before = last();
    if (before.kind != record.kind || before.time != record.time || records_.empty() ||
        !message.ends_with(before.data)) {
      return true;
    }
    bytes_ += message.size() - before.data.size();
    records_.back().data = std::move(record.data);
    return false;
  });
}

void Recorder::end_call(const Agent& agent, const std::exception_ptr& failure) noexcept {
  sample(agent);
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    note_failure(agent, error.what());
  } catch (...) {
    note_failure(agent, "a hook failed");
  }
  if (outlet) outlet->catch_up(*this);
}

void Recorder::keep_last(std::size_t count) {
  while (records_.size() > count) drop_oldest();
}

/// `describe(record)` completes the record, and says whether to keep it.
template <class Describe>
void Recorder::add(const Agent& agent, const Describe& describe) noexcept {
  try {
    Record record = observe(agent);
    if (!describe(record)) return;
    record.scores = std::exchange(scores_, {});
    const std::size_t bytes = bytes_in(record, last());
    records_.push_back(std::move(record));
    bytes_ += bytes;
    ++added_;
    while (records_.size() > capacity_ || bytes_ > limits::trace_size) drop_oldest();
  } catch (const std::bad_alloc&) {
    ++dropped_;
  }
}

Recorder::Record Recorder::observe(const Agent& agent) {
  now_ = std::max(now_, later(offset_, agent.clock));
  observe_standing(agent);
  observe_pending(agent);
  Record record{.time = now_, .standing = last().standing};
  if (!record.standing || *record.standing != seen_) {
    record.standing = std::make_shared<Standing>(seen_);
  }
  for (std::size_t i = 0; i < agent.chart().initial_values.size(); ++i) {
    const double value = agent.value(id_at<VariableId>(i));
    if (i == values_.size()) {
      values_.push_back(value);
    } else if (std::bit_cast<std::uint64_t>(value) == std::bit_cast<std::uint64_t>(values_[i])) {
      continue;
    }
    values_[i] = value;
    record.values.push_back({id_at<VariableId>(i), value});
  }
  return record;
}

void Recorder::observe_standing(const Agent& agent) {
  const CompiledChart& chart = agent.chart();
  seen_.clock_start = clock_start_;
  seen_.leaves.clear();
  seen_.entries.clear();
  seen_.dues.clear();
  for (std::size_t lane = 0; lane < chart.lane_count; ++lane) {
    const Node leaf = agent.node(lane);
    if (leaf != root) seen_.leaves.push_back(chart.states[leaf].name.id());
  }
  const auto observe_dues = [&](const Vertex& state) {
    for (const Edge* edge : state.timed_on_entry) {
      const Ticks due = agent.timer(edge->timer);
      seen_.dues.emplace_back(edge->id, due != never ? later(offset_, due) : never);
    }
  };
  if (!seen_.leaves.empty()) observe_dues(chart.states[root]);
  agent.each_active([&](Node /*node*/, const Vertex& state) {
    seen_.entries.emplace_back(state.name.id(), has_timer(chart, state)
                                                    ? later(offset_, agent.timer(state.timer))
                                                    : entries_[index_of(state.name.id())]);
    observe_dues(state);
  });
  // The machine itself is entered too, and its transitions count their delays from then.
  if (!seen_.leaves.empty() && chart.states[root].timer < chart.observed_timers) {
    seen_.entries.emplace_back(StateId::none,
                               later(offset_, agent.timer(chart.states[root].timer)));
  }
  std::ranges::sort(seen_.entries);
  std::ranges::sort(seen_.dues);
}

void Recorder::observe_pending(const Agent& agent) {
  const CompiledChart& chart = agent.chart();
  seen_.waiting.clear();
  seen_.suspended.clear();
  seen_.deferred.clear();
  for (const PendingEvent* kept = agent.suspended; kept != nullptr; kept = kept->next) {
    if (kept->kind == PendingEvent::Kind::suspended_delay) continue;
    const Vertex& state = chart.states[kept->source];
    seen_.suspended.push_back(
        {state.name.id(), kept->kind == PendingEvent::Kind::suspended_top,
         has_timer(chart, state) ? kept->due : stays_[index_of(state.name.id())]});
  }
  for (const PendingEvent* kept = agent.deferred; kept != nullptr; kept = kept->next) {
    seen_.deferred.push_back(kept->event.id());
  }
  for (const PendingEvent* pending = agent.waiting; pending != nullptr; pending = pending->next) {
    seen_.waiting.push_back({pending->edge != nullptr ? pending->edge->id : TransitionId::none,
                             chart.states[pending->source].name.id(),
                             pending->edge != nullptr || pending->manner == Manner::pop
                                 ? StateId::none
                                 : pending->target,
                             describe(chart, pending->data.view())});
  }
}

void Recorder::drop_oldest() {
  Record& oldest = records_.front();
  for (const Value& value : oldest.values) {
    const std::size_t index = index_of(value.variable);
    if (index >= beginning_.values.size()) beginning_.values.resize(index + 1);
    beginning_.values[index] = value;
  }
  bytes_ -= bytes_in(oldest, beginning_);
  beginning_.time = oldest.time;
  beginning_.standing = std::move(oldest.standing);
  records_.pop_front();
  ++dropped_;
}

}  // namespace fsm::detail
