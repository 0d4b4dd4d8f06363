"""The library's figure data, drawn with matplotlib. All text in it stays plain text."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from stiction import _core
from stiction._errors import optional_package, wrong
from stiction._study import channels, numbers

BLACK = "#000000"
MOST_ENTRIES_INSIDE = 4
LINES: dict[str, dict[str, Any]] = {
    "dashed": {"linestyle": "--", "linewidth": 1.2},
    "broad": {"linewidth": 3},
    "marks": {"linestyle": "none", "marker": "o", "markersize": 4},
    "marked-line": {"marker": "o", "markersize": 4},
}


class Axes(TypedDict, total=False):
    x: str
    y: str | Sequence[str]
    x_label: str
    y_label: str
    x_scale: Literal["log", "linear"]
    y_scale: Literal["log", "linear"]
    x_range: ArrayLike
    y_range: ArrayLike
    size: ArrayLike
    formula: str | Sequence[str]
    dt: float
    channel: int


def plot_axes(axes: Axes) -> Any:
    for name in axes.keys() - Axes.__annotations__.keys():
        raise TypeError(
            f"unexpected keyword argument {name!r}. Choose from {', '.join(Axes.__annotations__)}."
        )
    y, formula = axes.get("y", ""), axes.get("formula", ())
    if callable(formula):
        raise wrong("formula", 'this is text, such as "2*x". Draw a function on the returned Axes.')
    return _core.PlotAxes(
        axes.get("x", ""),
        y if isinstance(y, str) else ",".join(y),
        axes.get("x_label", ""),
        axes.get("y_label", ""),
        axes.get("x_scale", ""),
        axes.get("y_scale", ""),
        numbers(axes.get("x_range"), "x_range"),
        numbers(axes.get("y_range"), "y_range"),
        numbers(axes.get("size"), "size"),
        [formula] if isinstance(formula, str) else list(formula),
        float(axes.get("dt", 0)),
        channels(axes.get("channel"), most=1)[0] if "channel" in axes else 0,
    )


def literal(text: str) -> str:
    """matplotlib would read mathematics between dollar signs."""
    return text.replace("$", r"\$")


def draw_trace(ax: Any, trace: dict[str, Any]) -> None:
    x, y, low, high = (np.array(trace[key], dtype=float) for key in ("x", "y", "low", "high"))
    style, colour = trace["style"], trace["colour"]
    # A legend leaves out a label that begins with an underscore.
    label = literal(trace["label"]).replace("_", "\u200b_", trace["label"].startswith("_")) or None
    if style == "spread":
        ax.fill_between(x, low, high, color=colour, alpha=0.14, linewidth=0, label=label)
        return
    if style == "area":
        ax.fill_between(x, y, color=colour, alpha=0.15, linewidth=0)
    elif style == "band":
        ax.fill_between(x, low, high, color=colour, alpha=0.3, linewidth=0)
    elif np.any(high > low):
        ax.vlines(x, low, high, color=colour, linewidth=1.2)
    ax.plot(x, y, color=colour, label=label, **LINES.get(style, {}))


def draw_panel(ax: Any, panel: dict[str, Any]) -> None:
    if heat := panel.get("map"):
        cells = np.array(heat["values"], dtype=float).reshape(-1, len(heat["x_edges"]) - 1)
        mesh = ax.pcolormesh(heat["x_edges"], heat["y_edges"], cells)
        ax.figure.colorbar(mesh, ax=ax, label=literal(heat["label"]))
    # Over an earlier result, the colours go on from those that it has taken.
    taken = len({line.get_color() for line in ax.lines} - {BLACK})
    colours = list(dict.fromkeys(trace["colour"] for trace in panel["traces"]))
    for trace in panel["traces"]:
        if taken and trace["colour"] != BLACK:
            trace["colour"] = f"C{taken + colours.index(trace['colour'])}"
        draw_trace(ax, trace)
    for name in ("x", "y"):
        axis = panel[name]
        ax.set(**{f"{name}label": literal(axis["label"])})
        if axis["log"]:
            getattr(ax, f"set_{name}scale")("log", nonpositive="clip" if name == "y" else "mask")
        if axis["range"]:
            ax.set(**{f"{name}lim": axis["range"]})
        if names := axis["categories"]:
            getattr(ax, f"set_{name}ticks")(range(len(names)), [literal(own) for own in names])
    if panel["x"]["log"] and ax.get_xlim()[1] > 10 * ax.get_xlim()[0]:
        ax.tick_params(axis="x", which="minor", labelbottom=False)
    elif panel["x"]["log"]:
        ax.xaxis.set_major_formatter("{x:g}")
        ax.xaxis.set_minor_formatter("{x:g}")
        ax.tick_params(axis="x", which="both", labelsize="small", labelrotation=45)
    ax.set_title(literal(panel["title"]), fontsize="medium")
    entries = sum(bool(trace["label"]) for trace in panel["traces"])
    if entries > MOST_ENTRIES_INSIDE:
        beneath = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.25), "ncols": 2}
        ax.legend(fontsize="x-small", frameon=False, **beneath)
    elif entries:
        ax.legend(fontsize="small", frameon=False)


def draw(figure: dict[str, Any], ax: Any) -> Any:
    count = len(figure["panels"])
    if ax is None:
        pyplot = optional_package("matplotlib.pyplot", "Result.plot")
        columns = 2 if count == 4 else min(count, 3)
        rows = -(-count // columns)
        page = pyplot.figure(
            figsize=figure["size"] or (4.8 * columns, 3.8 * rows), layout="constrained"
        )
        ax = [page.add_subplot(rows, columns, 1 + place) for place in range(count)]
        page.supxlabel(literal(figure["note"]), x=0.99, ha="right", fontsize="x-small", color="0.4")
    axes = np.ravel(ax)
    if len(axes) < count:
        raise wrong(
            "ax",
            f"the figure has {count} panels. Give as many Axes, or choose one with `x` and `y`.",
        )
    for own, panel in zip(axes, figure["panels"], strict=False):
        draw_panel(own, panel)
    return axes[0] if count == 1 else axes[:count]
