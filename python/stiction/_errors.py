"""What stiction raises and warns of."""

import importlib
from typing import Any


class Error(Exception):
    """The base of stiction's errors."""

    __module__ = "stiction"


class InputError(Error, ValueError):
    """A study, a file or an argument is wrong. What does not apply of its place is empty, or 0."""

    __module__ = "stiction"

    def __init__(
        self,
        message: str,
        file: str = "",
        key: str = "",
        option: str = "",
        line: int = 0,
        column: int = 0,
    ) -> None:
        super().__init__(message)
        self.file, self.key, self.option, self.line, self.column = file, key, option, line, column


class MachineError(Error, RuntimeError):
    """The compiler, the disk or the GPU failed."""

    __module__ = "stiction"


class Stopped(Error, TimeoutError):  # noqa: N818
    """`max_time` has passed. With a checkpoint, the same call resumes."""

    __module__ = "stiction"


class StictionWarning(UserWarning):
    """Its `code` is one of the manual's. `point` and `observable` say what it concerns."""

    __module__ = "stiction"

    def __init__(
        self, message: str, code: str = "", point: int | None = None, observable: str = ""
    ) -> None:
        super().__init__(message)
        self.code, self.point, self.observable = code, point, observable


def as_warning(diagnostic: Any) -> StictionWarning:
    return StictionWarning(
        diagnostic.message, diagnostic.code, diagnostic.point, diagnostic.observable
    )


def wrong(option: str, cause: str) -> InputError:
    return InputError(f"`{option}`: {cause}", option=option)


def choice(option: str, value: str, kinds: Any) -> Any:
    """The member of one of the library's enumerations."""
    if not isinstance(value, str) or value not in kinds.__members__:
        raise wrong(option, f"{value!r} is not known. Choose from {', '.join(kinds.__members__)}.")
    return kinds[value]


def optional_package(name: str, purpose: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        package = name.partition(".")[0]
        raise ImportError(f"{purpose} needs {package}. Run: pip install {package}") from error
