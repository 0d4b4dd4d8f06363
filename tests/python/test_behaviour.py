"""Errors, warnings, signals, threads and processes."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import stiction

ENDLESS = {"paths": 1e11, "audit": False}


def test_bad_input_is_a_value_error_with_its_place(study):
    with pytest.raises(ValueError, match='"kk"') as caught:
        stiction.run(study, set={"model.equations.0": "dx = -kk*x*dt"})
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, stiction.InputError)
    assert (error.key, error.column) == ("model.equations[0]", 7)


@pytest.mark.parametrize(
    "keys", [{"threads": 0}, {"backend": "gpu"}, {"max_time": -1}, {"shard": 2}, {"paths": 0.5}]
)
def test_a_bad_option_is_named(study, keys):
    with pytest.raises(stiction.InputError, match=next(iter(keys))):
        stiction.run(study, **keys)


def test_a_parameter_given_as_an_option_is_not_ignored(study):
    with pytest.raises(TypeError, match="set="):
        stiction.run(study, k=2)


def test_a_warning_comes_from_the_callers_line(study):
    with pytest.warns(stiction.StictionWarning, match="biased") as caught:
        result = stiction.run(study, set={"time.steps": 6})
    assert (caught[0].filename, caught[0].message.code) == (__file__, "biased")
    assert [str(own.message) for own in caught] == [str(own) for own in result.warnings]
    assert not result.is_sound


def test_ctrl_c_ends_a_run_and_its_threads(study):
    # A process that was started in the background inherits an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer can fire only if the run has released the interpreter's lock.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        stiction.run(study, max_time=60, **ENDLESS)
    for thread in threading.enumerate():
        if thread.name == "stiction":
            thread.join()
    assert stiction.run(study)["paths"] == 2000


def test_a_stopped_run_resumes_to_the_same_result(study):
    keys = {"paths": 2e6, "audit": False}
    expected = stiction.run(study, **keys).to_dict()["results"]
    with pytest.raises(stiction.Stopped):
        stiction.run(study, checkpoint=Path("work"), max_time=1e-3, **keys)
    assert stiction.run(study, checkpoint="work", **keys).to_dict()["results"] == expected


def test_a_long_run_shows_a_bar(study, capsys, monkeypatch):
    monkeypatch.setattr("stiction._call.SECONDS_BEFORE_BAR", 0)
    for progress in True, False:
        with pytest.raises(stiction.Stopped):
            stiction.run(study, max_time=0.5, progress=progress, **ENDLESS)
        assert ("%|" in capsys.readouterr().err) == progress


@pytest.mark.parametrize("method", ["threads", "fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_workers_give_the_same_results(study, method):
    studies = [stiction.Study(study).set({"k": k}) for k in (0.2, 0.4, 0.6, 0.8)]
    expected = [stiction.run(own).to_dict()["results"] for own in studies]
    with (
        ThreadPoolExecutor(4)
        if method == "threads"
        else ProcessPoolExecutor(2, multiprocessing.get_context(method))
    ) as pool:
        assert [own.to_dict()["results"] for own in pool.map(stiction.run, studies)] == expected


def test_importing_needs_only_numpy():
    script = "import stiction, sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "numpy" in loaded.split()
    assert not {"matplotlib", "pandas", "tqdm", "xarray"} & set(loaded.split())
