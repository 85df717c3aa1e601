"""Buoyancy in its balanced form. OpenFOAM's form is compared with OpenFOAM, in tests/foam."""

from pathlib import Path

import numpy as np
import pytest

BOX = Path(__file__).with_name("box.yaml")
GRAVITY = "buoyancy={gravity: [0, -10, 0], expansion: 0.1, reference: 300}"
LAYERS = ["boundaries.floor.T=300", "boundaries.lid.T=304", "initial.T=300 + 4*y"]
SKEWED = 'mesh.map=["x + 0.2*x*(1 - x)*sin(5*y)", "y + 0.2*y*(1 - y)*sin(7*x)", z]'
TRANSIENT = "solver={time: {end: 5, step: 0.05}}"


@pytest.mark.parametrize(
    "settings",
    [
        [TRANSIENT, SKEWED, "scalars.T.diffusivity=0", "solver.non_orthogonal_correctors=1"],
        [
            TRANSIENT,
            "mesh.box.grading=[3, 5, 1]",
            "initial.T=300 + 4*y^5 + tanh(20*y - 8)",
            "scalars.T.diffusivity=0.01",
        ],
        [TRANSIENT, "mesh.box.grading=[3, 5, 1]", "boundaries.lid={type: outlet, T: 304}"],
        ["solver.iterations=100", "mesh.box.grading=[3, 5, 1]"],
    ],
    ids=["skewed", "diffusing", "open", "steady"],
)
def test_a_stratified_fluid_stays_at_rest(run_case, settings):
    tight = ["linear.p={tolerance: 1e-13, relative: 0}", "linear.T={tolerance: 1e-13, relative: 0}"]
    run = run_case(
        BOX, GRAVITY, *LAYERS, *settings, *tight, "monitors.all={type: extremes}", ranks=2
    )
    speed = run.history("monitors/all/U_max").max()
    print(f"at most {speed:.1e} m/s, where a fall would give 2")
    assert speed < 1e-9


def test_the_pressure_at_rest_is_hydrostatic_up_to_the_walls(run_case):
    run = run_case(
        BOX,
        GRAVITY,
        *LAYERS,
        TRANSIENT,
        "monitors.lid={type: forces, patches: [lid, floor]}",
        "--steps 2",
    )
    y, p = run.read("mesh.h5", "centres")[:, 1], run.field("p")
    assert p - p[0] == pytest.approx(2 * (y**2 - y[0] ** 2), abs=1e-9)
    assert run.summary["monitors"]["lid"]["Fy"] == pytest.approx(2 * 0.1, rel=1e-9)


def test_an_internal_wave_has_its_frequency_and_restarts(run_case):
    settings = [
        BOX,
        GRAVITY,
        "fluid.nu=1e-9",
        "scalars.T.diffusivity=0",
        "schemes.convection.T=linear",
    ]
    settings += [f"boundaries.{side}.U=slip" for side in ("left", "right", "floor", "lid")]
    settings += ["initial.T=300 + 4*y + 1e-3*cos(pi*x)*sin(pi*y)", "mesh.box.cells=[48, 48, 1]"]
    settings += [
        "solver={time: {end: 5, step: 0.025}}",
        "schemes={time: backward, flux_correction: consistent, convection: {T: linear}}",
    ]
    settings += [
        "monitors.tap={type: probe, point: [0.2, 0.5, 0.05]}",
        "linear.p.tolerance=1e-12",
        "linear.T.tolerance=1e-13",
        "linear.U.tolerance=1e-12",
    ]
    run = run_case(*settings)
    time, v = run.history("time"), run.history("monitors/tap/Uy")
    # Its frequency is N / sqrt(2), with N = 2.
    assert np.abs(v / v.max() - np.sin(np.sqrt(2) * time)).max() < 0.03
    run_case(*settings, "--steps 50", into="parts", ranks=2)
    assert run_case(*settings, "--restart", into="parts").difference_from(run) < 1e-7


def test_a_table_of_density_drives_the_flow_that_its_slope_would(run_case):
    coarse = [
        "heated_cavity",
        "mesh.box.cells=[20, 20, 1]",
        "solver.converged={error: 1e-8}",
        "buoyancy.gravity[1]=-7.1e3",
    ]
    table = "density: {rows: [[-1, 1150], [2, 850]], of: T}, reference_density: 1000"
    other = run_case(*coarse, f"buoyancy={{gravity: [0, -7.1e4, 0], {table}}}", into="table")
    assert other.difference_from(run_case(*coarse)) < 1e-6


def test_a_vertical_periodic_slot_has_its_cubic_profile(run_case):
    mesh = "mesh={box: {min: [0, 0, 0], max: [1, 1, 0.1], cells: [60, 4, 1], periodic: [y]}, "
    mesh += "patches: {sides: [zmin, zmax]}}"
    walls = (
        "boundaries={xmin: {type: wall, T: 301}, xmax: {type: wall, T: 299}, sides: {type: empty}}"
    )
    run = run_case(BOX, GRAVITY, mesh, walls, "solver.relaxation={U: 0.999, T: 1}", ranks=2)
    x = run.read("mesh.h5", "centres")[:, 0]
    assert run.field("U")[:, 1] == pytest.approx(x * (1 - x) * (1 - 2 * x) / 0.06, abs=0.01)
    as_openfoam = ["buoyancy.pressure=p_rgh", "solver.consistent=false"]
    refused = run_case(BOX, GRAVITY, mesh, walls, *as_openfoam, into="other", status=2)
    assert "cannot be periodic along gravity" in refused.stderr


@pytest.mark.parametrize(
    "settings",
    [
        [TRANSIENT, "buoyancy.pressure=p_rgh", "fluid.nu=0.01*exp(0.1*p)"],
        ["solver.consistent=false", "solver.relaxation={U: 0.7, p: 0.3}"],
    ],
    ids=["viscosity of the whole pressure", "relaxed pressure"],
)
def test_a_restart_changes_nothing(run_case, settings):
    tight = [f"linear.{name}={{tolerance: 1e-13, relative: 0}}" for name in "UpT"]
    heated = ["boundaries.left.T=301", "boundaries.right.T=299", "initial.T=300"]
    words = [BOX, GRAVITY, *heated, *tight, *settings]
    run_case(*words, "--steps 5", into="parts")
    parts = run_case(*words, "--steps 5", "--restart", into="parts")
    assert parts.difference_from(run_case(*words, "--steps 10")) < 1e-9


@pytest.mark.parametrize("model", ["kEpsilon", "realizableKE", "kOmegaSST"])
def test_a_turbulence_model_keeps_the_heat_flow_of_natural_convection(run_case, model):
    run = run_case("heated_cavity", "mesh.box.cells=[40, 40, 1]", f"turbulence.model={model}")
    # de Vahl Davis (1983) has a Nusselt number of 8.8, and the wall's area is 0.01.
    assert abs(run.summary["monitors"]["hot"]["T_total"]) == pytest.approx(0.088, rel=0.1)
