#!/usr/bin/python3
"""Compares runs of the Taylor-Green vortex, by either solver, with the spectral reference, and
plots their errors against their cost. The exit status tells whether the last run meets the bars."""

import argparse
import json
import sys
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

Table = NDArray[np.float64]

PEAK_DISSIPATION = 0.0128575  # The reference's, at t = 8.97
EARLY, EARLY_BAR, WHOLE_BAR, PEAK_BAR = 8, 0.01, 0.03, 0.05


@dataclass
class Run:
    is_direct: bool
    edge: int
    seconds: float
    time: Table
    energy: Table

    @property
    def label(self) -> str:
        return f"{'dns' if self.is_direct else 'finite volumes'}, {self.edge}³"

    def decay(self) -> Table:
        """-dE/dt, which holds what the scheme and any model take too."""
        return np.asarray(-np.gradient(self.energy, self.time))

    def peak_error(self) -> float:
        return float(self.decay().max() / PEAK_DISSIPATION - 1)

    def error(self, reference: Table, until: float = np.inf) -> float:
        """The largest in the energy, over the first energy. Infinite if the run ends sooner."""
        time, energy = reference[:2, reference[0] <= until]
        ours = np.interp(time, self.time, self.energy, right=np.inf)
        return float(np.abs(ours - energy).max() / energy[0])


def read_run(results: Path) -> Run:
    summary = json.loads((results / "summary.json").read_text())
    with h5py.File(results / "history.h5") as history:
        is_direct = "p" not in history.get("iterations", ())
        time, energy = history["time"][:], history["monitors/flow/energy"][:]
    seconds = summary["seconds_per_step"] * summary["steps"]
    return Run(is_direct, round(summary["cells"] ** (1 / 3)), seconds, time, energy)


def read_reference(path: Path) -> Table:
    return np.loadtxt(path, delimiter=",", comments=("#", "t"), usecols=range(3)).T


def by_solver(runs: list[Run]) -> list[tuple[list[Run], str]]:
    """Each solver's runs from coarse to fine, with its colour."""
    ordered = sorted(runs, key=lambda run: run.edge)
    colours = (True, "C0"), (False, "C1")
    return [([run for run in ordered if run.is_direct == kind], colour) for kind, colour in colours]


def draw_decay(runs: list[Run], reference: Table, columns: int = 1) -> Figure:
    figure = Figure(figsize=(3 + 4 * columns, 4.2), layout="constrained")
    figure.suptitle("Taylor-Green vortex, Re 1600")
    decay = figure.add_subplot(1, columns, 1, xlabel="t", ylabel="-dE/dt")
    for own, colour in by_solver(runs):
        for place, run in enumerate(own, start=1):
            shade = (place / len(own)) ** 1.5
            decay.plot(run.time, run.decay(), colour, alpha=shade, label=run.label)
    every = max(len(reference[0]) // 40, 1)
    decay.plot(*reference[::2, ::every], "ko", fillstyle="none", ms=4, label="spectral, 512³")
    decay.legend(fontsize=8)
    return figure


def draw(runs: list[Run], reference: Table) -> Figure:
    figure = draw_decay(runs, reference, columns=2)
    cost = figure.add_subplot(1, 2, 2)
    for own, colour in by_solver(runs):
        points = [(run.seconds, 100 * run.error(reference)) for run in own]
        cost.loglog(*np.reshape(points, (-1, 2)).T, "o-", color=colour)
        for run, point in zip(own, points, strict=True):
            cost.annotate(run.label, point, (6, 4), textcoords="offset points", fontsize=8)
    cost.set(xlabel="Wall time of the steps, s", ylabel="Largest error in E, % of its first value")
    cost.margins(0.2)
    cost.grid(True, "both", alpha=0.3)
    return figure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+")
    parser.add_argument(
        "--reference",
        type=Path,
        default=Path(__file__).with_name("spectral.csv"),
        help="rows of t, the energy and the dissipation",
    )
    options = parser.parse_args()

    reference = read_reference(options.reference)
    runs = [read_run(results) for results in options.results]
    for run in runs:
        early, whole, peak = run.error(reference, EARLY), run.error(reference), run.peak_error()
        print(
            f"{run.label}, {run.seconds:.0f} s: energy off by {early:.2%} up to t = {EARLY} and "
            f"{whole:.2%} in all, peak of -dE/dt {peak:+.1%}"
        )
    picture = options.results[-1] / "reference.png"
    draw(runs, reference).savefig(picture, dpi=100)
    print(picture)
    return 0 if early <= EARLY_BAR and whole <= WHOLE_BAR and abs(peak) <= PEAK_BAR else 1


if __name__ == "__main__":
    sys.exit(main())
