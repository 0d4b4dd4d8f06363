"""The `stiction` command. It lies apart from the package, so that it starts without NumPy."""

import os
import signal
import sys
from importlib.machinery import PathFinder
from pathlib import Path


def folders_of(package: str) -> list[Path]:
    """Found without importing it."""
    spec = PathFinder.find_spec(package)
    return [Path(folder) for folder in spec.submodule_search_locations or []] if spec else []


def announce_extras() -> None:
    """Tells the library where the extras `compiler` and `cuda` have put their tools."""
    for folder in folders_of("ziglang"):
        os.environ.setdefault("STICTION_ZIG", str(folder / "zig"))
    for folder in folders_of("nvidia"):
        for library in folder.glob("*/lib/libnvrtc.so.13"):
            os.environ.setdefault("STICTION_NVRTC", str(library.parent))


def main() -> None:
    announce_extras()
    # Python ignores it, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    program = Path(__file__).parent.parent / "stiction" / "bin" / "stiction"
    os.execv(program, ["stiction", *sys.argv[1:]])
