"""Runs the solver for the tests of whole runs."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import pytest


@dataclass
class Run:
    program: Path
    folder: Path
    stdout: str
    stderr: str

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def states(self):
        return sorted((self.folder / "fields").glob("*.h5"), key=lambda file: int(file.stem))

    def read(self, file, name):
        with h5py.File(self.folder / file) as stored:
            return stored[name][:]

    def field(self, name):
        return self.read(self.states[-1], name)

    def history(self, name):
        return self.read("history.h5", name)

    def sample(self, field, start, end, count):
        line = ["--line", start, end, "--count", str(count)]
        command = [self.program, "sample", self.folder, "--field", field, *line]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        return np.loadtxt(output.splitlines(), delimiter=",", skiprows=1)


@pytest.fixture
def solver():
    return Path(os.environ["SPINDRIFT_BIN"], "spindrift").resolve()


@pytest.fixture
def run_case(solver, tmp_path):
    """run_case(CASE, "key=value", "--flag", ...) with CASE a path or the name of a shipped case."""

    def run(case, *words, into="results", status=0):
        arguments = []
        for word in words:
            arguments += word.split() if word.startswith("--") else ["--set", word]
        case = Path(__file__).parents[1] / "cases" / case
        command = [solver, "run", case, "--output", tmp_path / into, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return Run(solver, tmp_path / into, done.stdout, done.stderr)

    return run
