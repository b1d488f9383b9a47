"""Guards and actions, given as text or as code."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any

from ._convert import number
from ._events import Change
from ._results import Measured

_NOT_PLAIN = (
    inspect.CO_VARARGS | inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
)

Callback = Callable[[Change], object] | Callable[[], object]
"""Gets the `Change` if it has a parameter without a default."""

Action = str | Callback
"""Statements such as "ammo -= 1; shoot()", or a callable. Only statements can run in a crowd."""


class Condition:
    """A guard that combines with others by `&`, `|` and `~`.

    It is an expression such as "distance < 10", or a callable. Only expressions can run in a crowd.
    """

    __slots__ = ("_parts",)
    _parts: tuple[str | Callback, ...]

    def __init__(self, guard: Guard) -> None:
        self._parts = guard._parts if isinstance(guard, Condition) else (guard,)

    def __and__(self, other: Guard) -> Condition:
        return self._join("&&", other)

    def __or__(self, other: Guard) -> Condition:
        return self._join("||", other)

    def __rand__(self, other: Guard) -> Condition:
        return Condition(other) & self

    def __ror__(self, other: Guard) -> Condition:
        return Condition(other) | self

    def __invert__(self) -> Condition:
        return _from_parts("!(", *self._parts, ")")

    def __bool__(self) -> bool:
        raise TypeError("conditions combine with &, | and ~, not with and, or and not")

    def __repr__(self) -> str:
        return f"Condition({self._spell(lambda call: name_of(call) + '()')!r})"

    def _join(self, operator: str, other: Guard) -> Condition:
        return _from_parts("(", *self._parts, f") {operator} (", *Condition(other)._parts, ")")

    def _spell(self, spell_call: Callable[[Callback], str]) -> str:
        return "".join(part if isinstance(part, str) else spell_call(part) for part in self._parts)


Guard = str | Callback | Condition


Number = float | str | Callable[[Change], float] | Callable[[], float]
"""A score or a delay: a number, an expression, or a callable. Only a machine can call one."""


class Measuring:
    """A guard whose value is the number that a callable returns."""

    def __init__(self, call: Callable[..., object]) -> None:
        self.__name__ = name_of(call)
        self._given, self._takes_argument = given_callable(with_one_argument(call))

    def __call__(self, change: Change) -> Measured:
        call: Any = self._given
        result = call(change) if self._takes_argument else call()
        return Measured(number(result, f"the result of {self.__name__}"))


def as_expression(given: Number | None, name: str) -> Guard | None:
    if given is None or isinstance(given, str):
        return given
    return Measuring(given) if callable(given) else repr(number(given, name))


def _from_parts(*parts: str | Callback) -> Condition:
    condition = Condition("")
    condition._parts = parts
    return condition


def name_of(call: object) -> str:
    """A word for the callable that an expression can contain."""
    name = getattr(call, "__name__", "")
    return name if name.isascii() and name.isidentifier() else "callable"


def check_runs_when_called(call: object) -> None:
    if not callable(call):
        raise TypeError(f"a hook must be callable, not {type(call).__name__}")
    kinds = inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction
    if any(is_kind(each) for is_kind in kinds for each in (call, type(call).__call__)):
        raise TypeError(
            f"{name_of(call)} would never run: a hook cannot be async or a generator."
            " Give async work to while_active"
        )


def with_one_argument(call: Callable[..., object]) -> Callable[[Any], object]:
    """Lets a hook leave out its parameter, and refuses one that could never be called."""
    if (count := _parameter_count(call)) in (0, 1):
        return with_arguments(call, takes_argument=count == 1)
    check_runs_when_called(call)
    return with_arguments(call, needs_argument(call))


def as_action(call: Callable[..., object]) -> Callable[[Any], object]:
    """The same for an action with a name, to which the chart may pass several arguments."""
    if (count := _parameter_count(call)) is not None:
        return with_arguments(call, takes_argument=count > 0)
    check_runs_when_called(call)
    return with_arguments(call, needs_argument(call, may_take_more=True))


def needs_argument(call: Callable[..., object], *, may_take_more: bool = False) -> bool:
    try:
        signature = inspect.signature(call)
    except ValueError:  # Some built-in functions have none.
        return True
    parameters = signature.parameters.values()
    if all(p.default is not p.empty or p.kind is p.VAR_KEYWORD for p in parameters):
        return False
    try:
        (signature.bind_partial if may_take_more else signature.bind)(None)
    except TypeError:
        raise TypeError(f"a hook takes one argument or none: {name_of(call)}{signature}") from None
    return True


def with_arguments(call: Callable[..., object], takes_argument: bool) -> Callable[[Any], object]:
    """`with_one_argument`, where the answer is known."""
    return call if takes_argument else MethodType(_call_without_argument, call)


def given_callable(adapted: object) -> tuple[object, bool]:
    """The arguments from which `with_arguments` made this."""
    if isinstance(adapted, MethodType) and adapted.__func__ is _call_without_argument:
        return adapted.__self__, False
    return adapted, True


def _parameter_count(call: object) -> int | None:
    """Only for a plain function or method, which `inspect` takes many times as long to read."""
    function, bound = (call.__func__, 1) if type(call) is MethodType else (call, 0)
    # A decorator may have left another signature among the attributes.
    if type(function) is not FunctionType or function.__defaults__ or vars(function):
        return None
    code = function.__code__
    is_plain = not (code.co_flags & _NOT_PLAIN or code.co_kwonlyargcount)
    return code.co_argcount - bound if is_plain else None


def _call_without_argument(call: Callable[[], object], _: object) -> object:
    return call()
