"""Numba's best loop: a block of paths takes each step together, so that LLVM vectorises the
arithmetic, after a scalar loop has drawn the step's Gaussians. Parameters are constants."""

import math
from collections.abc import Callable

import numba
import numpy as np
from numpy.random import SFC64, Generator

from peers import coefficients
from peers.coefficients import Doubles
from peers.programs import Setting, Trial
from peers.workloads import LEVELS, Workload

BLOCK = 256
Loop = Callable[[Generator], Doubles]
compiled = numba.njit(fastmath=True, error_model="numpy")


def coulomb(workload: Workload) -> Loop:
    m, k, c = workload.parameters("m k c")
    h, steps = workload.step, workload.steps
    alphas, sigmas = coefficients.swept(workload, paths_of(workload))
    grips, kicks = h / m * alphas, math.sqrt(h) / m * sigmas

    def loop(rng: Generator) -> Doubles:
        energy = 0.0
        for first in range(0, len(grips), BLOCK):
            grip, kick = grips[first : first + BLOCK], kicks[first : first + BLOCK]
            size = len(grip)
            x, v, z = np.zeros(size), np.zeros(size), np.empty(size)
            for _ in range(steps):
                for p in range(size):
                    z[p] = rng.standard_normal()
                for p in range(size):
                    free = v[p] - h / m * (k * x[p] + c * v[p]) + kick[p] * z[p]
                    x[p] += h * v[p]
                    v[p] = free - min(max(free, -grip[p]), grip[p])
            for p in range(size):
                energy += (m * v[p] ** 2 + k * x[p] ** 2) / 2
        return np.array([energy / len(grips)])

    return loop


def converge(workload: Workload) -> Loop:
    """All levels in one pass. Row LEVELS is the finest grid, and each row is compared with the
    next, at its own nodes and half way between them."""
    m, k, c, alpha, sigma = workload.parameters("m k c alpha sigma")
    finest, steps = workload.step, workload.steps

    def loop(rng: Generator) -> Doubles:
        shape = (LEVELS + 1, BLOCK)
        x, v, dw = np.zeros(shape), np.zeros(shape), np.zeros(BLOCK)
        half_x, half_v, half_dw = np.zeros(shape), np.zeros(shape), np.zeros(shape)
        sup, nodes = np.zeros(shape), np.zeros(shape)
        for n in range(steps):
            for p in range(BLOCK):
                dw[p] = math.sqrt(finest) * rng.standard_normal()
            xs, vs = x[LEVELS], v[LEVELS]
            for p in range(BLOCK):
                free = vs[p] - finest / m * (k * xs[p] + c * vs[p]) + sigma / m * dw[p]
                xs[p] += finest * vs[p]
                vs[p] = free - min(max(free, -finest * alpha / m), finest * alpha / m)
            h, digits = finest, n
            for level in range(LEVELS - 1, -1, -1):
                fine_x, fine_v = x[level + 1], v[level + 1]
                mid_x, mid_v, mid_dw = half_x[level], half_v[level], half_dw[level]
                if digits % 2 == 0:
                    for p in range(BLOCK):
                        mid_x[p], mid_v[p], mid_dw[p] = fine_x[p], fine_v[p], dw[p]
                    break
                h, digits = 2 * h, digits // 2
                xs, vs, between, at_nodes = x[level], v[level], sup[level], nodes[level]
                for p in range(BLOCK):
                    dw[p] += mid_dw[p]
                    free = vs[p] - h / m * (k * xs[p] + c * vs[p]) + sigma / m * dw[p]
                    new_x = xs[p] + h * vs[p]
                    new_v = free - min(max(free, -h * alpha / m), h * alpha / m)
                    gap_x, gap_v = (xs[p] + new_x) / 2 - mid_x[p], (vs[p] + new_v) / 2 - mid_v[p]
                    between[p] = max(between[p], gap_x**2 + gap_v**2)
                    xs[p], vs[p] = new_x, new_v
                for p in range(BLOCK):
                    gap = (xs[p] - fine_x[p]) ** 2 + (vs[p] - fine_v[p]) ** 2
                    at_nodes[p] = max(at_nodes[p], gap)
        means = np.zeros(4 * LEVELS)
        for level in range(LEVELS):
            for p in range(BLOCK):
                xc, vc, xf, vf = x[level, p], v[level, p], x[level + 1, p], v[level + 1, p]
                means[level] += max(sup[level, p], nodes[level, p]) / BLOCK
                means[LEVELS + level] += nodes[level, p] / BLOCK
                means[2 * LEVELS + level] += ((xc - xf) ** 2 + (vc - vf) ** 2) / BLOCK
                means[3 * LEVELS + level] += (m * (vc**2 - vf**2) + k * (xc**2 - xf**2)) / 2 / BLOCK
        return means

    return loop


def sphere(workload: Workload) -> Loop:
    kick, steps = workload.parameters("sigma")[0] * math.sqrt(workload.step), workload.steps

    def loop(rng: Generator) -> Doubles:
        x, y, z, noise = np.zeros(BLOCK), np.zeros(BLOCK), np.ones(BLOCK), np.empty(3 * BLOCK)
        for _ in range(steps):
            for p in range(3 * BLOCK):
                noise[p] = rng.standard_normal()
            for p in range(BLOCK):
                dx, dy, dz = kick * noise[p], kick * noise[BLOCK + p], kick * noise[2 * BLOCK + p]
                outward = dx * x[p] + dy * y[p] + dz * z[p]
                dx, dy, dz = dx - outward * x[p], dy - outward * y[p], dz - outward * z[p]
                height = math.sqrt(1 - (dx * dx + dy * dy + dz * dz))
                x[p], y[p], z[p] = dx + height * x[p], dy + height * y[p], dz + height * z[p]
        return np.array([z.mean()])

    return loop


def pendulum(workload: Workload) -> Loop:
    c, temperature = workload.parameters("c T")
    h, steps = workload.step, workload.steps
    kick = math.sqrt(2 * c * temperature * h)
    in_mean, in_slope = coefficients.averaging_weights(workload)

    def loop(rng: Generator) -> Doubles:
        angle, spin, speed = np.zeros(BLOCK), np.zeros(BLOCK), np.zeros(BLOCK)
        z, sine, sums = np.empty(BLOCK), np.zeros(BLOCK), np.zeros((4, BLOCK))
        for n in range(1, steps + 1):
            for p in range(BLOCK):
                z[p] = rng.standard_normal()
            for p in range(BLOCK):
                bath = kick * z[p] - c * h * (spin[p] + speed[p])
                spin[p] += bath - h * sine[p]
                speed[p] += bath
                angle[p] += h * spin[p]
            if in_mean[n] == 0:
                for p in range(BLOCK):
                    sine[p] = math.sin(angle[p])
                continue
            for p in range(BLOCK):
                sine[p], cosine = math.sin(angle[p]), math.cos(angle[p])
                kinetic = (spin[p] ** 2 + speed[p] ** 2) / 2
                sums[0, p] += in_mean[n] * kinetic
                sums[1, p] += in_mean[n] * sine[p] ** 2
                sums[2, p] += in_mean[n] * cosine
                sums[3, p] += in_slope[n] * kinetic
        return np.array([sums[0].mean(), sums[1].mean() / sums[2].mean(), sums[3].mean()])

    return loop


def prandtl(workload: Workload) -> Loop:
    k, cubic, damping = workload.parameters("k b a")
    h, steps = workload.step, workload.steps
    flow, root, start, output = coefficients.kanai_tajimi(workload)
    stiffnesses, reaches = coefficients.elements(workload)
    count = len(reaches)

    def loop(rng: Generator) -> Doubles:
        x, v, peak, u = np.zeros(BLOCK), np.zeros(BLOCK), np.zeros(BLOCK), np.zeros((count, BLOCK))
        a, b, z, pull = np.empty(BLOCK), np.empty(BLOCK), np.empty(2 * BLOCK), np.empty(BLOCK)
        for p in range(BLOCK):
            a[p], b[p] = start[0] * rng.standard_normal(), start[1] * rng.standard_normal()
        for _ in range(steps):
            for p in range(2 * BLOCK):
                z[p] = rng.standard_normal()
            for p in range(BLOCK):
                pull[p] = output[0] * a[p] + output[1] * b[p]
                shaken = root[1, 0] * z[p] + root[1, 1] * z[BLOCK + p]
                a[p], b[p] = (
                    flow[0, 0] * a[p] + flow[0, 1] * b[p] + root[0, 0] * z[p],
                    flow[1, 0] * a[p] + flow[1, 1] * b[p] + shaken,
                )
            for i in range(count):
                own, stiffness, reach = u[i], stiffnesses[i], reaches[i]
                for p in range(BLOCK):
                    pull[p] += stiffness * own[p]
                    own[p] = min(max(own[p] + h * v[p], -reach), reach)
            for p in range(BLOCK):
                force = pull[p] + (k + cubic * x[p] ** 2) * x[p] + damping * v[p]
                x[p] += h * v[p]
                v[p] -= h * force
                peak[p] = max(peak[p], abs(x[p]))
        return np.array([(x * x).mean(), peak.mean()])

    return loop


def lattice(workload: Workload) -> Loop:
    """One path at a time, vectorised along the sites, with one evaluation of the forces a step."""
    sites, beta, gamma, hot = workload.parameters("n beta gamma hot")
    n, half, steps = int(sites), workload.step / 2, workload.steps
    decay, hot_kick, cold_kick = coefficients.baths(workload)
    in_mean, _ = coefficients.averaging_weights(workload)

    def loop(rng: Generator) -> Doubles:
        flux = middle = 0.0
        for _ in range(BLOCK):
            q, v, tension = np.zeros(n + 2), np.zeros(n), np.zeros(n + 1)
            for step in range(1, steps + 1):
                for i in range(n):
                    v[i] += half * (tension[i + 1] - tension[i])
                first, last = v[0], v[n - 1]
                v[0] = decay * first + hot_kick * rng.standard_normal()
                v[n - 1] = decay * last + cold_kick * rng.standard_normal()
                for i in range(n):
                    q[i + 1] += 2 * half * v[i]
                q[1] += half * (first - v[0])
                q[n] += half * (last - v[n - 1])
                for i in range(n + 1):
                    stretch = q[i + 1] - q[i]
                    tension[i] = stretch * (1 + beta * stretch**2)
                for i in range(n):
                    v[i] += half * (tension[i + 1] - tension[i])
                flux += in_mean[step] * v[0] ** 2
            middle += v[15] ** 2
        return np.array([gamma * (hot - flux / BLOCK), middle / BLOCK])

    return loop


def growth(workload: Workload) -> Loop:
    mu, sigma, x0, near = workload.parameters("mu sigma x0 near")
    rate, kick = np.float32(mu * workload.step), np.float32(sigma * math.sqrt(workload.step))
    steps = workload.steps

    def loop(rng: Generator) -> Doubles:
        x, z = np.full(3 * BLOCK, x0, np.float32), np.empty(3 * BLOCK, np.float32)
        for _ in range(steps):
            for p in range(3 * BLOCK):
                z[p] = rng.standard_normal(dtype=np.float32)
            for p in range(3 * BLOCK):
                x[p] += x[p] * (rate + kick * z[p])
        means = np.zeros(4)
        for p in range(BLOCK):
            for i in range(3):
                means[i] += x[i * BLOCK + p] / BLOCK
            means[3] += (x[p] - near) ** 2 / BLOCK
        return means

    return loop


LOOPS = {loop.__name__: loop for loop in (coulomb, converge, sphere, pendulum, prandtl, lattice)}
LOOPS |= {"sweep": coulomb, "growth": growth}


def paths_of(workload: Workload) -> int:
    return 1 if workload.points > 1 else BLOCK


def prepare(workload: Workload, _setting: Setting) -> Trial:
    loop = compiled(LOOPS[workload.name](workload))
    loop.compile((numba.typeof(Generator(SFC64())),))
    return Trial(paths_of(workload), lambda seed: list(loop(Generator(SFC64(seed)))))
