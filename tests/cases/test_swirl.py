"""Flow between turning cylinders."""

import numpy as np
import pytest

COUETTE = """
mesh:
  box: {min: [0, 0.05, -pi/180], max: [0.1, 0.1, pi/180], cells: [4, 30, 1], periodic: [x]}
  map: [x, y*cos(z), y*sin(z)]
fluid: {rho: 1000, mu: 1e-3}
turbulence: {model: kEpsilon}
boundaries:
  xmin: {type: periodic, partner: xmax}
  ymin: {type: wall, U: {type: rotatingWallVelocity, axis: [1, 0, 0], omega: 100}}
  ymax: {type: wall}
  zmin: {type: wedge}
  zmax: {type: wedge}
solver: {algorithm: simple}
monitors:
  inner: {type: torque, patches: [ymin], axis: [1, 0, 0]}
  outer: {type: torque, patches: [ymax], axis: [1, 0, 0]}
"""


@pytest.mark.parametrize(("model", "ranks"), [("kEpsilon", 1), ("kOmegaSST", 2)])
def test_the_outer_wall_takes_the_torque_of_the_inner(run_case, tmp_path, model, ranks):
    (tmp_path / "couette.yaml").write_text(COUETTE)
    run = run_case(tmp_path / "couette.yaml", f"turbulence.model={model}", ranks=ranks)
    inner, outer = (run.summary["monitors"][name]["torque"] for name in ("inner", "outer"))
    assert inner == pytest.approx(-outer, rel=0.01)
    # Wendt (1933): T / (rho nu^2 L) = 0.23 eta^1.5 (1 - eta)^-1.75 Re^1.7, here for 2 degrees.
    wendt = 0.23 * 0.5**1.5 * 0.5**-1.75 * np.power(2.5e5, 1.7) * 1000 * 1e-12 * 0.1 / 180
    assert inner == pytest.approx(wendt, rel=0.08)


SECTOR = """
mesh:
  box: {min: [0.05, 0, 0], max: [0.1, pi/2, 0.1], cells: [32, 40, 1]}
  map: [x*cos(y), x*sin(y), z]
  patches: {sides: [zmin, zmax]}
fluid: {rho: 1260, mu: 1.4}
boundaries:
  xmin: {type: wall}
  xmax: {type: wall}
  ymin: {type: periodic, partner: ymax}
  sides: {type: empty}
solver: {algorithm: simple}
monitors:
  inner: {type: torque, patches: [xmin], axis: [0, 0, 1]}
"""


@pytest.mark.parametrize(
    "turning",
    [
        "sources.frame={type: rotating_frame, axis: [0, 0, 1], omega: 10, stationary: [xmax]}",
        "boundaries.xmin.U={type: rotatingWallVelocity, axis: [0, 0, 1], omega: 10}",
        "boundaries.xmin.U=[-10*y, 10*x, 0]",
    ],
)
def test_a_turning_wall_has_couettes_torque(run_case, tmp_path, turning):
    (tmp_path / "sector.yaml").write_text(SECTOR)
    torque = run_case(tmp_path / "sector.yaml", turning).summary["monitors"]["inner"]["torque"]
    # A quarter of 4 pi mu omega L a^2 b^2 / (b^2 - a^2).
    assert torque == pytest.approx(np.pi * 1.4 * 10 * 0.1 * 0.05**2 * 4 / 3, rel=0.002)
