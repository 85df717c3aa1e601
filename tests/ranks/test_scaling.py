"""scripts/scaling: its report, its energy counters and its model."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"
sys.path.insert(0, str(SCRIPTS))

from benchmarking import energy, projection  # noqa: E402


def test_the_report_has_both_series_and_a_labelled_projection(solver, tmp_path):
    mpirun = os.environ["SPINDRIFT_MPIRUN"]
    launcher = f"{mpirun} --oversubscribe -x ASAN_OPTIONS=detect_leaks=0 -np {{ranks}}"
    options = ["--ranks", "1", "2", "--edge", "16", "--steps", "3", "--launcher", launcher]
    subprocess.run(
        [SCRIPTS / "scaling", *options, "--program", solver, "--output", tmp_path], check=True
    )
    strong, weak, _, _, *projected = json.loads((tmp_path / "report.json").read_text())
    assert [row["Million cells"] for row in strong["table"]] == [16**3 / 1e6] * 2
    assert [row["Million cells"] for row in weak["table"]] == [16**3 / 1e6, 20**3 / 1e6]
    assert [row["Halo, ms"] > 0 for row in weak["table"]] == [False, True]
    for section in projected:
        assert "projection, not measured" in section["title"]
        assert (section["table"][0]["GPUs"], section["table"][-1]["GPUs"]) == (8, 1024)
    assert {file.name for file in tmp_path.glob("*.png")} == {"scaling.png", "projection.png"}


def test_energy_counts_packages_and_memory_once_and_across_a_wrap(tmp_path):
    def read(microjoules):
        for zone, name in [("0", "package-0"), ("0:0", "core"), ("0:1", "dram")]:
            folder = tmp_path / f"intel-rapl:{zone}"
            folder.mkdir(exist_ok=True)
            (folder / "name").write_text(f"{name}\n")
            (folder / "energy_uj").write_text(f"{microjoules}\n")
            (folder / "max_energy_range_uj").write_text("10000000\n")
        line = energy.MARK + json.dumps(dict(energy.rapl(tmp_path)))
        return energy.parse([line, "a launcher's remark", line])

    assert energy.joules_between(read(9_000_000), read(2_000_000)) == pytest.approx(2 * 3)
    assert energy.joules_between({}, {}) is None


def test_the_model_adds_up_as_the_docs_say():
    measured = projection.Measured(1e6, 8e6, 1e9, 100, 10, 1e6, 20)
    assumed = projection.Assumptions(1000, 5, 20, 10, 10, 2)
    assert projection.step_seconds(measured, assumed, 8, 1e6) == pytest.approx(
        {"compute": 1e-3 + 500e-6, "halo": 200e-6 + 600e-6, "reduction": 20 * 16e-6}
    )
