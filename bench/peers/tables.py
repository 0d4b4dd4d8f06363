"""Scores as the Markdown tables of docs/performance.md."""

from collections.abc import Iterable, Sequence

from peers.contest import ALLOWED_GAP, Score
from peers.programs import OWN_GAUSSIANS, Peer
from peers.workloads import WORKLOADS, Workload

Scores = dict[Workload, dict[str, Score]]
MATCHED_AIMS = {"coulomb": 2.2, "pendulum": 1.3}


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in (headings, *rows)]
    lines.insert(1, "|---" * len(headings) + "|")
    return "\n".join(lines) + "\n"


def rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def ratio_cell(peer: Peer, scores: dict[str, Score]) -> str:
    score = scores.get(peer.name)
    if score is None or score.fault:
        return score.fault if score else ""
    ratio = score.nanoseconds / scores["stiction"].nanoseconds
    return f"{rounded(score.nanoseconds)}, **{rounded(ratio)}×**"


def speeds(scores: Scores, peers: Sequence[Peer]) -> str:
    rows = [
        [
            workload.title,
            "single" if workload.is_single else "double",
            rounded(found["stiction"].nanoseconds),
            rounded(found["stiction"].audited_nanoseconds),
            *(ratio_cell(peer, found) for peer in peers),
        ]
        for workload, found in scores.items()
    ]
    headings = ["Workload", "State", "stiction", "With its audit", *(peer.name for peer in peers)]
    return table(headings, rows)


def aim_row(what: str, ratio: float, aim: float) -> list[str]:
    return [what, f"{rounded(ratio)}×", f"{aim}×", "met" if ratio >= aim else "MISSED"]


def aims(scores: Scores, peers: Sequence[Peer], on_gpu: bool) -> str:
    rows = []
    for workload, found in scores.items():
        own = found["stiction"].nanoseconds
        for peer in peers:
            aim = dict(peer.aims).get(workload.title)
            if aim and peer.name in found and not found[peer.name].fault:
                what = f"{workload.title}, against {peer.name}"
                rows.append(aim_row(what, found[peer.name].nanoseconds / own, aim))
        gaussian = scores.get(WORKLOADS[workload.name])
        if workload.is_matched and gaussian and not on_gpu:
            what = f"{workload.title}, against Gaussian increments"
            ratio = gaussian["stiction"].nanoseconds / own
            rows.append(aim_row(what, ratio, MATCHED_AIMS[workload.name]))
    return table(["Speed", "Measured", "Aim", ""], rows)


def compiling(scores: Scores, peers: Sequence[Peer]) -> str:
    names = ["stiction", *(peer.name for peer in peers)]
    rows = (
        [workload.title, *(f"{found[n].compile_seconds:.1f}" if n in found else "" for n in names)]
        for workload, found in scores.items()
    )
    return table(["Seconds to compile", *names], rows)


def programs(scores: Scores, peers: Sequence[Peer]) -> str:
    rows = [["stiction", OWN_GAUSSIANS, ""]]
    for peer in peers:
        gaps = [found[peer.name].gap for found in scores.values() if peer.name in found]
        rows.append([peer.label(), peer.gaussians, f"{max(gaps):.1f}" if gaps else ""])
    return table(["Program", "Gaussians", f"Largest gap (at most {ALLOWED_GAP} s.e.)"], rows)
