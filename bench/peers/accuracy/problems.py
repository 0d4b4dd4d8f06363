"""Four means, and their true values."""

import math
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    title: str
    study: dict[str, Any]  # its observable is "f"
    end: float
    exact: float
    order: float  # the weak one, without the bridge
    trial_steps: int  # at which the bias follows that order

    @property
    def has_threshold(self) -> bool:
        return self.order < 1


def mean_exit_time(cells: int = 10_000) -> float:
    """Of dx = -x dt + dW from 0 to -1 or 1, by the midpoint rule."""
    middles = ((cell + 0.5) / cells for cell in range(cells))
    return math.sqrt(math.pi) * math.fsum(math.exp(y * y) * math.erf(y) for y in middles) / cells


def barrier_probability(drift: float, sigma: float, level: float) -> float:
    """That a Brownian motion passes the level within unit time."""
    direct, mirrored = (
        math.erfc((level - sign * drift) / (sigma * 2**0.5)) / 2 for sign in (1, -1)
    )
    return direct + math.exp(2 * drift * level / sigma**2) * mirrored


COULOMB = {
    "model": {
        "equations": ["dx = v*dt", "dv = -(x + 0.1*v)*dt + dW"],
        "laws": [{"law": "friction", "on": "v", "threshold": 1}],
    },
    "observe": {"f": "v^2/2 + x^2/2"},
}
REFLECTED = {
    "model": {
        "equations": ["dx = -1.5*(x + 0.2)*dt + 0.8*dW"],
        "initial": {"x": 0.5},
        "laws": [{"law": "box", "on": "x", "lower": 0}],
    },
    "observe": {"f": "x"},
}
EXIT = {"model": {"equations": ["dx = -x*dt + dW"]}, "stop": "abs(x) >= 1", "observe": {"f": "t"}}
BARRIER = {
    "model": {"equations": ["dS = 0.05*S*dt + 0.3*S*dW"], "initial": {"S": 100}},
    "observe": {"f": {"max": "S >= 130"}},
}

PROBLEMS = (
    # No closed form is known. This is extrapolated from 1024 and 2048 steps, and good to 2e-5.
    Problem("coulomb", "Coulomb oscillator's energy", COULOMB, 1, 0.168983, 1, 64),
    # From the Fokker-Planck equation.
    Problem("reflected", "Reflected mean", REFLECTED, 1, 0.306899, 0.5, 32),
    Problem("exit", "Exit time", EXIT, 24, mean_exit_time(), 0.5, 1200),
    Problem(
        "barrier",
        "Barrier probability",
        BARRIER,
        1,
        barrier_probability(0.005, 0.3, math.log(1.3)),
        0.5,
        4,
    ),
)
