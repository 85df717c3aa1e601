#pragma once

#include "settings/models/model_kind.hpp"

namespace spindrift {

struct KEquation : ModelKind {
  double Ck = 0.094;
  double Ce = 1.048;

  About about() const override {
    return {"kEqn", "An equation for the subgrid energy (Yoshizawa 1986)"};
  }
  ModelFamily family() const override { return ModelFamily::Les; }
  std::vector<FieldInfo> fields() const override { return {kField}; }
  void describe(Keys& keys) override {
    keys.coefficient("Ck", Ck);
    keys.coefficient("Ce", Ce);
  }
};

struct DynamicKEquation : ModelKind {
  About about() const override {
    return {"dynamicKEqn",
            "The subgrid energy with coefficients that follow from the resolved flow"};
  }
  ModelFamily family() const override { return ModelFamily::Les; }
  int workArrays() const override { return 22; }  // The filtered tensors.
  std::vector<FieldInfo> fields() const override { return {kField}; }
  FoamForm inFoam() const override { return {{}, {{"filter", "simple"}}}; }
};

std::unique_ptr<Closure> makeClosure(const KEquation& model);
std::unique_ptr<Closure> makeClosure(const DynamicKEquation& model);

}  // namespace spindrift
