"""Each example prints what the .expected file beside it has."""

import runpy
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[3] / "examples/python"


@pytest.mark.parametrize("example", sorted(file.stem for file in FOLDER.glob("*.py")))
def test_example(example, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [example, "--size", "2000"])
    runpy.run_path(str(FOLDER / f"{example}.py"), run_name="__main__")
    assert capsys.readouterr().out == (FOLDER / f"{example}.expected").read_text()
    if example == "hatchery":
        assert (tmp_path / "chicks.png").read_bytes().startswith(b"\x89PNG")
