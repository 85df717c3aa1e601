"""What ranks make of their launcher."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

CHANNEL = Path(__file__).parents[2] / "cases/channel"
CORES = len(os.sched_getaffinity(0))


@pytest.fixture
def launch(solver, mpirun, tmp_path):
    def run(ranks, *options):
        command = [solver, "run", CHANNEL, "--steps", "2", "--output", tmp_path, "--overwrite"]
        done = subprocess.run(
            [*mpirun(ranks), *options, *command], capture_output=True, text=True, check=True
        )
        return done, json.loads((tmp_path / "summary.json").read_text())

    return run


def test_the_program_for_three_ranks_passes(solver, mpirun):
    program = solver.with_name("test-three-ranks")
    subprocess.run([*mpirun(3), "-x", "OMP_NUM_THREADS=1", program], check=True, timeout=600)


def test_start_up_prints_the_map_and_each_line_once(launch):
    done, summary = launch(3)
    shares = re.findall(
        r"^rank (\d): (\d+) cells on \S+, \d+ threads? on cores? \d", done.stdout, re.M
    )
    assert shares == [("0", "600"), ("1", "600"), ("2", "600")]
    assert re.findall(r"^step (\d)", done.stdout, re.M) == ["1", "2"]
    assert summary["communication_per_step"]["bytes"] > 0
    assert summary["peak_memory_bytes"] > 2 * summary["largest_rank_memory_bytes"]


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("binding", [[], ["--bind-to", "none"]], ids=["default", "unbound"])
def test_ranks_share_the_cores(launch, ranks, binding):
    done, summary = launch(ranks, *binding)
    threaded = summary["backend"] in ("openmp", "cuda")
    assert summary["threads"] == (max(CORES // ranks, 1) if threaded else 1)
    assert "warning" not in done.stderr


def test_a_binding_that_starves_threads_gets_a_warning(launch):
    done, summary = launch(1, "--bind-to", "hwthread", "-x", "OMP_NUM_THREADS=2")
    if summary["backend"] != "openmp" or CORES < 2:
        pytest.skip("needs threads, and cores to keep from them")
    assert summary["threads"] == 2
    assert "asks for 2 threads, but a rank" in done.stderr
    assert "only 1 of its" in launch(1, "--bind-to", "hwthread")[0].stderr


def test_a_command_for_one_process_is_refused_once(solver, mpirun, tmp_path):
    command = [*mpirun(2), solver, "new", "cavity", tmp_path / "case"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("new runs as one process")) == (2, 1)
    assert not (tmp_path / "case").exists()
