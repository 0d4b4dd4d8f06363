"""The peers, and what the harness asks of each.

A peer's module has `prepare(workload, setting)`. It compiles, and gives a Trial, or None for a
workload that it does not take.
"""

import importlib.metadata
import importlib.util
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Setting:
    on_gpu: bool
    scratch: Path


@dataclass(frozen=True)
class Trial:
    paths: int  # of each point, in one call
    run: Callable[[int], Sequence[float]]  # from a seed to the means, once the device has finished


@dataclass(frozen=True)
class Peer:
    name: str
    module: str
    needs: str  # a Python package, or else a compiler
    gaussians: str
    # The least ratios wanted: on the Coulomb oscillator's `run`, and on the other workloads.
    aims: tuple[float, float]
    shares_noise: bool = False  # with stiction, so that their means must agree to rounding

    def is_installed(self) -> bool:
        if self.needs in COMPILERS:
            return shutil.which(self.needs) is not None
        return importlib.util.find_spec(self.needs) is not None

    def label(self) -> str:
        if self.needs in COMPILERS:
            return self.name
        package = importlib.metadata.packages_distributions()[self.needs][0]
        return f"{self.name} {importlib.metadata.version(package)}"


COMPILERS = ("c++", "nvcc")
OWN_GAUSSIANS = "Philox4x32-10, Box-Muller; 32 random bits, single precision"
THREEFRY = "Threefry, inverse erf; 23 random bits, single precision"
SFC64 = "SFC64, ziggurat; 52 random bits, double precision, or 23 and single for a single state"
XOROSHIRO = "xoroshiro128+, Box-Muller; 53 random bits, double precision"
CURAND_DOUBLE = "`curand_normal2_double` on Philox; 53 random bits, double precision"
CURAND_SINGLE = "`curand_normal4` on Philox; 32 random bits, single precision, approximate sine"

CPU_PEERS = (
    Peer("Numba", "numba_loops", "numba", SFC64, (10, 5)),
    Peer("JAX", "jax_scans", "jax", THREEFRY, (20, 10)),
    Peer("Diffrax", "diffrax_solves", "diffrax", THREEFRY, (150, 50)),
    Peer("Intrinsics", "by_hand", "c++", "stiction's own, to the bit", (0.85, 0), True),
)
GPU_PEERS = (
    Peer("cuRAND", "by_hand", "nvcc", CURAND_SINGLE, (0.9, 0)),
    Peer("CuPy", "cupy_kernel", "cupy", CURAND_DOUBLE, (2, 0)),
    Peer("Numba-CUDA", "numba_kernel", "numba", XOROSHIRO, (2, 0)),
    Peer("JAX", "jax_scans", "jax", THREEFRY, (20, 20)),
    Peer("Diffrax", "diffrax_solves", "diffrax", THREEFRY, (20, 20)),
)
