"""Charts: checked, read-only and shared."""

import os
import re
from ctypes import c_uint64
from typing import Any, Self

from . import _structs
from ._callbacks import collect_error, collected, to_diagnostic
from ._catalog import Catalog, ShownIds
from ._convert import encode, unsigned
from ._drawing import Drawing
from ._errors import ChartError, Diagnostic, InvalidArgumentError
from ._library import Function, checked_text, last_error, native, read_list

# Text has been decoded already, whatever encoding it declares.
_DECLARED_ENCODING = re.compile(r"""^(\ufeff?\s*<\?xml[^>]*encoding\s*=\s*["'])[\w.-]+""")


def _may_send(scxml: bytes) -> bool:
    """Without a <send>, hooks need not ask for data that Python did not give. In any encoding."""
    return b"send" in scxml.replace(b"\0", b"")


class Chart(Drawing):
    """States and transitions, compiled once for any number of machines, crowds and threads.

    Make one with `Chart.load`, `Chart.parse` or `Machine.chart`. Machines and crowds go on working
    after their chart is closed.
    """

    _destroy = native.fsm_chart_destroy

    def __init__(self) -> None:
        raise TypeError("a Chart comes from Chart.load, Chart.parse or Machine.chart")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read an SCXML file. A `ChartError` lists all that is wrong with it."""
        encoded = os.fsencode(path)
        if b"\0" in encoded:
            raise InvalidArgumentError(f"{path!r} contains a null character")
        chart = cls._make(native.fsm_chart_load, encoded, may_send=True)
        if os.path.isfile(encoded):  # A pipe cannot be read again.
            with open(encoded, "rb") as file:
                chart._may_send = _may_send(file.read())
        return chart

    @classmethod
    def parse(cls, scxml: str | bytes, file: str = "<string>") -> Self:
        """Read SCXML from text or from a file's bytes. `file` stands for it in messages."""
        if isinstance(scxml, str):
            scxml = _DECLARED_ENCODING.sub(r"\1UTF-8", scxml).encode()
        data = bytes(memoryview(scxml))
        length = unsigned(len(data), 31, "the length of a chart")
        return cls._make(
            native.fsm_chart_parse, data, length, encode(file), may_send=_may_send(data)
        )

    @property
    def name(self) -> str:
        """The `name` attribute of the file, or ""."""
        with self._lock:
            return checked_text(native.fsm_chart_name(self._handle))

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """What is legal but probably a mistake."""
        with self._lock:
            found = read_list(_structs.Diagnostic, native.fsm_chart_warnings, self._handle)
            return tuple(map(to_diagnostic, found))

    def check(self) -> tuple[str, ...]:
        """Look for unreachable states, shadowed transitions and the like: a line for each."""
        return tuple(self._read_text(native.fsm_chart_check).split("\n")[:-1])

    def to_scxml(self) -> str:
        """A chart file with the same names and behaviour. A callable is a `name()` to be bound."""
        return self._read_text(native.fsm_chart_to_scxml)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._unpickle, (self.to_scxml(), self._shown_ids or self._own_ids())

    def __copy__(self) -> Self:
        return self._of(self)

    def __deepcopy__(self, memo: object) -> Self:
        return self._of(self)

    def __repr__(self) -> str:
        if self._is_closed:
            return "<Chart, closed>"
        name = f" {self.name!r}" if self.name else ""
        transitions = len(self._ids(native.fsm_transitions))
        return f"<Chart{name}: {len(self.states)} states, {transitions} transitions>"

    @classmethod
    def _of(cls, source: Catalog) -> Self:
        with source._lock:
            chart = cls._make(native.fsm_get_chart, source._handle, may_send=source._may_send)
        chart._shown_ids = source._shown_ids
        return chart

    @classmethod
    def _unpickle(cls, scxml: str, shown_ids: ShownIds) -> Self:
        chart = cls.parse(scxml, "<to_scxml()>")
        chart._shown_ids = shown_ids
        return chart

    @classmethod
    def _make(cls, function: Function, *arguments: object, may_send: bool) -> Self:
        errors: list[object] = []
        handle = c_uint64()
        options = _structs.ChartOptions(on_error=collect_error, user=errors)
        if function(*arguments, options, handle) < 0:
            error = last_error()
            if isinstance(error, ChartError):
                error.diagnostics = collected(errors)
            raise error
        chart = cls.__new__(cls)
        Catalog.__init__(chart, handle.value, may_send=may_send, shown_ids=None)
        return chart


def handle_of(chart: Chart) -> int:
    if not isinstance(chart, Chart):
        raise TypeError(
            f"expected a Chart, as from Chart.load or Machine.chart, not {type(chart).__name__}"
        )
    return chart._handle
