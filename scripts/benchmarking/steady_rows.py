"""The measurements beside simpleFoam, on the meshes and with the settings of its tutorials."""

import re
from collections.abc import Iterator
from statistics import fmean, median

from . import openfoam
from .report import Figure, Section
from .rows import HERE, Bench, percent_difference
from .spindrift import Run


def run_pairs(bench: Bench, name: str, iterations: int) -> list[tuple[openfoam.PeerRun, Run]]:
    case = openfoam.meshed_tutorial(name, bench.cache)
    control = f"endTime {iterations}; writeInterval {iterations};"
    return [
        (
            openfoam.run_solver("simpleFoam", case, control, bench.cores),
            bench.spindrift.run(HERE / f"{name}.yaml", iterations, {"mesh.file": str(case)}),
        )
        for _ in range(bench.pairs)
    ]


def pitzdaily(bench: Bench) -> Iterator[Section]:
    pairs = run_pairs(bench, "pitzDaily", 2000)
    table = [
        {
            "simpleFoam, s": peer.step_ends[-1],
            "Its iterations": len(peer.step_ends),
            "Spindrift, s": ours.total_seconds,
            "Its own": ours.steps,
        }
        for peer, ours in pairs
    ]
    speedup = median(peer.step_ends[-1] / ours.total_seconds for peer, ours in pairs)
    iterations = max(ours.steps / len(peer.step_ends) for peer, ours in pairs)
    difference = max(percent_difference(ours.velocity, peer.velocity) for peer, ours in pairs)
    figures = [
        Figure("simpleFoam's time to convergence over Spindrift's", speedup, at_least=2),
        Figure("Spindrift's iterations over simpleFoam's", iterations, at_most=1.2),
        Figure("U differs from simpleFoam's, %", difference, at_most=1),
    ]
    yield Section("pitzDaily with kEpsilon", figures, table)


def motorbike(bench: Bench) -> Iterator[Section]:
    pairs = run_pairs(bench, "motorBike", 500)
    table = [
        {
            "simpleFoam's iteration, s": peer.seconds_per_step,
            "Its Cd": fmean(map(float, re.findall(r"^\s*Cd:\s*(\S+)", peer.log, re.M)[-100:])),
            "Spindrift's iteration, s": ours.seconds_per_step,
            "Its own": fmean(ours.drag["bike"][-100:]),
        }
        for peer, ours in pairs
    ]
    speedup = median(peer.seconds_per_step / ours.seconds_per_step for peer, ours in pairs)
    difference = max(100 * abs(row["Its own"] / row["Its Cd"] - 1) for row in table)
    figures = [
        Figure("simpleFoam's iteration over Spindrift's", speedup, at_least=2),
        Figure("The mean Cd of the last 100 differs, %", difference, at_most=2),
        Figure("Peak bytes a cell", max(ours.bytes_per_cell for _, ours in pairs), at_most=1500),
    ]
    yield Section("motorBike with kOmegaSST, 500 iterations", figures, table)


STEADY_ROWS = {row.__name__: row for row in (pitzdaily, motorbike)}
