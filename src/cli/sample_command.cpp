#include "cli/sample_command.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdio>
#include <fstream>
#include <iostream>

#include "base/core/box.hpp"
#include "base/core/errors.hpp"
#include "case/reader/recorded_case.hpp"
#include "cli/case_files.hpp"
#include "io/results/files.hpp"
#include "io/results/folder.hpp"
#include "io/sampling/point_text.hpp"
#include "io/sampling/sampler.hpp"
#include "mesh/search/cell_search.hpp"

namespace spindrift {
namespace {

constexpr int mostLinePoints = 10'000'000;

struct Sampled {
  std::vector<Vec3> points;
  std::vector<double> values;
};

void checkOptions(const SampleOptions& options) {
  const int sources = (options.points.empty() ? 0 : 1) + (options.line.empty() ? 0 : 1) +
                      (options.patch.empty() ? 0 : 1);
  if (sources != 1) {
    throw InputError({}, "give one of --points FILE, --line A B --count N and --patch NAME");
  }
  if (!options.line.empty() && options.line.size() != 2) {
    throw InputError({}, "--line takes two points", {"for example: --line 0.5,0,0 0.5,1,0"});
  }
  if (!options.line.empty() && (options.count < 2 || options.count > mostLinePoints)) {
    throw InputError({}, fmt::format("--line needs a --count from 2 to {}", mostLinePoints));
  }
  std::error_code ignored;
  if (std::filesystem::equivalent(options.points, options.output, ignored)) {
    throw InputError({options.output.string()}, "--output would replace the file of points");
  }
  if (options.output.empty()) return;
  protectOtherFiles(options.output, "--output", "x,y,z,");
  if (const auto recorded = ResultsFolder(options.results).caseFile();
      ResultsFolder::isRecordedCase(recorded)) {
    Case ran;
    ran.otherInputs = config::recordedInputs(recorded);
    protectInputs(ran, {options.output}, "--output");
  }
}

Sampled onPatch(const Solution& solution, const SampleOptions& options) {
  std::vector<std::string> names;
  for (const Patch& patch : solution.mesh.patches) {
    if (patch.name == options.patch) {
      const std::ptrdiff_t components = solution.field.components;
      const auto centres = solution.geometry.faceCentres.begin() + patch.start;
      const auto values = solution.field.boundary.begin() +
                          components * (patch.start - solution.mesh.interiorFaceCount());
      return {{centres, centres + patch.size}, {values, values + components * patch.size}};
    }
    names.push_back(patch.name);
  }
  Problem problem = {Location{options.results.string()},
                     fmt::format("the mesh has no patch '{}'", options.patch)};
  throw InputError({problem.choices(options.patch, "patches", names)});
}

std::vector<Vec3> linePoints(const Vec3& from, const Vec3& to, int count) {
  std::vector<Vec3> points(count, to);
  for (int i = 0; i + 1 < count; ++i) points[i] = from + (i * (to - from)) / (count - 1);
  return points;
}

Sampled atPoints(const Solution& solution, const SampleOptions& options) {
  const Box box = boundingBox(solution.mesh.points);
  const PointFrame frame = {solvedDirections(solution.mesh, solution.geometry),
                            (box.low + box.high) / 2};
  std::vector<Vec3> points = options.line.empty()
                                 ? readPoints(options.points, frame)
                                 : linePoints(parsePoint(options.line[0], frame),
                                              parsePoint(options.line[1], frame), options.count);
  Samples samples = sampleField(solution, points);
  if (!samples.outside.empty()) {
    Problem problem = {
        Location{options.points.string()},
        fmt::format("points outside the mesh: {} of {}, the first at {}", samples.outside.size(),
                    points.size(), describe(points[samples.outside.front()])),
        {fmt::format("the mesh lies between {} and {}", describe(box.low), describe(box.high))}};
    if (samples.outside.size() == points.size()) throw InputError({problem});
    problem.hints.emplace_back("their values are nan");
    printWarning(problem);
  }
  return {std::move(points), std::move(samples.values)};
}

void printCsv(std::ostream& out, const Sampled& table, const std::string& field, int components) {
  out << "x,y,z";
  for (int k = 0; k < components; ++k) {
    out << ',' << field;
    if (components == 6) {
      out << "xxxyyz"[k] << "xyzyzz"[k];
    } else if (components > 1) {
      out << (components == 3 ? "xyz"[k] : static_cast<char>('0' + k));
    }
  }
  out << '\n';
  auto value = table.values.begin();
  for (const Vec3& point : table.points) {
    out << fmt::format("{},{},{}", point[0], point[1], point[2]);
    for (int k = 0; k < components; ++k, ++value) {
      out << (std::isnan(*value) ? ",nan" : fmt::format(",{}", *value));  // Never "-nan".
    }
    out << '\n';
  }
}

}  // namespace

void sampleCommand(const SampleOptions& options) {
  checkOptions(options);
  const Solution solution = readSolution(options.results, options.field, options.time);
  const Sampled table =
      options.patch.empty() ? atPoints(solution, options) : onPatch(solution, options);

  std::ofstream file;
  if (!options.output.empty()) file.open(options.output);
  std::ostream& out = options.output.empty() ? std::cout : file;
  printCsv(out, table, options.field, solution.field.components);
  if (!out.flush()) throw writeFailure(options.output.empty() ? "the output" : options.output);
}

}  // namespace spindrift
