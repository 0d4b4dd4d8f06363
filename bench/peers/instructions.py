"""Counts what the compiler makes of the Coulomb oscillator for a GPU, which need not be there:
stiction's kernel beside the one written by hand. They are counts, not times."""

import argparse
import importlib.metadata
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from peers import own, tables
from peers.by_hand import KERNELS
from peers.programs import Setting
from peers.workloads import WORKLOADS

# Each step widens one Gaussian.
STEP = "F2F.F64.F32"


@dataclass(frozen=True)
class Instruction:
    name: str
    is_conditional: bool
    target: int | None  # of a branch


def disassemble(binary: Path) -> str:
    program = shutil.which("nvdisasm") or next(
        str(file.locate())
        for file in importlib.metadata.files("nvidia-cuda-nvdisasm") or []
        if file.name == "nvdisasm"
    )
    return subprocess.check_output([program, binary], text=True)


def parse(listing: str) -> list[Instruction]:
    labels: dict[str, int] = {}
    lines: list[tuple[str, str, str]] = []
    for line in listing.splitlines():
        if label := re.fullmatch(r"(\.L\w+):", line):
            labels[label[1]] = len(lines)
        elif found := re.match(r"\s+/\*[0-9a-f]+\*/\s+(@\S+ )?([A-Z][\w.]*)(.*);", line):
            lines.append((found[1], found[2], found[3]))
    code = []
    for predicate, name, operands in lines:
        jump = re.search(r"`\((\.L\w+)\)", operands) if name.startswith("BRA") else None
        target = labels[jump[1]] if jump else None
        code.append(Instruction(name, bool(predicate) or "," in operands, target))
    return code


def way_round(code: list[Instruction], first: int, last: int) -> list[str]:
    """The way through a loop that takes the most steps, and of those the shortest, which writes
    no output. It calls nothing, as only the square root's rare cases do."""
    best: dict[int, tuple[int, int, list[str]]] = {last: (0, -1, [code[last].name])}
    for at in reversed(range(first, last)):
        one = code[at]
        if one.name.startswith("CALL"):
            continue
        onward = [] if one.target is None else [one.target]
        if one.target is None or one.is_conditional:
            onward.append(at + 1)
        if ways := [best[place] for place in onward if place in best]:
            steps, shortness, names = max(ways)
            best[at] = (steps + (one.name == STEP), shortness - 1, [one.name, *names])
    return best[first][2] if first in best else []


def hot_loop(code: list[Instruction]) -> list[str]:
    """Of the loops that draw their noise and take their steps, the one that a long run stays in."""
    ways = [
        way_round(code, one.target, at)
        for at, one in enumerate(code)
        if one.target is not None and one.target < at
    ]
    whole = [way for way in ways if STEP in way and "MUFU.RSQ" in way]
    return min(whole, key=lambda way: len(way) / way.count(STEP))


def counts(title: str, binary: Path) -> list[str]:
    listing = disassemble(binary)
    code = parse(listing)
    loop = hot_loop(code)
    steps = loop.count(STEP)
    registers = re.search(r"EIATTR_REGCOUNT.*?index@.*?\.word\s+(0x\w+)", listing, re.DOTALL)
    return [
        title,
        f"{len(loop) / steps:.4g}",
        f"{sum(name.startswith(('DADD', 'DMUL', 'DFMA', 'DSETP')) for name in loop) / steps:.3g}",
        str(int(registers[1], 16)) if registers else "?",
        str(sum(one.name.startswith(("LDL", "STL")) for one in code)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m peers.instructions", description=__doc__)
    parser.add_argument("stiction", type=Path, help="a build with the CUDA backend")
    parser.add_argument("--target", default="sm_90")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        stiction = own.Stiction(arguments.stiction.resolve(), Setting(True, scratch))
        study = WORKLOADS["coulomb"].file
        stiction.output("compile", study, "--for", "run", "--target", arguments.target)
        # An entry of the cache is the binary and then a checksum, which nvdisasm passes over. There
        # is a second kernel for saving paths, and the longer loop of the two is shown.
        entries = [counts("stiction", entry) for entry in stiction.cache.iterdir()]
        by_hand = scratch / "by_hand.cubin"
        options = ["-O3", f"-arch={arguments.target}", "-cubin", "-o", str(by_hand)]
        subprocess.run(["nvcc", *options, KERNELS / "coulomb.cu"], check=True)
        rows = [
            max(entries, key=lambda row: float(row[1])),
            counts("By hand, with `curand_normal4`", by_hand),
        ]
    headings = ["Instructions a step", "Of them in double precision", "Registers"]
    print(tables.table([f"For {arguments.target}", *headings, "Local loads and stores"], rows))


if __name__ == "__main__":
    main()
