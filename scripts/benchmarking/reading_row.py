"""How long a polyMesh in text takes to read."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from .openfoam import CAVITY
from .process import BenchmarkError, call
from .report import Figure, Section
from .rows import HERE, ROOT, Bench

EDGES = (108, 171)  # 1.26 and 5.00 million cells


def time_and_memory(command: Sequence[str | Path], folder: Path) -> tuple[float, float]:
    start = time.monotonic()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise BenchmarkError(f"{command[0]} failed")
    return time.monotonic() - start, usage.ru_maxrss / 1024


def reading(bench: Bench) -> Iterator[Section]:
    """postProcess only reads the mesh. `check` also measures and checks it."""
    program, table = bench.spindrift.program, []
    for edge in EDGES:
        case = shutil.copytree(CAVITY, bench.scratch / "reading")
        mesh = case / "constant/polyMesh"
        cells = f"--set=mesh.box.cells={[edge] * 3}"
        call([program, "mesh", ROOT / "cases/cavity3d", cells, "--output", mesh], case)
        os.sync()
        read: list[str | Path] = ["postProcess", "-constant", "-noZero"]
        check: list[str | Path] = [
            program,
            "check",
            HERE / "cavity3D.yaml",
            f"--set=mesh.file={mesh}",
        ]
        theirs, ours = (
            min(time_and_memory(command, case) for _ in range(bench.pairs))
            for command in (read, check)
        )
        names = ("Cells", "OpenFOAM, s", "Its MB", "Spindrift, s", "Its own")
        table.append(dict(zip(names, (edge**3, *theirs, *ours), strict=True)))
        shutil.rmtree(case)
    small, large = table
    growth = {key: large[key] / small[key] * small["Cells"] / large["Cells"] for key in large}
    figures = [
        Figure(
            "OpenFOAM's time over Spindrift's",
            large["OpenFOAM, s"] / large["Spindrift, s"],
            at_least=1,
        ),
        Figure("Time a cell, large over small", growth["Spindrift, s"]),
        Figure("Memory a cell, large over small", growth["Its own"]),
    ]
    yield Section("Reading a polyMesh in text", figures, table)
