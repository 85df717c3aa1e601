"""An installation that has been moved, a program built against it, and the Debian package."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["SPINDRIFT_BIN"]).resolve().parent


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    output_of("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def assert_works(prefix, folder):
    for words in "new channel a", "run a --steps 3", "report a/results", "validate graetz":
        output_of(prefix / "bin/spindrift", *words.split(), cwd=folder)
    for file in "man/man1/spindrift.1", "spindrift/case.schema.json", "doc/spindrift/README.md":
        assert (prefix / "share" / file).stat().st_size > 1000


def test_an_installation_works_from_any_folder(prefix, tmp_path):
    assert_works(prefix, tmp_path)
    assert (
        b"usage" in subprocess.run([prefix / "bin/spindrift-solvers"], capture_output=True).stderr
    )


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's dpkg-dev")
def test_the_debian_package_holds_all_that_a_user_needs(tmp_path):
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("*.deb")
    assert "libyaml-cpp" in output_of("dpkg-deb", "--field", package, "Depends")
    output_of("dpkg-deb", "--extract", package, tmp_path / "root")
    assert not (tmp_path / "root/usr/include").exists()
    assert_works(tmp_path / "root/usr", tmp_path)


@pytest.mark.parametrize(
    ("line", "choices"),
    [
        ("spindrift re", "report"),
        ("spindrift run x --re", "--restart"),
        ("spindrift-ico --ov", "--overwrite"),
        ("spindrift new cav", "cavity cavity3d"),
        ("spindrift validate --level f", "full"),
        ("spindrift run ca", ""),
    ],
)
def test_the_shell_completes(prefix, line, choices):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _spindrift "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}" """
    program, *words = line.split()
    completion = prefix / "share/bash-completion/completions" / program
    found = output_of("bash", "-c", script, completion, prefix / "bin" / program, *words)
    assert found.strip() == choices


def test_an_outside_program_adds_its_own_sources(prefix, mpirun, run_case, tmp_path):
    example, build = prefix / "share/spindrift/examples/canopy", tmp_path / "build"
    output_of("cmake", "-G", "Ninja", "-S", example, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", build)
    output_of(*mpirun(2), build / "canopy", "run", example, "--output", tmp_path / "own")

    formulas = [
        "sources.leaves={type: porosity, zone: wood, forchheimer: 0.2*(1 - y/16)}",
        "sources.leaves.linearise=false",
        "sources.vapour={type: source, zone: wood, field: humidity}",
        "sources.vapour.explicit=0.01*speed*(1 - humidity)",
    ]
    same = run_case(example, *formulas)
    assert same.field("humidity").max() > 0.6
    output_of(build / "canopy", "compare", tmp_path / "own", same.folder)

    assert "has no function 'leaf_drag'" in run_case(example, into="plain", status=2).stderr
    for change, cause in [
        ("sources.leaves.parameters.hight=1", "did you mean 'height'"),
        ("sources.leaves.parameters.cd=null", "needs parameters.cd"),
        ("sources.leaves.field=humidity", "is a source of U"),
    ]:
        command = [build / "canopy", "check", example, "--set", change]
        assert cause in subprocess.run(command, capture_output=True, text=True).stderr
