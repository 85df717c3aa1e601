#include "solvers/statistics/statistics.hpp"

#include "base/core/text.hpp"

namespace spindrift {

Statistics::Statistics(const dns::Domain& domain, const std::vector<MonitorSettings>& monitors,
                       const std::vector<std::string>& names, double nu, PoissonMethod method,
                       dns::Work& work)
    : mesh_(domain.mesh), nu_(nu) {
  for (const MonitorSettings& monitor : monitors) {
    if (monitor.kind.as<EnergySpectrum>() != nullptr) spectra_.push_back(monitor.name);
    if (const auto* planes = monitor.kind.as<PlaneProfiles>())
      averaged_.push_back({monitor.name, *planes, dns::Profiles(domain, planes->axis, names)});
  }
  if (!spectra_.empty()) spectrum_.emplace(domain, method, work);
}

bool Statistics::wants(double time) const {
  return std::any_of(averaged_.begin(), averaged_.end(), [&](const Averaged& monitor) {
    return time > monitor.settings.from.value_or(HUGE_VAL);
  });
}

void Statistics::add(const dns::Fields& fields, double time, double step) {
  for (auto& [name, settings, profiles] : averaged_) {
    const double counted = std::min(step, time - settings.from.value_or(HUGE_VAL));
    if (counted > 0) profiles.add(fields, counted);
  }
}

MonitorTables Statistics::tables(const dns::Fields& fields) {
  MonitorTables tables;
  for (auto& [name, settings, profiles] : averaged_) {
    dns::Table& table = tables[name] = profiles.table(fields);
    if (settings.from) table["from"] = {*settings.from};
    const int axis = settings.axis;
    if (!mesh_.patchOn(2 * axis).isWall()) continue;
    table["nu"] = {nu_};
    table["walls"] = {mesh_.planes[axis].front()};
    if (mesh_.patchOn(2 * axis + 1).isWall()) table["walls"].push_back(mesh_.planes[axis].back());
  }
  for (const std::string& name : spectra_) tables[name] = spectrum_->table(fields);
  return tables;
}

void Statistics::resume(const MonitorTables& stored, double time, RunLog& log) {
  for (auto& [name, settings, profiles] : averaged_) {
    if (time <= settings.from.value_or(HUGE_VAL)) continue;
    const dns::Table table = stored.count(name) > 0 ? stored.at(name) : dns::Table{};
    const bool beganAlike =
        table.count("from") > 0 && table.at("from") == std::vector{*settings.from};
    if (beganAlike && profiles.resume(table)) continue;
    log.say(
        formatText("the stored state has no such means as {} wants, so those begin at time {:.6g}",
                   name, time));
  }
}

}  // namespace spindrift
