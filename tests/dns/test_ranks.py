import h5py
import numpy as np
import pytest

SHORT = "solver.time={end: 0.003, step: 0.0005}"
AVERAGED = ["monitors.across.from=0", "output.means_from=0"]
WALLS = [
    "mesh.box.periodic=[]",
    "boundaries={xmin: {type: slip}, xmax: {type: wall}, ymin: {type: wall, T: 1}, "
    "ymax: {type: slip, T: 0}, zmin: {type: wall}, zmax: {type: wall, U: [1, 0, 0]}}",
    "sources={}",
    "monitors={flow: {type: kinetic_energy}, along: {type: profiles, axis: z, from: 0}}",
]
DUCT = ["mesh.box.periodic=[x]", "boundaries.zmin={type: wall}", "boundaries.zmax={type: slip}"]
PERIODIC = ["mesh.box.periodic=[x, y, z]", "mesh.map=[x, y, z]", "boundaries={}"]

SPLITS = {
    "channel in pencils": (["mesh.box.cells=[9, 65, 64]"], [2, 4]),
    "channel by GEMM": (["mesh.box.cells=[6, 17, 128]", "solver.poisson=gemm"], [2, 4]),
    "long shares": (
        ["mesh.box.cells=[4, 200, 4]", "fluid.nu=1e-3", "scalars.T.diffusivity=1e-3"],
        [2],
    ),
    "walls all round": (["mesh.box.cells=[8, 64, 66]", *WALLS], [4]),
    "periodic": (
        ["mesh.box.cells=[4, 8, 97]", *PERIODIC, "schemes={time: ab3, spectral_viscosity: 4}"],
        [3],
    ),
    "duct": (["mesh.box.cells=[5, 64, 64]", *DUCT], [4]),
    "periodic pencils": (["mesh.box.cells=[8, 64, 64]", *PERIODIC], [2, 4]),
}


@pytest.mark.parametrize("name", SPLITS)
def test_ranks_give_the_answer_of_one(run_case, channel, difference, name):
    settings, counts = SPLITS[name]
    alone = run_case(channel, SHORT, *AVERAGED, *settings, into="1")
    for ranks in counts:
        split = run_case(channel, SHORT, *AVERAGED, *settings, into=str(ranks), ranks=ranks)
        print(name, ranks, "ranks:", difference(alone, split), split.history("continuity").max())
        assert difference(alone, split) < 1e-10
    with h5py.File(alone.folder / "mesh.h5") as one, h5py.File(split.folder / "mesh.h5") as other:
        for table in "centres", "points", "faces/points", "faces/offsets", "faces/neighbour":
            assert np.array_equal(one[table], other[table])


def test_a_restart_may_change_the_ranks(run_case, channel, difference):
    case = [channel, SHORT, *AVERAGED, "mesh.box.cells=[6, 64, 64]", "schemes.time=ab2"]
    run_case(*case, "--steps 2", ranks=4)
    run_case(*case, "--restart --steps 2")
    broken = run_case(*case, "--restart", "--gpu-aware-mpi off", ranks=2)
    assert difference(broken, run_case(*case, into="unbroken")) < 1e-10


def test_a_split_too_thin_is_refused(run_case, channel):
    run = run_case(channel, SHORT, "mesh.box.cells=[64, 63, 63]", ranks=2, status=2)
    assert "too thinly" in run.stderr
    assert "32 cells or more" in run.stderr
    assert not run.folder.exists()


def test_finite_volume_statistics_do_not_depend_on_the_ranks(run_case, box):
    case = [
        box,
        "solver={algorithm: piso, time: {end: 0.2, step: 0.05}}",
        "linear={p: {tolerance: 1e-13, relative: 0}, U: {tolerance: 1e-13}}",
        "monitors={waves: {type: spectrum}, across: {type: profiles, from: 0}}",
    ]
    alone, split = run_case(*case, into="1"), run_case(*case, into="3", ranks=3)
    for table in "waves/E", "across/Ux'Ux'":
        expected = alone.field(f"statistics/{table}")
        assert split.field(f"statistics/{table}") == pytest.approx(expected, abs=1e-10)
