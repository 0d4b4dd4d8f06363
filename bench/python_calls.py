"""The cost of a small call from Python, its memory, and the arrays of a large sweep."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import stiction

STUDY = stiction.example("coulomb-oscillator") | {"paths": 64}


def median_seconds(work: Callable[[], object], count: int) -> float:
    times = []
    for _ in range(count):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def small_call() -> object:
    return stiction.run(STUDY, set={"alpha": 0.5}, audit=False)["energy"].mean


def main() -> None:
    median_seconds(small_call, 1000)
    before = resident_megabytes()
    print(f"a small call: {1000 * median_seconds(small_call, 10_000):.2f} ms")
    print(f"memory grew by {resident_megabytes() - before:.2f} MB in 10,000 calls")

    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(STUDY, file)
        file.flush()
        program = str(Path(sys.executable).parent / "stiction")
        command = [program, "run", file.name, "--no-audit", "--json"]
        spawned = median_seconds(lambda: subprocess.check_output(command), 50)
    print(f"the same through a subprocess: {1000 * spawned:.1f} ms")

    axis = np.linspace(0.5, 2, 1000)
    sweep = {"sweep": {"alpha": axis, "k": axis}, "paths": 4, "observe": {"energy": "v^2"}}
    start = time.perf_counter()
    result = stiction.run(STUDY | sweep, set={"time.outputs": 0}, audit=False)
    ran = time.perf_counter()
    shape = result["energy"].mean.shape
    print(f"a sweep of {shape}: {ran - start:.2f} s, and {time.perf_counter() - ran:.2f} s", end="")
    print(f" for its first array, in {resident_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
