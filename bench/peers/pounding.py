"""Times 1000 pounding histories beside Siconos, and checks that their peaks agree.

Exits with 1 if they do not. A missed aim is only marked.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from peers import contest, own, tables
from peers.by_hand import KERNELS
from peers.programs import Setting

STUDY = Path(__file__).parent / "studies" / "pounding.json"
AIM = 200
ALLOWED_GAP = 0.005


def build_siconos(scratch: Path) -> Path:
    program = scratch / "pounding"
    parts = ("kernel", "numerics", "externals")
    command = ["c++", "-O2", "-std=c++17", str(KERNELS / "pounding.cpp"), "-o", str(program)]
    command += [f"-isystem/usr/include/siconos/{part}" for part in ("", *parts)]
    subprocess.run([*command, *(f"-lsiconos_{part}" for part in parts)], check=True)
    return program


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m peers.pounding", description=__doc__)
    parser.add_argument("stiction", type=Path)
    parser.add_argument("--every", type=int, default=20, help="Siconos runs one history in so many")
    arguments = parser.parse_args()
    contest.claim_device(on_gpu=False)
    with tempfile.TemporaryDirectory() as scratch:
        stiction = own.Stiction(arguments.stiction.resolve(), Setting(False, Path(scratch)))
        run = ("run", STUDY, "--backend", "cpu", "--no-audit", "--json")
        result = json.loads(stiction.output(*run))
        points = result["results"][:: arguments.every]
        siconos = [build_siconos(Path(scratch)), result["study"]["time"]["steps"]]
        siconos += [point["point"]["scale"] for point in points]

        started = contest.processor_seconds()
        stiction.output(*run)
        between = contest.processor_seconds()
        rows = subprocess.check_output([str(word) for word in siconos], text=True).splitlines()
        theirs = (contest.processor_seconds() - between) * len(result["results"]) / len(points)
    gap = max(
        abs(point["observables"][name]["mean"] / float(peak) - 1)
        for point, row in zip(points, rows, strict=True)
        for name, peak in zip(("peak_a", "peak_b"), row.split(), strict=True)
    )
    source = "" if arguments.every == 1 else f", extrapolated from {len(points)} histories"
    print(f"stiction takes {between - started:.2f} s, and Siconos {theirs:.0f} s{source}.")
    print(f"Their peaks differ by at most {gap:.2%}.\n")
    row = tables.aim_row("Pounding, against Siconos", theirs / (between - started), AIM)
    print(tables.table(["Speed", "Measured", "Aim", ""], [row]))
    return 0 if gap <= ALLOWED_GAP else 1


if __name__ == "__main__":
    sys.exit(main())
