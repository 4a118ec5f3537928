"""The oldest libraries that pyproject.toml allows."""

import json
import os
import subprocess
import sys
import tomllib
import venv

import pytest

from tests.support.data import REPOSITORY

IMPORT_EVERYTHING = """
import importlib, json, pkgutil, verblattice
LEFT_OUT = "__main__", "idioms.encoder"  # That one needs its extra.
names = [one.name for one in pkgutil.walk_packages(verblattice.__path__, "verblattice.")]
print(json.dumps([importlib.import_module(n).__name__ for n in names if not n.endswith(LEFT_OUT)]))
"""


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("CI"), reason="it downloads packages, so it needs CI=true")
@pytest.mark.skipif(sys.version_info >= (3, 12), reason="old libraries go with the oldest Python")
def test_every_module_imports_with_the_oldest_libraries(tmp_path):
    wanted = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["dependencies"]
    oldest = [one.partition(",")[0].replace(">=", "==") for one in wanted]
    assert all("==" in one for one in oldest)
    venv.create(tmp_path)
    python = tmp_path / "bin" / "python"
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet"]
    subprocess.run([*install, "--no-compile", *oldest], check=True)
    done = subprocess.run(
        [python, "-c", IMPORT_EVERYTHING], cwd=REPOSITORY, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "verblattice.daemon.probes" in json.loads(done.stdout)
