"""The commands that take a study, and those that take files."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from stiction import _core
from stiction._call import MachineOptions, RunOptions, call, with_settings
from stiction._drawing import Axes, plot_axes
from stiction._errors import choice, wrong
from stiction._result import Report, Result
from stiction._study import Study, StudyLike

Settings = Mapping[str, Any] | None
File = str | os.PathLike[str]


def perform(command: str, study: Any, options: RunOptions) -> Result:
    return Result(
        call(lambda own: _core.perform(_core.Command[command], study, own), options, RunOptions)
    )


def run(
    study: StudyLike,
    *,
    paths: float | None = None,
    seed: int | None = None,
    set: Settings = None,
    **options: Unpack[RunOptions],
) -> Result:
    """Estimates the study's observables, with their standard errors and their bias.

    `paths` and `seed` replace the study's. `set` changes parameters or dotted keys, as in
    `{"alpha": 2, "time.steps": 512}`. The further options are:

    - `backend`: "auto", "cpu" or "cuda"; `threads`: on the CPU, by default one for each core
    - `audit`: False skips the measurement of the bias
    - `progress`: whether to show a bar; by default in a terminal or a notebook
    - `checkpoint`: a file to save the work in and resume from, every `checkpoint_every` seconds
    - `max_time`: seconds, after which `Stopped` is raised
    - `shard`: (index, count), for `merge`
    """
    return perform("run", with_settings(study, set, paths=paths, seed=seed), options)


def converge(
    study: StudyLike,
    *,
    paths: float | None = None,
    seed: int | None = None,
    set: Settings = None,
    **options: Unpack[RunOptions],
) -> Result:
    """Measures strong and weak errors, and fits their orders. The arguments are those of `run`."""
    return perform("converge", with_settings(study, set, paths=paths, seed=seed), options)


def temperature(
    study: StudyLike,
    *,
    paths: float | None = None,
    seed: int | None = None,
    set: Settings = None,
    **options: Unpack[RunOptions],
) -> Result:
    """Tests whether a scheme keeps the bath's temperature. The arguments are those of `run`."""
    return perform("temperature", with_settings(study, set, paths=paths, seed=seed), options)


def estimate(
    study: StudyLike,
    *,
    tolerance: float | None = None,
    paths: float | None = None,
    seed: int | None = None,
    set: Settings = None,
    **options: Unpack[RunOptions],
) -> Result:
    """Reaches a root-mean-square error of `tolerance` by multilevel Monte Carlo. See `run`."""
    keys = {"estimate.tolerance": tolerance, "paths": paths, "seed": seed}
    return perform("estimate", with_settings(study, set, **keys), options)


def rare(
    study: StudyLike,
    *,
    target: str | None = None,
    score: str | None = None,
    relative_error: float | None = None,
    seed: int | None = None,
    set: Settings = None,
    **options: Unpack[RunOptions],
) -> Result:
    """Estimates the probability or the rate of a rare event by a weighted ensemble.

    `target`, `score` and `relative_error` replace those of the study's "rare". See `run`.
    """
    keys = {
        "rare.target": target,
        "rare.score": score,
        "rare.relative_error": relative_error,
        "seed": seed,
    }
    return perform("rare", with_settings(study, set, **keys), options)


def merge(shards: Iterable[File], *, audit: bool = True) -> Result:
    """Joins the saved .json results of all the shards of a run."""
    files = [shards] if isinstance(shards, str | os.PathLike) else list(shards)
    if not all(isinstance(file, str | os.PathLike) for file in files):
        raise wrong("shards", "these are the names of files. Save each result as .json first.")
    return Result(call(lambda own: _core.merge(files, own), {"audit": audit}, RunOptions))


def check(study: StudyLike, *, set: Settings = None) -> Report:
    """Validates the study, and gives it as understood. It compiles nothing."""
    changed = with_settings(study, set)
    return Report(call(lambda own: _core.check(changed, own), {}))


def compile(
    study: StudyLike,
    *,
    target: str = "",
    commands: Iterable[str] = (),
    set: Settings = None,
    **options: Unpack[MachineOptions],
) -> Report:
    """Fills the cache for a target such as "x86-64-v3" or "sm_90", by default this machine."""
    changed = with_settings(study, set)
    names = [commands] if isinstance(commands, str) else commands
    wanted = [choice("commands", name, _core.Command) for name in names]
    return Report(call(lambda own: _core.compile(changed, target, wanted, own), options))


def plot(source: Result | File, output: File, **axes: Unpack[Axes]) -> None:
    """Draws a result, or a file of saved paths or of a record, with gnuplot: as .svg, .png or .pdf,
    or as an .html report. The arguments are those of `Result.plot`, which draws with matplotlib,
    and a record's `dt` and `channel`."""
    chosen = plot_axes(axes)
    draw, drawn = (
        (_core.plot_result, source._own) if isinstance(source, Result) else (_core.plot, source)
    )
    call(lambda own: draw(drawn, output, chosen, own), {})


def devices() -> Report:
    """The CPU and the GPUs that stiction can use."""
    return Report(_core.devices())


def examples() -> Report:
    """The examples' names, each with a line about it."""
    return Report(_core.examples())


def example(name: str) -> dict[str, Any]:
    """An example's study, to run or to change."""
    return Study(_core.example(name)).to_dict()
