"""The measurements of the pressure solvers, and of the kernels' bandwidth."""

import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import median

import numpy as np

from . import openfoam
from .report import Figure, Section
from .rows import HERE, Bench, cavity_time_step, percent_difference


def race(
    bench: Bench, title: str, mesh: Path, theirs: str, bars: Mapping[str, float]
) -> Iterator[Section]:
    """The cavity with some entries in icoFoam's solver, and each of our preconditioners."""
    case = bench.scratch / title
    openfoam.prepare_cavity(case, mesh, predictor=False, relative=0.05)
    openfoam.override(
        case / "system/fvSolution", f"solvers {{ p {{ {theirs} }} pFinal {{ {theirs} }} }}"
    )
    settings = bench.time_settings(bench.edge) | {"mesh.file": str(mesh)}
    peers, runs = [], []
    for _ in range(bench.pairs):
        peers.append(
            openfoam.run_icofoam(case, bench.steps, cavity_time_step(bench.edge), bench.cores)
        )
        variants = [settings | {"linear.p.preconditioner": name} for name in bars]
        runs.append(
            [bench.spindrift.run(HERE / "cavity3D.yaml", bench.steps, each) for each in variants]
        )
    for (name, bar), ours in zip(bars.items(), zip(*runs, strict=True), strict=True):
        pairs = list(zip(peers, ours, strict=True))
        speedup = median(peer.seconds_per_step / run.seconds_per_step for peer, run in pairs)
        difference = max(percent_difference(run.velocity, peer.velocity) for peer, run in pairs)
        figures = [
            Figure("icoFoam's step, s", median(peer.seconds_per_step for peer in peers)),
            Figure("Spindrift's step, s", median(run.seconds_per_step for run in ours)),
            Figure("The one over the other", speedup, at_least=bar),
            Figure("U differs from icoFoam's, %", difference, at_most=0.5),
            Figure("Pressure iterations a step", ours[0].iterations["p"] / (bench.steps - 1)),
            Figure("Peak bytes a cell", max(run.bytes_per_cell for run in ours), at_most=600),
        ]
        yield Section(f"The {title} cavity of {bench.edge}^3, with {name}", figures)


def box(bench: Bench) -> Iterator[Section]:
    mesh = openfoam.meshed_cavity(bench.edge, bench.cache)
    yield from race(bench, "regular", mesh, "", {"amg": 7, "auto": 12})


def displaced(bench: Bench) -> Iterator[Section]:
    """Each interior point moves at random, by up to a fifth of a cell along each axis."""
    mesh = shutil.copytree(openfoam.meshed_cavity(bench.edge, bench.cache), bench.scratch / "moved")
    data = bytearray((mesh / "points").read_bytes())
    count = (bench.edge + 1) ** 3
    start = data.index(b"(", data.index(b"\n%d" % count)) + 1
    points = np.frombuffer(data, np.float64, 3 * count, start).reshape(-1, 3)
    cell = points.max() / bench.edge
    interior = ((points > cell / 2) & (points < points.max() - cell / 2)).all(axis=1)
    points[interior] += np.random.default_rng(1).uniform(-cell / 5, cell / 5, (interior.sum(), 3))
    (mesh / "points").write_bytes(data)
    yield from race(bench, "displaced", mesh, "", {"amg": 6})


def diagonal(bench: Bench) -> Iterator[Section]:
    mesh = openfoam.meshed_cavity(bench.edge, bench.cache)
    yield from race(
        bench, "like-for-like", mesh, "solver PCG; preconditioner diagonal;", {"diagonal": 1.5}
    )


def matrices(bench: Bench) -> Iterator[Section]:
    meshes = {
        "cavity3D": openfoam.meshed_cavity(bench.edge, bench.cache),
        "motorBike": openfoam.meshed_tutorial("motorBike", bench.cache),
    }
    program = bench.spindrift.program
    for name, mesh in meshes.items():
        folder = bench.scratch / f"{name}-system"
        options = [
            f"--set=mesh.file={mesh}",
            f"--steps={bench.steps}",
            f"--output={folder}-results",
        ]
        bench.spindrift.launch(
            [program, "run", HERE / f"{name}.yaml", *options, "--dump-pressure", folder],
            bench.scratch,
        )
        text = bench.spindrift.on(bench.cores).launch(
            [program.with_name("spindrift-solvers"), folder], bench.scratch
        )
        head, *rows = (
            [cell.strip() for cell in line.split("|")]
            for line in re.findall(r"^\| (.*) \|$", text, re.M)
        )
        seconds = {row[0]: float(row[1]) + float(row[2]) for row in rows}
        hypre = [value for solver, value in seconds.items() if solver.startswith("BoomerAMG")]
        figures = [
            Figure(
                f"The faster BoomerAMG-CG over {solver}", min(hypre) / seconds[solver], at_least=1
            )
            for solver in (("cg amg", "cg auto") if hypre else ())
        ]
        table = [dict(zip(head, row, strict=True)) for row in rows]
        yield Section(f"The pressure system of {name}, to 1e-8", figures, table)


def bandwidth(bench: Bench) -> Iterator[Section]:
    for name in ("amg", "auto"):
        run = bench.run_generated(2 * bench.edge, {"linear.p.preconditioner": name}, profile=True)
        triad = run.profile["triad_bytes_per_second"]
        kernels: dict[str, dict[str, float]] = run.profile["kernels"]
        hottest = sorted(kernels.items(), key=lambda item: -item[1]["seconds"])[:5]
        figures = [
            Figure(
                f"{label}, % of the triad",
                100 * each.get("bytes", 0) / each["seconds"] / triad,
                at_least=70,
            )
            for label, each in hottest
        ]
        figures += [Figure("Triad, GB/s", triad / 1e9), Figure("Step, s", run.seconds_per_step)]
        yield Section(f"The hottest kernels at {run.cells} cells, with {name}", figures)


BESIDE_OPENFOAM = {row.__name__: row for row in (box, displaced, diagonal, matrices)}
SOLVER_ROWS = BESIDE_OPENFOAM | {"bandwidth": bandwidth}
