"""One chart, used inside another."""

from __future__ import annotations

from collections.abc import Mapping
from ctypes import Array
from enum import Enum
from typing import TYPE_CHECKING, Any, TypeVar

from . import _structs
from ._convert import encode, number
from ._events import Outcome
from ._names import Name, NameLike, encode_name
from ._state import State

if TYPE_CHECKING:
    from ._machine import Machine

_State = TypeVar("_State", bound=State)


def pack_params(params: Mapping[Any, Any], locations: Mapping[Any, Any]) -> Array[_structs.Param]:
    packed = []
    for name, value in params.items():
        param = _structs.Param(name=encode_name(name))
        if isinstance(value, Enum):
            param.symbol = encode_name(value)
        elif isinstance(value, str):
            param.expr = encode(value)
        else:
            param.value = number(value, f"the parameter {name}")
        packed.append(param)
    for name, variable in locations.items():
        packed.append(_structs.Param(name=encode_name(name), location=encode_name(variable)))
    return (_structs.Param * len(packed))(*packed)


class Part:
    """The state that holds a part, from `Machine.mount` or `Machine.part`.

    Its methods are those of `Machine`, but names and enum members mean the part's own: "Windup" is
    "Slam/Windup". Its variables are `part["name"]`.
    """

    __slots__ = ("machine", "name")

    def __init__(self, machine: Machine, name: Name) -> None:
        self.machine = machine
        self.name = name

    def state_name(self, state: NameLike) -> Name:
        """The machine's name for a state of the part."""
        return self.machine.part_state(self.name, state)

    def variable_name(self, variable: NameLike) -> Name:
        """The machine's name for a variable of the part, or for the one that it was given."""
        return self.machine.part_variable(self.name, variable)

    def part(self, state: NameLike) -> Part:
        """A part that this one uses."""
        return Part(self.machine, self.state_name(state))

    def attach(self, name: NameLike, state: _State) -> _State:
        """Give a state this object, in place of any that it had."""
        return self.machine.attach(self.state_name(name), state)

    def state(self, name: NameLike) -> State:
        """The object of a state."""
        return self.machine.state(self.state_name(name))

    def on_enter(self, state: NameLike, listener: Any = ...) -> Any:
        """Call `listener(change)` whenever the state is entered. It is also a decorator."""
        return self.machine.on_enter(self.state_name(state), listener)

    def on_exit(self, state: NameLike, listener: Any = ...) -> Any:
        """Call `listener(change)` whenever the state is left. It is also a decorator."""
        return self.machine.on_exit(self.state_name(state), listener)

    def on_update(self, state: NameLike, listener: Any = ...) -> Any:
        """Call `listener(dt)` in each update while the state is active. It is also a decorator."""
        return self.machine.on_update(self.state_name(state), listener)

    def change_state(self, target: NameLike, **options: bool) -> Outcome:
        """Go to a state without a declared transition."""
        return self.machine.change_state(self.state_name(target), **options)

    def is_in(self, state: NameLike) -> bool:
        """Whether the state, a leaf or a parent, is active."""
        return self.machine.is_in(self.state_name(state))

    def time_in_state(self, state: NameLike) -> float:
        """Seconds since the state was entered; 0 if it is inactive."""
        return self.machine.time_in_state(self.state_name(state))

    def __getitem__(self, variable: NameLike) -> Any:
        return self.machine[self.variable_name(variable)]

    def __setitem__(self, variable: NameLike, value: Any) -> None:
        self.machine[self.variable_name(variable)] = value

    # Without this, Python would iterate by asking for the variables 0, 1, 2 and so on.
    __iter__ = None

    def __repr__(self) -> str:
        return f"<Part {self.name}>"
