"""One chart, used inside another."""

from __future__ import annotations

from collections.abc import Mapping
from ctypes import Array
from typing import TYPE_CHECKING, Any, TypeVar

from . import _structs
from ._convert import encode
from ._errors import UnknownNameError
from ._events import Outcome
from ._names import Name, NameLike, encode_name, text_of
from ._state import State
from ._values import as_constant

if TYPE_CHECKING:
    from ._machine import Machine

_State = TypeVar("_State", bound=State)


def pack_params(
    params: Mapping[Any, object], locations: Mapping[Any, NameLike]
) -> Array[_structs.Param]:
    texts = [(name, as_constant(value)) for name, value in params.items()]
    packed = [_structs.Param(name=encode_name(name), expr=encode(text)) for name, text in texts]
    for name, variable in locations.items():
        packed.append(_structs.Param(name=encode_name(name), location=encode_name(variable)))
    return (_structs.Param * len(packed))(*packed)


class Part:
    """The state that holds a part, from `Machine.mount` or `Machine.part`.

    Its methods are those of `Machine`, but names and enum members mean the part's own: "Windup" is
    "Slam/Windup". Its variables and constants are `part["name"]`.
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

    def on_suspend(self, state: NameLike, listener: Any = ...) -> Any:
        """Call `listener(change)` whenever a push suspends the state. It is also a decorator."""
        return self.machine.on_suspend(self.state_name(state), listener)

    def on_resume(self, state: NameLike, listener: Any = ...) -> Any:
        """Call `listener(change)` whenever a pop resumes the state. It is also a decorator."""
        return self.machine.on_resume(self.state_name(state), listener)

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
        try:
            name: str = self.variable_name(variable)
        except UnknownNameError:
            name = f"{self.name}/{text_of(variable)}"  # It may be a constant.
        return self.machine[name]

    def __setitem__(self, variable: NameLike, value: Any) -> None:
        self.machine[self.variable_name(variable)] = value

    # Without this, Python would iterate by asking for the variables 0, 1, 2 and so on.
    __iter__ = None

    def __repr__(self) -> str:
        return f"<Part {self.name}>"
