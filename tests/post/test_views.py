"""Frames, curves, 3D views and animations, read back from the figures."""

import dataclasses
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from PIL import Image, ImageSequence
from spindrift import results
from spindrift.plot.command import main
from spindrift.plot.framing import is_closed
from spindrift.scene.isosurface import isosurface
from spindrift.scene.picture import render
from spindrift.scene.scene import Scene
from spindrift.scene.streamlines import Cells, trace

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
COUETTE = Path(__file__).with_name("couette.yaml")


@pytest.fixture
def plot(monkeypatch):
    """The figures by the stems of their files, which are not written."""

    def figures(folder, *options):
        made = {}
        monkeypatch.setattr(Figure, "savefig", lambda self, path: made.update({path.stem: self}))
        assert main([f"--results={folder}", *options]) == 0
        return made

    return figures


def panel(figure, title):
    (axes,) = (each for each in figure.axes if each.get_title("left") == title)
    return axes


def test_a_body_is_framed_unless_a_zoom_says_otherwise(run_case, plot):
    folder = run_case("airfoil", "mesh.refine=0.1", "--steps 20").folder

    def frame(figures):
        axes = panel(figures["fields"], "pressure p (Pa)")
        return [*axes.get_xlim(), *axes.get_ylim()]

    figures = plot(folder)
    left, right, bottom, top = frame(figures)
    assert -1 < left < -0.1 and 1.5 < right < 3 and -1 < bottom < -0.1 and 0.1 < top < 1
    # The flow comes to rest at the nose, and the upper side lifts.
    upper, lower = panel(figures["wall"], "Cp").lines[:2]
    assert np.nanmax(lower.get_ydata()) == pytest.approx(1, abs=0.1)
    assert np.nanmean(upper.get_ydata()) < np.nanmean(lower.get_ydata()) - 0.5

    assert frame(plot(folder, "--field=p", "--zoom=all")) == pytest.approx([-256, 256] * 2)
    figures = plot(folder, "--field=p", "--zoom=-0.1,0.2,-0.05,0.1", "--range=-900,300")
    assert frame(figures) == [-0.1, 0.2, -0.05, 0.1]
    assert panel(figures["fields"], "pressure p (Pa)").images[0].get_clim() == (-900, 300)


def test_a_3d_case_is_cut_through_a_body_that_is_off_its_middle(run_case, plot):
    box = "{min: [-10, 100, -1], max: [10, 120, 40]}"
    settings = f"mesh.generate.surfaces.building.box={box}", "mesh.generate.refine=[]"
    figures = plot(run_case("building", *settings, "mesh.refine=0.25", "--steps 1").folder)
    assert figures["fields"].subfigs[0]._suptitle.get_text().endswith("y = 110 m")
    assert "view" in figures


def test_couette_flow_has_its_friction_its_profile_and_its_time(run_case, plot):
    run = run_case(COUETTE, "solver.time={end: 0.2, step: 0.002, max_courant: 0.4}")
    # The wall's stress is 60 Pa, and the mean speed 1.5 m/s.
    friction = panel(plot(run.folder, "--wall=floor", "--slice=z=0.2")["wall"], "Cf")
    assert friction.lines[0].get_ydata() == pytest.approx(6 * [60 / (500 * 1.5**2)])

    line = plot(run.folder, "--from=1,0,0.2", "--to=1,1,0.2", "--field=U")["line"].axes[0]
    assert (line.get_xlabel(), line.get_ylabel()) == ("y (m)", "U (m/s)")
    y, speed = line.lines[0].get_data()
    assert_allclose(speed, 3 * y, atol=1e-9)
    assert_allclose(
        np.unique(y.round(6)), np.unique([0, 1, *run.read("mesh.h5", "centres")[:, 1].round(6)])
    )

    figures = plot(run.folder, "--field=Ux", "--slice=z=0.2")
    assert panel(figures["fields"], "Ux (m/s)").images[0].get_array().mean() == pytest.approx(
        1.5, 0.01
    )
    times, ticks = panel(figures["monitors"], "clock (ticks)").lines[0].get_data()
    assert np.diff(times).max() > 2 * np.diff(times).min()
    assert_allclose(ticks, 10 * times)


def box_of(run_case, cells):
    stored = results.Results(
        run_case("cavity3d", f"mesh.box.cells={3 * [cells]}", "--steps 0").folder
    )
    return results.read_mesh(stored.folder / "mesh.h5"), stored.centres, stored.volumes


def test_an_isosurface_of_the_radius_is_a_sphere(run_case):
    mesh, centres, _ = box_of(run_case, 20)
    triangles, _ = isosurface(mesh, centres, np.linalg.norm(centres - 0.05, axis=1), 0.04)
    assert_allclose(np.linalg.norm(triangles - 0.05, axis=2), 0.04, rtol=0.02)
    a, b, c = triangles.transpose(1, 0, 2)
    area = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
    assert area == pytest.approx(4 * np.pi * 0.04**2, rel=0.03)


def test_streamlines_of_a_rising_whirl_are_helices(run_case):
    mesh, centres, volumes = box_of(run_case, 20)
    outer = mesh.points[mesh.face_points].reshape(-1, 4, 3).mean(axis=1)[len(mesh.neighbour) :]
    x, y, _ = (np.vstack([centres, outer]) - 0.05).T
    cells = Cells(mesh, centres, volumes, np.column_stack([-y, x, np.full_like(x, 0.01)]))
    seed = np.linalg.norm(centres - [0.08, 0.05, 0.05], axis=1).argmin()
    segments, speeds, _ = trace(cells, np.array([seed]), np.zeros(3), np.full(3, 0.1))

    def around_axis(points):
        return points[..., 0] - 0.05 + 1j * (points[..., 1] - 0.05)

    turn = (segments[..., 2] - centres[seed, 2]) / 0.01
    assert np.ptp(turn) > 9
    assert_allclose(
        around_axis(segments), around_axis(centres[seed]) * np.exp(1j * turn), rtol=0.01
    )
    assert_allclose(speeds, np.hypot(abs(around_axis(centres[seed])), 0.01), rtol=0.01)


def test_the_nearer_surface_hides_the_other_and_a_wall_is_open_from_behind():
    triangle = np.array([[-1.0, -1, 0], [1, -1, 0], [0, 1, 0]])  # It faces +z.
    colours, none = np.eye(3)[:2], np.empty((0, 2, 3))
    scene = Scene(
        np.array([triangle + [0, 0, 1], triangle]), colours, np.ones(2), none, none[:, 0], {}
    )

    def middle(scene, z):
        return list(render(scene, np.array([0, 0, z]), 21, 21)[10, 10] > 0)

    assert middle(scene, 1) == [True, False, False]
    assert middle(scene, -1) == [False, True, False]
    assert middle(dataclasses.replace(scene, is_two_sided=np.array([1, 0])), -1) == [
        True,
        False,
        False,
    ]


def test_the_options_of_the_3d_view_reach_it(linear_flow, spindrift, tmp_path):
    folder, file = linear_flow("polyhedra"), tmp_path / "view.png"

    def green_pixels(*options):
        done = spindrift("plot", folder, "--output", file, "--eye", "1,2,3", *options)
        assert (done.returncode, done.stderr) == (0, "")
        red, green, blue = np.asarray(Image.open(file), int).T[:3]
        return np.count_nonzero((green > red + 30) & (green > blue + 10))

    # Only the speed's colours are green.
    assert green_pixels("--streamlines", "0") == 0
    assert 2000 < green_pixels("--streamlines", "5") < green_pixels("--iso", "p=2.6") / 3


def test_an_animation_keeps_its_colours_while_the_field_changes(linear_flow, spindrift, tmp_path):
    done = spindrift("plot", linear_flow("prisms"), "--field", "p", "--output", tmp_path / "p.gif")
    assert done.returncode == 0, done.stderr
    with Image.open(tmp_path / "p.gif") as gif:
        frames = [np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(gif)]
    # p falls with time, so the picture turns from red to blue.
    first, second, third = ((frame[..., 0] - frame[..., 2]).mean() for frame in frames)
    assert first > second + 3 > third + 6


def test_a_running_steady_case_shows_its_present_fields(solver, plot, tmp_path):
    case, folder = Path(__file__).parents[2] / "cases/cylinder", tmp_path / "results"
    command = [solver, "run", case, "--output", folder, "--set=mesh.refine=0.5"]
    command += ["--set=solver={algorithm: simple, iterations: 100000000, converged: {}}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        try:
            while not (folder / ".present.h5").exists():
                assert run.poll() is None
                time.sleep(0.1)
            title = plot(folder)["fields"].subfigs[0]._suptitle.get_text()
            assert int(title.rpartition("step ")[2]) > results.list_states(folder)[-1].step
        finally:
            run.kill()


@pytest.mark.parametrize(
    ("mesh", "options", "cause"),
    [
        ("box", "--range=0,1", "needs --field"),
        ("box", "--field=p --range=1,nan", "is not 2 numbers"),
        ("box", "--field=px", "no vector"),
        ("box", "--zoom=5,6,5,6", "misses the cut"),
        ("box", "--zoom=xmim", "patches: xmin"),
        ("box", "--wall=zmin --slice=z=0.5", "misses this wall"),
        ("box", "--eye=0,0,0", "needs a length"),
        ("box", "--iso=p", "Q=100"),
        ("box", "--streamlines=-1", "from 0 to 2000"),
        ("box", "--output=a.gif --time=0.2", "shows every state"),
        ("prisms", "--iso=p=1", "a 2D case has no 3D view"),
    ],
)
def test_bad_options_are_refused(linear_flow, capsys, mesh, options, cause):
    assert main([f"--results={linear_flow(mesh)}", *options.split()]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("is_sector", [True, False])
def test_nothing_enters_by_the_sides_of_a_sector(run_case, tmp_path, is_sector):
    (tmp_path / "case.yaml").write_text(
        """
        mesh:
          box: {min: [1, 0, 0], max: [2, 1, 1], cells: [4, 4, 1]}
          patches: {walls: [xmin, xmax], sides: [zmin, zmax]}
        fluid: {nu: 1}
        boundaries:
          walls: {type: wall}
          ymin: {type: periodic, partner: ymax}
          sides: {type: empty}
        initial: {U: [-y, x, 0]}
        solver: {algorithm: simple}
        """
    )
    bent = ["mesh.map=[x*cos(y), x*sin(y), z]"] if is_sector else []
    run = run_case(tmp_path / "case.yaml", *bent, "--steps 0")
    mesh = results.read_mesh(run.folder / "mesh.h5")
    assert is_closed(mesh, np.vstack([run.field("U"), run.field("boundary/U")])) == is_sector
