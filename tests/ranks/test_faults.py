"""However a run ends, all its ranks end, one of them says why, and no state is lost."""

import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import h5py
import pytest

CASES = Path(__file__).parents[2] / "cases"
SMALL_CAVITY = ["cavity", "mesh.box.cells=[24, 24, 1]"]
TWO_REGIONS = [
    "mesh={vertices: ["
    + ", ".join(
        f"[{x + s}, {y}, {z}]"
        for s in (0, 5)
        for z in (0, 1)
        for x, y in [(0, 0), (1, 0), (1, 1), (0, 1)]
    )
    + "], blocks: [{vertices: [0, 1, 2, 3, 4, 5, 6, 7], cells: [6, 6, 6]},"
    + "{vertices: [8, 9, 10, 11, 12, 13, 14, 15], cells: [3, 3, 3]}]}",
    "boundaries={defaultFaces: {type: wall}}",
]


def own_lines(stderr):
    """Spindrift's errors and their hints, without the launcher's comments."""
    lines = stderr.splitlines()
    return [
        line
        for i, line in enumerate(lines)
        if "error: " in line or (line.startswith("  ") and "error: " in lines[i - 1])
    ]


@contextmanager
def running(command):
    """The launcher's process and its ranks' numbers, once the second step is done."""
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as job:
        try:
            next(line for line in job.stdout if line.startswith("step 2 "))
            children = subprocess.check_output(["ps", "-o", "pid=", "--ppid", str(job.pid)])
            yield job, [int(pid) for pid in children.split()]
        finally:
            job.terminate()


@pytest.fixture
def long_run(solver, mpirun, tmp_path):
    return [*mpirun(3), solver, "run", CASES / "cavity", "--output", tmp_path / "results"]


@pytest.mark.parametrize(
    "case",
    [
        [*SMALL_CAVITY, "boundaries.wals={type: wall}"],
        [*SMALL_CAVITY, 'mesh.map=[x, "y > 0.9 ? 1.7 - y : y", z]'],
        [*SMALL_CAVITY, 'mesh.map=[x, "y + 0*sqrt(0.9 - y)", z]'],
        [*SMALL_CAVITY, "boundaries.lid={type: inlet, U: [0, -1, 0]}"],
        ["taylor_green", 'mesh.map=["x*(1 + 0.1*y)", y, z]'],
        ["cavity3d", *TWO_REGIONS],
    ],
    ids=["patch", "inverted", "map", "no way out", "not periodic", "regions"],
)
def test_bad_input_gets_the_message_of_one_rank(run_case, case):
    one, many = run_case(*case, status=2), run_case(*case, status=2, ranks=3)
    assert len(own_lines(one.stderr)) >= 2
    assert own_lines(many.stderr) == own_lines(one.stderr)


@pytest.mark.parametrize("table", ["faces/owner", "faces/points", "faces/offsets", "patches/size"])
def test_damage_in_one_ranks_part_of_a_mesh_is_named(run_case, polyhedra, table):
    with h5py.File(polyhedra.parent / "sample/mesh.h5", "r+") as file:
        file[table][-2] = 10**6
    assert run_case(polyhedra, ranks=3, status=2).stderr.count("this file is damaged") == 1


def test_divergence_is_reported_once_with_its_place(run_case):
    run = run_case(
        *SMALL_CAVITY, 'boundaries.lid.U=["x < 0.9 ? 1 : sqrt(0.02 - t)", 0, 0]', ranks=4, status=3
    )
    assert run.stderr.count("U is not finite on patch 'lid' at (0.9") == 1
    assert run.summary["status"] == "diverged"


def test_an_error_on_some_ranks_ends_those_that_wait_for_them(solver, long_run, tmp_path):
    others = [":", "-np", "2", solver, "run", tmp_path / "absent.yaml"]
    done = subprocess.run(
        [*long_run, *others], capture_output=True, text=True, timeout=60, check=False
    )
    assert done.returncode == 2
    assert done.stderr.count("cannot read the case") == 1
    assert "on rank 3" in done.stderr


def test_a_folder_that_stops_taking_files_ends_the_run(long_run, tmp_path):
    with running([*long_run, "--set", "output.every=0.1"]) as (job, _):
        (tmp_path / "results/fields").rename(tmp_path / "kept")
        _, stderr = job.communicate(timeout=60)
    assert job.returncode == 1
    assert stderr.count("error: cannot write") == 1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_to_one_rank_stops_all_after_the_step(long_run, tmp_path, stop):
    with running(long_run) as (job, ranks):
        os.kill(ranks[-1], stop)
        job.communicate(timeout=60)
    assert job.returncode == 0
    summary = json.loads((tmp_path / "results/summary.json").read_text())
    assert summary["status"] == "stopped"
    assert (tmp_path / f"results/fields/{summary['steps']:08}.h5").exists()


def test_a_signal_to_the_launcher_stops_the_run(long_run, tmp_path):
    with running(["env", "OMPI_MCA_odls_base_sigkill_timeout=2", *long_run]) as (job, _):
        job.terminate()
        job.communicate(timeout=60)
    assert json.loads((tmp_path / "results/summary.json").read_text())["status"] == "stopped"


def test_a_run_whose_output_is_not_read_still_stops(solver, tmp_path):
    command = [solver, "run", CASES / "cavity", "--output", tmp_path / "results"]
    command += ["--set=mesh.box.cells=[8, 8, 1]", "--set=solver.time.end=1e6"]
    summary = tmp_path / "results/summary.json"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, pipesize=4096) as job:
        try:
            job.stdout.readline()
            time.sleep(0.5)
            job.terminate()
            deadline = time.monotonic() + 30
            while not summary.exists():
                assert time.monotonic() < deadline
                time.sleep(0.01)
            steps = [line for line in job.stdout if line.startswith("step ")]
        finally:
            job.kill()
    assert len(steps) == json.loads(summary.read_text())["steps"]


def test_a_wall_time_stops_a_run_that_can_be_restarted(run_case):
    case = ["cavity", "solver.time.end=1e6"]
    stopped = run_case(*case, "--wall-time 0:00:01", ranks=2).summary
    assert stopped["status"] == "stopped"
    assert run_case(*case, "--restart", "--steps 1").summary["steps"] == stopped["steps"] + 1
    assert "H:MM:SS" in run_case(*case, "--wall-time 1:30", status=2).stderr


def test_a_kill_during_a_write_leaves_the_state_before(run_case, long_run, tmp_path):
    settings = [
        "output.every=0.008",
        "linear.p={tolerance: 1e-12, relative: 0}",
        "linear.U.tolerance=1e-12",
    ]
    fields = tmp_path / "results/fields"
    with running([*long_run, *(f"--set={setting}" for setting in settings)]) as (job, ranks):
        # The ranks are held still, so that the file is known to be open when they die.
        while True:
            for rank in ranks:
                os.kill(rank, signal.SIGSTOP)
            time.sleep(0.01)
            if any(fields.glob("*.partial")):
                break
            for rank in ranks:
                os.kill(rank, signal.SIGCONT)
            time.sleep(0.003)
        for rank in ranks:
            os.kill(rank, signal.SIGKILL)
        job.communicate(timeout=60)

    steps = int(next(fields.glob("*.partial")).name.split(".")[0])
    resumed = run_case("cavity", *settings, "--restart", "--steps 1", ranks=2)
    assert resumed.history("step").tolist() == list(range(1, steps + 1))
    assert (
        resumed.difference_from(run_case("cavity", *settings, f"--steps {steps}", into="whole"))
        < 1e-7
    )
