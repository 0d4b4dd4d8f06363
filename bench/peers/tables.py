"""Scores as the Markdown tables of docs/performance.md."""

from collections.abc import Iterable, Sequence

from peers.contest import ALLOWED_GAP, Score
from peers.programs import OWN_GAUSSIANS, Peer
from peers.workloads import Workload

Scores = dict[Workload, dict[str, Score]]


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in (headings, *rows)]
    lines.insert(1, "|---" * len(headings) + "|")
    return "\n".join(lines) + "\n"


def rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def ratio_cell(peer: Peer, workload: Workload, scores: dict[str, Score]) -> str:
    score = scores.get(peer.name)
    if score is None or score.fault:
        return score.fault if score else ""
    ratio = score.nanoseconds / scores["stiction"].nanoseconds
    mark = " †" if ratio < peer.aims[workload.name != "coulomb"] else ""
    return f"{rounded(score.nanoseconds)}, **{rounded(ratio)}×**{mark}"


def speeds(scores: Scores, peers: Sequence[Peer]) -> str:
    rows = [
        [
            workload.title,
            "single" if workload.is_single else "double",
            rounded(found["stiction"].nanoseconds),
            *(ratio_cell(peer, workload, found) for peer in peers),
        ]
        for workload, found in scores.items()
    ]
    aims = ["; ".join(f"{aim}×" for aim in dict.fromkeys(peer.aims) if aim) for peer in peers]
    rows.append(["Aim: Coulomb `run`; the others", "", "", *aims])
    return table(["Workload", "State", "stiction", *(peer.name for peer in peers)], rows)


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
