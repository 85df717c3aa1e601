"""The measurements. Programs run in turn on the same cores, and the median of the pairs counts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray

from . import openfoam
from .report import Figure, Section
from .spindrift import Run, Spindrift

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
CAVITY = ROOT / "cases/cavity3d"


@dataclass
class Bench:
    spindrift: Spindrift
    scratch: Path
    cache: Path
    output: Path
    edge: int
    large_edge: int
    vortex_edge: int
    steps: int
    pairs: int
    cores: int

    def time_settings(self, edge: int) -> dict[str, object]:
        step = cavity_time_step(edge)
        return {"solver.time.step": step, "solver.time.end": self.steps * step}

    def run_generated(
        self, edge: int, settings: Mapping[str, object], *, profile: bool = False
    ) -> Run:
        settings = {"mesh.box.cells": [edge] * 3, **self.time_settings(edge), **settings}
        return self.spindrift.run(CAVITY, self.steps, settings, profile=profile)


def cavity_time_step(edge: int) -> float:
    """The lid, at 1 m/s over a side of 0.1 m, moves one cell a step."""
    return 0.1 / edge


def percent_difference(velocity: NDArray[np.float64], reference: NDArray[np.float64]) -> float:
    """In the L2 norm over cells."""
    return float(100 * np.linalg.norm(velocity - reference) / np.linalg.norm(reference))


def cavity(bench: Bench) -> Iterator[Section]:
    mesh = openfoam.meshed_cavity(bench.edge, bench.cache)
    # With the predictor, icoFoam amplifies the error of a loose first solve: at 0.05 it diverges,
    # and at 0.01 it is off by a percent.
    for predictor, relative in ((False, 0.05), (True, 0)):
        case = bench.scratch / f"cavity-{predictor}"
        openfoam.prepare_cavity(case, mesh, predictor=predictor, relative=relative)
        settings = bench.time_settings(bench.edge)
        settings |= {"mesh.file": str(mesh), "solver.momentum_predictor": predictor}
        settings["linear.p.relative"] = relative
        pairs = [
            (
                openfoam.run_icofoam(case, bench.steps, cavity_time_step(bench.edge), bench.cores),
                bench.spindrift.run(HERE / "cavity3D.yaml", bench.steps, settings),
            )
            for _ in range(bench.pairs)
        ]
        name = "with" if predictor else "without"
        yield compare(f"Cavity of {bench.edge}^3 from a polyMesh, {name} momentum predictor", pairs)


def compare(title: str, pairs: list[tuple[openfoam.PeerRun, Run]]) -> Section:
    speedup = median(peer.seconds_per_step / ours.seconds_per_step for peer, ours in pairs)
    difference = max(percent_difference(ours.velocity, peer.velocity) for peer, ours in pairs)
    setup = median(ours.setup_seconds / peer.seconds_per_step for peer, ours in pairs)
    through_first_step = median(
        (ours.setup_seconds + ours.first_step_seconds) / peer.seconds_per_step
        for peer, ours in pairs
    )
    figures = [
        Figure("icoFoam's step over Spindrift's", speedup, at_least=2),
        Figure("U differs from icoFoam's, %", difference, at_most=0.5),
        Figure("Peak bytes a cell", max(ours.bytes_per_cell for _, ours in pairs), at_most=1000),
        Figure("From start to the first step, in icoFoam's steps", setup, at_most=4),
        Figure("From start through the first step, likewise", through_first_step),
    ]
    table = [
        {
            "icoFoam's step, s": peer.seconds_per_step,
            "Spindrift's step, s": ours.seconds_per_step,
            "Its set-up, s": ours.setup_seconds,
            "Its first step, s": ours.first_step_seconds,
        }
        for peer, ours in pairs
    ]
    return Section(title, figures, table)


def elbow(bench: Bench) -> Iterator[Section]:
    steps, time_step = 200, 0.05
    case = bench.scratch / "elbow"
    openfoam.prepare_elbow(case)
    peer = openfoam.run_icofoam(case, steps, time_step, ranks=1)
    settings = {"mesh.file": str(case / "constant/polyMesh")}
    ours = bench.spindrift.run(HERE / "elbow.yaml", steps, settings)
    difference = percent_difference(ours.velocity, peer.velocity)
    figure = Figure("U differs from icoFoam's, %", difference, at_most=1)
    yield Section(f"Elbow of {ours.cells} prisms with upwind, after {steps} steps", [figure])


def scaling(bench: Bench) -> Iterator[Section]:
    amg = {"linear.p.preconditioner": "amg"}
    compared = ["ns per cell and iteration", "Iterations per solve", "Peak bytes a cell"]
    table: list[dict[str, float]] = []
    for edge in (bench.edge, bench.large_edge):
        plain = bench.run_generated(edge, amg)
        profiled = bench.run_generated(edge, amg, profile=True)
        solves = profiled.profile["regions"]["flow::pressureSolve"]
        iterations = profiled.iterations["p"]
        values = [
            1e9 * solves["seconds"] / iterations / plain.cells,
            iterations / solves["calls"],
            plain.bytes_per_cell,
        ]
        size = {"Cells": plain.cells, "Step, s": plain.seconds_per_step}
        table.append(size | dict(zip(compared, values, strict=True)))
    small, large = table
    figures = [
        Figure(f"{key}, large over small", large[key] / small[key], at_least=1 / 1.5, at_most=1.5)
        for key in compared
    ]
    yield Section("Generated cavities at equal Courant number", figures, table)


def solvers(bench: Bench) -> Iterator[Section]:
    pressure: list[dict[str, object]] = [
        {"linear.p.preconditioner": preconditioner, "linear.p.kernels": kernels}
        for preconditioner in ("amg", "amg_mis2", "diagonal")
        for kernels in ("fused", "kokkos_kernels")
    ]
    momentum: list[dict[str, object]] = [
        {"linear.U.method": method} for method in ("bicgstab", "smoother")
    ]
    yield Section("Pressure solvers", table=time_variants(bench, "p", pressure))
    yield Section("Momentum solvers", table=time_variants(bench, "U", momentum))


def time_variants(
    bench: Bench, field: str, variants: list[dict[str, object]]
) -> list[dict[str, object]]:
    predictor = {"solver.momentum_predictor": field == "U"}
    rounds = [
        [bench.run_generated(bench.edge, variant | predictor) for variant in variants]
        for _ in range(bench.pairs)
    ]
    reference = rounds[0][0].velocity
    return [
        {
            **variant,
            "Step, s": median(run.seconds_per_step for run in runs),
            "Iterations a step": runs[0].iterations[field] / (bench.steps - 1),
            "Peak bytes a cell": runs[0].bytes_per_cell,
            "U differs from the first's, %": percent_difference(runs[0].velocity, reference),
        }
        for variant, runs in zip(variants, zip(*rounds, strict=True), strict=True)
    ]


def kernels(bench: Bench) -> Iterator[Section]:
    profile = bench.run_generated(bench.edge, {}, profile=True).profile
    total = sum(kernel["seconds"] for kernel in profile["kernels"].values())

    def table(head: str, timings: dict[str, dict[str, float]]) -> list[dict[str, object]]:
        return [
            {
                head: label,
                "Calls a step": timing["calls"] / profile["steps"],
                "ms a step": 1e3 * timing["seconds"] / profile["steps"],
                "% of kernel time": 100 * timing["seconds"] / total,
            }
            for label, timing in sorted(timings.items(), key=lambda item: -item[1]["seconds"])
        ]

    figures = [
        Figure("Launches a step", profile["launches_per_step"]),
        Figure("Synchronisations a step", profile["synchronisations_per_step"]),
        Figure("Triad, GB/s", profile["triad_bytes_per_second"] / 1e9),
    ]
    title = f"on the generated cavity of {bench.edge}^3"
    yield Section(f"Kernels {title}", figures, table("Kernel", profile["kernels"]))
    yield Section(f"Regions {title}", table=table("Region", profile["regions"]))


PROCESS_ROWS = {row.__name__: row for row in (cavity, elbow, scaling, solvers, kernels)}
NEED_OPENFOAM = ("cavity", "elbow")
