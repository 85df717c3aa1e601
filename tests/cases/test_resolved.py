"""Short versions of the vortex and the channel, by both solvers, against the published data."""

import runpy
from pathlib import Path

import pytest

CASES = Path(__file__).parents[2] / "cases"
VORTEX = runpy.run_path(str(CASES / "vortex_dns/check.py"))
CHANNEL = runpy.run_path(str(CASES / "channel_dns/check.py"))
SPECTRAL = VORTEX["read_reference"](CASES / "vortex_dns/spectral.csv")


def run_eighth(run_case, case, edge, *settings):
    """The vortex is its own mirror image in the sides of this cube."""
    run = run_case(
        case,
        f"mesh={{box: {{min: [0, 0, 0], max: [pi, pi, pi], cells: {[edge // 2] * 3}}}, "
        "patches: {sides: [xmin, xmax, ymin, ymax, zmin, zmax]}}",
        "boundaries={sides: {type: slip}}",
        "monitors={flow: {type: kinetic_energy}}",
        "output={}",
        *settings,
        into=str(edge),
    )
    return VORTEX["read_run"](run.folder)


def test_the_direct_vortex_follows_the_spectral_one_until_it_breaks_down(run_case):
    run = run_eighth(run_case, "vortex_dns", 96, "solver.time.end=6")
    assert run.is_direct
    assert run.error(SPECTRAL, 4) < 2e-4
    assert run.error(SPECTRAL, 6) < VORTEX["EARLY_BAR"]
    assert run.error(SPECTRAL) > VORTEX["WHOLE_BAR"], "an unfinished run must not pass"


def test_the_finite_volume_vortex_tends_to_the_spectral_one(run_case):
    runs = [run_eighth(run_case, "vortex_les", edge) for edge in (32, 64)]
    coarse, fine = (run.error(SPECTRAL) for run in runs)
    assert fine < 0.7 * coarse
    assert runs[1].peak_error() == pytest.approx(0, abs=0.25)
    VORTEX["draw"](runs, SPECTRAL)


# The means are short and the flow is chaotic. Laminar flow would have half the Re_tau.
@pytest.mark.parametrize(
    ("case", "settings", "tolerance"),
    [("channel_dns", ["schemes.spectral_viscosity=[20, 0, 8]"], 0.06), ("channel_les", [], 0.15)],
)
def test_a_coarse_channel_stays_near_the_published_profiles(run_case, case, settings, tolerance):
    run = run_case(
        case,
        "mesh.box.cells=[28, 36, 32]",
        "solver.time.end=100",
        "monitors.profiles.from=50",
        "output={}",
        *settings,
    )
    found = CHANNEL["deviations"](CHANNEL["read_run"](run.folder), CHANNEL["read_reference"]())
    assert abs(found["Re_tau"]) < tolerance
    assert abs(found["mean profile"]) < 1.7 * tolerance
    assert abs(found["peak u'"]) < 2.2 * tolerance
