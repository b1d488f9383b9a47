import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def pytest_addoption(parser):
    parser.addoption("--wheel", help="the wheel to be shipped, for test_install.py to try")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture
def sentry():
    import libfsm

    return libfsm.Chart.load(ROOT / "examples/charts/sentry.scxml")


@pytest.fixture
def scxml():
    """Parses the inside of an <scxml> element."""
    import libfsm

    opening = '<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:fsm="urn:libfsm" version="1.0">'
    return lambda body: libfsm.Chart.parse(f"{opening}{body}</scxml>", "test.scxml")


@pytest.fixture
def toggle():
    import libfsm

    return libfsm.Machine(states=["A", "B"], transitions=[("A", "go", "B"), ("B", "go", "A")])


@pytest.fixture
def run_python():
    """Runs code in an interpreter of its own, which must end well and print no error."""

    def run(code):
        command = [sys.executable, "-X", "dev", "-c", textwrap.dedent(code)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run
