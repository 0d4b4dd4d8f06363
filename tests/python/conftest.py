"""The tests run the installed wheel, each in a folder of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

os.environ["MPLBACKEND"] = "Agg"
os.environ.setdefault("STICTION_CACHE", str(Path(sys.prefix) / "kernels"))


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def study():
    """The Ornstein-Uhlenbeck process. Its mean is 2 exp(-k t)."""
    return {
        "model": {
            "parameters": {"k": 0.7, "sigma": 0.4},
            "equations": ["dx = -k*x*dt + sigma*dW"],
            "initial": {"x": 2},
        },
        "time": {"end": 1.5, "steps": 192, "outputs": 6},
        "paths": 2000,
        "observe": {"x": "x", "square": "x^2"},
    }


@pytest.fixture
def command_line():
    """Runs the wheel's command, and gives what --json prints."""

    def run(*words):
        program = Path(sys.executable).parent / "stiction"
        done = subprocess.run([program, *words, "--json"], stdout=subprocess.PIPE, check=True)
        return json.loads(done.stdout)

    return run
