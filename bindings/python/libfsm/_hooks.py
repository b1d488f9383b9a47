"""The Python code that one machine calls: state objects, listeners, guards and actions."""

from collections.abc import Iterator, Set
from contextlib import contextmanager
from typing import Any, NamedTuple

from . import _callbacks
from ._callbacks import Hook
from ._calm import CalmList
from ._condition import as_action, with_one_argument
from ._errors import Error
from ._handle import Handle
from ._host import Host
from ._library import native
from ._names import NameLike


class Listener(NamedTuple):
    given: object
    state: int | None
    hook: Hook
    add: str
    is_own: bool
    """The package added it, so a copy of the machine does not get it."""


class WorkPlan(NamedTuple):
    """What `Machine.while_active` was given."""

    state: str
    call: Any
    takes_argument: bool
    done: NameLike | None = None
    error: NameLike | None = None
    is_of_object: bool = False


_LISTENER_CALLBACKS = {
    "fsm_on_enter": _callbacks.notify,
    "fsm_on_exit": _callbacks.notify,
    "fsm_on_suspend": _callbacks.notify,
    "fsm_on_resume": _callbacks.notify,
    "fsm_on_update": _callbacks.update,
    "fsm_on_change": _callbacks.notify,
    "fsm_on_ignored": _callbacks.notify,
    "fsm_on_host_event": _callbacks.receive,
    "fsm_on_log": _callbacks.log,
}


class Hooks:
    """Keeps each for as long as the library can call it. None of this is an edit of the chart."""

    __slots__ = ("_calm", "_handle", "_host", "_lent", "bound", "listeners", "objects")

    def __init__(self, handle: Handle, host: Host, calm: CalmList) -> None:
        self._calm = calm
        self._handle = handle
        self._host = host
        self._lent: list[Hook] = []
        self.objects: dict[int, Hook] = {}
        """By state."""
        self.listeners: dict[int, Listener] = {}
        self.bound: dict[tuple[bool, bytes], Hook] = {}
        """By whether it is a guard, and by name."""

    def make(self, call: object) -> Hook:
        """One that the library is going to call."""
        self._host.is_bare = False
        return Hook(self._host, call)

    def listen_to(self, state: NameLike, add: str, listener: Any) -> Any:
        id = self._handle.id(self._handle.states, state)
        if listener is ...:
            return lambda listener: self.listen_to(state, add, listener)
        self.listen(id, add, listener)
        return listener

    def listen(self, state: int | None, add: str, listener: Any) -> None:
        self.add_listener(state, add, listener, with_one_argument(listener))

    def add_listener(
        self, state: int | None, add: str, given: object, adapted: object, *, is_own: bool = False
    ) -> int:
        subject = () if state is None else (state,)
        with self._handle.lock:
            hook = self.make(adapted)
            with self.lending(hook):
                id = self._handle.call(
                    getattr(native, add), *subject, _LISTENER_CALLBACKS[add], hook
                )
                self.listeners[id] = Listener(given, state, hook, add, is_own)
            if add == "fsm_on_update":
                self._calm.use(self._handle.value)
            return id

    @contextmanager
    def lending(self, hook: Hook) -> Iterator[None]:
        """Keeps the hook for good if Ctrl-C comes between giving it to C and storing it."""
        self._lent.append(hook)
        try:
            yield
        except Error:
            self._lent.remove(hook)
            raise
        self._lent.remove(hook)

    def bind(self, name: bytes, call: Any, *, is_guard: bool) -> Any:
        if call is ...:
            return lambda call: self.bind(name, call, is_guard=is_guard)
        adapted = with_one_argument(call) if is_guard else as_action(call)
        self.bind_adapted(name, adapted, is_guard=is_guard)
        return call

    def bind_adapted(self, name: bytes, adapted: object, *, is_guard: bool) -> None:
        with self._handle.lock:
            # A name keeps its hook, so the library never holds one that was replaced.
            hook = self.bound.setdefault((is_guard, name), self.make(adapted))
            if is_guard:
                self._handle.call(native.fsm_bind_guard, name, _callbacks.test, hook)
                self._calm.use(self._handle.value)
            else:
                self._handle.call(native.fsm_bind_action, name, _callbacks.act, hook)
            hook.point_to(adapted)
            self._calm.forget()

    def remove_listener(self, listener: object, state: NameLike | None) -> bool:
        with self._handle.lock:
            only = None if state is None else self._handle.states.id(state)
            was_there = False
            for id, each in list(self.listeners.items()):
                if each.given == listener and only in (None, each.state):
                    was_there |= self.drop_listener(id)
            return was_there

    def drop_listener(self, id: int) -> bool:
        was_there = bool(self._handle.call(native.fsm_remove_listener, id))
        del self.listeners[id]
        self._calm.forget()
        return was_there

    def give_object(self, id: int, hook: Hook, methods: list[str]) -> None:
        """Follows the native call that gave the state these of the object's hooks."""
        self._release_object(id)
        self.objects[id] = hook
        if "on_update" in methods or "reason" in methods:
            self._calm.use(self._handle.value)

    def keep_only(self, states: Set[int]) -> None:
        """Lets go of the objects and listeners of all other states."""
        self._calm.forget()
        for id in self.objects.keys() - states:
            self._release_object(id)
        for id, listener in list(self.listeners.items()):
            if listener.state is not None and listener.state not in states:
                del self.listeners[id]

    def clear(self) -> None:
        for kept in self.objects, self.listeners, self.bound:
            kept.clear()
        self._calm.forget()

    def _release_object(self, id: int) -> None:
        if hook := self.objects.pop(id, None):
            hook.call._fsm_place = None
            self._calm.forget()
