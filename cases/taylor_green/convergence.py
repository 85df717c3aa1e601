#!/usr/bin/python3
"""Measures the order of accuracy in space and in time on the Taylor-Green vortex."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

CASE = Path(__file__).with_name("case.yaml")
NU = 0.1
END = 1.0
BAR = 1.8
MESHES: dict[str, list[str]] = {
    "straight": [],
    "mapped": [
        'mesh.map=["x + 0.3*sin(x)*sin(y)", "y + 0.3*sin(x)*sin(y)", z]',
        "solver.non_orthogonal_correctors=1",
    ],
}
CONVERGED = ["solver.correctors=10", "linear.p.tolerance=1e-12", "linear.U.tolerance=1e-13"]
# Carried by a stream, the vortex's convection is no longer balanced by its pressure alone.
FLOWS: dict[str, list[str]] = {
    "in place": [],
    "carried": ['initial.U=["1 + sin(x)*cos(y)", "0.5 - cos(x)*sin(y)", 0]'],
}


@dataclass
class Solution:
    centres: Values
    volumes: Values
    velocity: Values

    def distance_to(self, velocity: Values) -> float:
        """The volume-weighted L2 norm of the difference."""
        squares = ((self.velocity - velocity) ** 2).sum(axis=1)
        return float(np.sqrt(np.average(squares, weights=self.volumes)))

    def error(self) -> float:
        x, y, _ = self.centres.T
        vortex = np.stack([np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y), 0 * x], axis=1)
        return self.distance_to(np.exp(-2 * NU * END) * vortex)


def solve(spindrift: str, cells: int, steps: int, settings: list[str]) -> Solution:
    sizes = [f"mesh.box.cells=[{cells}, {cells}, 1]", f"solver.time.step={END / steps}"]
    overrides = [word for setting in sizes + settings for word in ("--set", setting)]
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results")
        command = [spindrift, "run", str(CASE), "--output", str(results), *overrides]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        last = max((results / "fields").glob("*.h5"), key=lambda file: int(file.stem))
        with h5py.File(results / "mesh.h5") as mesh, h5py.File(last) as state:
            return Solution(mesh["centres"][:], mesh["volumes"][:], state["U"][:])


def report(title: str, errors: list[float]) -> bool:
    orders = np.log2(np.divide(errors[:-1], errors[1:]))
    print(f"{title}: L2", *(f"{e:.2e}" for e in errors), " orders", *(f"{o:.2f}" for o in orders))
    return bool((orders >= BAR).all())


def series(spindrift: str, levels: int) -> Iterator[tuple[str, list[float]]]:
    """In space the errors, and in time the changes on halving the step."""
    factors = [2**level for level in range(levels + 1)]
    for name, mesh in MESHES.items():
        runs = [solve(spindrift, 16 * f, 20 * f, mesh) for f in factors[:-1]]
        yield f"space, {name}, from 16 cells", [run.error() for run in runs]
        for flow, start in FLOWS.items():
            runs = [solve(spindrift, 24, 20 * f, mesh + CONVERGED + start) for f in factors]
            changes = [
                run.distance_to(finer.velocity) for run, finer in zip(runs, runs[1:], strict=False)
            ]
            yield f"time, {name}, {flow}, from 20 steps", changes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spindrift", default="spindrift", help="the program to run")
    parser.add_argument(
        "--levels", type=int, default=4, choices=range(2, 7), help="errors a series"
    )
    arguments = parser.parse_args()
    passed = [report(*each) for each in series(arguments.spindrift, arguments.levels)]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
