#!/usr/bin/python3
"""Compares runs of the turbulent channel, by either solver, with Moser, Kim and Mansour (1999),
and plots them. The exit status tells whether the last run meets the bars."""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

Columns = dict[str, NDArray[np.float64]]

REFERENCE = Path(__file__).with_name("moser_kim_mansour.csv")
RE_TAU = 178.12
BARS = {"Re_tau": 0.03, "mean profile": 0.03, "peak u'": 0.1}
STRESSES = {"uu_plus": "Ux'Ux'", "vv_plus": "Uy'Uy'", "ww_plus": "Uz'Uz'", "uv_plus": "Ux'Uy'"}


@dataclass
class Channel:
    re_tau: float
    profiles: Columns  # In wall units, as the mean of the two halves.


def read_run(results: Path) -> Channel:
    newest = max((results / "fields").glob("*.h5"), key=lambda path: int(path.stem))
    with h5py.File(newest) as state:
        table = {name: column[:] for name, column in state["statistics/profiles"].items()}
    with h5py.File(results / "history.h5") as history:
        time, gradient = history["time"][:], history["monitors/drive/pressure_gradient"][:]
    steps = np.diff(time.clip(table["from"][0]), prepend=table["from"][0])
    if not steps.any():
        sys.exit(f"{results} ends before its means begin")
    # The half height is 1, so the mean gradient is the stress on a wall.
    friction = np.sqrt(np.average(gradient, weights=steps))
    re_tau = float(friction / table["nu"][0])

    half = len(table["y"]) // 2
    profiles = {"y_plus": re_tau * (1 + table["y"][:half])}
    for name, column in ({"U_plus": "Ux"} | STRESSES).items():
        both = table[column] + (-1 if name == "uv_plus" else 1) * table[column][::-1]
        profiles[name] = both[:half] / 2 / friction ** (2 if name in STRESSES else 1)
    return Channel(re_tau, profiles)


def read_reference(path: Path = REFERENCE) -> Columns:
    head, *rows = (line for line in path.read_text().splitlines() if not line.startswith("#"))
    return dict(zip(head.split(","), np.loadtxt(rows, delimiter=",").T, strict=True))


def deviations(run: Channel, reference: Columns) -> dict[str, float]:
    """Of the mean profile, the largest from the first cell's centre on."""
    ours = run.profiles
    covered = reference["y_plus"] >= ours["y_plus"][0]
    mean = np.interp(reference["y_plus"][covered], ours["y_plus"], ours["U_plus"])
    errors = mean / reference["U_plus"][covered] - 1
    found = {
        "Re_tau": run.re_tau / RE_TAU - 1,
        "mean profile": errors[np.abs(errors).argmax()],
    }
    for name in "uu_plus", "vv_plus", "ww_plus":
        found[f"peak {name[0]}'"] = np.sqrt(ours[name].max() / reference[name].max()) - 1
    return found


def draw(runs: dict[str, Channel], reference: Columns) -> Figure:
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    figure.suptitle("Channel at Re_tau 180")
    mean, stresses = figure.subplots(1, 2)
    sets = [(name, run.profiles, f"C{i}-") for i, (name, run) in enumerate(runs.items())]
    for label, columns, style in [*sets, ("Moser, Kim and Mansour", reference, "ko")]:
        marks = {"fillstyle": "none", "ms": 3.5}
        mean.semilogx(columns["y_plus"], columns["U_plus"], style, label=label, **marks)
        for name in STRESSES:
            values = columns[name] if name == "uv_plus" else np.sqrt(columns[name])
            stresses.plot(columns["y_plus"], values, style, **marks)
    mean.set(xlim=(0.5, 200), xlabel="y+", ylabel="U+")
    mean.legend()
    stresses.set(xlabel="y+", ylabel="From the top: u', w', v' and the mean of u'v'")
    return figure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+")
    parser.add_argument("--reference", type=Path, default=REFERENCE, help="in the same columns")
    options = parser.parse_args()

    reference = read_reference(options.reference)
    runs = {str(results): read_run(results) for results in options.results}
    for name, run in runs.items():
        found = deviations(run, reference)
        print(f"{name}:", ", ".join(f"{what} {value:+.1%}" for what, value in found.items()))
    picture = options.results[-1] / "reference.png"
    draw(runs, reference).savefig(picture, dpi=100)
    print(picture)
    return 0 if all(abs(found[what]) <= bar for what, bar in BARS.items()) else 1


if __name__ == "__main__":
    sys.exit(main())
