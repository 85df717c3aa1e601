"""Whole runs: restarts, repeats, divergence, and what a run prints."""

import json
import os
import pty
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from steady_flows import words_of

CASES = Path(__file__).parents[2] / "cases"
SMALL_CAVITY = ["cavity", "mesh.box.cells=[24, 24, 1]"]
TIGHT = ["linear.p.tolerance=1e-13", "linear.p.relative=0", "linear.U.tolerance=1e-13"]
MAPPED = 'mesh.map=["x + 0.3*sin(x)*sin(y)", "y + 0.3*sin(x)*sin(y)", z]'


@pytest.mark.parametrize(
    "case",
    [
        ["cavity3d", "mesh.box.cells=[9, 8, 7]", "solver.time.end=0.012"],
        ["taylor_green", "mesh.box.cells=[17, 15, 1]", MAPPED, "solver.time.end=0.24"],
        ["channel", "mesh.box.cells=[20, 7, 1]", "schemes.time=backward", "solver.time.end=0.3"],
    ],
    ids=["euler", "backward, periodic", "backward, adaptive, inlet varies"],
)
def test_a_restarted_run_is_the_unbroken_run(run_case, case):
    unbroken = run_case(*case, *TIGHT, into="unbroken")
    assert run_case(*case, *TIGHT, "--steps 1").summary["status"] == "stopped"
    assert run_case(*case, *TIGHT, "--steps 4", "--restart").summary["steps"] == 5
    resumed = run_case(*case, *TIGHT, "--restart")

    assert resumed.summary["status"] == "completed"
    assert resumed.history("step").tolist() == list(range(1, unbroken.summary["steps"] + 1))
    assert resumed.history("time") == pytest.approx(unbroken.history("time"), rel=1e-10)
    for name in ("U", "p"):
        scale = np.abs(unbroken.field(name)).max()
        assert np.abs(resumed.field(name) - unbroken.field(name)).max() < 1e-9 * scale


def test_restarting_a_finished_run_changes_no_result(run_case):
    case = [*SMALL_CAVITY, "solver.time.end=0.04"]
    before = run_case(*case).summary
    after = run_case(*case, "--restart")
    assert after.history("step").tolist() == [1, 2, 3, 4, 5]
    assert "nothing to do" in after.stdout
    assert after.summary == before

    (after.folder / "summary.json").unlink()
    assert run_case(*case, "--restart").summary["residuals"] == before["residuals"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_run_with_its_last_step_stored(solver, tmp_path, stop):
    command = [solver, "run", CASES / "cavity", "--output", tmp_path / "results"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if line.startswith("step 2 "))
        process.send_signal(stop)
        assert "--restart" in process.stdout.read()
    assert process.returncode == 0
    summary = json.loads((tmp_path / "results/summary.json").read_text())
    assert summary["status"] == "stopped"
    assert (tmp_path / f"results/fields/{summary['steps']:08}.h5").exists()


def test_a_closed_log_does_not_cost_the_results(solver, tmp_path):
    command = [solver, "run", CASES / "channel", "--steps", "20", "--output", tmp_path / "results"]
    reader, log = os.pipe()
    os.close(reader)
    assert subprocess.run(command, stdout=log, check=False).returncode == 1
    assert json.loads((tmp_path / "results/summary.json").read_text())["steps"] == 20


def test_the_history_has_its_columns_before_its_first_row(run_case):
    run = run_case(*SMALL_CAVITY, "--steps 0")
    assert run.history("residuals/p").size == run.history("iterations/Ux").size == 0


def test_the_level_of_the_outlet_pressure_changes_only_the_pressure(run_case):
    low = run_case("channel", "--steps 20", *TIGHT, into="low")
    high = run_case("channel", "--steps 20", *TIGHT, "boundaries.outlet.p=1e5", into="high")
    assert np.abs(high.field("U") - low.field("U")).max() < 1e-8
    assert np.abs(high.field("p") - low.field("p") - 1e5).max() < 1e-6


def test_a_flow_in_micrometres_is_the_same_flow(run_case):
    case = [*SMALL_CAVITY, "--steps 10"]
    small = ["mesh.scale=1e-7", "fluid.nu=1e-17", "boundaries.lid.U=[1e-7, 0, 0]"]
    micro = run_case(*case, *small, "solver.pressure_reference=null", into="micro")
    assert np.abs(1e7 * micro.field("U") - run_case(*case).field("U")).max() < 1e-7


def test_a_run_repeats_bit_for_bit(run_case):
    first, second = (run_case("cylinder", "--steps 5", into=name) for name in "ab")
    assert np.array_equal(first.field("U"), second.field("U"))
    assert np.array_equal(first.history("residuals/p"), second.history("residuals/p"))


def test_states_are_written_at_the_start_at_intervals_and_at_the_end(run_case):
    run = run_case(*SMALL_CAVITY, "solver.time={end: 0.11, step: 0.01}", "output.every=0.05")
    assert [int(file.stem) for file in run.states] == [0, 5, 10, 11]
    assert set(run.summary["residuals"]) == {"U", "Ux", "Uy", "p"}
    assert run.history("residuals/p")[0] == pytest.approx(1)


def test_the_step_follows_the_courant_limit(run_case):
    run = run_case(*SMALL_CAVITY, "solver.time={end: 3, step: 1, max_courant: 0.3}")
    assert run.history("courant")[0] < 0.3
    assert run.history("courant")[-20:] == pytest.approx(0.3, rel=0.05)
    assert run.summary["time"] == 3


def test_a_diverging_run_names_field_step_and_place_and_keeps_what_it_had(run_case):
    run = run_case(
        *SMALL_CAVITY,
        "fluid.nu=1e-6",
        "solver.time={end: 1000, step: 1}",
        "solver.correctors=1",
        "solver.momentum_predictor=false",
        "output.every=1",
        status=3,
    )
    found = re.search(r"step (\d+).*: [Up] .*\n.* in cell (\d+) at \((\S+), (\S+),", run.stderr)
    assert found, run.stderr
    step, cell = int(found[1]), int(found[2])
    assert run.read("mesh.h5", "centres")[cell, :2] == pytest.approx(
        [float(found[3]), float(found[4])], rel=1e-5
    )
    assert (run.summary["status"], run.summary["steps"]) == ("diverged", step)
    assert run.history("step").tolist() == list(range(1, step + 1))
    assert [int(file.stem) for file in run.states] == list(range(step + 1))
    assert np.isfinite(run.field("U")).all()


def test_a_boundary_formula_that_runs_out_is_named(run_case):
    run = run_case(*SMALL_CAVITY, 'boundaries.lid.U=["sqrt(0.02 - t)", 0, 0]', status=3)
    assert "step 3" in run.stderr
    assert "U is not finite on patch 'lid'" in run.stderr


def test_inflow_that_loses_its_way_out_stops_the_run_with_its_last_state(run_case):
    burst = 'boundaries.lid={type: inlet, U: [1, "t > 0.02 && t < 0.03 ? -1 : 0", 0]}'
    run = run_case(*SMALL_CAVITY, burst, status=2)
    assert "no way out" in run.stderr
    assert (run.summary["status"], run.summary["steps"]) == ("stopped", 2)
    assert int(run.states[-1].stem) == 2


def test_no_formula_is_evaluated_before_the_start(run_case):
    case = [*SMALL_CAVITY, 'boundaries.lid.U=["sqrt(t)", 0, 0]', "solver.time.step=1/300"]
    case += ["schemes={time: backward, flux_correction: consistent}", "--steps 1"]
    run_case(*case)
    assert run_case(*case, "--restart").summary["steps"] == 2


def test_a_solver_that_runs_out_of_iterations_warns_once(run_case):
    run = run_case(*SMALL_CAVITY, "linear.p.max_iterations=1", "--steps 3")
    assert run.stderr.count("linear.p.max_iterations") == 1


def test_a_log_gets_a_plain_line_for_each_step(run_case):
    output = run_case(*SMALL_CAVITY, "--steps 3").stdout
    assert re.findall(r"^step (\d+)", output, re.MULTILINE) == ["1", "2", "3"]
    assert "\x1b" not in output


def test_a_terminal_gets_one_line_with_the_time_left(solver, tmp_path):
    reader, terminal = pty.openpty()
    command = [solver, "run", CASES / "channel", "--steps", "4", "--output", tmp_path / "results"]
    subprocess.run(command, stdout=terminal, check=True)
    shown = b""
    while b"results are in" not in shown:
        shown += os.read(reader, 4096)
    assert re.search(rb"\r 25%  \d+s left  step 1 ", shown)
    assert b"\nstep" not in shown


def test_the_profile_accounts_for_the_step(run_case, tmp_path):
    run = run_case(*SMALL_CAVITY, "--steps 4", f"--profile {tmp_path}/profile.json")
    profile = json.loads((tmp_path / "profile.json").read_text())
    assert profile["steps"] == 3
    update = profile["kernels"]["linalg::cg::update"]
    assert 64 <= update["bytes"] / update["calls"] / run.summary["cells"] <= 82
    assert re.search(r"^linalg::cg::update .*%$", run.stdout, re.M)
    assert (
        profile["kernels"]["linalg::cg::update"]["calls"] == run.history("iterations/p")[1:].sum()
    )
    launches = sum(kernel["calls"] for kernel in profile["kernels"].values())
    assert profile["launches_per_step"] == pytest.approx(launches / 3)


@pytest.mark.parametrize("time", ["euler", "backward"])
def test_an_outlets_pressure_that_rises_in_time_only_shifts_the_pressure(run_case, tmp_path, time):
    case = [*words_of("laminar", tmp_path), "mesh.box.cells=[24, 10, 1]", "fluid.nu=0.1"]
    case += ["solver={algorithm: piso, time: {end: 0.4, step: 0.04}}", f"schemes.time={time}"]
    case += ["linear.p={tolerance: 1e-12, relative: 0}", "linear.U.tolerance=1e-12"]
    level, rising = run_case(*case, into="level"), run_case(*case, "boundaries.xmax.p=100*t")
    assert np.abs(rising.field("U") - level.field("U")).max() < 1e-8
    assert np.abs(rising.field("p") - level.field("p") - 40).max() < 1e-6
