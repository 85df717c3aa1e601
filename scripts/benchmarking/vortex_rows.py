"""The measurements on the Taylor-Green vortex, by direct simulation and by finite volumes."""

import runpy
from collections.abc import Iterator

from .report import Figure, Section
from .rows import ROOT, Bench

DIRECT, VOLUMES = ROOT / "cases/vortex_dns", ROOT / "cases/vortex_les"
SWEEPS = [f"dns::{job}{axis}" for job in ("transport", "divergence", "gradient") for axis in "XYZ"]


def vortex(bench: Bench) -> Iterator[Section]:
    check = runpy.run_path(str(DIRECT / "check.py"))
    reference = check["read_reference"](DIRECT / "spectral.csv")
    runs, table = [], []
    for case in VOLUMES, DIRECT:
        for edge in bench.vortex_edge // 2, bench.vortex_edge * 3 // 4, bench.vortex_edge:
            results = bench.scratch / f"{case.name}-{edge}"
            options = [f"--set=mesh.box.cells={[edge] * 3}", "--set=output={}"]
            command = [bench.spindrift.program, "run", case, "--output", results]
            bench.spindrift.launch([*map(str, command), *options], bench.scratch)
            runs.append(run := check["read_run"](results))
            table.append(
                {
                    "Run": run.label,
                    "Steps": len(run.time),
                    "Seconds": run.seconds,
                    "Energy to t = 8, %": 100 * run.error(reference, check["EARLY"]),
                    "To the end, %": 100 * run.error(reference),
                    "Peak of -dE/dt, %": 100 * run.peak_error(),
                }
            )
    picture = bench.output.with_name("vortex.png")
    check["draw"](runs, reference).savefig(picture, dpi=100)
    bars = zip(list(table[-1].items())[-3:], ("EARLY_BAR", "WHOLE_BAR", "PEAK_BAR"), strict=True)
    figures = [Figure(name, abs(value), at_most=100 * check[bar]) for (name, value), bar in bars]
    yield Section(f"The vortex's errors and their cost, drawn in {picture}", figures, table)


def sweeps(bench: Bench) -> Iterator[Section]:
    edge = 2 * bench.vortex_edge
    settings = {"mesh.box.cells": [edge] * 3, "output": {}}
    run = bench.spindrift.run(DIRECT, bench.steps, settings)
    profile = bench.spindrift.run(DIRECT, bench.steps, settings, profile=True).profile
    triad, kernels = profile["triad_bytes_per_second"], profile["kernels"]
    figures = [
        Figure(
            f"{label}, % of the triad",
            100 * kernels[label]["bytes"] / kernels[label]["seconds"] / triad,
            at_least=66,
        )
        for label in SWEEPS
    ]
    figures += [
        Figure("Triad, GB/s", triad / 1e9),
        Figure("Step, s", run.seconds_per_step),
        Figure("Peak bytes a point", run.bytes_per_cell, at_most=200),
    ]
    yield Section(f"The tridiagonal kernels of a direct simulation on {edge}^3 points", figures)


VORTEX_ROWS = {row.__name__: row for row in (vortex, sweeps)}
