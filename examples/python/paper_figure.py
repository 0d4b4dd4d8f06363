"""The mean square velocity under dry friction and white noise, beside its closed form."""

import numpy as np

import stiction

sigma = 0.8
result = stiction.run(
    {
        "model": {
            "parameters": {"alpha": 1, "sigma": sigma},
            "equations": ["dv = sigma*dW"],
            "laws": [{"law": "friction", "on": "v", "threshold": "alpha"}],
        },
        "time": {"end": 16, "step": 0.001, "burn_in": 8},
        "paths": 1000,
        "sweep": {"alpha": np.geomspace(1, 3, 6)},
        "observe": {"square": {"average": "v^2"}},
    }
)

ax = result.plot(y_scale="log", size=(3.4, 2.8))
alpha = np.linspace(1, 3)
ax.plot(alpha, sigma**4 / (2 * alpha**2), "k--", label=r"$\sigma^4 / 2\alpha^2$")
ax.set(xlabel=r"$\alpha$", ylabel=r"$\langle v^2 \rangle$")
ax.legend(frameon=False)
ax.figure.savefig("dry-friction.pdf")
