"""Monte Carlo ensembles of nonsmooth and constrained stochastic differential equations.

Each command of the program is a function here. A study is a dict, a path or a `Study`:

    result = stiction.run(stiction.example("coulomb-oscillator"), paths=1e5, set={"alpha": 2})
    result["energy"].mean
"""

from stiction import _core
from stiction._commands import (
    check,
    compile,
    converge,
    devices,
    estimate,
    example,
    examples,
    merge,
    plot,
    rare,
    run,
    temperature,
)
from stiction._errors import Error, InputError, MachineError, StictionWarning, Stopped
from stiction._paths import path_arrays, paths
from stiction._records import identify, spectrum
from stiction._result import Fields, Report, Result, load
from stiction._study import Study

__version__: str = _core.version()

__all__ = [
    "Error",
    "Fields",
    "InputError",
    "MachineError",
    "Report",
    "Result",
    "StictionWarning",
    "Stopped",
    "Study",
    "check",
    "compile",
    "converge",
    "devices",
    "estimate",
    "example",
    "examples",
    "identify",
    "load",
    "merge",
    "path_arrays",
    "paths",
    "plot",
    "rare",
    "run",
    "spectrum",
    "temperature",
]
