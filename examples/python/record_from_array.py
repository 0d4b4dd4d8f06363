"""A ground motion in a NumPy array: its response spectrum, and how far it makes a block slide."""

import numpy as np

import stiction

t = np.arange(0, 4, 0.005)
phase = (np.pi * 1.5 * (t - 1.5)) ** 2
record = {"t": t, "values": 4 * (1 - 2 * phase) * np.exp(-phase)}  # Ricker's pulse, in m/s²

spectrum = stiction.spectrum(record, periods=np.geomspace(0.1, 3, 6), damping=0.05)
print(spectrum)

result = stiction.run(
    {
        "model": {
            "parameters": {"mu": 0.1, "g": 9.81},
            "inputs": {"ground": record},
            "equations": ["dx = v*dt", "dv = -ground*dt"],
            "laws": [{"law": "friction", "on": "v", "threshold": "mu*g"}],
        },
        "time": {"end": "duration(ground)", "step": 0.0001},
        "sweep": {"mu": [0.1, 0.2, 0.3, 0.45]},
        "observe": {"slip": {"max": "abs(x)"}},
    }
)
for mu, slip in zip(result["mu"], result["slip"].mean, strict=True):
    print(f"mu = {mu}: the block slides {1000 * slip:.1f} mm")
