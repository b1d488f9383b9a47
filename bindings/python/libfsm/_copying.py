"""The part of `Machine` that carries its Python code into a copy."""

import copy
from typing import Any, NamedTuple, Self

from ._building import Building
from ._chart import Chart
from ._condition import given_callable, with_arguments
from ._state import State, overridden_hooks


class Parts(NamedTuple):
    """A machine as objects that can be pickled, if the user's own can.

    In a cycle of references those are still empty when the machine is put together. So whatever
    would have to be found by looking at them is recorded here.
    """

    chart: Chart
    snapshot: bytes
    objects: list[tuple[str, State, list[str]]]
    """A state, its object, and the hooks which that overrides."""
    bound: list[tuple[bool, bytes, Any, bool]]
    """Whether it is a guard, its name, the callable, and whether that takes the argument."""
    listeners: list[tuple[str, str | None, Any, bool]]
    """The C function that adds it, its state, the callable, and whether that takes the argument."""


class Copying(Building):
    """`pickle` and `copy.deepcopy` take the owner, the hooks and the `State` objects along.

    `copy.copy` makes a shallow copy of each `State`, and shares the rest.
    """

    def __copy__(self) -> Self:
        parts, *attributes = self.__getstate__()
        objects = [(name, copy.copy(state), hooks) for name, state, hooks in parts.objects]
        twin = type(self).__new__(type(self))
        twin.__setstate__((parts._replace(objects=objects), *attributes))
        return twin

    def _take_apart(self) -> Parts:
        snapshot = self.save()
        self._release_removed()
        name = self._states.name
        return Parts(
            Chart._of(self),
            snapshot,
            [(name(id), h.call, overridden_hooks(h.call)) for id, h in self._objects.items()],
            [(*key, *given_callable(hook.call)) for key, hook in self._bound.items()],
            [
                (add, None if state is None else name(state), given, hook.call is given)
                for given, state, hook, add in self._listeners.values()
            ],
        )

    def _put_together(self, parts: Parts) -> None:
        for is_guard, name, call, takes_argument in parts.bound:
            self._bind_adapted(name, with_arguments(call, takes_argument), is_guard=is_guard)
        # The states' own bytes are dropped, since their objects come whole.
        self.restore(parts.snapshot, fall_back=True)
        for state_name, state, hooks in parts.objects:
            self._attach(state_name, state, hooks)
        for add, listened_to, call, takes_argument in parts.listeners:
            id = None if listened_to is None else self._states.id(listened_to)
            self._add_listener(id, add, call, with_arguments(call, takes_argument))
