import h5py
import numpy as np
import pytest

BOX = """
mesh:
  box: {min: [0, 0, 0], max: [2*pi, 2*pi, 2*pi], cells: [16, 16, 16], periodic: [x, y, z]}
fluid: {nu: 0.01}
boundaries: {}
initial:
  U: ["sin(x)*cos(y)*cos(z)", "-cos(x)*sin(y)*cos(z)", 0]
solver: {algorithm: dns, time: {end: 1, step: 0.05}}
monitors:
  flow: {type: kinetic_energy}
"""

# With all that a direct simulation can have.
CHANNEL = """
mesh:
  box: {min: [0, -1, 0], max: [2*pi, 1, pi], cells: [12, 20, 10], periodic: [x, z]}
  map: [x, "tanh(1.2*y)/tanh(1.2)", z]
fluid: {nu: 0.01}
scalars:
  T: {diffusivity: 0.02}
boundaries:
  ymin: {type: wall, T: 1}
  ymax: {type: wall, U: [0.3, 0, 0.1]}
sources:
  drive: {type: mean_velocity, U: [1, 0, 0]}
  heat: {type: source, field: T, explicit: 0.1}
initial:
  U: ["(1 - y^2)*(1.5 + 0.3*sin(2*z + x))", "0.3*(1 - y^2)*cos(x + 4*z + y)", "0.2*sin(x - 2*y)"]
  T: "0.5 + 0.3*cos(x + 2*z + y)"
solver: {algorithm: dns, time: {end: 0.2, step: 0.01}}
monitors:
  flow: {type: kinetic_energy}
  range: {type: extremes}
  spot: {type: probe, point: [1, 0.7, 2.9]}
  across: {type: profiles, axis: y, from: 0.015}
  waves: {type: spectrum}
output: {fields: [vorticity, Q], means_from: 0.015}
"""


@pytest.fixture
def box(tmp_path):
    (tmp_path / "box.yaml").write_text(BOX)
    return tmp_path / "box.yaml"


@pytest.fixture
def channel(tmp_path):
    (tmp_path / "channel.yaml").write_text(CHANNEL)
    return tmp_path / "channel.yaml"


@pytest.fixture
def difference():
    """The largest between two runs, in all that their last states and their histories hold."""

    def datasets(run):
        found = {}
        for path in run.states[-1], run.folder / "history.h5":
            with h5py.File(path) as file:
                file.visititems(
                    lambda name, item: found.update(
                        {name: item[:]} if hasattr(item, "dtype") else {}
                    )
                )
        return found

    def largest(one, other):
        ours, theirs = datasets(one), datasets(other)
        assert ours.keys() == theirs.keys()
        return np.max(
            [
                np.abs(ours[key] - theirs[key]).max() / max(1, np.abs(ours[key]).max())
                for key in ours
            ]
        )

    return largest
