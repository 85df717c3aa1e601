"""The same discretisation as icoFoam.

The expected values were computed by OpenFOAM v2412's icoFoam on the mesh that `spindrift mesh`
writes for duct.yaml, with the same schemes and conditions and every tolerance at 1e-13.
"""

from pathlib import Path

import numpy as np
import pytest

DUCT = Path(__file__).with_name("duct.yaml")
CELLS = [64, 209, 355]

# Settings, then Ux, Uy, Uz and p in each of the cells.
ICOFOAM = {
    "euler": (
        ["solver.non_orthogonal_correctors=1"],
        [
            [0.9335968695, 0.06771816925, 0.1949875266, 0.7089068846],
            [1.266218044, -0.2835577252, 0.1422229176, 0.09751462366],
            [0.6145360747, 0.002231973505, 0.1358410959, 0.1092890267],
        ],
    ),
    "backward": (
        ["solver.non_orthogonal_correctors=1", "schemes.time=backward"],
        [
            [0.9334490909, 0.067644122, 0.1960306426, 0.7073985094],
            [1.287614835, -0.2932047235, 0.1492978107, 0.09502507348],
            [0.5934066526, 0.006062654981, 0.1370267308, 0.1064019293],
        ],
    ),
    "upwind, uncorrected, no predictor": (
        [
            "schemes.convection.U=upwind",
            "schemes.laplacian=uncorrected",
            "solver.momentum_predictor=false",
        ],
        [
            [0.9372764465, 0.05943883248, 0.1912139257, 0.7178171144],
            [1.237596857, -0.2761692281, 0.1483009898, 0.1286392945],
            [0.6578339282, -0.0109108636, 0.1448480248, 0.1220675216],
        ],
    ),
    "limited": (
        ["solver.non_orthogonal_correctors=2", "schemes.laplacian=limited 0.33"],
        [
            [0.9348326904, 0.06604743742, 0.1945070979, 0.7289477006],
            [1.262463306, -0.2797615556, 0.1345580174, 0.09432358773],
            [0.6143369274, -0.00275336815, 0.1372444933, 0.1220602213],
        ],
    ),
    "orthogonal": (
        ["schemes.laplacian=orthogonal"],
        [
            [0.9390611266, 0.06407745418, 0.1910168906, 0.7338003731],
            [1.268065177, -0.2760623071, 0.1311084387, 0.09407937911],
            [0.6260441541, -0.008333946256, 0.1358297428, 0.1300569134],
        ],
    ),
}


@pytest.mark.parametrize("name", ICOFOAM)
def test_ten_steps_give_icofoams_digits(run_case, name):
    settings, expected = ICOFOAM[name]
    run = run_case(DUCT, *settings)
    found = np.column_stack([run.field("U"), run.field("p")])[CELLS]
    assert np.abs(found - expected).max() < 2e-9
