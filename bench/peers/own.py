"""stiction, through its command line."""

import json
import math
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peers.programs import Setting
from peers.workloads import Workload


@dataclass(frozen=True)
class Figure:
    mean: float
    deviation: float  # the standard error, times the root of the paths of each point


@dataclass(frozen=True)
class Stiction:
    program: Path
    setting: Setting
    options: tuple[str, ...] = ("--no-audit",)  # no peer measures its own bias

    @property
    def cache(self) -> Path:
        return self.setting.scratch / "cache"

    def empty_cache(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)

    def output(self, *arguments: object) -> str:
        environment = os.environ | {"STICTION_CACHE": str(self.cache)}
        command = [str(word) for word in (self.program, *arguments)]
        return subprocess.check_output(command, env=environment, text=True)

    def run(self, workload: Workload, paths: int, *options: str) -> str:
        place = ("--backend", "cuda") if self.setting.on_gpu else ("--backend", "cpu")
        options += self.options
        if workload.is_matched:
            options += ("--set", "increments=matched")
        return self.output(workload.command, workload.file, "--paths", paths, *place, *options)

    def result(self, workload: Workload, paths: int) -> Any:
        return json.loads(self.run(workload, paths, "--json"))

    def device(self) -> str:
        backend = "cuda" if self.setting.on_gpu else "cpu"
        for device in json.loads(self.output("devices", "--json"))["devices"]:
            if device["backend"] == backend:
                return str(device["device"])
        raise SystemExit("stiction finds no GPU, so nothing was timed. Leave out --gpu.")


def figures(workload: Workload, result: Any) -> list[Figure]:
    """Each is averaged over the points, whose noise is independent."""
    points = result["results"]
    found = []
    for place in workload.figures:
        entries = points
        for key in place.split("/"):
            entries = [entry[int(key) if key.isdigit() else key] for entry in entries]
        mean = math.fsum(entry.get("mean", entry.get("value")) for entry in entries)
        deviation = math.sqrt(points[0]["paths"] * sum(entry["stderr"] ** 2 for entry in entries))
        found.append(Figure(mean / len(points), deviation / len(points)))
    return found
