"""One workload: every program compiles, they take turns, and their answers are compared."""

import importlib
import math
import os
import resource
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from peers import own
from peers.programs import Peer, Setting, Trial
from peers.workloads import Workload

# In standard errors. A whole run compares about a hundred figures.
ALLOWED_GAP = 4.5
# A program that has run for this long takes no more turns.
ENOUGH_SECONDS = 4.0
# A GPU needs this many times a core's paths to be full.
GPU_SCALE = 64


def claim_device(on_gpu: bool) -> None:
    """Before any peer is imported, as each then looks at what it has."""
    if on_gpu:
        # stiction would use all the GPUs, and the others one.
        visible = os.environ.get("CUDA_VISIBLE_DEVICES", "0")
        os.environ["CUDA_VISIBLE_DEVICES"] = visible.split(",")[0]
        # JAX would otherwise take most of the memory from the others.
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    else:
        os.environ["JAX_PLATFORMS"] = "cpu"
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def processor_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


@dataclass(frozen=True)
class Rules:
    setting: Setting
    rounds: int
    turn_seconds: float
    share: float  # of a study's own paths, that stiction runs

    @property
    def clock(self) -> Callable[[], float]:
        """Processor time is disturbed little by other programs, but does not see a GPU."""
        return time.perf_counter if self.setting.on_gpu else processor_seconds


@dataclass
class Score:
    compile_seconds: float = math.nan
    nanoseconds: float = math.inf  # for a path-step, in the best turn
    audited_nanoseconds: float = math.nan  # stiction's, with its audit on
    gap: float = 0  # the largest from stiction's figures, in standard errors
    fault: str = ""


@dataclass
class Runner:
    """A trial, and all that it has answered so far."""

    trial: Trial
    score: Score
    answers: list[Sequence[float]] = field(default_factory=list)
    spent: float = 0

    def take_turn(self, workload: Workload, rules: Rules) -> None:
        if self.spent > ENOUGH_SECONDS:
            return
        started, calls, seconds = rules.clock(), 0, 0.0
        while seconds < rules.turn_seconds:
            # Seed 0 is stiction's, and one peer has its noise.
            self.answers.append(self.trial.run(1 + len(self.answers)))
            calls, seconds = calls + 1, rules.clock() - started
        self.spent += seconds
        self.score.nanoseconds = min(
            self.score.nanoseconds, cost(workload, calls * self.trial.paths, seconds)
        )

    def judge(self, expected: list[own.Figure], own_paths: int) -> None:
        """Both standard errors come from stiction's larger sample."""
        root = math.sqrt(1 / own_paths + 1 / (len(self.answers) * self.trial.paths))
        gaps = [
            abs(math.fsum(values) / len(values) - figure.mean) / (figure.deviation * root)
            for figure, values in zip(expected, zip(*self.answers, strict=True), strict=True)
        ]
        self.score.gap = max(gaps)
        if not all(gap <= ALLOWED_GAP for gap in gaps):
            self.score.fault = "WRONG ANSWER"


def cost(workload: Workload, paths: int, seconds: float) -> float:
    return 1e9 * seconds / (paths * workload.points * workload.steps)


def enter(peer: Peer, workload: Workload, stiction: own.Stiction, rules: Rules) -> Runner | None:
    if workload.is_matched not in peer.runs_matched:
        return None
    module = importlib.import_module(f"peers.{peer.module}")
    started = rules.clock()
    trial = module.prepare(workload, rules.setting)
    if trial is None:
        return None
    runner = Runner(trial, Score(rules.clock() - started))
    if peer.shares_noise:
        same_paths = own.figures(workload, stiction.result(workload, trial.paths))
        if not math.isclose(trial.run(0)[0], same_paths[0].mean, rel_tol=1e-11):
            runner.score.fault = "OTHER NOISE"
    return runner


def own_seconds(stiction: own.Stiction, workload: Workload, paths: int) -> float:
    """On a CPU the whole program counts. On a GPU, which is slow to start, the integration."""
    if stiction.setting.on_gpu:
        return float(stiction.result(workload, paths)["execution"]["seconds"]["integrate"])
    started = processor_seconds()
    stiction.run(workload, paths)
    return processor_seconds() - started


def own_compile_seconds(stiction: own.Stiction, workload: Workload) -> float:
    """What a small run costs more with an empty cache."""
    paths = 1 if workload.points > 1 else 256
    stiction.empty_cache()
    if stiction.setting.on_gpu:
        return float(stiction.result(workload, paths)["execution"]["seconds"]["compile"])
    return own_seconds(stiction, workload, paths) - own_seconds(stiction, workload, paths)


def hold(
    workload: Workload, stiction: own.Stiction, peers: Sequence[Peer], rules: Rules
) -> dict[str, Score]:
    """Scores by name, stiction's among them. A peer that fails does not stop the others."""
    scale = GPU_SCALE if rules.setting.on_gpu and workload.points == 1 else 1
    paths = max(round(workload.study["paths"] * rules.share * scale), 2)
    scores = {"stiction": Score(own_compile_seconds(stiction, workload))}
    result = stiction.result(workload, paths)
    runners = []
    for peer in peers:
        try:
            if runner := enter(peer, workload, stiction, rules):
                runner.take_turn(workload, rules)
                runners.append(runner)
                scores[peer.name] = runner.score
        except Exception:
            print(f"{peer.name} failed on {workload.name}:", file=sys.stderr)
            traceback.print_exc(limit=-3)
            scores[peer.name] = Score(fault="FAILED")
    best = own_seconds(stiction, workload, paths)
    for _ in range(rules.rounds - 1):
        for runner in runners:
            runner.take_turn(workload, rules)
        best = min(best, own_seconds(stiction, workload, paths))
    scores["stiction"].nanoseconds = cost(workload, paths, best)
    audited = replace(stiction, options=())
    with_audit = min(own_seconds(audited, workload, paths) for _ in range(2))
    scores["stiction"].audited_nanoseconds = cost(workload, paths, with_audit)
    for runner in runners:
        runner.judge(own.figures(workload, result), paths)
    return scores
