"""Meshes made from surfaces have the surfaces' shapes, and pass checkMesh's tests."""

import gzip
import os
import re

import numpy as np
import pytest
import shapes

BOX = {"min": [-1.5, -1.5, -1.5], "max": [1.5, 1.5, 1.5]}
BOX_VOLUME = 27


def around(**body):
    surfaces = {"body": {"file": "body.stl", "size": 0.0625, **body}}
    return {"size": 0.5, "inside": [1.4, 1.4, 1.4], "box": BOX, "surfaces": surfaces}


def within(size, inside=(0, 0, 0), **body):
    surfaces = {"body": {"file": "body.stl", **body}}
    return {"size": size, "inside": list(inside), "surfaces": surfaces}


def test_a_smooth_shapes_volume_converges_at_second_order(write_case, mesh_case):
    body = shapes.ellipsoid((0.6, 0.5, 0.4), 256) @ shapes.rotation(1)
    case = write_case(body, within(0.08, min_size=0.08, layers=3))
    errors = []
    for refine in 1, 2:
        mesh = mesh_case(case, f"mesh.refine={refine}")
        assert mesh.faults() == {}
        assert mesh.figure(r"3 on (\S+)% of it") == 100
        errors.append(1 - mesh.volumes.sum() / shapes.volume(body))
    assert 0 < errors[1] < 0.005
    assert np.log2(errors[0] / errors[1]) == pytest.approx(2, abs=0.3)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("is_outside", [False, True])
def test_a_turned_cube_keeps_its_edges_and_corners(write_case, mesh_case, seed, is_outside):
    body = shapes.block() @ shapes.rotation(seed)
    mesh = mesh_case(
        write_case(body, around(layers=2) | {"inside": [1.4 if is_outside else 0] * 3})
    )
    assert mesh.faults() == {}
    assert mesh.volumes.sum() == pytest.approx(BOX_VOLUME - 1 if is_outside else 1, abs=2e-4)
    assert mesh.area("body") == pytest.approx(6, rel=3e-3)
    misses = np.linalg.norm(body.reshape(-1, 1, 3) - mesh.points_of("body"), axis=2).min(1)
    assert np.median(misses) < 1e-3


def test_dirty_and_crossing_parts_give_their_union(write_case, mesh_case):
    parts = [shapes.block(high=(0.2, 0.5, 0.2)), shapes.block((-0.2, -0.3, -0.2), (0.6, 0.3, 0.6))]
    body = shapes.dirtied(np.concatenate(parts) @ shapes.rotation(3), 3)
    mesh = mesh_case(write_case(body, around()))
    assert mesh.faults() == {}
    assert BOX_VOLUME - mesh.volumes.sum() == pytest.approx(0.49 + 0.384 - 0.096, rel=3e-3)
    assert "repeated or flat triangles are left out" in mesh.output


@pytest.mark.parametrize("seed", range(8))
def test_any_scene_gives_a_valid_mesh(write_case, mesh_case, seed):
    assert mesh_case(write_case(shapes.scene(seed), around(layers=seed % 4))).faults() == {}


def test_a_sheet_becomes_a_thin_wall_with_two_sides(write_case, mesh_case):
    sheet = shapes.rectangle([-0.5, -0.5, 0], [1, 0, 0], [0, 1, 0]) @ shapes.rotation(4)
    mesh = mesh_case(write_case(sheet, around()))
    assert mesh.faults() == {}
    assert mesh.area("body") == pytest.approx(2, rel=0.05)
    assert BOX_VOLUME - mesh.volumes.sum() < 0.003


def test_a_narrow_gap_is_refined_and_a_thin_solid_is_not(write_case, mesh_case):
    settings = around(size=0.125, min_size=0.0156)
    halves = [shapes.block(high=(0.5, 0.5, -0.04)), shapes.block(low=(-0.5, -0.5, 0.04))]
    slit = mesh_case(write_case(np.concatenate(halves), settings))
    assert BOX_VOLUME - slit.volumes.sum() == pytest.approx(0.92, rel=2e-3)
    plate = mesh_case(write_case(shapes.block((-0.5, -0.5, -0.04), (0.5, 0.5, 0.04)), settings))
    assert len(plate.volumes) < len(slit.volumes) / 5


def two_chambers(slot):
    """A wall 0.2 thick stands between them, with a slot along its top."""
    room = shapes.block((-1, 0, 0), (1, 1, 1))
    return np.concatenate([room, shapes.block((-0.1, -0.1, -0.1), (0.1, 1.1, 1 - slot))])


@pytest.mark.parametrize("slot", [0.055, 0.07])
def test_a_slot_is_opened_by_default(write_case, mesh_case, slot):
    mesh = mesh_case(write_case(two_chambers(slot), within(0.2, (-0.5, 0.5, 0.5))))
    assert mesh.volumes.sum() == pytest.approx(1.8 + 0.2 * slot, abs=1e-3)
    assert "warning" not in mesh.output


def test_a_slot_that_min_size_closes_draws_a_warning_each_time(write_case, mesh_case):
    case = write_case(two_chambers(0.04), within(0.1, (-0.5, 0.5, 0.5), min_size=0.1))
    for _ in "made", "cached":
        mesh = mesh_case(case)
        assert mesh.figure(r"closes about (\S+) m") == pytest.approx(0.04, rel=0.75)
        assert mesh.figure(r"widest at \(.*, (\S+)\)") == pytest.approx(0.98, abs=0.03)


@pytest.mark.parametrize("order", [1, -1])
def test_a_small_inlet_on_a_closed_wall_gets_its_whole_area(write_case, mesh_case, order):
    disc = shapes.revolved([(0, 0), (0, 0.15)]) + [-2, 0.37, 0.21]
    solids = [("walls", shapes.block((-2, -1, -1), (2, 1, 1))), ("inlet", disc)]
    mesh = mesh_case(write_case(dict(solids[::order]), within(0.25)))
    assert mesh.area("inlet") == pytest.approx(np.pi * 0.15**2, rel=0.03)
    assert mesh.area("inlet") + mesh.area("walls") == pytest.approx(40)


def test_an_inlet_that_the_fluid_misses_is_refused(write_case, run_case):
    boundaries = {"xmin": {"type": "inlet", "U": [1, 0, 0]}, "body": {"type": "wall"}}
    sections = {"fluid": {"nu": 1}, "boundaries": boundaries, "solver": {"algorithm": "simple"}}
    run = run_case(
        write_case(shapes.block(), around() | {"inside": [0, 0, 0]}, **sections), status=2
    )
    assert "the fluid does not reach the box" in run.stderr
    assert "boundaries.xmin: the fluid does not reach this patch" in run.stderr


def test_curvature_and_regions_refine(write_case, mesh_case):
    settings = around(size=0.25, min_size=0.01)
    settings["refine"] = [{"sphere": {"centre": [1, 0, 0], "radius": 0.3}, "size": 0.03}]
    mesh = mesh_case(write_case(shapes.ellipsoid([0.12] * 3), settings))
    wall_size = np.sqrt(mesh.area("body") / len(mesh.patches["body"]))
    assert 0.6 < wall_size / (0.12 * np.radians(15)) < 1.2
    is_near = np.linalg.norm(mesh.centres - [1, 0, 0], axis=1) < 0.29
    assert mesh.volumes[is_near] == pytest.approx(1 / 32**3)


@pytest.mark.parametrize(
    ("layers", "height"),
    [
        ({"count": 5, "growth": 1.5, "first_height": 0.002}, 0.002),
        # Cf = 0.027 / Re^(1/7) at Re = 1e7 gives a friction speed of 0.3674 m/s.
        ({"y_plus": 300, "speed": 10, "length": 1}, 2 * 300 * 1e-6 / 0.3674),
    ],
)
def test_the_first_layer_has_the_height_that_was_asked(write_case, mesh_case, layers, height):
    mesh = mesh_case(write_case(shapes.ellipsoid(), around(layers=layers), fluid={"nu": 1e-6}))
    assert mesh.faults() == {}
    assert 2 * mesh.depths(mesh.patches["body"]) == pytest.approx(height, rel=0.1)
    assert mesh.figure(r"the first is (\S+) m") == pytest.approx(height, rel=0.03)


def test_solids_become_patches_with_their_own_areas_in_any_format(write_case, mesh_case, tmp_path):
    solids = {name: each @ shapes.rotation(5) for name, each in shapes.pipe(2).items()}
    inside = np.array([1, 0, 0]) @ shapes.rotation(5)
    case = write_case(solids, within(0.1, inside, solids={"wall": {"layers": 2}}))
    mesh = mesh_case(case)
    assert mesh.faults() == {}
    areas = [mesh.area(name) for name in solids]
    for name, place in ("inlet", 0), ("outlet", 2):
        assert mesh.points_of(name) @ inside == pytest.approx(place, abs=1e-6)
    normals = mesh.areas / np.linalg.norm(mesh.areas, axis=1, keepdims=True)
    assert np.mean(abs(normals @ inside) > 0.999) > 0.2  # The cells follow the pipe.
    assert areas == pytest.approx([np.pi / 4, 2 * np.pi, np.pi / 4], rel=0.015)

    in_millimetres = shapes.obj_text({name: 1024 * each for name, each in solids.items()})
    (tmp_path / "body.obj.gz").write_bytes(gzip.compress(in_millimetres.encode()))
    body = "mesh.generate.surfaces.body"
    same = mesh_case(case, f"{body}.file=body.obj.gz", f"{body}.scale=1/1024")
    assert np.array_equal(same.points, mesh.points)
    assert "millimetres" in mesh_case(case, f"{body}.file=body.obj.gz", status=2)


def test_a_body_may_stand_on_a_side_with_layers_and_cross_another(write_case, mesh_case):
    settings = around(layers=2) | {"layers": {"ground": 2}, "inside": [1, 1, 1]}
    settings["box"] = {"min": [-1.5, 0, 0], "max": [1.5, 1.5, 1.5]}
    mesh = mesh_case(write_case(shapes.ellipsoid(), settings, {"ground": ["zmin"]}))
    assert mesh.faults() == {}
    assert 6.75 - mesh.volumes.sum() == pytest.approx(np.pi / 24, rel=0.02)
    assert mesh.area("ground") == pytest.approx(4.5 - np.pi / 8, rel=2e-3)
    assert abs(mesh.points_of("ground")[:, 2]).max() < 1e-12
    assert not mesh.points_of("ymin")[:, 1].any()


@pytest.mark.parametrize("is_flat", [False, True])
def test_a_planar_mesh_follows_an_outline(write_case, mesh_case, is_flat):
    disc = shapes.revolved([(0, 0), (0, 0.5)]) if is_flat else shapes.cylinder() - [0.5, 0, 0]
    settings = around(layers=3, size=0.03) | {"planar": True}
    settings["box"] = {"min": [-1.5, -1.5, 0], "max": [1.5, 1.5, 0.01]}
    mesh = mesh_case(write_case(disc[:, :, [1, 2, 0]], settings))
    assert mesh.faults() == {}
    assert len(mesh.patches["zmin"]) == len(mesh.patches["zmax"]) == len(mesh.volumes)
    assert 9 - mesh.volumes.sum() / 0.01 == pytest.approx(np.pi / 4, rel=3e-3)


def test_a_small_hole_is_closed_and_a_large_one_is_shown(write_case, mesh_case):
    def holed(radius):
        return shapes.revolved([(0, 0), (0, 0.5), (2, 0.5), (2, radius)])

    settings = within(0.1, (0.5, 0, 0), min_size=0.1)
    mesh = mesh_case(write_case(holed(0.04), settings))
    assert mesh.volumes.sum() == pytest.approx(np.pi / 2, rel=0.015)
    message = mesh_case(write_case(holed(0.2), settings), status=2)
    assert "do not enclose the inside point" in message
    assert "the way out is (0.5, 0, 0) > " in message
    x, y, z = map(float, re.search(r"open edge at \((.*)\)", message)[1].split(","))
    assert [x, np.hypot(y, z)] == pytest.approx([2, 0.2], abs=1e-3)


@pytest.mark.parametrize("hole", [0, 0.2])
def test_a_body_that_fills_with_fluid_is_named(write_case, mesh_case, hole):
    body = shapes.revolved([(-0.5, 0), (-0.5, 0.5), (0.5, 0.5), (0.5, hole)])
    mesh = mesh_case(write_case(body, around()))
    assert ("the fluid lies on both sides of 'body'" in mesh.output) == (hole > 0)


def test_edge_size_reaches_the_rim_of_a_sheet(write_case, mesh_case):
    disc = shapes.revolved([(0, 0), (0, 0.5)])
    plain = mesh_case(write_case(disc, around(size=0.25)))
    fine = mesh_case(write_case(disc, around(size=0.25, edge_size=0.25 / 8)))
    assert np.sum(plain.volumes < (0.25 / 6) ** 3) < 100 < np.sum(fine.volumes < (0.25 / 6) ** 3)


def test_a_crack_in_a_sheet_is_warned_of(write_case, mesh_case):
    halves = [[(0, 0), (0, 0.5), (0.985, 0.5)], [(1.015, 0.5), (2, 0.5), (2, 0)]]
    body = np.concatenate([shapes.revolved(half) for half in halves])
    mesh = mesh_case(write_case(body, within(0.1, (0.5, 0, 0), min_size=0.1)))
    assert "of gaps and holes" in mesh.output


def test_it_repeats_on_any_threads_and_is_made_once(write_case, mesh_case, tmp_path, monkeypatch):
    case = write_case(shapes.scene(3), around(layers=2))
    first, again = mesh_case(case, threads=1), mesh_case(case)
    assert "cells made in" in first.output
    assert "taken from" in again.output
    assert first.output.splitlines()[2:] == again.output.splitlines()[2:]
    next((tmp_path / "cache/meshes").glob("*.h5")).write_bytes(b"damaged")
    threaded = mesh_case(case, threads=2)
    assert "cells made in" in threaded.output
    for other in again, threaded:
        assert np.array_equal(first.points, other.points)
        assert np.array_equal(first.corners, other.corners)

    assert "cells made in" in mesh_case(write_case(shapes.scene(5), around(layers=2))).output
    monkeypatch.setenv("SPINDRIFT_CACHE", str(case))
    assert "the mesh is not cached" in mesh_case(case).output


@pytest.mark.skipif(not os.environ.get("SPINDRIFT_MPIRUN"), reason="no MPI")
def test_it_feeds_several_ranks_and_a_restart(write_case, run_case):
    boundaries = {"inlet": {"type": "inlet", "U": [1, 0, 0]}, "outlet": {"type": "outlet"}}
    case = write_case(
        shapes.pipe(2),
        within(0.125, (1, 0, 0), layers=1),
        fluid={"nu": 0.05},
        boundaries=boundaries | {"body": {"type": "wall"}},
        solver={"algorithm": "simple", "converged": {"error": 1e-6}},
    )
    whole = run_case(case, into="whole")
    run_case(case, "--steps 5", ranks=3)
    assert run_case(case, "--restart", ranks=2).difference_from(whole) < 1e-4


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("inside=[9, 0, 0]", "is not within the box"),
        ("box.max=[1e4, 1e4, 1e4]", "there is room for"),
        ("surfaces.body.size=1e-9", "under a millionth"),
        ("surfaces.body.file=case.yaml", "is not a surface"),
        ("surfaces.body.layers={y_plus: 1, speed: 1}", "needs a constant fluid.nu"),
        ("surfaces.body.solids={wing: {size: 0.1}}", "no such patch"),
        ("surfaces.body.size=2", "must not exceed mesh.generate.size"),
        ("layers={ground: 2}", "the box has no such patch"),
        ("refine=[{size: 0.1}]", "exactly one of"),
        ("surfaces={xmin: {file: body.stl}}", "another patch has this name"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(write_case, mesh_case, setting, words):
    case = write_case(shapes.block(), around())
    assert words in mesh_case(case, f"mesh.generate.{setting}", status=2)


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("inside=[0, 0, 0]", "the fluid does not reach 'inlet'"),
        ("refine=[{sphere: {centre: [90, 0, 0], radius: 9}, size: 0.1}]", "lies outside the fluid"),
        ("surfaces.body.layers={count: 9, first_height: 0.03}", "have room for only"),
    ],
)
def test_what_cannot_be_met_draws_a_warning(write_case, mesh_case, setting, words):
    case = write_case(shapes.block(), around(), {"inlet": ["xmin"]})
    assert words in mesh_case(case, f"mesh.generate.{setting}").output
