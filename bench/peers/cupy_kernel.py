"""CuPy, the usual way for a time loop: a RawKernel with cuRAND's Gaussians in double precision."""

from pathlib import Path

import cupy
import numpy as np

from peers.by_hand import coulomb_coefficients
from peers.programs import Setting, Trial
from peers.workloads import Workload

BLOCKS, THREADS = 1 << 15, 128


def prepare(workload: Workload, _setting: Setting) -> Trial | None:
    if workload.name != "coulomb":
        return None
    source = (Path(__file__).parent / "kernels" / "coulomb_cupy.cu").read_text()
    kernel = cupy.RawKernel(source, "oscillate", backend="nvcc")
    kernel.compile()
    energies = cupy.empty(BLOCKS * THREADS)
    fixed = (np.int32(workload.steps), *map(np.float64, coulomb_coefficients(workload)), energies)

    def run(seed: int) -> list[float]:
        kernel((BLOCKS,), (THREADS,), (np.uint64(seed), *fixed))
        return [float(energies.mean())]

    return Trial(energies.size, run)
