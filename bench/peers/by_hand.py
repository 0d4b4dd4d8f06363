"""The kernels for the Coulomb oscillator alone, compiled for this very machine."""

import ctypes
import math
import subprocess
from pathlib import Path

from peers.programs import Setting, Trial
from peers.workloads import Workload

KERNELS = Path(__file__).parent / "kernels"
CPU_PATHS, GPU_PATHS = 4096, 1 << 23


def coulomb_coefficients(workload: Workload) -> list[float]:
    """The members of kernels/oscillator.hpp."""
    m, k, c, alpha, sigma = workload.parameters("m k c alpha sigma")
    h = workload.step
    return [h, 1 - h * c / m, h * k / m, math.sqrt(h) * sigma / m, h * alpha / m, m, k]


def library(setting: Setting) -> ctypes.CDLL:
    output = setting.scratch / "by_hand.so"
    compiler = (
        ["nvcc", "-O3", "-arch=native", "-Xcompiler=-fPIC", str(KERNELS / "coulomb.cu")]
        if setting.on_gpu
        else ["c++", "-O3", "-march=native", "-fPIC", str(KERNELS / "coulomb.cpp")]
    )
    if not output.exists():
        subprocess.run([*compiler, "-std=c++17", "-shared", "-o", output], check=True)
    return ctypes.CDLL(str(output))


def prepare(workload: Workload, setting: Setting) -> Trial | None:
    if workload.name != "coulomb":
        return None
    energy = library(setting).mean_energy
    energy.restype = ctypes.c_double
    values = coulomb_coefficients(workload)
    model = (ctypes.c_double * len(values))(*values)
    paths = GPU_PATHS if setting.on_gpu else CPU_PATHS
    return Trial(paths, lambda seed: [energy(model, ctypes.c_uint64(seed), paths, workload.steps)])


def noise_alone(workload: Workload, setting: Setting) -> Trial:
    noise = library(setting).noise_alone
    noise.restype = ctypes.c_double
    return Trial(CPU_PATHS, lambda seed: [noise(ctypes.c_uint64(seed), CPU_PATHS, workload.steps)])
