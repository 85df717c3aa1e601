#pragma once

// The parts of a translation, in the order in which they need each other. Each returns a section of
// the case, and either throws InputError or notes its problems in the folder's report.

#include "importer/folder.hpp"

namespace spindrift::foam {

/// Also lists the folder's patches and zones. Its `zones` are left to the caller.
Yaml translateMesh(Folder& folder, bool meshOnly);
Yaml translateBlocks(Folder& folder, const Dictionary& blockMeshDict);
/// Fills the folder's cellSets.
void readTopoSets(Folder& folder);

/// The file in constant/ that has the first name in openfoam.com, and the second in openfoam.org.
Dictionary readProperties(Folder& folder, const std::string& ofCom, const std::string& ofOrg);

Yaml translateFluid(Folder& folder);
/// Also sets the folder's model and modelFields.
Yaml translateTurbulence(Folder& folder);

Yaml translateScalars(Folder& folder);
Yaml translateBuoyancy(Folder& folder);

struct FieldSections {
  Yaml boundaries, initial;
};
FieldSections translateFields(Folder& folder);

/// Adds the keys that say when a run starts, steps and ends.
void translateTime(Folder& folder, Yaml& solver);
Yaml translateAlgorithm(Folder& folder);
Yaml translateSchemes(Folder& folder);
Yaml translateLinearSolvers(Folder& folder);
Yaml translateSources(Folder& folder);
Yaml translateOutput(Folder& folder);
/// Returns the monitors, and adds fields to the output.
Yaml translateFunctions(Folder& folder, Yaml& output);

}  // namespace spindrift::foam
