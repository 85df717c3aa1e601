"""Inlets, outlets, screens and the monitors of a duct, against the theory of a plane channel."""

import numpy as np
import pytest

RHO, MU, LENGTH = 2, 0.2, 4
FRICTION = 12 * MU * LENGTH  # Poiseuille's drop for each m^3/s
CHANNEL = f"""
mesh:
  box: {{min: [0, 0, 0], max: [{LENGTH}, 1, 1], cells: [16, 24, 1]}}
  patches: {{inlet: [xmin], outlet: [xmax], walls: [ymin, ymax], sides: [zmin, zmax]}}
fluid: {{rho: {RHO}, mu: {MU}}}
boundaries:
  inlet: {{type: inlet, flow_rate: 1, profile: developed}}
  outlet: {{type: outlet}}
  walls: {{type: wall}}
  sides: {{type: empty}}
solver: {{algorithm: simple, converged: {{error: 1e-5}}}}
monitors:
  loss: {{type: pressure_drop, from: inlet, to: outlet}}
  end: {{type: patch_average, patches: [outlet]}}
  flow: {{type: flow_rate, patches: [outlet]}}
"""
FRICTIONLESS = "boundaries.walls={type: slip}"
PLUG = "boundaries.inlet={type: inlet, flow_rate: 1}"


@pytest.fixture
def channel(tmp_path):
    (tmp_path / "channel.yaml").write_text(CHANNEL)
    return tmp_path / "channel.yaml"


def last(run, name):
    return run.history(f"monitors/{name}")[-1]


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_developed_inflow_loses_what_poiseuille_says(run_case, channel, ranks):
    run = run_case(
        channel,
        "monitors.half={type: pressure_drop, to: outlet, "
        "from: {point: [2.1, 0, 0], normal: [1, 0, 0]}}",
        "monitors.cut={type: plane, point: [1, 0.5, 0.5], normal: [1, 0.3, 0]}",
        "monitors.spread={type: uniformity, at: inlet}",
        "monitors.drag={type: forces, patches: [walls], by_patch: true}",
        "monitors.share={type: formula, value: half.static/loss.static}",
        ranks=ranks,
    )
    assert last(run, "loss/static") == pytest.approx(FRICTION, rel=0.005)
    assert last(run, "loss/total") == pytest.approx(FRICTION, rel=0.005)
    assert last(run, "drag/Fx_walls") == pytest.approx(FRICTION, rel=0.005)
    assert last(run, "share/value") == pytest.approx(1.9 / 4, rel=0.002)
    assert last(run, "cut/mass_flow") == pytest.approx(RHO, rel=1e-5)
    # A parabola's mean distance from its mean is 2 / sqrt(27) of that.
    assert last(run, "spread/U") == pytest.approx(1 - 27**-0.5, rel=0.003)
    assert "loss.static" in run.stdout


def test_a_steady_run_stops_on_any_monitor(run_case, channel):
    run = run_case(channel, "solver.converged={monitor: {name: loss, steps: 10, within: 1e-4}}")
    assert "static of loss has settled" in run.stdout
    assert last(run, "loss/static") == pytest.approx(FRICTION, rel=0.005)


@pytest.mark.parametrize("resistance", [3, 3e6])
def test_a_resistance_holds_its_pressure(run_case, channel, resistance):
    run = run_case(
        channel, f"boundaries.outlet.p={{type: resistance, resistance: {resistance}, p0: 5}}"
    )
    assert last(run, "end/p") == pytest.approx(5 + resistance, rel=1e-4)
    assert last(run, "loss/static") == pytest.approx(FRICTION, rel=0.005)


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("end", ["inlet", "outlet"])
def test_a_fan_finds_its_duty_point_against_a_screen(run_case, channel, end, ranks):
    run = run_case(
        channel,
        FRICTIONLESS,
        "boundaries.inlet={type: inlet, p: {type: totalPressure, p0: 0}}",
        f'boundaries.{end}.p={{type: fan, rise: "40 - 3*Q^2"}}',
        "sources.screen={type: porous_jump, point: [2, 0, 0], normal: [1, 0, 0], "
        "loss: 4, resistance: 4}",
        ranks=ranks,
    )
    # The rise pays for the dynamic pressure and the screen: 40 - 3 Q^2 = Q^2 + 4 Q^2 + 4 Q.
    assert last(run, "flow/outflow") == pytest.approx(2, rel=1e-3)


def test_a_screen_opposes_the_flow_whichever_way_it_faces(run_case, channel):
    screen = "sources.screen={type: porous_jump, point: [2, 0, 0], normal: [-1, 0, 0], loss: 7}"
    run = run_case(channel, FRICTIONLESS, PLUG, screen)
    assert last(run, "loss/static") == pytest.approx(7 * RHO / 2, rel=1e-3)
    assert np.abs(run.field("U") - [1, 0, 0]).max() < 1e-3


@pytest.mark.parametrize(("algorithm", "ranks"), [("pimple", 1), ("piso", 2)])
def test_a_windkessel_under_a_pulse_has_its_exact_pressure(run_case, channel, algorithm, ranks):
    r, R, C, start, w = 100, 1000, 5e-4, 300, 2 * np.pi
    words = [
        f"solver={{algorithm: {algorithm}, time: {{end: 2, step: 0.01}}}}",
        "boundaries.inlet.flow_rate=1 + 0.8*sin(2*pi*t)",
        f"boundaries.outlet.p={{type: windkessel, proximal: {r}, distal: {R}, "
        f"compliance: {C}, start: {start}}}",
    ]
    run_case(channel, *words, "--steps 70")
    run = run_case(channel, *words, "--restart", ranks=ranks)
    t = run.history("time")
    swing = 0.8 * R / (1 + 1j * w * R * C)
    stored = R + (swing * np.exp(1j * w * t)).imag + (start - R - swing.imag) * np.exp(-t / (R * C))
    exact = r * (1 + 0.8 * np.sin(w * t)) + stored
    error = np.abs(run.history("monitors/end/p") / exact - 1).max()
    print(f"the largest error is {error:.3%}")
    assert error < 0.01


def test_the_oscillatory_shear_index_of_a_slow_pulse(run_case, channel):
    # The stress follows Q = 1 + 2 sin(wt), whose mean size is (2 / pi) (sqrt(3) + pi / 6).
    run = run_case(
        channel,
        "fluid.mu=200",
        "solver={algorithm: pimple, outer_correctors: 3, time: {end: 1.1, step: 0.01}}",
        "boundaries.inlet.flow_rate=1 + 2*sin(2*pi*t)",
        "output={fields: [wallShearStress], means_from: 0.1}",
    )
    size = 2 / np.pi * (3**0.5 + np.pi / 6)
    stress = run.field("boundary/TAWSS").ravel()
    assert np.median(stress[stress > 0]) == pytest.approx(6 * 200 * size, rel=0.01)
    index = run.field("boundary/OSI").ravel()[stress > 0]
    assert np.median(index) == pytest.approx((1 - 1 / size) / 2, rel=0.01)


@pytest.mark.parametrize("model", ["kOmegaSST", "kEpsilon", "SpalartAllmaras"])
def test_a_turbulent_flow_between_two_pressures_needs_no_start(run_case, channel, model):
    run = run_case(
        channel,
        "mesh.box={min: [0, 0, 0], max: [400, 1, 1], cells: [40, 16, 1]}",
        "fluid={rho: 1000, mu: 0.01}",
        f"turbulence={{model: {model}}}",
        "boundaries.inlet={type: inlet, p: {type: totalPressure, p0: 2142}}",
        "solver.converged={error: 1e-3}",
    )
    # Dean (1978): Cf = 0.073 Re^-0.25, so at 1 m/s (1 + 2 Cf L / H) rho U^2 / 2 is 2142 Pa.
    assert last(run, "flow/outflow") == pytest.approx(1, rel=0.06)


@pytest.mark.parametrize("acceleration", ["auto", "none"])
def test_the_inflow_at_a_total_pressure_does_not_swing(run_case, channel, acceleration):
    run = run_case(
        channel,
        "mesh.box={min: [0, 0, 0], max: [5, 0.05, 0.1], cells: [80, 20, 1]}",
        "fluid=water",
        "turbulence={model: kOmegaSST}",
        "boundaries.inlet={type: inlet, p: {type: totalPressure, p0: 5000}}",
        f"solver={{algorithm: simple, iterations: 300, acceleration: {acceleration}}}",
    )
    flows = run.history("monitors/flow/outflow")
    assert flows[-1] == pytest.approx(flows[-2], rel=1e-4)


@pytest.mark.parametrize("model", ["kOmegaSST", "kEpsilon", "SpalartAllmaras"])
@pytest.mark.parametrize("length", [20, 400])
def test_a_turbulent_flow_between_static_pressures_is_developed(run_case, channel, model, length):
    run = run_case(
        channel,
        f"mesh.box={{min: [0, 0, 0], max: [{length}, 1, 1], cells: [40, 16, 1]}}",
        "fluid={rho: 1000, mu: 0.01}",
        f"turbulence={{model: {model}}}",
        f"boundaries.inlet={{type: inlet, p: {1000 * 0.073 * 1e5**-0.25 * length}}}",
        "solver.converged={error: 1e-3}",
    )
    # At 1 m/s the walls take Cf rho U^2 L / H, with Dean's Cf.
    assert last(run, "flow/outflow") == pytest.approx(1, rel=0.04)


@pytest.mark.parametrize("condition", ["{type: fan}", "{type: fun}", "{type: [fan]}"])
def test_a_condition_with_a_short_name_is_never_passed_over(run_case, channel, condition):
    assert "error" in run_case(channel, f"boundaries.outlet.p={condition}", status=2).stderr


@pytest.mark.parametrize(("outside", "message"), [(0, "from 0 to 0.5"), (50, "backwards")])
def test_a_fan_off_its_curve_is_named(run_case, channel, outside, message):
    run = run_case(
        channel,
        "tables={curve: {rows: [[0, 40], [0.5, 30]]}}",
        "boundaries.inlet={type: inlet, p: {type: fan, rise: curve(Q)}}",
        f"boundaries.outlet.p={{type: totalPressure, p0: {outside}}}",
    )
    assert message in run.stderr


def test_a_developed_inflow_develops_no_further(run_case, channel):
    run = run_case(channel, "fluid.mu=0.002", "mesh.box.cells=[16, 12, 1]")
    # Twelve cells lose 1.4% by themselves. At Re 1000 any change of the profile adds to that.
    assert last(run, "loss/static") == pytest.approx(FRICTION / 100, rel=0.035)


def test_forces_by_patch_under_an_absolute_pressure_are_warned_of(run_case, channel):
    words = "boundaries.outlet.p=101325", "monitors.drag={type: forces, patches: [walls]}"
    assert run_case(channel, *words, "--steps 0").stderr == ""
    split = run_case(channel, *words, "monitors.drag.by_patch=true", "--steps 0 --overwrite")
    assert "101325 Pa" in split.stderr
