"""Viscosities and porous media that vary, in a plane channel, against exact solutions."""

import subprocess

import numpy as np
import pytest
from matplotlib.image import imread

CLEAR = ["fluid.nu=1", "mesh.box.cells[1]=100"]


def profile(run):
    return np.abs(run.read("mesh.h5", "centres")[:, 1]), run.field("U")[:, 0]


def error_of(name, run, exact):
    y, u = profile(run)
    error = np.abs(u - exact(y)).max() / exact(y).max()
    print(f"{name}: {error:.3%} of the peak")
    return error


def power_law(n):
    return lambda y: n / (n + 1) * (1 - y ** (1 + 1 / n))


def test_a_table_in_shear_rate_and_temperature_stands_for_its_law(run_case, tmp_path):
    rates = np.geomspace(1e-5, 10, 60)
    rows = [f"{rate};{rate**-0.5 * 0.5};{rate**-0.5};{rate**-0.5 * 2}" for rate in rates]
    (tmp_path / "nu.csv").write_text("\n".join(["rate;280;300;350", *rows]).replace(".", ","))
    table = f"file: '{tmp_path}/nu.csv', layout: matrix, of: [shear_rate, T], interpolation: cubic"
    settings = [f"fluid.nu={{{table}}}", "scalars.T.diffusivity=1", "boundaries.walls.T=300"]
    run = run_case("rheology", *settings, "output.fields=[shearRate]")
    assert error_of("table", run, power_law(0.5)) < 0.01
    assert run.field("nu") == pytest.approx(run.field("shearRate") ** -0.5, rel=2e-3)
    assert run.summary["monitors"]["outside_tables"] == {"fluid.nu": 0}


def test_a_cases_properties_are_drawn_before_a_run(solver, tmp_path):
    subprocess.run([solver, "new", "rheology", tmp_path / "case"], check=True)
    subprocess.run([solver, "plot", tmp_path / "case"], check=True)
    picture = imread(tmp_path / "case/properties.png")
    assert (np.ptp(picture[..., :3], axis=2) > 0.1).sum() > 1000
    subprocess.run([solver, "new", "cavity", tmp_path / "plain"], check=True)
    done = subprocess.run([solver, "plot", tmp_path / "plain"], capture_output=True, check=False)
    assert done.returncode == 2
    assert b"no property with a curve" in done.stderr


def test_two_materials_meet_with_one_stress(run_case):
    zones = "mesh.zones.core={box: {min: [-1, -0.5, -1], max: [1, 0.5, 1]}}"
    run = run_case("rheology", zones, "fluid.nu={zones: {core: 0.02}, elsewhere: 1}", ranks=2)

    def exact(y):
        return (1 - np.maximum(y, 0.5) ** 2) / 2 + np.maximum(0.25 - y**2, 0) / 0.04

    assert error_of("two materials", run, exact) < 1e-3


def test_a_bed_that_varies_by_cell_follows_erguns_equation(run_case, tmp_path):
    porosity = np.repeat(np.linspace(0.3, 0.6, 100), 2)
    np.savetxt(tmp_path / "porosity.csv", porosity)
    law = "{law: Ergun, diameter: 1e-3}"
    bed = f"permeability: {law}, forchheimer: {law}, "
    bed += f"porosity: {{cells: {{file: '{tmp_path}/porosity.csv'}}}}"
    settings = [*CLEAR, "fluid.nu=1e-6", "boundaries.walls.U=slip", "sources.pump.explicit[0]=1e4"]
    settings += [f"sources.bed={{type: porosity, {bed}}}", "solver.converged={residuals: 1e-7}"]
    run = run_case("rheology", *settings, ranks=3)
    u, solid = profile(run)[1], 1 - porosity
    drag = (150e-6 * solid**2 / 1e-6 * u + 1.75 * solid / 1e-3 * u**2) / porosity**3
    assert drag == pytest.approx(1e4, rel=1e-4)
    lagged = run_case("rheology", *settings, "sources.bed.linearise=false", into="lagged")
    assert 2 * run.summary["steps"] <= lagged.summary["steps"]


def test_the_fluid_in_the_pores_has_its_own_inertia_and_a_force_may_follow_time(run_case):
    settings = [*CLEAR, "boundaries.walls.U=slip", "sources.pump.explicit[0]=sin(t)"]
    settings += ["solver={time: {end: 2, step: 0.01}}", "schemes.time=backward"]
    run = run_case(
        "rheology", *settings, "sources.bed={type: porosity, permeability: 0.5, porosity: 0.5}"
    )
    # du/dt / 0.5 = sin t - u / 0.5
    assert profile(run)[1] == pytest.approx((np.sin(2) - np.cos(2) + np.exp(-2)) / 4, rel=2e-4)


def test_a_drag_that_is_a_formula_of_the_velocity_is_solved_by_newtons_method(run_case):
    settings = [*CLEAR, "boundaries.walls.U=slip", "initial.U=[1, 0, 0]"]
    run = run_case(
        "rheology", *settings, "sources.pump.explicit[0]=8e6 - 1e6*speed^2*Ux", "--steps 8"
    )
    assert profile(run)[1] == pytest.approx(2, rel=1e-6)


def test_cells_outside_a_table_are_counted_or_stop_the_run(run_case):
    table = "fluid.nu={rows: [[0, 1], [0.5, 1]], of: shear_rate}"
    run = run_case("rheology", table, ranks=2)
    assert run.summary["monitors"]["outside_tables"] == {"fluid.nu": 80}
    assert "at the end fluid.nu is outside its table in 80 cells and on 4 boundary" in run.stderr

    stopped = run_case("rheology", table, "fluid.nu.outside=stop", into="stop", status=2, ranks=2)
    assert stopped.stderr.count("with shear_rate = ") == 1
    assert stopped.summary["status"] == "stopped"
    assert int(stopped.states[-1].stem) == stopped.summary["steps"] > 0
    assert run_case("rheology", table, "--restart", into="stop").summary["status"] == "converged"


def test_a_viscosity_that_turns_negative_ends_the_run_with_its_place(run_case):
    run = run_case("rheology", "fluid.nu=1 - 3*speed", status=3)
    assert "fluid.nu must be greater than 0" in run.stderr
    assert "with speed = " in run.stderr
    assert "at (" in run_case("rheology", "fluid.nu=y", status=2, into="start").stderr
