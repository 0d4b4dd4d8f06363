"""Each function gives what its command prints."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import stiction

BATH = {
    "model": {
        "type": "mechanical",
        "coordinates": ["q"],
        "potential": "1.5*q^2",
        "temperature": 0.7,
        "damping": 2,
    },
    "time": {"end": 20, "steps": 800, "burn_in": 8},
    "paths": 200,
}
SHAKING = {
    "model": {
        "inputs": {"ground": {"filter": "kanai-tajimi", "S0": 0.01, "omega": 15, "zeta": 0.6}},
        "equations": ["dx = ground*dt"],
    },
    "time": {"end": 2, "steps": 800},
    "paths": 64,
}


def timeless(result):
    return {key: value for key, value in result.items() if key != "execution"}


def saved(study):
    Path("study.json").write_text(json.dumps(study))
    return "study.json"


def saved_table(**columns):
    table = np.column_stack(list(columns.values()))
    np.savetxt("table.csv", table, delimiter=",", header=",".join(columns), comments="")
    return "table.csv"


def test_every_command_is_a_function():
    program = Path(sys.executable).parent / "stiction"
    usage = subprocess.run([program, "--help"], capture_output=True, text=True, check=True).stdout
    commands = re.findall(r"^  ([a-z]+) ", usage, re.MULTILINE)
    assert len(commands) >= 12
    assert [name for name in commands if not getattr(stiction, name).__doc__] == []


@pytest.mark.parametrize(
    ("command", "other", "keys", "words"),
    [
        ("run", None, {"paths": 1e3, "seed": 4}, "--paths 1000 --seed 4"),
        ("run", None, {"set": {"k": 0.3}, "audit": False}, "--set k=0.3 --no-audit"),
        ("converge", None, {"paths": 256}, "--paths 256"),
        ("estimate", None, {"tolerance": 0.01}, "--tolerance 0.01"),
        (
            "rare",
            None,
            {"target": "x>0.5", "score": "x", "relative_error": 0.3, "set": {"bridge": True}},
            "--set bridge=true --set rare.target=x>0.5 --set rare.score=x --relative-error 0.3",
        ),
        ("temperature", BATH, {}, ""),
        ("spectrum", SHAKING, {"periods": [0.5, 1.25]}, "--periods 0.5,1.25"),
        ("check", None, {"set": {"k": 0.3}}, "--set k=0.3"),
    ],
)
def test_a_study_gives_the_same_json(study, command_line, command, other, keys, words):
    file = saved(other or study)
    expected = timeless(command_line(command, file, *words.split()))
    assert timeless(getattr(stiction, command)(file, **keys).to_dict()) == expected
    if "results" in expected:
        from_dict = getattr(stiction, command)(other or study, **keys).to_dict()
        assert from_dict["results"] == expected["results"]


def test_shards_merge_to_the_same_json(study, command_line):
    study["paths"] = 1e5
    files = [f"{index}.json" for index in range(2)]
    for index, file in enumerate(files):
        stiction.run(study, shard=(index, 2)).save(file)
    merged = stiction.merge(files).to_dict()
    assert timeless(merged) == timeless(command_line("merge", *files))
    assert merged["results"] == stiction.run(study).to_dict()["results"]


def test_reports_give_the_same_json(study, command_line):
    assert stiction.devices().to_dict() == command_line("devices")
    assert stiction.examples().to_dict() == command_line("example")
    file = saved(study)
    stiction.compile(file)
    ours, theirs = stiction.compile(file).to_dict(), command_line("compile", file)
    assert ours.keys() == theirs.keys()
    assert all(ours[key] == theirs[key] for key in ours if "seconds" not in key)


def test_a_record_gives_one_spectrum_from_a_file_and_from_arrays(command_line):
    t = np.arange(400) / 128
    values = np.sin(9 * t) * np.exp(-t)
    file = saved_table(t=t, a=values)
    expected = command_line("spectrum", file, "--periods", "0.3,0.7", "--damping", "0.02")
    keys = {"periods": np.array([0.3, 0.7]), "damping": 0.02}
    assert timeless(stiction.spectrum(file, **keys).to_dict()) == timeless(expected)
    for record in ({"t": t, "values": values}, {"dt": 1 / 128, "values": values}):
        assert stiction.spectrum(record, **keys).to_dict()["results"] == expected["results"]


def test_a_loop_gives_one_model_from_a_file_and_from_arrays(command_line):
    x = 0.8 * np.sin(np.linspace(0, 6 * np.pi, 1200))
    stretch = [0.0]
    for change in np.diff(x):
        stretch.append(np.clip(stretch[-1] + change, -0.25, 0.25))
    force = 3 * x + 7 * np.array(stretch)
    file = saved_table(x=x, force=force)
    expected = command_line("identify", file, "--x", "x", "--force", "force")
    assert timeless(stiction.identify(file, x="x", force="force").to_dict()) == timeless(expected)
    assert stiction.identify(x=x, force=force).to_dict()["results"] == expected["results"]


def test_numpy_serves_for_numbers_and_lists(study):
    plain = stiction.run(study | {"sweep": {"k": [0.5, 1.0, 1.5]}}, audit=False, seed=3)
    study["model"]["initial"]["x"] = np.float32(2)
    study["time"]["steps"] = np.int64(192)
    study["sweep"] = {"k": np.linspace(0.5, 1.5, 3)}
    ours = stiction.run(study, audit=False, seed=np.uint8(3), threads=np.int32(2))
    assert ours.to_dict()["results"] == plain.to_dict()["results"]


@pytest.mark.parametrize("value", [np.nan, np.array([1, np.inf]), 1j, {1}, np.ma.masked_all(2)])
def test_what_json_cannot_hold_is_refused_by_its_key(study, value):
    with pytest.raises(stiction.InputError, match=r"^sweep\.k"):
        stiction.run(study | {"sweep": {"k": value}})


def test_a_series_with_names_is_read_by_name(study):
    model = study["model"] | {"parameters": pd.Series({"sigma": 0.4, "k": 0.7})}
    assert stiction.Study(study | {"model": model}).to_dict() == stiction.Study(study).to_dict()
    with pytest.raises(stiction.InputError, match="labels"):
        stiction.Study({"model": {"mass": pd.DataFrame(np.eye(2), index=["q", "p"])}})


def test_spectra_of_records_take_the_command_lines_options(tmp_path):
    values = np.sin(0.3 * np.arange(200))
    np.savetxt(tmp_path / "a.txt", values)
    own = {"dt": 0.02, "values": values}
    of_file = stiction.spectrum(tmp_path / "a.txt", dt=0.02, periods=[0.5, 1], ductility=[2, 4])
    of_array = stiction.spectrum(own, periods=[0.5, 1], ductility=[2, 4])
    assert of_file["yield_acceleration"].shape == (2, 2)
    np.testing.assert_array_equal(of_file["yield_acceleration"], of_array["yield_acceleration"])
    rotated = stiction.spectrum(own, own, periods=[0.5, 1], rotd=100, between_samples=True)
    np.testing.assert_allclose(
        rotated["pseudo_acceleration"][0], np.sqrt(2) * of_array["pseudo_acceleration"][0]
    )
    with pytest.raises(stiction.InputError, match="dt"):
        stiction.spectrum(tmp_path / "a.txt")


def test_a_fragility_is_a_list_and_a_table():
    study = {
        "model": {
            "parameters": {"im": 1, "capacity": "2*lognormal(0, 0.3)"},
            "equations": ["dx = im*dt"],
        },
        "time": {"end": 1, "steps": 1},
        "sweep": {"im": [1, 2, 3]},
        "observe": {"fails": "x > capacity"},
        "fragility": {"observable": "fails", "intensity": "im"},
    }
    result = stiction.run(study, audit=False)
    (fit,) = result.fragility
    assert abs(fit["median"] - 2) < 4 * fit["median_stderr"]
    assert result.to_pandas("fragility")["dispersion"][0] == pytest.approx(fit["dispersion"])
