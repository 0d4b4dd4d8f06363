"""What the peers work out once, before their loops."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peers.workloads import Workload

Doubles = NDArray[np.float64]


class Filter(NamedTuple):
    """The exact step of a Kanai-Tajimi filter: z' = flow z + root (two Gaussians)."""

    flow: Doubles
    root: Doubles
    start: Doubles  # the stationary standard deviations
    output: Doubles


def kanai_tajimi(workload: Workload) -> Filter:
    s0, omega, zeta = workload.parameters("S0 omega zeta")
    output = np.array([omega**2, 2 * zeta * omega])
    rates, modes = np.linalg.eig(np.array([[0, 1], -output]))
    flow = np.real(modes * np.exp(rates * workload.step) @ np.linalg.inv(modes))
    variances = math.pi * s0 / (2 * zeta * omega) * np.array([omega**-2, 1])
    root = np.linalg.cholesky(np.diag(variances) - flow * variances @ flow.T)
    return Filter(flow, root.astype(np.float64), np.sqrt(variances), output)


def elements(workload: Workload) -> tuple[Doubles, Doubles]:
    """The stiffnesses of a Prandtl model's elements, and how far each can stretch."""
    listed = workload.study["model"]["elements"]
    stiffnesses = np.array([element["stiffness"] for element in listed], np.float64)
    return stiffnesses, np.array([element["threshold"] for element in listed]) / stiffnesses


def averaging_weights(workload: Workload) -> tuple[Doubles, Doubles]:
    """For each grid point, its weight in a time average after the burn-in, and in a slope."""
    first = round(workload.study["time"].get("burn_in", 0) / workload.step)
    mean = np.zeros(workload.steps + 1)
    mean[first:] = 1 / (workload.steps - first)
    mean[[first, -1]] /= 2
    centred = (np.arange(workload.steps + 1) - (first + workload.steps) / 2) * workload.step
    return mean, mean * centred / (mean @ centred**2)


def baths(workload: Workload) -> tuple[float, float, float]:
    """The decay of an end site's velocity in a step, and the kicks of the hot and cold baths."""
    gamma, hot, cold = workload.parameters("gamma hot cold")
    decay = math.exp(-gamma * workload.step)
    return decay, math.sqrt(hot * (1 - decay**2)), math.sqrt(cold * (1 - decay**2))


def swept(workload: Workload, paths: int) -> tuple[Doubles, Doubles]:
    """The oscillator's alpha and sigma for each path of each point."""
    alpha, sigma = np.meshgrid(workload.axis("alpha"), workload.axis("sigma"), indexing="ij")
    return np.repeat(alpha, paths), np.repeat(sigma, paths)
