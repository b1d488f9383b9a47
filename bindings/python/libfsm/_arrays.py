"""NumPy arrays on their way to and from a crowd."""

import sys
from collections.abc import Callable, Iterable, Sequence
from ctypes import c_char, c_double, c_int32, c_uint64, c_void_p
from enum import Enum
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs
from ._convert import encode_optional, unsigned
from ._errors import InvalidArgumentError
from ._info import VariableType
from ._names import Name, NameLike

Rows = NDArray[np.void]
Column = NDArray[Any]
AgentIds = NDArray[np.uint64]
Indices = NDArray[np.intp]
Numbers = float | Sequence[float] | NDArray[Any]

# By way of `descr`, they print as plain lists of fields.
CHANGE = np.dtype(np.dtype(_structs.AgentChange).descr)
ACTION = np.dtype(np.dtype(_structs.AgentAction).descr)
COLUMN_TYPES: dict[VariableType, np.dtype[Any]] = {
    "number": np.dtype(np.float64),
    "bool": np.dtype(np.bool_),
    "float": np.dtype(np.float32),
    "int": np.dtype(np.int32),
    "symbol": np.dtype(np.int32),
}

_CACHE_LINE = 64
_AllMemory = c_char * sys.maxsize

# Their `from_buffer` points at an array and keeps it alive, in a tenth of the time of its `ctypes`.
AgentPointer: Any = c_uint64 * 0
IdPointer: Any = c_int32 * 0
NumberPointer: Any = c_double * 0


def copy_of(address: int | None, count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    """An array that owns a copy of the elements at this address."""
    if not count or not address:
        return np.empty(0, dtype)
    # NumPy's own copy would go field by field, and its `ctypes` costs more than a small step.
    source = memoryview(_AllMemory.from_address(address))[: count * dtype.itemsize]
    return np.frombuffer(bytearray(source), dtype)


def is_array(value: object) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def under_mask(given: ArrayLike, mask: NDArray[Any], picked: Indices) -> NDArray[Any]:
    """For the living agents of a mask, from a value for each index or for each true element."""
    values = np.asarray(given)
    if len(values) == len(mask):
        return values[picked]
    if len(values) == np.count_nonzero(mask):
        return values[np.searchsorted(np.flatnonzero(mask), picked)]
    return values


def numbers_of(name: str, given: ArrayLike) -> tuple[object, int]:
    """A pointer to doubles that lie side by side, and their count."""
    values = np.asarray(given)
    if values.ndim == 1 and values.dtype.kind not in "biuf":
        for place, value in enumerate(np.asarray(given, object)):
            if not isinstance(value, Real | np.bool_):
                raise InvalidArgumentError(f"{name}[{place}] must be a number, not {value!r}")
    if values.ndim != 1 or values.dtype.kind not in "biufO":
        raise InvalidArgumentError(
            f"{name} needs a flat array of numbers, not {values.dtype} of shape {values.shape}"
        )
    values = np.require(values, np.float64, ("C", "A", "W"))
    return NumberPointer.from_buffer(values), unsigned(len(values), 31, "the count of values")


def field_values(name: str | None, given: ArrayLike) -> tuple[bytes | None, object, int]:
    """The members of an `fsm_field_values`."""
    return encode_optional(name), *numbers_of(name or "data", given)


def address_in(struct: Any, field: str) -> c_void_p:
    """A live view of a pointer in a struct."""
    return c_void_p.from_buffer(struct, getattr(type(struct), field).offset)


def new_column(type: VariableType, capacity: int) -> Column:
    """Aligned, so that no vector load spans two cache lines."""
    size = COLUMN_TYPES[type].itemsize * capacity
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(COLUMN_TYPES[type])


def given_column(name: str, array: Column, type: VariableType, capacity: int) -> Column:
    """A view, which keeps the array alive and stops it from being resized."""
    dtype = COLUMN_TYPES[type]
    if not (
        isinstance(array, np.ndarray)
        and (array.dtype, array.shape) == (dtype, (capacity,))
        and array.flags.carray
    ):
        given = (
            f"{array.dtype} of shape {array.shape}"
            if isinstance(array, np.ndarray)
            else array.__class__.__name__
        )
        raise InvalidArgumentError(
            f"the column {name!r} must be a writable, contiguous array of {capacity} {dtype};"
            f" this is {given}"
        )
    return array.view()


def without_symbols(given: Any, number_of: Callable[[NameLike], float]) -> Any:
    """One value or an array of them, with a number in place of each name or enum member."""
    if isinstance(given, str | Enum):
        return number_of(given)
    if isinstance(given, np.ndarray) and given.dtype.kind == "U":
        names, places = np.unique(given, return_inverse=True)
        return np.array([number_of(str(name)) for name in names])[places].reshape(given.shape)
    if not is_array(given) or (isinstance(given, np.ndarray) and given.dtype.kind != "O"):
        return given
    return [number_of(each) if isinstance(each, str | Enum) else each for each in given]


def fill_column(name: str, column: Column, values: ArrayLike) -> None:
    """Refuses what NumPy would wrap, truncate or parse."""
    source = np.asarray(values)
    if source.dtype.kind not in "biuf":
        raise InvalidArgumentError(f"the column {name!r} takes numbers, not {source.dtype} values")
    if source.shape not in ((), column.shape):
        raise InvalidArgumentError(
            f"the column {name!r} takes one value or {len(column)}, not the shape {source.shape}"
        )
    if column.dtype.kind == "i" and not np.can_cast(source.dtype, np.int32):
        with np.errstate(invalid="ignore"):
            if (source.astype(np.int32) != source).any():
                raise InvalidArgumentError(f"the column {name!r} takes whole 32-bit numbers")
    column[:] = source


def agent_ids(agents: Iterable[Any]) -> AgentIds:
    """A copy, so that no other thread can change it during the call."""
    if not isinstance(agents, np.ndarray) or agents.dtype.kind not in "iu":
        return np.array(
            [unsigned(id, 64, f"agents[{i}]") for i, id in enumerate(agents)], np.uint64
        )
    if agents.dtype.kind == "i" and agents.size:
        lowest = int(agents.argmin())
        unsigned(agents.item(lowest), 64, f"agents[{lowest}]")
    return agents.astype(np.uint64).ravel()


def event_ids(events: ArrayLike) -> NDArray[np.int32]:
    """A copy, as for `agent_ids`."""
    given = np.asarray(events)
    if given.ndim == 1 and (given.dtype.kind in "iu" or not given.size):
        ids = given.astype(np.int32)
        if given.dtype == ids.dtype or (ids == given).all():
            return ids
    raise InvalidArgumentError("events must be one row of ids from event_id, or -1")


def name_array(names: dict[int, Name]) -> NDArray[np.object_]:
    """Indexed by id. The extra last element makes -1 give None."""
    array = np.full(max(names, default=-1) + 2, None, dtype=object)
    for id, name in names.items():
        array[id] = name
    return array
