"""The C functions through which the library calls Python. All machines share them.

ctypes would print an exception and hand C a meaningless result. So each function catches all,
leaves it with the machine's `Host`, and reports failure.
"""

import dis
from collections.abc import Callable, Iterator
from ctypes import c_void_p, cast, string_at
from typing import Any

from . import _structs
from ._condition import given_callable
from ._errors import Diagnostic
from ._host import Host
from ._library import decode
from ._results import check_has_run, truth


class Hook:
    """The `user` of a callback. It must live for as long as the library can call it."""

    __slots__ = ("bare", "call", "host")

    def __init__(self, host: Host, call: Any) -> None:
        self.host = host
        self.point_to(call)

    def point_to(self, call: Any) -> None:
        given, takes_argument = given_callable(call)
        self.call = call
        """A callable of one argument, or a `State`."""
        self.bare: Any = None if takes_argument else given
        """What `call` only drops its argument for, if that is all that it does."""


class Loading(list[object]):
    """The `user` while a chart is made: a list for its errors, and the way to its parts."""

    def __init__(self, read: Callable[[str], bytes | None] | None) -> None:
        self.read = read
        self.file: bytes | None = None
        """The last one, which the library has yet to copy."""


def _resumptions(function: Any) -> list[dis.Instruction]:
    return [each for each in dis.get_instructions(function) if each.opname == "RESUME"]


def _delegating() -> Iterator[None]:
    yield from ()


def _callback(prototype: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Makes a C function of one whose body is a `try` statement.

    Python handles signals on entering a function, before its `try`, which is just where a Ctrl-C
    that came during native code would be lost. It does not on resuming after a `yield from`. So the
    function begins with the instruction that this interpreter's compiler emits there, and the
    KeyboardInterrupt arises inside the `try`. test_interrupts.py checks that on any version.
    """

    def decorate(function: Any) -> Any:
        match _resumptions(function), _resumptions(_delegating):
            case [entry], [_, after_yield_from]:
                patched = bytearray(function.__code__.co_code)
                patched[entry.offset + 1] = after_yield_from.arg or 0
                function.__code__ = function.__code__.replace(co_code=bytes(patched))
        return prototype(function)

    return decorate


@_callback(_structs.LogHook)
def collect_line(found: list[object], text: bytes) -> int:
    try:
        found.append(decode(text))
    except BaseException as error:
        found.append(error)
    return 0


@_callback(_structs.ErrorHook)
def collect_error(found: list[object], diagnostic: Any) -> int:
    try:
        found.append(to_diagnostic(diagnostic.contents))
    except BaseException as error:
        found.append(error)
    return 0


@_callback(_structs.Resolver)
def resolve(loading: Any, path: bytes, file: Any) -> int:
    try:
        loading.file = found = loading.read(decode(path))
        if found is None:
            return 0
        file[0] = _structs.File(cast(found, c_void_p), len(found))
    except BaseException as error:
        loading.append(error)
        return -1
    return 1


def collected(found: list[Any]) -> tuple[Any, ...]:
    """What those gathered, unless one of them raised an exception."""
    for each in found:
        if isinstance(each, BaseException):
            raise each
    return tuple(found)


def to_diagnostic(found: _structs.Diagnostic) -> Diagnostic:
    return Diagnostic(decode(found.file), found.line, decode(found.message))


@_callback(_structs.ChangeHook)
def notify(hook: Hook, from_: int, to: int, event: int) -> int:
    try:
        if (bare := hook.bare) is not None:
            result = bare()
        else:
            host, call = hook.host, hook.call
            result = call(host.changes.get((from_, to, event)) or host.describe(from_, to, event))
        if result is not None:
            check_has_run(result)
    except BaseException as error:
        return hook.host.fail(error)
    return 0


@_callback(_structs.ChangeHook)
def act(hook: Hook, from_: int, to: int, event: int) -> int:
    try:
        if (bare := hook.bare) is not None:
            result = bare()
        else:
            host, call = hook.host, hook.call
            if host.has_args and (args := host.read_args()):
                result = call(*args)
            else:
                key = from_, to, event
                result = call(host.changes.get(key) or host.describe(*key))
        if result is not None:
            check_has_run(result)
    except BaseException as error:
        return hook.host.fail(error)
    return 0


@_callback(_structs.ChangeHook)
def receive(hook: Hook, from_: int, to: int, event: int) -> int:
    try:
        if (result := hook.call(hook.host.describe_sent(from_, to, event))) is not None:
            check_has_run(result)
    except BaseException as error:
        return hook.host.fail(error)
    return 0


@_callback(_structs.ChangeHook)
def test(hook: Hook, from_: int, to: int, event: int) -> int:
    host = hook.host
    try:
        if (bare := hook.bare) is not None:
            answer = bare()
        else:
            call = hook.call
            answer = call(host.changes.get((from_, to, event)) or host.describe(from_, to, event))
        return 0 if answer is False else 1 if answer is True else host.take_answer(answer)
    except BaseException as error:
        return host.fail(error)


@_callback(_structs.UpdateHook)
def update(hook: Hook, dt: float) -> int:
    try:
        if (result := hook.call(dt)) is not None:
            check_has_run(result)
    except BaseException as error:
        return hook.host.fail(error)
    return 0


@_callback(_structs.LogHook)
def log(hook: Hook, text: bytes) -> int:
    try:
        if (result := hook.call(decode(text))) is not None:
            check_has_run(result)
    except BaseException as error:
        return hook.host.fail(error)
    return 0


@_callback(_structs.ChangeHook)
def _enter_state(hook: Hook, from_: int, to: int, event: int) -> int:
    host = hook.host
    try:
        change = host.changes.get((from_, to, event)) or host.describe(from_, to, event)
        if (result := hook.call.on_enter(change)) is not None:
            check_has_run(result)
    except BaseException as error:
        return host.fail(error)
    return 0


@_callback(_structs.ChangeHook)
def _exit_state(hook: Hook, from_: int, to: int, event: int) -> int:
    host = hook.host
    try:
        change = host.changes.get((from_, to, event)) or host.describe(from_, to, event)
        if (result := hook.call.on_exit(change)) is not None:
            check_has_run(result)
    except BaseException as error:
        return host.fail(error)
    return 0


def _state_hook(method: str) -> Any:
    """For the hooks that run too seldom to be worth a function each."""

    @_callback(_structs.ChangeHook)
    def call(hook: Hook, from_: int, to: int, event: int) -> int:
        try:
            check_has_run(getattr(hook.call, method)(hook.host.describe(from_, to, event)))
        except BaseException as error:
            return hook.host.fail(error)
        return 0

    return call


@_callback(_structs.UpdateHook)
def _update_state(hook: Hook, dt: float) -> int:
    try:
        if (result := hook.call.on_update(dt)) is not None:
            check_has_run(result)
    except BaseException as error:
        return hook.host.fail(error)
    return 0


@_callback(_structs.PlainHook)
def _reason(hook: Hook) -> int:
    try:
        if (result := hook.call.reason()) is not None:
            check_has_run(result)
    except BaseException as error:
        return hook.host.fail(error)
    return 0


@_callback(_structs.PlainHook)
def _can_exit(hook: Hook) -> int:
    try:
        answer = hook.call.can_exit()
        return 0 if answer is False else 1 if answer is True else truth(answer)
    except BaseException as error:
        return hook.host.fail(error)


@_callback(_structs.PlainHook)
def _save_state(hook: Hook) -> int:
    try:
        hook.host.add_to_snapshot(hook.call.save())
    except BaseException as error:
        return hook.host.fail(error)
    return 0


@_callback(_structs.BytesHook)
def _restore_state(hook: Hook, start: int | None, size: int) -> int:
    try:
        if (result := hook.call.restore(string_at(start, size) if start else b"")) is not None:
            check_has_run(result)
    except BaseException as error:
        return hook.host.fail(error)
    return 0


OF_STATE = {
    "on_enter": _enter_state,
    "on_update": _update_state,
    "reason": _reason,
    "can_exit": _can_exit,
    "on_exit": _exit_state,
    "on_suspend": _state_hook("on_suspend"),
    "on_resume": _state_hook("on_resume"),
    "save": _save_state,
    "restore": _restore_state,
}
