"""Whether a long run's memory grows."""

from collections.abc import Iterator
from pathlib import Path

from .report import Figure, Section
from .rows import Bench

CASES = Path(__file__).parents[2] / "cases"
LONG = {"solver.time.end": 1e6, "output": {"every_steps": 50}}
RUNS: dict[str, dict[str, object]] = {
    "cavity": {"mesh.box.cells": [48, 48, 1], **LONG},
    "step": {
        "mesh.refine": 0.25,
        "solver.iterations": 10_000,
        "solver.converged": {"residuals": 1e-99, "plateau": 1e-99},
    },
    "vortex_dns": {
        "mesh.box.cells": [16, 16, 16],
        "fluid.nu": 0.01,
        "solver.time": {"end": 1e6, "step": 1e-3},
        "output": {"every_steps": 50},
    },
}


def endurance(bench: Bench) -> Iterator[Section]:
    figures, rounds = [], []
    for case, settings in RUNS.items():
        short, long = (
            bench.spindrift.run(CASES / case, steps, settings).largest_rank_bytes / 1e6
            for steps in (100, 10_000)
        )
        rounds.append({"Peak after 100 steps, MB": short, "After 10,000": long})
        figures.append(Figure(f"{case}: growth, MB", long - short, at_most=1))
    yield Section("Memory over 10,000 steps", figures, rounds)
