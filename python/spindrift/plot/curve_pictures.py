"""Fields along a line, and the coefficients of pressure and friction along a wall."""

from itertools import product

import numpy as np
from matplotlib.figure import FigureBase

from ..errors import InputError
from ..results import Integers, Mesh, Reals, Table
from ..style import MUTED, literal, with_unit
from .field_picture import Shown
from .framing import open_faces
from .section import AXES, Section
from .walls import Walls, walls_of

WALL_SIZE = (10.0, 4.0)


def line_size(units: dict[str, str]) -> tuple[float, float]:
    return 8.0, 0.8 + 2.6 * len(units)


def draw_line(figure: FigureBase, table: Table, units: dict[str, str], title: str) -> None:
    """`units` are by field."""
    points = np.column_stack([table[axis] for axis in AXES])
    moving = np.flatnonzero(points[-1] != points[0])
    along = points[:, moving[0]] if len(moving) == 1 else np.linalg.norm(points - points[0], axis=1)
    panels = figure.subplots(len(units), sharex=True, squeeze=False).ravel()
    for axes, (name, unit) in zip(panels, units.items(), strict=True):
        parts = [name + part for part in ("", *AXES, "xx", "xy", "xz", "yy", "yz", "zz")]
        for column in filter(table.__contains__, parts):
            axes.plot(along, table[column], linewidth=1.4, label=literal(column))
        axes.set_ylabel(literal(with_unit(name, unit)))
        axes.grid(True)
        if name not in table:
            axes.legend()
    panels[-1].set_xlabel(f"{AXES[moving[0]] if len(moving) == 1 else 'distance'} (m)")
    figure.suptitle(literal(title), fontweight="bold", fontsize=11)


def reference_flow(mesh: Mesh, velocity: Reals, pressure: Reals) -> tuple[float, float]:
    """The mean speed and pressure of the inflow. Without any, the greatest speed and the mean p."""
    faces = open_faces(mesh)
    rows = faces - len(mesh.neighbour) + mesh.cell_count
    areas = walls_of(mesh, faces).areas if len(faces) else np.empty((0, 3))
    speeds, sizes = np.linalg.norm(velocity[rows], axis=1), np.linalg.norm(areas, axis=1)
    across = -(velocity[rows] * areas).sum(axis=1)
    weights = np.where(across > 0.1 * speeds * sizes, sizes, 0)
    if not weights.any():
        return float(np.linalg.norm(velocity, axis=1).max()), float(pressure.mean())
    return float(np.average(speeds, None, weights)), float(
        np.average(pressure[rows, 0], None, weights)
    )


def chains(section: Section, segments: Integers) -> list[Integers]:
    """The segments in runs that follow each other. A ring ends with its first again."""
    starting_at = {section.start[i].tobytes(): int(i) for i in segments}
    ends = {section.end[i].tobytes() for i in segments}
    runs = []
    for key in sorted(starting_at, key=ends.__contains__):
        run = []
        while key in starting_at:
            run.append(starting_at.pop(key))
            key = section.end[run[-1]].tobytes()
        if run:
            is_ring = key == section.start[run[0]].tobytes()
            runs.append(np.array(run + run[:1] if is_ring else run))
    return runs


def segments_on(section: Section, mesh: Mesh, walls: Walls) -> Integers:
    found = np.flatnonzero(
        np.isin(section.right, walls.faces - len(mesh.neighbour) + mesh.cell_count)
    )
    if len(found) == 0:
        raise InputError("--wall", "the plane misses this wall", "choose another with --slice")
    return found


def draw_wall(
    figure: FigureBase,
    section: Section,
    segments: Integers,
    mesh: Mesh,
    fields: list[Shown],
    density: float,
    title: str,
) -> None:
    """`fields` are U, p and the wall shear stress. Cf is positive where the flow beside the wall
    runs towards larger values of the abscissa."""
    velocity, pressure, stress = (field.values for field in fields)
    unit = with_unit("", fields[1].unit)[2:-1]
    speed, level = reference_flow(mesh, velocity, pressure)
    dynamic = 0.5 * density * speed**2
    middles, along = (section.start + section.end) / 2, section.end - section.start
    extent = np.ptp(middles[segments], axis=0)
    axis = int(extent[1] > 3 * extent[0])

    # By whether a segment runs backwards. The fluid is on its left.
    across = AXES[section.plane.spanned[1 - axis]]
    sides = {
        bool(axis): (f"facing +{across}", "#d55e00"),
        not axis: (f"facing -{across}", "#0072b2"),
    }
    lines = {}
    of_pressure, of_friction = figure.subplots(1, 2, sharex=True)
    for run in chains(section, segments):
        rows, tangents = section.right[run], along[run] / np.hypot(*along[run].T)[:, None]
        friction = -(stress[rows][:, section.plane.spanned] * tangents).sum(axis=1)
        friction *= np.where(tangents[:, axis] < 0, -1, 1)
        curves = (of_pressure, pressure[rows, 0] - level), (of_friction, friction)
        for (axes, values), (sense, (label, colour)) in product(curves, sides.items()):
            # Each side's curve goes one segment on, to meet the other's.
            is_own = (tangents[:, axis] < 0) == sense
            if is_own.any():
                drawn = np.where(is_own | np.roll(is_own, 1), values / dynamic, np.nan)
                (lines[label],) = axes.plot(middles[run, axis], drawn, color=colour, linewidth=1.3)
    if len(lines) > 1:
        of_pressure.legend(lines.values(), lines.keys())
    of_pressure.invert_yaxis()
    for axes, name in (of_pressure, "Cp"), (of_friction, "Cf"):
        axes.axhline(0, color=MUTED, linewidth=0.7)
        axes.set(title=name, xlabel=f"{AXES[section.plane.spanned[axis]]} (m)")
        axes.grid(True)
    figure.suptitle(
        literal(f"{title}, relative to {speed:.4g} m/s and p = {level:.6g} {unit}"),
        fontweight="bold",
        fontsize=11,
    )
