#pragma once

#include <string_view>
#include <vector>

namespace spindrift {

enum class PropertyKind { Viscosity, Permeability, Forchheimer, Other };

/// A named formula. Its parameters stand in braces, and are formulas themselves.
struct Law {
  struct Parameter {
    std::string_view name;
    std::string_view usual = {};  ///< Empty if it must be given.
  };

  std::string_view name;
  PropertyKind kind;  ///< Other serves every kind.
  std::vector<Parameter> parameters;
  std::string_view formula;
};

/// The viscosities are in OpenFOAM's forms, with its names.
inline std::vector<Law> laws() {
  using Kind = PropertyKind;
  return {
      {"powerLaw",
       Kind::Viscosity,
       {{"k"}, {"n"}, {"nuMin"}, {"nuMax"}},
       "max({nuMin}, min({nuMax}, {k}*max(shear_rate, 1e-15)^({n} - 1)))"},
      {"CrossPowerLaw",
       Kind::Viscosity,
       {{"nu0"}, {"nuInf"}, {"m"}, {"n"}},
       "{nuInf} + ({nu0} - {nuInf})/(1 + ({m}*shear_rate)^{n})"},
      {"BirdCarreau",
       Kind::Viscosity,
       {{"nu0"}, {"nuInf"}, {"k"}, {"n"}, {"a", "2"}},
       "{nuInf} + ({nu0} - {nuInf})*(1 + ({k}*shear_rate)^{a})^(({n} - 1)/{a})"},
      {"Casson",
       Kind::Viscosity,
       {{"m"}, {"tau0"}, {"nuMin", "0"}, {"nuMax"}},
       "max({nuMin}, min({nuMax}, (sqrt({tau0}/max(shear_rate, 1e-100)) + sqrt({m}))^2))"},
      {"HerschelBulkley",
       Kind::Viscosity,
       {{"k"}, {"n"}, {"tau0"}, {"nu0"}},
       "min({nu0}, ({tau0} + {k}*max(shear_rate, 1e-100)^{n})/max(shear_rate, 1e-100))"},
      {"Arrhenius",
       Kind::Other,
       {{"value"}, {"at"}, {"activation"}, {"of", "T"}},
       "{value}*exp({activation}*(1/{of} - 1/{at}))"},
      {"KozenyCarman",
       Kind::Permeability,
       {{"diameter"}, {"constant", "180"}},
       "{diameter}^2/{constant}*porosity^3/(1 - porosity)^2"},
      {"Ergun", Kind::Permeability, {{"diameter"}}, "{diameter}^2/150*porosity^3/(1 - porosity)^2"},
      {"Ergun", Kind::Forchheimer, {{"diameter"}}, "3.5/{diameter}*(1 - porosity)/porosity^3"},
  };
}

}  // namespace spindrift
