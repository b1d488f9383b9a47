// A binding's side of calm updates and events, as <fsm/fsm.h> describes it.
#pragma once

#include <fsm/fsm.h>

#include <cstdint>

namespace capi_test {

/// `call_back(step)` runs the callback of a step, and gives its result.
template <class CallBack>
int32_t calm_update(fsm_machine machine, double dt, const CallBack& call_back) {
  fsm_calm* calm = nullptr;
  if (const int32_t status = fsm_calm_get(machine, &calm); status != FSM_OK) return status;
  int64_t ticks = 0;
  fsm_calm_ticks(dt, &ticks);

  if (calm->status == FSM_CALM_STALE) fsm_calm_refresh(machine);
  if (calm->status != FSM_CALM_READY || calm->has_posts != 0 || ticks >= calm->ticks_left)
    return fsm_update(machine, dt);
  calm->ticks_left -= ticks;
  calm->dt = dt;
  calm->status = FSM_CALM_WALKING;
  for (int32_t at = 0, next = 0; at < calm->count; at = next) {
    const fsm_calm_step& step = calm->steps[at];
    const int32_t result = call_back(step);
    next = result > 0 ? step.if_true : step.if_false;
    if (result < 0 || next == FSM_CALM_HAND_OVER || calm->status != FSM_CALM_WALKING)
      return fsm_calm_finish(machine, at, result);
  }
  calm->status = FSM_CALM_READY;
  return FSM_OK;
}

/// `call_back(route, visit, is_listener)` runs the hook or the only listener of a visit, and gives
/// its result. `has_several(visit)` tells of its listeners.
template <class CallBack, class HasSeveral>
int32_t calm_fire(fsm_machine machine, int32_t event, const CallBack& call_back,
                  const HasSeveral& has_several) {
  fsm_calm* calm = nullptr;
  fsm_calm_events* events = nullptr;
  if (const int32_t status = fsm_calm_get(machine, &calm); status != FSM_OK) return status;
  fsm_calm_events_get(machine, &events);

  if (events->status != FSM_CALM_READY || event < 0 || event >= events->event_count ||
      calm->status == FSM_CALM_WALKING)
    return fsm_fire(machine, event);
  const fsm_calm_route& route = events->row[event];
  if ((route.involves & events->bars) != 0) return fsm_fire(machine, event);
  if (route.visit_count == 0) return FSM_IGNORED;
  if (events->taken_count == FSM_CALM_MOST_TAKEN) return fsm_fire(machine, event);
  events->taken[events->taken_count] = static_cast<uint8_t>(event);
  events->status = FSM_CALM_WALKING;
  calm->status = FSM_CALM_STALE;
  for (int32_t at = 0; at < 2 * route.visit_count; ++at) {
    const fsm_calm_visit& visit = route.visits[at / 2];
    events->at = at;
    const int32_t result = call_back(route, visit, at % 2 != 0);
    if (result < 0 || events->status != FSM_CALM_WALKING || (at % 2 == 0 && has_several(visit)))
      return fsm_calm_events_finish(machine, result);
  }
  events->row = static_cast<const fsm_calm_route*>(route.next_row);
  events->taken_count += 1;
  events->status = FSM_CALM_READY;
  return FSM_HANDLED;
}

}  // namespace capi_test
