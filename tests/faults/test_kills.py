"""Runs that are killed at random moments, and restarted."""

import contextlib
import ctypes
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest

TIGHT = [f"linear.{name}={{tolerance: 1e-13, relative: 0}}" for name in "Up"]
# Most of its time goes into writing.
CASE = ["taylor_green", "mesh.box.cells=[16, 16, 1]", "output={every_steps: 2}", *TIGHT]
CASE.append("solver.time={end: 1.5, step: 0.05}")


def is_alive(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
    return False


def kill(job):
    listing = ["ps", "-o", "pid=", "--ppid", str(job.pid)]
    ranks = [int(pid) for pid in subprocess.run(listing, capture_output=True).stdout.split()]
    for pid in [*ranks, job.pid]:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    job.wait()
    while any(map(is_alive, ranks)):
        time.sleep(0.001)


@pytest.mark.parametrize(("ranks", "kills"), [(1, 70), (2, 30)])
def test_a_killed_run_restarts_as_if_unbroken(run_case, start_run, tmp_path, trials, ranks, kills):
    whole = run_case(*CASE, into="whole", ranks=ranks)
    lifetime = whole.summary["seconds"]["solve"] + whole.summary["seconds"]["output"]
    steps = whole.history("step").tolist()
    chance, worst, killed, in_writes = random.Random(ranks), 0, 0, 0
    for trial in range(20 * kills):
        folder = tmp_path / str(trial)
        with start_run(*CASE, until="history.h5", into=folder, ranks=ranks) as job:
            time.sleep(lifetime * chance.random() ** 2)
            kill(job)
        if (folder / "summary.json").exists():
            continue
        finished = {file: file.read_bytes() for file in folder.glob("fields/*.h5")}
        in_writes += any(folder.rglob("*.partial"))

        resumed = run_case(*CASE, "--restart", into=folder, ranks=chance.choice([1, ranks]))
        assert "warning" not in resumed.stderr
        assert resumed.history("step").tolist() == steps
        assert [file.name for file in resumed.states] == [file.name for file in whole.states]
        assert all(file.read_bytes() == content for file, content in finished.items())
        assert not any(folder.rglob("*.partial*"))
        worst = max(worst, resumed.difference_from(whole))
        if (killed := killed + 1) == trials(kills):
            break
    print(f"{killed} kills on {ranks} ranks, {in_writes} in a write: at most {worst:.1e} off")
    assert killed == trials(kills)
    assert worst < 1e-7


def test_a_run_that_was_killed_before_its_first_state_starts_anew(run_case):
    claimed = run_case(*CASE, "--steps 0")
    for file in [*claimed.states, claimed.folder / "mesh.h5", claimed.folder / "summary.json"]:
        file.unlink()
    resumed = run_case(*CASE, "--restart", ranks=2)
    assert "starts anew" in resumed.stdout
    assert resumed.difference_from(run_case(*CASE, into="whole")) < 1e-7

    for file in resumed.states:
        file.unlink()
    assert "no complete state" in run_case(*CASE, "--restart", status=2).stderr
    assert len(resumed.history("step")) == 30


def test_a_limit_on_file_sizes_is_named_and_a_restart_starts_anew(solver, run_case, tmp_path):
    whole = run_case(*CASE, into="whole")
    command = [solver, "run", whole.folder / "case.yaml", "--output", tmp_path / "cut"]
    limited = ["prlimit", "--fsize=2000", *command]
    done = subprocess.run(limited, capture_output=True, text=True, check=False)
    assert (done.returncode, "File too large" in done.stderr) == (1, True)
    resumed = run_case(*CASE, "--restart", into=tmp_path / "cut")
    assert "starts anew" in resumed.stdout
    assert resumed.difference_from(whole) == 0


def test_the_grids_of_a_state_that_a_kill_left_unpublished_are_cleared_away(run_case):
    run = run_case(*CASE, "--steps 1")
    (run.folder / "paraview/00000001.vtm").unlink()
    run.states[-1].rename(run.folder / "fields/00000001.h5.partial")
    run_case(*CASE, "--overwrite", "--steps 0")
    assert sorted(file.name for file in run.folder.glob("paraview/*")) == [
        "00000000",
        "00000000.vtm",
    ]


def test_the_semaphore_that_a_killed_rank_held_hangs_nobody(solver, mpirun, tmp_path):
    """Open MPI names it after the file, for the whole node."""
    mesh = tmp_path / f"mesh{os.getpid()}.h5"
    name, libc = f"OMPIO_{mesh.name}.partial".encode(), ctypes.CDLL(None)
    assert libc.sem_open(name, os.O_CREAT, 0o600, 0) != 0
    try:
        case = Path(__file__).parents[2] / "cases/cavity"
        command = [*mpirun(2), "--timeout", "60", solver, "mesh", case, "--output", mesh]
        subprocess.run(command, check=True)
    finally:
        libc.sem_unlink(name)
