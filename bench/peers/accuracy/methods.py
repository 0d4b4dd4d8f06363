"""stiction's ways to a mean, each with its best steps and paths."""

import json
import math
import statistics
from dataclasses import dataclass
from functools import cache
from typing import Any

from peers import own
from peers.accuracy.problems import Problem

# A run that would take longer is timed on a part of its paths.
LONGEST_SECONDS = 1.5
# In root-mean-square errors.
ALLOWED_MISS = 4.0


@dataclass(frozen=True)
class Method:
    name: str
    bridge: bool
    sobol: bool


PLAIN = Method("Plain", False, False)
BRIDGE = Method("Bridge", True, False)
SOBOL = Method("Bridge and Sobol points", True, True)


@dataclass(frozen=True)
class Timing:
    steps: int
    paths: int
    seconds: float
    is_extrapolated: bool
    is_right: bool


def result(stiction: own.Stiction, problem: Problem, command: str = "run", **keys: Any) -> Any:
    time = {"end": problem.end, "steps": keys.pop("steps"), "outputs": 0}
    file = stiction.setting.scratch / "accuracy.json"
    file.write_text(json.dumps(problem.study | {"time": time, "audit": False} | keys))
    return json.loads(stiction.output(command, file, "--backend", "cpu", "--threads", 1, "--json"))


def sample(
    stiction: own.Stiction, problem: Problem, method: Method, steps: int, paths: int, seed: int = 0
) -> tuple[Any, float]:
    """The observable's figures, and the seconds that the paths took."""
    sampling = "sobol" if method.sobol else "random"
    found = result(
        stiction,
        problem,
        steps=steps,
        paths=paths,
        seed=seed,
        bridge=method.bridge,
        sampling=sampling,
    )
    return found["results"][0]["observables"]["f"], found["execution"]["seconds"]["integrate"]


@cache
def error_law(stiction: own.Stiction, problem: Problem, bridge: bool) -> tuple[float, float, float]:
    """The bias at one step, its order, and the variance of a path."""
    order = 1 if bridge else problem.order
    steps = problem.trial_steps * (1 if order == 1 else 32)
    paths = 1 << (20 if order == 1 else 16)
    figures, _ = sample(stiction, problem, Method("", bridge, True), steps, paths, seed=99)
    return abs(figures["mean"] - problem.exact) * steps**order, order, figures["variance"]


def sobol_paths(
    stiction: own.Stiction, problem: Problem, method: Method, steps: int, error: float
) -> int:
    """Where that would take long, the error is taken to fall on as with independent paths."""
    paths = 64
    while True:
        runs = [sample(stiction, problem, method, steps, paths, seed) for seed in (1, 2)]
        spread = math.sqrt(statistics.fmean(figures["stderr"] ** 2 for figures, _ in runs))
        if spread <= error:
            return paths
        if runs[0][1] > LONGEST_SECONDS / 3:
            return math.ceil(paths * (spread / error) ** 2)
        paths *= 2


def best_timing(stiction: own.Stiction, problem: Problem, method: Method, share: float) -> Timing:
    error = share * problem.exact
    size, order, variance = error_law(stiction, problem, method.bridge)
    timings = []
    # The part of the squared error that is bias. With independent paths this one is best.
    for part in (1 / 3, 2 / 3) if method.sobol else (1 / (1 + 2 * order),):
        steps = math.ceil((size / (error * math.sqrt(part))) ** (1 / order))
        noise = error * math.sqrt(1 - part)
        paths = (
            sobol_paths(stiction, problem, method, steps, noise)
            if method.sobol
            else math.ceil(variance / noise**2)
        )
        tried = min(paths, 256)
        _, seconds = sample(stiction, problem, method, steps, tried)
        taken = min(paths, max(tried, int(tried * LONGEST_SECONDS / seconds)))
        runs = [
            sample(stiction, problem, method, steps, taken)
            for _ in range(1 if taken < paths else 3)
        ]
        figures = runs[0][0]
        allowed = ALLOWED_MISS * (error if taken == paths else math.hypot(error, figures["stderr"]))
        seconds = min(one for _, one in runs) * paths / taken
        is_right = abs(figures["mean"] - problem.exact) <= allowed
        timings.append(Timing(steps, paths, seconds, taken < paths, is_right))
    return min(timings, key=lambda timing: timing.seconds)
