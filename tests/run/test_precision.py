"""Mixed precision gives the answer of double precision, and is the default only where it may be."""

import os
import subprocess

import h5py
import numpy as np
import pytest
from steady_flows import FLOWS, ONE_GRID, distance, words_of

MIXED, DOUBLE = "solver.precision=mixed", "solver.precision=double"
TIGHT = ["linear.p={tolerance: 1e-11, relative: 0}", "linear.U={tolerance: 1e-11, relative: 0}"]
CAVITY = ["cavity3d", "mesh.box.cells=[10, 9, 8]", "--steps 6", *TIGHT]
needs_ranks = pytest.mark.skipif(not os.environ.get("SPINDRIFT_MPIRUN"), reason="no MPI")


def assert_rounded(mixed, double, within=2e-6):
    for field in mixed.summary["residuals"].keys() - {"Ux", "Uy", "Uz"}:
        assert distance(mixed, double, field) < within, field
    assert distance(mixed, double) > 0


@pytest.mark.parametrize("name", FLOWS)
def test_a_steady_flow_converges_to_the_last_digits(run_case, tmp_path, name):
    case = [*words_of(name, tmp_path), "solver.converged={error: 1e-8}"]
    mixed, double = run_case(*case, MIXED), run_case(*case, DOUBLE, into="double")
    assert mixed.summary["status"] == "converged"
    assert mixed.summary["steps"] <= 1.2 * double.summary["steps"]
    assert_rounded(mixed, double, 2e-7)


def test_a_small_component_on_flat_inclined_cells_converges_too(run_case, tmp_path):
    case = [*words_of("laminar", tmp_path), "solver.converged={residuals: 1e-8}"]
    case += ["mesh.map=[x - 0.01*y, y + 0.01*x, z]", "mesh.box.grading=[1, 3000, 1]"]
    mixed, double = run_case(*case, MIXED), run_case(*case, DOUBLE, into="double")
    assert mixed.summary["status"] == "converged"
    assert mixed.summary["steps"] <= 1.2 * double.summary["steps"]


@pytest.mark.parametrize(
    "setting",
    [
        "numerics=openfoam",
        "schemes.time=backward",
        "fluid.nu=0.01/(1 + 0.01*shear_rate)",
        "turbulence.model=WALE",
        "linear.p.preconditioner=direct",
        "linear.p.preconditioner=ainv",
        "linear.p.preconditioner=amg_mis2",
        "linear.p.smoother=symmetric_gauss_seidel",
        "linear.p.smoother=symmetric_two_stage",
        "linear.p.precision=mixed",
        "linear.p.kernels=kokkos_kernels",
        "linear.U={method: bicg, preconditioner: gauss_seidel, tolerance: 1e-11}",
        "linear.U={method: smoother, tolerance: 1e-11}",
    ],
)
def test_a_transient_flow_is_the_same_with_every_solver(run_case, setting):
    case = [*CAVITY, "linear.p.preconditioner=amg", setting]
    if "direct" in setting:
        case.remove("linear.p.preconditioner=amg")
    mixed, double = run_case(*case, MIXED), run_case(*case, DOUBLE, into="double")
    assert_rounded(mixed, double)
    assert mixed.history("iterations/p").sum() <= 1.15 * double.history("iterations/p").sum()


@pytest.mark.parametrize(("length", "speed"), [(1e-5, 1), (1e-11, 1e-9), (1, 1e-20), (1e13, 1e9)])
def test_any_units_give_the_same_flow(run_case, length, speed):
    case = [*CAVITY, "linear.p.preconditioner=amg", "schemes.convection.U=linearUpwind"]
    usual = run_case(*case, "solver.time={step: 0.01, end: 1}", "fluid.nu=1e-3", into="usual")
    case += [f"mesh.scale={length}", f"fluid.nu={1e-3 * length * speed}"]
    case += [f"solver.time={{step: {0.01 * length / speed}, end: {length / speed}}}"]
    mixed = run_case(*case, f"boundaries.lid.U=[{speed}, 0, 0]", MIXED)
    assert np.abs(mixed.field("U") / speed - usual.field("U")).max() < 1e-6


def test_a_channel_whose_pressure_is_uniform_converges_too(run_case, tmp_path):
    case = [*words_of("periodic and driven", tmp_path), "mesh.map=null", "fluid.nu=1e-5"]
    case += ["turbulence.model=kOmegaSST", "initial={k: 0.01, omega: 1}"]
    case += ["solver.converged={residuals: {U: 1e-11, k: 1e-11}}"]
    mixed, double = run_case(*case, MIXED), run_case(*case, DOUBLE, into="double")
    assert mixed.summary["steps"] <= 1.2 * double.summary["steps"]


@needs_ranks
def test_gradients_are_turned_and_sent_between_ranks(run_case, tmp_path):
    case = [*words_of("a sector", tmp_path), *TIGHT, ONE_GRID, "--steps 8"]
    assert_rounded(run_case(*case, MIXED, ranks=3), run_case(*case, DOUBLE, into="double"))


def shuffle_cells_and_boundary_faces(mesh):
    """Returns each new cell's old number."""
    random = np.random.default_rng(3)
    with h5py.File(mesh, "r+") as file:
        faces = file["faces"]
        count = len(file["volumes"])
        old = random.permutation(count)
        new = np.argsort(old)
        order = np.arange(len(faces["owner"]))
        for start, size in zip(file["patches/start"], file["patches/size"], strict=True):
            random.shuffle(order[start : start + size])
        faces["owner"][:] = new[faces["owner"][:]][order]
        faces["neighbour"][:] = new[faces["neighbour"][:]]
        faces["points"][:] = faces["points"][:].reshape(-1, 4)[order].ravel()
    return old


@pytest.mark.parametrize("numerics", ["accurate", "openfoam"])
def test_limited_gradients_on_a_mesh_in_no_order(solver, run_case, tmp_path, numerics):
    case, *settings = words_of("kOmegaSST", tmp_path)
    subprocess.run([solver, "mesh", case, "--output", tmp_path / "mesh.h5"], check=True)
    old = shuffle_cells_and_boundary_faces(tmp_path / "mesh.h5")
    settings += [f"numerics={numerics}", "schemes.gradient=cellLimited gauss 1", ONE_GRID, *TIGHT]
    settings += [f"linear.{field}={{tolerance: 1e-13, relative: 0}}" for field in ("k", "omega")]
    settings += ["--steps 8"]
    double = run_case(case, *settings, DOUBLE, into="double").field("U")[old]
    mixed = run_case(case, *settings, MIXED, f"mesh={{file: {tmp_path / 'mesh.h5'}}}").field("U")
    assert np.linalg.norm(mixed - double) < 2e-6 * np.linalg.norm(double)


@pytest.mark.parametrize(
    ("cells", "setting", "expected"),
    [
        (250, "solver.converged={}", MIXED),
        (250, ONE_GRID, DOUBLE),
        (249, "solver.converged={}", DOUBLE),
    ],
)
def test_the_default_is_mixed_on_a_large_mesh_with_acceleration(
    run_case, tmp_path, cells, setting, expected
):
    case = [*words_of("laminar", tmp_path), f"mesh.box.cells=[400, {cells}, 1]", setting]
    case += ["initial.U=[1, 0, 0]", "numerics=openfoam", "--steps 1"]
    run = run_case(*case)
    assert distance(run, run_case(*case, expected, into="expected")) == 0
    assert ("precision is mixed" in run.stdout) == (expected == MIXED)


def test_a_buoyant_flow_stays_in_double_precision(run_case):
    run = run_case("heated_cavity", "mesh.box.cells=[320, 320, 1]", "--steps 0")
    assert run.summary["cells"] > 100000
    assert "precision is mixed" not in run.stdout
