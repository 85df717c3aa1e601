"""What can go wrong with a results folder, and that nothing finished is lost by it."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

TIGHT = [f"linear.{name}={{tolerance: 1e-13, relative: 0}}" for name in "Up"]
SMALL = ["cavity", "mesh.box.cells=[12, 12, 1]", *TIGHT]
SHORT = [*SMALL, "solver.time={end: 0.3, step: 0.01}", "output={every_steps: 10}"]
ENDLESS = [*SMALL, "solver.time={end: 1e6, step: 0.01}", "output={every_steps: 50}"]
CASES = Path(__file__).parents[2] / "cases"
AS_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
FIRST_STATE = "fields/00000000.h5"


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def cut_short(file):
    os.truncate(file, file.stat().st_size // 2)


def flip_a_bit(file, name="U"):
    with h5py.File(file) as state:
        place = state[name].id.get_offset() + state[name].nbytes - 24
    data = bytearray(file.read_bytes())
    data[place] ^= 1
    file.write_bytes(data)


def flip_a_flux(file):
    flip_a_bit(file, "restart/phi")


def lose_a_field(file):
    with h5py.File(file, "r+") as state:
        del state["p"]


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("damage", [cut_short, flip_a_bit, flip_a_flux, lose_a_field])
def test_a_damaged_newest_state_gives_way_to_the_one_before(run_case, damage, ranks):
    whole, newest = run_case(*SHORT, into="whole"), run_case(*SHORT).states[-1]
    damage(newest)
    damaged = newest.read_bytes()
    resumed = run_case(*SHORT, "--restart", ranks=ranks)
    assert resumed.stderr.count("00000030.h5: warning") == 1
    assert "passed over" in resumed.stderr
    assert resumed.history("step").tolist() == list(range(1, 31))
    assert resumed.difference_from(whole) < 1e-7
    assert newest.with_suffix(".h5.damaged").read_bytes() == damaged


def test_a_state_without_its_checksum_may_be_edited(run_case):
    with h5py.File(run_case(*SHORT, "--steps 10").states[-1], "r+") as state:
        state["U"][...] *= 0.5
        del state.attrs["checksum"]
    resumed = run_case(*SHORT, "--restart")
    assert resumed.stderr == ""
    assert resumed.difference_from(run_case(*SHORT, into="whole")) > 1e-3


def test_if_every_state_is_damaged_nothing_is_changed(run_case):
    run = run_case(*SHORT, "--steps 10")
    for file in run.states:
        flip_a_bit(file)
    before = contents(run.folder)
    assert "checksum" in run_case(*SHORT, "--restart", status=2).stderr
    assert contents(run.folder) == before


@pytest.mark.parametrize("name", ["fields/{:08}.h5", "paraview/{:08}.vtm", "history.h5"])
def test_a_full_disk_ends_the_run_and_a_restart_goes_on(run_case, start_run, tmp_path, name):
    folder = tmp_path / "results"
    with start_run(*ENDLESS, until="fields/00000050.h5") as job:
        while True:
            job.send_signal(signal.SIGSTOP)
            os.waitpid(job.pid, os.WUNTRACED)
            if not any(folder.rglob("*.partial")):
                break
            job.send_signal(signal.SIGCONT)
            time.sleep(0.002)
        newest = max(int(file.stem) for file in folder.glob("fields/*.h5"))
        (folder / (name.format(newest + 50) + ".partial")).symlink_to("/dev/full")
        job.send_signal(signal.SIGCONT)
        stderr = job.communicate(timeout=120)[1]
    assert job.returncode == 1
    assert f"cannot write {folder / name.format(newest + 50)}: No space left" in stderr

    resumed = run_case(*ENDLESS, "--restart", "--steps 7")
    steps = resumed.summary["steps"]
    assert steps >= newest + 7
    assert resumed.history("step").tolist() == list(range(1, steps + 1))
    assert resumed.difference_from(run_case(*ENDLESS, f"--steps {steps}", into="whole")) < 1e-7


def test_an_unwritable_folder_is_named_before_any_step(run_case, solver):
    run = run_case(*SHORT, "--steps 10")
    before = contents(run.folder)
    run.folder.chmod(0o555)
    for output, flags in (run.folder, ["--restart"]), (run.folder / "new", []):
        case = run.folder.with_name("case.yaml")
        case.write_bytes(before[run.folder / "case.yaml"])
        command = [*AS_USER, solver, "run", case, "--output", output, *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 1
        assert "Permission denied" in done.stderr
        assert str(output) in done.stderr
        assert "step 11" not in done.stdout
    run.folder.chmod(0o755)
    assert contents(run.folder) == before


def test_a_second_run_is_kept_out_of_a_folder_in_use(run_case, start_run, tmp_path):
    with start_run(*ENDLESS, until=FIRST_STATE) as job:
        job.send_signal(signal.SIGSTOP)
        try:
            for flags, ranks in ([], 1), (["--overwrite"], 1), (["--restart"], 2):
                refused = run_case(*ENDLESS, *flags, "--steps 1", status=2, ranks=ranks)
                assert "another run is writing to this folder" in refused.stderr
        finally:
            job.send_signal(signal.SIGCONT)
    resumed = run_case(*ENDLESS, "--restart", "--steps 1")
    assert (np.diff(resumed.history("step"), prepend=0) == 1).all()
    assert not (tmp_path / "results/.lock").exists()


@pytest.mark.parametrize("other", ["mesh.box.cells=[16, 9, 1]", "mesh.box.grading=[2, 1, 1]"])
def test_a_restart_on_another_mesh_is_refused(run_case, other):
    before = contents(folder := run_case(*SHORT, "--steps 10").folder)
    assert "mesh" in run_case(*SHORT, other, "--restart", status=2).stderr
    assert contents(folder) == before


@pytest.mark.parametrize("case", [["cavity3d"], ["vortex_dns", "solver.time.step=1e-3"]])
def test_a_case_that_is_too_large_is_refused_with_its_estimate(run_case, case):
    modest = [*case, "mesh.box.cells=[64, 64, 32]", "--steps 0"]
    refused = run_case(*modest, "--memory-limit 0.025", status=2)
    assert not refused.folder.exists()
    estimate = float(refused.stderr.split("needs about ")[1].split(" GB")[0])
    assert 0.025 < estimate < 0.3
    run_case(*modest, f"--memory-limit {1.01 * estimate}")
    huge = run_case(*case, "mesh.box.cells=[20000, 20000, 20000]", into="huge", status=2)
    assert "cells" in huge.stderr


def test_a_long_history_is_whole_although_only_its_last_rows_are_in_memory(run_case):
    case = ["cavity", "mesh.box.cells=[4, 4, 1]", "solver.time={end: 120, step: 0.01}", "output={}"]
    run_case(*case, "--steps 5500")
    run = run_case(*case, "monitors.tap={type: probe, point: [0.3, 0.3, 0]}", "--restart")
    assert run.history("step").tolist() == list(range(1, 12001))
    assert run.history("time") == pytest.approx(run.history("step") / 100)
    assert np.isnan(run.history("monitors/tap/Ux")).tolist() == [True] * 5500 + [False] * 6500
    assert run.summary["residuals"]["p"] == run.history("residuals/p")[-1]


@pytest.mark.parametrize("flag", ["--overwrite", "--restart"])
@pytest.mark.parametrize("ranks", [1, 2])
def test_a_run_that_its_solver_refuses_changes_nothing(run_case, flag, ranks):
    before = contents(folder := run_case(*SHORT, "--steps 10", ranks=ranks).folder)
    assert "fluid.nu" in run_case(*SHORT, "fluid.nu=0.01-x", flag, status=2, ranks=ranks).stderr
    assert contents(folder) == before


def test_a_solver_that_does_not_suit_the_mesh_costs_no_results(run_case):
    before = contents(folder := run_case(*SHORT, "--steps 10").folder)
    unsuited = ["linear.p.preconditioner=direct", "mesh.map=[x+0.1*y*x, y, z]"]
    assert "preconditioner" in run_case(*SHORT, *unsuited, "--overwrite", status=2).stderr
    assert contents(folder) == before


@pytest.mark.parametrize("damage", [cut_short, os.remove])
def test_a_restart_goes_on_without_its_history_and_says_so(run_case, damage):
    damage(history := run_case(*SHORT, "--steps 20").folder / "history.h5")
    resumed = run_case(*SHORT, "--restart")
    assert "20 of the first 20 steps are lost" in resumed.stderr
    assert resumed.history("step").tolist() == list(range(21, 31))
    assert history.with_suffix(".h5.damaged").exists() == (damage is cut_short)


def test_damage_to_the_rows_that_a_state_carries_is_damage_to_the_state(run_case):
    with h5py.File(run_case(*SHORT, "--steps 20").states[-1], "r+") as state:
        state["history/step"] = [20]
    resumed = run_case(*SHORT, "--restart")
    assert "passed over for that of step 10" in resumed.stderr
    assert resumed.history("step").tolist() == list(range(1, 31))


def test_ranks_end_if_the_first_cannot_read_its_history_back(start_run, tmp_path):
    with start_run(*SMALL, "solver.time.end=1e6", "output={}", until=FIRST_STATE, ranks=2) as job:
        deadline = time.monotonic() + 120
        while job.poll() is None and time.monotonic() < deadline:  # The run replaces the file.
            os.truncate(tmp_path / "results/history.h5", 0)
            with contextlib.suppress(subprocess.TimeoutExpired):
                job.wait(0.2)
        assert job.returncode == 1
        assert "cannot read" in job.stderr.read()


def test_another_users_lock_keeps_a_run_out_until_it_is_stale(solver, start_run, tmp_path):
    folder = tmp_path / "results"
    case = [CASES / "cavity", "--output", folder, "--overwrite", "--steps=0"]
    command = [*AS_USER, solver, "run", *case]
    with start_run(*ENDLESS, until=FIRST_STATE) as job:
        (folder / ".lock").chmod(0o444)
        assert b"another run" in subprocess.run(command, capture_output=True).stderr
        job.kill()
    subprocess.run(command, check=True)
    assert not (folder / ".lock").exists()


def test_failed_runs_do_not_pass_a_comparison(solver, run_case):
    def compare(run, *options):
        command = [solver, "compare", run.folder, run.folder, *options]
        return subprocess.run(command, capture_output=True, text=True)

    diverged = run_case(*SHORT, "boundaries.lid.U=[1+1e200*t, 0, 0]", status=3, into="diverged")
    damaged = run_case(*SHORT)
    cut_short(damaged.states[-1])
    for run, cause in (diverged, "diverged"), (damaged, "newest state is damaged"):
        assert compare(run).returncode == 2
        assert cause in compare(run).stderr
        assert compare(run, "--time=0").returncode == 0


def test_a_name_that_is_not_utf8_does_not_cost_the_summary(run_case):
    run = run_case(*SHORT, "monitors={\udcfc: {type: probe, point: [0.3, 0.3, 0]}}")
    assert list(run.summary["monitors"]) == ["\ufffd"]
