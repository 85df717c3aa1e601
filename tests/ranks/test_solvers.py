"""The linear solvers on several ranks, and the program that compares them."""

import subprocess

import pytest

TIGHT = [f"linear.{x}.{key}" for x in "pU" for key in ("tolerance=1e-12", "relative=0")]
CUBE = ["cavity3d", "mesh.box.cells=[18, 16, 14]", "solver.momentum_predictor=true", *TIGHT]
CUBE += ["mesh.box.periodic=[z]", "mesh.patches.walls=[xmin, xmax, ymin]", "--steps 3"]


@pytest.mark.parametrize(
    ("p", "velocity"),
    [
        ("preconditioner=direct", "method=bicg preconditioner=gauss_seidel"),
        ("preconditioner=ainv tune=true rebuild=background", "method=multigrid"),
        ("preconditioner=amg smoother=gauss_seidel projection=4", "preconditioner=amg"),
        ("preconditioner=chebyshev order=4 precision=mixed", "method=bicg precision=mixed"),
        ("preconditioner=auto method=multigrid", "method=smoother smoother=symmetric_two_stage"),
    ],
)
def test_every_solver_gives_one_answer_on_any_ranks(run_case, p, velocity):
    settings = [f"linear.p.{word}" for word in p.split()]
    settings += [f"linear.U.{word}" for word in velocity.split()]
    usual = run_case(*CUBE, into="usual")
    for ranks in (1, 3):
        run = run_case(*CUBE, *settings, into=str(ranks), ranks=ranks)
        assert run.difference_from(usual) < 1e-7


def test_the_direct_solver_is_as_exact_on_several_ranks(run_case):
    case = [*CUBE, "linear.p.preconditioner=auto"]
    multigrid = run_case(*CUBE, "linear.p.preconditioner=amg", into="amg").history("iterations/p")
    one = run_case(*case, into="1").history("iterations/p")
    assert one.sum() < 0.6 * multigrid.sum()
    assert run_case(*case, ranks=5).history("iterations/p") == pytest.approx(one, abs=1)


def test_a_dumped_system_is_solved_by_every_candidate(run_case, solver, mpirun, tmp_path):
    folder = tmp_path / "system"
    case = ["cavity3d", "mesh.box.cells=[8, 7, 6]", "--steps 2", f"--dump-pressure {folder}"]
    run_case(*case, ranks=3)
    assert (folder / "matrix.mtx").read_text().splitlines()[1] == "336 336 2060"
    assert "new or empty" in run_case(*case, into="again", status=2).stderr

    command = [*mpirun(2), solver.with_name("spindrift-solvers"), folder]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]
    assert len(rows) >= 20
    # hypre stops by another norm.
    assert [
        row for row in rows if not float(row[4]) <= (1e-7 if "Boomer" in row[0] else 1e-8)
    ] == []

    (folder / "source.mtx").write_text("%%MatrixMarket matrix array real general\n336 1\n1\nx\n")
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("source.mtx:4")) == (2, 1)
