#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "config/mesh_users.hpp"
#include "config/selections.hpp"

namespace spindrift::config {
namespace {

void readReference(const Entry& entry, ForceReference& reference) {
  entry.read("density", reference.density, Range::Positive);
  entry.read("pressure", reference.pressure, Range::Any);
  entry.read("speed", reference.speed, Range::Positive);
  entry.read("area", reference.area, Range::Positive);
  entry.read("length", reference.length, Range::Positive);
  reference.centre = entry.orDefault("centre", "[0, 0, 0]").point().value_or(Vec3{});
  const std::optional<Vec3> drag = entry.orDefault("drag", "[1, 0, 0]").direction();
  const std::optional<Vec3> lift = entry.orDefault("lift", "[0, 1, 0]").direction();
  if (!drag || !lift) return;
  reference.drag = *drag;
  reference.lift = *lift;
  if (std::abs(dot(*drag, *lift)) > 1e-3) entry["lift"].error("must be at right angles to drag");
}

std::vector<bool> readPatches(const Entry& entry, const HostMesh& mesh) {
  const std::size_t errorsBefore = entry.report().errorCount();
  const Entry list = entry.required("patches", "[body]");
  std::vector<bool> patches = selectPatches(list, mesh);
  GlobalIndex faces = 0;
  for (std::size_t i = 0; i < patches.size(); ++i)
    faces += patches[i] ? mesh.patches[i].wholeSize() : 0;
  if (faces == 0 && entry.report().errorCount() == errorsBefore)
    list.error("these patches have no faces");
  return patches;
}

std::optional<GlobalIndex> probedCell(const Entry& entry, const Case& loaded, bool isRequired) {
  const std::optional<Vec3> point = entry.point();
  const std::optional<GlobalIndex> cell = point ? findCell(*point, loaded) : std::nullopt;
  if (!point || cell) return cell;
  const Problem outside = entry.problem(fmt::format("{} lies outside the mesh", describe(*point)));
  isRequired ? entry.report().error(outside) : entry.report().warn(outside);
  return std::nullopt;
}

// As in OpenFOAM, one of several may miss the mesh.
void readProbes(const Entry& entry, Case& loaded) {
  const std::vector<Entry> points = entry.withKeys({"type", "points"})["points"].items();
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (const auto cell = probedCell(points[i], loaded, false)) {
      loaded.monitors.push_back(
          {entry.key(), MonitorType::Probe, {}, *cell, {}, fmt::format("_{}", i)});
    }
  }
}

MonitorSettings readMonitor(const Entry& entry, MonitorType type, const Case& loaded) {
  MonitorSettings monitor{entry.key(), type};
  switch (type) {
    case MonitorType::Forces:
      entry.withKeys({"type", "patches", "density", "pressure", "speed", "area", "length", "centre",
                      "drag", "lift"});
      monitor.patches = readPatches(entry, loaded.mesh);
      readReference(entry, monitor.reference);
      break;
    case MonitorType::FlowRate:
    case MonitorType::PatchAverage:
      monitor.patches = readPatches(entry.withKeys({"type", "patches"}), loaded.mesh);
      break;
    case MonitorType::Probe:
      monitor.cell =
          probedCell(entry.withKeys({"type", "point", "points"}).required("point", "[0, 0, 0]"),
                     loaded, true)
              .value_or(0);
      break;
    case MonitorType::Extremes:
      entry.withKeys({"type"});
      break;
  }
  return monitor;
}

void findSettlingMonitor(const Entry& entry, const Case& loaded) {
  if (!loaded.criteria.force) return;
  const std::string& wanted = loaded.criteria.force->monitor;
  Names names;
  for (const MonitorSettings& monitor : loaded.monitors) {
    if (monitor.type == MonitorType::Forces) names.push_back(monitor.name);
  }
  if (!entry || std::find(names.begin(), names.end(), wanted) != names.end()) return;
  Problem problem = entry.problem("there is no forces monitor " + quote(wanted));
  entry.report().error(names.empty() ? problem : problem.choices(wanted, "forces monitors", names));
}

}  // namespace

void readMonitors(const Entry& root, Case& loaded) {
  for (const Entry& entry : namedMembers(root["monitors"])) {
    if (!entry.is(Node::Kind::Map)) entry.withKeys({"type"});
    if (root["sources"][entry.key()])
      entry.error("a source has this name too", {"rename one of them"});
    const auto type = entry.required("type", "forces").choice(monitorTypes, {"kinetic_energy"});
    if (type == MonitorType::Probe && entry["points"]) {
      readProbes(entry, loaded);
    } else if (type) {
      loaded.monitors.push_back(readMonitor(entry, *type, loaded));
    }
  }
  findSettlingMonitor(root["solver"]["converged"]["force"]["monitor"], loaded);
}

}  // namespace spindrift::config
