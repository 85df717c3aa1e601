"""Reads a results folder, also while a run is writing it."""

import io
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError
from .program import output_of

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]
Table = dict[str, Reals]

FORMAT_VERSION = 2
INTERFACE_TYPES = ("cyclicAMI", "cyclicACMI")


class NewerFormatError(InputError):
    """Unlike a damaged file, this is never passed over."""


@dataclass
class History:
    step: Integers
    courant: Reals
    residuals: dict[str, Reals]
    iterations: dict[str, Reals]
    monitors: dict[str, dict[str, Reals]]
    time: Reals = field(default_factory=lambda: np.empty(0))
    continuity: Reals = field(default_factory=lambda: np.empty(0))
    units: dict[tuple[str, str], str] = field(default_factory=dict)  # By monitor and quantity.
    headlines: list[tuple[str, str]] = field(default_factory=list)

    @property
    def is_steady(self) -> bool:
        return len(self.step) > 0 and self.courant[0] == 0 and np.array_equal(self.step, self.time)


@dataclass
class Mesh:
    points: Reals
    face_offsets: Integers
    face_points: Integers
    owner: Integers
    neighbour: Integers
    empty_faces: list[int]  # The first face of each empty patch.
    cell_count: int
    patches: dict[str, range]  # Their faces. The sides of interfaces are not among them.
    symmetries: list[str]  # The patches that are planes of symmetry.
    zones: list[Integers]  # Their cells.
    walls: list[str] = field(default_factory=list)
    groups: dict[str, list[str]] = field(default_factory=dict)  # Their patches.
    is_flat: bool = False  # It is 2D or axisymmetric.
    interfaces: dict[str, range] = field(default_factory=dict)  # The faces of each side.
    partners: dict[str, str] = field(default_factory=dict)  # The other side of each.
    periodic: dict[str, str] = field(default_factory=dict)  # The partner of each such patch.


@dataclass
class Geometry:
    """Where the mesh is in one state."""

    points: Reals
    centres: Reals
    volumes: Reals


@dataclass
class State:
    step: int
    time: float
    path: Path


def open_file(path: Path, kind: str) -> h5py.File:
    try:
        file = h5py.File(path, "r")
    except OSError:
        raise InputError(
            path,
            "cannot read this file: it is cut short, protected or not HDF5"
            if path.exists()
            else "there is no such file",
        ) from None
    # HDF5 can crash on a damaged `format`, which `kind` repeats.
    if file.attrs.get("kind") != kind.encode():
        raise InputError(path, f"this is not a Spindrift {kind} file")
    if (version := file.attrs["format_version"]) > FORMAT_VERSION:
        raise NewerFormatError(
            path,
            f"this file has format version {version}, "
            f"and this release reads up to version {FORMAT_VERSION}",
            "use the release of Spindrift that wrote it, or a later one",
        )
    return file


def start_of_means(folder: Path) -> float | None:
    """`output.means_from`, once the run has passed it."""
    for state in list_states(folder)[-1:]:
        with open_file(state.path, "state") as file:
            if (start := file.get("restart/numbers/means_from")) is not None:
                return float(start[0])
    return None


def read_history(folder: Path) -> History:
    path = folder / "history.h5"
    if not path.exists():
        inner = folder / "results"
        raise InputError(
            folder,
            "there are no results here",
            f"did you mean {inner}?"
            if (inner / path.name).exists()
            else "name the folder that a run wrote, which holds history.h5",
        )
    with open_file(path, "history") as file:
        labels = {
            (name, quantity): dict(column.attrs)
            for name, group in file.get("monitors", {}).items()
            for quantity, column in group.items()
        }
        places = {key: int(label.get("headline", 0)) for key, label in labels.items()}
        return History(
            file["step"][:],
            file["courant"][:],
            {name: column[:] for name, column in file["residuals"].items()},
            {name: column[:].astype(float) for name, column in file["iterations"].items()},
            {
                name: {quantity: column[:] for quantity, column in group.items()}
                for name, group in file.get("monitors", {}).items()
            },
            file["time"][:],
            file["continuity"][:],
            {key: label.get("units", b"").decode() for key, label in labels.items()},
            sorted((key for key in places if places[key]), key=lambda key: (key[0], places[key])),
        )


def groups_of(patches: h5py.Group, names: list[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    members = patches["groups"].asstr(errors="replace")[:]
    for name, own in zip(names, np.split(members, patches["group_offsets"][1:-1]), strict=True):
        for group in own:
            groups.setdefault(group, []).append(name)
    return groups


def read_mesh(path: Path) -> Mesh:
    with open_file(path, "mesh") as file:
        faces, patches = file["faces"], file["patches"]
        types = np.where(patches["size"][:] > 0, patches["type"].asstr(errors="replace")[:], "")
        names = patches["name"].asstr(errors="replace")[:]
        spans = zip(names, patches["start"][:], patches["size"][:], strict=True)
        faces_by_name = {name: range(start, start + size) for name, start, size in spans if size}
        joins = np.isin(types, INTERFACE_TYPES)
        others = patches["partner"].asstr(errors="replace")[:]
        partners = dict(zip(names[joins], others[joins], strict=True))
        return Mesh(
            file["points"][:],
            faces["offsets"][:],
            faces["points"][:],
            faces["owner"][:],
            faces["neighbour"][:],
            list(patches["start"][:][types == "empty"]),
            int(file.attrs["cells"]),
            {name: own for name, own in faces_by_name.items() if name not in partners},
            list(names[np.isin(types, ["symmetry", "symmetryPlane"])]),
            np.split(file["cell_zones/cells"][:], file["cell_zones/offsets"][1:-1]),
            list(names[types == "wall"]),
            groups_of(patches, list(names)),
            bool(np.isin(types, ["empty", "wedge"]).any()),
            {name: faces_by_name[name] for name in partners},
            partners,
            dict(zip(names[types == "cyclic"], others[types == "cyclic"], strict=True)),
        )


def has_moved(state: State) -> bool:
    with open_file(state.path, "state") as file:
        return "mesh" in file


def mesh_at(state: State, given: Mesh) -> Mesh:
    """With the state's points, if it has any."""
    with open_file(state.path, "state") as file:
        if "mesh" not in file:
            return given
        points = file["mesh/points"][:]
    if points.shape != given.points.shape:
        raise InputError(state.path, "this file is damaged: 'mesh/points' does not fit the mesh")
    return replace(given, points=points)


def read_geometry(folder: Path, state: State | None) -> Geometry:
    """The program measures a mesh that has moved."""
    names = "points", "centres", "volumes"
    if state is None or not has_moved(state):
        with open_file(folder / "mesh.h5", "mesh") as file:
            return Geometry(*(file[name][:] for name in names))
    with tempfile.TemporaryDirectory() as scratch:
        options = "--field=p", f"--time={state.time!r}", f"--output={scratch}/moved.h5"
        output_of("derive", *options, "--", folder)
        with open_file(Path(scratch, "moved.h5"), "fields") as file:
            return Geometry(*(file["mesh"][name][:] for name in names))


def list_states(folder: Path) -> list[State]:
    """The complete states, oldest first."""
    states = []
    for path in (folder / "fields").glob("*.h5"):
        if len(path.stem) < 8 or not path.stem.isdigit():
            continue
        try:
            with open_file(path, "state") as file:
                states.append(State(int(file.attrs["step"]), float(file.attrs["time"]), path))
        except NewerFormatError:
            raise
        except (InputError, KeyError, OSError, RuntimeError):
            print(f"{path}: warning: this state is damaged, and is passed over", file=sys.stderr)
    return sorted(states, key=lambda state: state.step)


def state_at(folder: Path, states: list[State], time: float) -> State:
    nearest = min(states, key=lambda state: abs(state.time - time))
    if abs(nearest.time - time) <= 5e-5 * abs(nearest.time):
        return nearest
    raise InputError(
        folder,
        f"no state was stored at time {time:.10g}",
        f"the nearest is at {nearest.time:.10g}; "
        f"states run from {states[0].time:.10g} to {states[-1].time:.10g}",
    )


def read_tables(state: State) -> dict[str, Table]:
    with open_file(state.path, "state") as file:
        return {
            name: {key: column[:] for key, column in group.items()}
            for name, group in file.get("statistics", {}).items()
        }


def field_names(state: State) -> list[str]:
    with open_file(state.path, "state") as file:
        return [key for key, item in file.items() if isinstance(item, h5py.Dataset)]


def unit_of(state: State, name: str) -> str:
    """Of a derived field, that which its stored kin have."""
    kin = {"wallShearStress": "p"}.get(name, name)
    usual = {"U": "m/s", "p": "m^2/s^2", "vorticity": "1/s", "shearRate": "1/s", "Q": "1/s^2"}
    with open_file(state.path, "state") as file:
        stored = file[kin].attrs.get("units", b"").decode() if kin in file else ""
    return stored or usual.get(kin, "")


def read_parts(state: State, name: str) -> tuple[Reals, Reals]:
    """In the cells and on the boundary. The program derives a field that the state lacks."""
    with open_file(state.path, "state") as file:
        if name in field_names(state):
            return file[name][:], file["boundary"][name][:]
    with tempfile.TemporaryDirectory() as folder:
        options = f"--field={name}", f"--time={state.time!r}", f"--output={folder}/derived.h5"
        output_of("derive", *options, "--", state.path.parents[1])
        with open_file(Path(folder, "derived.h5"), "fields") as file:
            return file[name][:], file["boundary"][name][:]


def read_field(state: State, name: str, mesh: Mesh) -> Reals:
    """A row for each cell and then one for each boundary face, and a column for each component."""
    values: Reals = np.concatenate(read_parts(state, name))
    if len(values) != mesh.cell_count + len(mesh.owner) - len(mesh.neighbour):
        raise InputError(state.path, f"this file is damaged: '{name}' does not fit the mesh")
    return values.reshape(len(values), -1)


def read_summary(folder: Path) -> dict[str, Any]:
    """Empty while a run is going on, and after a kill."""
    path = folder / "summary.json"
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except ValueError as error:
        raise InputError(path, f"this file is damaged: {error}") from None


def read_samples(folder: Path, options: Sequence[str]) -> Table:
    head, _, rows = output_of("sample", *options, "--", folder).partition("\n")
    values = np.loadtxt(io.StringIO(rows), delimiter=",", ndmin=2)
    return dict(zip(head.split(","), values.T, strict=True))


class Results:
    """A stored run. Its summary and history are as they were when it was opened."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).absolute()
        self.history = read_history(self.folder)
        self.summary = read_summary(self.folder)

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r})"

    @property
    def status(self) -> str:
        """That of the summary, or `unfinished` for a run that is going on or was killed."""
        return str(self.summary.get("status", "unfinished"))

    @property
    def monitors(self) -> dict[str, Table]:
        """By monitor and quantity, a value for each step."""
        return self.history.monitors

    @property
    def residuals(self) -> Table:
        return self.history.residuals

    @property
    def times(self) -> list[float]:
        """Of the stored states."""
        return [state.time for state in list_states(self.folder)]

    def geometry(self, time: float | None = None) -> Geometry:
        """The mesh's points, and its cells' centres and volumes, in a stored state."""
        is_bare = time is None and not list_states(self.folder)
        return read_geometry(self.folder, None if is_bare else self._state(time))

    @cached_property
    def _newest_geometry(self) -> Geometry:
        return self.geometry()

    @property
    def points(self) -> Reals:
        return self._newest_geometry.points

    @property
    def centres(self) -> Reals:
        return self._newest_geometry.centres

    @property
    def volumes(self) -> Reals:
        return self._newest_geometry.volumes

    def _state(self, time: float | None) -> State:
        if not (states := list_states(self.folder)):
            raise InputError(self.folder, "there are no stored fields here")
        return states[-1] if time is None else state_at(self.folder, states, time)

    def fields(self, time: float | None = None) -> list[str]:
        return field_names(self._state(time))

    def unit(self, field: str) -> str:
        return unit_of(self._state(None), field)

    def field(self, name: str, time: float | None = None) -> Reals:
        """A row for each cell, in the input's order. It may be one that has to be derived."""
        # The program checks the state's sum, and that it is an answer.
        with tempfile.TemporaryDirectory() as folder:
            options = [f"--field={name}", f"--output={folder}/field.h5"]
            options += [] if time is None else [f"--time={float(time)!r}"]
            output_of("derive", *options, "--", self.folder)
            with open_file(Path(folder, "field.h5"), "fields") as file:
                return np.asarray(file[name])

    def sample(
        self,
        *fields: str,
        points: ArrayLike | None = None,
        patch: str | None = None,
        plane: str | None = None,
        time: float | None = None,
    ) -> Table:
        """The columns of `spindrift sample`, by their names. A patch or a plane has its areas."""
        options = [f"--field={name}" for name in fields]
        options += [] if time is None else [f"--time={float(time)!r}"]
        options += [] if patch is None else [f"--patch={patch}", "--areas"]
        options += [] if plane is None else [f"--plane={plane}", "--areas"]
        with tempfile.NamedTemporaryFile(suffix=".csv") as file:
            if points is not None:
                np.savetxt(file.name, np.atleast_2d(points), delimiter=" ")
                options.append(f"--points={file.name}")
            return read_samples(self.folder, options)
