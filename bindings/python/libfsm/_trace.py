"""What a machine or an agent did, and the page that replays it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Self

from ._convert import encode, encode_path, unsigned
from ._errors import FileError, InvalidArgumentError
from ._library import native_without_gil, read_text

DEFAULT_RECORDS = 100_000


def record_count(records: int) -> int:
    if records == 0:
        raise InvalidArgumentError("a trace needs room for at least one record")
    return unsigned(records, 31, "records")


@dataclass(frozen=True, repr=False)
class Trace:
    """Recorded events, transitions and variables, with their chart. A notebook shows its page."""

    text: str
    """The contents of a trace file."""

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a file from `save` or from `fsm run --trace`."""
        with _opened(path, "rb") as file:
            data = file.read()
        try:
            return cls(data.decode())
        except UnicodeDecodeError:
            raise InvalidArgumentError(f"{os.fspath(path)} is not a trace: not UTF-8") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file that `fsm view` reads."""
        _write(path, self.text)

    def page(self) -> str:
        """One HTML page that replays the trace offline."""
        return read_text(native_without_gil.fsm_trace_page, encode(self.text), None)

    def dot(self) -> str:
        """The diagram of its chart, as DOT."""
        return read_text(native_without_gil.fsm_trace_dot, encode(self.text))

    def save_page(self, path: str | os.PathLike[str]) -> None:
        """Write `page` to a file."""
        _write(path, self.page())

    def __repr__(self) -> str:
        return f"<Trace of {len(self.text):,} characters>"

    def _repr_html_(self) -> str:
        import html

        # A frame keeps the page's styles and keys apart from the notebook's.
        options = 'sandbox="allow-scripts" style="width: 100%; height: 640px; border: 0"'
        return f'<iframe {options} srcdoc="{html.escape(self.page())}"></iframe>'


@contextmanager
def _opened(path: str | os.PathLike[str], mode: str) -> Iterator[IO[bytes]]:
    try:
        with open(encode_path(path), mode) as file:
            yield file
    except OSError as error:
        raise FileError(error.errno, error.strerror, os.fspath(path)) from None


def _write(path: str | os.PathLike[str], text: str) -> None:
    with _opened(path, "wb") as file:
        file.write(text.encode())
