"""The measurements of real fluids. Both programs run the same OpenFOAM folder."""

from collections.abc import Iterator
from statistics import median

import numpy as np

from . import openfoam
from .report import Figure, Section
from .rows import HERE, Bench, cavity_time_step, percent_difference

# The least edge that gives over 250,000 cells, as a share of the cavity's usual one.
EDGE_SHARE = 0.64


def table(bench: Bench) -> Iterator[Section]:
    rates = np.geomspace(1e-6, 1e5, 64)
    rows = [[rate, 1e-3 + 9e-3 * (1 + (0.1 * rate) ** 2) ** -0.25] for rate in rates]
    settings = {"fluid.nu": {"rows": rows, "of": "shear_rate"}}
    rounds = []
    for _ in range(bench.pairs):
        step = bench.run_generated(bench.edge, settings).seconds_per_step
        profile = bench.run_generated(bench.edge, settings, profile=True).profile
        seconds = {name: kernel["seconds"] for name, kernel in profile["kernels"].items()}
        rounds.append(
            {
                "A step, s": step,
                "With a constant, s": bench.run_generated(bench.edge, {}).seconds_per_step,
                "Evaluating, %": 100 * seconds["physics::property"] / sum(seconds.values()),
                "grad U, %": 100 * seconds["fv::gradient"] / sum(seconds.values()),
            }
        )
    share = median(each["Evaluating, %"] for each in rounds)
    figure = Figure("Shear rate and table, % of the kernels' time", share, at_most=10)
    yield Section(f"Cavity of {bench.edge}^3 with a table of viscosity", [figure], rounds)


def race(bench: Bench, solver: str, changes: str, time_step: float, steps: int) -> Section:
    """The cavity's folder, with the entries of the files in `changes` added to it."""
    edge, case = round(EDGE_SHARE * bench.edge), bench.scratch / changes
    openfoam.prepare_cavity(
        case, openfoam.meshed_cavity(edge, bench.cache), predictor=False, relative=0.05
    )
    for source in (HERE / changes).glob("*/*"):
        openfoam.override(case / source.relative_to(HERE / changes), source.read_text())
    control = f"deltaT {time_step}; endTime {steps * time_step}; writeInterval {steps};"
    openfoam.override(case / "system/controlDict", f"application {solver}; {control}")
    rounds = []
    for _ in range(bench.pairs):
        peer = openfoam.run_solver(solver, case, "", bench.cores)
        ours = bench.spindrift.run(case, steps, {"linear.p.preconditioner": "amg"})
        rounds.append(
            {
                "OpenFOAM's step, s": peer.seconds_per_step,
                "Spindrift's step, s": ours.seconds_per_step,
                "Ratio": peer.seconds_per_step / ours.seconds_per_step,
                "U differs, %": percent_difference(ours.velocity, peer.velocity),
                "Peak bytes a cell": ours.bytes_per_cell,
            }
        )
    figures = [
        Figure("OpenFOAM's step over ours", median(each["Ratio"] for each in rounds), at_least=2),
        Figure("U differs, %", max(each["U differs, %"] for each in rounds), at_most=1),
    ]
    return Section(f"{solver} on {edge}^3 cells, {steps} steps, with amg", figures, rounds)


def thinning(bench: Bench) -> Iterator[Section]:
    step = cavity_time_step(round(EDGE_SHARE * bench.edge)) / 2
    yield race(bench, "nonNewtonianIcoFoam", "thinning", step, 3 * bench.steps)


def buoyant(bench: Bench) -> Iterator[Section]:
    yield race(bench, "buoyantBoussinesqPimpleFoam", "heated", 0.02, 3 * bench.steps)


FLUID_ROWS = {row.__name__: row for row in (table, thinning, buoyant)}
FLUID_RACES = ("thinning", "buoyant")
