"""The same discretisation as simpleFoam, pisoFoam and pimpleFoam, on any number of ranks.

The expected values were computed by OpenFOAM v2412 on the mesh that `spindrift mesh` writes for
turbulent_duct.yaml, with the same settings, `cache { grad(U); }`, and residuals of 1e-11.
"""

import os
from pathlib import Path

import h5py
import numpy as np
import pytest

DUCT = Path(__file__).with_name("turbulent_duct.yaml")
CELL = 209
K_EPSILON = "turbulence.model=kEpsilon"
# OpenFOAM's distance to a wall is exact only where the cells stand square on it.
STRAIGHT = "mesh.map=[x, y, z]"
LAMINAR = [
    "turbulence.model=laminar",
    "fluid.nu=0.02",
    "boundaries.xmin={type: inlet, U: [1, 0.2, 0.1]}",
]
TRANSIENT = [
    K_EPSILON,
    "solver={algorithm: pimple, time: {end: 0.5, step: 0.05}}",
    *(f"linear.{x}={{tolerance: 1e-13, relative: 0}}" for x in ("p", "U", "k", "epsilon")),
]


def source(kind, keys, name="zone"):
    box = "box: {min: [0.5, 0.15, -1], max: [1.4, 0.8, 0.6]}"
    return f"sources.{name}={{type: {kind}, {box}, {keys}}}"


def limited(scheme):
    """From a uniform field, a limiter would act on rounding errors."""
    scalar = scheme.replace("V", "")
    return [
        *TRANSIENT,
        f"schemes.convection={{U: {scheme}, k: {scalar}, epsilon: {scalar}}}",
        "boundaries.xmax.U=zeroGradient",
        "initial.U=[1 + 0.2*sin(x + 2*y + 3*z), 0, 0]",
        "initial.k=0.01 + 0.005*sin(2*x + y - z)",
        "initial.epsilon=0.002 + 0.001*cos(x - y + z)",
    ]


# Settings, then U, p and the model's fields in the cell.
OPENFOAM = {
    "kEpsilon": (
        [K_EPSILON],
        [1.17186085, -0.273568612, -0.0463776906, 0.0515942018, 0.0182353332, 0.00394103589],
    ),
    "realizableKE": (
        ["turbulence.model=realizableKE"],
        [1.17818456, -0.273475496, -0.0483721255, 0.0506369176, 0.0193489536, 0.00395200567],
    ),
    "RNGkEpsilon": (
        ["turbulence.model=RNGkEpsilon"],
        [1.17179526, -0.271399746, -0.0484783687, 0.052010571, 0.0171694031, 0.00384134992],
    ),
    "kOmegaSST": (
        [STRAIGHT],
        [1.30629872, -0.0156606032, 0.0264351808, 0.00256351482, 0.0143934649, 3.05628637],
    ),
    "SpalartAllmaras": (
        [STRAIGHT, "turbulence.model=SpalartAllmaras"],
        [1.26546405, -0.00871216766, 0.0181058415, 0.00127919763, 0.00621493153],
    ),
    "plain SIMPLE": (
        [K_EPSILON, "solver.consistent=false", "schemes.laplacian=limited 0.33"],
        [1.17363049, -0.270188052, -0.0470130327, 0.0489221239, 0.0185224623, 0.00403346331],
    ),
    "wall functions": (
        [
            K_EPSILON,
            "boundaries.ymin.nut={type: nutkRoughWallFunction, Ks: 0.03}",
            "boundaries.zmin.nut=nutUSpaldingWallFunction",
        ],
        [1.17432486, -0.274102822, -0.0449432211, 0.0523130582, 0.018231922, 0.00396717148],
    ),
    "low Re": (
        [K_EPSILON, "fluid.nu=2e-3", "boundaries.ymin.nut=nutLowReWallFunction"],
        [1.21952599, -0.283888878, -0.0213256435, 0.0626939089, 0.016332559, 0.00564712385],
    ),
    "linearUpwindV": (
        [*LAMINAR, "schemes.convection.U=Gauss linearUpwindV grad(U)"],
        [1.2614959, -0.307674131, 0.139011013, 0.140747044],
    ),
    "LUST": (
        [*LAMINAR, "schemes.convection.U=LUST"],
        [1.27170946, -0.306143296, 0.137953702, 0.136140059],
    ),
    "leastSquares": (
        [*LAMINAR, "schemes.gradient=leastSquares"],
        [1.28297912, -0.329417097, 0.133708345, 0.12450975],
    ),
    "cellLimited gauss 0.8": (
        [*LAMINAR, "schemes.gradient={U: cellLimited Gauss linear 0.8}"],
        [1.26020322, -0.309725117, 0.140911496, 0.136826588],
    ),
    "total pressure": (
        [
            *LAMINAR,
            "boundaries.xmin={type: inlet, p: {type: totalPressure, p0: 1}}",
            "solver.relaxation.U=0.5",
        ],
        [1.02310689, -0.25063169, 0.170407271, 0.132684167],
    ),
    "freestream": (
        [
            *LAMINAR,
            *(f"boundaries.{side}={{type: slip}}" for side in ("ymin", "zmin")),
            *(
                f"boundaries.{side}={{type: freestream, U: [1, 0.2, 0]}}"
                for side in ("xmin", "xmax", "ymax")
            ),
        ],
        [0.901971064, 0.061803928, -0.0011047447, -0.0242395955],
    ),
    "inlets": (
        [
            *LAMINAR,
            "boundaries.xmin={type: inlet, U: {type: flowRateInletVelocity, flow_rate: 0.8}}",
            "boundaries.ymax={type: inlet, U: {type: surfaceNormalFixedValue, value: -0.1}}",
            "boundaries.zmin.U={type: rotatingWallVelocity, origin: [1, 0.5, 0], axis: [0, 0, 2]}",
            "boundaries.zmin.U.omega=1.5",
        ],
        [0.336972024, -0.170788382, 0.0719312329, 0.269147262],
    ),
    "rotating frame": (
        [
            *LAMINAR,
            "boundaries.zmin={type: wall}",
            source("rotating_frame", "origin: [1, 0.5, 0], axis: [0, 0, 1], omega: 0.5"),
        ],
        [1.41307397, -0.341117681, -0.105715602, 0.117838888],
    ),
    "porosity": (
        [
            *LAMINAR,
            source("porosity", "darcy: [50, 200, 100], forchheimer: [1, 4, 2], e1: [1, 1, 0]"),
        ],
        [1.48854157, -0.373024155, 0.184729476, 0.107767378],
    ),
    "sources": (
        [
            K_EPSILON,
            source("source", "explicit: [0.3, 0, 0.1]"),
            source("source", "field: k, explicit: 0.01", name="grid"),
        ],
        [1.11089242, -0.257628163, -0.062652883, 0.0551551779, 0.0197402549, 0.00410738333],
    ),
    "piso": (
        [*TRANSIENT, "solver.algorithm=piso"],
        [1.20614867, -0.266741009, 0.00122490446, 0.070280812, 0.0197480278, 0.00439537345],
    ),
    "pimple": (
        [
            *TRANSIENT,
            "schemes.time=backward",
            "solver.outer_correctors=3",
            "solver.relaxation={U: 0.8, p: 0.5, final: {U: 1, k: 1, epsilon: 1}}",
        ],
        [1.14746276, -0.258422578, 0.000778567624, 0.0722361536, 0.017958799, 0.00381469061],
    ),
    "pimple, consistent": (
        [*TRANSIENT, "solver.outer_correctors=2", "solver.consistent=true"],
        [1.15393747, -0.254030945, 0.000819573967, 0.0697440803, 0.0180326406, 0.00384254221],
    ),
    "limitedLinear 0.5": (
        limited("limitedLinear 0.5"),
        [1.1193631, -0.20488398, 0.0309118021, 0.0653687097, 0.0088215843, 0.00288853423],
    ),
    "limitedLinearV 1": (
        limited("limitedLinearV 1"),
        [1.11285528, -0.207464255, 0.0316246196, 0.0709318567, 0.0087663584, 0.00284419126],
    ),
    "vanLeer": (
        limited("vanLeer"),
        [1.1111452, -0.20792784, 0.0308555635, 0.0727905282, 0.00890718522, 0.00284464804],
    ),
    "vanLeerV": (
        limited("vanLeerV"),
        [1.11191333, -0.208704521, 0.0313543054, 0.0731745866, 0.00890439721, 0.00284590035],
    ),
}


def fields_of(run):
    with h5py.File(run.states[-1]) as state:
        names = ("U", "p", "k", "epsilon", "omega", "nuTilda")
        return {name: state[name][:] for name in names if name in state}


def largest_difference(run, other):
    expected = fields_of(other)
    return max(
        np.abs(values - expected[name]).max() / np.abs(expected[name]).max()
        for name, values in fields_of(run).items()
    )


@pytest.mark.parametrize("name", OPENFOAM)
def test_openfoams_digits(run_case, name):
    settings, expected = OPENFOAM[name]
    found = np.hstack([values[CELL] for values in fields_of(run_case(DUCT, *settings)).values()])
    assert found == pytest.approx(expected, rel=2e-7)


def test_openfoams_force_coefficients(run_case):
    body = "patches: [ymin, zmin], speed: 2, length: 3, area: 0.5, centre: [0.5, 0, 0]"
    run = run_case(DUCT, STRAIGHT, f"monitors.body={{type: forces, {body}, density: 1000}}")
    found = run.summary["monitors"]["body"]
    expected = [0.01320009376, 0.04995616402, 0.003420119896]
    assert [found["Cd"], found["Cl"], found["Cm"]] == pytest.approx(expected, rel=1e-7)
    assert found["Fx"] == pytest.approx(1000 * found["Cd"])


MODELS = ["kEpsilon", "realizableKE", "RNGkEpsilon", "kOmegaSST", "SpalartAllmaras"]


@pytest.mark.parametrize("name", [*MODELS, "rotating frame", "freestream", "inlets", "pimple"])
@pytest.mark.skipif(not os.environ.get("SPINDRIFT_MPIRUN"), reason="built without MPI")
def test_three_ranks_give_one_ranks_answer(run_case, name):
    settings = [setting for setting in OPENFOAM[name][0] if setting != STRAIGHT]
    settings += ["schemes.gradient={default: leastSquares, U: cellMDLimited gauss 1}"] * (
        name == "inlets"
    )
    one, three = run_case(DUCT, *settings, into="1"), run_case(DUCT, *settings, ranks=3)
    print(f"{name} differs by {largest_difference(three, one):.1e}")
    assert largest_difference(three, one) < 1e-7


@pytest.mark.parametrize(
    "settings",
    [
        [*OPENFOAM["pimple"][0], "output.means_from=0.125"],
        [*TRANSIENT, "schemes.time=CrankNicolson", source("mean_velocity", "U: [1.2, 0, 0]")],
        [*OPENFOAM["freestream"][0], "solver.consistent=false", "linear.p.relative=1e-10"],
        ["turbulence.model=SpalartAllmaras", "linear.p.relative=1e-10"],
    ],
    ids=["backward", "CrankNicolson", "freestream", "steady"],
)
def test_a_restart_is_the_unbroken_run(run_case, settings):
    case = [DUCT, *settings, "monitors.inflow={type: patch_average, patches: [xmin]}"]
    whole = run_case(*case, "--steps 8", into="whole")
    run_case(*case, "--steps 4")
    resumed = run_case(*case, "--restart", "--steps 4")
    assert largest_difference(resumed, whole) < 1e-8
    column = "monitors/inflow/p"
    assert resumed.history(column) == pytest.approx(whole.history(column), rel=1e-7)
    if "output.means_from=0.125" in settings:
        assert resumed.field("kMean") == pytest.approx(whole.field("kMean"), rel=1e-8)
