"""What real runs on moving meshes store, and what the commands make of it."""

import json
import os
import re
import shutil

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose
from spindrift import Results

WALLS = {"hub": {"type": "wall"}, "rim": {"type": "wall"}, "ends": {"type": "empty"}}
COMMON = {
    "format": 1,
    "fluid": {"nu": 0.5},
    "solver": {"algorithm": "pimple", "time": {"end": 0.4, "step": 0.05}},
    "linear": {"U": {"tolerance": 1e-12}, "p": {"tolerance": 1e-12}},
    "output": {"every": 0.2},
}
ROTOR = {"zone": "rotor", "axis": [0, 0, 1], "omega": 2}
BOX = {
    "mesh": {
        "box": {"min": [0, 0, 0], "max": [1, 1, 1], "cells": [6, 6, 1]},
        "patches": {"walls": ["xmin", "xmax", "ymin", "ymax"], "ends": ["zmin", "zmax"]},
    },
    "boundaries": {"walls": {"type": "wall"}, "ends": {"type": "empty"}},
}


@pytest.fixture
def case_of(tmp_path):
    def write(**keys):
        (tmp_path / "case.yaml").write_text(json.dumps(COMMON | keys))
        return tmp_path / "case.yaml"

    return write


@pytest.fixture
def rings(case_of, linear_flow, tmp_path):
    """Couette flow between a hub that turns and a rim at rest."""
    shutil.copy(linear_flow("rings") / "mesh.h5", tmp_path / "rings.h5")
    return case_of(mesh={"file": "rings.h5"}, boundaries=WALLS, motion={"fan": ROTOR})


def foam_vectors(file):
    rows = re.findall(r"^\((\S+) (\S+) (\S+)\)$", file.read_text(), re.MULTILINE)
    return np.array(rows, float)


def test_the_heading_and_check_name_interfaces_and_motions(rings, run_case, spindrift):
    for text in run_case(rings, "--steps 0").stdout, spindrift("check", rings).stdout:
        assert re.search("interface:? rotor_side joins stator_side, with 12 and 17 faces", text)
        assert re.search(r"motion:? +in fan, a zone of 36 cells turns .* at 2 rad/s", text)


@pytest.mark.skipif(not os.environ.get("SPINDRIFT_MPIRUN"), reason="needs MPI")
def test_several_ranks_store_and_restart_from_the_same_points(rings, run_case, spindrift):
    run_case(rings, "--steps 3", into="whole")
    whole = run_case(rings, "--restart", into="whole")
    run_case(rings, "--steps 3", ranks=3)
    parts = run_case(rings, "--restart", ranks=2)
    assert "points" in (done := spindrift("compare", whole.folder, parts.folder)).stdout
    assert done.returncode == 0, done.stdout
    points = parts.field("mesh/points")
    assert_allclose(points[0], [0.5 * np.cos(0.8), 0.5 * np.sin(0.8), 0])
    assert points.tobytes() in (parts.folder / "paraview/00000008/0.vtu").read_bytes()
    on_hub = points[: 4 * 12 * 2 : 4]
    assert on_hub.tobytes()[:24] in (parts.folder / "paraview/00000008/1.vtu").read_bytes()


def test_a_run_samples_a_wall_where_it_is(rings, run_case):
    run = run_case(rings, "output.samples={skin: {patches: [hub], fields: [U, wallShearStress]}}")
    table = np.genfromtxt(run.folder / "samples/skin.csv", delimiter=",", names=True)[12:]
    place = table["x"] + 1j * table["y"]
    assert_allclose(np.angle(place[::12]), np.pi / 12 + 2 * np.array([0.2, 0.4]))
    assert_allclose(table["Ux"] + 1j * table["Uy"], 2j * place, rtol=0.06)
    # The stress that is derived afterwards lies along the wall, and is that of the run.
    stress = table["wallShearStressx"] + 1j * table["wallShearStressy"]
    stored = run_case(rings, "output.fields=[wallShearStress]", into="stored")
    assert_allclose(stress[12:], stored.field("boundary/wallShearStress")[:12] @ [1, 1j, 0], 1e-6)


def test_a_mapped_start_finds_both_meshes_where_they_are(case_of, run_case):
    moving = BOX | {"motion": {"all": {"displacement": ["t", 0, 0]}}}
    later = "solver.time={start: 5, end: 6, step: 0.05}", "--steps 0"
    case = case_of(**moving, scalars={"c": {"diffusivity": 1}})
    first = run_case(case, "initial.c=0", *later, into="first")
    with h5py.File(first.states[-1], "r+") as state:
        del state.attrs["checksum"]
        state["c"][:] = expected = np.arange(36.0)
    second = run_case(case, f"initial.from={first.folder}", *later)
    assert "outside" not in second.stdout
    assert_allclose(second.field("c"), expected, atol=1e-9)


def test_a_cell_that_would_invert_leaves_the_last_good_state(case_of, run_case, spindrift):
    case = case_of(**BOX, motion={"warp": {"deformation": ["(t > 0.27)*sin(pi*x)", 0, 0]}})
    run = run_case(case, status=3)
    assert re.search(r"stopped before step 6, at time 0.3: .*cell \d+ at \(0.9", run.stderr)
    assert "step 5 is stored" in run.stderr
    assert (run.summary["status"], run.summary["steps"]) == ("stopped", 5)
    assert list(run.history("step")) == [1, 2, 3, 4, 5]
    assert Results(run.folder).times == [0, 0.2, 0.25]
    assert spindrift("sample", run.folder, "--field=p", "--patch=walls").returncode == 0
    rest = run_case(case, "--restart", "motion.warp.deformation=[0, 0, 0]")
    assert (rest.summary["status"], rest.summary["steps"]) == ("completed", 8)


def test_a_moving_run_is_reported(rings, run_case, spindrift):
    folder = run_case(rings).folder
    done = spindrift("report", folder)
    assert (done.returncode, done.stderr) == (0, "")
    page = (folder / "report.html").read_text()
    assert re.search("<t[dh][^>]*>hub<", page)
    assert not re.search("<t[dh][^>]*>rotor_side<", page)


def test_export_writes_a_rotor_and_its_points(rings, run_case, spindrift, tmp_path):
    half, folder = run_case(rings, "--steps 4"), tmp_path / "foam"
    done = spindrift("export", half.folder, "--openfoam", folder)
    assert "pimpleFoam continues from time 0.2" in done.stdout, done.stderr
    motion = (folder / "constant/dynamicMeshDict").read_text()
    assert all(part in motion for part in ("cellZone rotor;", "rotatingMotion;", "omega 2;"))
    assert np.array_equal(foam_vectors(folder / "0.2/polyMesh/points"), half.field("mesh/points"))
    given = foam_vectors(folder / "constant/polyMesh/points")
    assert np.array_equal(given, half.read("mesh.h5", "points"))
    U = (folder / "0.2/U").read_text()
    assert re.search(r"hub\s+{\s+type movingWallVelocity;", U)
    assert re.search(r"rotor_side\s+{\s+type cyclicAMI;", U)


def test_export_gives_a_partial_overlap_its_wall(
    case_of, linear_flow, run_case, spindrift, tmp_path
):
    boundaries = {
        "inlet": {"type": "inlet", "U": [1, 0, 0]},
        "outlet": {"type": "outlet", "p": 0},
        "walls": {"type": "wall"},
        "ends": {"type": "empty"},
    }
    shutil.copy(linear_flow("squares") / "mesh.h5", tmp_path / "squares.h5")
    run = run_case(case_of(mesh={"file": "squares.h5"}, boundaries=boundaries), "--steps 2")
    done = spindrift("export", run.folder, "--openfoam", tmp_path / "foam")
    assert "the fluxes are left out" in done.stderr
    U = " ".join((tmp_path / "foam/0.1/U").read_text().split())
    assert "slot { type cyclicACMI;" in U
    boundary = (tmp_path / "foam/constant/polyMesh/boundary").read_text()
    assert boundary.index("walls") < boundary.index("slot")
    assert "slot_blockage { type fixedValue; value uniform (0 0 0); }" in U


def test_export_tabulates_any_rigid_motion(case_of, run_case, spindrift, tmp_path):
    law = {"axis": [0, 0, 1], "angle": "30*t^2", "displacement": ["t", "2*t", 0]}
    run = run_case(case_of(**BOX, motion={"all": law}), "--steps 0")
    assert spindrift("export", run.folder, "--openfoam", tmp_path / "foam").returncode == 0
    text = (tmp_path / "foam/constant/motion1.dat").read_text()
    t, *columns = np.array(re.sub("[()]", " ", text).split(), float).reshape(-1, 7).T
    assert_allclose(t[:9], 0.05 * np.arange(9))
    assert_allclose(columns, [t, 2 * t, *[0 * t] * 3, np.degrees(30 * t**2)], atol=1e-10)


def test_export_tells_of_what_it_cannot_write(case_of, run_case, spindrift, tmp_path):
    warp = {"warp": {"deformation": ["0.1*t*sin(pi*x)", 0, 0]}}
    run = run_case(case_of(**BOX, motion=warp), "--steps 0")
    done = spindrift("export", run.folder, "--openfoam", tmp_path / "foam")
    assert done.returncode == 2
    assert "cannot write the motion 'warp', as it deforms the mesh" in done.stderr
    assert not list(tmp_path.glob("foam*"))

    case = case_of(**BOX, motion={"all": {"displacement": ["t", 0, 0]}})
    run = run_case(case, "boundaries.walls.U=[0,0,0]", "--steps 0", into="held")
    done = spindrift("export", run.folder, "--openfoam", tmp_path / "foam")
    assert "'walls' moves across itself" in done.stderr
