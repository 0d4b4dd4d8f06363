"""Numba-CUDA, the usual way: one thread a path, with its own generator in double precision."""

import math
from typing import Any

import numpy as np
from numba import config, cuda
from numba.cuda.random import create_xoroshiro128p_states, xoroshiro128p_normal_float64

from peers.programs import Setting, Trial
from peers.workloads import Workload

# NUMBA_ENABLE_CUDASIM=1 rehearses the kernel in Python, where each thread is slow to seed.
BLOCKS, THREADS = (1, 4) if config.ENABLE_CUDASIM else (8192, 128)


def prepare(workload: Workload, _setting: Setting) -> Trial | None:
    if workload.name != "coulomb":
        return None
    m, k, c, alpha, sigma = workload.parameters("m k c alpha sigma")
    h, steps = workload.step, workload.steps
    kick, grip = sigma / m * math.sqrt(h), alpha / m * h

    def oscillate(states: Any, total: Any) -> None:
        path = cuda.grid(1)
        x = v = 0.0
        for _ in range(steps):
            free = v - h / m * (k * x + c * v) + kick * xoroshiro128p_normal_float64(states, path)
            x += h * v
            v = free - min(max(free, -grip), grip)
        cuda.atomic.add(total, 0, (m * v * v + k * x * x) / 2)

    paths = BLOCKS * THREADS
    states = create_xoroshiro128p_states(paths, seed=1)
    kernel = cuda.jit(oscillate)[BLOCKS, THREADS]

    def run(_seed: int) -> list[float]:
        """The generators go on from call to call, as seeding them is slow."""
        total = cuda.to_device(np.zeros(1))
        kernel(states, total)
        return [float(total.copy_to_host()[0]) / paths]

    run(0)
    return Trial(paths, run)
