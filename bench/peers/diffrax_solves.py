"""Diffrax, where the scheme is its Euler step followed by a map: `diffeqsolve` under `vmap`, at
its fastest settings for a fixed step (`UnsafeBrownianPath`, `ForwardMode`, only the end saved)."""

from collections.abc import Callable
from typing import Any

import diffrax
import jax
import jax.numpy as jnp
import lineax
from jax import Array

from peers import coefficients, jax_scans
from peers.programs import Setting, Trial
from peers.workloads import Workload

Field = Callable[[Any, Array, Any], Any]


class MappedEuler(diffrax.Euler):  # type: ignore[misc]
    then: Callable[[Array, Array], Array]  # of the old state and Euler's

    def step(self, terms: Any, t0: Any, t1: Any, y0: Any, *others: Any, **named: Any) -> Any:
        moved, error, _, state, result = super().step(terms, t0, t1, y0, *others, **named)
        y1 = self.then(y0, moved)
        return y1, error, {"y0": y0, "y1": y1}, state, result


def solve(
    workload: Workload, solver: Any, fields: tuple[Field, Field], start: Array, noise: Any
) -> Array:
    end = jnp.asarray(workload.study["time"]["end"], start.dtype)
    terms = diffrax.MultiTerm(diffrax.ODETerm(fields[0]), diffrax.ControlTerm(fields[1], noise))
    solution = diffrax.diffeqsolve(
        terms,
        solver,
        0 * end,
        end,
        end / workload.steps,
        start,
        adjoint=diffrax.ForwardMode(),
        max_steps=workload.steps + 1,
        throw=False,
    )
    last: Array = solution.ys[0]
    return last


def brownian(key: Array, *shape: int) -> Any:
    return diffrax.UnsafeBrownianPath(jax.ShapeDtypeStruct(shape, jnp.float32), key)


def coulomb(workload: Workload, paths: int, key: Array) -> Array:
    m, k, c = workload.parameters("m k c")

    def path(own: Array, alpha: Array, sigma: Array) -> Array:
        grip = workload.step / m * alpha
        solver = MappedEuler(lambda _, y: jnp.stack([y[0], y[1] - jnp.clip(y[1], -grip, grip)]))
        fields = (
            lambda _t, y, _: jnp.stack([y[1], -(k * y[0] + c * y[1]) / m]),
            lambda _t, _y, _: jnp.stack([0 * sigma, sigma / m]),
        )
        x, v = solve(workload, solver, fields, jnp.zeros(2), brownian(own))
        return jax_scans.energy(workload, x, v)

    keys = jax.random.split(key, paths * workload.points)
    return jax.vmap(path)(keys, *coefficients.swept(workload, paths)).mean(keepdims=True)


def sphere(workload: Workload, paths: int, key: Array) -> Array:
    sigma = jnp.full(3, workload.parameters("sigma")[0])
    solver = MappedEuler(lambda old, moved: jnp.stack(jax_scans.onto_sphere(old, moved)))
    fields = (
        lambda _t, _y, _: jnp.zeros(3),
        lambda _t, _y, _: lineax.DiagonalLinearOperator(sigma),
    )

    def path(own: Array) -> Array:
        return solve(workload, solver, fields, jnp.array([0.0, 0.0, 1.0]), brownian(own, 3))[2]

    return jax.vmap(path)(jax.random.split(key, paths)).mean(keepdims=True)


def growth(workload: Workload, paths: int, key: Array) -> Array:
    mu, sigma, x0 = workload.parameters("mu sigma x0")
    fields = (lambda _t, y, _: mu * y, lambda _t, y, _: lineax.DiagonalLinearOperator(sigma * y))

    def path(own: Array) -> Array:
        start = jnp.full(3, x0, jnp.float32)
        return solve(workload, diffrax.Euler(), fields, start, brownian(own, 3))

    ends = jax.vmap(path, out_axes=1)(jax.random.split(key, paths))
    return jax_scans.growth_means(workload, ends)


ENSEMBLES = {"coulomb": coulomb, "sweep": coulomb, "sphere": sphere, "growth": growth}


def prepare(workload: Workload, setting: Setting) -> Trial | None:
    if workload.name not in ENSEMBLES:
        return None
    paths = max((1 << 20 if setting.on_gpu else 1024) // workload.points, 1)
    return jax_scans.jitted(ENSEMBLES[workload.name], workload, paths, setting)
