"""The tutorial's pictures are those of its example. Running this file draws them again.

Graphviz's output differs between its versions, so each picture ends with a checksum of its DOT.
"""

import contextlib
import hashlib
import runpy
import tempfile
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).resolve().parents[3]


def scenes():
    """Yields each picture's name, what it shows, and the options of `draw`."""
    steps = SimpleNamespace(**runpy.run_path(str(ROOT / "examples/python/tutorial.py")))
    guard = steps.two_states()
    yield "two-states", guard, {}
    steps.senses(guard)
    yield "senses", guard, {}
    yield "nested", steps.nested(), {}
    guard = steps.parallel()
    yield "parallel", guard, {}
    steps.fight(guard)
    yield "fight", guard, {}
    steps.save(guard)
    yield "restored", guard, {"depth": 1}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        steps.debug(guard)
    yield "stuck", guard, {"inside": "Combat"}
    yield "crowd", steps.crowd(guard.chart()), {}


def picture(name):
    return ROOT / f"docs/images/tutorial/{name}.svg"


def stamp(subject, options):
    digest = hashlib.sha256(subject.draw("dot", **options).encode()).hexdigest()
    return f"<!-- SHA-256 of the DOT: {digest} -->\n"


def test_the_pictures_are_current():
    stale = [
        name
        for name, subject, options in scenes()
        if not picture(name).read_text(encoding="utf-8").endswith(stamp(subject, options))
    ]
    assert not stale, "run ./dev record pictures"


if __name__ == "__main__":
    for name, subject, options in scenes():
        svg = subject.draw("svg", **options)
        picture(name).write_text(svg + stamp(subject, options), encoding="utf-8")
