"""A native object: its life, its names, and the ways of calling it."""

from ctypes import c_double, c_int32, c_uint64
from threading import RLock
from typing import Any

from ._calm import CalmList
from ._library import Function, checked, native, read_list, read_text
from ._names import EventTable, Name, NameLike, NameTable

_LEAST_SYMBOL_DATA = 1e300
"""Only spares asking about ordinary numbers."""


class Handle:
    """The library checks it on every call, so use after closing is only an error.

    Threads take turns through `lock`, which a hook's own calls enter again.
    """

    __slots__ = (
        "_calm",
        "_destroy",
        "_for_call",
        "_value",
        "argument",
        "events",
        "is_closed",
        "lock",
        "states",
        "symbol_data",
        "symbols",
        "variables",
    )

    def __init__(self, value: int, destroy: Function, calm: CalmList | None = None) -> None:
        def for_call() -> int:
            if calm is not None and calm.status:
                calm.show()
            return value

        self._value = value
        self._calm = calm
        self._destroy = destroy
        self._for_call = for_call
        self.argument = c_uint64.from_param(value)
        """The value, for undeclared functions. A machine's calm list must be shown first."""
        self.is_closed = value == 0
        self.lock = RLock()
        self.states = NameTable(for_call, native.fsm_state_id, native.fsm_state_name)
        self.events = EventTable(for_call)
        self.variables = NameTable(for_call, native.fsm_variable_id, native.fsm_variable_name)
        self.symbols = NameTable(for_call, native.fsm_symbol_id, native.fsm_symbol_name)
        self.symbol_data: dict[str, float] = {}
        """As events carry them. It is replaced and never changed, so any thread can read it."""

    @property
    def value(self) -> int:
        """For one call, made at once and with the lock held."""
        return self._for_call()

    def free(self) -> None:
        # This uses no global, since those may be gone when the interpreter exits.
        if not self.is_closed:
            self.is_closed = True
            if self._calm is not None:
                self._calm.close()
            self._destroy(self._value)

    def actions(self) -> NameTable:
        return NameTable(self._for_call, native.fsm_action_id, native.fsm_action_name)

    def learn_symbols(self) -> dict[str, float]:
        """Brings `symbol_data` up to date."""
        with self.lock:
            known = self.symbol_data
            if (count := self.call(native.fsm_symbols, None, 0)) > len(known):
                self.symbol_data = known | {
                    str(self.symbols.name(id)): self.read_number(native.fsm_symbol_data, id)
                    for id in range(len(known), count)
                }
            return self.symbol_data

    def symbol_in(self, data: object) -> Name | None:
        """The symbol that a number of an event or a call stands for."""
        if type(data) is not float or data < _LEAST_SYMBOL_DATA:
            return None
        with self.lock:
            return self.symbols.name_or_none(self.call(native.fsm_symbol_in, data))

    def call(self, function: Function, *arguments: object) -> int:
        with self.lock:
            return checked(function(self._for_call(), *arguments))

    def read(self, ctype: Any, function: Function, *arguments: object) -> int:
        """Calls a function whose last parameter receives an integer."""
        result = ctype()
        self.call(function, *arguments, result)
        return int(result.value)

    def read_text(self, function: Function, *arguments: object) -> str:
        with self.lock:
            return read_text(function, self.value, *arguments)

    def read_number(self, function: Function, *arguments: object) -> float:
        result = c_double()
        self.call(function, *arguments, result)
        return result.value

    def id(self, table: NameTable, name: NameLike) -> int:
        if type(name) is str and (known := table.ids.get(name)) is not None:
            return known
        with self.lock:
            return table.id(name)

    def ids(self, function: Function, *arguments: object) -> list[int]:
        with self.lock:
            return read_list(c_int32, function, self.value, *arguments)

    def names(self, table: NameTable, function: Function, *arguments: object) -> tuple[Name, ...]:
        with self.lock:
            return tuple(map(table.name, self.ids(function, *arguments)))

    def state_name(self, function: Function, *arguments: object) -> Name | None:
        with self.lock:
            return self.states.name_or_none(self.call(function, *arguments))
