"""The same problems in Numba and Diffrax. Neither ships a bridge or Sobol paths, and no scheme
beats Euler's at a wall or under friction, so they need the steps and paths of a plain run."""

import math
from collections.abc import Callable
from typing import Any

import diffrax
import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.random import SFC64, Generator

from peers.accuracy.problems import Problem
from peers.coefficients import Doubles
from peers.diffrax_solves import MappedEuler, brownian
from peers.numba_loops import BLOCK, compiled

# From a seed to one value for each path.
Sampler = Callable[[int], Doubles]


def numba_sampler(problem: Problem, steps: int) -> Sampler:
    h = problem.end / steps
    root = math.sqrt(h)
    is_coulomb, is_reflected = problem.name == "coulomb", problem.name == "reflected"
    start = 0.0 if is_coulomb else 0.5 if is_reflected else 100.0

    def together(rng: Generator) -> Doubles:
        x, other, z = np.full(BLOCK, start), np.zeros(BLOCK), np.empty(BLOCK)
        for _ in range(steps):
            for p in range(BLOCK):
                z[p] = rng.standard_normal()
            for p in range(BLOCK):
                if is_coulomb:
                    free = other[p] - h * (x[p] + 0.1 * other[p]) + root * z[p]
                    x[p] += h * other[p]
                    other[p] = free - min(max(free, -h), h)
                elif is_reflected:
                    x[p] = max(x[p] - 1.5 * h * (x[p] + 0.2) + 0.8 * root * z[p], 0.0)
                else:
                    x[p] *= 1 + 0.05 * h + 0.3 * root * z[p]
                    other[p] = max(other[p], x[p])
        if is_coulomb:
            x[:] = (x * x + other * other) / 2
        return x if is_coulomb or is_reflected else np.where(other >= 130, 1.0, 0.0)

    def until_exit(rng: Generator) -> Doubles:
        times = np.zeros(BLOCK)
        for p in range(BLOCK):
            x, taken = 0.0, 0
            while abs(x) < 1 and taken < steps:
                x, taken = x - h * x + root * rng.standard_normal(), taken + 1
            times[p] = taken * h
        return times

    loop = compiled(until_exit if problem.name == "exit" else together)
    return lambda seed: loop(Generator(SFC64(seed)))


def diffrax_sampler(problem: Problem, steps: int) -> Sampler:
    h = problem.end / steps

    def solve(key: Array, start: Array, drift: Any, noise: Any, then: Any, stop: Any = None) -> Any:
        terms = diffrax.MultiTerm(
            diffrax.ODETerm(lambda _t, y, _: drift(y)),
            diffrax.ControlTerm(lambda _t, y, _: noise(y), brownian(key)),
        )
        return diffrax.diffeqsolve(
            terms,
            MappedEuler(lambda _, y: then(y)),
            0.0,
            float(problem.end),
            h,
            start,
            adjoint=diffrax.ForwardMode(),
            max_steps=steps + 1,
            throw=False,
            event=diffrax.Event(lambda t, y, args, **_: stop(y)) if stop else None,
        )

    def path(key: Array) -> Any:
        if problem.name == "coulomb":
            ends = solve(
                key,
                jnp.zeros(2),
                lambda y: jnp.stack([y[1], -y[0] - 0.1 * y[1]]),
                lambda _: jnp.array([0.0, 1.0]),
                lambda y: jnp.stack([y[0], y[1] - jnp.clip(y[1], -h, h)]),
            ).ys[0]
            return ends @ ends / 2
        if problem.name == "reflected":
            return solve(
                key,
                jnp.array(0.5),
                lambda y: -1.5 * (y + 0.2),
                lambda _: jnp.array(0.8),
                lambda y: jnp.maximum(y, 0),
            ).ys[0]
        if problem.name == "exit":
            return solve(
                key,
                jnp.array(0.0),
                lambda y: -y,
                lambda _: jnp.array(1.0),
                lambda y: y,
                lambda y: jnp.abs(y) >= 1,
            ).ts[0]
        return (
            solve(
                key,
                jnp.array(100.0),
                lambda y: 0.05 * y,
                lambda y: 0.3 * y,
                lambda y: y,
                lambda y: y >= 130,
            ).ys[0]
            >= 130
        )

    program = jax.jit(lambda seed: jax.vmap(path)(jax.random.split(jax.random.key(seed), BLOCK)))
    return lambda seed: np.asarray(program(seed), np.float64)


SAMPLERS = {"Numba": numba_sampler, "Diffrax": diffrax_sampler}
