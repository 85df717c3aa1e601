"""Small steady flows that between them use every model and source."""

import numpy as np

BEND = """
mesh:
  box: {min: [0, 0, 0], max: [6, 1, 0.1], cells: [60, 24, 1]}
  map: [x, "y*(1 + 0.15*tanh(x - 2)) + 0.2*sin(x)", z]
  patches: {walls: [ymin, ymax], sides: [zmin, zmax]}
fluid: {nu: 0.01}
boundaries:
  xmin: {type: inlet, U: [1, 0, 0]}
  xmax: {type: outlet}
  walls: {type: wall}
  sides: {type: empty}
solver: {algorithm: simple}
"""
# x is the radius and y the angle, until the map bends them.
RING = """
mesh:
  box: {min: [1, 0, 0], max: [2, pi/2, 0.5], cells: [14, 12, 10]}
  map: [x*cos(y), x*sin(y), z]
fluid: {nu: 0.01}
boundaries:
  xmin: {type: wall, U: {type: rotatingWallVelocity, axis: [0, 0, 1], omega: 1}}
  xmax: {type: wall}
  ymin: {type: periodic, partner: ymax}
  ymax: {type: periodic}
  zmin: {type: wall}
  zmax: {type: slip}
solver: {algorithm: simple}
"""
BAFFLE = "box: {min: [3, -9, -9], max: [3.1, 9, 9]}"
ONE_GRID = "solver.acceleration=none"
DEEPLY = "solver.converged={error: 1e-6}"


def turbulent(model):
    inlet = "boundaries.xmin={type: inlet, U: [1, 0, 0], intensity: 0.05, length_scale: 0.05}"
    return [BEND, "fluid.nu=1e-5", f"turbulence.model={model}", inlet]


MODELS = ["kEpsilon", "RNGkEpsilon", "realizableKE", "kOmega", "kOmegaSST", "SpalartAllmaras"]
FLOWS = {
    **{model: turbulent(model) for model in MODELS},
    "laminar": [BEND],
    "OpenFOAM's SIMPLE": [*turbulent("kEpsilon"), "numerics=openfoam", "solver.consistent=false"],
    "a thin porous zone": [BEND, f"sources.sieve={{type: porosity, {BAFFLE}, forchheimer: 50}}"],
    "driven by pressure": [
        BEND,
        "boundaries.xmin={type: inlet, U: pressureInletOutletVelocity, "
        "p: {type: totalPressure, p0: 1.5}}",
    ],
    "a scalar": [
        BEND,
        "scalars.T={diffusivity: 0.01}",
        "boundaries.xmin.T=0",
        "boundaries.walls.T=1",
        "solver.relaxation.T=0.9",
    ],
    "periodic and driven": [
        BEND,
        "mesh.box.periodic=[x]",
        "mesh.map=[x, y + 0.2*sin(pi*x/3), z]",
        "boundaries={walls: {type: wall}, sides: {type: empty}}",
        "sources.pump={type: mean_velocity, U: [1, 0, 0]}",
    ],
    "a sector": [RING],
    "a rotating frame": [
        RING,
        "boundaries.xmin={type: wall}",
        "sources.rotor={type: rotating_frame, axis: [0, 0, 1], omega: 1, "
        "cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 1.4}}",
    ],
    "a wedge": [
        RING,
        "mesh.box={min: [1, -0.02, 0], max: [2, 0.02, 0.5], cells: [48, 1, 30]}",
        "boundaries.ymin={type: wedge}",
        "boundaries.ymax={type: wedge}",
    ],
    "buoyant": ["heated_cavity", "mesh.box.cells=[40, 40, 1]"],
    "p_rgh": [
        "heated_cavity",
        "mesh.box.cells=[40, 40, 1]",
        "numerics=openfoam",
        "solver.consistent=false",
        "buoyancy.pressure=p_rgh",
        "buoyancy.gravity=[0, -0.71e5, 0]",
    ],
}


def words_of(name, folder):
    """The flow's case, written to the folder unless it is a shipped one, and its settings."""
    case, *settings = FLOWS[name]
    if "\n" in case:
        (folder / "case.yaml").write_text(case)
        case = folder / "case.yaml"
    return [case, *settings]


def distance(run, other, name="U"):
    return np.linalg.norm(run.field(name) - other.field(name)) / np.linalg.norm(other.field(name))
