"""Flows on meshes from surfaces, against published values."""

import os

import numpy as np
import pytest
import shapes
from measures import Mesh
from test_mesher import around

THROUGH = {"inlet": {"type": "inlet", "U": [1, 0, 0]}, "outlet": {"type": "outlet"}}


# Scene 82 has twisted layers, whose gradients must be pooled.
@pytest.mark.parametrize("seed", range(82, 82 + int(os.environ.get("SPINDRIFT_SCENES", "4"))))
def test_a_flow_starts_around_any_scene(write_case, run_case, seed):
    case = write_case(
        shapes.scene(1000 + seed),
        around(layers=seed % 4),
        {"inlet": ["xmin"], "outlet": ["xmax"], "sides": ["ymin", "ymax", "zmin", "zmax"]},
        fluid={"nu": 1e-5},
        turbulence={"model": "kOmegaSST"},
        boundaries=THROUGH | {"sides": {"type": "slip"}, "body": {"type": "wall"}},
        solver={"algorithm": "simple"},
    )
    run = run_case(case, "--steps 15")
    assert Mesh(run.folder / "mesh.h5").faults() == {}
    assert np.linalg.norm(run.field("U"), axis=1).max() < 5


def test_a_sphere_at_re_100_has_its_drag(write_case, run_case):
    # The fit of Clift, Grace and Weber (1978) gives 1.087.
    box = {"min": [-5, -5, -5], "max": [15, 5, 5]}
    case = write_case(
        shapes.ellipsoid(),
        {"size": 0.5, "inside": [4, 0, 0], "box": box, "surfaces": {"ball": {"file": "body.stl"}}},
        {"inlet": ["xmin"], "outlet": ["xmax"], "sides": ["ymin", "ymax", "zmin", "zmax"]},
        fluid={"nu": 0.01},
        boundaries=THROUGH | {"sides": {"type": "slip"}, "ball": {"type": "wall"}},
        solver={"algorithm": "simple"},
        monitors={"ball": {"type": "forces", "patches": ["ball"], "area": "pi/4"}},
    )
    drag = run_case(case).summary["monitors"]["ball"]["Cd"]
    print(f"Cd {drag:.4f}")
    assert drag == pytest.approx(1.087, rel=0.02)


def test_a_turbulent_pipe_has_colebrooks_friction(write_case, run_case):
    turn = shapes.rotation(2)
    axis = turn[0]
    case = write_case(
        {name: each @ turn for name, each in shapes.pipe(50).items()},
        {"size": 0.07, "inside": list(axis), "surfaces": {"pipe": {"file": "body.stl"}}},
        fluid={"nu": 1e-5},
        turbulence={"model": "kOmegaSST"},
        boundaries=THROUGH
        | {"inlet": {"type": "inlet", "U": list(axis)}, "wall": {"type": "wall"}},
        solver={"algorithm": "simple"},
    )
    line = run_case(case).sample("p", *(",".join(map(str, x * axis)) for x in (38, 48)), 21)
    expected = 0.02
    for _ in range(20):
        expected = (2 * np.log10(2.51e-5 / np.sqrt(expected))) ** -2
    slope = np.polyfit(np.linspace(38, 48, 21), line[:, -1], 1)[0]
    print(f"friction factor {-2 * slope:.5f}, and Colebrook's {expected:.5f}")
    assert -2 * slope == pytest.approx(expected, rel=0.05)


def test_a_hole_in_a_sheet_has_sampsons_loss(write_case, run_case):
    # A hole of two cells in a wide pipe. Sampson (1891): the drop is 3 nu Q / a^3.
    plate = shapes.revolved([(1, 0.1), (1, 0.8)])
    case = write_case(
        shapes.pipe(2, 0.8) | {"plate": plate},
        {"size": 0.1, "inside": [0.5, 0, 0], "surfaces": {"duct": {"file": "body.stl"}}},
        fluid={"nu": 100},
        boundaries={
            "inlet": {"type": "inlet", "flow_rate": 0.001},
            "outlet": {"type": "outlet"},
            "wall": {"type": "slip"},
            "plate": {"type": "wall"},
        },
        solver={"algorithm": "simple"},
        monitors={"loss": {"type": "pressure_drop", "from": "inlet", "to": "outlet"}},
    )
    assert run_case(case).summary["monitors"]["loss"]["static"] == pytest.approx(300, rel=0.05)
