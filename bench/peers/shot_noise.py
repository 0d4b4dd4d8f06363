"""Times shot noise beside a Numba loop, and checks both against the exact mean.

Exits with 1 if an answer is wrong. A missed aim is only marked.
"""

import argparse
import json
import math
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.random import SFC64, Generator

from peers import contest, own, tables
from peers.coefficients import Doubles
from peers.numba_loops import BLOCK, compiled
from peers.programs import Setting

RATE, SIZE, DECAY, STEP, STEPS, BLOCKS = 2.5, 0.6, 1.25, 0.004, 2500, 256
STUDY = {
    "model": {
        "equations": [f"dx = -{DECAY}*x*dt"],
        "events": [{"rate": RATE, "set": {"x": f"x + exponential({SIZE})"}}],
    },
    "time": {"end": STEP * STEPS, "steps": STEPS, "outputs": 0},
    "paths": BLOCK * BLOCKS,
}
AIM = 4


def with_clocks(rng: Generator) -> Doubles:
    """The same method as stiction's, which draws only at a firing."""
    x, clocks = np.zeros(BLOCK), rng.standard_exponential(BLOCK)
    for _ in range(STEPS):
        for p in range(BLOCK):
            x[p] -= DECAY * STEP * x[p]
            clocks[p] -= RATE * STEP
        for p in range(BLOCK):
            while clocks[p] < 0:
                x[p] += SIZE * rng.standard_exponential()
                clocks[p] += rng.standard_exponential()
    return x


def with_coins(rng: Generator) -> Doubles:
    """The usual loop, which tosses a coin at each step."""
    x = np.zeros(BLOCK)
    for _ in range(STEPS):
        for p in range(BLOCK):
            x[p] -= DECAY * STEP * x[p]
            if rng.random() < RATE * STEP:
                x[p] += SIZE * rng.standard_exponential()
    return x


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m peers.shot_noise", description=__doc__)
    parser.add_argument("stiction", type=Path)
    arguments = parser.parse_args()
    contest.claim_device(on_gpu=False)
    with tempfile.TemporaryDirectory() as scratch:
        stiction = own.Stiction(arguments.stiction.resolve(), Setting(False, Path(scratch)))
        file = Path(scratch) / "shots.json"
        file.write_text(json.dumps(STUDY))
        run = ("run", file, "--backend", "cpu", "--no-audit", "--json")
        results = [json.loads(stiction.output(*run)) for _ in range(4)]
    seconds = min(result["execution"]["seconds"]["integrate"] for result in results)
    means = [results[0]["results"][0]["observables"]["x"]["mean"]]
    rows = []
    for name, loop in ("a coin at each step", with_coins), ("clocks", with_clocks):
        sample, rng, times = compiled(loop), Generator(SFC64(1)), []
        sample(rng)
        for _ in range(4):
            started = contest.processor_seconds()
            values = [sample(rng) for _ in range(BLOCKS)]
            times.append(contest.processor_seconds() - started)
        means.append(np.mean(values))
        rows.append(
            tables.aim_row(f"Shot noise, against Numba with {name}", min(times) / seconds, AIM)
        )
    print(tables.table(["Speed", "Measured", "Aim", ""], rows))
    error = SIZE * math.sqrt(RATE / DECAY / (BLOCK * BLOCKS))
    return 0 if all(abs(mean - RATE * SIZE / DECAY) < 4.5 * error for mean in means) else 1


if __name__ == "__main__":
    sys.exit(main())
