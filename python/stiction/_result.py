"""What the commands give."""

import html
import io
import json
import os
import re
from collections.abc import Iterator
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from stiction import _core
from stiction._arrays import Labelled, labelled
from stiction._call import call
from stiction._drawing import Axes, draw, plot_axes
from stiction._errors import StictionWarning, as_warning, choice, optional_package

if TYPE_CHECKING:
    import pandas
    import xarray

MOST_LINES = 60
# The dimensions whose lengths differ from one observable to the next.
OWN_DIMENSIONS = ("quantile", "bin", "edge")
CURVE_DIMENSIONS = {"curve_x": "x", "curve_y": "y"}
COUNTS = ("count", "element", "failed", "fallbacks", "level", "paths", "steps", "stopped")
Tree = dict[str, Any]  # its leaves are the names of the library's arrays


def shortened(text: str) -> str:
    lines = text.rstrip().split("\n")
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 15 : -10] = [f"... {len(lines) - MOST_LINES + 5} more lines"]
    return "\n".join(lines)


def leaves(tree: Tree, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    for key, branch in tree.items():
        if isinstance(branch, str):
            yield (*path, key), branch
        else:
            yield from leaves(branch, (*path, key))


class Printed:
    """Shown as the command line prints it."""

    def __init__(self, own: Any) -> None:
        self._own = own

    def __repr__(self) -> str:
        return shortened(str(self))

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre; overflow-x: auto">{html.escape(repr(self))}</pre>'


class Report(Printed):
    """The answer of `check`, `compile`, `devices` or `examples`."""

    __module__ = "stiction"

    def __str__(self) -> str:
        return str(self._own.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Report, (SimpleNamespace(text=self._own.text, json=self._own.json),)

    def to_dict(self) -> dict[str, Any]:
        """What --json prints."""
        found: dict[str, Any] = json.loads(self._own.json)
        return found


class Fields:
    """A group of a result's fields, by attribute or by name. Each is a NumPy array over the swept
    keys and then its own lists, or a further group. A missing number is NaN."""

    __module__ = "stiction"

    def __init__(self, result: "Result", tree: Tree) -> None:
        self._result, self._tree = result, tree

    def __getitem__(self, name: str) -> Any:
        if name not in self._tree:
            raise KeyError(f"there is no {name!r}. Choose from {', '.join(self._tree)}.")
        branch = self._tree[name]
        if isinstance(branch, str):
            return self._result._array(branch)
        return Fields(self._result, branch)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._tree)

    def __dir__(self) -> list[str]:
        return list(self._tree)

    def __repr__(self) -> str:
        return f"Fields({', '.join(self._tree)})"


class Result(Printed):
    """The result of a command.

    `result[name]` is an observable, a swept key, or another field of an entry of the JSON's
    "results": `result["energy"].mean`, `result["alpha"]`, `result["fits"].final.order.value`.
    Where names clash, write `result["observables"][name]` or `result["point"][key]`.
    """

    __module__ = "stiction"

    @cached_property
    def _tree(self) -> Tree:
        tree: Tree = {}
        for name in self._own.array_names():
            *groups, last = (key.replace("~1", "/").replace("~0", "~") for key in name.split("/"))
            branch = tree
            for group in groups:
                branch = branch.setdefault(group, {})
            branch[last] = name
        return tree

    @cached_property
    def _fields(self) -> Fields:
        tree = self._tree
        groups = {key: tree[key] for key in ("point", "observables") if key in tree}
        return Fields(self, tree | tree.get("point", {}) | tree.get("observables", {}) | groups)

    def _array(self, name: str) -> Any:
        """A swept key has a length of 1 along the other keys, so that it broadcasts rightly."""
        dimensions, values = labelled(self._own.array(name))
        if not name.startswith("point/"):
            return values
        swept = dict.fromkeys(
            self._own.array(key).dimensions[0] for key in self._tree["point"].values()
        )
        return values.reshape([-1 if own in dimensions else 1 for own in swept])

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __str__(self) -> str:
        text = re.sub(r"add `table=(\w+)`", r'call to_pandas("\1")', self._own.text())
        return text.replace("add `json` or `save=result.json`", 'read to_dict()["results"]')

    def __reduce__(self) -> tuple[Any, ...]:
        return Result.from_json, (self.to_json(),)

    @staticmethod
    def from_json(text: str) -> "Result":
        return Result(_core.Result.from_json(text, "result"))

    @property
    def is_sound(self) -> bool:
        """Whether no path failed, and every verdict is good, as --strict asks."""
        return bool(self._own.is_sound()) and self._own.failed_paths() == 0

    @property
    def warnings(self) -> list[StictionWarning]:
        return [as_warning(diagnostic) for diagnostic in self._own.diagnostics()]

    @property
    def fragility(self) -> list[dict[str, Any]]:
        """The fitted curves, each with its "point", "median" and "dispersion" and their errors."""
        found: list[dict[str, Any]] = self.to_dict().get("fragility", [])
        return found

    def to_json(self) -> str:
        """What --json prints."""
        return str(self._own.json())

    def to_dict(self) -> dict[str, Any]:
        """What --json prints, parsed."""
        found: dict[str, Any] = json.loads(self._own.json())
        return found

    def save(self, path: str | os.PathLike[str], table: str = "default") -> None:
        """Writes .json, which `load` reads, or one table as .csv."""
        self._own.save(path, choice("table", table, _core.Table))

    def to_pandas(self, table: str = "default") -> "pandas.DataFrame":
        """One of the CSV tables: "summary", "series", "levels", "histogram", "curve" or
        "fragility"."""
        package = optional_package("pandas", "to_pandas")
        text = io.StringIO(self._own.csv(choice("table", table, _core.Table)))
        frame: pandas.DataFrame = package.read_csv(
            text,
            keep_default_na=False,
            na_values=[""],
            dtype={"observable": str},
        )
        # CSV writes 4e9 as a whole number, and as an integer its square would overflow.
        reals = [name for name in frame.select_dtypes("integer") if name not in COUNTS]
        frame[reals] = frame[reals].astype(float)
        return frame

    def to_xarray(self) -> "xarray.Dataset":
        """Every field, under a name such as "energy.mean" or "energy.series.stderr"."""
        package = optional_package("xarray", "to_xarray")
        variables: dict[str, Labelled] = {}
        coordinates: dict[str, Labelled] = {}
        axes: dict[str, list[str]] = {}  # the fields that hold each dimension's values
        for path, name in leaves(self._tree):
            dimensions, values = labelled(self._own.array(name))
            if path[0] == "point":
                is_taken = path[1] in self._tree or f"sweep.{path[1]}" in dimensions
                coordinates[f"sweep.{path[1]}" if is_taken else path[1]] = (dimensions, values)
                continue
            keys = path[1:] if path[0] == "observables" and path[1] not in self._tree else path
            own = tuple(dimension_of(path, one) for one in dimensions)
            variables[".".join(keys)] = (own, values)
            if path[-1] in ("t", "periods") and own[-1:] == (path[-1].rstrip("s"),):
                axes.setdefault(own[-1], []).append(".".join(keys))
            elif path[-2:] in (("curve", "x"), ("curve", "y")):
                axes[own[-1]] = [".".join(keys)]
        for dimension, names in axes.items():
            share_coordinate(dimension, names, variables, coordinates)
        dataset: xarray.Dataset = package.Dataset(variables, coordinates)
        return dataset

    def plot(self, ax: Any = None, **axes: Unpack[Axes]) -> Any:
        """Draws the library's figure with matplotlib, and gives its Axes: one, or an array of them.

        `x` and `y` choose the figure, as in `stiction plot`. `x_label`, `x_scale` ("log" or
        "linear"), `x_range` and their like for y change the axes. `size` is in inches, and
        `formula` is an expression of x to draw over the data. `ax` has an Axes for each panel.
        """
        chosen = plot_axes(axes)
        return draw(json.loads(call(lambda own: _core.figure_data(self._own, chosen, own), {})), ax)


def dimension_of(path: tuple[str, ...], name: str) -> str:
    is_own = name in OWN_DIMENSIONS or name in CURVE_DIMENSIONS
    return f"{path[1]}.{CURVE_DIMENSIONS.get(name, name)}" if is_own else name


def share_coordinate(
    dimension: str,
    names: list[str],
    variables: dict[str, Labelled],
    coordinates: dict[str, Labelled],
) -> None:
    """The fields become one coordinate, if they agree at all sweep points. Otherwise the dimension
    gets another name, or `sel` would take a value for a position."""
    rows = [variables[name][1].reshape(-1, variables[name][1].shape[-1]) for name in names]
    if all(own.shape[1] == rows[0].shape[1] and np.all(own == rows[0][0]) for own in rows):
        coordinates[dimension] = ((dimension,), rows[0][0])
        for name in names:
            del variables[name]
        return
    other = "output" if dimension == "t" else f"{dimension}_index"
    for name, (own, values) in variables.items():
        variables[name] = (tuple(other if one == dimension else one for one in own), values)


def load(path: str | os.PathLike[str]) -> Result:
    """Reads a .json result of this or an earlier version."""
    return Result(_core.Result.from_file(path))
