"""Times stiction beside an earlier release, and checks that their figures agree to rounding.

Exits with 1 if they do not. A missed aim is only marked.
"""

import argparse
import math
import statistics
import sys
import tempfile
from pathlib import Path

from peers import contest, own, tables
from peers.programs import Setting
from peers.workloads import GAUSSIAN_WORKLOADS, Workload

ROUNDS = 4
AIM = 1.4


def agree(workload: Workload, programs: list[own.Stiction], paths: int) -> bool:
    """A chaotic model makes much of a last bit, but only a little of a standard error."""
    now, then = (own.figures(workload, one.result(workload, paths)) for one in programs)
    return all(
        abs(a.mean - b.mean) <= 0.1 * b.deviation / math.sqrt(paths)
        for a, b in zip(now, then, strict=True)
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m peers.release", description=__doc__)
    parser.add_argument("stiction", type=Path)
    parser.add_argument("earlier", type=Path)
    arguments = parser.parse_args()
    contest.claim_device(on_gpu=False)
    rows, ratios, all_agree = [], [], True
    with tempfile.TemporaryDirectory() as scratch:
        setting = Setting(False, Path(scratch))
        programs = [
            own.Stiction(arguments.stiction.resolve(), setting),
            own.Stiction(arguments.earlier.resolve(), setting, options=()),  # 0.1 has no audit
        ]
        for workload in GAUSSIAN_WORKLOADS.values():
            paths = workload.study["paths"]
            agrees = agree(workload, programs, paths)
            turns = [
                [contest.own_seconds(one, workload, paths) for one in programs]
                for _ in range(ROUNDS)
            ]
            now, then = (contest.cost(workload, paths, min(t)) for t in zip(*turns, strict=True))
            ratios.append(then / now)
            verdict = f"{then / now:.2f}×" if agrees else "WRONG ANSWER"
            rows.append([workload.title, tables.rounded(now), tables.rounded(then), verdict])
            all_agree = all_agree and agrees
    print(tables.table(["ns a path-step", "This version", "The release", "Times as fast"], rows))
    aims = [
        tables.aim_row("Geometric mean", statistics.geometric_mean(ratios), AIM),
        tables.aim_row("Least", min(ratios), 1),
    ]
    print(tables.table(["Speed", "Measured", "Aim", ""], aims))
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
