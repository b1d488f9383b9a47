"""Events, what they carry, and what becomes of them."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from numbers import Integral, Number, Real
from typing import Any, NamedTuple

from . import _structs
from ._convert import array_of, encode, number
from ._errors import InvalidArgumentError
from ._names import Name


class Outcome(Enum):
    """What became of an event or a direct change. It is false if that was dropped."""

    HANDLED = 0
    """A transition took it."""
    IGNORED = 1
    """No transition takes it in the active states."""
    QUEUED = 2
    """It came from a hook, and is handled after the current step."""
    WAITING = 3
    """Its transition waits for a state that must finish."""
    REFUSED = 4
    """A direct change to a state that is active or not allowed."""
    DEFERRED = 5
    """Nothing took it, and an active state keeps it for later."""

    def __bool__(self) -> bool:
        return self not in (Outcome.IGNORED, Outcome.REFUSED)

    def __repr__(self) -> str:
        return str(self)


OUTCOMES = tuple(Outcome)


class EventData(Mapping[str, Any]):
    """What an event carries: its keywords, as a mapping, and its `object` or `value`."""

    __slots__ = ("_keywords", "_object", "_value")

    def __init__(self, keywords: Mapping[str, Any], value: float = math.nan, object: Any = None):
        self._keywords = keywords
        self._value = value
        self._object = object

    @property
    def value(self) -> float:
        """The chart's `_event.data`: NaN unless the event's data is a number."""
        return self._value

    @property
    def object(self) -> Any:
        """What was given as the event's `data`, or None. A whole number comes back as an `int`."""
        if self._object is not None or math.isnan(self._value):
            return self._object
        return int(self._value) if float(self._value).is_integer() else self._value

    def __getitem__(self, name: str) -> Any:
        return self._keywords[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._keywords)

    def __len__(self) -> int:
        return len(self._keywords)

    def __bool__(self) -> bool:
        return bool(self._keywords) or self._object is not None or not math.isnan(self._value)

    def __repr__(self) -> str:
        data = self.object
        keywords = [f"{name}={value!r}" for name, value in self.items()]
        return f"EventData({', '.join(keywords if data is None else [repr(data), *keywords])})"


NO_DATA = EventData({})


class Change(NamedTuple):
    """What a hook is told. It stays valid after the hook."""

    from_: Name | None
    """The first leaf that the transition leaves; None on starting."""
    to: Name | None
    """The first leaf that it enters; None on stopping."""
    event: Name | None
    """None for polled and immediate transitions and for direct changes."""
    data: EventData = NO_DATA


def is_plain_number(data: object) -> bool:
    """Whether the library's double holds all that there is to it, unlike an IntEnum's member."""
    if type(data) is float:
        return True
    if type(data) is int:
        return abs(data) <= 2**53
    if not isinstance(data, Real) or type(data).__module__ not in ("builtins", "numpy"):
        return False
    return not isinstance(data, Integral) or abs(int(data)) <= 2**53


class Carried(NamedTuple):
    """The Python objects of one event."""

    data: object
    keywords: Mapping[str, object]


def as_data(value: object, symbols: Mapping[str, float]) -> object:
    """The number that stands for one of the symbols; anything else as it is."""
    if isinstance(value, str | Enum):
        return symbols.get(value._name_ if isinstance(value, Enum) else value, value)
    return value


def numbers_among(keywords: Mapping[str, object]) -> dict[str, float]:
    """The keywords that the chart's expressions can read."""
    numbers = {}
    for name, value in keywords.items():
        if isinstance(value, Number) or getattr(value, "shape", None) == ():
            with suppress(TypeError, ValueError, InvalidArgumentError):
                numbers[name] = number(value, name)
    return numbers


def pack(
    value: object, numbers: Mapping[str, float], key: int | None = None
) -> _structs.EventData | None:
    """An event's data for C. `key` stands for a Python object."""
    if value is None and not numbers and key is None:
        return None
    fields: list[tuple[bytes | None, float]] = [
        (encode(name), number(each, f"the keyword {name!r} of an event"))
        for name, each in numbers.items()
    ]
    if value is not None:
        fields.append((None, number(value, "the data of the event")))
    array = array_of(_structs.Field, fields)
    return _structs.EventData(field_count=len(fields), fields=array, object=key)
