"""Direct simulations against exact solutions, and against themselves at other steps."""

import numpy as np
import pytest

ORDERS = {"ab2": 2, "ab3": 3, "rk3": 3, "rk4": 4}
FLAT = "boundaries={zmin: {type: empty}, zmax: {type: empty}}"


def orders(errors):
    return np.log2(np.abs(errors[:-1]) / np.abs(errors[1:]))


def test_a_drifting_vortex_converges_at_sixth_order(run_case, box):
    errors = []
    for n in 16, 32:
        run = run_case(
            box,
            f"mesh.box={{min: [0, 0, 0], max: [2*pi, 2*pi, 1], cells: [{n}, {n}, 1], "
            "periodic: [x, y]}",
            FLAT,
            "initial.U=['1 + sin(x)*cos(y)', '0.5 - cos(x)*sin(y)', 0]",
            "solver.time.step=0.01",
            "schemes.time=rk4",
            "output.fields=[vorticity, Q]",
            into=str(n),
        )
        x, y, _ = (run.read("mesh.h5", "centres") - [1, 0.5, 0]).T
        decay = np.exp(-0.02)
        exact = [
            (run.field("U")[:, 0], 1 + decay * np.sin(x) * np.cos(y)),
            (run.field("p"), decay**2 * (np.cos(2 * x) + np.cos(2 * y)) / 4),
            (run.field("vorticity")[:, 2], 2 * decay * np.sin(x) * np.sin(y)),
            (run.field("Q"), -(decay**2) * (np.cos(2 * x) + np.cos(2 * y)) / 2),
        ]
        errors.append([np.abs(ours - theirs).max() for ours, theirs in exact])
    print("orders of U, p, vorticity and Q:", orders(np.array(errors)))
    assert orders(np.array(errors)).min() > 5.8


@pytest.mark.parametrize("rule", ORDERS)
def test_each_rule_has_its_order_between_walls(run_case, channel, rule):
    runs = [
        run_case(channel, f"schemes.time={rule}", f"solver.time.step={0.01 / n}", into=str(n))
        for n in (4, 8, 16)
    ]
    for name in "U", "T":
        changes = np.abs(np.diff([run.field(name) for run in runs], axis=0)).reshape(2, -1).max(1)
        print(rule, name, "order", orders(changes))
        assert orders(changes)[0] > ORDERS[rule] - 0.15
    assert runs[0].history("continuity").max() < 1e-14


@pytest.mark.parametrize("rule", ORDERS)
def test_inviscid_energy_drifts_only_by_the_rule(run_case, box, rule):
    drifts = []
    for step in 0.04, 0.02, 0.01:
        time = f"solver.time={{end: 4, step: {step}}}"
        run = run_case(box, "fluid.nu=0", f"schemes.time={rule}", time, into=str(step))
        drifts.append(run.summary["monitors"]["flow"]["energy"] - 0.125)
    print(rule, "drift", drifts, "orders", orders(np.array(drifts)))
    assert orders(np.array(drifts))[-1] > ORDERS[rule] - 0.2


def test_adams_bashforth_keeps_its_order_while_the_step_adapts(run_case, box):
    exact = run_case(box, "schemes.time=rk4", "solver.time.step=0.01", into="exact").field("U")
    errors = []
    for courant in 0.1, 0.05:
        time = f"solver.time={{end: 1, step: {courant / 40}, max_courant: {courant}}}"
        run = run_case(box, "schemes.time=ab3", time, into=str(courant))
        errors.append(np.abs(run.field("U") - exact).max())
    assert orders(np.array(errors))[0] > 2.7


def test_free_slip_walls_give_an_eighth_of_the_periodic_vortex(run_case, box):
    whole = run_case(box, "mesh.box.cells=[20, 20, 20]", into="whole")
    part = run_case(
        box,
        "mesh={box: {min: [0, 0, 0], max: [pi, pi, pi], cells: [10, 10, 10]}, "
        "patches: {sides: [xmin, xmax, ymin, ymax, zmin, zmax]}}",
        "boundaries={sides: {type: slip}}",
    )
    for name in "U", "p":
        corner = whole.field(name).reshape(20, 20, 20, -1)[:10, :10, :10]
        assert np.abs(part.field(name).ravel() - corner.ravel()).max() < 1e-12
    assert part.summary["monitors"]["flow"] == pytest.approx(whole.summary["monitors"]["flow"])


@pytest.mark.parametrize(
    "drive", ["{type: source, explicit: [0.6, 0, 0]}", "{type: mean_velocity, U: [0.5, 0, 0]}"]
)
def test_a_laminar_channel_has_its_exact_profiles(run_case, channel, drive):
    run = run_case(
        channel,
        "mesh.box.cells=[1, 24, 1]",
        "fluid.nu=0.5",
        "scalars.T.diffusivity=0.5",
        "boundaries.ymax={type: wall, U: [0.2, 0, 0], T: 3}",
        f"sources={{drive: {drive}}}",
        "initial={}",
        "monitors={flow: {type: kinetic_energy}}",
        "solver.time={end: 15, step: 0.001, max_courant: 0.5}",
    )
    y = run.read("mesh.h5", "centres")[:, 1]
    # A flow rate is summed over the cells, which is of second order.
    tolerance = 1e-3 if "mean" in drive else 2e-5
    assert np.abs(run.field("U")[:, 0] - 0.6 * (1 - y**2) - 0.1 * (1 + y)).max() < tolerance
    assert np.abs(run.field("T") - 2 - y).max() < 2e-5
    monitors = run.summary["monitors"]
    assert monitors["flow"]["dissipation"] == pytest.approx(0.5 * (0.48 + 0.01), rel=3e-3)
    if "mean" in drive:
        assert monitors["drive"]["pressure_gradient"] == pytest.approx(0.6, rel=2e-3)


def test_a_tollmien_schlichting_wave_grows_at_orszags_rate(run_case, channel):
    run = run_case(
        channel,
        "mesh.box.cells=[12, 64, 1]",
        "mesh.map=[x, 'tanh(1.8*y)/tanh(1.8)', z]",
        "fluid.nu=1e-4",
        "scalars={}",
        "boundaries={ymin: {type: wall}, ymax: {type: wall}}",
        "sources={drive: {type: source, explicit: [2e-4, 0, 0]}}",
        "initial={U: ['1 - y^2 + 4e-6*y*(1 - y^2)*sin(x)', '1e-6*(1 - y^2)^2*cos(x)', 0]}",
        "monitors={}",
        "solver.time={end: 300, step: 0.1}",
        "output={every: 100}",
    )
    early, late = (np.linalg.norm(run.read(state, "U")[:, 1]) for state in run.states[-2:])
    # Orszag (1971), at Re 10000 and a wavenumber of 1.
    assert np.log(late / early) / 100 == pytest.approx(0.00373967, rel=0.02)


def test_momentum_is_conserved_and_a_uniform_scalar_stays_so(run_case, box):
    time = ["schemes.time=rk4", "solver.time={end: 2*pi, step: pi/200}"]
    scalar = ["scalars={T: {diffusivity: 0}}", "initial.T=300"]
    moving = "initial.U=['1 + sin(x)*cos(y)*cos(z)', '-cos(x)*sin(y)*cos(z)', 0]"
    run = run_case(box, *time, *scalar, moving)
    assert run.field("U").mean(0) == pytest.approx([1, 0, 0], abs=1e-13)
    assert np.abs(run.field("T") - 300).max() < 1e-10


def test_the_driving_gradient_balances_the_walls_friction(run_case, channel):
    run = run_case(
        channel,
        "mesh.box.cells=[12, 96, 10]",
        "fluid.nu=1/3000",
        "scalars={}",
        "sources={drive: {type: mean_velocity, U: [1, 0, 0]}}",
        "boundaries={ymin: {type: wall}, ymax: {type: wall}}",
        "initial={U: ['(1 - y^8)*(1.125 + 0.2*cos(2*z + x))', '0.2*(1 - y^2)*sin(2*z + x)', 0]}",
        "monitors={across: {type: profiles, from: 5}}",
        "solver.time={end: 20, step: 0.02}",
    )
    y, u = run.field("statistics/across/y"), run.field("statistics/across/Ux")
    slopes = [np.polyfit([0, *(1 + y[:4])], [0, *side[:4]], 4)[-2] for side in (u, u[::-1])]
    gradient = run.history("monitors/drive/pressure_gradient")[run.history("time") > 5].mean()
    assert gradient == pytest.approx(np.mean(slopes) / 3000, rel=0.005)


def test_spectral_viscosity_drains_the_short_waves_and_the_monitor_sees_it(run_case, box):
    coarse = ["fluid.nu=1/1600", "solver.time.end=8", "monitors.waves={type: spectrum}"]
    plain = run_case(box, *coarse, into="plain")
    damped = run_case(box, *coarse, "schemes.spectral_viscosity=60")
    spectra = [run.field("statistics/waves/E") for run in (plain, damped)]
    assert spectra[1][8:].sum() < 0.05 * spectra[0][8:].sum()
    energy = damped.history("monitors/flow/energy")
    lost = np.trapz(damped.history("monitors/flow/dissipation"), damped.history("time"))
    assert energy[0] - energy[-1] == pytest.approx(lost, rel=1e-3)


def test_each_axis_adds_its_spectral_viscosity_at_its_shortest_wave(run_case, box):
    waves = {"A": "sin(8*x)", "B": "sin(8*y)"}
    run = run_case(
        box,
        "fluid.nu=1e-3",
        "schemes.spectral_viscosity=[3, 7, 0]",
        "scalars={A: {diffusivity: 1e-3}, B: {diffusivity: 1e-3}}",
        f"initial={waves}",
    )
    for name, multiple in ("A", 3), ("B", 7):
        assert run.field(name).max() == pytest.approx(np.exp(-(1 + multiple) * 0.064), rel=1e-5)


def test_fft_and_gemm_agree(run_case, channel, difference):
    runs = [run_case(channel, f"solver.poisson={way}", into=way) for way in ("auto", "gemm")]
    if "FFT" not in runs[0].stdout:
        pytest.skip("this build has no FFT library")
    print("FFT against GEMM:", difference(*runs))
    assert 0 < difference(*runs) < 1e-10


@pytest.mark.parametrize("rule", ["rk3", "ab3"])
def test_a_restart_changes_nothing(run_case, channel, difference, rule):
    setting = [f"schemes.time={rule}", "solver.time.step=0.005"]
    unbroken = run_case(channel, *setting, into="unbroken")
    for words in "--steps 1", "--restart --steps 7", "--restart":
        broken = run_case(channel, *setting, words)
    assert np.array_equal(broken.field("U"), unbroken.field("U"))
    assert difference(broken, unbroken) < 1e-13


def test_a_run_starts_from_a_coarser_one(run_case, channel):
    coarse = run_case(channel, into="coarse")
    start = f"initial={{from: '{coarse.folder}'}}"
    fine = run_case(channel, "mesh.refine=1.5", start, "solver.time.step=0.002", "--steps 1")
    ours, theirs = fine.summary["monitors"], coarse.summary["monitors"]
    assert ours["flow"]["energy"] == pytest.approx(theirs["flow"]["energy"], rel=0.01)
    assert fine.field("T").mean() == pytest.approx(coarse.field("T").mean(), rel=0.01)
