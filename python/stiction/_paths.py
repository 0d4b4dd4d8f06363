"""Sample paths in memory."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from stiction import _core
from stiction._arrays import Labelled, labelled
from stiction._call import MachineOptions, call, whole, with_settings
from stiction._commands import Settings
from stiction._errors import optional_package
from stiction._study import StudyLike

if TYPE_CHECKING:
    import xarray


def sample(
    study: StudyLike,
    count: float,
    final: bool,
    seed: int | None,
    settings: Settings,
    options: Mapping[str, Any],
) -> tuple[dict[str, Labelled], dict[str, Labelled]]:
    """Gives the columns, and the coordinates."""
    number = whole("count", count, 1, 10**12)
    keys = {"paths": number, "seed": seed, "time.outputs": 0 if final else None}
    changed = with_settings(study, settings, **keys)
    found = call(lambda own: _core.sample_paths(changed, number, own), options)

    def distinct(key: str) -> str:
        return f"sweep.{key}" if key == "path" or key in found.columns else key

    coordinates: dict[str, Labelled] = {}
    for key, array in zip(found.keys, found.sweep, strict=True):
        (dimension,), values = labelled(array)
        coordinates[distinct(key)] = ((distinct(dimension),), values)
    sizes = {dimension: len(values) for (dimension,), values in coordinates.values()}
    _, values = labelled(found.array)
    values = values.reshape(*sizes.values(), *values.shape[1:])
    times, over = values[..., 0], (*sizes, "path")
    for axis in reversed(range(len(over))):
        if np.array_equal(times, np.broadcast_to(times.take([0], axis), times.shape), True):
            times, over = times.take(0, axis), over[:axis] + over[axis + 1 :]
    along = "output" if over else "t"
    dimensions: tuple[str, ...] = (*sizes, "path", along)
    coordinates["t"] = ((*over, along), times)
    failed = labelled(found.failed)[1].reshape(values.shape[:-2]) != 0
    coordinates["path.failed" if "failed" in (*found.columns, *found.keys) else "failed"] = (
        dimensions[:-1],
        failed,
    )
    if final:
        values, dimensions = values[..., 0, :], dimensions[:-1]
        coordinates["t"] = (over, times[..., 0])
    columns = {
        "observe.path" if name == "path" else name: (dimensions, values[..., place])
        for place, name in enumerate(found.columns)
        if place > 0
    }
    return columns, coordinates


def paths(
    study: StudyLike,
    count: float,
    *,
    final: bool = False,
    seed: int | None = None,
    set: Settings = None,
    **options: Unpack[MachineOptions],
) -> "xarray.Dataset":
    """The first `count` paths that `run` would take: the variables and the observables, over the
    swept keys, `path` and `t`. With `final`, only their values at the end.

    `failed` marks the paths that `run` leaves out. Where the times differ between sweep points or
    pooled records, the last dimension is `output`.
    """
    package = optional_package("xarray", "stiction.paths, unlike stiction.path_arrays,")
    dataset: xarray.Dataset = package.Dataset(*sample(study, count, final, seed, set, options))
    return dataset


def path_arrays(
    study: StudyLike,
    count: float,
    *,
    final: bool = False,
    seed: int | None = None,
    set: Settings = None,
    **options: Unpack[MachineOptions],
) -> dict[str, NDArray[Any]]:
    """The same as `paths`, as a dict of NumPy arrays."""
    columns, coordinates = sample(study, count, final, seed, set, options)
    return {name: values for name, (_, values) in (coordinates | columns).items()}
