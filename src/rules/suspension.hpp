// The states that pushes have suspended.
//
// One push suspends a *layer*: the active child of its domain, with all that is active beneath it.
// The layers of one parent are its stack, and its active child is the *pushed state*.
// Agent::suspended lists all layers, newest first. A layer is a record for each state, in document
// order, each followed by one for each delay that it drew on entry.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rules/agent.hpp"

namespace fsm::detail {

/// Null after the last record of a layer.
[[nodiscard]] inline const PendingEvent* next_in_layer(const PendingEvent& record) noexcept {
  const PendingEvent* const next = record.next;
  return next != nullptr && next->kind != PendingEvent::Kind::suspended_top ? next : nullptr;
}

/// The top of the stack of a parent, or null.
[[nodiscard]] const PendingEvent* newest_layer(const Agent& agent, Node parent) noexcept;
/// The record of a state, or null unless it is suspended.
[[nodiscard]] const PendingEvent* find_suspended(const Agent& agent, Node state) noexcept;
[[nodiscard]] Node first_leaf_of(const CompiledChart& chart, const PendingEvent& layer) noexcept;
/// The leaves of all layers, newest first.
[[nodiscard]] std::vector<StateName> suspended_leaves(const Agent& agent);

/// The parent of the innermost pushed state that holds `source` or, failing that, of the newest
/// that `source` holds. Nothing if there is neither.
[[nodiscard]] std::optional<Node> domain_of_pop(const Agent& agent, Node source) noexcept;

/// Adds a layer with the times that these states have at `moment`, and leaves them active. It
/// changes nothing if it throws.
void add_layer(Agent& agent, std::span<const Exit> exits, Ticks moment, EventStore& store);
/// Takes a layer out of the list, and makes its states active, with the times that they had. A
/// delay that an edit has added meanwhile is `long_ago`. The caller releases the records.
[[nodiscard]] PendingEvent* reinstate(Agent& agent, const PendingEvent& layer,
                                      Ticks moment) noexcept;

}  // namespace fsm::detail
