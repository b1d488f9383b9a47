"""The rows in which a crowd's agents hand numbers to the host."""

from ctypes import POINTER, c_char_p, c_double, c_void_p, cast
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _structs
from ._arrays import Rows, copy_of
from ._handle import Handle
from ._library import Function, decode, native, read_list

_EVENT = np.dtype(np.dtype(_structs.AgentEvent).descr)
_NUMBER = np.dtype(np.float64)


class HostRows:
    """Its calls need the handle's lock."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        # The library keeps its rows for as long as the variable that points at them is not reused.
        self._values = POINTER(c_double)()
        self._events = POINTER(_structs.AgentEvent)()
        self._has_args = handle.call(native.fsm_crowd_host_action_args, self._values) > 0
        names = read_list(c_char_p, native.fsm_crowd_host_fields, handle.value)
        self._places = {decode(name): place for place, name in enumerate(names)}

    def with_args(self, actions: Rows) -> Rows:
        if not self._has_args:
            return actions
        args = self._numbers(native.fsm_crowd_host_action_args, len(actions))
        rows = _widened(actions, ("args", _NUMBER, args.shape[1:]))
        rows["args"] = args
        return rows

    def events(self) -> Rows:
        count = self._handle.call(native.fsm_crowd_host_events, self._events)
        events = copy_of(cast(self._events, c_void_p).value, count, _EVENT)
        numbers = self._numbers(native.fsm_crowd_host_event_data, count)
        named = [(name, _NUMBER) for name in self._places if name]
        rows = _widened(events, ("value", _NUMBER), ("data", named))
        rows["value"] = np.nan
        for name, place in self._places.items():
            (rows["data"][name] if name else rows["value"])[:] = numbers[:, place]
        return rows

    def _numbers(self, function: Function, count: int) -> NDArray[np.float64]:
        width = self._handle.call(function, self._values)
        flat = copy_of(cast(self._values, c_void_p).value, count * width, _NUMBER)
        return flat.reshape(count, width)


def _widened(rows: Rows, *fields: Any) -> Rows:
    wide = np.empty(len(rows), [*rows.dtype.descr, *fields])
    for name in rows.dtype.names or ():
        wide[name] = rows[name]
    return wide
