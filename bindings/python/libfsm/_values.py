"""Numbers, symbols and tables on their way to and from variables and constants."""

import math
from collections.abc import Iterable, Mapping, Sequence
from ctypes import c_double
from enum import Enum

from . import _structs
from ._convert import choice, number
from ._errors import UnknownNameError
from ._handle import Handle
from ._info import VARIABLE_TYPES, VariableType
from ._library import Function, native, read_list
from ._names import Name, NameLike, NameTable, encode_name, text_of

Value = float | NameLike
"""A number, a bool or a symbol, as you give it."""

Held = float | Name
"""The same as the library gives it."""

Constant = Held | dict[Name, Held] | tuple[Held, ...]
GivenConstant = Value | Mapping[str, Value] | Mapping[Enum, Value] | Sequence[Value]

_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r"})


def as_held(handle: Handle, value: float, type: int) -> Held:
    """The value as the Python type that suits this C type. An id of no symbol stays a number."""
    if type != _structs.TYPE_SYMBOL:
        return (float, bool, float, int)[type](value)
    with handle.lock:
        is_known = 0 <= value < len(handle.learn_symbols())
        return handle.symbols.name(int(value)) if is_known else int(value)


def read_variable(handle: Handle, id: int, function: Function, *agent: int) -> Held:
    value = handle.read_number(function, *agent, id)
    return as_held(handle, value, handle.call(native.fsm_variable_type, id))


def to_stored(handle: Handle, variable: int, value: object) -> float:
    """A symbol's id, if the variable holds one."""
    if (
        isinstance(value, str | Enum)
        and handle.call(native.fsm_variable_type, variable) == _structs.TYPE_SYMBOL
    ):
        return float(handle.id(handle.symbols, value))
    return number(value, "a variable")


def declare(
    handle: Handle, name: NameLike, initial: Value, type: VariableType | None, is_shared: bool
) -> None:
    """Adds a variable or a shared value."""
    if type is None and isinstance(initial, str | Enum) and not isinstance(initial, int | float):
        type = "symbol"
    elif type is None:
        type = "bool" if isinstance(initial, bool) else "number"
    type_id, text = choice(type, VARIABLE_TYPES, "type"), encode_name(name)
    if type == "symbol" and isinstance(initial, str | Enum):
        with handle.lock:
            handle.call(native.fsm_add_symbol_variable, text, encode_name(initial), is_shared)
            handle.learn_symbols()
    else:
        add = native.fsm_add_shared if is_shared else native.fsm_add_variable
        handle.call(add, text, number(initial, "initial"), type_id)


def as_constant(value: object) -> str:
    """As an expression, which plain text is already."""
    is_expression = isinstance(value, str) and not isinstance(value, Enum | Name)
    return str(value) if is_expression else spell(value)


def spell(value: object) -> str:
    """As an expression."""
    if isinstance(value, str | Enum):
        return f"'{text_of(value).translate(_ESCAPES)}'"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{spell(text_of(k))}: {spell(v)}" for k, v in value.items()) + "}"
    if isinstance(value, Iterable):
        return "[" + ", ".join(map(spell, value)) + "]"
    real = number(value, "a constant")
    return "NaN" if math.isnan(real) else repr(real).replace("inf", "Infinity")


def _constant_names(handle: Handle) -> NameTable:
    return NameTable(lambda: handle.value, native.fsm_constant_id, native.fsm_constant_name)


def _read_constant(handle: Handle, id: int) -> Constant:
    type, value = handle.call(native.fsm_constant_type, id), c_double()
    kind = handle.call(native.fsm_constant_value, id, value)
    if kind == _structs.CONSTANT_SINGLE:
        return as_held(handle, value.value, type)
    entries = read_list(_structs.TableEntry, native.fsm_constant_entries, handle.value, id)
    if kind == _structs.CONSTANT_LIST:
        return tuple(as_held(handle, entry.value, type) for entry in entries)
    return {handle.symbols.name(entry.key): as_held(handle, entry.value, type) for entry in entries}


def read_constants(handle: Handle) -> dict[Name, Constant]:
    with handle.lock:
        name = _constant_names(handle).name
        return {name(id): _read_constant(handle, id) for id in handle.ids(native.fsm_constants)}


def constant_instead(handle: Handle, name: NameLike, no_variable: UnknownNameError) -> Constant:
    with handle.lock:
        try:
            id = _constant_names(handle).id(name)
        except UnknownNameError:
            raise no_variable from None
        return _read_constant(handle, id)
