#!/usr/bin/python3
"""Compares a run of the diffuser with the traverses of Clausen, Koh and Wood, and plots both."""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

Table = NDArray[np.float64]

MEAN_SPEED = 11.6
HALF_ANGLE = np.radians(10)
BAR = 0.2  # of the mean speed, rms. It catches a broken run, and is no claim for the model.


def traverse(options: argparse.Namespace, station: float) -> tuple[Table, Table, Table]:
    """Millimetres from the wall, and the speeds along it and around the axis."""
    tilt = HALF_ANGLE if station > 0 else 0
    along, inwards = np.array([[np.sin(tilt), 0, np.cos(tilt)], [-np.cos(tilt), 0, np.sin(tilt)]])
    wall = np.array([130, 0, 0]) + station * along
    distances = np.linspace(1, wall[0] / np.cos(tilt), 200)
    first, last = (",".join(map(str, (wall + y * inwards) / 1000)) for y in distances[[0, -1]])
    command = [options.spindrift, "sample", str(options.results), "--field", "U"]
    command += [f"--line={first}", last, "--count", "200"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    velocity = np.loadtxt(output.splitlines(), delimiter=",", skiprows=1)[:, 3:]
    return distances, velocity @ along, velocity[:, 1]


def compare(options: argparse.Namespace) -> tuple[dict[str, float], Figure]:
    measured = np.loadtxt(options.traverses, delimiter=",", comments=("#", "s"))
    stations = np.unique(measured[measured[:, 0] > 0, 0])
    figure = Figure(figsize=(max(7, 1.8 * len(stations)), 5), layout="constrained")
    figure.suptitle("Swirling conical diffuser: Spindrift, and Clausen, Koh and Wood (1993)")
    panels = figure.subplots(1, len(stations), sharey=True, squeeze=False)[0]
    deviations = {}
    for station, axes in zip(stations, panels, strict=True):
        distances, *computed = traverse(options, station)
        _, heights, *expected = measured[measured[:, 0] == station, :4].T
        for name, ours, theirs, colour in zip("UW", computed, expected, ("C0", "C1"), strict=True):
            misses = (np.interp(heights, distances, ours) - theirs) / MEAN_SPEED
            label = f"{name} at s = {station:g} mm"
            deviations[label] = float(np.sqrt(np.mean(misses**2)))
            print(f"{label}: off by {deviations[label]:.1%} of the mean speed, rms")
            axes.plot(ours, distances, colour, label=name)
            axes.plot(theirs, heights, colour + "o", fillstyle="none", ms=4)
        axes.set(title=f"s = {station:g} mm", xlabel="m/s", xlim=(-1, 12.5))
        axes.grid(alpha=0.3)
    panels[0].set(ylabel="From the wall, mm", ylim=0)
    panels[0].legend()
    return deviations, figure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument(
        "--traverses",
        type=Path,
        default=Path(__file__).with_name("clausen.csv"),
        help="measured rows of s and y in mm, and U and W in m/s",
    )
    parser.add_argument("--spindrift", default="spindrift", help="the program that samples")
    options = parser.parse_args()

    deviations, figure = compare(options)
    picture = options.results / "experiment.png"
    figure.savefig(picture, dpi=110)
    print(picture)
    return 0 if all(deviation < BAR for deviation in deviations.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
