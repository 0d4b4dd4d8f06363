"""Times an incremental dynamic analysis beside OpenSeesPy, and a constant-ductility spectrum.

Exits with 1 if the peaks disagree. A missed aim is only marked.
"""

import argparse
import json
import math
import sys
import tempfile
from pathlib import Path

import numpy as np
import openseespy.opensees as ops
from numpy.typing import NDArray

from peers import contest, own, tables
from peers.programs import Setting

STUDY = Path(__file__).parent / "studies" / "ida.json"
RECORDS, SAMPLES, STEP, STOREYS = 40, 3000, 0.01, 10
AIM = 200
ALLOWED_GAP = 0.01


def ground_motion(seed: int) -> NDArray[np.float64]:
    """Band-limited noise under an envelope."""
    omega = 2 * np.pi * np.fft.rfftfreq(SAMPLES, STEP)
    shape = omega**2 / (omega**2 + 2.25) / np.hypot(1 - (omega / 15) ** 2, 1.2 * omega / 15)
    noise = np.fft.rfft(np.random.default_rng(seed).standard_normal(SAMPLES))
    t = STEP * np.arange(SAMPLES)
    return np.asarray(np.fft.irfft(noise * shape, SAMPLES) * t * np.exp(-t / 5), dtype=np.float64)


def roof_peak(record: Path, scale: float, envelope: Path) -> float:
    """The whole history is one call, so Python's own speed plays no part."""
    ops.wipe()
    ops.model("basic", "-ndm", 1, "-ndf", 1)
    ops.node(0, 0.0)
    ops.fix(0, 1)
    for i in range(1, STOREYS + 1):
        stiffness = 5e5 - 3e4 * (i - 1)
        backbone = [0.015 * stiffness, 0.015, (0.015 + 0.05 * 10) * stiffness, 10.015]
        both_ways = [*backbone, *(-value for value in backbone)]
        ops.node(i, 0.0, "-mass", 300.0)
        ops.uniaxialMaterial("Hysteretic", i, *both_ways, 0.8, 0.2, 0.0, 0.0, 0.0)
        ops.element("zeroLength", i, i - 1, i, "-mat", i, "-dir", 1, "-doRayleigh", 1)
    first, second = 2 * math.pi / 1.2, 2 * math.pi / 0.25
    of_stiffness = 2 * 0.05 / (first + second)
    ops.rayleigh(of_stiffness * first * second, 0.0, of_stiffness, 0.0)
    ops.timeSeries("Path", 1, "-dt", STEP, "-filePath", str(record), "-factor", scale)
    ops.pattern("UniformExcitation", 1, 1, "-accel", 1)
    ops.recorder("EnvelopeNode", "-file", str(envelope), "-node", STOREYS, "-dof", 1, "disp")
    ops.constraints("Plain")
    ops.numberer("Plain")
    ops.system("ProfileSPD")
    ops.test("NormDispIncr", 1e-8, 50)
    ops.algorithm("Newton")
    ops.integrator("Newmark", 0.5, 0.25)
    ops.analysis("Transient")
    if ops.analyze(SAMPLES - 1, STEP) != 0:
        raise RuntimeError(f"OpenSees did not converge on {record.name} at a scale of {scale}")
    ops.wipe()
    return float(envelope.read_text().split()[-1])


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m peers.seismic", description=__doc__)
    parser.add_argument("stiction", type=Path)
    parser.add_argument("--every", type=int, default=1, help="OpenSees runs one history in so many")
    arguments = parser.parse_args()
    contest.claim_device(on_gpu=False)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        records = [scratch / f"{seed}.txt" for seed in range(RECORDS)]
        for seed, record in enumerate(records):
            np.savetxt(record, ground_motion(seed), "%.6e")
        stiction = own.Stiction(arguments.stiction.resolve(), Setting(False, scratch))
        files = "model.inputs.ag.file=" + json.dumps([str(record) for record in records])
        run = ("run", STUDY, "--set", files, "--backend", "cpu", "--no-audit", "--json")
        points = json.loads(stiction.output(*run))["results"]
        compared = points[:: arguments.every]

        started = contest.processor_seconds()
        stiction.output(*run)
        ours = contest.processor_seconds() - started
        gaps = []
        for point in compared:
            means = {key: found["mean"] for key, found in point["observables"].items()}
            peak = roof_peak(Path(point["point"]["ag"]), means["scale"], scratch / "envelope")
            gaps.append(abs(means["roof"] / peak - 1))
        theirs = (contest.processor_seconds() - started - ours) * len(points) / len(compared)

        periods = ",".join(f"{period:.4g}" for period in np.geomspace(0.02, 10, 100))
        started = contest.processor_seconds()
        stiction.output(
            "spectrum", records[0], "--dt", str(STEP), "--ductility", "4", "--periods", periods
        )
        spectrum = contest.processor_seconds() - started
    source = "" if arguments.every == 1 else f", extrapolated from {len(compared)} histories"
    print(f"stiction takes {ours:.2f} s, and OpenSeesPy {theirs:.0f} s{source}.")
    print(f"Their roof displacements differ by at most {max(gaps):.3%}.\n")
    rows = [
        tables.aim_row("Incremental dynamic analysis, against OpenSeesPy", theirs / ours, AIM),
        tables.aim_row("Constant-ductility spectra of 100 periods, in a second", 1 / spectrum, 1),
    ]
    print(tables.table(["Speed", "Measured", "Aim", ""], rows))
    return 0 if max(gaps) <= ALLOWED_GAP else 1


if __name__ == "__main__":
    sys.exit(main())
