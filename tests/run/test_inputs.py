"""Runs that take their values from tables, and their start from other runs."""

import os

import numpy as np
import pytest

DUCT = """
mesh:
  box: {min: [0, 0, 0], max: [2, 1, 1], cells: [8, 6, 5]}
  patches: {walls: [ymin, ymax, zmin, zmax]}
fluid: {nu: 1e-3}
boundaries:
  xmin: {type: inlet, U: [1, 0, 0]}
  xmax: {type: outlet}
  walls: {type: wall}
solver: {algorithm: simple}
"""
TURBULENT = "turbulence.model=kOmegaSST"
RANKS = [1, 3] if os.environ.get("SPINDRIFT_MPIRUN") else [1]


@pytest.fixture
def duct(tmp_path):
    (tmp_path / "duct.yaml").write_text(DUCT)
    return tmp_path / "duct.yaml"


def start_of(run, name):
    return run.read(run.states[0], name)


@pytest.mark.parametrize("ranks", RANKS)
def test_an_inlet_follows_tables_in_space_and_time(run_case, duct, tmp_path, ranks):
    y, z = np.random.default_rng(1).uniform(-0.5, 1.5, (2, 200))
    np.savetxt(tmp_path / "plane.csv", np.c_[y, z, 1 + y + 2 * z], delimiter=",", header="y,z,u")
    run = run_case(
        duct,
        "tables={plane: {file: plane.csv, by: [y, z]}, ramp: {rows: [[0, 1], [0.2, 3]]}}",
        "boundaries.xmin.U=['ramp(t)*plane.u(y, z)', 0, 0]",
        "solver={algorithm: piso, time: {end: 0.3, step: 0.05}}",
        "monitors.inflow={type: flow_rate, patches: [xmin]}",
        ranks=ranks,
    )
    expected = -2.5 * np.array([1.5, 2, 2.5, 3, 3, 3])
    assert run.history("monitors/inflow/outflow") == pytest.approx(expected)
    again = run_case(run.folder / "case.yaml", into="again")
    assert again.history("monitors/inflow/outflow") == pytest.approx(expected)


def test_a_flow_rate_and_the_turbulence_derived_from_k_may_use_tables(run_case, duct):
    run = run_case(
        duct,
        TURBULENT,
        "tables.f={rows: [[0, 1], [1, 3]]}",
        "boundaries.xmin={type: inlet, U: {type: flowRateInletVelocity, flow_rate: f(t)}, k: f(y)}",
        "solver={algorithm: pimple, time: {end: 0.5, step: 0.25}}",
        "monitors.inlet={type: patch_average, patches: [xmin]}",
    )
    inlet = run.summary["monitors"]["inlet"]
    assert [inlet["Ux"], inlet["k"], inlet["omega"]] == pytest.approx([2, 2, 2 / (10 * 1e-3)])


@pytest.mark.parametrize("ranks", RANKS)
def test_a_linear_field_maps_exactly_and_cells_outside_take_the_nearest(run_case, duct, ranks):
    linear = ["initial={U: [1 + x + y, 2*z, -x], p: x - y}", "mesh.box.cells=[12, 12, 12]"]
    source = run_case(duct, *linear, "--steps 1", into="source")
    run = run_case(
        duct,
        "mesh.box={min: [0.4, 0.2, 0.2], max: [2.6, 0.8, 0.8], cells: [11, 7, 3]}",
        "initial={from: source, from_time: 0, p: 5}",
        "--steps 1",
        ranks=ranks,
    )
    x, y, z = run.read("mesh.h5", "centres").T
    velocity = start_of(run, "U")
    assert velocity[x < 1.8] == pytest.approx(np.c_[1 + x + y, 2 * z, -x][x < 1.8])
    assert velocity[x > 2, 2] == pytest.approx(start_of(source, "U")[:, 2].min())
    assert start_of(run, "p") == pytest.approx(5)
    assert "63 of 231 cells lie outside" in run.stdout


def test_a_mapped_start_saves_iterations_and_reaches_the_same_flow(run_case, duct):
    coarse = run_case(duct, TURBULENT, into="coarse")
    same = run_case(duct, TURBULENT, "initial.from=coarse", "--steps 1", into="same")
    for name in ("U", "p", "k", "omega"):
        assert start_of(same, name) == pytest.approx(coarse.field(name), rel=1e-12)

    fine = [TURBULENT, "mesh.refine=2"]
    cold = run_case(duct, *fine, into="cold")
    warm = run_case(duct, *fine, "initial.from=coarse", into="warm")
    assert start_of(warm, "k").min() > 0
    assert warm.history("residuals/U")[0] < cold.history("residuals/U")[0] / 2
    assert warm.field("U") == pytest.approx(cold.field("U"), abs=1e-3)

    other = run_case(duct, "turbulence.model=kEpsilon", "initial.from=coarse", "--steps 1")
    assert "these results have no epsilon" in other.stderr


def test_a_start_that_cannot_be_mapped_is_refused_and_nothing_is_lost(run_case, duct):
    run_case(duct, "--steps 1", into="source")
    kept = run_case(duct, "--steps 1")
    for settings, words in [
        (["initial.from=missing"], "cannot open"),
        (["initial.from=."], "no stored fields"),
        (["initial={from: source, from_time: 9}"], "no state was stored at time 9"),
        (["initial.from_time=1"], "has no effect without from"),
        (["initial.from=source", "mesh.map=[x + 5, y, z]"], "no cell of this mesh lies within"),
        (["initial.from=results"], "could change the input"),
    ]:
        assert words in run_case(duct, *settings, "--overwrite", status=2).stderr
        assert len(kept.states) == 2
