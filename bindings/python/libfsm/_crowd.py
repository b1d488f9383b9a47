"""Many agents on one chart, stepped in one call."""

import os
from collections.abc import Mapping
from ctypes import c_uint64
from enum import Enum
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _structs
from ._arrays import (
    ACTION,
    CHANGE,
    IdPointer,
    Numbers,
    Rows,
    copy_of,
    event_ids,
    field_values,
    is_array,
    numbers_of,
    under_mask,
)
from ._attributes import added_attributes
from ._convert import Duration, array_of, encode, encode_optional, encode_path, seconds, unsigned
from ._errors import StepError
from ._library import (
    Function,
    as_double,
    checked,
    decode,
    last_error,
    native,
    read_list,
    undeclared,
)
from ._library import native_without_gil as parallel
from ._live import LiveView
from ._names import NameLike, encode_name
from ._population import Agents, Population, agent_id
from ._snapshots import Buffer, Bytes, restore
from ._stats import CrowdStats, PlainSteps
from ._trace import DEFAULT_RECORDS, Trace, record_count

_update = undeclared("fsm_crowd_update", parallel)


class Crowd(Population):
    """Many agents on one chart. Each behaves as a `Machine` would, but there are no hooks.

    You write variables into columns, `crowd["distance"][:] = ...`, and each call that steps returns
    a new structured array with a row per leaf entered, in ascending order of index:

        agent   the agent's id
        index   its place in the columns
        from_   the id of the first leaf that it left; -1 on starting
        to      the id of the leaf
        event   the event's id; -1 for polled and immediate transitions and direct changes

    `agents` is None for all, one id, several ids, or a boolean mask as long as a column. `fire`,
    `post` and `send` take `agents` and `data` only by keyword, since a number could be either. If
    agents fail, the call finishes for all and raises `StepError`, which has the changes too.

    Steps release the GIL. Your own threads take turns on one crowd; `threads=` divides its steps.
    """

    def update(self, dt: Duration, agents: Agents = None) -> Rows:
        """Advance the agents by `dt` seconds. For any others, time stands still."""
        if agents is not None:
            arguments = seconds(dt, "dt"), *self._select(agents)
            return self._step(parallel.fsm_crowd_update_agents, *arguments)
        step = as_double(dt if type(dt) is float else seconds(dt, "dt"))
        with self._handle.lock:
            return self._changes(_update(self._handle.argument, step, self._report_pointer))

    def update_each(self, dts: ArrayLike) -> Rows:
        """Advance the agent with index `i` by `dts[i]` seconds. It is as long as a column."""
        return self._step(parallel.fsm_crowd_update_each, *numbers_of("dts", dts))

    def fire(
        self,
        event: NameLike,
        /,
        *,
        agents: Agents = None,
        data: Numbers | None = None,
        **numbers: Numbers,
    ) -> Rows:
        """Handle the event at once. `data` is `_event.data`, and `amount=3` is its `.amount`.

        Each may be an array with a number for each listed agent, or else as long as a column.
        """
        id, selection = self._handle.id(self._handle.events, event), self._audience(agents, numbers)
        carried = self._carried(agents, data, numbers)
        return self._step(parallel.fsm_crowd_fire_values, id, *selection, *carried)

    def fire_each(self, events: ArrayLike) -> Rows:
        """Fire `events[i]`, an `event_id`, at the agent with index `i`. Skip those that are -1."""
        ids = event_ids(events)
        count = unsigned(len(ids), 31, "the count of events")
        with self._handle.lock:
            own = self._event_ids.own_ids(ids, self._handle.events)
            return self._step(parallel.fsm_crowd_fire_each, IdPointer.from_buffer(own), count)

    def post(
        self,
        event: NameLike,
        /,
        *,
        agents: Agents = None,
        data: Numbers | None = None,
        **numbers: Numbers,
    ) -> None:
        """Queue the event for the agents' next update, unless they are stopped before then."""
        named = _structs.NONE, encode_name(event), isinstance(event, Enum)
        rest = *self._audience(agents, numbers), *self._carried(agents, data, numbers)
        checked(parallel.fsm_crowd_post_values(self._handle.value, *named, *rest))

    def send(
        self,
        event: NameLike,
        /,
        delay: Duration,
        *,
        agents: Agents = None,
        data: Numbers | None = None,
        id: str | None = None,
        **numbers: Numbers,
    ) -> Rows:
        """Fire the event once the clock has advanced by `delay`. `id` is for `cancel`."""
        heard = self._handle.id(self._handle.events, event)
        rest = seconds(delay, "delay"), *self._audience(agents, numbers), encode_optional(id)
        carried = self._carried(agents, data, numbers)
        return self._step(parallel.fsm_crowd_send_values, heard, *rest, *carried)

    def cancel(self, id: str, agents: Agents = None) -> None:
        """Withdraw the delayed events that were sent with this id."""
        self._handle.call(native.fsm_crowd_cancel, encode(id), *self._select(agents))

    def change_state(
        self, target: NameLike, agents: Agents = None, *, force: bool = False, reenter: bool = False
    ) -> Rows:
        """Go to a state without a declared transition. Unless forced, wait for busy states.

        With `reenter`, a state that is active is restarted.
        """
        arguments = self._handle.id(self._handle.states, target), *self._select(agents), bool(force)
        change = parallel.fsm_crowd_reenter if reenter else parallel.fsm_crowd_change_state
        return self._step(change, *arguments)

    def push(self, target: NameLike, agents: Agents = None, *, force: bool = False) -> Rows:
        """As `change_state`, but suspend the states that it would exit."""
        arguments = self._handle.id(self._handle.states, target), *self._select(agents), bool(force)
        return self._step(parallel.fsm_crowd_push, *arguments)

    def pop(self, agents: Agents = None, *, force: bool = False) -> Rows:
        """Exit the state that each agent pushed last, and resume what that suspended."""
        return self._step(parallel.fsm_crowd_pop, *self._select(agents), bool(force))

    def revert(self, agents: Agents = None, *, force: bool = False) -> Rows:
        """Change each agent back to its previous state."""
        return self._step(parallel.fsm_crowd_revert, *self._select(agents), bool(force))

    def start(self, agents: Agents = None) -> Rows:
        """Enter the initial states, as the first step otherwise does."""
        return self._step(parallel.fsm_crowd_start, *self._select(agents))

    def stop(self, agents: Agents = None) -> Rows:
        """Run the exit actions. The agents begin afresh at their next step."""
        return self._step(parallel.fsm_crowd_stop, *self._select(agents))

    def clear_waiting(self, agents: Agents = None) -> None:
        """Drop the changes that wait for states to finish."""
        self._handle.call(native.fsm_crowd_clear_waiting, *self._select(agents))

    def pause(self) -> None:
        """Make `update` do nothing until `resume`. `fire` still works."""
        self._handle.call(native.fsm_crowd_pause)

    def resume(self) -> None:
        """Undo `pause`."""
        self._handle.call(native.fsm_crowd_resume)

    def stats(self) -> CrowdStats:
        """What the last call that stepped had to do, and what it left to the plain step."""
        woken, moved = c_uint64(), c_uint64()
        with self._handle.lock:
            rows = read_list(
                _structs.PlainSteps, native.fsm_crowd_stats, self._handle.value, woken, moved
            )
        steps = tuple(PlainSteps(row.agents, row.line, decode(row.reason)) for row in rows)
        return CrowdStats(woken.value, moved.value, steps)

    def reseed(self, seed: int) -> None:
        """`Machine.reseed`, for every agent and for those to come."""
        self._handle.call(native.fsm_crowd_reseed, unsigned(seed, 64, "seed"))

    def can_fire(
        self, agent: SupportsIndex, event: NameLike, /, data: float | None = None, **numbers: float
    ) -> bool:
        """Whether a transition of the agent would take the event now."""
        id, packed = self._handle.id(self._handle.events, event), self._pack(data, numbers)
        return bool(self._handle.call(native.fsm_crowd_can_fire, agent_id(agent), id, packed))

    # What the last call that stepped reported.

    @property
    def changes(self) -> Rows:
        """Another copy of what the last step returned."""
        return self._step(native.fsm_crowd_report)

    @property
    def host_actions(self) -> Rows:
        """The `name()` statements of the last step, as rows of `agent`, `index` and `action`.

        If a call of the chart has arguments, they also have `args`: as many numbers as the longest
        call has, with NaN for those that a call lacks.
        """
        with self._handle.lock:
            self._handle.call(native.fsm_crowd_report, self._report_pointer)
            rows = copy_of(self._actions_address.value, self._report.action_count, ACTION)
            if self._is_renumbered:
                self._action_ids.translate(rows["action"])
            return self._host_rows.with_args(rows)

    @property
    def host_events(self) -> Rows:
        """The events that agents sent to the host in the last step.

        A row has `agent`, `index`, `event`, the event's unnamed number as `value`, and its named
        ones in `data`: `rows["data"]["amount"]`. A number that it lacks is NaN.
        """
        with self._handle.lock:
            rows = self._host_rows.events()
            if self._is_renumbered:
                self._event_ids.translate(rows["event"])
            return rows

    @property
    def failures(self) -> tuple[tuple[int, str], ...]:
        """Each agent that failed in the last step, with the cause."""
        return self._messages(native.fsm_crowd_failures)

    @property
    def logs(self) -> tuple[tuple[int, str], ...]:
        """Each line that the chart logged in the last step, after its agent."""
        return self._messages(native.fsm_crowd_logs)

    # Snapshots.

    @overload
    def save(self) -> bytes: ...
    @overload
    def save(self, buffer: Buffer) -> int: ...
    def save(self, buffer: Buffer | None = None) -> bytes | int:
        """Make a snapshot: all that decides the future, in the same bytes on every platform.

        Given a buffer, write the snapshot there if it fits, and return its size either way.
        """
        return self._saver.save(buffer, self._handle.call, parallel.fsm_save)

    def restore(
        self, snapshot: Bytes, *, renames: Mapping[Any, Any] | None = None, fall_back: bool = False
    ) -> tuple[str, ...]:
        """Go back to the snapshot of a crowd. `Machine.restore` explains the rest."""
        return restore(snapshot, renames, fall_back, self._handle.call, parallel.fsm_restore)

    def hash(self) -> int:
        """A number that is equal for two crowds whose snapshots would be."""
        return self._handle.read(c_uint64, parallel.fsm_hash)

    # Debugging.

    def explain(self, agent: SupportsIndex) -> str:
        """A line for each transition of the agent's active states, and why it is not taken."""
        return self._handle.read_text(native.fsm_crowd_explain, agent_id(agent)).removesuffix("\n")

    def start_trace(self, agents: Agents, records: int = DEFAULT_RECORDS) -> None:
        """Begin a new trace for each of the agents, as for a machine. It outlasts its agent."""
        self._handle.call(
            native.fsm_crowd_start_trace, *self._select(agents), record_count(records)
        )

    def stream_trace(
        self, agent: SupportsIndex, path: str | os.PathLike[str], records: int = DEFAULT_RECORDS
    ) -> None:
        """Begin a new trace of the agent that also goes to a file, as for a machine."""
        self._handle.call(
            native.fsm_crowd_stream_trace, agent_id(agent), encode_path(path), record_count(records)
        )

    def view_live(
        self,
        agent: SupportsIndex,
        path: str | os.PathLike[str] | None = None,
        *,
        open_browser: bool = True,
    ) -> LiveView:
        """Stream a new trace of the agent, and follow it in the browser."""
        return LiveView(lambda file: self.stream_trace(agent, file), path, open_browser)

    def trace(self, agent: SupportsIndex) -> Trace:
        """What has been recorded of the agent so far. Tracing goes on."""
        return Trace(self._handle.read_text(native.fsm_crowd_trace_text, agent_id(agent)))

    def stop_trace(self, agents: Agents = None) -> None:
        """Discard the traces of these agents."""
        self._handle.call(native.fsm_crowd_stop_trace, *self._select(agents))

    def __getstate__(self) -> tuple[Any, ...]:
        with self._handle.lock:
            chart = self.chart()
            added = added_attributes(super().__getstate__(), Crowd(chart, 1))
            # The crowd may know more events than its chart.
            events = {str(name): id for id, name in enumerate(self.event_names) if name is not None}
            chart._shown_ids = dict(self._state_ids.shown), events, dict(self._action_ids.shown)
            return chart, self.capacity, self.save(), added, self._options

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        chart, capacity, snapshot, added, options = state
        Crowd.__init__(self, chart, capacity=capacity, **options)
        self.restore(snapshot)
        added.give_to(self)

    def _audience(self, agents: Agents, numbers: Mapping[str, object]) -> tuple[object, int]:
        if agents is None and "agent" in numbers:
            raise TypeError("agent= would be a number sent to all; choose agents with agents=")
        return self._select(agents)

    def _carried(
        self, agents: Agents, data: Any, numbers: Mapping[str, Any]
    ) -> tuple[object, object, int]:
        """An event's data for C: what all share, then the arrays and their count."""
        given: list[tuple[str | None, Any]] = [(None, data), *numbers.items()]
        arrays = {name: each for name, each in given if is_array(each)}
        if not arrays:
            return self._pack(data, numbers), None, 0
        shared = {name: each for name, each in numbers.items() if name not in arrays}
        mask = np.asarray(agents) if is_array(agents) else None
        if mask is not None and mask.dtype.kind == "b":
            picked = self._indices(self._masked(mask))
            arrays = {name: under_mask(each, mask, picked) for name, each in arrays.items()}
        values = [field_values(name, self._as_data(each)) for name, each in arrays.items()]
        rest = array_of(_structs.FieldValues, values), len(values)
        return self._pack(None if None in arrays else data, shared), *rest

    def _changes(self, count: int) -> Rows:
        """Follows a call that filled the report and gave this result."""
        if self._threads is not None:
            self._threads.raise_interruption()
        if count < 0:
            error = last_error()
            if isinstance(error, StepError):
                error.failures, error.changes = self.failures, self.changes
            raise error
        rows = copy_of(self._changes_address.value, count, CHANGE)
        if self._is_renumbered:
            self._state_ids.translate(rows["from_"])
            self._state_ids.translate(rows["to"])
            self._event_ids.translate(rows["event"])
        return rows

    def _step(self, function: Function, *arguments: object) -> Rows:
        with self._handle.lock:
            return self._changes(function(self._handle.value, *arguments, self._report_pointer))

    def _messages(self, function: Function) -> tuple[tuple[int, str], ...]:
        with self._handle.lock:
            messages = read_list(_structs.AgentMessage, function, self._handle.value)
            return tuple((each.agent, decode(each.text)) for each in messages)
