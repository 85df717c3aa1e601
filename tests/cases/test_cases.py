"""The reference cases, through spindrift validate and through their own scripts."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CASES = Path(__file__).parents[2] / "cases"


def validate(solver, folder, *studies):
    command = [solver, "validate", *studies, "--output", folder]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("case", sorted(path.parent.name for path in CASES.glob("*/case.yaml")))
def test_each_case_meets_its_published_figures(solver, tmp_path, case):
    done = validate(solver, tmp_path, case)
    print(done.stdout)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads((tmp_path / "validation.json").read_text())[case]["measures"]
    assert "<td>met</td>" in (tmp_path / "validation.html").read_text()


def test_a_wrong_answer_and_a_failed_run_are_misses(solver, tmp_path):
    copy = tmp_path / "bin/spindrift"
    copy.parent.mkdir()
    shutil.copy(solver, copy)
    shutil.copytree(solver.parents[1] / "share", tmp_path / "share")
    for case, old, new in ("channel", "nu: 0.05", "nu: 0.051"), ("graetz", "mesh:", "mush:"):
        file = tmp_path / "share/spindrift/cases" / case / "case.yaml"
        file.write_text(file.read_text().replace(old, new))
    done = validate(copy, tmp_path / "report", "channel", "graetz")
    assert done.returncode == 1
    assert "2 of 2 studies MISSED" in done.stdout
    assert "| MISSED |" in (tmp_path / "report/validation.md").read_text()
    assert validate(solver, tmp_path / "report", "cavty").returncode == 2


@pytest.mark.parametrize("case", ["cavity", "diffuser"])
def test_a_cases_script_fails_a_run_that_has_only_begun(run_case, case):
    run = run_case(case, "mesh.refine=0.5", "--steps 1")
    command = [sys.executable, CASES / case / "check.py", run.folder, "--spindrift", run.program]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert Path(done.stdout.splitlines()[-1]).exists()
