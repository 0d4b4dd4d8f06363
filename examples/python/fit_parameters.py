"""Fits the friction and the noise of a sliding mass to measured means, with SciPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

import stiction

Numbers = NDArray[np.float64]
NAMES = ["alpha", "sigma"]
TIMES = [0.5, 1.0, 1.5, 2.0]
OBSERVABLES = {
    f"{name}{place}": f"at({quantity}, {time})"
    for place, time in enumerate(TIMES)
    for name, quantity in (("x", "x"), ("square", "v^2"))
}
STUDY = stiction.Study(
    {
        "model": {
            "parameters": {"alpha": 1, "sigma": 1},
            "equations": ["dx = v*dt", "dv = -x*dt + sigma*dW"],
            "laws": [{"law": "friction", "on": "v", "threshold": "alpha"}],
            "initial": {"x": 2},
        },
        "time": {"end": 2, "steps": 400},
        "paths": 4e4,
        "observe": OBSERVABLES,
        "sensitivities": NAMES,
    }
)


def experiment(alpha: float, sigma: float, trials: int = 2000) -> Numbers:
    """Stands in for your data: a row for each observable, and a column for each trial."""
    random, h = np.random.default_rng(7), 0.001
    x, v, rows = np.full(trials, 2.0), np.zeros(trials), []
    for _ in TIMES:
        for _ in range(500):
            free = v - h * x + sigma * np.sqrt(h) * random.standard_normal(trials)
            x, v = x + h * v, free - np.clip(free, -h * alpha, h * alpha)
        rows += [x, v**2]
    return np.array(rows)


def simulate(values: Numbers, audit: bool = False) -> list[Any]:
    """The seed is fixed, so the means are continuous in the parameters."""
    result = stiction.run(STUDY, set=dict(zip(NAMES, values, strict=True)), audit=audit)
    return [result[name] for name in OBSERVABLES]


data = experiment(alpha=0.6, sigma=0.9)
# One trial's observables are correlated. This makes the residuals independent, of variance 1.
whiten = np.linalg.inv(np.linalg.cholesky(np.cov(data) / data.shape[1]))


def residuals(values: Numbers) -> Any:
    return whiten @ ([own.mean for own in simulate(values)] - data.mean(axis=1))


def jacobian(values: Numbers) -> Any:
    return whiten @ [[own.sensitivities[name].mean for name in NAMES] for own in simulate(values)]


fit = least_squares(residuals, [1.0, 0.5], jacobian, bounds=(0.01, 10), xtol=1e-4)
simulate(fit.x, audit=True)  # warns if the step biases the means, or a derivative is wrong
errors = np.sqrt(np.diag(np.linalg.inv(fit.jac.T @ fit.jac)))
for name, value, error in zip(NAMES, fit.x, errors, strict=True):
    print(f"{name} = {value:.3f} ± {error:.3f}")
