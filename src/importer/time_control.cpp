#include <fmt/format.h>

#include "importer/sections.hpp"

namespace spindrift::foam {
namespace {

bool adaptsStep(const Folder& folder) {
  return folder.application == Application::Pimple &&
         folder.control.flagOr("adjustTimeStep", false);
}

double stepOf(const Folder& folder) {
  const Entry& entry = folder.control.at("deltaT");
  if (!(entry.number(ofTime) > 0)) entry.fail("must be greater than 0");
  return entry.number(ofTime);
}

// A run that has adapted its step leaves the last one beside its fields.
double firstAdaptingStep(Folder& folder) {
  const auto stored = folder.find({folder.startFolder + "/uniform/time"});
  return stored ? folder.read(*stored).numberOr("deltaT", stepOf(folder)) : stepOf(folder);
}

double earlierStop(Folder& folder) {
  const Dictionary& control = folder.control;
  const Entry* stop = control.find("stopAt");
  if (stop == nullptr || stop->word() == "endTime") return HUGE_VAL;
  const std::string rule = control.wordOr("writeControl", "timeStep");
  const bool byTime = rule == "runTime" || rule.rfind("adjustable", 0) == 0;
  if (stop->word() != "nextWrite") return folder.startTime + stepOf(folder);
  if (byTime || (rule == "timeStep" && !adaptsStep(folder))) {
    return folder.startTime +
           control.at("writeInterval").number(ofTime) * (byTime ? 1 : stepOf(folder));
  }
  folder.report.warn({stop->place,
                      "stopAt has no effect: the run goes on to endTime",
                      {"--steps N stops it earlier"}});
  return HUGE_VAL;
}

}  // namespace

void translateTime(Folder& folder, Yaml& solver) {
  if (folder.application == Application::Potential) return;
  const Dictionary& control = folder.control;
  const Entry& end = control.at("endTime");
  const double step = stepOf(folder), last = std::min(end.number(ofTime), earlierStop(folder)),
               start = folder.startTime;
  if (last - start < step / 2 && !adaptsStep(folder)) {
    end.fail(
        fmt::format("the case starts at time {}, so there is nothing to do until {}", start, last),
        {"raise it, or start from an earlier time"});
  }
  if (folder.isSteady()) {
    if (start != 0) solver.set("first_iteration", std::round(start / step));
    solver.set("iterations", Yaml(std::round(last / step)).at(end.place));
    return;
  }
  Yaml time = Yaml::map({{"start", start != 0 ? Yaml(start) : Yaml()}, {"end", last}});
  if (adaptsStep(folder)) {
    const double longest = control.numberOr("maxDeltaT", HUGE_VAL, ofTime);
    time.set("step", std::min(firstAdaptingStep(folder), longest))
        .set("max_courant", control.numberOr("maxCo", 1));
    if (longest < HUGE_VAL) time.set("max_step", longest);
    time.set("rounding",
             control.wordOr("writeControl", "").rfind("adjustable", 0) == 0 ? "nearest" : "none");
  } else {
    time.set("step", step);
  }
  solver.set("time", time.at(end.place));
}

Yaml translateOutput(Folder& folder) {
  const Dictionary& control = folder.control;
  const std::string rule = control.wordOr("writeControl", "timeStep");
  if (folder.application == Application::Potential || rule == "none") return {};
  if (control.numberOr("purgeWrite", 0) > 0)
    folder.notes.emplace_back("output: all states are kept, whatever purgeWrite says");
  const Entry& interval = control.atFirstOf({"writeInterval", "writeFrequency"});
  if (!contains({"timeStep", "runTime", "adjustable", "adjustableRunTime"}, rule)) {
    folder.report.warn(
        {interval.place,
         fmt::format("writeControl {} has no effect: only the first and last states are kept",
                     config::quote(rule)),
         {"--set output.every=T keeps more"}});
    return {};
  }
  const double length = interval.number(ofTime), step = stepOf(folder);
  if (rule == "timeStep")
    return Yaml::map({{"every_steps", std::min(std::round(length), 2e9)}}).at(interval.place);
  return Yaml::map({{"every", folder.isSteady() ? length / step : length}}).at(interval.place);
}

}  // namespace spindrift::foam
