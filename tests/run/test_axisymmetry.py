"""Wedges and sectors, against exact solutions and against the whole that they stand for."""

import os
import subprocess

import numpy as np
import pytest

# x is the radius and y the angle, until the map bends them.
RING = """
mesh:
  box: {min: [1, -0.02, 0], max: [2, 0.02, 1], cells: [32, 1, 2], periodic: [z]}
  map: [x*cos(y), x*sin(y), z]
fluid: {nu: 0.05}
boundaries:
  xmin: {type: wall, U: {type: rotatingWallVelocity, axis: [0, 0, 1], omega: 1}}
  xmax: {type: wall}
  ymin: {type: wedge}
  ymax: {type: wedge}
solver: {algorithm: simple, relaxation: {U: 0.95}, converged: {}, iterations: 1500}
schemes: {gradient: gauss}
"""
PERIODIC = ["boundaries.ymin={type: periodic, partner: ymax}", "boundaries.ymax={type: periodic}"]
# A swirling source flow with three lobes, so that a third of the ring stands for all of it.
LOBED = [
    *PERIODIC,
    "mesh.map=['x*cos(y + 0.2*x)', 'x*sin(y + 0.2*x)', z]",
    "boundaries.xmin={type: inlet, U: ['(x - y)*(1 + 0.3*(x^3 - 3*x*y^2))', "
    "'(x + y)*(1 + 0.3*(x^3 - 3*x*y^2))', 0]}",
    "boundaries.xmax={type: outlet}",
    "boundaries.zmin={type: wall}",
    "boundaries.zmax={type: slip}",
    "solver={algorithm: simple, converged: {residuals: 1e-11}, relaxation: {U: 0.8}}",
]
THIRD = "mesh.box={min: [1, 0, 0], max: [2, 2*pi/3, 0.5], cells: [6, 10, 4]}"
WHOLE = "mesh.box={min: [1, 0, 0], max: [2, 2*pi, 0.5], cells: [6, 30, 4]}"
needs_ranks = pytest.mark.skipif(not os.environ.get("SPINDRIFT_MPIRUN"), reason="no MPI")


@pytest.fixture
def ring(tmp_path):
    (tmp_path / "ring.yaml").write_text(RING)
    return tmp_path / "ring.yaml"


def test_a_solver_for_single_components_is_refused_in_a_sector(run_case, ring):
    run = run_case(ring, *LOBED, THIRD, "linear.U.method=bicg", status=2)
    assert "linear.U: a periodic rotation mixes the components" in run.stderr


def couette_errors(run_case, ring, sides, cells, across):
    angle = 1 / cells
    box = f"min: [1, 0, 0], max: [2, {angle}, 1], cells: [{cells}, {across}, 2], periodic: [z]"
    outer = "monitors.outer={type: forces, patches: [xmax]}"
    run = run_case(ring, *sides, f"mesh.box={{{box}}}", outer, "--overwrite")
    x, y, _ = run.read("mesh.h5", "centres").T
    r, (u, v, _) = np.hypot(x, y), run.field("U").T
    excess = run.field("p") - (r**2 / 2 - 8 * np.log(r) - 8 / r**2) / 9
    torque = run.summary["monitors"]["outer"]["Mz"] / (angle * 0.05 * 8 / 3)
    swirl = (x * v - y * u) / r - (4 / r - r) / 3
    return np.array([np.abs(swirl).max(), np.ptp(excess[abs(r - 1.5) < 0.375]), abs(torque - 1)])


@pytest.mark.parametrize(("sides", "across"), [([], 1), (PERIODIC, 3)])
def test_couettes_swirl_pressure_and_torque_converge_at_second_order(run_case, ring, sides, across):
    coarse, fine = (couette_errors(run_case, ring, sides, cells, across) for cells in (16, 32))
    assert max(fine) < 2e-3
    assert min(coarse / fine) > 3.3


def test_a_wedge_of_a_pipe_has_hagen_and_poiseuilles_flow(run_case, ring):
    run = run_case(
        ring,
        "mesh.box.min.0=1e-6",
        "boundaries.xmin={type: symmetry}",
        "sources.pump={type: mean_velocity, U: [0, 0, 1]}",
        "solver.relaxation.U=0.99",
    )
    r = run.read("mesh.h5", "centres")[:, 0]
    assert run.field("U")[:, 2] == pytest.approx(2 - r**2 / 2, abs=3e-3)
    gradient = run.summary["monitors"]["pump"]["pressure_gradient"]
    assert gradient == pytest.approx(8 * 0.05 / 4, rel=2e-3)


def test_a_wedge_that_is_thick_wide_or_lopsided_is_refused(run_case, ring):
    for setting, words in {
        "mesh.box.cells=[4, 2, 2]": "exactly two sides",
        "mesh.box.max.1=0.5": "wider than 15 degrees",
        "mesh.map=['(x + 5*y*x)*cos(y)', 'x*sin(y)', z]": "differ in size",
    }.items():
        assert words in run_case(ring, setting, status=2).stderr


@pytest.mark.parametrize(
    "physics",
    [
        [],
        ["turbulence.model=kOmegaSST", "fluid.nu=1e-3", "linear.U.method=bicgstab"],
        [
            "solver={algorithm: pimple, time: {end: 0.5, step: 0.05}, "
            "non_orthogonal_correctors: 1}",
            "schemes={time: backward, gradient: leastSquares, convection: {U: limitedLinearV 1}}",
            "initial.U=[x - y, x + y, 0]",
            "linear={p: {tolerance: 1e-13, relative: 0}, U: {tolerance: 1e-13}}",
        ],
    ],
)
@pytest.mark.parametrize("ranks", [1, pytest.param(3, marks=needs_ranks)])
def test_a_sector_gives_the_flow_of_the_whole_ring(run_case, ring, physics, ranks):
    whole = run_case(ring, WHOLE, *LOBED, *physics, into="whole")
    third = run_case(ring, THIRD, *LOBED, *physics, ranks=ranks)
    for name in ("U", "p"):
        expected = whole.field(name).reshape(4, 30, -1)[:, :10]
        assert third.field(name).reshape(4, 10, -1) == pytest.approx(expected, abs=1e-7)


def test_the_nearest_wall_may_lie_in_the_next_sector(run_case, ring, solver, tmp_path):
    shape = "mesh.map=['(x + 0.2*sin(3*y))*cos(y)', '(x + 0.2*sin(3*y))*sin(y)', z]"
    settings = [*PERIODIC, shape, "boundaries.xmin={type: wall}", "output.fields=[wallDistance]"]
    settings += ["boundaries.zmin={type: slip}", "boundaries.zmax={type: slip}"]
    whole = run_case(ring, WHOLE, *settings, "--steps 1", into="whole")
    third = run_case(ring, THIRD, *settings, "--steps 1")
    expected = whole.field("wallDistance").reshape(4, 30, 6)[:, :10]
    assert third.field("wallDistance") == pytest.approx(expected.ravel())

    mesh = tmp_path / "polyMesh"
    subprocess.run([solver, "mesh", third.folder, "--output", mesh], check=True)
    assert (mesh / "boundary").read_text().count("transform rotational;") == 2
