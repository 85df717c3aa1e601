"""The statistics of both solvers, against numpy on the stored fields, and their pictures."""

import subprocess

import numpy as np
import pytest

PISO = "solver={algorithm: piso, time: {end: 0.2, step: 0.05}}"
UNEVEN = "initial.U=['sin(x + 2*z)*cos(y)', 'cos(2*x - z) + 0.3', 'sin(3*y + x)']"


@pytest.mark.parametrize("algorithm", ["solver.algorithm=dns", PISO])
def test_the_vortex_starts_with_its_known_means(run_case, box, algorithm):
    run = run_case(box, algorithm, "mesh.refine=2", "solver.time.step=1e-4", "--steps 1")
    expected = {"energy": 1 / 8, "enstrophy": 3 / 8, "dissipation": 2 * 0.01 * 3 / 8}
    tolerance = 0.015 if algorithm == PISO else 1e-5
    assert run.summary["monitors"]["flow"] == pytest.approx(expected, rel=tolerance)


@pytest.mark.parametrize("solver_setting", ["solver.poisson=auto", "solver.poisson=gemm", PISO])
@pytest.mark.parametrize("cells", [(12, 10, 8), (9, 11, 7)])
def test_the_spectrum_is_numpys(run_case, box, solver_setting, cells):
    sizes = f"mesh.box.cells={list(cells)}"
    run = run_case(
        box, solver_setting, sizes, UNEVEN, "monitors.waves={type: spectrum}", "--steps 4"
    )
    velocity = run.field("U").reshape(*cells[::-1], 3)
    energy = (np.abs(np.fft.fftn(velocity, axes=(0, 1, 2), norm="forward")) ** 2).sum(-1) / 2
    waves = np.meshgrid(*(np.fft.fftfreq(n, 1 / n) for n in cells[::-1]), indexing="ij")
    shells = np.rint(np.linalg.norm(waves, axis=0)).astype(int)
    spectrum = run.field("statistics/waves/E")
    expected = np.bincount(shells.ravel(), energy.ravel(), len(spectrum))
    assert spectrum == pytest.approx(expected, abs=1e-14)


def test_a_channels_spectrum_adds_up_to_its_energy(run_case, channel):
    run = run_case(channel)
    total = run.field("statistics/waves/E").sum() * run.field("statistics/waves/k")[1]
    assert total == pytest.approx(run.summary["monitors"]["flow"]["energy"], rel=1e-12)


@pytest.mark.parametrize("algorithm", ["solver.time.end=0.2", PISO])
@pytest.mark.parametrize("axis", range(3))
def test_profiles_are_means_over_planes_and_time_across_a_restart(run_case, box, algorithm, axis):
    monitors = f"{{type: profiles, axis: {'xyz'[axis]}"
    case = [box, algorithm, UNEVEN, "mesh.box.cells=[9, 10, 11]", "output={every_steps: 1}"]
    case.append(f"monitors={{mean: {monitors}, from: 0.05}}, now: {monitors}}}}}")
    run_case(*case, "--steps 2")
    run = run_case(*case, "--restart")
    series = np.array([run.read(state, "U").reshape(11, 10, 9, 3) for state in run.states])
    for name, counted in ("mean", series[2:]), ("now", series[-1:]):
        planes = np.moveaxis(counted, 3 - axis, 0).reshape(9 + axis, -1, 3)
        off = planes - planes.mean(axis=1, keepdims=True)
        assert run.field(f"statistics/{name}/Uy") == pytest.approx(
            planes[..., 1].mean(1), abs=1e-13
        )
        for column, i, j in ("Ux'Ux'", 0, 0), ("Uy'Uz'", 1, 2):
            expected = (off[..., i] * off[..., j]).mean(1)
            assert run.field(f"statistics/{name}/{column}") == pytest.approx(expected, abs=1e-13)
    assert run.field("statistics/mean/span") == pytest.approx([0.15])


def test_monitors_and_running_means_are_those_of_the_stored_fields(run_case, channel):
    run = run_case(channel, "output={every_steps: 1, means_from: 0.1}")
    series = np.array([run.read(state, "U") for state in run.states[11:]])
    off = series - series.mean(0)
    assert run.field("UMean") == pytest.approx(series.mean(0), abs=1e-13)
    assert run.field("UPrime2Mean")[:, 4] == pytest.approx(
        (off[..., 1] * off[..., 2]).mean(0), abs=1e-13
    )
    monitors = run.summary["monitors"]
    assert monitors["range"]["U_max"] == pytest.approx(np.linalg.norm(series[-1], axis=1).max())
    assert monitors["range"]["T_min"] == run.field("T").min()
    cell = np.linalg.norm(run.read("mesh.h5", "centres") - [1, 0.7, 2.9], axis=1).argmin()
    assert monitors["spot"]["Uz"] == series[-1, cell, 2]


def test_tables_need_a_box(run_case, box):
    bent = "mesh.map=['x + 0.1*sin(y)', y, z]"
    run = run_case(box, PISO, bent, "monitors.waves={type: spectrum}", status=2)
    assert "the monitor 'waves' needs a box" in run.stderr


def test_a_run_with_tables_is_exported(run_case, solver, box, tmp_path):
    run = run_case(box, PISO, "monitors.waves={type: spectrum}")
    subprocess.run([solver, "export", run.folder, "--openfoam", tmp_path / "foam"], check=True)
    assert (tmp_path / "foam/0.2/U").exists()


def plot(run, reference=None):
    options = []
    if reference is not None:
        (run.folder / "data.csv").write_bytes(reference.encode())
        options = ["--reference", run.folder / "data.csv"]
    return subprocess.run(
        [run.program, "plot", run.folder, *options], capture_output=True, text=True
    )


def test_plot_draws_statistics_over_reference_data_as_spreadsheets_save_it(run_case, channel):
    run = run_case(channel)
    pictures = []
    for reference in (
        None,
        "# A comment, with a comma\ny_plus,U_plus,uv_plus\n1,1,-0.01\n5,4.5,-0.1\n",
        '\ufeff"y_plus";"U_plus";"uv_plus"\r\n1;1;-0,01\r\n5;4,5;-1E-01\r\n;;\r\n',
    ):
        assert plot(run, reference).returncode == 0
        pictures.append((run.folder / "statistics.png").read_bytes())
    assert pictures[0] != pictures[1] == pictures[2]


def test_reference_headers_may_be_words_and_those_left_over_are_named(run_case, box):
    run = run_case(box, "--steps 2")
    pictures = []
    for header in "t,energy,drag", "Time,Kinetic Energy,drag":
        assert "no curve fits drag\n" in plot(run, f"{header}\n0,0.1,1\n").stderr
        pictures.append((run.folder / "statistics.png").read_bytes())
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize(
    ("reference", "cause"),
    [("a,b\n1,2\n", "no pair of these columns"), ("t,energy\n1,2\n2,x\n", "data.csv:3")],
)
def test_reference_data_that_cannot_be_drawn_is_refused(run_case, box, reference, cause):
    done = plot(run_case(box, "--steps 2"), reference)
    assert done.returncode == 2
    assert cause in done.stderr
