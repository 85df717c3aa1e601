"""The programs as a user meets them: arguments in; files, messages and an exit status out."""

import json
import os
import resource
import subprocess
from pathlib import Path

import h5py
import pytest

BIN = Path(os.environ["SPINDRIFT_BIN"]).resolve()
CASES = Path(__file__).parents[2] / "cases"
TEMPLATES = sorted(file.parent.name for file in CASES.glob("*/case.yaml"))

CAVITY = """\
mesh:
  box: {min: [-1, 0, 0], max: [0, 1, 0.1], cells: [8, 8, 1]}
  patches: {lid: [ymax], walls: [xmin, xmax, ymin], sides: [zmin, zmax]}
fluid: {nu: 0.1}
boundaries:
  lid: {type: wall, U: [1, 0, 0]}
  walls: {type: wall}
  sides: {type: empty}
solver:
  time: {end: 0.5, step: 0.05}
"""
CASE = "my case"


@pytest.fixture(autouse=True)
def case(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(CASE).mkdir()
    Path(CASE, "case.yaml").write_text(CAVITY)
    return Path(CASE)


def spindrift(*arguments, status=0, program="spindrift", **options):
    done = subprocess.run(
        [BIN / program, *arguments], capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def refusal(*arguments, **options):
    done = spindrift(*arguments, status=2, **options)
    assert done.stdout == ""
    return done.stderr


def summary(results):
    return json.loads(Path(results, "summary.json").read_text())


def last_velocity(results):
    with h5py.File(max(Path(results, "fields").glob("*.h5"), key=lambda f: int(f.stem))) as state:
        return state["U"][:]


def snapshot():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


@pytest.mark.parametrize("program", ["spindrift", "spindrift-ico"])
def test_version_and_help_go_to_stdout(program):
    version = spindrift("--version", program=program).stdout
    assert version.startswith("Spindrift ")
    assert "Kokkos" in version
    assert f"Usage: {program} " in spindrift("--help", program=program).stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "Usage"),
        (["rnu", CASE], "did you mean 'run'?"),
        (["import", CASE], "--output is required"),
        (["run"], "CASE is required"),
        (["run", "absent"], "No such file"),
        (["run", CASE, "other"], "other"),
        (["run", CASE, "--step", "1"], "--step"),
        (["run", CASE, "--steps", "-1"], "whole number"),
        (["run", CASE, "--steps", "1.5"], "whole number"),
        (["run", CASE, "--output", ""], "is empty"),
        (["run", CASE, "--restart", "--overwrite"], "excludes"),
        (["run", CASE, "--overwrite=false"], "overwrite"),
        (["run", CASE, "--set", "fluid.nu"], "KEY=VALUE"),
        (["run", CASE, "--profile", "absent/profile.json"], "folder that exists"),
        (["mesh", CASE], "--output is required"),
        (["new", "cavty", "fresh"], "did you mean 'cavity'?"),
        (["sample", CASE, "--field", "U", "--line", "0,0,0"], "--line"),
        (["sample", CASE, "--field", "U", "--patch", "lid", "--count", "3"], "requires --line"),
        (["plot", CASE, "--time", "nan"], "finite number"),
    ],
)
def test_bad_usage_exits_with_2_and_writes_nothing(arguments, words):
    before = snapshot()
    assert words in refusal(*arguments)
    assert snapshot() == before


def test_check_describes_the_case_and_writes_nothing():
    before = snapshot()
    report = spindrift("check", "--set", "mesh.box.cells=[4, 2, 1]", CASE).stdout
    assert "8 cells, 38 faces, 30 points, 2D" in report
    assert "(-1, 0, 0) to (0, 1, 0.1)" in report
    assert "MB" in report
    assert snapshot() == before


@pytest.mark.parametrize("command", ["check", "run"])
def test_every_problem_is_listed_with_its_place(case, command):
    (case / "case.yaml").write_text(CAVITY.replace("  walls: {type: wall}", "") + "  end: 1\n")
    errors = refusal(command, CASE, "--set", "fluid.nu=-1")
    assert "my case/case.yaml:5:1: error: boundaries: no condition for the patch 'walls'" in errors
    assert "my case/case.yaml:11:3: error: solver: unknown key 'end'" in errors
    assert "--set 'fluid.nu=-1': error: fluid.nu: must be greater than 0" in errors
    assert not (case / "results").exists()


@pytest.mark.parametrize("command", ["check", "run"])
def test_warnings_go_to_stderr(command):
    changes = ["--set", "boundaries.lid={type: outlet}", "--set", "solver.pressure_reference={}"]
    assert "warning: solver.pressure_reference" in spindrift(command, CASE, *changes).stderr


@pytest.mark.parametrize("template", TEMPLATES)
def test_new_writes_a_template_that_passes_check(template):
    spindrift("new", template, "a/b")
    assert Path("a/b/case.yaml").read_bytes() == (CASES / template / "case.yaml").read_bytes()
    spindrift("check", "a/b")


def test_new_never_replaces_a_case(case):
    assert "exists" in refusal("new", "cavity", CASE)
    assert "not a folder" in refusal("new", "cavity", case / "case.yaml")
    assert (case / "case.yaml").read_text() == CAVITY


@pytest.mark.parametrize("name", ["made/mesh.h5", "made/constant/polyMesh"])
def test_a_written_mesh_gives_the_same_flow(case, name):
    spindrift("mesh", CASE, "--output", case / name)
    spindrift("run", CASE, "--output", "generated")
    spindrift("run", CASE, "--output", "read", "--set", f"mesh={{file: {name}}}")
    assert last_velocity("read") == pytest.approx(last_velocity("generated"), abs=1e-5)


def test_mesh_needs_only_its_section_and_types_patches_by_the_boundaries(case):
    Path("mesh.yaml").write_text(CAVITY[: CAVITY.index("fluid")])
    spindrift("mesh", "mesh.yaml", "--output", "plain")
    spindrift("mesh", CASE, "--output", "typed")
    assert "empty;" not in Path("plain/boundary").read_text()
    assert "empty;" in Path("typed/boundary").read_text()


@pytest.mark.parametrize("name", ["mesh.h5", "polyMesh"])
def test_mesh_overwrites_only_when_told_and_never_its_input(case, name):
    spindrift("mesh", CASE, "--output", case / name)
    Path("link").symlink_to(case)
    before = snapshot()
    assert "--overwrite" in refusal("mesh", CASE, "--output", case / name)
    for output in [case / name, f"link/{name}", case, case / "case.yaml"]:
        own = ["--set", f"mesh={{file: {name}}}", "--output", output, "--overwrite"]
        assert "change the input" in refusal("mesh", CASE, *own)
    assert snapshot() == before
    spindrift("mesh", CASE, "--output", case / name, "--overwrite", "--set", "mesh.scale=2")
    assert snapshot() != before


def test_run_stops_restarts_and_overwrites_only_when_told(case):
    spindrift("run", case / "case.yaml", "--steps", "3")
    assert summary(case / "results")["steps"] == 3
    assert "--overwrite" in refusal("run", CASE)
    assert summary(case / "results")["time"] == pytest.approx(0.15)
    spindrift("run", CASE, "--restart")
    assert summary(case / "results")["time"] == pytest.approx(0.5)
    spindrift("run", CASE, "--overwrite", "--steps", "1")
    assert summary(case / "results")["time"] == pytest.approx(0.05)


def test_the_recorded_case_repeats_the_run_also_with_spindrift_ico():
    spindrift("run", CASE, "--output", "first", "--set", "fluid.nu=1/30")
    spindrift("first/case.yaml", "--output", "second", program="spindrift-ico")
    assert last_velocity("first").any()
    assert (last_velocity("first") == last_velocity("second")).all()


def test_run_never_writes_over_its_inputs(case):
    spindrift("mesh", CASE, "--output", "meshes/mesh.h5")
    before = snapshot()
    for arguments in [
        ["--output", CASE],
        ["--output", "meshes", "--set", "mesh={file: ../meshes/mesh.h5}"],
        ["--profile", case / "case.yaml"],
    ]:
        assert "change the input" in refusal("run", CASE, "--overwrite", *arguments)
    assert snapshot() == before


@pytest.mark.parametrize("variable", ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"])
def test_run_refuses_a_launcher_whose_ranks_it_cannot_join(variable):
    settings = {variable: "2", "ASAN_OPTIONS": "detect_leaks=0"}
    assert "one of several ranks" in refusal("run", CASE, env=os.environ | settings)
    spindrift("run", CASE, "--steps", "1", env={**os.environ, variable: "1"})


def test_a_diverging_run_exits_with_3(case):
    blast = ["--set", "boundaries.lid.U=[1e150, 0, 0]", "--set", "fluid.nu=1e-6"]
    assert "step" in spindrift("run", CASE, *blast, status=3).stderr
    assert summary(case / "results")["status"] == "diverged"


def test_sample_and_plot_get_their_options(case):
    spindrift("run", CASE, "--output", "out")
    line = ["--line", "-1,0.5,0.05", "-.5,0.5,0.05", "--count", "3"]
    rows = spindrift("sample", "--field", "U", *line, "out", "--time", "0").stdout.splitlines()
    assert [[float(value) for value in row.split(",")] for row in rows[1:]] == [
        [x, 0.5, 0.05, 0, 0, 0] for x in (-1, -0.75, -0.5)
    ]
    spindrift("sample", "out", "--field", "U", "--patch", "lid", "--output", "lid.csv")
    assert len(Path("lid.csv").read_text().splitlines()) == 1 + 8
    spindrift("plot", "out", "--field", "p", "--time", "0.5", "--output", "p.png")
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_running_out_of_memory_exits_with_1():
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (100 << 20, 100 << 20))

    probe = subprocess.run(
        [BIN / "spindrift", "--help"], capture_output=True, check=False, preexec_fn=limit
    )
    if probe.returncode != 0:
        pytest.skip("this build cannot start in 100 MB, as under a sanitizer")
    big = ["--set", "mesh.box.cells=[1500, 1500, 1]"]
    assert "out of memory" in spindrift("check", CASE, *big, status=1, preexec_fn=limit).stderr
