"""Descriptions of states and transitions, and how they are read from the library."""

from ctypes import c_double
from typing import Literal, NamedTuple, get_args

from . import _structs
from ._handle import Handle
from ._library import Function, native, read_list, read_text
from ._names import Name

# In the order of the C interface's numbers.
StateKind = Literal["normal", "parallel", "final", "shallow_history", "deep_history"]
VariableType = Literal["number", "bool", "float", "int", "symbol"]
Choose = Literal["initial", "best", "weighted"]
CHOICES: tuple[Choose, ...] = get_args(Choose)
STATE_KINDS: tuple[StateKind, ...] = get_args(StateKind)
VARIABLE_TYPES: tuple[VariableType, ...] = get_args(VariableType)

TRANSITION_FLAGS = {
    "always": _structs.TRANSITION_ALWAYS,
    "any": _structs.TRANSITION_ANY,
    "reenter": _structs.TRANSITION_REENTER,
    "force": _structs.TRANSITION_FORCE,
    "internal": _structs.TRANSITION_INTERNAL,
    "push": _structs.TRANSITION_PUSH,
    "pop": _structs.TRANSITION_POP,
}


class TransitionInfo(NamedTuple):
    """A transition as it was added. `Machine.add_transition` explains the fields."""

    id: int
    from_: Name | None
    on: tuple[Name, ...] = ()
    to: tuple[Name, ...] = ()
    when: str | None = None
    after: float | str | None = None
    polled: bool = False
    always: bool = False
    any: bool = False
    reenter: bool = False
    force: bool = False
    internal: bool = False
    push: bool = False
    pop: bool = False
    every: str | None = None
    rate: str | None = None

    def __repr__(self) -> str:
        defaults = self._field_defaults
        given = (f"{k}={v!r}" for k, v in self._asdict().items() if v != defaults.get(k, ...))
        return f"TransitionInfo({', '.join(given)})"


class StateInfo(NamedTuple):
    """A state's place in the chart. `initial` is empty unless it was named."""

    name: Name
    kind: StateKind
    parent: Name | None
    children: tuple[Name, ...]
    initial: tuple[Name, ...]
    transitions: tuple[TransitionInfo, ...]
    choose: Choose = "initial"
    score: str | None = None
    defer: tuple[Name, ...] = ()
    tags: tuple[Name, ...] = ()


class WaitingChange(NamedTuple):
    """A change that waits for a state to finish. A direct change has no `transition`."""

    from_: Name | None
    to: Name | None
    event: Name | None
    transition: TransitionInfo | None


def read_transition(handle: Handle, id: int) -> TransitionInfo:
    flags = handle.call(native.fsm_transition_flags, id)
    delay = c_double()
    handle.call(native.fsm_transition_after, id, delay)
    return TransitionInfo(
        id,
        handle.state_name(native.fsm_transition_source, id),
        tuple(map(Name, read_text(native.fsm_transition_on, handle.value, id).split())),
        handle.names(handle.states, native.fsm_transition_targets, id),
        read_text(native.fsm_transition_when, handle.value, id) or None,
        read_text(native.fsm_transition_after_expr, handle.value, id)
        or (delay.value if flags & _structs.TRANSITION_AFTER else None),
        bool(flags & _structs.TRANSITION_POLLED),
        every=read_text(native.fsm_transition_every, handle.value, id) or None,
        rate=read_text(native.fsm_transition_rate, handle.value, id) or None,
        **{name: bool(flags & bit) for name, bit in TRANSITION_FLAGS.items()},
    )


def read_waiting(
    handle: Handle, function: Function, *arguments: object
) -> tuple[WaitingChange, ...]:
    with handle.lock:
        return tuple(
            WaitingChange(
                handle.states.name_or_none(row.from_),
                handle.states.name_or_none(row.to),
                handle.events.name_or_none(row.event),
                None
                if row.transition == _structs.NONE
                else read_transition(handle, row.transition),
            )
            for row in read_list(_structs.WaitingChange, function, handle.value, *arguments)
        )
