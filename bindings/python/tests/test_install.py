"""The package as users get it, in a new environment away from the checkout."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest


def run(*command, cwd, **variables):
    environment = {k: v for k, v in os.environ.items() if k not in ("LIBFSM_LIBRARY", "PYTHONPATH")}
    result = subprocess.run(
        command, cwd=cwd, env=environment | variables, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def tool(tmp_path):
    """Runs a module of this interpreter. Builds in its temporary folders share ccache's results."""
    cached = {"TMPDIR": str(tmp_path), "CCACHE_BASEDIR": str(tmp_path), "CCACHE_NOHASHDIR": "1"}
    if shutil.which("ccache"):
        cached["CMAKE_CXX_COMPILER_LAUNCHER"] = "ccache"
    return lambda *words, **more: run(sys.executable, "-m", *words, cwd=tmp_path, **cached, **more)


@pytest.fixture
def install_and_try(tool, root, tmp_path):
    def check(requirement):
        """Returns the folder of the installed package."""
        venv.create(tmp_path / "venv", symlinks=True)
        python = tmp_path / "venv/bin/python"
        where = "import sysconfig; print(sysconfig.get_path('platlib'), end='')"
        packages = run(python, "-c", where, cwd=tmp_path)
        offline = "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"
        tool("pip", "install", *offline, "--target", packages, requirement)
        example = shutil.copy(root / "examples/python/quickstart.py", tmp_path)
        expected = (root / "examples/python/quickstart.expected").read_text()
        assert run(python, example, cwd=tmp_path) == expected
        chart = shutil.copy(root / "examples/charts/sentry.scxml", tmp_path)
        drawn = run(python, Path(packages, "bin/fsm"), "draw", chart, cwd=tmp_path)
        assert drawn.startswith("stateDiagram")
        return Path(packages, "libfsm")

    return check


def only_wheel(folder):
    (wheel,) = folder.glob("*.whl")
    assert "-py3-none-" in wheel.name
    assert not wheel.name.endswith("-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert "libfsm/py.typed" in archive.namelist()
    return wheel


def test_wheel_with_a_prebuilt_library(tool, install_and_try, root, tmp_path):
    options = "--wheel", "--no-isolation", f"-Cbuild-dir={tmp_path / 'build'}", "-o", tmp_path
    library = os.environ["LIBFSM_LIBRARY"]
    command = str(Path(library).parent.parent / "bin/fsm")
    tool("build", *options, root, LIBFSM_PREBUILT=library, LIBFSM_PREBUILT_COMMAND=command)
    install_and_try(only_wheel(tmp_path))


@pytest.mark.shipped
def test_shipped_wheel(install_and_try, request):
    package = install_and_try(request.config.getoption("--wheel"))
    assert "pugixml" in (package / "THIRD-PARTY-NOTICES.txt").read_text()


@pytest.mark.from_source
def test_wheel_from_the_sdist(tool, install_and_try, root, tmp_path):
    made = tmp_path / "dist"
    tool("build", "--no-isolation", "-o", made, root)
    package = install_and_try(only_wheel(made))
    if sys.platform == "linux":
        for line in run("ldd", package / "libfsm.so", cwd=tmp_path).splitlines():
            assert str(package) in line or not any(x in line for x in ("fmt", "hwy", "pugixml"))


@pytest.mark.from_source
def test_installing_from_git(install_and_try, root):
    if not (root / ".git").exists():
        pytest.skip("this is no git checkout")
    install_and_try(f"git+{root.as_uri()}")
