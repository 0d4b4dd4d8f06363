"""One call into the library: its options, its warnings, its progress bar and Ctrl-C."""

import inspect
import numbers
import os
import threading
import time
import warnings
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypedDict

from _stiction_command import announce_extras
from stiction import _core
from stiction._errors import as_warning, choice, wrong
from stiction._study import Study, StudyLike

POLL_SECONDS = 0.1
SECONDS_BEFORE_BAR = 2.0
# A compiler cannot be interrupted, so its thread is left to end by itself.
SECONDS_TO_STOP = 0.5


class MachineOptions(TypedDict, total=False):
    backend: Literal["auto", "cpu", "cuda"]
    threads: int
    progress: bool


class RunOptions(MachineOptions, total=False):
    audit: bool
    checkpoint: str | os.PathLike[str]
    checkpoint_every: float
    max_time: float
    shard: tuple[int, int]


class Kernels:
    """Loaded kernels. A forked child starts afresh, as another thread may have held their lock."""

    context = _core.Context()

    @classmethod
    def forget(cls) -> None:
        cls.inherited, cls.context = cls.context, _core.Context()

    inherited: Any = None


os.register_at_fork(after_in_child=Kernels.forget)
announce_extras()


def whole(option: str, value: Any, least: int, most: int) -> int:
    if not isinstance(value, numbers.Real) or not least <= float(value) <= most or value % 1:
        raise wrong(
            option, f"{value!r} is not possible. Give a whole number from {least} to {most}."
        )
    return int(float(value))


def seconds(option: str, value: Any) -> float:
    if not isinstance(value, numbers.Real) or not 0 < float(value) < 1e9:
        raise wrong(option, f"{value!r} is not possible. Give a positive number of seconds.")
    return float(value)


def with_settings(study: StudyLike, settings: Mapping[str, Any] | None, **keys: Any) -> Any:
    """The leading dot keeps a parameter of the same name out of it."""
    given = {f".{key}": value for key, value in keys.items() if value is not None}
    return Study(study).set({**({} if settings is None else settings), **given})._own


def apply(options: Any, given: Mapping[str, Any]) -> None:
    for name, value in given.items():
        if value is None:
            continue
        if name == "backend":
            options.backend = choice(name, value, _core.Backend)
        elif name == "threads":
            options.threads = whole(name, value, 1, 4096)
        elif name == "audit":
            options.audit = bool(value)
        elif name == "checkpoint":
            options.checkpoint = value
        elif name == "checkpoint_every":
            options.checkpoint_seconds = seconds(name, value)
        elif name == "max_time":
            options.set_deadline(seconds(name, value))
        elif name == "shard":
            if not isinstance(value, tuple | list) or len(value) != 2:
                raise wrong(name, "give the index and the count, such as (0, 4).")
            options.set_shard(*(whole(name, part, 0, 2**53) for part in value))


def warn(warning: Warning) -> None:
    """From the user's line, however deep the call lies."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == "stiction":
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)


class Bar:
    """Shown once a call has run for a while, if tqdm is installed."""

    def __init__(self, is_wanted: bool | None) -> None:
        self.is_wanted = is_wanted
        self.due = time.monotonic() + SECONDS_BEFORE_BAR
        self.shown: Any = None

    def show(self, done: float) -> None:
        if self.shown is None and self.is_wanted is not False and time.monotonic() > self.due:
            try:
                with warnings.catch_warnings(action="ignore"):
                    from tqdm.auto import tqdm
            except ImportError:
                self.is_wanted = False
                return
            form = "{percentage:3.0f}%|{bar}| {remaining} left"
            self.shown = tqdm(
                total=1.0,
                initial=done,
                bar_format=form,
                leave=False,
                disable=False if self.is_wanted else None,
            )
        if self.shown is not None and not self.shown.disable:
            self.shown.update(min(done, 1.0) - self.shown.n)

    def close(self) -> None:
        if self.shown is not None:
            self.shown.close()


def call(work: Callable[[Any], Any], given: Mapping[str, Any], known: type = MachineOptions) -> Any:
    """`work` gets the library's options. It has its own thread, so that this one sees signals."""
    for name in given.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}. A parameter goes in set={{...}}.")
    shared = _core.Call(Kernels.context)
    apply(shared.options, given)
    outcome: list[Any] = []
    ended = threading.Event()

    def perform() -> None:
        try:
            outcome.append(work(shared.options))
        except BaseException as error:
            outcome.append(error)
        ended.set()

    bar = Bar(given.get("progress"))
    try:
        threading.Thread(target=perform, name="stiction").start()
        while True:
            has_ended = ended.wait(POLL_SECONDS)
            for diagnostic in shared.take_warnings():
                warn(as_warning(diagnostic))
            if has_ended:
                break
            bar.show(shared.progress())
    except BaseException:
        shared.interrupt()
        ended.wait(None if given.get("checkpoint") else SECONDS_TO_STOP)
        raise
    finally:
        bar.close()
    if isinstance(outcome[0], BaseException):
        raise outcome.pop().with_traceback(None)
    return outcome[0]
