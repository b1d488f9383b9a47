"""Each example prints what the .expected file beside it has."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[3] / "examples/python"


@pytest.mark.parametrize(
    "example", sorted({file.stem for file in FOLDER.glob("*.py")} - {"cluster"})
)
def test_example(example, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [example, "--size", "2000"])
    runpy.run_path(str(FOLDER / f"{example}.py"), run_name="__main__")
    assert capsys.readouterr().out == (FOLDER / f"{example}.expected").read_text()
    if plot := {"hatchery": "chicks", "epidemic": "epidemic", "fishing": "fishing"}.get(example):
        assert (tmp_path / f"{plot}.png").read_bytes().startswith(b"\x89PNG")
    if example == "debugging":
        assert "Attack" in (tmp_path / "guard.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("example", ["boss", "kinds", "menus"])
def test_every_language_prints_the_same(example):
    outputs = [f"cpp/{example}", f"python/{example}", f"csharp/{example.title()}"]
    assert len({(FOLDER.parent / f"{name}.expected").read_text() for name in outputs}) == 1


def test_a_million_chicks_on_a_cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    command = [sys.executable, FOLDER / "cluster.py"]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=300)
    assert output.stdout == (FOLDER / "cluster.expected").read_text()
