"""The statistics of turbulent inlets, on a slab of cells that only serves to carry them."""

import subprocess

import h5py
import numpy as np
import pytest

SIDE = 24
SLAB = f"""
mesh:
  box: {{min: [0, 0, 0], max: [0.1, 1, 1], cells: [1, {SIDE}, {SIDE}]}}
  patches: {{inflow: [xmin], outflow: [xmax], sides: [ymin, ymax, zmin, zmax]}}
fluid: {{nu: 1e-3}}
boundaries:
  inflow: {{type: inlet, U: [2, 0, 0]}}
  outflow: {{type: outlet, U: zeroGradient}}
  sides: {{type: slip}}
initial: {{U: [2, 0, 0]}}
solver: {{time: {{end: 4, step: 0.02}}, correctors: 1}}
schemes: {{convection: {{U: upwind}}}}
output: {{every_steps: 1}}
"""


@pytest.fixture
def slab(tmp_path):
    (tmp_path / "slab.yaml").write_text(SLAB)
    return tmp_path / "slab.yaml"


def eddies(keys):
    return f"boundaries.inflow.fluctuations={{length_scale: 0.06, {keys}}}"


def inflow(run):
    """By time, z, y and component. The inlet's faces are the first on the boundary."""
    faces = []
    for path in run.states[1:]:
        with h5py.File(path) as state:
            faces.append(state["boundary/U"][: SIDE**2])
    return np.reshape(faces, (-1, SIDE, SIDE, 3))


def correlation(u, lag, axis):
    u = np.moveaxis(u, axis, 0)
    return np.mean(u[lag:] * u[:-lag]) / np.mean(u * u)


def test_eddies_have_their_intensity_and_length_in_space_and_time(run_case, slab):
    u = inflow(run_case(slab, eddies("intensity: 0.1"))) - [2, 0, 0]
    rms = np.sqrt(np.mean(u * u, axis=(0, 1, 2)))
    found = [
        correlation(u[..., 0], 1, 0),
        correlation(u[..., 1], 1, 2),
        correlation(u[..., 2], 1, 1),
    ]
    expected = np.exp(-np.pi / 4 * (np.array([2 * 0.02, 1 / SIDE, 1 / SIDE]) / 0.06) ** 2)
    print(f"rms {rms} for 0.2, correlations {found} for {expected}")
    assert rms == pytest.approx(0.2, rel=0.03)
    assert found == pytest.approx(expected, abs=0.05)
    assert abs(correlation(u[..., 0], 10, 0)) < 0.1


def test_eddies_have_their_stresses_and_keep_the_flow_rate(run_case, slab):
    stresses = np.array([0.04, -0.01, 0.005, 0.02, 0, 0.01])
    formulas = ", ".join(f"{value}*(y > 0.25)" for value in stresses)
    rate = "boundaries.inflow.U={type: flowRateInletVelocity, flow_rate: 2}"
    run = run_case(slab, rate, eddies(f"stresses: [{formulas}]"))
    u = inflow(run) - [2, 0, 0]
    calm, stirred = np.split(u, [SIDE // 4], axis=2)
    found = np.cov(stirred.reshape(-1, 3).T)[np.triu_indices(3)]
    drift = np.abs(u[..., 0].mean(axis=(1, 2))).max()
    print(f"stresses {found} for {stresses}, flow rate within {drift / 2:.0e}")
    assert found == pytest.approx(stresses, abs=0.002)
    assert np.abs(calm).max() < 1e-12
    assert drift < 1e-12


def test_the_seed_and_not_the_step_decides_the_eddies(run_case, slab):
    def at_end(into, *settings):
        run = run_case(slab, eddies("intensity: 0.1"), "solver.time.end=0.04", *settings, into=into)
        return inflow(run)[-1]

    first = at_end("first")
    assert at_end("finer", "solver.time.step=0.01") == pytest.approx(first, abs=1e-12)
    assert np.std(at_end("other", "boundaries.inflow.fluctuations.seed=1") - first) > 0.2


def test_noise_has_its_scale_and_memory(run_case, slab):
    noise = "{type: turbulentInlet, value: [2, 0, 0], scale: [0.1, 0.05, 0.02], alpha: 0.3}"
    u = inflow(run_case(slab, f"boundaries.inflow.U={noise}", "--steps 80"))[10:] - [2, 0, 0]
    assert np.sqrt(np.mean(u * u, axis=(0, 1, 2))) == pytest.approx([0.2, 0.1, 0.04], rel=0.03)
    assert correlation(u[..., 0], 1, 0) == pytest.approx(0.7, abs=0.02)
    assert abs(correlation(u[..., 0], 1, 1)) < 0.03


def test_an_export_has_the_mean_inflow_and_says_so(run_case, slab, solver, tmp_path):
    run = run_case(slab, eddies("intensity: 0.1"), "--steps 1")
    export = [solver, "export", run.folder, "--openfoam", tmp_path / "folder"]
    done = subprocess.run(export, check=True, capture_output=True, text=True)
    assert "no counterpart for fluctuations" in done.stderr
    assert "value uniform (2 0 0)" in (tmp_path / "folder/0.02/U").read_text()
