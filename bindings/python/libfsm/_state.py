"""The base of a class per state."""

from __future__ import annotations

from collections.abc import Callable
from types import EllipsisType
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypedDict, Unpack

from ._callbacks import OF_STATE
from ._condition import Action, Guard, Number, check_runs_when_called
from ._convert import Duration
from ._errors import WrongMomentError
from ._events import Change
from ._info import TransitionInfo
from ._library import native
from ._names import Name, NameLike, Names, encode_name, text_of, texts_of

if TYPE_CHECKING:
    from ._machine import Machine


class TransitionOptions(TypedDict, total=False):
    """The keywords of `Machine.add_transition`."""

    when: Guard | None
    after: Duration | Number | None
    every: Duration | None
    rate: Number | None
    action: Action | None
    always: bool
    any: bool
    reenter: bool
    force: bool
    internal: bool
    push: bool
    pop: bool


class Route(NamedTuple):
    """A transition without its source."""

    events: list[str]
    targets: list[str]
    options: TransitionOptions
    is_to_given: bool


def route_of(
    on: Names | None, to: Names | EllipsisType | None, options: TransitionOptions
) -> Route:
    targets = [] if isinstance(to, EllipsisType) else texts_of(to)
    return Route(texts_of(on), targets, options, is_to_given=to is not ...)


class State:
    """The behaviour of one state. Override the hooks that you need; the others cost nothing.

    Give an instance to `Machine.add_state` or `Machine.attach`. Hooks run inside the step: what
    they fire is queued, and what they edit takes effect when the step is over. If one raises, the
    step still runs to its end before the caller gets the exception.
    """

    # Defaults on the class, so that a subclass need not call __init__.
    _fsm_place: tuple[Machine, Name] | None = None
    _fsm_routes: tuple[Route, ...] = ()

    def on_enter(self, change: Change) -> None:
        """Run when the state is entered."""

    def on_update(self, dt: float) -> None:
        """Act, once per update while the state is active. `dt` is in seconds."""

    def reason(self) -> None:
        """Decide whether to leave, after every active state has acted."""

    def can_exit(self) -> bool:
        """While this is false, transitions out of the state wait, unless they are forced."""
        return True

    def on_exit(self, change: Change) -> None:
        """Run when the state is left."""

    def on_suspend(self, change: Change) -> None:
        """Run in place of `on_exit`, when a push interrupts the state."""

    def on_resume(self, change: Change) -> None:
        """Run in place of `on_enter`, when a pop ends that."""

    async def while_active(self) -> None:
        """Do slow work, as a task that is cancelled when the state is left."""

    def save(self) -> bytes:
        """Give the state's own part of a snapshot. Override `restore` too."""
        return b""

    def restore(self, data: bytes) -> None:
        """Take back what `save` gave."""

    @property
    def machine(self) -> Machine:
        """The machine that this state was added to."""
        return (self._fsm_place or self._fsm_registered())[0]

    @property
    def name(self) -> Name:
        """The name under which it was added."""
        return self._fsm_registered()[1]

    @property
    def owner(self) -> Any:
        """The machine's `owner`."""
        return (self._fsm_place or self._fsm_registered())[0].owner

    @property
    def time_in_state(self) -> float:
        """Seconds since the state was entered; 0 while it is not active."""
        if self._fsm_place is None:
            return 0.0
        machine, name = self._fsm_place
        seconds = machine._calm.time_in_state(name)
        if seconds is None:
            with machine._lock:
                seconds = machine.time_in_state(name)
                machine._calm.note_time_in_state(name, seconds)
        return seconds

    @property
    def transitions(self) -> tuple[TransitionInfo, ...]:
        """Those that leave this state, in the order added."""
        return self.machine.state_info(self.name).transitions

    def add_transition(
        self,
        on: Names | None = None,
        to: Names | EllipsisType | None = ...,
        **options: Unpack[TransitionOptions],
    ) -> Self:
        """`Machine.add_transition` from this state. It also works before the state is added."""
        if self._fsm_place is None:
            self._fsm_routes += (route_of(on, to, options),)
        else:
            self.machine.add_transition(self.name, on, to, **options)
        return self

    def remove_transitions_on(self, event: NameLike) -> bool:
        """Remove this state's transitions that name `event`, and say whether there was one."""
        if self._fsm_place is None:
            return self._fsm_drop(lambda route: text_of(event) in " ".join(route.events).split())
        return self.machine._editor.remove_from(self.name, native.fsm_remove_transitions_on, event)

    def remove_transitions_to(self, target: NameLike) -> bool:
        """Remove this state's transitions to `target`, and say whether there was one."""
        if self._fsm_place is None:
            return self._fsm_drop(lambda route: text_of(target) in route.targets)
        return self.machine._editor.remove_from(self.name, native.fsm_remove_transitions_to, target)

    def target_of(self, event: NameLike) -> Name | None:
        """The target of this state's first transition that names `event`."""
        handle = self.machine._handle
        state = handle.id(handle.states, self.name)
        return handle.state_name(native.fsm_target_of, state, encode_name(event))

    def __getstate__(self) -> object:
        # A copy is in no machine, until the copy of that machine takes it in.
        state: Any = super().__getstate__()
        attributes, slots = state if isinstance(state, tuple) else (state, None)
        attributes = {k: v for k, v in (attributes or {}).items() if k != "_fsm_place"}
        return attributes if slots is None else (attributes, slots)

    def __repr__(self) -> str:
        name = ", not in a machine" if self._fsm_place is None else f" {self.name!r}"
        return f"<{type(self).__name__}{name}>"

    def _fsm_drop(self, matches: Callable[[Route], bool]) -> bool:
        before = self._fsm_routes
        self._fsm_routes = tuple(route for route in before if not matches(route))
        return len(self._fsm_routes) < len(before)

    def _fsm_registered(self) -> tuple[Machine, Name]:
        if self._fsm_place is None:
            raise WrongMomentError(f"this {type(self).__name__} is not in a machine")
        return self._fsm_place


def overridden_hooks(state: State) -> list[str]:
    if not isinstance(state, State):
        raise TypeError(f"expected an instance of State, not {state!r}")
    hooks = []
    for name in OF_STATE:
        method = getattr(state, name)
        if getattr(method, "__func__", None) is not getattr(State, name):
            check_runs_when_called(method)
            hooks.append(name)
    return hooks
