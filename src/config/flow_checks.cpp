#include "config/flow_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "config/conditions.hpp"
#include "core/box.hpp"
#include "mesh/checks.hpp"

namespace spindrift::config {
namespace {

using Formulas = std::vector<Expression>;

// Facets of a curved wall tilt a little from its motion; a tenth is past any usable mesh.
constexpr double maxWallCrossing = 0.1;
constexpr double maxImbalance = 1e-8;
constexpr double rounding = 1e-12;

/// Some of the mesh's cell or face centres, of which each rank has a part.
struct Places {
  Communicator ranks;
  const Vec3* first;
  std::size_t count;
};

bool dependOnTime(const Formulas& formulas) {
  return std::any_of(formulas.begin(), formulas.end(),
                     [](const Expression& formula) { return formula.dependsOnTime(); });
}

// A ramp is zero at the start, so values that change are also looked at later. Multiples of the
// golden ratio do not fall in step with a periodic signal.
std::vector<double> timesToCheck(const TimeSettings& time, bool changing) {
  std::vector<double> times = {time.start};
  if (!changing) return times;
  for (int i = 1; i <= 8; ++i) {
    times.push_back(time.start + std::fmod(i * 0.6180339887498949, 1.0) * (time.end - time.start));
  }
  times.push_back(time.end);
  std::sort(times.begin(), times.end());
  return times;
}

/// The value of largest magnitude, or the first that is not finite.
struct Extreme {
  double value = 0;
  Vec3 position = {};
};

Extreme findExtreme(const Expression& formula, Places places, double time) {
  const std::size_t count =
      formula.dependsOnPosition() ? places.count : std::min<std::size_t>(places.count, 1);
  Extreme extreme;
  for (std::size_t i = 0; i < count && std::isfinite(extreme.value); ++i) {
    const double value = formula(places.first[i], time);
    if (!(std::abs(value) <= std::abs(extreme.value))) extreme = {value, places.first[i]};
  }
  const auto size = [](const Extreme& e) {
    return std::isnan(e.value) ? HUGE_VAL : std::abs(e.value);
  };
  return places.ranks.best(extreme,
                           [&](const Extreme& a, const Extreme& b) { return size(a) > size(b); });
}

/// Where a field's values were given, to check them and to blame them.
struct Given {
  std::string name;
  Location where;
  Formulas formulas;
  Places places;
};

// False if there is no point in looking at later times.
bool checkField(const Given& given, double time, bool atStart, const std::array<bool, 3>& solved,
                Report& report) {
  std::vector<Extreme> extremes;
  double largest = 0;
  for (const Expression& formula : given.formulas) {
    const Extreme& extreme = extremes.emplace_back(findExtreme(formula, given.places, time));
    if (!std::isfinite(extreme.value)) {
      if (!atStart) return false;  // no step need fall on this time
      report.error({given.where,
                    fmt::format("{}: {} is not finite at {}, t = {:.6g}", given.name,
                                quote(formula.text()), describe(extreme.position), time),
                    {"look for a division by zero, or a root or logarithm of a negative number"}});
      return false;
    }
    largest = std::max(largest, std::abs(extreme.value));
  }
  for (std::size_t axis = 0; extremes.size() == 3 && axis < 3; ++axis) {
    if (solved[axis] || std::abs(extremes[axis].value) <= rounding * largest) continue;
    report.error({given.where,
                  fmt::format("{}: the {} component is {:.6g} at {}, but empty patches leave that "
                              "direction unsolved",
                              given.name, "xyz"[axis], extremes[axis].value,
                              describe(extremes[axis].position)),
                  {"make it 0, or make those patches periodic"}});
    return false;
  }
  return true;
}

void checkSign(const Given& given, double time, bool mayBeZero, const Names& hints,
               Report& report) {
  const Expression& formula = given.formulas.front();
  Extreme least{HUGE_VAL};
  for (std::size_t i = 0; i < given.places.count; ++i) {
    const double value = formula(given.places.first[i], time);
    if (value < least.value) least = {value, given.places.first[i]};
    if (!formula.dependsOnPosition()) break;
  }
  least = given.places.ranks.best(
      least, [](const Extreme& a, const Extreme& b) { return a.value < b.value; });
  if (least.value > 0 || (mayBeZero && least.value == 0)) return;
  report.error(
      {given.where,
       fmt::format("{}: must be {} 0, but is {:.6g} at {}", given.name,
                   mayBeZero ? "at least" : "greater than", least.value, describe(least.position)),
       hints});
}

struct Flux {
  double net = 0;    ///< sum U.S, outwards
  double gross = 0;  ///< sum |U.S|
  double scale = 0;  ///< sum |U||S|
};

Flux fixedFlux(const Condition& U, const Patch& patch, const Case& loaded, double time) {
  const MeshGeometry& geometry = loaded.geometry;
  const Communicator& ranks = loaded.mesh.ranks;
  Flux flux;
  for (Index face = patch.start; face < patch.start + patch.size; ++face) {
    const Vec3 velocity = givenVelocity(U, geometry, face, time);
    const double through = dot(velocity, geometry.faceAreas[face]);
    flux.net += through;
    flux.gross += std::abs(through);
    flux.scale += norm(velocity) * norm(geometry.faceAreas[face]);
  }
  return {ranks.sum(flux.net), ranks.sum(flux.gross), ranks.sum(flux.scale)};
}

bool checkAlongWall(const Condition& U, const Patch& patch, const Case& loaded, double time,
                    Report& report) {
  const Flux flux = fixedFlux(U, patch, loaded, time);
  if (flux.gross <= maxWallCrossing * flux.scale) return true;
  report.error(
      {U.where,
       fmt::format("boundaries.{}.U: {:.0f}% of this velocity is across the wall, at t = {:.6g}",
                   patch.name, 100 * flux.gross / flux.scale, time),
       {"a wall moves only along itself; to blow or suck, make the patch an inlet"}});
  return false;
}

// The indices of the patches whose conditions act on some face.
std::vector<std::size_t> physicalPatches(const HostMesh& mesh) {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < mesh.patches.size(); ++i) {
    if (mesh.patches[i].role() == PatchRole::Physical && mesh.patches[i].wholeSize() > 0) {
      indices.push_back(i);
    }
  }
  return indices;
}

std::vector<const Patch*> patchesFixingP(const Case& loaded) {
  std::vector<const Patch*> patches;
  for (const std::size_t i : physicalPatches(loaded.mesh)) {
    if (fixesPressure(loaded.conditions.p[i].type)) {
      patches.push_back(&loaded.mesh.patches[i]);
    }
  }
  return patches;
}

void checkWayOut(const Entry& boundaries, const Case& loaded) {
  std::vector<std::size_t> open;
  bool changing = false;
  for (const std::size_t i : physicalPatches(loaded.mesh)) {
    const Condition& U = loaded.conditions.U[i];
    if (!fixesFlux(U.type)) return;  // its outflow adjusts
    if (U.type == ConditionType::WallVelocity || U.value.empty()) continue;
    open.push_back(i);
    changing = changing || dependOnTime(U.value);
  }
  for (const double time : timesToCheck(loaded.time, changing)) {
    double net = 0;
    double allowed = 0;
    Names hints;
    for (const std::size_t i : open) {
      const Patch& patch = loaded.mesh.patches[i];
      const Flux flux = fixedFlux(loaded.conditions.U[i], patch, loaded, time);
      net += flux.net;
      allowed += maxImbalance * flux.gross + rounding * flux.scale;
      hints.push_back(fmt::format("{}: {:.9g} m^3/s {}", patch.name, std::abs(flux.net),
                                  flux.net > 0 ? "out" : "in"));
    }
    if (!(std::abs(net) > allowed)) continue;  // checkValues reports what is not finite
    hints.emplace_back("make one patch {type: outlet}, which fixes p, or balance the velocities");
    return boundaries.error(
        fmt::format("a net {:.6g} m^3/s flows {} at t = {:.6g}, and has no way {}", std::abs(net),
                    net > 0 ? "out" : "in", time, net > 0 ? "in" : "out"),
        hints);
  }
}

void checkRegions(const Entry& mesh, const Case& loaded) {
  const std::vector<Index> region = labelRegions(loaded.mesh, loaded.geometry);
  const Communicator& ranks = loaded.mesh.ranks;
  const Index count = ranks.largest(*std::max_element(region.begin(), region.end())) + 1;
  if (count == 1) return;
  std::vector<GlobalIndex> fixingFaces(count);
  for (const Patch* patch : patchesFixingP(loaded)) {
    for (Index face = patch->start; face < patch->start + patch->size; ++face) {
      ++fixingFaces[region[loaded.mesh.owner[face]]];
    }
  }
  ranks.combine(fixingFaces.data(), count);
  const auto adrift = std::count(fixingFaces.begin(), fixingFaces.end(), 0);
  if (adrift == 0) return;

  struct Example {
    GlobalIndex cell = std::numeric_limits<GlobalIndex>::max();
    Index region = 0;
    Vec3 centre = {};
  } example;
  for (Index cell = loaded.mesh.cellCount() - 1; cell >= 0; --cell) {
    if (fixingFaces[region[cell]] > 0) continue;
    example = {loaded.mesh.globalCellIds[cell], region[cell], loaded.geometry.cellCentres[cell]};
  }
  example = ranks.best(example, [](const Example& a, const Example& b) { return a.cell < b.cell; });
  mesh.error(fmt::format("the mesh falls into {} disconnected regions, {} of them without a patch "
                         "that fixes p",
                         count, adrift),
             {fmt::format("one has {} cells, among them cell {} at {}",
                          ranks.sum(std::count(region.begin(), region.end(), example.region)),
                          example.cell, describe(example.centre)),
              "join the regions, or give each an outlet"});
}

Places facesOf(const Patch& patch, const Case& loaded) {
  return {loaded.mesh.ranks, loaded.geometry.faceCentres.data() + patch.start,
          static_cast<std::size_t>(patch.size)};
}

void checkTurbulence(const Entry& initial, const Places& cells, const Case& loaded) {
  Report& report = initial.report();
  const double start = loaded.time.start;
  const auto check = [&](const Given& given, bool mayBeZero) {
    if (checkField(given, start, true, {}, report))
      checkSign(given, start, mayBeZero,
                {"the model divides by its fields, and cannot raise them from nothing"}, report);
  };
  std::vector<bool> broken(loaded.mesh.patches.size());  // A later field may follow from the first.
  for (std::size_t f = 0; f < loaded.flow.turbulence.fields.size(); ++f) {
    const ScalarSettings& field = loaded.flow.turbulence.fields[f];
    const bool mayVanish = field.name == "nuTilda" || isSubgrid(loaded.flow.turbulence.model);
    check({"initial." + field.name, initial[field.name].where(), {field.initial}, cells},
          mayVanish);
    for (const std::size_t i : physicalPatches(loaded.mesh)) {
      const Patch& patch = loaded.mesh.patches[i];
      const Condition& condition = loaded.conditions.turbulence[f][i];
      if (broken[i] || condition.value.empty() || condition.type == ConditionType::FixedGradient)
        continue;
      const std::size_t errorsBefore = report.errorCount();
      check({fmt::format("boundaries.{}.{}", patch.name, field.name), condition.where,
             condition.value, facesOf(patch, loaded)},
            mayVanish || (field.name == "k" && patch.type == "wall"));
      broken[i] = report.errorCount() > errorsBefore;
    }
  }
}

void checkScalars(const Entry& initial, const Places& cells, const Case& loaded) {
  Report& report = initial.report();
  const double start = loaded.time.start;
  for (std::size_t f = 0; f < loaded.flow.scalars.size(); ++f) {
    const ScalarSettings& field = loaded.flow.scalars[f];
    checkField({"initial." + field.name, initial[field.name].where(), {field.initial}, cells},
               start, true, {}, report);
    for (const std::size_t i : physicalPatches(loaded.mesh)) {
      const Patch& patch = loaded.mesh.patches[i];
      const Condition& condition = loaded.conditions.scalars[f][i];
      Given given{fmt::format("boundaries.{}.{}", patch.name, field.name), condition.where,
                  condition.value, facesOf(patch, loaded)};
      checkField(given, start, true, {}, report);
      if (condition.coefficient.empty()) continue;
      given.name += ".coefficient";
      given.formulas = condition.coefficient;
      if (!checkField(given, start, true, {}, report)) continue;
      for (const double time : timesToCheck(loaded.time, dependOnTime(given.formulas)))
        checkSign(given, time, true, {}, report);
    }
  }
}

}  // namespace

void checkValues(const Entry& root, const Case& loaded) {
  Report& report = root.report();
  const MeshGeometry& geometry = loaded.geometry;
  const std::array<bool, 3> solved = solvedDirections(loaded.mesh, geometry);
  const Places cells{loaded.mesh.ranks, geometry.cellCentres.data(), geometry.cellCentres.size()};
  const Entry initial = root["initial"];
  const Formulas initialU(loaded.flow.initialU.begin(), loaded.flow.initialU.end());
  for (const Given& given :
       {Given{"initial.U", initial["U"].where(), initialU, cells},
        Given{"initial.p", initial["p"].where(), {loaded.flow.initialP}, cells}}) {
    checkField(given, loaded.time.start, true, solved, report);
  }
  checkTurbulence(initial, cells, loaded);
  checkScalars(initial, cells, loaded);

  for (const std::size_t i : physicalPatches(loaded.mesh)) {
    const Patch& patch = loaded.mesh.patches[i];
    const Places faces = facesOf(patch, loaded);
    for (const auto& [field, condition] :
         {std::pair("U", &loaded.conditions.U[i]), std::pair("p", &loaded.conditions.p[i])}) {
      if (condition->listed) continue;
      const Given given{fmt::format("boundaries.{}.{}", patch.name, field), condition->where,
                        condition->value, faces};
      if (loaded.flow.isSteady() && dependOnTime(given.formulas)) {
        report.warn({given.where,
                     given.name + ": depends on t, which here counts the iterations",
                     {"the run may converge before this has stopped changing"}});
      }
      const bool wall = condition->type == ConditionType::WallVelocity;
      for (const double time : timesToCheck(loaded.time, dependOnTime(given.formulas))) {
        if (!checkField(given, time, time == loaded.time.start, solved, report)) break;
        if (wall && !checkAlongWall(*condition, patch, loaded, time, report)) break;
      }
    }
  }
}

void checkSolvable(const Entry& root, const Case& loaded) {
  for (const std::size_t i : physicalPatches(loaded.mesh)) {
    const Condition& U = loaded.conditions.U[i];
    if (!U.listed || U.type != ConditionType::WallVelocity) continue;
    checkAlongWall(U, loaded.mesh.patches[i], loaded, loaded.time.start, root.report());
  }
  const auto turns = [](const PeriodicPair& pair) { return pair.rotation.turns(); };
  const auto linkTurns = [](const Link& link) { return link.turn.turns(); };
  const auto& [pairs, remote] = loaded.joints;
  if (!loaded.flow.linearU.solvesComponentsTogether() &&
      loaded.mesh.ranks.any(std::any_of(pairs.begin(), pairs.end(), turns) ||
                            std::any_of(remote.links.begin(), remote.links.end(), linkTurns))) {
    root["linear"]["U"].error(
        "a periodic rotation mixes the components, and this solver takes them one by one",
        {"use bicgstab, sweeps or smoother, with their defaults"});
  }
  for (const std::size_t i : physicalPatches(loaded.mesh)) {
    if (!loaded.mesh.patches[i].isWedge() || !resolvesEddies(loaded.flow.turbulence.model))
      continue;
    root["turbulence"]["model"].error("this model resolves eddies, which a wedge cannot hold",
                                      {"mesh the whole circle, or use a Reynolds-averaged model"});
    break;
  }
  checkRegions(root["mesh"], loaded);
  if (patchesFixingP(loaded).empty()) checkWayOut(root["boundaries"], loaded);
}

void checkPressureReference(const Entry& reference, const Case& loaded) {
  const PressureReference& settings = loaded.flow.pressureReference;
  if (const GlobalIndex cells = loaded.mesh.wholeSizes().cells; settings.cell >= cells) {
    reference["cell"].error(
        fmt::format("the mesh has the cells 0 to {}, so no cell {}", cells - 1, settings.cell));
  }
  if (settings.point) {
    const Box box = extentOf(loaded.mesh);
    const Vec3 margin = 1e-6 * (box.high - box.low);
    if (!Box{box.low - margin, box.high + margin}.contains(*settings.point)) {
      reference["point"].error(fmt::format("lies outside the mesh, which reaches from {} to {}",
                                           describe(box.low), describe(box.high)));
    }
  }
  if (const std::vector<const Patch*> fixing = patchesFixingP(loaded); !fixing.empty()) {
    reference.report().warn(reference.problem(
        fmt::format("has no effect, because the patch {} fixes p", quote(fixing.front()->name))));
  }
}

}  // namespace spindrift::config
