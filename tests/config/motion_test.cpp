#include <algorithm>
#include <cmath>

#include "case_folder.hpp"

namespace spindrift::test {
namespace {

// Two unit squares side by side, with 2 and 3 faces where they touch.
const std::string twoBlocks = R"yaml(mesh:
  vertices: [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1],
             [1, 0, 0], [2, 0, 0], [2, 1, 0], [1, 1, 0], [1, 0, 1], [2, 0, 1], [2, 1, 1], [1, 1, 1]]
  blocks:
    - {vertices: [0, 1, 2, 3, 4, 5, 6, 7], cells: [2, 2, 1], zone: left}
    - {vertices: [8, 9, 10, 11, 12, 13, 14, 15], cells: [2, 3, 1], zone: right}
  patches:
    west: [[0, 3, 7, 4]]
    a: [[1, 2, 6, 5]]
    b: [[8, 11, 15, 12]]
    east: [[9, 10, 14, 13]]
    low: [[0, 1, 5, 4], [8, 9, 13, 12]]
    high: [[3, 2, 6, 7], [11, 10, 14, 15]]
  default_patch: {name: sides, type: empty}
fluid: {nu: 0.1}
boundaries:
  west: {type: inlet, U: [1, 0, 0]}
  east: {type: outlet}
  a: {type: interface, partner: b}
  low: {type: wall}
  high: {type: wall}
solver: {algorithm: pimple, time: {end: 1, step: 0.1}}
)yaml";

const std::string periodicSides = "boundaries.low={type: periodic, partner: high}";
const std::string spin = "motion.m={axis: [0, 0, 2], rpm: 30, origin: [0.5, 0.5, 0]}";
const std::string steady = "solver={algorithm: simple}";
const std::string floating =
    "motion.m={patches: [lid], body: {mass: 2, centre_of_mass: [0.5, 1, 0], fluid_density: 3}}";

std::size_t indexOf(const Case& loaded, const std::string& patch) {
  return static_cast<std::size_t>(&loaded.mesh.patchNamed(patch) - loaded.mesh.patches.data());
}

const Condition& velocityOn(const Case& loaded, const std::string& patch) {
  return loaded.conditions.U[indexOf(loaded, patch)];
}

TEST_CASE_METHOD(CaseFolder, "an interface joins two regions, and has no conditions of its own") {
  const Case loaded = load(twoBlocks, {"turbulence.model=kOmegaSST"});
  REQUIRE(loaded.joints.interfaces.size() == 1);
  CHECK(loaded.joints.interfaces[0].patch == indexOf(loaded, "a"));
  CHECK(loaded.joints.interfaces[0].partner == indexOf(loaded, "b"));
  for (const std::string side : {"a", "b"}) {
    CHECK(loaded.mesh.patchNamed(side).type == "cyclicAMI");
    CHECK(velocityOn(loaded, side).type == ConditionType::FixedGradient);
    CHECK(loaded.conditions.walls[indexOf(loaded, side)].viscosity == WallViscosity::Calculated);
  }
  CHECK(loaded.flow.linearP.preconditioning() == Preconditioning::Amg);
  CHECK(load(loaded.yaml).yaml == loaded.yaml);
}

TEST_CASE_METHOD(CaseFolder, "each side of a partial interface is a wall with its own conditions") {
  const Case loaded = load(twoBlocks, {"turbulence.model=kOmegaSST", "boundaries.a.uncovered=wall",
                                       "boundaries.a.U=[0, 1, 0]"});
  for (const std::string side : {"a", "b"}) {
    CHECK(loaded.mesh.patchNamed(side).type == "cyclicACMI");
    CHECK(velocityOn(loaded, side).value.size() == (side == "a" ? 3 : 0));
    CHECK(velocityOn(loaded, side).type == ConditionType::WallVelocity);
    CHECK(loaded.conditions.walls[indexOf(loaded, side)].setsDissipation);
  }
  CHECK(load(loaded.yaml).yaml == loaded.yaml);
}

TEST_CASE_METHOD(CaseFolder, "either side may say how an interface is periodic") {
  const Case loaded =
      load(twoBlocks, {periodicSides, "boundaries.high=null", "boundaries.west=null",
                       "boundaries.east={type: interface, partner: west, translation: [-2, 0, 0]}",
                       "boundaries.a.repeats=low"});
  const std::vector<Interface>& interfaces = loaded.joints.interfaces;
  REQUIRE(interfaces.size() == 2);
  CHECK(interfaces[0].patch == indexOf(loaded, "west"));
  CHECK(norm(interfaces[0].carries({0, 1, 0}) - Vec3{2, 1, 0}) == 0);
  CHECK(norm(interfaces[1].repeat.value_or(PeriodicMotion{}).translation - Vec3{0, 1, 0}) < 1e-14);
}

TEST_CASE_METHOD(CaseFolder, "an interface that turns needs a solver for all of U at once") {
  const Overrides corner = {"mesh.patches={lid: [ymax], walls: [xmin], sides: [zmin, zmax]}",
                            "boundaries.lid.U=noSlip",
                            "boundaries.ymin={type: interface, partner: xmax, rotation: {axis: "
                            "[0, 0, 1], origin: [1, 0, 0], degrees: -90}}"};
  const Case loaded = load(cavity, corner);
  const Interface& interface = loaded.joints.interfaces.at(0);
  const bool startsBelow = interface.patch == indexOf(loaded, "ymin");
  const PeriodicMotion up = startsBelow ? interface.carries : interface.carries.inverse();
  CHECK(norm(up({0, 0, 0}) - Vec3{1, 1, 0}) < 1e-14);
  Overrides byComponent = corner;
  byComponent.emplace_back("linear.U.preconditioner=gauss_seidel");
  checkRefused(cavity, byComponent, "mixes the components");
}

TEST_CASE_METHOD(CaseFolder, "a bad interface is refused once") {
  const Mistakes mistakes = {
      {{"boundaries.a.partner=low", "boundaries.b={type: wall}"}, "'low' is no interface"},
      {{"boundaries.a.U=noSlip"}, "add uncovered: wall"},
      {{"boundaries.a.uncovered=slip"}, "choices: wall"},
      {{"boundaries.low.translation=[0, 1, 0]"}, "only to an interface"},
      {{"boundaries.a.repeats=low"}, "is no periodic patch"},
      {{"boundaries.a.rotation={axis: [0, 0, 1], degrees: 0}"}, "not be 0"},
      {{"boundaries.a.translation=[0, 1, 0]",
        "boundaries.b={type: interface, translation: [0, 1, 0]}"},
       "does not undo"},
      {{"boundaries.a.translation=[0, 0.5, 0]"}, "'a'"},
      {{"boundaries.east={type: wall}"}, "no way out"},
      {{"linear.p.preconditioner=direct"}, "direct cannot go"},
  };
  for (const auto& [overrides, words] : mistakes) checkRefused(twoBlocks, overrides, words);
}

TEST_CASE_METHOD(CaseFolder, "a zone slides along its interface") {
  const Case loaded =
      load(twoBlocks, {periodicSides, "boundaries.high=null", "boundaries.a.repeats=low",
                       "motion.m={zone: right, displacement: [0, 2*t, 0]}"});
  const MotionSettings& motion = loaded.flow.motions.at(0);
  CHECK(motion.part == MotionSettings::Part::Zone);
  CHECK(motion.cells == std::vector<Index>{4, 5, 6, 7, 8, 9});
  CHECK(motion.law.value_or(RigidLaw{}).displacement.at(1)({}, 3) == 6);
  for (const std::string patch : {"a", "b", "west", "east"})
    CHECK(velocityOn(loaded, patch).carried == Carried::No);
}

TEST_CASE_METHOD(CaseFolder, "a wall moves with the mesh unless it is told otherwise") {
  const auto carried = [&](const std::string& assignment) {
    const Case loaded = load(cavity, {spin, assignment});
    CHECK(velocityOn(loaded, "lid").carried == Carried::Across);
    const Carried result = velocityOn(loaded, "walls").carried;
    CHECK(velocityOn(load(loaded.yaml), "walls").carried == result);
    return result;
  };
  CHECK(carried("boundaries.walls.type=wall") == Carried::Wholly);
  CHECK(carried("boundaries.walls.U=movingWallVelocity") == Carried::Wholly);
  CHECK(carried("motion.m.stationary=[walls]") == Carried::Across);
  CHECK(carried("boundaries.walls.U=[0, 0, 0]") == Carried::Across);
  CHECK(carried("boundaries.walls.type=symmetry") == Carried::Across);
  CHECK(load(cavity, {spin}).warnings.empty());
  checkRefused(cavity, {spin, "boundaries.walls.U=noSlip"}, "would not drag");
}

TEST_CASE_METHOD(CaseFolder, "a rotor is frozen in a steady run, and sets defaults in both") {
  Overrides rotor = {spin, "boundaries.lid.U=null", "turbulence.model=kEpsilon",
                     "monitors.m={type: torque, patches: [walls]}"};
  const Case turning = load(cavity, rotor);
  rotor.push_back(steady);
  const Case frozen = load(cavity, rotor);
  CHECK(turning.flow.sources.empty());
  CHECK(turning.flow.motions.at(0).law.value_or(RigidLaw{}).omega == Approx(M_PI));
  CHECK(turning.flow.schemes.time == TimeScheme::Backward);
  // The fastest wall face is at (3/8, 1/2) from the axis.
  CHECK(turning.flow.turbulence.fields[0].initial({}, 0) ==
        Approx(1.5 * std::pow(0.05 * M_PI * 5 / 8, 2)));

  CHECK(frozen.flow.motions.empty());
  CHECK(frozen.flow.sources.at(0).name == "m");
  CHECK(frozen.flow.sources[0].cells.size() == 16);
  const RotatingFrame& frame = *frozen.flow.sources[0].kind.as<RotatingFrame>();
  CHECK(frame.angularVelocity()[2] == Approx(M_PI));
  CHECK(frame.turningPatches[indexOf(frozen, "walls")]);
  CHECK(std::any_of(frozen.notes.begin(), frozen.notes.end(), [](const std::string& note) {
    return note.find("frozen rotor") != std::string::npos;
  }));
  for (const Case* each : {&turning, &frozen}) {
    CHECK(each->monitors.at(0).kind.as<Torque>()->omega.value_or(0) == Approx(M_PI));
    CHECK(each->monitors[0].kind.as<Torque>()->origin[0] == 0.5);
    CHECK(load(each->yaml).yaml == each->yaml);
  }
}

TEST_CASE_METHOD(CaseFolder, "a piston needs a way out, and its liner slides") {
  Overrides piston = {"motion.m={patches: [lid], displacement: [0, -0.01*t, 0], sliding: [walls]}",
                      "mesh.patches.walls=[xmin, xmax]", "boundaries.lid.U=null",
                      "boundaries.ymin={type: wall}"};
  checkRefused(cavity, piston, "a net 0.001 m^3/s flows in");
  piston.back() = "boundaries.ymin={type: outlet, U: [0, -0.01, 0]}";
  const Case loaded = load(cavity, piston);
  const MotionSettings& motion = loaded.flow.motions.at(0);
  for (const Patch& patch : loaded.mesh.patches) {
    const std::size_t i = indexOf(loaded, patch.name);
    CHECK(motion.patches[i] == (patch.name == "lid"));
    CHECK(motion.fading.sliding[i] == (patch.name == "walls" || patch.name == "sides"));
  }
  CHECK(velocityOn(loaded, "lid").carried == Carried::Wholly);
  CHECK(velocityOn(loaded, "walls").carried == Carried::Across);
}

TEST_CASE_METHOD(CaseFolder, "a body has the freedom that the mesh leaves it") {
  const auto bodyOf = [&](const std::string& assignment) {
    const Case loaded = load(cavity, {floating, assignment});
    CHECK(loaded.monitorUnits.at("m").at("velocity_y") == "m/s");
    CHECK(load(loaded.yaml).yaml == loaded.yaml);
    return loaded.flow.motions.at(0).body.value_or(BodySettings{});
  };
  const BodySettings plain = bodyOf("monitors.lift={type: formula, value: 2*m.displacement_y}");
  CHECK(plain.directions.size() == 2);
  CHECK(plain.axes.empty());
  CHECK(plain.fluidDensity == 3);
  CHECK(plain.centreOfRotation[0] == 0.5);
  CHECK(bodyOf("motion.m.body.inertia=[1, 1, 1]").axes.at(0)[2] == 1);
  const BodySettings guided = bodyOf("motion.m.body.moves_along=[[3, 4, 0], [1, 0, 0]]");
  CHECK(norm(guided.directions.at(1) - Vec3{0.8, -0.6, 0}) < 1e-14);
}

TEST_CASE_METHOD(CaseFolder, "a wedge moves only along its axis") {
  const std::string wedge =
      replaced(replaced(cavity, "    sides: [zmin, zmax]", "  map: [x, y + 1, (y + 1)*(z - 0.05)]"),
               "  sides: {type: empty}", "  zmin: {type: wedge}\n  zmax: {type: wedge}");
  CHECK(
      load(wedge, {floating}).flow.motions.at(0).body.value_or(BodySettings{}).directions.size() ==
      1);
  CHECK(problems(wedge, {"motion.m={deformation: [t, t*y, t*z]}"}).empty());
  checkRefused(wedge, {"motion.m={displacement: [t, t, 0]}"}, "only along its axis");
  checkRefused(wedge, {"motion.m={deformation: [0, t, 0]}"}, "out of the planes");
  checkRefused(wedge, {"motion.m={axis: [1, 0, 0], omega: 1}"}, "cannot turn");
}

TEST_CASE_METHOD(CaseFolder, "a bad motion is refused once") {
  const Mistakes mistakes = {
      {{"motion.m={}"}, "nothing says how it moves"},
      {{"motion.m={omega: 1}"}, "'axis' is missing"},
      {{spin, "motion.m.omega=1"}, "only one of"},
      {{"motion.m={axis: [0, 0, 1], omega: t}"}, "give the angle"},
      {{"motion.m={axis: [0, 0, 1], angle: x*t}"}, "reads x, y or z"},
      {{"motion.m={displacement: [0, 0, t]}"}, "along an empty direction"},
      {{"motion.m={displacement: [1/t, 0, 0]}"}, "not finite at t = 0"},
      {{"motion.m={deformation: [0, 0, x*t]}"}, "along an empty direction"},
      {{"motion.m={angles: [t, 0, 0]}"}, "only about its empty direction"},
      {{spin, "motion.m.axis=[1, 0, 0]"}, "only about its empty direction"},
      {{spin, "motion.m.zone=fan"}, "no cell zone 'fan'"},
      {{spin, "motion.m.sliding=[walls]"}, "only to a motion of patches"},
      {{spin, "motion.m.stationary=[wals]"}, "did you mean 'walls'"},
      {{spin, steady, "boundaries.lid.U=null", "motion.m.stationary=[wals]"},
       "did you mean 'walls'"},
      {{spin, "sources.m={type: velocity_limit, max: 1}"}, "has this name too"},
      {{spin, "sources.f={type: rotating_frame, axis: [0, 0, 1], omega: 1}",
        "boundaries.lid.U=null"},
       "moves cells of this rotating frame"},
      {{spin, "monitors.s={type: profiles, axis: y}"}, "stands still"},
      {{spin, "solver={algorithm: potential}", "fluid=null"}, "potential flow does not have"},
      {{spin, "solver.algorithm=dns", "mesh.box.cells=[8, 8, 1]"}, "dns does not have"},
      {{steady, "motion.m={displacement: [t, 0, 0]}"}, "use algorithm: pimple"},
      {{floating, "motion.m.body.fluid_density=null"}, "'fluid_density' is missing"},
      {{floating, "motion.m.body.turns_about=[[0, 0, 1]]"}, "'inertia' is missing"},
      {{floating, "motion.m.body.moves_along=[[0, 0, 1]]"}, "along an empty direction"},
      {{floating, "motion.m.body.moves_along=[[1, 0, 0], [2, 0, 0]]"}, "follows from the earlier"},
      {{floating, "motion.m.body.moves_along=[]"}, "neither move nor turn"},
      {{floating, "motion.m.body.velocity=[0, 0, 1]"}, "cannot move"},
      {{floating, "motion.m.body.inertia=[1, 1, 1]",
        "motion.m.body.orientation=[[0, 1, 0], [1, 0, 0], [0, 0, 1]]"},
       "no rotation"},
      {{floating, "motion.m.patches=null"}, "'patches' is missing"},
      {{floating, "motion.m.sliding=[lid]"}, "among the patches that move"},
      {{floating, "motion.m.inner_distance=1", "motion.m.outer_distance=1"}, "greater than inner"},
      {{floating, "monitors.m={type: forces, patches: [lid]}"}, "reports under this name"},
  };
  for (const auto& [overrides, words] : mistakes) checkRefused(cavity, overrides, words);

  const std::string slide = "{zone: right, displacement: [0, t, 0]}";
  checkRefused(twoBlocks, {"motion.m=" + slide, "motion.n=" + slide}, "shares cells with");
}

}  // namespace
}  // namespace spindrift::test
