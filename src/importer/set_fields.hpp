#pragma once

#include "importer/patch_conditions.hpp"

namespace spindrift::foam {

/// What setFields would do to fields that it has not yet been run on, as formulas. If its
/// dictionary holds more than boxes, spheres and cylinders, this warns and does nothing.
class FieldSetter {
 public:
  explicit FieldSetter(Folder& folder);

  Yaml inCells(const FieldFile& file, Yaml value) const {
    return apply(file, std::move(value), false);
  }
  Yaml onFaces(const FieldFile& file, Yaml value) const {
    return apply(file, std::move(value), true);
  }

 private:
  struct Setting {
    std::string field;
    std::vector<double> value;
    std::string region;  // A condition on x, y and z. Empty for all cells.
    bool onFaces;
  };

  void read(const Entry& values, const std::string& region, bool onFaces);
  Yaml apply(const FieldFile& file, Yaml value, bool onFaces) const;

  const Folder& folder_;
  std::vector<Setting> settings_;
};

}  // namespace spindrift::foam
