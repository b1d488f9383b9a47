"""The part of `Machine` that connects Python code to a chart. None of it is an edit."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar, overload

from . import _callbacks
from ._callbacks import Hook
from ._catalog import ShownIds
from ._condition import Callback, with_one_argument
from ._errors import Error
from ._host import Host
from ._library import native
from ._names import NameLike, encode_name
from ._snapshots import Snapshots

_HAS_GIL: bool = getattr(sys, "_is_gil_enabled", lambda: True)()

_OnChange = TypeVar("_OnChange", bound=Callback)
_OnUpdate = TypeVar("_OnUpdate", bound=Callable[[float], object] | Callable[[], object])
_OnLog = TypeVar("_OnLog", bound=Callable[[str], object])


class _Listener(NamedTuple):
    given: object
    state: int | None
    hook: Hook
    add: str


_LISTENER_CALLBACKS = {
    "fsm_on_enter": _callbacks.notify,
    "fsm_on_exit": _callbacks.notify,
    "fsm_on_update": _callbacks.update,
    "fsm_on_change": _callbacks.notify,
    "fsm_on_ignored": _callbacks.notify,
    "fsm_on_log": _callbacks.log,
}


class Behaviour(Snapshots):
    """Listeners run in the order added, after the state's actions and its object's hook.

    Each of these methods returns the function that it was given, and is also a decorator. A
    function without a required parameter is called without the argument.
    """

    def __init__(self, handle: int, *, shown_ids: ShownIds | None) -> None:
        super().__init__(handle, shown_ids=shown_ids)
        self._host = Host(handle, self._states, self._events)
        self._host.notice_actions()
        self._listeners: dict[int, _Listener] = {}
        self._bound: dict[tuple[bool, bytes], Hook] = {}
        self._lent: list[Hook] = []
        # Until a step can run Python code, the GIL alone keeps other threads out of it.
        self._is_bare = _HAS_GIL

    @overload
    def on_enter(self, state: NameLike) -> Callable[[_OnChange], _OnChange]: ...
    @overload
    def on_enter(self, state: NameLike, listener: _OnChange) -> _OnChange: ...
    def on_enter(self, state: NameLike, listener: Any = ...) -> Any:
        """Call `listener(change)` whenever the state is entered."""
        return self._listen_to(state, "fsm_on_enter", listener)

    @overload
    def on_exit(self, state: NameLike) -> Callable[[_OnChange], _OnChange]: ...
    @overload
    def on_exit(self, state: NameLike, listener: _OnChange) -> _OnChange: ...
    def on_exit(self, state: NameLike, listener: Any = ...) -> Any:
        """Call `listener(change)` whenever the state is left."""
        return self._listen_to(state, "fsm_on_exit", listener)

    @overload
    def on_update(self, state: NameLike) -> Callable[[_OnUpdate], _OnUpdate]: ...
    @overload
    def on_update(self, state: NameLike, listener: _OnUpdate) -> _OnUpdate: ...
    def on_update(self, state: NameLike, listener: Any = ...) -> Any:
        """Call `listener(dt)` in each update while the state is active."""
        return self._listen_to(state, "fsm_on_update", listener)

    def on_change(self, listener: _OnChange) -> _OnChange:
        """Call `listener(change)` for every leaf entered, at any depth, which is `change.to`."""
        self._listen(None, "fsm_on_change", listener)
        return listener

    def on_ignored(self, listener: _OnChange) -> _OnChange:
        """Call `listener(change)` for every event that nothing took."""
        self._listen(None, "fsm_on_ignored", listener)
        return listener

    def on_log(self, listener: _OnLog) -> _OnLog:
        """Call `listener(text)` with what the chart logs, which is otherwise dropped."""
        self._listen(None, "fsm_on_log", listener)
        return listener

    def remove_listener(self, listener: object, state: NameLike | None = None) -> bool:
        """Remove the function from all hooks, or from one state's. Say whether it was there."""
        with self._lock:
            only = None if state is None else self._states.id(state)
            was_there = False
            for id, each in list(self._listeners.items()):
                if each.given == listener and only in (None, each.state):
                    was_there |= bool(self._call(native.fsm_remove_listener, id))
                    del self._listeners[id]
            return was_there

    @overload
    def bind_guard(self, name: NameLike) -> Callable[[_OnChange], _OnChange]: ...
    @overload
    def bind_guard(self, name: NameLike, guard: _OnChange) -> _OnChange: ...
    def bind_guard(self, name: NameLike, guard: Any = ...) -> Any:
        """Say what `name()` means in the chart's guards. An unbound call is an error at start."""
        return self._bind(encode_name(name), guard, is_guard=True)

    @overload
    def bind_action(self, name: NameLike) -> Callable[[_OnChange], _OnChange]: ...
    @overload
    def bind_action(self, name: NameLike, action: _OnChange) -> _OnChange: ...
    def bind_action(self, name: NameLike, action: Any = ...) -> Any:
        """Say what `name()` means in the chart's statements."""
        return self._bind(encode_name(name), action, is_guard=False)

    def _hook(self, call: object) -> Hook:
        self._is_bare = False
        return Hook(self._host, call)

    def _listen_to(self, state: NameLike, add: str, listener: Any) -> Any:
        id = self._id(self._states, state)
        if listener is ...:
            return lambda listener: self._listen_to(state, add, listener)
        self._listen(id, add, listener)
        return listener

    def _listen(self, state: int | None, add: str, listener: Any) -> None:
        self._add_listener(state, add, listener, with_one_argument(listener))

    def _add_listener(self, state: int | None, add: str, given: object, adapted: object) -> None:
        subject = () if state is None else (state,)
        with self._lock:
            hook = self._hook(adapted)
            with self._lending(hook):
                id = self._call(getattr(native, add), *subject, _LISTENER_CALLBACKS[add], hook)
                self._listeners[id] = _Listener(given, state, hook, add)

    @contextmanager
    def _lending(self, hook: Hook) -> Iterator[None]:
        """Keeps the hook for good if Ctrl-C comes between giving it to C and storing it."""
        self._lent.append(hook)
        try:
            yield
        except Error:
            self._lent.remove(hook)
            raise
        self._lent.remove(hook)

    def _bind(self, name: bytes, call: Any, *, is_guard: bool) -> Any:
        if call is ...:
            return lambda call: self._bind(name, call, is_guard=is_guard)
        self._bind_adapted(name, with_one_argument(call), is_guard=is_guard)
        return call

    def _bind_adapted(self, name: bytes, adapted: object, *, is_guard: bool) -> None:
        with self._lock:
            # A name keeps its hook, so the library never holds one that was replaced.
            hook = self._bound.setdefault((is_guard, name), self._hook(adapted))
            if is_guard:
                self._call(native.fsm_bind_guard, name, _callbacks.test, hook)
            else:
                self._call(native.fsm_bind_action, name, _callbacks.notify, hook)
            hook.call = adapted
