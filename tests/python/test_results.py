"""Results and paths as arrays, tables and files."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import stiction

K, SIGMA = np.array([0.3, 0.7, 1.1]), np.array([0.2, 0.5])
SWEEP = {"sweep": {"k": K, "sigma": SIGMA}}


@pytest.fixture
def result(study):
    return stiction.run(study | SWEEP)


def test_arrays_are_shaped_as_the_sweep(result):
    x, t = result["x"], np.linspace(0, 1.5, 7)
    assert x.mean.shape == x.bias.shape == x.verdict.shape == (3, 2)
    assert np.all(abs(x.mean - x.bias - 2 * np.exp(-1.5 * K)[:, None]) < 4 * x.stderr)
    variance = SIGMA**2 * (1 - np.exp(-3 * K[:, None])) / (2 * K[:, None])
    np.testing.assert_allclose(x.variance, variance, rtol=4 * np.sqrt(2 / 2000))
    np.testing.assert_allclose(x.series.mean[:, 0], 2 * np.exp(-np.outer(K, t)), atol=0.02)
    np.testing.assert_array_equal(result["k"] + 10 * result["sigma"], K[:, None] + 10 * SIGMA)


def test_xarray_and_pandas_hold_the_same_numbers(result):
    mean = result["square"].mean[2, 0]
    data = result.to_xarray().sel(k=1.1, sigma=0.2)
    assert data["square.mean"] == data["square.series.mean"].sel(t=1.5) == mean
    table = result.to_pandas().set_index(["k", "sigma", "observable"])
    assert table.loc[(1.1, 0.2, "square"), "mean"] == mean
    assert len(result.to_pandas("series")) == 3 * 2 * 2 * 7


def test_a_result_is_saved_loaded_and_pickled(result):
    result.save("result.json")
    for other in stiction.load("result.json"), pickle.loads(pickle.dumps(result)):
        assert other.to_dict() == result.to_dict()
    assert str(copy.deepcopy(result)) == str(result)
    assert stiction.run("result.json").to_dict()["results"] == result.to_dict()["results"]


@pytest.mark.parametrize(
    "file", sorted((Path(__file__).parents[1] / "package/released").rglob("*.json")), ids=str
)
def test_released_results_open(file):
    result = stiction.load(file)
    assert len(result.to_xarray()) > 0
    assert len(result.to_pandas()) > 0


def test_a_notebook_gets_the_table_as_text(study):
    study["sweep"] = {"k": np.linspace(0.1, 1, 100)}
    study["observe"] = {"<b>": "x"}
    result = stiction.run(study, paths=8, audit=False)
    assert "mean ± stderr" in result._repr_html_()
    assert "&lt;b&gt;" in result._repr_html_()
    assert len(repr(result).splitlines()) <= 60 < len(str(result).splitlines())


def test_a_wrong_name_lists_the_right_ones(result):
    with pytest.raises(KeyError, match="square"):
        result["sqare"]
    with pytest.raises(AttributeError, match="stderr"):
        _ = result["x"].error


def test_paths_are_those_of_the_run(study, result):
    paths = stiction.paths(study | SWEEP, 2000)
    assert paths["x"].dims == ("k", "sigma", "path", "t")
    np.testing.assert_allclose(paths["square"].mean("path"), result["square"].series.mean, 1e-12)
    final = stiction.path_arrays(study | SWEEP, 2000, final=True)
    np.testing.assert_array_equal(final["x"], paths["x"].isel(t=-1))


def test_the_final_values_of_a_million_paths(study):
    x = stiction.paths(study, 1e6, final=True, set={"time.steps": 6})["x"]
    assert x.shape == (10**6,)
    assert abs(x.mean() - 2 * (1 - 0.7 / 4) ** 6) < 4 * x.std() / 1000


def test_xarray_never_takes_a_value_for_a_position(study):
    record = {"dt": 0.01, "values": np.sin(np.arange(300) / 9)}
    spectrum = stiction.spectrum(record, periods=[0.2, 0.5, 1, 2])
    assert spectrum.to_xarray()["displacement"].sel(period=1) == spectrum["displacement"][2]
    ragged = stiction.run(study | {"sweep": {"steps": [3, 6]}}, audit=False).to_xarray()
    assert ragged["x.series.mean"].dims == ("steps", "output")


def test_pandas_keeps_whole_numbers_real(study):
    table = stiction.run(study | {"sweep": {"sigma": [4e9]}}, audit=False).to_pandas()
    assert (table["sigma"] ** 2)[0] == 1.6e19
    assert table["paths"].dtype == np.int64


def test_a_group_of_fields_and_a_report_pickle(study, result):
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(result["x"])).mean, result["x"].mean)
    report = stiction.check(result)
    assert pickle.loads(pickle.dumps(report)).to_dict() == report.to_dict()


def test_paths_mark_and_warn_of_failures_as_a_run_does(study):
    study["observe"] = {"root": "sqrt(x - 0.7)"}
    with pytest.warns(stiction.StictionWarning, match="paths failed") as caught:
        result, paths = stiction.run(study, audit=False), stiction.paths(study, 2000, final=True)
    assert len(caught) == 2
    assert 0 < paths["failed"].sum() == result["failed"]
    assert paths["root"].where(~paths["failed"]).mean() == pytest.approx(result["root"].mean)


def test_paths_of_pooled_records_have_their_own_times_and_the_studys_warnings():
    for name, end in ("long", 8), ("short", 4):
        np.savetxt(f"{name}.csv", [[t, 1] for t in np.linspace(0, end, 65)], delimiter=",")
    model = {"inputs": {"g": {"file": ["long.csv", "short.csv"]}}, "equations": ["dx = g*dt"]}
    study = {"model": model, "time": {"end": "duration(g)", "steps": 4}, "pool": "g"}
    with pytest.warns(stiction.StictionWarning):
        paths = stiction.paths(study, 1)
    np.testing.assert_array_equal(paths["t"], [[0, 2, 4, 6, 8], [0, 1, 2, 3, 4]])
    np.testing.assert_allclose(paths["x"], paths["t"])


def test_curves_and_derived_figures_are_arrays(study):
    study["observe"] |= {
        "c": {"correlation": "x", "lags": np.array([0, 0.5])},
        "p": {"density": ["x", "x^2"], "range": [[0, 3], [0, 8]], "bins": [3, 4]},
    }
    result = stiction.run(study | SWEEP | {"derive": {"spread": "var(x)"}}, audit=False)
    np.testing.assert_array_equal(result["derived"].spread.value, result["x"].variance)
    density = result["p"].curve.mean
    assert density.shape == (3, 2, 3, 4)
    data = result.to_xarray().sel({"k": 0.7, "sigma": 0.5, "p.x": 1.5, "p.y": 3, "c.x": 0.5})
    assert data["p.curve.mean"] == density[1, 1, 1, 1] > 0
    assert data["c.curve.mean"] == result["c"].curve.mean[1, 1, 1]
    assert len(result.to_pandas("curve")) == 6 * (2 + 12)
