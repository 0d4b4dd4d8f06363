"""The example scripts give the right answers, and the manual's Python runs."""

import re
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy import signal

ROOT = Path(__file__).parents[2]
PAGES = [
    page.relative_to(ROOT)
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    if "```python" in page.read_text()
]


def script(name):
    return runpy.run_path(str(ROOT / "examples" / "python" / name))


def test_the_fit_finds_the_parameters_of_the_data():
    found = script("fit_parameters.py")
    assert np.all(found["errors"] < 0.02)
    assert np.all(abs(found["fit"].x - [0.6, 0.9]) < 4 * found["errors"])


def test_the_figure_meets_its_closed_form():
    result = script("paper_figure.py")["result"]
    square = result["square"]
    exact = 0.8**4 / (2 * result["alpha"] ** 2)
    assert np.all(abs(square.mean - square.bias - exact) < 4 * square.stderr)
    assert Path("dry-friction.pdf").read_bytes().startswith(b"%PDF")


def test_the_record_gives_scipys_spectrum_and_slides_the_block():
    found = script("record_from_array.py")
    spectrum, record = found["spectrum"].to_pandas(), found["record"]
    for period, peak in zip(spectrum["period"], spectrum["displacement"], strict=True):
        w = 2 * np.pi / period
        _, x, _ = signal.lsim(([1], [1, 0.1 * w, w**2]), record["values"], record["t"])
        assert peak == pytest.approx(abs(x).max(), rel=0.01)
    slip = found["result"]["slip"].mean
    assert np.all(np.diff(slip) < 0)
    assert slip[-1] == 0  # 0.45 g is above the pulse's peak


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_a_pages_python_runs_and_prints_what_it_shows(page, capsys):
    shutil.copytree(ROOT / "examples", "examples")
    names = {}
    text = (ROOT / page).read_text()
    for code, shown in re.findall(r"```python\n(.*?)```\s*(?:```text\n(.*?)```)?", text, re.DOTALL):
        exec(code, names)
        assert shown in capsys.readouterr().out
