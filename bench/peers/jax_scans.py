"""JAX: one jitted `lax.scan` over the steps, with all paths as arrays. The noise is drawn in
single precision, which is much faster, whatever the state's."""

import math
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from peers import coefficients
from peers.programs import Setting, Trial
from peers.workloads import LEVELS, Workload

jax.config.update("jax_enable_x64", True)

Ensemble = Callable[[Workload, int, Array], Array]


def normals(key: Array, *shape: int) -> Array:
    return jax.random.normal(key, shape, jnp.float32).astype(jnp.float64)


def scan(step: Callable[..., Any], state: Any, key: Array, count: int, *tables: Any) -> Any:
    """Calls step(state, key, *rows), where each table has a row for each step."""
    rows = (jax.random.split(key, count), *tables)
    return lax.scan(lambda old, row: (step(old, *row), None), state, rows)[0]


def oscillator_step(workload: Workload, paths: int) -> Callable[..., tuple[Array, Array]]:
    m, k, c = workload.parameters("m k c")
    is_swept = workload.points > 1
    alpha, sigma = (
        coefficients.swept(workload, paths) if is_swept else workload.parameters("alpha sigma")
    )

    def step(x: Array, v: Array, h: float, dw: Array) -> tuple[Array, Array]:
        free = v - h / m * (k * x + c * v) + dw * (sigma / m)
        return x + h * v, free - jnp.clip(free, -h / m * alpha, h / m * alpha)

    return step


def energy(workload: Workload, x: Array, v: Array) -> Array:
    m, k = workload.parameters("m k")
    return (m * v**2 + k * x**2) / 2


def coulomb(workload: Workload, paths: int, key: Array) -> Array:
    size, h = paths * workload.points, workload.step
    advance = oscillator_step(workload, paths)

    def step(state: tuple[Array, Array], own: Array) -> tuple[Array, Array]:
        return advance(*state, h, math.sqrt(h) * normals(own, size))

    x, v = scan(step, (jnp.zeros(size), jnp.zeros(size)), key, workload.steps)
    return energy(workload, x, v).mean(keepdims=True)


def converge(workload: Workload, paths: int, key: Array) -> Array:
    """Over one coarsest step at a time, each level scans its increments and keeps its nodes."""
    advance = oscillator_step(workload, paths)

    def nodes_of(start: Array, h: float, increments: Array) -> Array:
        def step(state: Array, dw: Array) -> tuple[Array, Array]:
            moved = jnp.stack(advance(state[0], state[1], h, dw))
            return moved, moved

        return jnp.concatenate([start[None], lax.scan(step, start, increments)[1]])

    def largest(gaps: Array) -> Array:
        return (gaps[:, 0] ** 2 + gaps[:, 1] ** 2).max(axis=0)

    def coarsest_step(state: tuple[Array, Array, Array], own: Array) -> tuple[Array, Array, Array]:
        starts, sup, nodes = state
        h = workload.step
        dw = math.sqrt(h) * normals(own, 1 << LEVELS, paths)
        fine = nodes_of(starts[LEVELS], h, dw)
        ends, between, at_nodes = [fine[-1]], [], []
        for level in reversed(range(LEVELS)):
            h, dw = 2 * h, dw[::2] + dw[1::2]
            coarse = nodes_of(starts[level], h, dw)
            between.append(largest((coarse[:-1] + coarse[1:]) / 2 - fine[1::2]))
            at_nodes.append(largest(coarse - fine[::2]))
            ends.append(coarse[-1])
            fine = coarse
        sup = jnp.maximum(sup, jnp.stack(between[::-1]))
        return jnp.stack(ends[::-1]), sup, jnp.maximum(nodes, jnp.stack(at_nodes[::-1]))

    none = jnp.zeros((LEVELS, paths))
    start = (jnp.zeros((LEVELS + 1, 2, paths)), none, none)
    ends, sup, nodes = scan(coarsest_step, start, key, workload.steps >> LEVELS)
    final = ((ends[:-1] - ends[1:]) ** 2).sum(axis=1)
    weak = -jnp.diff(energy(workload, ends[:, 0], ends[:, 1]), axis=0)
    return jnp.concatenate([jnp.maximum(sup, nodes), nodes, final, weak]).mean(axis=1)


def onto_sphere(old: Any, moved: Any) -> tuple[Array, ...]:
    """Back to the unit sphere along the old normal. Both points are three arrays."""
    outward = sum(a * b for a, b in zip(old, moved, strict=True))
    tangent = [b - outward * a for a, b in zip(old, moved, strict=True)]
    height = jnp.sqrt(1 - sum(t * t for t in tangent))
    return tuple(t + height * a for a, t in zip(old, tangent, strict=True))


def sphere(workload: Workload, paths: int, key: Array) -> Array:
    kick = workload.parameters("sigma")[0] * math.sqrt(workload.step)

    def step(point: tuple[Array, ...], own: Array) -> tuple[Array, ...]:
        z = normals(own, 3, paths)
        return onto_sphere(point, [point[i] + kick * z[i] for i in range(3)])

    start = (jnp.zeros(paths), jnp.zeros(paths), jnp.ones(paths))
    return jnp.stack([scan(step, start, key, workload.steps)[2].mean()])


def pendulum(workload: Workload, paths: int, key: Array) -> Array:
    c, temperature = workload.parameters("c T")
    h = workload.step
    in_mean, in_slope = coefficients.averaging_weights(workload)
    idle = int((in_mean == 0).sum()) - 1

    def step(state: tuple[Array, ...], own: Array) -> tuple[Array, ...]:
        angle, spin, speed, sine = state
        bath = math.sqrt(2 * c * temperature * h) * normals(own, paths) - c * h * (spin + speed)
        spin = spin + bath - h * sine
        angle = angle + h * spin
        return angle, spin, speed + bath, jnp.sin(angle)

    def observed_step(both: Any, own: Array, weight: Array, lever: Array) -> Any:
        angle, spin, speed, sine = state = step(both[0], own)
        kinetic = (spin**2 + speed**2) / 2
        terms = (weight * kinetic, weight * sine**2, weight * jnp.cos(angle), lever * kinetic)
        return state, tuple(total + term for total, term in zip(both[1], terms, strict=True))

    early, late = jax.random.split(key)
    none = (jnp.zeros(paths),) * 4
    start = (scan(step, none, early, idle), none)
    tables = (in_mean[idle + 1 :], in_slope[idle + 1 :])
    sums = jnp.stack(scan(observed_step, start, late, workload.steps - idle, *tables)[1]).mean(1)
    return jnp.stack([sums[0], sums[1] / sums[2], sums[3]])


def prandtl(workload: Workload, paths: int, key: Array) -> Array:
    k, cubic, damping = workload.parameters("k b a")
    h = workload.step
    flow, root, spread, output = coefficients.kanai_tajimi(workload)
    stiffnesses, reaches = coefficients.elements(workload)

    def step(state: Any, own: Array) -> Any:
        x, v, stretches, a, b, peak = state
        z = normals(own, 2, paths)
        force = output[0] * a + output[1] * b + (k + cubic * x**2) * x + damping * v
        force += sum(stiffness * u for stiffness, u in zip(stiffnesses, stretches, strict=True))
        x = x + h * v
        return (
            x,
            v - h * force,
            [jnp.clip(u + h * v, -r, r) for u, r in zip(stretches, reaches, strict=True)],
            flow[0, 0] * a + flow[0, 1] * b + root[0, 0] * z[0],
            flow[1, 0] * a + flow[1, 1] * b + root[1, 0] * z[0] + root[1, 1] * z[1],
            jnp.maximum(peak, jnp.abs(x)),
        )

    first, rest = jax.random.split(key)
    none, z = jnp.zeros(paths), normals(first, 2, paths)
    start = (none, none, [none] * len(reaches), spread[0] * z[0], spread[1] * z[1], none)
    x, *_, peak = scan(step, start, rest, workload.steps)
    return jnp.stack([(x**2).mean(), peak.mean()])


def lattice(workload: Workload, paths: int, key: Array) -> Array:
    sites, beta, gamma, hot = workload.parameters("n beta gamma hot")
    half = workload.step / 2
    decay, hot_kick, cold_kick = coefficients.baths(workload)
    in_mean, _ = coefficients.averaging_weights(workload)

    def step(state: tuple[Array, ...], own: Array, weight: Array) -> tuple[Array, ...]:
        q, v, force, heat = state
        z = normals(own, 2, paths)
        kicked = v + half * force
        v = kicked.at[0].set(decay * kicked[0] + hot_kick * z[0])
        v = v.at[-1].set(decay * kicked[-1] + cold_kick * z[1])
        q = q + half * (kicked + v)
        stretch = jnp.diff(jnp.pad(q, ((1, 1), (0, 0))), axis=0)
        force = jnp.diff(stretch * (1 + beta * stretch**2), axis=0)
        v = v + half * force
        return q, v, force, heat + weight * v[0] ** 2

    none = jnp.zeros((int(sites), paths))
    _, v, _, heat = scan(step, (none, none, none, none[0]), key, workload.steps, in_mean[1:])
    return jnp.stack([gamma * (hot - heat.mean()), (v[15] ** 2).mean()])


def growth_means(workload: Workload, x: Array) -> Array:
    wide = x.astype(jnp.float64)
    return jnp.append(wide.mean(axis=1), ((wide[0] - workload.parameters("near")[0]) ** 2).mean())


def growth(workload: Workload, paths: int, key: Array) -> Array:
    mu, sigma, x0 = workload.parameters("mu sigma x0")
    rate, kick = mu * workload.step, sigma * math.sqrt(workload.step)

    def step(x: Array, own: Array) -> Array:
        return x + x * (rate + kick * jax.random.normal(own, x.shape, jnp.float32))

    start = jnp.full((3, paths), x0, jnp.float32)
    return growth_means(workload, scan(step, start, key, workload.steps))


# With the paths of one call on a CPU, whose arrays then stay in the cache, and on a GPU.
ENSEMBLES: dict[str, tuple[Ensemble, int, int]] = {
    "coulomb": (coulomb, 16384, 1 << 20),
    "converge": (converge, 256, 1 << 16),
    "sphere": (sphere, 4096, 1 << 20),
    "pendulum": (pendulum, 4096, 1 << 20),
    "prandtl": (prandtl, 4096, 1 << 19),
    "lattice": (lattice, 256, 1 << 16),
    "sweep": (coulomb, 1, 8),
    "growth": (growth, 8192, 1 << 20),
}


def jitted(ensemble: Ensemble, workload: Workload, paths: int, setting: Setting) -> Trial:
    if (jax.default_backend() == "gpu") != setting.on_gpu:
        raise RuntimeError(f"JAX runs on the {jax.default_backend()} here")
    # On one core the older form of Threefry is the faster, but for this one scan.
    jax.config.update("jax_threefry_partitionable", setting.on_gpu or ensemble is growth)
    traced = jax.jit(lambda seed: ensemble(workload, paths, jax.random.key(seed)))
    program = traced.lower(0).compile()
    return Trial(paths, lambda seed: program(seed).tolist())


def prepare(workload: Workload, setting: Setting) -> Trial:
    ensemble, cpu_paths, gpu_paths = ENSEMBLES[workload.name]
    return jitted(ensemble, workload, gpu_paths if setting.on_gpu else cpu_paths, setting)
