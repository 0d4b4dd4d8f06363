"""Figures in matplotlib, and the images that gnuplot draws."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import stiction


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture
def swept(study):
    return stiction.run(study | {"sweep": {"k": [0.3, 0.7, 1.1]}})


def test_a_figure_holds_the_means_their_bars_and_a_formula(swept):
    ax = swept.plot(y="x", y_scale="log", x_range=(0.1, 1.3), formula="2*exp(-1.5*k) + sigma")
    means, formula = ax.lines
    np.testing.assert_array_equal(means.get_ydata(), swept["x"].mean)
    bars = np.array(ax.collections[0].get_segments())[:, :, 1]
    np.testing.assert_allclose(np.ptp(bars, axis=1), 4 * swept["x"].stderr)
    np.testing.assert_allclose(formula.get_ydata(), 2 * np.exp(-1.5 * formula.get_xdata()) + 0.4)
    assert (ax.get_xlabel(), ax.get_yscale(), ax.get_xlim()) == ("k", "log", (0.1, 1.3))


def test_the_users_axes_are_used(swept):
    _, axes = plt.subplots(1, 2)
    assert list(swept.plot(axes)) == list(axes)
    with pytest.raises(stiction.InputError, match="2 panels"):
        swept.plot(axes[0])


def test_a_label_is_not_read_as_mathematics(swept):
    ax = swept.plot(y="x", x_label=r"$\nothing$")
    ax.figure.canvas.draw()
    assert ax.get_xlabel() == r"\$\nothing\$"


def test_a_heat_map_has_each_mean_in_its_cell(study):
    study["sweep"] = {"k": np.linspace(0.1, 1, 7), "sigma": np.linspace(0.1, 1, 6)}
    result = stiction.run(study, paths=16, audit=False)
    mesh = result.plot(x="k", y="sigma")[0].collections[0]
    first = next(iter(result["observables"]))
    np.testing.assert_array_equal(mesh.get_array(), result[first].mean.T)


def test_converge_shows_the_weak_errors(study):
    strong, weak, _ = stiction.converge(study, paths=256).plot()
    assert (strong.get_xscale(), weak.get_xscale()) == ("log", "log")
    assert any("weak.square" in text.get_text() for text in weak.get_legend().get_texts())


def test_an_image_has_the_size_asked_for(swept):
    stiction.plot(swept, "figure.png", y="x", size=(4, 3))
    assert plt.imread("figure.png").shape[:2] == (3 * 288, 4 * 288)


def test_a_png_keeps_all_ten_entries_of_a_tall_legend(study):
    name = "a_parameter_with_a_very_long_name"
    study["model"]["parameters"] |= {name: 1, "k": name}
    result = stiction.run(study | {"sweep": {name: np.arange(1, 11) / 8}}, audit=False)
    stiction.plot(result, "figure.png", x="t", y="x")
    legend = plt.imread("figure.png")[3 * 368 :, :, :3]
    has_ink = (legend[:, : legend.shape[1] // 3] < 0.9).any(axis=(1, 2))
    assert np.sum(has_ink[1:] & ~has_ink[:-1]) == 10
    assert not has_ink[-1]


def test_a_formula_reads_the_parameters_as_the_model_does(study):
    study["model"]["parameters"] |= {"twice": "2*k", "gain": 1}
    study["model"]["overrides"] = {"gain": 2}
    result = stiction.run(study | {"sweep": {"k": [0.3, 0.7, 1.1]}}, audit=False)
    k, drawn = result.plot(y="x", formula="gain*exp(-0.75*twice)").lines[-1].get_data()
    np.testing.assert_allclose(drawn, 2 * np.exp(-1.5 * k))


def test_a_formula_neither_flattens_the_data_nor_hides_in_silence(swept):
    assert np.ptp(swept.plot(y="x", formula="0.1/(k - 0.7001)").get_ylim()) < 3
    with pytest.warns(stiction.StictionWarning, match="no value near the data"):
        swept.plot(y="x", formula="100*k")
