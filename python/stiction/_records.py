"""The commands that take a record, as a file or as arrays."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from stiction import _core
from stiction._call import RunOptions, call, with_settings
from stiction._commands import File, Settings, perform
from stiction._errors import wrong
from stiction._result import Result
from stiction._study import Study, StudyLike, channels, numbers


def is_study(source: Any) -> bool:
    if isinstance(source, Mapping):
        return "values" not in source
    if isinstance(source, str | os.PathLike):
        return Path(source).suffix.lower() == ".json" or str(source).lstrip().startswith(
            ("{", "// ")
        )
    if isinstance(source, Study):
        return True
    raise wrong("source", 'give samples with their times, as {"dt": 0.01, "values": array}.')


def time_series(record: Mapping[str, Any]) -> Any:
    values = numbers(record["values"], "values")
    if record.keys() == {"t", "values"}:
        return _core.TimeSeries(numbers(record["t"], "t"), values)
    if record.keys() != {"dt", "values"} or len(step := numbers(record["dt"], "dt")) != 1:
        raise wrong("source", 'a record has "values", and either "t" or one number "dt".')
    return _core.TimeSeries((step[0] * np.arange(len(values))).tolist(), values)


def spectrum(
    source: StudyLike,
    second: File | Mapping[str, Any] | None = None,
    *,
    periods: ArrayLike | None = None,
    damping: float | None = None,
    scale: float | None = None,
    column: str | int | None = None,
    dt: float | None = None,
    channel: ArrayLike | None = None,
    between_samples: bool = False,
    ductility: ArrayLike | None = None,
    rotd: ArrayLike | None = None,
    input: str | None = None,
    paths: float | None = None,
    seed: int | None = None,
    set: Settings = None,
    **options: Unpack[RunOptions],
) -> Result:
    """The response spectrum of a ground acceleration.

    `source` is a record's file, samples as `{"t": array, "values": array}` or
    `{"dt": number, "values": array}`, or a study. Of a study it gives the mean spectrum of the
    filtered `input`, and takes the arguments of `run`. `damping` is a ratio, 0.05 by default.

    For a record, `dt` is the spacing of a file with no times, and `channel` chooses among several.
    `between_samples` counts the peaks there. `ductility` gives constant-ductility spectra, and
    `rotd` percentiles over the directions of two components: `source` and `second`, or two
    channels.
    """
    if column is not None and (is_study(source) or isinstance(source, Mapping)):
        raise wrong("column", "this is for a table in a file. Leave it out.")
    if is_study(source):
        of_records = {
            "second": second,
            "dt": dt,
            "channel": channel,
            "between_samples": between_samples or None,
            "ductility": ductility,
            "rotd": rotd,
        }
        for name in (name for name, given in of_records.items() if given is not None):
            raise wrong(name, "this is for a record, and the source is a study. Leave it out.")
        own = {
            "periods": None if periods is None else numbers(periods, "periods"),
            "damping": damping,
            "scale": scale,
            "input": input,
        }
        keys = {f"spectrum.{key}": value for key, value in own.items()}
        return perform(
            "spectrum", with_settings(source, set, paths=paths, seed=seed, **keys), options
        )
    for name, value in {
        "input": input,
        "paths": paths,
        "seed": seed,
        "set": set,
        "shard": options.get("shard"),
        "checkpoint": options.get("checkpoint"),
    }.items():
        if value is not None:
            raise wrong(name, "this is for a study, and the source is a record. Leave it out.")
    for name, values in {"periods": periods, "ductility": ductility, "rotd": rotd}.items():
        if values is not None and np.size(values) == 0:
            raise wrong(name, "there are none. Give some, or leave them out.")
    settings = _core.SpectrumSettings(
        numbers(periods, "periods"),
        0.05 if damping is None else float(damping),
        1.0 if scale is None else float(scale),
        "" if column is None else str(column),
        0.0 if dt is None else float(dt),
        channels(channel, most=2),
        bool(between_samples),
        numbers(ductility, "ductility"),
        numbers(rotd, "rotd"),
    )
    given = [source] if second is None else [source, second]
    records = [time_series(own) if isinstance(own, Mapping) else own for own in given]
    in_memory = isinstance(source, Mapping)
    if second is None:
        find = _core.response_spectrum if in_memory else _core.record_spectrum
    elif isinstance(second, Mapping) == in_memory:
        find = _core.rotd_response_spectrum if in_memory else _core.rotd_spectrum
    else:
        raise wrong("second", "give both components as files, or both as arrays.")
    return Result(call(lambda own: find(*records, settings, own), options, RunOptions))


def identify(
    record: File | None = None,
    *,
    x: ArrayLike,
    force: ArrayLike,
    v: ArrayLike | None = None,
    t: ArrayLike | None = None,
) -> Result:
    """Fits a Prandtl model to a measured loop of displacements `x` and forces.

    They are arrays, or with a `record` the headings or numbers of its columns. For a damping, give
    the velocities `v` or the times `t`.
    """
    given = {"x": x, "force": force, "v": v, "t": t}
    if record is None:
        loop = _core.MeasuredLoop(*(numbers(values, name) for name, values in given.items()))
        return Result(call(lambda own: _core.identify_loop(loop, own), {}))
    columns = _core.LoopColumns(
        *("" if column is None else str(column) for column in given.values())
    )
    return Result(call(lambda own: _core.identify(record, columns, own), {}))
