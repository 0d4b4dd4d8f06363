"""Studies, and the Python values that stand for JSON in them."""

import json
import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stiction import _core
from stiction._errors import InputError, wrong


def plain(value: Any, key: str) -> Any:
    """With lists, dicts and Python's numbers in place of arrays, ranges, paths and the like."""
    if isinstance(value, Mapping):
        return {str(name): plain(own, f"{key}.{name}".lstrip(".")) for name, own in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    # pandas's labels say what each value belongs to, so they must not be dropped.
    labels = [axis for axis in getattr(value, "axes", ()) if isinstance(next(iter(axis), 0), str)]
    if labels and value.ndim == 1:
        return plain(value.to_dict(), key)
    if labels:
        cause = "a table's labels are not read. Put it in the model's order, and add .to_numpy()."
        raise InputError(f"{key}: {cause}", key=key)
    if np.ma.is_masked(value):
        raise InputError(f"{key}: some values are masked. Fill them, or leave them out.", key=key)
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.dtype.kind in "biuf" and array.dtype.itemsize <= 8 and np.isfinite(array).all():
            return array.tolist()
        if array.dtype.kind not in "fUO":
            raise InputError(
                f"{key}: {array.dtype} is no real number or text. Convert it.", key=key
            )
        value = (array.astype(float) if array.dtype.kind == "f" else array).tolist()
    if isinstance(value, list | tuple | range):
        return [plain(own, f"{key}[{place}]") for place, own in enumerate(value)]
    if isinstance(value, float) and not math.isfinite(value):
        cause = f'{value} is not a finite number. Where infinity is meant, write "1/0".'
        raise InputError(f"{key}: {cause}", key=key)
    if value is None or isinstance(value, str | int | float):
        return value
    cause = f"a {type(value).__name__} has no place in a study. Give numbers, text or lists."
    raise InputError(f"{key}: {cause}", key=key)


def numbers(values: ArrayLike | None, option: str) -> list[float]:
    """Of an argument that is a list of numbers, or one."""
    if values is None:
        return []
    try:
        array = np.asarray(values)
    except ValueError:
        array = np.array([None])
    if array.ndim > 1 or array.dtype.kind not in "iuf" or np.ma.is_masked(values):
        raise wrong(option, "this must be real numbers in one dimension, with none masked.")
    found: list[float] = np.atleast_1d(array).astype(float).tolist()
    return found


def channels(values: ArrayLike | None, most: int) -> list[int]:
    given = numbers(values, "channel")
    if values is not None and not (
        1 <= len(given) <= most and all(own >= 1 and own % 1 == 0 for own in given)
    ):
        raise wrong("channel", "channels count from 1. Give one, or for rotd two.")
    return [int(min(own, 2**31)) for own in given]


class Study:
    """A study that has been parsed once. It never changes: `set` gives another.

    `source` is a dict, a file of a study or a result, or JSON text. A dict's records are looked for
    in the working directory, and a file's beside it.
    """

    __module__ = "stiction"

    def __init__(self, source: "StudyLike") -> None:
        self._own: Any
        if isinstance(source, Study):
            self._own = source._own
        elif isinstance(source, Mapping):
            self._own = _core.Study.from_json(json.dumps(plain(source, "")), "study")
        elif isinstance(source, str) and source.lstrip().startswith(("{", "// ")):
            self._own = _core.Study.from_json(source, "study")
        elif isinstance(source, str | os.PathLike):
            self._own = _core.Study.from_file(source)
        elif isinstance(getattr(source, "_own", None), _core.Result):
            self._own = _core.Study.from_json(source._own.json(), "result")
        else:
            raise TypeError(f"a study is a dict, a path or a Study, not {type(source).__name__}")

    def set(self, settings: Mapping[str, Any]) -> "Study":
        """With these parameters or dotted keys changed, in order, as by `--set`."""
        changed = Study(self)
        for key, value in settings.items():
            changed._own = changed._own.with_setting(key, json.dumps(plain(value, key.lstrip("."))))
        return changed

    def with_record(self, name: str, t: ArrayLike, values: ArrayLike) -> "Study":
        """With these samples in place of the input's file or filter. It keeps its scale."""
        changed = Study(self)
        changed._own = self._own.with_record(
            name, _core.TimeSeries(numbers(t, "t"), numbers(values, "values"))
        )
        return changed

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = json.loads(self._own.json())
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        return Study, (self._own.json(),)

    def __repr__(self) -> str:
        text = repr(self.to_dict())
        return f"Study({text if len(text) < 2000 else text[:2000] + ' ...'})"


StudyLike = Study | Mapping[str, Any] | str | os.PathLike[str]
