#include "config/fluid_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "config/boundaries.hpp"
#include "config/selections.hpp"
#include "mesh/checks.hpp"

namespace spindrift::config {
namespace {

void readViscosity(const Entry& root, Case& loaded) {
  FlowSettings& flow = loaded.flow;
  if (flow.frozen && flow.turbulence.isLaminar() && !root["fluid"]) return;
  const Entry nu = root.required("fluid", "{nu: 1e-3}").withKeys({"nu"}).required("nu", "1e-3");
  flow.nu = 1;
  const PropertyRules rules =
      rulesFor(flow, Limits::positive(), PropertyKind::Viscosity).without({local::Nu, local::Nut});
  PropertySettings viscosity = readProperty(nu, rules, loaded);
  flow.nu = viscosity.constant().value_or(0);
  if (!viscosity.constant()) flow.viscosity = std::move(viscosity);
}

PropertySettings readDiffusivity(const Entry& entry, Case& loaded) {
  const FlowSettings& flow = loaded.flow;
  if (!entry["prandtl"]) {
    return readProperty(entry.required("diffusivity", "1e-5, or prandtl: 0.7"),
                        rulesFor(flow, Limits::notNegative()), loaded);
  }
  entry.refuse({"diffusivity"}, "give diffusivity or prandtl, not both");
  if (!flow.viscosity && flow.nu == 0) entry["prandtl"].error("needs fluid.nu");
  const double prandtl = entry["prandtl"].number(Range::Positive).value_or(1);
  const Expression formula =
      flow.viscosity ? Expression::parse(fmt::format("nu/{}", prandtl), {}, {}, flow.variables())
                     : Expression(flow.nu / prandtl);
  return {entry.name() + ".diffusivity", Limits::notNegative(), {{formula, entry.where()}}};
}

void readBounds(const Entry& entry, CarriedSettings& scalar) {
  if (!entry.is(Node::Kind::List)) {
    scalar.makesNoExtremes = entry.oneOf({"auto", "none"}) == 0;
    return;
  }
  const std::vector<Entry> ends = entry.items(2);
  if (ends.empty()) return;
  scalar.bounds = {ends[0].number().value_or(-DBL_MAX), ends[1].number().value_or(DBL_MAX)};
  if (!((*scalar.bounds)[0] < (*scalar.bounds)[1])) entry.error("the second must exceed the first");
}

void readScalar(const Entry& member, CarriedSettings& scalar, Case& loaded) {
  const FlowSettings& flow = loaded.flow;
  const Entry entry =
      member.withKeys({"diffusivity", "prandtl", "turbulent_prandtl", "wall_function",
                       "wall_prandtl", "capacity", "rho_cp", "bounds"});
  scalar.diffusivity = readDiffusivity(entry, loaded);
  if (flow.isSteady()) entry.refuse({"capacity"}, "a steady run has no time derivative");
  if (entry["capacity"])
    scalar.capacity = readProperty(entry["capacity"], rulesFor(flow, Limits::positive()), loaded);
  entry.read("rho_cp", scalar.rhoCp, Range::Positive);
  readBounds(entry.orDefault("bounds", "auto"), scalar);
  if (flow.turbulence.isLaminar())
    return entry.refuse({"turbulent_prandtl", "wall_function", "wall_prandtl"},
                        "the flow is laminar");

  entry.read("turbulent_prandtl", scalar.turbulentPrandtl, Range::Positive);
  const bool diffuses = scalar.diffusivity.constant() != 0.0;
  if (!entry.orDefault("wall_function", fmt::to_string(diffuses)).flag().value_or(false))
    return entry.refuse({"wall_prandtl"}, "has no effect without the wall function");
  if (!diffuses) entry["wall_function"].error("needs a diffusivity above 0");
  scalar.wallPrandtl =
      entry["wall_prandtl"].number(Range::Positive).value_or(scalar.turbulentPrandtl);
}

// The density of a Boussinesq fluid does not follow the flow itself.
void readDensity(const Entry& section, BuoyancySettings& buoyancy, Case& loaded) {
  const FlowSettings& flow = loaded.flow;
  if (section["density"]) {
    section.refuse({"expansion", "reference", "field"}, "give density or expansion, not both");
    PropertyRules rules = rulesFor(flow, Limits::positive());
    std::fill_n(rules.variables.begin(), rules.variables.size() - flow.scalars.size(), "");
    buoyancy.density = readProperty(section["density"], rules, loaded);
    buoyancy.scale =
        1 / section.required("reference_density", "998").number(Range::Positive).value_or(1);
    buoyancy.offset = -1;
    return;
  }
  section.refuse({"reference_density"}, "has no effect without density");
  Names names;
  for (const CarriedSettings& scalar : flow.scalars) names.push_back(scalar.name);
  if (names.empty()) {
    return section.error("there is no scalar for the density to follow",
                         {"add for example scalars: {T: {prandtl: 0.7}}"});
  }
  const auto field = section.orDefault("field", names.size() == 1 ? names[0] : "T").oneOf(names);
  const auto expansion =
      section.required("expansion", "3e-3, or density: {file: water.csv}").number();
  const auto reference = section.required("reference", "300").number();
  if (!field || !expansion || !reference) return;
  const std::string excess = fmt::format("{}*({} - {})", *expansion, *reference, names[*field]);
  buoyancy.density = {"buoyancy.expansion",
                      {},
                      {{Expression::parse(excess, {}, {}, flow.variables()), section.where()}}};
}

void readBuoyancy(const Entry& entry, Case& loaded) {
  FlowSettings& flow = loaded.flow;
  const Entry section = entry.withKeys({"gravity", "expansion", "reference", "field", "density",
                                        "reference_density", "pressure", "origin"});
  if (!section) return;
  BuoyancySettings buoyancy;
  buoyancy.gravity = section.required("gravity", "[0, -9.81, 0]").point().value_or(Vec3{});
  readDensity(section, buoyancy, loaded);
  section.read("pressure", buoyancy.pressure, buoyantPressures);
  buoyancy.origin = section["origin"].point().value_or(Vec3{});
  if (buoyancy.pressure == BuoyantPressure::Balanced) {
    section.refuse({"origin"}, "applies only to pressure: p_rgh");
  } else if (flow.simplec || flow.porosity == PorosityTreatment::Implicit) {
    section["pressure"].error("p_rgh cannot go with SIMPLEC or with porosity: implicit",
                              {"use balanced, or solver.consistent: false"});
  }
  flow.buoyancy = std::move(buoyancy);
}

bool isZero(const Condition& condition) {
  return std::all_of(condition.value.begin(), condition.value.end(),
                     [](const Expression& each) { return each.isConstant() && each({}, 0) == 0; });
}

// The maximum principle holds if nothing but the boundary's own values comes in.
void judgeRange(CarriedSettings& scalar, const std::vector<Condition>& byPatch,
                const Case& loaded) {
  const FlowSettings& flow = loaded.flow;
  bool isFed =
      std::any_of(flow.sources.begin(), flow.sources.end(),
                  [&](const SourceSettings& source) { return source.field == scalar.name; });
  bool isOpen = false;
  for (std::size_t i = 0; i < byPatch.size(); ++i) {
    const Patch& patch = loaded.mesh.patches[i];
    if (patch.role() != PatchRole::Physical || patch.wholeSize() == 0) continue;
    const ConditionType type = byPatch[i].type;
    const Condition& U = loaded.conditions.U[i];
    const bool givesFlux = type == ConditionType::FixedGradient || type == ConditionType::Flux;
    isFed = isFed || (givesFlux && !isZero(byPatch[i]));
    isOpen = isOpen || !givesFlux || !fixesFlux(U.type) ||
             (U.type != ConditionType::WallVelocity && !isZero(U));
  }
  const ConvectionScheme scheme = scalar.convection.scheme;
  const bool isLimited = scheme != ConvectionScheme::Linear && !scalar.convection.extrapolates();
  scalar.makesNoExtremes = scalar.makesNoExtremes && isLimited && !isFed && !flow.isSteady();
  scalar.isSealed = !isFed && !isOpen;
  scalar.isFed = isFed;
}

// Without a level, a steady equation has no solution or many.
void checkLevel(const Entry& entry, const CarriedSettings& scalar,
                const std::vector<Condition>& byPatch, const Case& loaded) {
  const FlowSettings& flow = loaded.flow;
  bool hasLevel = std::any_of(flow.sources.begin(), flow.sources.end(), [&](const auto& source) {
    return source.field == scalar.name &&
           (source.implicitPart != 0 || !source.localGain.empty() || source.custom);
  });
  for (std::size_t i = 0; i < byPatch.size(); ++i) {
    const Patch& patch = loaded.mesh.patches[i];
    if (patch.role() != PatchRole::Physical || patch.wholeSize() == 0) continue;
    const ConditionType type = byPatch[i].type;
    hasLevel = hasLevel || type == ConditionType::FixedValue ||
               type == ConditionType::InletOutlet || type == ConditionType::Convective;
  }
  const double relaxation = scalar.relaxation.at(false);
  if (hasLevel || !flow.isSteady() || (relaxation > 0 && relaxation < 1)) return;
  entry.error("in a steady run, no boundary or source sets its level",
              {"give it a value or a convective condition on a boundary",
               fmt::format("or, if its fluxes balance, set solver.relaxation.{} below 1, to stay "
                           "near its initial level",
                           scalar.name)});
}

void checkPeriodicGravity(const Entry& section, const Case& loaded) {
  const HostMesh& mesh = loaded.mesh;
  const Vec3 g = loaded.flow.buoyancy->gravity;
  double turned = 0;
  for (const PeriodicPair& pair : loaded.joints.periodicPairs)
    turned = std::max(turned, norm(pair.rotation(g) - g));
  for (const Link& link : loaded.joints.remote.links)
    turned = std::max(turned, norm(link.turn(g) - g));
  if (mesh.ranks.largest(turned) > 1e-6 * norm(g))
    return section["gravity"].error("in a periodic sector, it must lie along the axis");
  if (!loaded.flow.solvesForPrgh()) return;

  std::map<std::string, Vec3> middles;
  for (const Patch& patch : mesh.patches) {
    if (patch.role() != PatchRole::Periodic || patch.wholeSize() == 0) continue;
    Vec3& middle = middles[patch.name];
    for (Index face = patch.start; face < patch.start + patch.size; ++face)
      middle += loaded.geometry.faceCentres[face] / static_cast<double>(patch.wholeSize());
    mesh.ranks.combine(middle.components, 3);
    if (middles.count(patch.partner) == 0) continue;
    const Vec3 shift = middle - middles[patch.partner];
    if (std::abs(dot(shift, g)) > 1e-6 * norm(shift) * norm(g)) {
      return section["pressure"].error("p_rgh cannot be periodic along gravity", {"use balanced"});
    }
  }
}

void checkGravity(const Entry& root, const Case& loaded) {
  const BuoyancySettings& buoyancy = *loaded.flow.buoyancy;
  const std::array<bool, 3> solved = solvedDirections(loaded.mesh, loaded.geometry);
  for (int c = 0; c < 3; ++c) {
    if (!solved[c] && buoyancy.gravity[c] != 0)
      root["buoyancy"]["gravity"].error("has a part along an empty direction");
  }
  for (std::size_t i = 0; i < loaded.mesh.patches.size(); ++i) {
    const Condition& p = loaded.conditions.p[i];
    if (p.type == ConditionType::FixedGradient && !isZero(p)) {
      root.report().error(
          {p.where, "with buoyancy, p takes the hydrostatic gradient", {"use zeroGradient"}});
    }
    const Patch& patch = loaded.mesh.patches[i];
    Vec3 area{};
    for (Index face = patch.start; patch.isWedge() && face < patch.start + patch.size; ++face)
      area += loaded.geometry.faceAreas[face];
    loaded.mesh.ranks.combine(area.components, 3);
    if (std::abs(dot(area, buoyancy.gravity)) > 1e-6 * norm(area) * norm(buoyancy.gravity))
      return root["buoyancy"]["gravity"].error("on a wedge, it must lie along the axis");
  }
}

}  // namespace

bool isFreeScalarName(const std::string& name) {
  Names taken = turbulenceKeys();
  taken.insert(taken.end(),
               {"U",    "Ux",    "Uy",       "Uz",        "p",       "x",         "y",
                "z",    "Q",     "nu",       "vorticity", "type",    "partner",   "from",
                "span", "walls", "boundary", "restart",   "history", "statistics"});
  const auto isPlain = [](unsigned char c) { return std::isalnum(c) != 0; };
  return std::all_of(name.begin(), name.end(), isPlain) && name.find("Mean") == std::string::npos &&
         std::count(taken.begin(), taken.end(), name) == 0;
}

void readScalarNames(const Entry& root, FlowSettings& flow) {
  Names taken = namesIn(derivedFields);
  taken.insert(taken.end(), {"phi", "final", "default", "speed", "porosity", "table",
                             "fluctuations", "hydrostatic", "file"});
  for (const Entry& entry : namedMembers(root["scalars"])) {
    const std::string& name = entry.key();
    if (isFreeScalarName(name) && isFormulaName(name) && !isBuiltInName(name) &&
        std::count(taken.begin(), taken.end(), name) == 0 && entry.tables().count(name) == 0) {
      flow.scalars.emplace_back().name = name;
      // Only a scalar that drives the flow has to wait for it.
      flow.scalars.back().relaxation.factor = root["buoyancy"] ? 0.9 : 1;
    } else {
      entry.error("this name is taken, or has more than letters and digits", {"for example T"});
    }
  }
}

PropertyRules rulesFor(const FlowSettings& flow, const Limits& limits, PropertyKind kind) {
  PropertyRules rules{limits, flow.variables(), kind};
  if (flow.turbulence.isLaminar()) rules = rules.without({local::Nut});
  return flow.viscosity || flow.nu > 0 ? rules : rules.without({local::Nu});
}

void readFluid(const Entry& root, Case& loaded) {
  readViscosity(root, loaded);
  for (CarriedSettings& scalar : loaded.flow.scalars)
    readScalar(root["scalars"][scalar.name], scalar, loaded);
  readBuoyancy(root["buoyancy"], loaded);
}

void completeFluid(const Entry& root, Case& loaded) {
  FlowSettings& flow = loaded.flow;
  Report& report = root.report();
  if (flow.viscosity) placeProperty(*flow.viscosity, loaded, report);
  for (std::size_t i = 0; i < flow.scalars.size(); ++i) {
    CarriedSettings& scalar = flow.scalars[i];
    placeProperty(scalar.diffusivity, loaded, report);
    if (scalar.capacity) placeProperty(*scalar.capacity, loaded, report);
    judgeRange(scalar, loaded.conditions.scalars[i], loaded);
    checkLevel(root["scalars"][scalar.name], scalar, loaded.conditions.scalars[i], loaded);
  }
  if (flow.buoyancy) {
    placeProperty(flow.buoyancy->density, loaded, report);
    checkGravity(root, loaded);
    checkPeriodicGravity(root["buoyancy"], loaded);
  }
  for (const PropertySettings* property : flow.properties()) {
    if (flow.openShare || !property->dependsOn(local::Porosity)) continue;
    report.error({property->materials.front().where,
                  property->name + ": depends on the porosity, which no source gives",
                  {"add for example porosity: 0.4 to the porous zone"}});
  }
}

}  // namespace spindrift::config
