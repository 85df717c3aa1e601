#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "dictionary/reader.hpp"
#include "document/report.hpp"
#include "importer/translate.hpp"
#include "importer/yaml.hpp"
#include "mesh/host_mesh.hpp"
#include "settings/turbulence.hpp"

namespace spindrift::foam {

enum class Application { Ico, Piso, Pimple, Simple, PorousSimple, Potential };

/// What a solver adds to the flow of its Application.
enum class Variant { Plain, NonNewtonian, Buoyant, Frozen };

struct FolderPatch {
  Patch patch;  ///< Of a mesh that is yet to be built, it has a size of 1.
  Location where;
  Dictionary mapping = {};  ///< The entries of a mappedPatch.

  Names groups() const;  ///< With the one that its type implies.
  bool isWall() const { return patch.isWall() || patch.type == "mappedWall"; }
  bool matches(const std::vector<Key>& keys) const;
};

/// The cells that a topoSetDict puts in a set, or else why that cannot be told.
struct CellSet {
  Yaml selection;
  bool isZone = false;
  std::size_t parts = 1;
  std::optional<Problem> problem = {};
};

/// What the parts of a translation know of the folder, and what they gather for each other.
struct Folder {
  /// Reads the controls, and finds the dialect, the application and the time to start from.
  Folder(const std::filesystem::path& folder, const TranslationOptions& options);

  std::filesystem::path root;
  CaseReader reader;
  config::Report report;
  Names notes;

  Dictionary control, schemes, solution;
  bool isOrg = false;
  bool isModular = false;  ///< Run by foamRun.
  Application application = Application::Ico;
  Variant variant = Variant::Plain;
  std::string algorithmSection;  ///< Of fvSolution.
  std::string startFolder;
  double startTime = 0;

  std::vector<FolderPatch> patches;
  Names meshZones;
  std::string meshFolder;  ///< Empty if the mesh is built from blocks.
  std::map<std::string, CellSet> cellSets;
  std::map<std::string, Yaml> addedZones;

  TurbulenceModel model = TurbulenceModel::Laminar;
  Names modelFields;
  bool hasViscosityLaw = false;
  bool hasLaminarModel = false;  ///< That is where the law is.
  double modelCmu = 0.09;
  Names frameWalls;  ///< Those with MRFnoSlip.
  bool fixesPressure = false;
  Yaml tables;

  bool isSteady() const { return application >= Application::Simple; }
  bool isTurbulent() const { return model != TurbulenceModel::Laminar; }
  const Dictionary& algorithm() const { return solution.section(algorithmSection); }
  bool isBuoyant() const { return variant == Variant::Buoyant; }
  bool isFrozen() const { return variant == Variant::Frozen; }
  bool readsTurbulence() const {
    return application != Application::Ico && application != Application::Potential && !isFrozen();
  }
  Names solvedFields() const;  ///< Of U, p, the model's and T, those that the solver has.
  /// Which differs for p, if that is p_rgh.
  std::string theirName(const std::string& field) const {
    return field == "p" && isBuoyant() ? "p_rgh" : field;
  }
  /// OpenFOAM's time, in a formula. A steady run's t counts iterations.
  std::string clock() const;

  /// The first of these files that exists, plain or gzipped.
  std::optional<std::string> find(const Names& paths) const;
  Dictionary read(const std::string& path) { return reader.dictionary(root / path); }
  /// Returns the name under which formulas can call it.
  std::string addTable(const std::string& about, Yaml table);

  /// Returns what `work` does, or if that throws InputError, notes its problems and returns
  /// nothing.
  template <class Work>
  auto attempt(const Work& work) {
    decltype(work()) result{};
    report.attempt([&] { result = work(); });
    return result;
  }
  void warnOfUnread(const Dictionary& dictionary);
};

/// The folders in this one that are named after a time.
std::map<double, std::string> timesIn(const std::filesystem::path& folder);

inline bool contains(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// Throws InputError: "<what> '<name>' is not supported". `nearest` serves if no choice is spelt
/// alike.
[[noreturn]] void refuse(const Location& where, const std::string& what, const std::string& name,
                         const Names& choices, const std::string& nearest = "");

/// Reads a word that must be one of the choices.
std::string choose(Values& values, const std::string& what, const Names& choices,
                   const std::string& nearest = "");

/// Refuses each of these settings that is there with another value.
void requireUsual(const Dictionary& dictionary, const std::map<std::string, std::string>& usual);

}  // namespace spindrift::foam
