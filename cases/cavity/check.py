#!/usr/bin/python3
"""Compares a run of the cavity with Botella and Peyret's centreline velocities, and plots both."""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

Table = NDArray[np.float64]

REFERENCE = Path(__file__).with_name("botella_peyret.csv")
BAR = 0.01  # of the lid's speed


def sample_centreline(spindrift: str, results: Path, start: str, end: str) -> Table:
    """Rows of x, y, z, Ux, Uy, Uz. The published positions, with four decimals, are among them."""
    command = [spindrift, "sample", str(results), "--field", "U"]
    command += ["--line", start, end, "--count", "10001"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return np.loadtxt(output.splitlines(), delimiter=",", skiprows=1)


def compare(spindrift: str, results: Path) -> tuple[list[float], Figure]:
    """The largest deviations of u and of v."""
    published = np.loadtxt(REFERENCE, delimiter=",", comments=("#", "y"))
    vertical = sample_centreline(spindrift, results, "0.5,0,0", "0.5,1,0")
    horizontal = sample_centreline(spindrift, results, "0,0.5,0", "1,0.5,0")
    profiles = [
        ("y", "u on x = 0.5", vertical[:, 1], vertical[:, 3], published[:, 0], published[:, 1]),
        ("x", "v on y = 0.5", horizontal[:, 0], horizontal[:, 4], published[:, 2], published[:, 3]),
    ]

    figure = Figure(figsize=(10, 4.2), layout="constrained")
    figure.suptitle("Lid-driven cavity, Re 1000")
    deviations = []
    for column, (along, name, position, velocity, stations, expected) in enumerate(profiles):
        deviations.append(np.abs(np.interp(stations, position, velocity) - expected).max())
        print(f"{name}: at most {deviations[-1]:.2%} of the lid's speed from Botella and Peyret")
        axes = figure.add_subplot(1, 2, column + 1, xlabel=along, ylabel=name)
        axes.plot(position, velocity, label="Spindrift")
        axes.plot(stations, expected, "ko", fillstyle="none", label="Botella and Peyret (1998)")
        axes.grid(alpha=0.3)
        axes.legend()
    return deviations, figure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--spindrift", default="spindrift", help="the program that samples")
    arguments = parser.parse_args()

    deviations, figure = compare(arguments.spindrift, arguments.results)
    picture = arguments.results / "centrelines.png"
    figure.savefig(picture, dpi=130)
    print(picture)
    return 0 if all(deviation < BAR for deviation in deviations) else 1


if __name__ == "__main__":
    sys.exit(main())
