"""Short versions of the cases in cases/, against their published or exact solutions."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

CASES = Path(__file__).parents[2] / "cases"


def check_results(case, run):
    command = [sys.executable, CASES / case / "check.py", run.folder, "--spindrift", run.program]
    return subprocess.run(command, check=False).returncode


def test_the_cavity_meets_botella_and_peyret_once_it_is_steady(run_case):
    short = ["cavity", "mesh.box.cells=[72, 72, 1]", "solver.time={end: 45, step: 0.02}"]
    assert check_results("cavity", run_case(*short, "--steps 300")) == 1
    assert check_results("cavity", run_case(*short, "--restart")) == 0


def test_the_taylor_green_vortex_converges_at_second_order(solver):
    script = CASES / "taylor_green/convergence.py"
    subprocess.run([sys.executable, script, "--spindrift", solver, "--levels", "3"], check=True)


def test_the_channel_develops_poiseuilles_flow(run_case):
    run = run_case("channel")
    _, y, _, u, _, _ = run.sample("U", "5,0,0", "5,0.5,0", 11).T
    assert np.abs(u - 6 * y * (1 - y)).max() < 0.005
    upstream, downstream = run.sample("p", "4,0.2,0", "5,0.2,0", 2)[:, 3]
    assert upstream - downstream == pytest.approx(12 * 0.05, rel=0.005)


def test_the_cylinders_drag_and_pressure_drop_are_the_published_ones(run_case):
    run = run_case("cylinder")
    front, back = run.sample("p", "0.15,0.2,0", "0.25,0.2,0", 2)[:, 3]
    # Nabh (1998), for case 2D-1 of Schaefer and Turek (1996).
    assert front - back == pytest.approx(0.11752, rel=0.02)
    assert run.summary["monitors"]["cylinder"]["Cd"] == pytest.approx(5.5795, rel=0.01)


def test_the_cylinders_shedding_tends_to_the_published_figures(solver, tmp_path):
    check = runpy.run_path(str(CASES / "cylinder/check.py"))
    start, found = "{potential_flow: true}", []
    for refine, duration in (0.75, 5), (1.5, 1.5):
        results = tmp_path / str(refine)
        check["run"](solver, results, refine, duration, start)
        start = f"{{from: '{results}'}}"
        found.append(check["last_period"](results))
    coarse, fine = found
    for name, (published, bar) in check["PUBLISHED"].items():
        extrapolated = fine[name] + (fine[name] - coarse[name]) / 3  # Richardson's, at second order
        assert extrapolated == pytest.approx(published, rel=bar), name


def test_the_step_reattaches_where_nasas_does(run_case):
    run = run_case("step", "mesh.refine=0.5", "solver.iterations=1500")
    assert check_results("step", run) == 0


def test_the_diffuser_converges_near_the_measured_traverses(run_case):
    assert check_results("diffuser", run_case("diffuser", "mesh.refine=0.5", "--steps 1")) == 1
    run = run_case("diffuser", "mesh.refine=0.5", "--restart")
    assert run.summary["status"] == "converged"
    assert check_results("diffuser", run) == 0


def test_the_flat_plate_has_nasas_skin_friction(solver):
    subprocess.run(
        [sys.executable, CASES / "flat_plate/check.py", "--spindrift", solver], check=True
    )


def test_the_cubic_cavity_is_mirror_symmetric_and_conserves_mass(run_case):
    run = run_case("cavity3d", "mesh.box.cells=[20, 20, 20]", "linear.p.tolerance=1e-11")
    velocity = run.field("U").reshape(20, 20, 20, 3)
    assert np.abs(velocity[..., 2]).max() > 0.01
    assert np.abs(velocity - velocity[::-1] * [1, 1, -1]).max() < 1e-3
    assert run.history("continuity").max() < 1e-12
