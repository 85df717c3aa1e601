"""The measurements on several ranks."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .report import Figure, Section
from .rows import CAVITY, Bench


def mesh_file(bench: Bench, edge: int) -> Path:
    file = bench.scratch / f"cavity-{edge}.h5"
    size = f"mesh.box.cells={[edge] * 3}"
    program = bench.spindrift.program
    bench.spindrift.launch(
        [program, "mesh", CAVITY, "--set", size, "--output", file, "--overwrite"], bench.scratch
    )
    return file


def sources(bench: Bench) -> dict[str, dict[str, object]]:
    """The same cavity, split as a box or by the partitioner."""
    box: dict[str, object] = {"mesh.box.cells": [bench.edge] * 3}
    file: dict[str, object] = {"mesh": {"file": str(mesh_file(bench, bench.edge))}}
    time = bench.time_settings(bench.edge)
    return {"generated": box | time, "from mesh.h5": file | time}


def ranks(bench: Bench) -> Iterator[Section]:
    for source, settings in sources(bench).items():
        table = [
            {
                "On threads, s": bench.spindrift.run(
                    CAVITY, bench.steps, settings
                ).seconds_per_step,
                "On ranks, s": bench.spindrift.on(bench.cores)
                .run(CAVITY, bench.steps, settings)
                .seconds_per_step,
            }
            for _ in range(bench.pairs)
        ]
        ratio = median(row["On ranks, s"] / row["On threads, s"] for row in table)
        title = (
            f"A step on {bench.cores} threads or as many ranks, cavity of {bench.edge}^3 {source}"
        )
        yield Section(title, [Figure("Ranks over threads", ratio, at_most=1.1)], table)


def iterations(bench: Bench) -> Iterator[Section]:
    for source, settings in sources(bench).items():
        runs = {
            n: bench.spindrift.on(n).run(CAVITY, bench.steps, settings)
            for n in (1, 2, 4, 8, 16, 32)
        }
        counts = {n: run.iterations["p"] / (bench.steps - 1) for n, run in runs.items()}
        table = [
            {
                "Ranks": n,
                "Iterations a step": counts[n],
                "Reductions a step": run.communication["reductions"],
            }
            for n, run in runs.items()
        ]
        growth = Figure("The most over one rank's", max(counts.values()) / counts[1], at_most=1.2)
        yield Section(f"Pressure iterations, cavity of {bench.edge}^3 {source}", [growth], table)


def shares(bench: Bench) -> Iterator[Section]:
    edge = 2 * bench.edge
    settings = bench.time_settings(edge) | {"mesh": {"file": str(mesh_file(bench, edge))}}
    runs = {
        1: bench.spindrift.run(CAVITY, 3, settings),
        8: bench.spindrift.on(8).run(CAVITY, 3, settings),
    }
    table = [
        {
            "Ranks": n,
            "Largest peak, MB": run.largest_rank_bytes / 1e6,
            "Set-up, s": run.setup_seconds,
        }
        for n, run in runs.items()
    ]
    share = runs[8].largest_rank_bytes / runs[1].largest_rank_bytes
    figure = Figure("The largest rank's peak over one rank's", share, at_most=0.25)
    yield Section(f"Memory, cavity of {edge}^3 from mesh.h5", [figure], table)


RANK_ROWS = {row.__name__: row for row in (ranks, iterations, shares)}
