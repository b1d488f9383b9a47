"""Watching a running machine or agent in the browser."""

import os
from collections.abc import Callable
from typing import ClassVar, Self

from ._command import command_path
from ._errors import FileError


class LiveView:
    """A server on loopback that shows a trace as it grows. See `Machine.view_live`.

    Unless it is closed, it lasts until this program has ended and its page is no longer open.
    """

    path: str
    """The trace's file, which stays."""
    address: str

    _open: ClassVar[set["LiveView"]] = set()

    def __init__(
        self,
        stream: Callable[[str], None],
        path: str | os.PathLike[str] | None,
        open_browser: bool,
    ) -> None:
        # Together these would be a large part of the package's time to import.
        import subprocess
        import tempfile
        import webbrowser

        if path is None:
            descriptor, path = tempfile.mkstemp(".trace", "libfsm-")
            os.close(descriptor)
        self.path = os.path.abspath(path)
        command = [command_path(), "view", "--live", "--no-browser", "--attached", self.path]
        try:
            self._server = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,  # Interrupting the game must leave its trace on show.
            )
        except OSError as error:
            raise FileError(error.errno, error.strerror, command[0]) from None
        try:
            assert self._server.stdout is not None
            self.address = self._server.stdout.readline().decode(errors="replace").strip()
            if not self.address.startswith("http://"):
                raise FileError(f"fsm view did not start: {self.address}")
            stream(self.path)
        except BaseException:
            self.close()
            raise
        self._open.add(self)
        if open_browser:
            webbrowser.open(self.address)

    def close(self) -> None:
        """End the server. Tracing goes on until `stop_trace`."""
        self._open.discard(self)
        with self._server:
            self._server.terminate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<LiveView at {self.address}>"
