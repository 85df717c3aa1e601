"""Prepares and times icoFoam cases with the OpenFOAM on the PATH."""

import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .process import MPI_AS_ROOT, BenchmarkError, call

CAVITY = Path(__file__).parent / "cavity3D"
DECOMPOSITION = """\
FoamFile {{ version 2.0; format ascii; class dictionary; object decomposeParDict; }}
numberOfSubdomains {ranks};
method scotch;
"""


@dataclass
class IcoFoamRun:
    step_ends: list[float]  # seconds since the start, to 0.01 s
    velocity: NDArray[np.float64]

    @property
    def seconds_per_step(self) -> float:
        """Without the first step, and without the last, which writes the result."""
        seconds = self.step_ends[-2] - self.step_ends[0]
        if seconds == 0:
            raise BenchmarkError("icoFoam's steps were too quick to time; raise --edge or --steps")
        return seconds / (len(self.step_ends) - 2)


def is_installed() -> bool:
    return shutil.which("icoFoam") is not None


def version(folder: Path) -> str:
    usage = call(["icoFoam", "-help"], folder)
    return next((line for line in usage.splitlines() if line.startswith("Using:")), "unknown")


def override(dictionary: Path, entries: str) -> None:
    """Later entries win, and repeated sub-dictionaries merge."""
    with dictionary.open("a") as file:
        file.write(f"\n{entries}\n")


def meshed_cavity(edge: int, cache: Path) -> Path:
    """Meshes the cavity once, and keeps it in the cache."""
    ready = cache / "benchmark" / f"cavity3D-{edge}"
    if not ready.exists():
        ready.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=ready.parent) as name:
            case = shutil.copytree(CAVITY, Path(name, "case"))
            block = f"hex (0 1 2 3 4 5 6 7) ({edge} {edge} {edge}) simpleGrading (1 1 1)"
            override(case / "system/blockMeshDict", f"blocks ({block});")
            call(["blockMesh"], case)
            case.rename(ready)
    return ready / "constant/polyMesh"


def prepare_cavity(case: Path, mesh: Path, *, predictor: bool, relative: float) -> None:
    shutil.copytree(CAVITY, case)
    (case / "constant/polyMesh").symlink_to(mesh)
    override(case / "system/fvSolution", f"PISO {{ momentumPredictor {str(predictor).lower()}; }}")
    override(case / "system/fvSolution", f"solvers {{ p {{ relTol {relative}; }} }}")


def prepare_elbow(case: Path) -> None:
    """The installation's own tutorial, with upwind convection."""
    tutorials = Path(os.environ.get("FOAM_TUTORIALS", "$FOAM_TUTORIALS"))
    tutorial = tutorials / "incompressible/icoFoam/elbow"
    mesh = tutorials / "resources/geometry/elbow.msh"
    if not (tutorial.is_dir() and mesh.is_file()):
        raise BenchmarkError(f"the elbow needs openfoam.com's {tutorial} and {mesh}")
    shutil.copytree(tutorial, case, copy_function=shutil.copyfile)
    (case / "0.orig").rename(case / "0")
    override(case / "system/fvSchemes", "divSchemes { div(phi,U) Gauss upwind; }")
    call(["fluentMeshToFoam", mesh], case)


def run_icofoam(case: Path, steps: int, time_step: float, ranks: int) -> IcoFoamRun:
    """Runs a copy of the case, so that the case can be run again."""
    with tempfile.TemporaryDirectory(dir=case.parent) as name:
        copy = shutil.copytree(case, Path(name, "case"), symlinks=True)
        override(
            copy / "system/controlDict",
            f"deltaT {time_step}; endTime {steps * time_step};"
            f"writeControl timeStep; writeInterval {steps}; writeFormat binary;",
        )
        if ranks == 1:
            log = call(["icoFoam"], copy)
        else:
            (copy / "system/decomposeParDict").write_text(DECOMPOSITION.format(ranks=ranks))
            call(["decomposePar"], copy)
            log = call(["mpirun", "-np", str(ranks), "icoFoam", "-parallel"], copy, MPI_AS_ROOT)
            call(["reconstructPar", "-latestTime"], copy)

        step_ends = [float(time) for time in re.findall(r"^ExecutionTime = (\S+)", log, re.M)]
        if len(step_ends) != steps:
            raise BenchmarkError(f"icoFoam took {len(step_ends)} steps instead of {steps}")
        latest = max(copy.glob("[0-9]*/U"), key=lambda path: float(path.parent.name))
        return IcoFoamRun(step_ends, read_vectors(latest))


def read_vectors(field: Path) -> NDArray[np.float64]:
    """The cell values of a binary volVectorField."""
    data = field.read_bytes()
    start = re.search(rb"internalField\s+nonuniform\s+List<vector>\s*(\d+)\s*\(", data)
    if start is None or b"scalar=32" in data[: start.start()]:
        raise BenchmarkError(f"{field} holds no list of double-precision vectors")
    return np.frombuffer(data, np.float64, 3 * int(start[1]), start.end()).reshape(-1, 3)
