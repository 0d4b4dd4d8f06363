"""Prints the time to errors of 1% and 0.1%, for stiction's methods and for its peers.

Exits with 1 if an answer is wrong. A missed aim is only marked.
"""

import argparse
import importlib
import math
import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from peers import contest, own, tables
from peers.accuracy import methods
from peers.accuracy.methods import BRIDGE, PLAIN, SOBOL, Timing
from peers.accuracy.problems import PROBLEMS, Problem
from peers.programs import Setting

SHARES = (0.01, 0.001)
AIMS_AT_THRESHOLDS = {PLAIN.name: 100, "Numba": 300, "Diffrax": 3000}


def peer_timings(problem: Problem, plain: list[Timing]) -> dict[str, list[Timing]]:
    """Each runs on the grid for 1%, and its cost is scaled to the work of a plain run."""
    found = {}
    for name, make in importlib.import_module("peers.accuracy.others").SAMPLERS.items():
        sampler = make(problem, plain[0].steps)
        sampler(0)
        values: list[float] = []
        started = contest.processor_seconds()
        while (seconds := contest.processor_seconds() - started) < 1.5:
            values += sampler(1 + len(values)).tolist()
        error = math.hypot(SHARES[0] * problem.exact, statistics.stdev(values) / len(values) ** 0.5)
        is_right = abs(statistics.fmean(values) - problem.exact) <= methods.ALLOWED_MISS * error
        cost = seconds / (len(values) * plain[0].steps)
        found[name] = [
            replace(
                one, seconds=cost * one.steps * one.paths, is_extrapolated=True, is_right=is_right
            )
            for one in plain
        ]
    return found


def cell(timing: Timing) -> str:
    if not timing.is_right:
        return "WRONG ANSWER"
    return f"{float(f'{timing.seconds:.2g}'):g}" + ("†" if timing.is_extrapolated else "")


def wall_aims(stiction: own.Stiction, wall: Problem) -> list[list[str]]:
    def ratio(command: str, **keys: object) -> float:
        def seconds(bridge: bool) -> float:
            runs = (
                methods.result(stiction, wall, command, bridge=bridge, **keys) for _ in range(3)
            )
            return float(min(run["execution"]["seconds"]["integrate"] for run in runs))

        return seconds(False) / seconds(True)

    multilevel = ratio("estimate", steps=4, estimate={"tolerance": 5e-4})
    return [
        tables.aim_row("`estimate` at a wall, with the bridge", multilevel, 10),
        tables.aim_row("Steps a second, with the bridge", ratio("run", steps=1024, paths=1e5), 0.4),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m peers.accuracy", description=__doc__)
    parser.add_argument("stiction", type=Path)
    arguments = parser.parse_args()
    contest.claim_device(on_gpu=False)
    rows, aims = [], []
    with tempfile.TemporaryDirectory() as scratch:
        stiction = own.Stiction(arguments.stiction.resolve(), Setting(False, Path(scratch)))
        for problem in PROBLEMS:
            found = {
                method.name: [methods.best_timing(stiction, problem, method, s) for s in SHARES]
                for method in (PLAIN, BRIDGE, SOBOL)
            }
            found |= peer_timings(problem, found[PLAIN.name])
            for place, share in enumerate(SHARES):
                rows.append(
                    [problem.title, f"{100 * share:g}%", *(cell(t[place]) for t in found.values())]
                )
            place = 0 if problem.has_threshold else 1
            best = min(found[method.name][place].seconds for method in (BRIDGE, SOBOL))
            for name, aim in (
                AIMS_AT_THRESHOLDS if problem.has_threshold else {PLAIN.name: 30}
            ).items():
                what = f"{problem.title} at {100 * SHARES[place]:g}%, against {name}"
                aims.append(tables.aim_row(what, found[name][place].seconds / best, aim))
        aims += wall_aims(stiction, PROBLEMS[1])
    print("Seconds on one core, without compiling. † is extrapolated.\n")
    print(tables.table(["Problem", "Error", *found], rows))
    print(tables.table(["Speed", "Measured", "Aim", ""], aims))
    return 1 if any("WRONG ANSWER" in row for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
