"""The Python side of one machine's step: what hooks are told, and what they raised."""

import math
import sys
from collections.abc import Mapping
from ctypes import byref, c_double, c_void_p
from numbers import Real
from threading import RLock
from typing import Any, cast

from . import _structs
from ._events import (
    NO_DATA,
    Carried,
    Change,
    EventData,
    as_data,
    is_plain_number,
    numbers_among,
    pack,
)
from ._handle import Handle
from ._library import checked, decode, last_error, native, read_list, undeclared
from ._results import Measured, truth

_MOST_CHANGES_KEPT = 4096
_Args = c_double * 16  # As many as a call can have.
_HAS_GIL: bool = getattr(sys, "_is_gil_enabled", lambda: True)()

_args = undeclared("fsm_args")
_event_object = undeclared("fsm_event_object")
_event_number = undeclared("fsm_event_number")
_event_fields = undeclared("fsm_event_fields")


class Host:
    """It does not refer to its machine, so hooks make no cycle unless they do so themselves."""

    __slots__ = (
        "_calls_until_sweep",
        "_events_with_data",
        "_failure",
        "_handle",
        "_last_key",
        "_named",
        "_sends_data",
        "changes",
        "has_args",
        "has_chores",
        "has_removals",
        "is_bare",
        "objects",
        "objects_lock",
    )

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._sends_data = False
        self._events_with_data: dict[str, dict[str, type]] = {}
        """With the type that each keyword last had, since the library keeps only doubles."""
        self._named: dict[tuple[int, int, int], Change] = {}
        self._failure: BaseException | None = None
        self._last_key = 0
        self._calls_until_sweep = 0
        self.is_bare = _HAS_GIL
        """Until a step can run Python code, the GIL alone keeps other threads out of it."""
        self.changes: dict[tuple[int, int, int], Change] = {}
        """Those whose event has never carried data, ready to be used again."""
        self.objects: dict[int, Carried] = {}
        """What events carry, by the key that the library holds in its place."""
        self.objects_lock = RLock()
        self.has_args = False
        """Whether a call of the chart has arguments."""
        self.has_removals = False
        """Whether a hook has removed something whose Python objects are still kept."""
        self.has_chores = False
        """Whether there are such, or `objects`: then even a call that succeeds needs finishing."""

    def describe(self, from_: int, to: int, event: int) -> Change:
        """The change that the running hook is about."""
        key = from_, to, event
        change = self._named.get(key)
        if change is None:
            if len(self._named) >= _MOST_CHANGES_KEPT:
                self._named, self.changes = {}, {}
            state = self._handle.states.name_or_none
            change = Change(state(from_), state(to), self._handle.events.name_or_none(event))
            self._named[key] = change
        if event != _structs.NONE and (self._sends_data or change.event in self._events_with_data):
            data = self._read_data(change.event)
            return change if data is NO_DATA else Change(*change[:3], data)
        self.changes[key] = change
        return change

    def describe_sent(self, from_: int, to: int, event: int) -> Change:
        """The same for an event that the chart is sending to the host."""
        return self.describe(from_, to, event)._replace(data=self._read_data(None))

    def read_args(self) -> list[Any]:
        """Those of the running action."""
        room = _Args()
        args: list[Any] = room[: checked(_args(self._handle.argument, room, len(room)))]
        if not self._handle.symbol_data:
            return args
        return [self._handle.symbol_in(each) or each for each in args]

    def pack(
        self, event: str, data: object, keywords: Mapping[str, object]
    ) -> _structs.EventData | None:
        """Keeps objects alive until a sweep finds that the library has let go of the event."""
        if data is None and not keywords:
            return None
        if symbols := self._handle.symbol_data:
            data = as_data(data, symbols)
            keywords = {name: as_data(value, symbols) for name, value in keywords.items()}
        are_plain = all(map(is_plain_number, keywords.values()))
        numbers = cast("Mapping[str, float]", keywords) if are_plain else numbers_among(keywords)
        self.is_bare &= data is None and are_plain
        with self.objects_lock:
            self._last_key += 1
            has_objects = not are_plain or not (data is None or is_plain_number(data))
            key = self._last_key if has_objects else None
            packed = pack(data if isinstance(data, Real) else None, numbers, key)
            if key is not None:
                self.objects[key] = Carried(data, keywords)
                self.has_chores = True
            if (types := self._events_with_data.get(event)) is None:
                types = self._events_with_data[event] = {}
                self.changes = {}
            for name, value in keywords.items():
                types[name] = type(value)
            return packed

    def note_removals(self, are_kept: bool) -> None:
        with self.objects_lock:
            self.has_removals = are_kept
            self.has_chores = are_kept or bool(self.objects)

    def add_to_snapshot(self, data: bytes) -> None:
        copy = bytes(memoryview(data))
        checked(native.fsm_save_bytes(self._handle.value, copy, len(copy)))

    def take_answer(self, answer: object) -> int:
        """The result of a guard that returned neither True nor False."""
        if type(answer) is Measured:
            checked(native.fsm_give_number(self._handle.value, answer))
        return truth(answer)

    def notice_actions(self) -> None:
        """Follows whatever gave the chart statements, which may raise or send data."""
        self.has_args = bool(checked(native.fsm_passes_args(self._handle.value)))
        if not self._sends_data and checked(native.fsm_sends_data(self._handle.value)):
            self.expect_data_in_any_event()

    def expect_data_in_any_event(self) -> None:
        """Data that Python did not give comes from the chart or from a snapshot."""
        self._sends_data = True
        self.changes = {}

    def fail(self, error: BaseException) -> int:
        """Keeps the first exception of a step, or else a request to stop the program."""
        if self._failure is None or not isinstance(error, Exception):
            self._failure = error
        return -1

    def finish(self, result: int) -> int:
        """Follows a call that may have run hooks."""
        error: BaseException | None = last_error() if result < _structs.NONE else None
        if native.fsm_is_stepping(self._handle.value) != 1:
            failure, self._failure = self._failure, None
            self._sweep()
        else:
            failure = self._failure if result == _structs.ERROR_HOOK_FAILED else None
        if failure is not None and (
            result == _structs.ERROR_HOOK_FAILED or not isinstance(failure, Exception)
        ):
            error = failure
        if error is None:
            return result
        try:
            raise error
        finally:
            del error, failure  # The traceback refers to this frame.

    def _sweep(self) -> None:
        # A sweep costs as much as there are objects, so many objects make sweeps rare.
        self._calls_until_sweep -= 1
        if not self.objects or self._calls_until_sweep > 0:
            return
        with self.objects_lock:
            is_closed = native.fsm_is_started(self._handle.value) < 0
            held = (
                []
                if is_closed
                else read_list(c_void_p, native.fsm_held_objects, self._handle.value)
            )
            self._calls_until_sweep = len(held) // 16
            self.objects = {key: self.objects[key] for key in held}
            self.has_chores = self.has_removals or bool(self.objects)

    def _read_data(self, event: str | None) -> EventData:
        key, value = c_void_p(), c_double()
        if self.objects:
            checked(_event_object(self._handle.argument, byref(key)))
        checked(_event_number(self._handle.argument, None, byref(value)))
        if (carried := self.objects.get(key.value or 0)) is not None:
            return self._with_symbols(carried.keywords, value.value, carried.data)
        fields = []
        if _event_fields(self._handle.argument, None, 0):
            fields = read_list(_structs.Field, native.fsm_event_fields, self._handle.value)
        elif not key and math.isnan(value.value):
            return NO_DATA
        types = self._events_with_data.get(event or "", {})
        named = ((decode(field.name), field.value) for field in fields)
        keywords = {name: _as_given(x, types.get(name)) for name, x in named}
        return self._with_symbols(keywords, value.value, None)

    def _with_symbols(
        self, keywords: Mapping[str, object], value: float, data: object
    ) -> EventData:
        if not self._handle.symbol_data:
            return EventData(keywords, value, data)
        keywords = {name: self._handle.symbol_in(each) or each for name, each in keywords.items()}
        symbol = self._handle.symbol_in(value)
        return EventData(keywords, math.nan, symbol) if symbol else EventData(keywords, value, data)


def _as_given(value: float, kind: type | None) -> float:
    if kind is bool and value in (0, 1):
        return bool(value)
    return int(value) if kind is int and value.is_integer() else value
