"""Where a picture looks, unless it is told: at the body, on a cut through it."""

import math

import numpy as np

from ..errors import InputError
from ..results import Integers, Mesh, Reals
from .section import Plane, Section, middle_plane
from .walls import Walls, inner_walls, walls_of


def numbers_in(option: str, text: str, count: int, example: str) -> list[float]:
    try:
        numbers = [float(word) for word in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != count or not all(map(math.isfinite, numbers)):
        raise InputError(option, f"'{text}' is not {count} numbers", f"for example {example}")
    return numbers


def faces_of(mesh: Mesh, names: list[str]) -> Integers:
    known = mesh.patches | mesh.interfaces
    return np.concatenate([np.empty(0, np.int64), *(np.array(known[name]) for name in names)])


def named_walls(mesh: Mesh, option: str, name: str) -> Walls:
    known = [*mesh.patches, *mesh.interfaces]
    names = [each for each in known if each == name or each in mesh.groups.get(name, [])]
    if not names:
        raise InputError(option, f"the mesh has no patch '{name}'", f"patches: {', '.join(known)}")
    return walls_of(mesh, faces_of(mesh, names))


def body_of(mesh: Mesh) -> Walls | None:
    """The walls that the fluid lies around, such as a car in a tunnel or a rotor in a tank."""
    inner = inner_walls(mesh)
    if inner is None:
        return None
    each = (walls_of(mesh, faces_of(mesh, [name])) for name in mesh.walls)
    parts = [part.faces for part in each if part.is_closed_around and part.faces[0] in inner.faces]
    return walls_of(mesh, np.concatenate(parts)) if parts else None


def bounds_sector(mesh: Mesh, name: str) -> bool:
    """Whether a patch is periodic, and turned against its partner."""
    if name not in mesh.periodic:
        return False
    own, other = (
        walls_of(mesh, faces_of(mesh, [side])).areas.sum(axis=0)
        for side in (name, mesh.periodic[name])
    )
    return bool(np.linalg.norm(own + other) > 1e-3 * np.linalg.norm(own))


def open_faces(mesh: Mesh) -> Integers:
    """Those by which fluid might enter. What crosses the sides of a sector only goes round."""
    names = [name for name in mesh.patches if name not in mesh.walls]
    return faces_of(mesh, [name for name in names if not bounds_sector(mesh, name)])


def is_closed(mesh: Mesh, velocity: Reals) -> bool:
    """Whether no fluid enters or leaves, as in a stirred tank."""
    faces = open_faces(mesh)
    if len(faces) == 0:
        return True
    areas, there = (
        walls_of(mesh, faces).areas,
        velocity[faces - len(mesh.neighbour) + mesh.cell_count],
    )
    along = np.linalg.norm(areas, axis=1) @ np.linalg.norm(there, axis=1)
    return bool(np.abs((areas * there).sum(axis=1)).sum() < 1e-9 * along)


def across_walls(mesh: Mesh, plane: Plane) -> Plane:
    """That plane, unless it runs between flat walls and meets none."""
    if not mesh.walls:
        return plane
    areas = np.abs(walls_of(mesh, faces_of(mesh, mesh.walls)).areas).sum(axis=0)
    if areas[plane.axis] < 0.999 * areas.sum():
        return plane
    low, high = mesh.points.min(axis=0), mesh.points.max(axis=0)
    axis = min(reversed(plane.spanned), key=lambda each: float(high[each] - low[each]))
    return Plane(axis, float(low[axis] + high[axis]) / 2)


def tidy(plane: Plane, low: Reals, high: Reals) -> Plane:
    """At the nearest round number, for a subject with these bounds."""
    digits = -math.floor(math.log10(0.05 * (high - low)[plane.axis]))
    return Plane(plane.axis, round(plane.position, digits) + 0.0)


def usual_plane(mesh: Mesh, body: Walls | None) -> Plane:
    """Through the small openings if a plane across an axis meets them all, or else the body."""
    middle = middle_plane(mesh)
    if mesh.is_flat:
        return middle
    low, high = mesh.points.min(axis=0), mesh.points.max(axis=0)
    others = [name for name in mesh.patches if name not in mesh.walls + mesh.symmetries]
    ends = np.array([walls_of(mesh, faces_of(mesh, [name])).bounds for name in others]).reshape(
        -1, 2, 3
    )
    is_small = (np.diff(ends, axis=1)[:, 0] < 0.5 * (high - low)).sum(axis=1) >= 2
    if is_small.any():
        first, last = ends[is_small, 0].max(axis=0), ends[is_small, 1].min(axis=0)
        axis = int(np.argmax((last - first) / (high - low)))
        if last[axis] > first[axis]:
            return tidy(Plane(axis, float(first[axis] + last[axis]) / 2), first, last)
    if body is None:
        return tidy(across_walls(mesh, middle), low, high)
    plane, (near, far) = body.middle_plane(), body.bounds
    # A body that a plane of symmetry halves is cut just beside that.
    for side, other in (near, far), (far, near):
        for axis in range(3):
            for name in mesh.symmetries:
                mirror = walls_of(mesh, faces_of(mesh, [name])).bounds
                if np.abs(np.array(mirror)[:, axis] - side[axis]).max() < 1e-6 * (far - near)[axis]:
                    beside = float(0.995 * side[axis] + 0.005 * other[axis])
                    return tidy(Plane(axis, beside), near / 100, far / 100)
    return tidy(plane, near, far)


def around(walls: Walls, axes: list[int], flow: Reals) -> tuple[Reals, Reals]:
    """With room beside them, and more downstream."""
    low, high = (corner[axes] for corner in walls.bounds)
    length, thickness = (high - low).max(), (high - low).min()
    room = max(0.4 * length, thickness)
    wake = max(0.7 * length, 3 * thickness) * flow[axes] / (np.linalg.norm(flow) or 1)
    return low - room + np.minimum(wake, 0), high + room + np.maximum(wake, 0)


def set_frame(
    section: Section, mesh: Mesh, body: Walls | None, velocity: Reals, zoom: str | None
) -> None:
    whole, flow = section.bounds, np.nan_to_num(velocity.mean(axis=0))
    if zoom == "all" or (zoom is None and (body is None or is_closed(mesh, velocity))):
        return
    if zoom and "," in zoom:
        low, high = np.reshape(numbers_in("--zoom", zoom, 4, "-0.5,2,-1,1"), (2, 2)).T
    else:
        walls = named_walls(mesh, "--zoom", zoom) if zoom else body
        low, high = around(walls, section.plane.spanned, flow) if walls else whole
    low, high = np.maximum(low, whole[0]), np.minimum(high, whole[1])
    if (high <= low).any() and zoom:
        spans = (f"{a:g} to {b:g}" for a, b in zip(*whole, strict=True))
        raise InputError("--zoom", "this frame misses the cut", "it spans " + " and ".join(spans))
    # A body that is plain to see keeps its surroundings.
    if zoom or ((high > low).all() and np.prod(high - low) < 0.35 * np.prod(whole[1] - whole[0])):
        section.frame = low, high
