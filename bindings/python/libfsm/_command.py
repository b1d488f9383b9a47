"""The `fsm` command, which the wheel holds beside the library."""

import os
import sys

from ._library import LIBRARY_PATH


def command_path() -> str:
    """Beside the library, or in `bin` beside its folder, as in a build or an installation."""
    name = "fsm.exe" if sys.platform == "win32" else "fsm"
    folder = os.path.dirname(os.path.abspath(LIBRARY_PATH))
    paths = os.path.join(folder, name), os.path.join(os.path.dirname(folder), "bin", name)
    return next(filter(os.path.isfile, paths), paths[0])


def main() -> int:
    """What pip installs as `fsm`."""
    import signal
    import subprocess

    command = [command_path(), *sys.argv[1:]]
    try:
        if sys.platform == "win32":
            signal.signal(signal.SIGINT, lambda *_: None)  # The command gets Ctrl-C too.
            return subprocess.call(command)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(command[0], command)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
