"""Several ranks write the files that one would, and read each other's."""

import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

CASES = Path(__file__).parents[2] / "cases"
SOURCES = {
    "box": ["cavity3d", "mesh.box.cells=[7, 9, 5]", "mesh.box.grading=[2, 1, 3]"],
    "blocks": ["cylinder", "mesh.blocks.1.zone=near", "mesh.blocks.4.zone=wake"],
}


def contents(path):
    with h5py.File(path) as file:
        found = dict(file.attrs)
        file.visititems(
            lambda name, item: found.update({name: item[:]} if hasattr(item, "shape") else {})
        )
    return found


def assert_same_file(found, expected):
    found, expected = contents(found), contents(expected)
    assert found.keys() == expected.keys()
    for name, values in expected.items():
        if name == "checksum":
            continue
        if np.asarray(values).dtype == np.float64:
            np.testing.assert_allclose(found[name], values, rtol=1e-12, atol=1e-14, err_msg=name)
        else:
            assert np.array_equal(found[name], values), name


def read_grid(path):
    reader = vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(path))
    sizes = vtkCellSizeFilter()
    sizes.SetInputConnection(reader.GetOutputPort())
    sizes.Update()
    grid = sizes.GetOutput()
    cells = range(grid.GetNumberOfCells())
    arrays = {name: vtk_to_numpy(grid.GetCellData().GetArray(name)) for name in ("U", "p", "Area")}
    faces = [grid.GetCell(cell).GetNumberOfFaces() for cell in cells]
    return arrays | {"faces": faces, "bounds": [grid.GetCell(cell).GetBounds() for cell in cells]}


@pytest.mark.parametrize("source", [*SOURCES, "mesh.h5"])
def test_the_results_are_one_ranks(run_case, polyhedra, source):
    case = SOURCES.get(source, [polyhedra])
    case = [*case, 'initial={U: ["sin(9*x + y)", "x*y", 0], p: "x - y"}', "--steps 0"]
    one, many = run_case(*case, into="1"), run_case(*case, ranks=5)
    files = sorted(path.relative_to(one.folder) for path in one.folder.rglob("*"))
    assert sorted(path.relative_to(many.folder) for path in many.folder.rglob("*")) == files
    for file in files:
        if file.suffix == ".h5":
            assert_same_file(many.folder / file, one.folder / file)
        elif file.suffix == ".vtu":
            found = read_grid(many.folder / file)
            for name, values in read_grid(one.folder / file).items():
                np.testing.assert_allclose(
                    found[name], values, atol=1e-12, err_msg=f"{file} {name}"
                )
        elif file.suffix in (".pvd", ".vtm", ".yaml"):
            assert (many.folder / file).read_text() == (one.folder / file).read_text()


def test_mesh_and_check_work_on_several_ranks(solver, mpirun, tmp_path):
    def spindrift(ranks, *words):
        command = [*mpirun(ranks), solver, *words]
        return subprocess.run(
            command, check=True, capture_output=True, text=True, cwd=tmp_path
        ).stdout

    case = [CASES / "cylinder", "--set", "mesh.blocks.4.zone=wake"]
    spindrift(1, "mesh", *case, "--output", "one.h5")
    spindrift(3, "mesh", *case, "--output", "three.h5")
    assert_same_file(tmp_path / "three.h5", tmp_path / "one.h5")

    # A point that no face uses must survive too.
    with h5py.File(tmp_path / "three.h5", "r+") as file:
        points = np.vstack([file.pop("points")[:], [[1, 0.1, 0]]])
        file["points"] = points
    case = [CASES / "cylinder", "--set", f"mesh={{file: {tmp_path}/three.h5}}"]
    spindrift(4, "mesh", *case, "--output", "four.h5")
    assert_same_file(tmp_path / "four.h5", tmp_path / "three.h5")

    one, four = (spindrift(ranks, "check", *case).splitlines() for ranks in (1, 4))
    assert [line for line in one if line not in four] == [one[-2]]
    assert one[-2].startswith("memory")


def test_a_polymesh_is_shared_out(run_case, solver, tmp_path):
    subprocess.run([solver, "mesh", CASES / "channel", "--output", tmp_path / "poly"], check=True)
    case = [
        "channel",
        "linear.p={tolerance: 1e-12, relative: 0}",
        "linear.U.tolerance=1e-12",
        "--steps 3",
    ]
    shared = run_case(*case, f"mesh={{file: {tmp_path}/poly}}", ranks=3)
    assert shared.difference_from(run_case(*case, into="1")) < 1e-7


def test_a_restart_on_another_mesh_is_refused(run_case):
    case = ["cavity", "mesh.box.cells=[8, 8, 1]", "--steps 1"]
    run_case(*case)
    moved = run_case(
        *case, 'mesh.map=[x, "y < 0.9 ? y : y + 0.01", z]', "--restart", ranks=3, status=2
    )
    assert moved.stderr.count("cannot restart on another mesh: point") == 1
