import subprocess

import pytest

POLYHEDRA = """
mesh: {file: sample/mesh.h5}
fluid: {nu: 0.05}
boundaries:
  xmin: {type: periodic, partner: xmax}
  ymin: {type: wall}
  ymax: {type: wall, U: [1, 0, "0.3*sin(2*pi*x)"]}
  zmin: {type: slip}
  zmax: {type: outlet}
solver: {time: {end: 0.06, step: 0.01}, non_orthogonal_correctors: 1}
schemes: {time: backward, convection: {U: upwind}, laplacian: limited}
"""


@pytest.fixture
def polyhedra(solver, tmp_path):
    """A case on shuffled polyhedra from a mesh.h5, which only the case makes periodic."""
    program = solver.with_name("write-linear-flow")
    subprocess.run([program, "many-polyhedra", tmp_path / "sample"], check=True)
    (tmp_path / "polyhedra.yaml").write_text(POLYHEDRA)
    return tmp_path / "polyhedra.yaml"
