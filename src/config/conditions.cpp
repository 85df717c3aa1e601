#include "config/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace spindrift::config {
namespace {

using Kind = Node::Kind;

/// How a condition is written: its name, its meaning, and the key of its data if it has any.
struct Spelling {
  std::string_view name;
  ConditionType type;
  std::string_view dataKey;
  bool onlyVectors;
};

constexpr Spelling spellings[] = {
    {"fixedValue", ConditionType::FixedValue, "value", false},
    {"fixedGradient", ConditionType::FixedGradient, "gradient", false},
    {"zeroGradient", ConditionType::FixedGradient, "", false},
    {"noSlip", ConditionType::FixedValue, "", true},
    {"slip", ConditionType::Slip, "", true},
};

const Spelling* findSpelling(const Entry& name, bool vector) {
  Names names;
  for (const Spelling& spelling : spellings) {
    if (vector || !spelling.onlyVectors) names.emplace_back(spelling.name);
  }
  const std::optional<std::size_t> found = name.oneOf(names);
  return found ? &spellings[*found] : nullptr;  // those for vectors come last
}

// A lone word of some length is a misspelt condition, not a misspelt formula.
bool isConditionName(const Entry& entry) {
  if (!entry.is(Kind::Scalar)) return false;
  const std::string text = entry.text().value_or("");
  return text.size() > 3 && std::all_of(text.begin(), text.end(),
                                        [](unsigned char c) { return std::isalpha(c) != 0; });
}

std::optional<Condition> readData(ConditionType type, const Entry& data, bool vector) {
  Condition condition{type, {}, data.where()};
  for (const Entry& item : vector ? data.items(3) : std::vector{data}) {
    if (const std::optional<Expression> value = item.expression())
      condition.value.push_back(*value);
  }
  if (condition.value.size() != (vector ? 3U : 1U)) return std::nullopt;
  return condition;
}

// A value, a name, or {type: NAME, value | gradient: DATA}.
std::optional<Condition> readCondition(const Entry& entry, bool vector) {
  if (!entry.is(Kind::Map) && !isConditionName(entry)) {
    return readData(ConditionType::FixedValue, entry, vector);
  }
  const Entry name = entry.is(Kind::Map) ? entry.required("type", "fixedValue") : entry;
  const Spelling* spelling = findSpelling(name, vector);
  if (spelling == nullptr) return std::nullopt;

  const std::string dataKey(spelling->dataKey);
  if (entry.is(Kind::Map)) entry.withKeys(dataKey.empty() ? Names{"type"} : Names{"type", dataKey});
  if (dataKey.empty()) return Condition{spelling->type, {}, entry.where()};
  const char* const example = vector ? "[1, 0, 0]" : "0";
  if (!entry.is(Kind::Map)) {
    entry.error(
        fmt::format("{} needs a {}", spelling->name, dataKey),
        {fmt::format("for example {{type: {}, {}: {}}}", spelling->name, dataKey, example)});
  }
  return readData(spelling->type, entry.required(dataKey, example), vector);
}

void readFlowConditions(Boundary& boundary, BoundaryKind kind) {
  const Entry& entry = boundary.entry;
  if (kind == BoundaryKind::Inlet && entry.countOf({"U", "p"}) == 0) {
    return entry.error("an inlet needs U or p", {"for example {type: inlet, U: [1, 0, 0]}"});
  }
  const bool wall = kind == BoundaryKind::Wall;
  const std::optional<Condition> U =
      readCondition(entry.orDefault("U", wall ? "noSlip" : "zeroGradient"), true);
  const bool fixesFlux = !U || U->type != ConditionType::FixedGradient;
  const bool outflow = kind == BoundaryKind::Outlet && !fixesFlux;
  const std::optional<Condition> p =
      readCondition(entry.orDefault("p", outflow ? "0" : "zeroGradient"), false);
  if (!U || !p) return;

  const bool fixesP = p->type == ConditionType::FixedValue;
  if (wall && !fixesFlux) {
    entry["U"].error("a gradient condition would let fluid through the wall",
                     {"use a velocity, noSlip or slip, or make the patch an outlet"});
  } else if (fixesFlux && fixesP) {
    entry["p"].error(
        "U and p are both fixed, but the flow through a patch follows from one of them",
        {wall ? "remove p" : "make one of them zeroGradient, or leave it out"});
  } else if (kind == BoundaryKind::Inlet && !fixesFlux && !fixesP) {
    entry.error("an inlet must fix U or p", {"for example {type: inlet, U: [1, 0, 0]}"});
  }
  boundary.U = *U;
  boundary.p = *p;
  if (wall && U->type == ConditionType::FixedValue) boundary.U.type = ConditionType::WallVelocity;
}

}  // namespace

void readConditions(Boundary& boundary) {
  if (!boundary.kind) return;
  const BoundaryKind kind = *boundary.kind;
  if (kind == BoundaryKind::Wall || kind == BoundaryKind::Inlet || kind == BoundaryKind::Outlet) {
    return readFlowConditions(boundary, kind);
  }
  for (const char* field : {"U", "p"}) {
    if (const Entry given = boundary.entry[field]) {
      given.error(fmt::format("the type {} takes no conditions", nameOf(boundaryKinds, kind)),
                  {"remove it, or make the patch a wall, an inlet or an outlet"});
    }
  }
  boundary.U.where = boundary.p.where = boundary.entry.where();
  if (kind == BoundaryKind::Symmetry || kind == BoundaryKind::Slip) {
    boundary.U.type = ConditionType::Slip;
  }
}

}  // namespace spindrift::config
