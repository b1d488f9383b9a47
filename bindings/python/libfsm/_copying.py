"""Carries a machine's Python code into its copy."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from ._chart import Chart
from ._condition import given_callable, with_arguments
from ._hooks import WorkPlan
from ._state import State, overridden_hooks

if TYPE_CHECKING:
    from ._machine import Machine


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
    works: list[WorkPlan]


def take_apart(machine: Machine) -> Parts:
    snapshot = machine.save()
    machine._editor.release_removed()
    name, hooks = machine._handle.states.name, machine._hooks
    works = [] if machine._async is None else machine._async.works()
    return Parts(
        Chart._of(machine),
        snapshot,
        [(name(id), h.call, overridden_hooks(h.call)) for id, h in hooks.objects.items()],
        [(*key, *given_callable(hook.call)) for key, hook in hooks.bound.items()],
        [
            (add, None if state is None else name(state), given, hook.call is given)
            for given, state, hook, add, is_own in hooks.listeners.values()
            if not is_own
        ],
        [work.plan for work in works if not work.plan.is_of_object],
    )


def put_together(machine: Machine, parts: Parts) -> None:
    """The machine is a new one of the parts' chart."""
    hooks = machine._hooks
    for is_guard, name, call, takes_argument in parts.bound:
        hooks.bind_adapted(name, with_arguments(call, takes_argument), is_guard=is_guard)
    # The states' own bytes are dropped, since their objects come whole.
    machine.restore(parts.snapshot, fall_back=True)
    for state_name, state, methods in parts.objects:
        machine._editor.attach(state_name, state, methods, machine)
        machine._take_work_of(state_name, state, begins=False)
    for add, listened_to, call, takes_argument in parts.listeners:
        id = None if listened_to is None else machine._handle.states.id(listened_to)
        hooks.add_listener(id, add, call, with_arguments(call, takes_argument))
    for plan in parts.works:
        machine._async_part().add(plan, begins=False)
