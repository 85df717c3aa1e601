#!/usr/bin/env python3
"""Runs the flat plate with two models, and compares its skin friction at x = 0.97 with NASA's."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

CASE = Path(__file__).parent
BAR = 0.02

# FUN3D's incompressible results on 208,896 cells, from NASA Langley's Turbulence Modeling Resource,
# and the settings that turn the case into that model's.
MODELS: dict[str, tuple[float, list[str]]] = {
    "kOmegaSST": (0.002717, []),
    "SpalartAllmaras": (
        0.002729,
        [
            "turbulence.model=SpalartAllmaras",
            "boundaries.inlet={type: inlet, U: [1, 0, 0], nuTilda: 6e-7}",
            "solver.relaxation={U: 0.97, nuTilda: 0.9}",
        ],
    ),
}


def skin_friction(spindrift: str, settings: list[str]) -> float:
    with tempfile.TemporaryDirectory() as results:
        run = [spindrift, "run", str(CASE), "--output", results, *(f"--set={s}" for s in settings)]
        subprocess.run(run, check=True, stdout=subprocess.DEVNULL)
        sample = [spindrift, "sample", results, "--field", "wallShearStress"]
        sample += ["--line", "0.97,0", "1,0", "--count", "2"]
        rows = subprocess.run(sample, check=True, stdout=subprocess.PIPE, text=True).stdout
    return -2 * float(rows.splitlines()[1].split(",")[3])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spindrift", default="spindrift")
    options = parser.parse_args()
    met = True
    for model, (published, settings) in MODELS.items():
        found = skin_friction(options.spindrift, settings)
        error = found / published - 1
        print(
            f"{model}: Cf {found:.6f} against {published}, off by {error:+.2%} of at most {BAR:.0%}"
        )
        met &= abs(error) <= BAR
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
