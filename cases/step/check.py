#!/usr/bin/python3
"""Compares a run of the step with Driver and Seegmiller's experiment, and plots both."""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

Table = NDArray[np.float64]

FRICTION = Path(__file__).with_name("driver_seegmiller.csv")
MEASURED_REATTACHMENT = 6.26
SST_REATTACHMENT = 6.50  # CFL3D's, from NASA Langley's Turbulence Modeling Resource
BAR = 0.05
CREDIT = "Driver and Seegmiller (1985)"


def sample(options: argparse.Namespace, field: str, *where: str) -> Table:
    command = [options.spindrift, "sample", str(options.results), "--field", field, *where]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return np.loadtxt(output.splitlines(), delimiter=",", skiprows=1)


def traverse(options: argparse.Namespace, x: float) -> tuple[Table, Table]:
    """The heights and u. The middle of the channel is among them."""
    floor = 1 if x < 0 else 0
    rows = sample(options, "U", f"--line={x},{floor}", f"{x},9", "--count", "901")
    return rows[:, 1], rows[:, 3]


def compare_friction(options: argparse.Namespace, speed: float, axes: Axes) -> float:
    """Returns where the flow reattaches."""
    floor = sample(options, "wallShearStress", "--patch", "floor")
    x, _, _, stress, _, _ = floor[np.argsort(floor[:, 0])].T
    friction = -2 * stress / speed**2
    last = np.flatnonzero(friction < 0)[-1]
    reattachment = float(np.interp(0, friction[last : last + 2], x[last : last + 2]))
    stations, measured, error = np.loadtxt(FRICTION, delimiter=",", comments=("#", "x")).T
    misses = np.interp(stations, x, friction) - measured
    print(
        f"Cf: off by {np.sqrt(np.mean(misses**2)):.5f} rms, and {np.abs(misses).max():.5f} at most"
    )

    axes.plot(x, friction, label="Spindrift")
    axes.errorbar(stations, measured, error, fmt="ko", fillstyle="none", label=CREDIT)
    axes.set(xlim=(-5, 37), ylim=(-0.002, 0.004), xlabel="x / H", ylabel="Cf on the floor")
    axes.legend()
    return reattachment


def compare_profiles(options: argparse.Namespace, speed: float, axes: Axes) -> None:
    measured = np.zeros((0, 3))
    if options.profiles:
        measured = np.loadtxt(options.profiles, delimiter=",", comments=("#", "x"))
    for x in np.unique(measured[:, 0]) if options.profiles else (-4, 1, 4, 6, 10):
        y, u = traverse(options, x)
        _, heights, expected = measured[measured[:, 0] == x, :3].T
        axes.plot(
            x + 2 * u / speed, y, "C0", x + 2 * expected, heights, "ko", fillstyle="none", ms=4
        )
        if options.profiles:
            misses = np.interp(heights, y, u / speed) - expected
            print(f"u at x = {x:g}: off by {np.sqrt(np.mean(misses**2)):.1%} of the speed, rms")
    axes.fill([-5, 0, 0, -5], [0, 0, 1, 1], "0.8")
    axes.set(xlim=(-5, 13), ylim=(0, 3), xlabel="x / H + 2 u / U", ylabel="y / H")


def compare(options: argparse.Namespace) -> tuple[float, Figure]:
    """Where the flow reattaches, and the plots."""
    speed = float(np.interp(5, *traverse(options, -4)))
    figure = Figure(figsize=(9, 7), layout="constrained")
    figure.suptitle("Backward-facing step, Re 36,000")
    reattachment = compare_friction(options, speed, figure.add_subplot(2, 1, 1))
    compare_profiles(options, speed, figure.add_subplot(2, 1, 2))
    return reattachment, figure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--profiles", type=Path, help="measured rows of x / H, y / H and u / U")
    parser.add_argument("--spindrift", default="spindrift", help="the program that samples")
    options = parser.parse_args()

    reattachment, figure = compare(options)
    print(
        f"reattachment at {reattachment:.2f} H: "
        f"{reattachment / MEASURED_REATTACHMENT - 1:+.1%} from "
        f"the experiment, and {reattachment / SST_REATTACHMENT - 1:+.1%} from NASA's kOmegaSST"
    )
    picture = options.results / "experiment.png"
    figure.savefig(picture, dpi=110)
    print(picture)
    return 0 if abs(reattachment / SST_REATTACHMENT - 1) <= BAR else 1


if __name__ == "__main__":
    sys.exit(main())
