"""The part of `Crowd` that holds its agents and their variables, and answers questions."""

from collections.abc import Iterable, Iterator, Mapping
from ctypes import POINTER, byref, c_int32, c_uint32, c_uint64, c_void_p
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _structs
from ._arrays import AgentIds, AgentPointer, Column, IdPointer, Indices, NumberPointer
from ._catalog import Catalog
from ._chart import Chart, handle_of
from ._convert import array_of, encode_optional, seed_pointer, unsigned
from ._errors import InvalidArgumentError, UnknownNameError
from ._events import pack
from ._handle import Handle
from ._host_rows import HostRows
from ._info import VARIABLE_TYPES, TransitionInfo, WaitingChange, read_waiting
from ._library import Function, checked, checked_text, native
from ._library import native_without_gil as parallel
from ._names import Name, NameLike, NameTable, encode_name, text_of
from ._numbering import Numbering
from ._snapshots import Buffer, Bytes, Saver, restore
from ._threads import Threads, parallel_for
from ._values import Value, constant_instead, read_variable, to_stored

Agents = SupportsIndex | Iterable[Any] | None
"""All agents for None, one id, several ids, or a boolean mask as long as a column."""

_AGENTS_LISTED_PER_CALL = 256
"""Listing so many agents costs about as much as asking the library about one."""


def agent_id(agent: SupportsIndex) -> int:
    return unsigned(agent, 64, "an agent")


class Population(Catalog):
    """Until an index is reused, an agent's id is `first_agent` plus its index in the columns."""

    def __init__(
        self,
        chart: Chart,
        size: int = 0,
        *,
        capacity: int | None = None,
        seed: int | None = None,
        first_agent: int = 0,
        columns: Mapping[Any, Column] | None = None,
        instruction_set: str | None = None,
        keep_times: bool = False,
        threads: int = 1,
    ) -> None:
        """Make a crowd.

        Args:
            chart: Its guards must be expressions.
            size: Agents to spawn at once, with the indices from 0.
            capacity: The most that can live at one time, and the length of the columns; by
                default `size`.
            seed: For `Math.random()`; by default a fresh one.
            first_agent: The id of the agent at index 0. Crowds with one seed and adjoining ranges
                of ids give together the result of one large crowd.
            columns: Your own arrays for some variables. Spawning writes the initial values.
            instruction_set: One of `instruction_sets()`. The results do not depend on it.
            keep_times: Keep the time in every state, for `leaf_times` and `time_in_state`, and not
                only where the chart reads it. Moves then cost more.
            threads: The most that a step divides its agents among. The results do not depend on it.
        """
        chart_handle = handle_of(chart)
        options = _structs.CrowdOptions(
            count=unsigned(size, 31, "size"),
            capacity=unsigned(capacity or size, 31, "capacity"),
            first_agent=unsigned(first_agent, 32, "first_agent"),
            seed=seed_pointer(seed),
            instruction_set=encode_optional(instruction_set),
            keep_times=bool(keep_times),
            threads=unsigned(threads, 31, "threads"),
        )
        self._options = {"keep_times": keep_times, "threads": threads}
        self._threads = Threads(options.threads) if options.threads > 1 else None
        if self._threads is not None:
            options.parallel_for, options.user = parallel_for, self._threads
        # NumPy owns the columns, so a view that outlives the crowd still has its memory.
        given = {
            chart._handle.id(chart._handle.variables, k): array
            for k, array in (columns or {}).items()
        }
        self._columns: dict[int, Column] = {}
        shared = chart.shared
        described = []
        for name, type in chart.variables.items():
            id = chart._handle.id(chart._handle.variables, name)
            if id in given:
                self._columns[id] = _arrays.given_column(name, given[id], type, options.capacity)
            elif name in shared:
                continue
            else:
                self._columns[id] = _arrays.new_column(type, options.capacity)
            column = self._columns[id]
            described.append((id, VARIABLE_TYPES.index(type), column.ctypes.data, len(column)))

        handle = c_uint64()
        listed = array_of(_structs.CheckedColumn, described), len(described)
        checked(native.fsm_crowd_create_with_columns(chart_handle, options, *listed, handle))
        super().__init__(Handle(handle.value, native.fsm_crowd_destroy), shown_ids=chart._shown_ids)
        self._handle.symbol_data = chart._handle.learn_symbols()
        self._saver = Saver()
        self._report = _structs.Report()
        self._report_pointer = byref(self._report)
        self._changes_address = _arrays.address_in(self._report, "changes")
        self._host_rows = HostRows(self._handle)
        self._actions_address = _arrays.address_in(self._report, "actions")
        own = self._own_ids()
        self._state_ids, self._event_ids, self._action_ids = map(
            Numbering,
            (self._handle.states, self._handle.events, self._handle.actions()),
            own,
            self._shown_ids or own,
        )
        self._is_renumbered = self._shown_ids not in (None, own)

    def chart(self) -> Chart:
        """The chart that the agents run."""
        return Chart._of(self)

    def close(self) -> None:
        """Free the crowd now. Columns and changes that you kept stay valid."""
        with self._handle.lock:
            self._handle.free()
            self._columns = {}
            if self._threads is not None:
                self._threads.close()

    # Agents.

    @overload
    def spawn(self) -> int: ...
    @overload
    def spawn(self, count: SupportsIndex) -> AgentIds: ...
    def spawn(self, count: SupportsIndex | None = None) -> int | AgentIds:
        """Add an agent and return its id, or `count` agents and return an array of theirs.

        They get the lowest free indices; unless all fit, none is added. They start at their first
        step, so set their variables first.
        """
        spawned = np.empty(1 if count is None else unsigned(count, 31, "count"), np.uint64)
        self._handle.call(native.fsm_crowd_spawn, AgentPointer.from_buffer(spawned), len(spawned))
        return int(spawned[0]) if count is None else spawned

    def despawn(self, agents: SupportsIndex | Iterable[Any]) -> None:
        """Remove agents without running any action. Their ids never become valid again."""
        with self._handle.lock:
            self._handle.call(native.fsm_crowd_despawn, *self._select(agents))

    @property
    def agents(self) -> AgentIds:
        """The ids of the living agents, in ascending order of index."""
        return self._read_array(c_uint64, native.fsm_crowd_agents)

    @overload
    def index_of(self, agents: Iterable[Any]) -> Indices: ...
    @overload
    def index_of(self, agents: SupportsIndex) -> int: ...
    def index_of(self, agents: SupportsIndex | Iterable[Any]) -> int | Indices:
        """An agent's place in the columns, or an array of them for several ids.

        An id is no index: write `crowd["health"][crowd.index_of(crowd.agents_in("Flee"))]`.
        """
        if not isinstance(agents, Iterable):
            return self._handle.call(native.fsm_crowd_index_of, agent_id(agents))
        ids = _arrays.agent_ids(agents)
        with self._handle.lock:
            if not 0 < len(self) < len(ids) * _AGENTS_LISTED_PER_CALL:
                return np.array([self.index_of(id) for id in map(int, ids)], np.intp)
            living, indices = self.agents, self._indices(ids)
            places = np.searchsorted(self._indices(living), indices)
            is_stale = living.take(places, mode="clip") != ids
            if is_stale.any():
                self.index_of(int(ids[is_stale.argmax()]))  # The library says what is wrong.
            return indices

    def agent_at(self, index: SupportsIndex) -> int:
        """The id of the agent that lives at this index."""
        return self._handle.read(c_uint64, native.fsm_crowd_agent_at, unsigned(index, 31, "index"))

    @overload
    def save_agent(self, agent: SupportsIndex) -> bytes: ...
    @overload
    def save_agent(self, agent: SupportsIndex, buffer: Buffer) -> int: ...
    def save_agent(self, agent: SupportsIndex, buffer: Buffer | None = None) -> bytes | int:
        """`save` one agent, for another agent or a machine to restore."""
        return self._saver.save(
            buffer, self._handle.call, native.fsm_crowd_save_agent, agent_id(agent)
        )

    def restore_agent(
        self,
        agent: SupportsIndex,
        snapshot: Bytes,
        *,
        renames: Mapping[Any, Any] | None = None,
        fall_back: bool = False,
    ) -> tuple[str, ...]:
        """`restore` one agent from an agent's or a machine's snapshot. It keeps its id."""
        function = native.fsm_crowd_restore_agent
        return restore(snapshot, renames, fall_back, self._handle.call, function, agent_id(agent))

    def __len__(self) -> int:
        return self._handle.call(native.fsm_crowd_size)

    def __iter__(self) -> Iterator[int]:
        return map(int, self.agents)

    def __contains__(self, agent: SupportsIndex) -> bool:
        return bool(self._handle.call(native.fsm_crowd_contains, agent_id(agent)))

    # Variables.

    def __getitem__(self, variable: NameLike) -> Column | Any:
        """A variable of every agent, by index, to read and write in place.

        Symbols are there by their `symbol_id`. A shared value or a constant is no array.
        """
        with self._handle.lock:
            try:
                id = self._handle.variables.id(variable)
            except UnknownNameError as error:
                return constant_instead(self._handle, variable, error)
            if id not in self._columns:
                return read_variable(self._handle, id, native.fsm_crowd_get_shared)
            return self._columns[id].view()

    def __setitem__(self, variable: NameLike, values: ArrayLike | Value | Iterable[Value]) -> None:
        handle = self._handle
        with handle.lock:
            id = handle.variables.id(variable)
            if id not in self._columns:
                handle.call(native.fsm_crowd_set_shared, id, to_stored(handle, id, values))
                return
            numbers: Any = values
            if (
                handle.symbol_data
                and handle.call(native.fsm_variable_type, id) == _structs.TYPE_SYMBOL
            ):
                numbers = _arrays.without_symbols(values, handle.symbols.id)
            _arrays.fill_column(handle.variables.name(id), self._columns[id], numbers)

    def get(self, agent: SupportsIndex, variable: NameLike) -> float | Any:
        """One agent's variable: a number, a bool or the name of a symbol."""
        id = self._handle.id(self._handle.variables, variable)
        return read_variable(self._handle, id, native.fsm_crowd_get, agent_id(agent))

    def set(self, agent: SupportsIndex, variable: NameLike, value: Value) -> None:
        """Set one agent's variable."""
        id = self._handle.id(self._handle.variables, variable)
        stored = to_stored(self._handle, id, value)
        self._handle.call(native.fsm_crowd_set, agent_id(agent), id, stored)

    # The ids in the arrays that steps return.

    def state_id(self, state: NameLike) -> int:
        """The id to compare with `changes["from_"]` and `changes["to"]`."""
        with self._handle.lock:
            return self._state_ids.id(self._handle.states.id(state))

    def event_id(self, event: NameLike) -> int:
        """The id to compare with `changes["event"]`, or to give to `fire_each`."""
        with self._handle.lock:
            return self._event_ids.id(self._handle.events.id(event))

    def action_id(self, action: NameLike) -> int:
        """The id to compare with `host_actions["action"]`."""
        with self._handle.lock:
            return self._action_ids.id(self._handle.actions().id(action))

    @property
    def state_names(self) -> NDArray[np.object_]:
        """Names by id, and None for -1: `crowd.state_names[changes["to"]]`."""
        return self._name_array(
            self._handle.states, self._state_ids, self._handle.ids(native.fsm_states)
        )

    @property
    def event_names(self) -> NDArray[np.object_]:
        """Names by id, and None for -1."""
        with self._handle.lock:
            return self._name_array(
                self._handle.events, self._event_ids, self._handle.events.all_ids().values()
            )

    @property
    def action_names(self) -> NDArray[np.object_]:
        """Names by id."""
        return self._name_array(
            self._handle.actions(), self._action_ids, self._handle.ids(native.fsm_actions)
        )

    # Queries about one agent, as for a machine.

    def current(self, agent: SupportsIndex) -> Name | None:
        """The agent's first active leaf; None before its first step."""
        return self._handle.state_name(native.fsm_crowd_current, agent_id(agent))

    def active(self, agent: SupportsIndex) -> tuple[Name, ...]:
        """The agent's active leaves, in document order."""
        return self._handle.names(self._handle.states, native.fsm_crowd_active, agent_id(agent))

    def previous(self, agent: SupportsIndex) -> Name | None:
        """The leaf that was active before the agent's last change."""
        return self._handle.state_name(native.fsm_crowd_previous, agent_id(agent))

    def is_in(self, agent: SupportsIndex, state: NameLike) -> bool:
        """Whether the state, a leaf or a parent, is active in the agent."""
        return bool(
            self._handle.call(
                native.fsm_crowd_is_in, agent_id(agent), self._handle.id(self._handle.states, state)
            )
        )

    def time_in_state(self, agent: SupportsIndex, state: NameLike) -> float:
        """Seconds since entry. It needs `keep_times`, unless the chart reads that time."""
        id = self._handle.id(self._handle.states, state)
        return self._handle.read_number(native.fsm_crowd_time_in_state, agent_id(agent), id)

    def has_tag(self, agent: SupportsIndex, tag: NameLike) -> bool:
        """Whether an active state of the agent has the tag."""
        return bool(self._handle.call(native.fsm_crowd_has_tag, agent_id(agent), encode_name(tag)))

    def suspended(self, agent: SupportsIndex) -> tuple[Name, ...]:
        """The agent's leaves that pushes have suspended, those of the newest push first."""
        return self._handle.names(self._handle.states, native.fsm_crowd_suspended, agent_id(agent))

    def time_left(self, agent: SupportsIndex, transition: TransitionInfo) -> float:
        """Seconds until the transition's delay runs out; 0 if there is nothing to wait for."""
        return self._handle.read_number(native.fsm_crowd_time_left, agent_id(agent), transition.id)

    def available_events(self, agent: SupportsIndex) -> tuple[Name, ...]:
        """The known events that a transition of the agent would take now."""
        events = self._handle.events
        return self._handle.names(events, native.fsm_crowd_available_events, agent_id(agent))

    def is_started(self, agent: SupportsIndex) -> bool:
        """Whether the agent has entered its initial states."""
        return bool(self._handle.call(native.fsm_crowd_is_started, agent_id(agent)))

    def is_finished(self, agent: SupportsIndex) -> bool:
        """Whether the agent has reached a final state at the top level."""
        return bool(self._handle.call(native.fsm_crowd_is_finished, agent_id(agent)))

    def waiting(self, agent: SupportsIndex) -> tuple[WaitingChange, ...]:
        """The agent's changes that wait for states to finish."""
        return read_waiting(self._handle, native.fsm_crowd_waiting, agent_id(agent))

    # Queries about all.

    @property
    def leaves(self) -> NDArray[np.int32]:
        """The id of `current` for every index, in a new array; -1 where no agent has started."""
        with self._handle.lock:
            ids = np.empty(self.capacity, np.int32)
            self._handle.call(parallel.fsm_crowd_leaves, IdPointer.from_buffer(ids), len(ids))
            self._state_ids.translate(ids)
            return ids

    @property
    def leaf_times(self) -> NDArray[np.float64]:
        """The seconds in each of `leaves`, for a crowd that was made with `keep_times`."""
        times = np.empty(self.capacity)
        self._handle.call(
            parallel.fsm_crowd_leaf_times, NumberPointer.from_buffer(times), len(times)
        )
        return times

    def agents_in(self, state: NameLike) -> AgentIds:
        """The ids of the agents in which the state, a leaf or a parent, is active."""
        return self._read_array(
            c_uint64, native.fsm_crowd_agents_in, self._handle.id(self._handle.states, state)
        )

    def agents_tagged(self, tag: NameLike) -> AgentIds:
        """The ids of the agents in which an active state has the tag."""
        return self._read_array(c_uint64, native.fsm_crowd_agents_tagged, encode_name(tag))

    def count_in(self, state: NameLike) -> int:
        """The number of agents in which the state is active."""
        return self._handle.call(
            native.fsm_crowd_count_in, self._handle.id(self._handle.states, state)
        )

    def counts(self) -> dict[Name, int]:
        """`count_in` for every state, in document order."""
        with self._handle.lock:
            counts = self._read_array(c_int32, native.fsm_crowd_counts)
            return {
                self._handle.states.name(id): int(counts[id])
                for id in self._handle.ids(native.fsm_states)
            }

    @property
    def capacity(self) -> int:
        """The most agents that can live at one time."""
        return self._handle.call(native.fsm_crowd_capacity)

    @property
    def first_agent(self) -> int:
        """The id of the first agent at index 0."""
        return self._handle.read(c_uint32, native.fsm_crowd_first_agent)

    @property
    def seed(self) -> int:
        """The seed of `Math.random()`."""
        return self._handle.read(c_uint64, native.fsm_crowd_seed)

    @property
    def clock(self) -> float:
        """The seconds of all updates, except those for listed agents."""
        return self._handle.read_number(native.fsm_crowd_clock)

    @property
    def is_paused(self) -> bool:
        """Whether `update` does nothing."""
        return bool(self._handle.call(native.fsm_crowd_is_paused))

    @property
    def instruction_set(self) -> str:
        """The vector instructions in use."""
        with self._handle.lock:
            return checked_text(native.fsm_crowd_instruction_set(self._handle.value))

    def __repr__(self) -> str:
        if self._handle.is_closed:
            return f"<{type(self).__name__}, closed>"
        counts = [f"{count} {name}" for name, count in self.counts().items() if count]
        where = ", ".join(counts[:8]) + (", ..." if counts[8:] else "") or "not started"
        return f"<{type(self).__name__} of {len(self)}: {where}>"

    def _as_data(self, given: Any) -> Any:
        """What an event is to carry, with numbers for symbols."""
        symbols = self._handle.symbol_data

        def data_of(symbol: NameLike) -> Any:
            if text_of(symbol) not in symbols and not isinstance(symbol, int | float):
                self.symbol_id(symbol)  # The library says what is wrong.
            return symbols.get(text_of(symbol), symbol)

        return _arrays.without_symbols(given, data_of) if symbols else given

    def _pack(self, data: Any, numbers: Mapping[str, Any]) -> _structs.EventData | None:
        if self._handle.symbol_data:
            data, numbers = self._as_data(data), {k: self._as_data(v) for k, v in numbers.items()}
        return pack(data, numbers)

    def _select(self, agents: Agents) -> tuple[object, int]:
        """The `agents` and `count` of a C call."""
        if agents is None:
            return None, _structs.ALL_AGENTS
        if type(agents) is int:
            return c_uint64(agent_id(agents)), 1
        if not isinstance(agents, np.ndarray):
            agents = list(agents) if isinstance(agents, Iterable) else [agents]
            if agents and isinstance(agents[0], bool | np.bool_):
                agents = np.array(agents)
        if isinstance(agents, np.ndarray) and agents.dtype.kind == "b":
            ids = self._masked(agents)
        else:
            ids = _arrays.agent_ids(agents)
        return AgentPointer.from_buffer(ids), unsigned(len(ids), 31, "the count of agents")

    def _masked(self, mask: NDArray[Any]) -> AgentIds:
        if mask.shape != (self.capacity,):
            raise InvalidArgumentError(f"a mask needs {self.capacity} elements, not {mask.shape}")
        living = self.agents
        return living.compress(mask if len(living) == len(mask) else mask[self._indices(living)])

    def _indices(self, ids: AgentIds) -> Indices:
        """Right only for living agents."""
        return (ids.astype(np.uint32) - np.uint32(self.first_agent)).astype(np.intp)

    def _read_array(self, element: Any, function: Function, *arguments: object) -> NDArray[Any]:
        with self._handle.lock:
            first = POINTER(element)()
            count = self._handle.call(function, *arguments, first)
            dtype = np.dtype(element._type_)  # From the class itself, it takes a microsecond.
            return _arrays.copy_of(c_void_p.from_buffer(first).value, count, dtype)

    def _name_array(
        self, table: NameTable, numbering: Numbering, ids: Iterable[int]
    ) -> NDArray[np.object_]:
        with self._handle.lock:
            names = {numbering.id(id): table.name(id) for id in ids}
            return _arrays.name_array({id: Name(k) for k, id in numbering.shown.items()} | names)
