"""The program behind scripts/scaling, whose --help explains it."""

import argparse
import json
import os
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from matplotlib.figure import Figure

from . import energy
from .process import BenchmarkError
from .projection import GPUS, Assumptions, Measured, step_seconds
from .report import Section
from .rows import CAVITY, ROOT, cavity_time_step
from .spindrift import LAUNCHER, Run, Spindrift

PARTS = ("compute", "halo", "reduction")


@dataclass
class Point:
    ranks: int
    cells: float
    seconds: dict[str, float]  # of a step, by part
    joules: float | None = None  # of the whole run


def efficiency(point: Point, first: Point) -> float:
    """Cell-steps for each second of a rank, over those of the series' first point."""
    rates = [p.cells / (p.ranks * sum(p.seconds.values())) for p in (point, first)]
    return rates[0] / rates[1]


def tabulate(title: str, points: list[Point], *, measured: bool) -> Section:
    table: list[dict[str, object]] = []
    for point in points:
        row: dict[str, object] = {"Ranks" if measured else "GPUs": point.ranks}
        row |= {"Million cells": point.cells / 1e6, "Step, ms": 1e3 * sum(point.seconds.values())}
        row |= {f"{part.capitalize()}, ms": 1e3 * point.seconds[part] for part in PARTS}
        row["Efficiency, %"] = 100 * efficiency(point, points[0])
        if measured:
            row["Energy, J"] = "not available" if point.joules is None else point.joules
        table.append(row)
    return Section(title, table=table)


def draw(series: dict[str, list[Point]], unit: str, file: Path) -> None:
    figure = Figure(figsize=(11, 7), layout="constrained")
    for column, (title, points) in enumerate(series.items(), start=1):
        labels = [str(point.ranks) for point in points]
        times = figure.add_subplot(2, 2, column, title=title, ylabel="a step, ms")
        below = [0.0] * len(points)
        for part in PARTS:
            heights = [1e3 * point.seconds[part] for point in points]
            times.bar(labels, heights, bottom=below, label=part)
            below = [a + b for a, b in zip(below, heights, strict=True)]
        times.set_ylim(0, 1.3 * max(below))
        times.legend(ncols=3, loc="upper center")
        axes = figure.add_subplot(2, 2, column + 2, xlabel=unit, ylabel="parallel efficiency, %")
        percent = [100 * efficiency(point, points[0]) for point in points]
        axes.plot(labels, percent, "o-")
        axes.set_ylim(0, 1.1 * max(percent))
        axes.grid(alpha=0.3)
    figure.savefig(file, dpi=120)


def solve(spindrift: Spindrift, edge: int, steps: int, *, profile: bool = False) -> Run:
    time = {"end": steps * cavity_time_step(edge), "step": cavity_time_step(edge)}
    settings = {"mesh.box.cells": [edge] * 3, "solver.time": time}
    return spindrift.run(CAVITY, steps, settings, profile=profile)


def measure(spindrift: Spindrift, edge: int, steps: int) -> tuple[Point, Run]:
    def counters() -> energy.Counters:
        printed = spindrift.launch([sys.executable, energy.__file__], spindrift.scratch)
        return energy.parse(printed.splitlines())

    before = counters()
    run = solve(spindrift, edge, steps)
    joules = energy.joules_between(before, counters())
    waits = {part: run.communication[f"{part}_seconds"] for part in PARTS[1:]}
    seconds = {"compute": run.seconds_per_step - sum(waits.values()), **waits}
    return Point(spindrift.ranks, run.cells, seconds, joules), run


def project(measured: Measured, assumed: Assumptions) -> dict[str, list[Point]]:
    def point(gpus: int, cells: float) -> Point:
        return Point(gpus, cells, step_seconds(measured, assumed, gpus, cells / gpus))

    return {
        "Strong scaling: a projection, not measured": [
            point(n, assumed.strong_cells) for n in GPUS
        ],
        "Weak scaling: a projection, not measured": [
            point(n, n * assumed.weak_cells_per_gpu) for n in GPUS
        ],
    }


def parse_options() -> argparse.Namespace:
    cores = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(prog="scripts/scaling")
    parser.add_argument(
        "--ranks", type=int, nargs="+", default=[2**i for i in range(cores.bit_length())]
    )
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--edge", type=int, default=100)
    parser.add_argument("--steps", type=int, default=15)
    parser.add_argument("--launcher", default=LAUNCHER)
    parser.add_argument("--program", type=Path, default=ROOT / "build/openmp/bin/spindrift")
    parser.add_argument("--output", type=Path, default=ROOT / "build/scaling")
    parser.add_argument("--assume", action="append", default=[])
    options = parser.parse_args()

    options.ranks = sorted(set(options.ranks))
    if min(options.ranks[0], options.threads, options.edge - 1, options.steps - 2) < 1:
        parser.error("ranks and threads must be at least 1, the edge 2 and the steps 3")
    if "{ranks}" not in options.launcher:
        parser.error("--launcher needs {ranks} where their number goes")
    options.assumed = Assumptions()
    for key, _, value in (text.partition("=") for text in options.assume):
        try:
            number = float(value)
        except ValueError:
            number = 0
        if key not in vars(options.assumed) or not number > 0:
            parser.error(f"--assume takes a positive number for {', '.join(vars(options.assumed))}")
        setattr(options.assumed, key, number)
    return options


def study(options: argparse.Namespace, output: Path) -> list[Section]:
    program = Spindrift(options.program.resolve(), options.threads, output, 1, options.launcher)
    strong, weak = [], []
    for ranks in options.ranks:
        print(f"Running on {ranks} of {options.ranks}", flush=True)
        spindrift, edge = program.on(ranks, options.threads), round(options.edge * ranks ** (1 / 3))
        strong.append(measure(spindrift, options.edge, options.steps)[0])
        point, run = measure(spindrift, edge, options.steps)
        weak.append(point)
    series = {"Strong scaling, measured": strong, "Weak scaling, measured": weak}
    draw(series, "ranks", output / "scaling.png")
    sections = [tabulate(title, points, measured=True) for title, points in series.items()]
    if ranks == 1:
        return [*sections, Section("No projection: it needs the messages of several ranks")]

    measured = Measured.of(run, solve(spindrift, edge, options.steps, profile=True), ranks)
    projected = project(measured, options.assumed)
    draw(projected, "GPUs", output / "projection.png")
    return [
        *sections,
        Section(f"Measured for the projection, on one of {ranks} ranks", table=[asdict(measured)]),
        Section("Assumed for the projection", table=[asdict(options.assumed)]),
        *(tabulate(title, points, measured=False) for title, points in projected.items()),
    ]


def main() -> int:
    options = parse_options()
    output = options.output.resolve()
    try:
        output.mkdir(parents=True, exist_ok=True)
        sections = study(options, output)
        report = "\n".join(map(str, sections))
        (output / "report.md").write_text(report)
        (output / "report.json").write_text(json.dumps([asdict(s) for s in sections], indent=2))
    except (BenchmarkError, OSError) as error:
        print(f"scaling: error: {error}", file=sys.stderr)
        return 1
    print(f"\n{report}\nThe report and its plots are in {output}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
