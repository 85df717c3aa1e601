#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "case/sections/condition_syntax.hpp"
#include "case/sections/conditions.hpp"
#include "case/sections/inflow_syntax.hpp"
#include "case/sections/inlet_flows.hpp"
#include "case/sections/solver_sections.hpp"

namespace spindrift::config {
namespace {

const Names inflowKeys = {"intensity", "length_scale", "viscosity_ratio"};

std::string wallFunctionOf(const std::string& field) {
  return std::string(findField(field)->wallFunction);
}

Condition readScalar(const Entry& entry, const std::string& field, bool onWall) {
  const std::string name = conditionName(entry);
  if (!name.empty() && name == wallFunctionOf(field)) {
    entry.error("a wall function needs a wall",
                {"make the patch {type: wall}, or choose another condition"});
    return {};
  }
  if (name == recyclingInlet && !onWall)
    return readRecyclingInlet(entry, false).value_or(Condition{});
  Names others;
  if (!onWall || !wallFunctionOf(field).empty())
    others = {onWall ? wallFunctionOf(field) : recyclingInlet};
  Condition condition = readCondition(entry, FieldKind::Scalar, others).value_or(Condition{});
  // The models divide by their fields, so backflow brings the least that they allow.
  if (condition.type == ConditionType::InletOutlet && scaleOf(field) != TurbulentScale::Viscosity &&
      condition.value.at(0).isConstant() && condition.value[0]({}, 0) == 0)
    condition.value[0] = Expression(1e-15);
  return condition;
}

void readWallViscosity(const Entry& entry, bool hasK, WallFunction& wall) {
  const bool isMap = entry.is(Node::Kind::Map);
  const Entry name = isMap ? entry.required("type", "nutkWallFunction") : entry;
  wall.viscosity = name.choice(wallViscosities).value_or(WallViscosity::Spalding);
  if (!hasK && (wall.viscosity == WallViscosity::FromK || wall.viscosity == WallViscosity::Rough)) {
    name.error("this wall function needs k, which the model does not have",
               {"use nutUSpaldingWallFunction or nutLowReWallFunction"});
  } else if (wall.viscosity == WallViscosity::Rough) {
    const Entry section = entry.withKeys({"type", "Ks", "Cs"});
    wall.roughnessHeight = section.required("Ks", "0.001").number(Range::NotNegative).value_or(0);
    section.read("Cs", wall.roughnessConstant, Range::Positive);
  } else if (isMap && wall.viscosity == WallViscosity::Spalding) {
    entry.withKeys({"type", "lagged"}).read("lagged", wall.lagged);
  } else if (isMap) {
    entry.withKeys({"type"});
  }
}

// Without friction, a wall is a plane of symmetry to the turbulence.
void readWall(Boundary& boundary, const Names& fields, const FlowSettings& flow) {
  const bool subgrid = isSubgrid(flow.turbulence.model), accurate = flow.isAccurate();
  const Entry& entry = boundary.entry;
  WallFunction& wall = boundary.wall;
  const bool hasK = !fields.empty() && fields.front() == "k";
  const bool slips = boundary.U.type == ConditionType::Slip;
  // The subgrid part of k does not tell the friction.
  const bool tunesDissipation =
      entry["epsilon"].is(Node::Kind::Map) || entry["omega"].is(Node::Kind::Map);
  // k-epsilon's automatic law puts a viscous layer beneath the first cell. Natural convection is
  // seldom turbulent enough to have one so thin, and would lose much of its heat flow.
  const bool isMisled = flow.buoyancy && !fields.empty() && fields.back() == "epsilon";
  const char* const law = accurate && !subgrid && !tunesDissipation && !isMisled ? "automatic"
                          : hasK && !subgrid ? "nutkWallFunction"
                                             : "nutUSpaldingWallFunction";
  const char* const noLaw = subgrid ? "zeroGradient" : "calculated";
  if (const Entry roughness = entry["roughness_length"]) {
    entry.refuse({"nut"}, "roughness_length chooses the wall's law");
    if (slips) roughness.error("has no effect on a wall that slips");
    wall.viscosity = WallViscosity::Atmospheric;
    wall.roughnessLength = roughness.number(Range::Positive).value_or(1);
    wall.kappa = kappaOf(flow.turbulence.model);
    wall.followsK = hasK && !resolvesEddies(flow.turbulence.model);
  } else {
    readWallViscosity(entry.orDefault("nut", slips ? noLaw : law), hasK, wall);
  }
  const bool resolved = wall.viscosity == WallViscosity::LowRe;

  for (const std::string& field : fields) {
    const std::string function = wallFunctionOf(field);
    const TurbulentScale scale = scaleOf(field);
    const bool vanishes =
        scale == TurbulentScale::Viscosity || (resolved && scale == TurbulentScale::Energy);
    const bool isFree = slips || (function.empty() && !vanishes);
    const Entry given = entry.orDefault(field, isFree ? "zeroGradient" : vanishes ? "0" : function);
    if (function.empty() || conditionName(given) != function) {
      boundary.turbulence.push_back(readScalar(given, field, true));
      continue;
    }
    boundary.turbulence.emplace_back();
    wall.setsDissipation = wall.setsDissipation || dissipates(scale);
    const bool isEpsilon = scale == TurbulentScale::Dissipation,
               isOmega = scale == TurbulentScale::Frequency;
    if (isEpsilon) wall.lowReCorrection = resolved;
    if (!given.is(Node::Kind::Map)) continue;
    given.withKeys(isEpsilon ? Names{"type", "low_re_correction"}
                   : isOmega ? Names{"type", "blended"}
                             : Names{"type"});
    if (isOmega) given.read("blended", wall.blendsOmega);
    if (isEpsilon) given.read("low_re_correction", wall.lowReCorrection);
    if (wall.viscosity == WallViscosity::Automatic && (wall.lowReCorrection || !wall.blendsOmega))
      given.error("nut: automatic has its own law for this field", {"add nut: nutkWallFunction"});
  }
}

void readOpenViscosity(Boundary& boundary) {
  const Entry entry = boundary.entry["nut"];
  const std::string name = conditionName(entry);
  if (name.find("WallFunction") != std::string::npos || name == "automatic")
    return entry.error("a wall function needs a wall", {"remove it"});
  WallFunction& wall = boundary.wall;
  if (name == "calculated") wall.viscosity = WallViscosity::Calculated;
  if (!entry || name == "calculated") return;
  const std::optional<Condition> given = readCondition(entry, FieldKind::Scalar, {"calculated"});
  if (!given) return;
  wall.viscosity = WallViscosity::OfCell;
  if (given->value.empty()) return;
  wall.givenViscosity = given->value[0]({}, 0);
  wall.viscosity =
      given->type == ConditionType::FixedValue ? WallViscosity::Given : WallViscosity::GivenInflow;
  if (given->type == ConditionType::FixedGradient || given->listed ||
      !given->value[0].isConstant() || wall.givenViscosity < 0) {
    entry.error(
        "must be calculated, zeroGradient, or one value of at least 0, fixed or for inflow");
  }
}

// k = 3/2 (I |U|)^2
Condition fromIntensity(const Entry& entry) {
  const Entry given = entry.orDefault("intensity", "0.05");
  const double intensity = readIntensity(given).value_or(1);
  return {ConditionType::SpeedScaled, {Expression(1.5 * intensity * intensity)}, given.where(), 2};
}

// factor k^(halves / 2), wherever k is fixed.
Condition powerOfK(Condition k, double factor, int halves) {
  if (k.type == ConditionType::FixedGradient) return {};
  k.value = {k.value.at(0).toThePower(halves / 2.0).times(Expression(factor))};
  k.power = k.power / 2 * halves;
  k.factorOfK = factor;
  k.halvesOfK = halves;
  if (k.listed) k.listed->power = halves / 2.0;
  return k;
}

// With nut = Cmu^(1/4) sqrt(k) L, or a ratio times nu: omega = k / nut and epsilon = Cmu k omega.
Condition fromEddySize(const Entry& entry, const std::string& field, double nu,
                       const Condition& k) {
  const TurbulentScale scale = scaleOf(field);
  if (!entry["length_scale"] && nu == 0) {
    entry.error("the viscosity varies, so no ratio to it can set the turbulence",
                {fmt::format("give length_scale or {}", field)});
    return {};
  }
  if (!entry["length_scale"]) {
    const double nut =
        nu * entry.orDefault("viscosity_ratio", "10").number(Range::Positive).value_or(1);
    if (scale == TurbulentScale::Viscosity)
      return {ConditionType::InletOutlet, {Expression(nut)}, entry.where()};
    return scale == TurbulentScale::Frequency ? powerOfK(k, 1 / nut, 2)
                                              : powerOfK(k, equilibriumCmu / nut, 4);
  }
  entry.refuse({"viscosity_ratio"}, "give length_scale or viscosity_ratio, not both");
  const double length =
      std::pow(equilibriumCmu, 0.25) * entry["length_scale"].number(Range::Positive).value_or(1);
  if (scale == TurbulentScale::Viscosity) return powerOfK(k, length, 1);
  return scale == TurbulentScale::Frequency ? powerOfK(k, 1 / length, 1)
                                            : powerOfK(k, equilibriumCmu / length, 3);
}

// The fields are k, a second scale, or both.
void readInflowScales(Boundary& boundary, const Names& fields, double nu) {
  const Entry& entry = boundary.entry;
  const auto readGiven = [&](const std::string& field, const Names& replaced) {
    entry.refuse(replaced, fmt::format("has no effect, because {} is given", field));
    Condition condition = readScalar(entry[field], field, false);
    if (boundary.kind == BoundaryKind::Freestream && conditionName(entry[field]).empty()) {
      condition.type = ConditionType::InletOutlet;
    }
    return condition;
  };

  const std::string& last = fields.back();
  Condition k;
  if (fields.front() == "k") {
    k = entry["k"] ? readGiven("k", {"intensity"}) : fromIntensity(entry);
    boundary.turbulence.push_back(k);
  } else if (entry["length_scale"] && !entry[last]) {
    k = fromIntensity(entry);
  } else {
    entry.refuse({"intensity"}, "has no effect on this model without length_scale");
  }
  if (last == "k") {
    return entry.refuse({"length_scale", "viscosity_ratio"},
                        "has no effect, as this model's length is the filter's width");
  }
  if (k.recycling && !entry[last]) entry.error(fmt::format("beside a mapped k, give {} too", last));
  if (k.value.empty()) k = {};
  boundary.turbulence.push_back(entry[last] ? readGiven(last, {"length_scale", "viscosity_ratio"})
                                            : fromEddySize(entry, last, nu, k));
  if (fields.front() != "k") boundary.turbulence.back().factorOfK = 0;
}

void readProfiles(Boundary& boundary, const Names& fields) {
  const Entry& entry = boundary.entry;
  entry.refuse(inflowKeys, "has no effect, as the profile of the flow sets its turbulence");
  for (const std::string& field : fields)
    boundary.turbulence.push_back(entry[field] ? readScalar(entry[field], field, false)
                                               : profileOf(field, boundary));
}

// Fields that measure no scale come last, and have no default.
void readInflow(Boundary& boundary, const Names& fields, double nu) {
  const auto others = std::find_if(fields.begin(), fields.end(), [](const std::string& field) {
    return scaleOf(field) == TurbulentScale::None;
  });
  if (boundary.wind || boundary.U.isDeveloped) {
    readProfiles(boundary, {fields.begin(), others});
  } else if (others != fields.begin()) {
    readInflowScales(boundary, {fields.begin(), others}, nu);
  }
  for (auto field = others; field != fields.end(); ++field)
    boundary.turbulence.push_back(readScalar(boundary.entry.required(*field, "1"), *field, false));
}

// Under a static pressure, U enters as it is within. Turbulence that did not would bend the profile
// in the first cells, and that feeds back into the inflow without limit.
bool takesFlowFromWithin(const Boundary& boundary, const Names& fields) {
  return boundary.kind == BoundaryKind::Inlet && boundary.U.type == ConditionType::FixedGradient &&
         boundary.p.type == ConditionType::FixedValue &&
         boundary.entry.countOf(inflowKeys) + boundary.entry.countOf(fields) == 0;
}

}  // namespace

void readTurbulentConditions(Boundary& boundary, const FlowSettings& flow) {
  const Entry& entry = boundary.entry;
  if (flow.turbulence.isLaminar()) {
    return entry.refuse(turbulenceKeys(), "the flow is laminar",
                        {"remove it, or add turbulence: {model: kOmegaSST}"});
  }
  const Names fields = withModelFields({}, flow);
  for (const FieldInfo& known : modelFields()) {
    const std::string field(known.name);
    if (std::find(fields.begin(), fields.end(), field) != fields.end()) continue;
    entry.refuse(
        {field}, fmt::format("{} does not have this field", flow.turbulence.model.name()),
        {fields.empty() ? "remove it" : fmt::format("its fields: {}", fmt::join(fields, ", "))});
  }

  const bool wall = boundary.isWall();
  if (!wall) entry.refuse({"roughness_length"}, "applies only to a wall");
  if (!wall) readOpenViscosity(boundary);
  if (!wall && boundary.kind != BoundaryKind::Outlet && !takesFlowFromWithin(boundary, fields)) {
    if (fields.empty()) {
      return entry.refuse(inflowKeys, "this model has no field for it to set",
                          {"resolved eddies enter by fluctuations: {intensity: 0.05, "
                           "length_scale: 0.01}"});
    }
    return readInflow(boundary, fields, flow.nu);
  }
  if (wall && !flow.isAccurate() && !fields.empty() && entry.countOf(inflowKeys) > 0) {
    readWallViscosity(entry.orDefault("nut", "calculated"), fields.front() == "k", boundary.wall);
    return readInflow(boundary, fields, flow.nu);
  }
  entry.refuse(inflowKeys, "applies only to an inlet or a freestream");
  if (wall) return readWall(boundary, fields, flow);
  for (const std::string& field : fields) {
    boundary.turbulence.push_back(readScalar(entry.orDefault(field, "zeroGradient"), field, false));
  }
}

}  // namespace spindrift::config
