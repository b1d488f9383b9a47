"""Edits one machine's chart, and keeps its Python code in step with that."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from ctypes import pointer
from typing import TYPE_CHECKING, Any

from . import _callbacks, _structs
from ._callbacks import Hook
from ._condition import Callback, Condition, Guard, Number, as_expression, with_one_argument
from ._convert import encode, encode_list, seconds
from ._errors import EditRefusedError, Error, InvalidArgumentError, UnknownNameError
from ._handle import Handle
from ._hooks import Hooks
from ._host import Host
from ._info import TRANSITION_FLAGS, TransitionInfo, read_transition
from ._library import Function, native
from ._names import NameLike, encode_name, text_of
from ._state import Route, State, TransitionOptions, overridden_hooks
from ._unnamed import UnnamedCall, UnnamedCalls

if TYPE_CHECKING:
    from ._machine import Machine


def _removed(_: object) -> None:
    raise UnknownNameError("this callable went with the state or transition that it was given to")


def _no_target(target: str) -> str:
    return f"has no target: write to={target!r} to go to that state, or to=None to stay"


class Editor:
    """An edit that is refused changes nothing. `machine` is only handed on to a `State`."""

    def __init__(self, handle: Handle, host: Host, hooks: Hooks) -> None:
        self._handle = handle
        self._host = host
        self._hooks = hooks
        self._unnamed = UnnamedCalls()
        # The callables that are written into the expressions of each state and transition.
        self._state_calls: dict[int, list[UnnamedCall]] = {}
        self._transition_calls: dict[int, list[UnnamedCall]] = {}
        self._removed_calls: list[UnnamedCall] = []  # The step that is running may still call them.
        # By event, the transitions that were given no `to`: it may turn out to be their target.
        self._without_target: dict[str, set[int]] = {}
        self._part: tuple[object, ...] = ()

    @contextmanager
    def mounting(self, *part: object) -> Iterator[None]:
        """Meanwhile, the state that is added holds the part with these arguments of fsm_mount."""
        with self._handle.lock:
            self._part = part
            try:
                yield
            finally:
                self._part = ()
            self._host.notice_actions()

    def add_state(
        self,
        name: NameLike,
        state: State,
        options: _structs.StateOptions,
        exit_when: Guard | None,
        score: Number | None,
        listeners: Mapping[str, Any],
        machine: Machine,
    ) -> None:
        """`listeners` has a callable or None for each moment, such as "enter"."""
        adapted = {}
        for moment, given in listeners.items():
            if isinstance(given, str):
                raise TypeError(f"on_{moment} takes a callable; give statements as {moment}_action")
            if given is not None:
                adapted[moment] = with_one_argument(given)

        with self._handle.lock, self._new_calls() as calls:
            options.exit_when = self._spell(exit_when, calls, is_guard=True)
            options.score = self._spell(as_expression(score, "score"), calls, is_guard=True)
            with self._installing(name, state, overridden_hooks(state), machine) as hooks:
                self._check_was_not_meant_as_target(text_of(name))
                options.hooks = None if hooks is None else pointer(hooks)
                add = native.fsm_mount if self._part else native.fsm_add_state
                id = self._handle.call(add, encode_name(name), *self._part, options)
            self._handle.learn_symbols()
            if options.enter_action or options.update_action or options.exit_action:
                self._host.notice_actions()
            if calls:
                self._state_calls[id] = calls
            for moment, call in adapted.items():
                self._hooks.add_listener(id, f"fsm_on_{moment}", listeners[moment], call)

    def remove_state(self, name: NameLike) -> None:
        with self._handle.lock:
            self._handle.call(native.fsm_remove_state, self._handle.states.id(name))
            self._handle.states.ids.clear()
            self.release_removed()

    def add_transitions(self, sources: Iterable[str | None], route: Route) -> list[TransitionInfo]:
        with self._handle.lock, self._adding((source, route) for source in sources) as added:
            return [read_transition(self._handle, id) for id in added]

    def remove_transition(self, transition: TransitionInfo) -> None:
        with self._handle.lock:
            is_here = transition.id in self._handle.ids(native.fsm_transitions)
            if not is_here or read_transition(self._handle, transition.id) != transition:
                raise InvalidArgumentError(f"{transition} is not in this machine")
            self._handle.call(native.fsm_remove_transition, transition.id)
            self.release_removed()

    def remove_from(self, state: NameLike, remove: Function, name: NameLike) -> bool:
        with self._handle.lock:
            was_there = self._handle.call(remove, self._handle.states.id(state), encode_name(name))
            self.release_removed()
            return bool(was_there)

    def attach(self, name: NameLike, state: State, methods: list[str], machine: Machine) -> None:
        with self._handle.lock:
            id = self._handle.states.id(name)
            with self._installing(name, state, methods, machine) as hooks:
                self._handle.call(native.fsm_attach, id, hooks or _structs.Hooks())

    def release_removed(self) -> None:
        """Lets go of the Python objects of what is gone. Callables outlast a running step."""
        with self._handle.lock:
            states = set(self._handle.ids(native.fsm_states))
            self._hooks.keep_only(states)
            transitions = set(self._handle.ids(native.fsm_transitions))
            for calls, alive in (self._state_calls, states), (self._transition_calls, transitions):
                for id in calls.keys() - alive:
                    self._removed_calls += calls.pop(id)
            self._without_target = {
                event: left
                for event, ids in self._without_target.items()
                if (left := ids & transitions)
            }
            is_stepping = bool(self._handle.call(native.fsm_is_stepping))
            self._host.note_removals(are_kept=is_stepping)
            if not is_stepping:
                self._release_calls(self._removed_calls)

    def clear(self) -> None:
        for kept in self._state_calls, self._transition_calls, self._removed_calls:
            kept.clear()

    def _has_state(self, name: str) -> bool:
        return bool(self._handle.call(native.fsm_has_state, encode(name)))

    @contextmanager
    def _installing(
        self, name: NameLike, state: State, methods: list[str], machine: Machine
    ) -> Iterator[_structs.Hooks | None]:
        """Gives the object's hooks to register, and if that succeeds makes it the state's."""
        # A hook's removal takes effect between steps, which may be within the call that is running.
        if state._fsm_place is not None and not state.machine.is_closed:
            state.machine._editor.release_removed()
        if self._host.has_removals:
            self.release_removed()
        if state._fsm_place is not None:
            raise EditRefusedError(f"{state!r} is in a machine already")
        used = {method: _callbacks.OF_STATE[method] for method in methods}
        hook = self._hooks.make(state) if used else Hook(self._host, state)
        with self._adding((name, route) for route in state._fsm_routes), self._hooks.lending(hook):
            yield _structs.Hooks(user=hook, **used) if used else None
            id = self._handle.states.id(name)
            self._hooks.give_object(id, hook, methods)
        state._fsm_place = machine, self._handle.states.name(id)
        state._fsm_routes = ()

    @contextmanager
    def _adding(self, routes: Iterable[tuple[NameLike | None, Route]]) -> Iterator[list[int]]:
        """Adds all of the transitions, and takes them back if one or the block fails."""
        added: list[int] = []
        try:
            for source, route in routes:
                added.append(self._add_transition(source, route))
            yield added
        except (Error, TypeError):
            for id in added:
                self._handle.call(native.fsm_remove_transition, id)
            if added:
                self.release_removed()
            raise

    def _add_transition(self, from_: NameLike | None, route: Route) -> int:
        events, targets, given, is_to_given = route
        if unknown := given.keys() - TransitionOptions.__annotations__.keys():
            known = ", ".join(TransitionOptions.__annotations__)
            raise TypeError(f"a transition has no option {min(unknown)!r}; it has {known}")
        if from_ == "*" and not self._has_state("*"):
            raise InvalidArgumentError("for a transition from any state, give None and any=True")
        is_to_given |= bool(given.get("pop"))
        if not is_to_given and (given.get("action") is None or any(map(self._has_state, events))):
            target = events[0] if len(events) == 1 else "State"
            raise InvalidArgumentError(f"the transition {_no_target(target)}")
        options = _structs.TransitionOptions(
            flags=sum(bit for name, bit in TRANSITION_FLAGS.items() if given.get(name)),
            more_targets=encode_list(targets[1:]),
        )
        after = given.get("after")
        if not (after is None or isinstance(after, str) or callable(after)):
            options.after = seconds(after, "after")
            options.flags |= _structs.TRANSITION_AFTER
        if (every := given.get("every")) is not None:
            # C takes 0 for none, and refuses NaN.
            options.every = seconds(every, "every") or math.nan
        with self._new_calls() as calls:
            options.when = self._spell(given.get("when"), calls, is_guard=True)
            if isinstance(after, str) or callable(after):
                delay = as_expression(after, "after")
                options.after_expr = self._spell(delay, calls, is_guard=True)
            rate = as_expression(given.get("rate"), "rate")
            options.rate = self._spell(rate, calls, is_guard=True)
            options.action = self._spell(given.get("action"), calls, is_guard=False)
            id = self._handle.call(
                native.fsm_add_transition,
                None if from_ is None else encode_name(from_),
                encode(" ".join(events)) or None,
                encode(targets[0]) if targets else None,
                options,
            )
        self._handle.learn_symbols()
        if options.action:
            self._host.notice_actions()
        if calls:
            self._transition_calls[id] = calls
        for event in () if is_to_given else events:
            self._without_target.setdefault(event, set()).add(id)
        return id

    def _check_was_not_meant_as_target(self, state: str) -> None:
        if transitions := self._without_target.get(state):
            source = read_transition(self._handle, min(transitions)).from_ or "the machine"
            raise InvalidArgumentError(
                f"{state!r} is also the event of a transition from {source}, which"
                f" {_no_target(state)}"
            )

    def _spell(
        self, code: Guard | None, calls: list[UnnamedCall], *, is_guard: bool
    ) -> bytes | None:
        """The guard or action as text, with each callable bound to a name of its own."""

        def names_in_use() -> list[str]:
            return [
                *self._handle.names(self._handle.actions(), native.fsm_actions),
                *(name.decode() for _, name in self._hooks.bound),
            ]

        def spell_call(call: Callback) -> str:
            adapted = with_one_argument(call)
            unnamed = self._unnamed.take(call, names_in_use, is_guard=is_guard)
            self._hooks.bind_adapted(unnamed.name.encode(), adapted, is_guard=is_guard)
            calls.append(unnamed)
            return f"{unnamed.name}()"

        return None if code is None else encode(Condition(code)._spell(spell_call))

    @contextmanager
    def _new_calls(self) -> Iterator[list[UnnamedCall]]:
        calls: list[UnnamedCall] = []
        try:
            yield calls
        except (Error, TypeError):
            self._release_calls(calls)
            raise

    def _release_calls(self, calls: list[UnnamedCall]) -> None:
        while calls:
            call = calls.pop()
            self._hooks.bound[call.is_guard, call.name.encode()].point_to(_removed)
            self._unnamed.give_back(call)
