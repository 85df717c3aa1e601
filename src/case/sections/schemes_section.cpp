#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <deque>
#include <iterator>
#include <sstream>
#include <utility>

#include "case/sections/solver_sections.hpp"

namespace spindrift::config {
namespace {

/// A scheme, written as words in OpenFOAM's manner. Only its first mistake is reported.
class Words {
 public:
  explicit Words(const Entry& entry) : entry_(entry) {
    const std::optional<std::string> text = entry.text();
    failed_ = !text;
    std::istringstream stream(text.value_or(""));
    words_.assign(std::istream_iterator<std::string>(stream), {});
  }

  bool atEnd() const { return words_.empty(); }

  /// Takes the next word if it is this one.
  bool skip(std::string_view word) {
    const bool found = !words_.empty() && words_.front() == word;
    if (found) words_.pop_front();
    return found;
  }

  template <class Value, std::size_t N>
  void choose(Value& setting, const Choice<Value> (&table)[N]) {
    for (const Choice<Value>& row : table) {
      if (!skip(row.name)) continue;
      setting = row.value;
      return;
    }
    const std::string word = words_.empty() ? "" : words_.front();
    fail(entry_.problem("unknown choice " + quote(word)).choices(word, "choices", namesIn(table)));
  }

  /// All that is left, if anything is.
  void readCoefficient(double& setting, bool mayBeZero) {
    if (words_.empty() || failed_) return;
    entry_.rewrite(fmt::format("{}", fmt::join(std::exchange(words_, {}), " ")));
    const std::optional<double> value = entry_.number(mayBeZero ? Range::Any : Range::Factor);
    failed_ = !value;
    setting = value.value_or(setting);
    if (setting < 0 || setting > 1)
      fail(entry_.problem(fmt::format("the coefficient must be from 0 to 1, not {}", setting)));
  }

  /// Records the scheme in its plain spelling.
  void finish(const std::string& spelling) {
    if (!words_.empty()) {
      fail(entry_.problem(fmt::format("{} does not belong to this scheme", quote(words_.front())),
                          {"write " + spelling}));
    }
    if (!failed_) entry_.rewrite(spelling);
  }

  void fail(const Problem& problem) {
    if (!std::exchange(failed_, true)) entry_.report().error(problem);
  }

 private:
  Entry entry_;
  std::deque<std::string> words_;
  bool failed_;
};

void readTimeScheme(const Entry& entry, Schemes& schemes) {
  Words words(entry);
  if (!words.skip("Euler")) words.choose(schemes.time, timeSchemes);
  std::string spelling(nameOf(timeSchemes, schemes.time));
  if (schemes.time == TimeScheme::CrankNicolson) {
    words.readCoefficient(schemes.offCentring, true);
    spelling += fmt::format(" {}", schemes.offCentring);
  }
  words.finish(spelling);
}

void readLaplacian(const Entry& entry, Schemes& schemes) {
  Words words(entry);
  if (words.skip("Gauss")) words.skip("linear");
  words.choose(schemes.laplacian, laplacianSchemes);
  std::string spelling(nameOf(laplacianSchemes, schemes.laplacian));
  if (schemes.laplacian == LaplacianScheme::Limited) {
    words.skip("corrected");
    words.readCoefficient(schemes.laplacianLimit, true);
    spelling += fmt::format(" {}", schemes.laplacianLimit);
  }
  words.finish(spelling);
}

// Returns its plain spelling.
std::string readGradient(Words& words, GradientSettings& gradient) {
  for (const auto& [name, limiter] : gradientLimiters) {
    if (gradient.limiter == GradientLimiter::None && words.skip(name)) gradient.limiter = limiter;
  }
  if (words.skip("Gauss")) {
    words.skip("linear");
  } else {
    words.choose(gradient.method, gradientMethods);
  }
  std::string method(nameOf(gradientMethods, gradient.method));
  if (gradient.limiter == GradientLimiter::None) return method;
  words.readCoefficient(gradient.coefficient, false);
  return fmt::format("{} {} {}", nameOf(gradientLimiters, gradient.limiter), method,
                     gradient.coefficient);
}

GradientSettings readGradient(const Entry& entry) {
  GradientSettings gradient;
  Words words(entry);
  words.finish(readGradient(words, gradient));
  return gradient;
}

ConvectionSettings readConvection(const Entry& entry, const std::string& field) {
  ConvectionSettings convection;
  Words words(entry);
  convection.bounded = words.skip("bounded");
  words.skip("Gauss");
  words.choose(convection.scheme, convectionSchemes);
  if (convection.isVectorForm() && field != "U") {
    words.fail(entry.problem("a V scheme is for vectors", {"leave out the V"}));
  }
  if (convection.scheme == ConvectionScheme::WallUpwind && !dissipates(scaleOf(field)))
    words.fail(entry.problem("this scheme is for omega and epsilon", {"use linearUpwind"}));
  std::string spelling = fmt::format("{}{}", convection.bounded ? "bounded " : "",
                                     nameOf(convectionSchemes, convection.scheme));
  if (convection.extrapolates() && convection.scheme != ConvectionScheme::WallUpwind &&
      !words.skip(fmt::format("grad({})", field)) && !words.atEnd()) {
    convection.hasOwnGradient = true;
    spelling += " " + readGradient(words, convection.gradient);
  }
  if (convection.isLimitedLinear()) {
    words.readCoefficient(convection.coefficient, false);
    spelling += fmt::format(" {}", convection.coefficient);
  }
  words.finish(spelling);
  return convection;
}

HybridBlend readHybrid(const Entry& entry, const FlowSettings& flow) {
  entry.withKeys({"type", "resolved", "modelled", "speed", "length", "CDES", "shares",
                  "vorticity_limit", "viscosity_limit"});
  if (entry["type"].oneOf({"DEShybrid"}) && !resolvesEddies(flow.turbulence.model))
    entry["type"].error("this scheme needs the filter width of a model that resolves eddies");
  HybridBlend hybrid;
  hybrid.speed = entry.required("speed", "10").number(Range::Positive).value_or(1);
  hybrid.length = entry.required("length", "1").number(Range::Positive).value_or(1);
  entry.read("CDES", hybrid.CDES, Range::Positive);
  const std::vector<Entry> shares = entry.orDefault("shares", "[0, 1]").items(2);
  if (!shares.empty()) {
    hybrid.leastShare = shares[0].number(Range::NotNegative).value_or(0);
    hybrid.mostShare = shares[1].number(Range::Factor).value_or(1);
  }
  if (hybrid.leastShare > hybrid.mostShare) entry["shares"].error("the first exceeds the second");
  entry.read("vorticity_limit", hybrid.vorticityLimit, Range::Positive);
  entry.read("viscosity_limit", hybrid.viscosityLimit, Range::NotNegative);
  return hybrid;
}

void readCourantRange(const Entry& entry, ConvectionBlend& blend) {
  entry.withKeys({"below", "above", "courant"});
  const std::vector<Entry> range = entry.required("courant", "[1, 10]").items(2);
  if (!range.empty()) {
    blend.lowCourant = range[0].number(Range::NotNegative).value_or(0);
    blend.highCourant = range[1].number(Range::Positive).value_or(HUGE_VAL);
  }
  if (blend.highCourant <= blend.lowCourant)
    entry["courant"].error("the second must exceed the first");
}

void readVelocityConvection(const Entry& entry, FlowSettings& flow) {
  Schemes& schemes = flow.schemes;
  if (!entry.is(Node::Kind::Map)) {
    schemes.convection = readConvection(entry, "U");
    return;
  }
  ConvectionBlend blend;
  if (entry["type"]) {
    blend.hybrid = readHybrid(entry, flow);
    schemes.convection = readConvection(entry.orDefault("resolved", "linear"), "U");
    blend.second = readConvection(entry.orDefault("modelled", "linearUpwind"), "U");
  } else {
    schemes.convection = readConvection(entry.required("below", "linear"), "U");
    blend.second = readConvection(entry.required("above", "linearUpwind"), "U");
    readCourantRange(entry, blend);
    if (flow.isSteady()) entry.error("a steady run has no Courant number to blend by");
  }
  if (blend.second.bounded != schemes.convection.bounded)
    entry.error("both schemes must be bounded, or neither");
  schemes.blend = blend;
}

// One scheme for all, or a map by field with a default.
void readGradients(const Entry& entry, FlowSettings& flow) {
  Schemes& schemes = flow.schemes;
  const bool byField = entry.is(Node::Kind::Map);
  if (byField) entry.withKeys(withScalars({"default", "U", "p"}, flow));
  schemes.gradient = readGradient(byField ? entry.orDefault("default", "gauss") : entry);
  const auto gradientOf = [&](const std::string& field) {
    return byField && entry[field] ? readGradient(entry[field]) : schemes.gradient;
  };
  schemes.gradientU = gradientOf("U");
  schemes.gradientP = gradientOf("p");
  for (ScalarSettings* field : flow.allScalars()) field->gradient = gradientOf(field->name);
}

// Steady and Reynolds-averaged flows have cells too coarse for central differences.
bool isCoarse(const FlowSettings& flow) {
  return flow.isSteady() ||
         (!flow.turbulence.isLaminar() && !resolvesEddies(flow.turbulence.model));
}

// Upwinding would damp resolved eddies, so a detached-eddy model takes only a little. On irregular
// cells, central differences are unstable.
std::string usualVelocityConvection(const FlowSettings& flow, bool isIrregular) {
  if (isCoarse(flow) || (isIrregular && flow.turbulence.isLaminar())) return "linearUpwind";
  return isIrregular || (!flow.turbulence.isLaminar() && !isSubgrid(flow.turbulence.model))
             ? "LUST"
             : "linear";
}

}  // namespace

void fillConvection(const Entry& root, bool isUnstructured, FlowSettings& flow) {
  const Entry section = root["schemes"]["convection"];
  const bool isIrregular = isUnstructured && flow.isAccurate();
  const std::string bounded = flow.isSteady() ? "bounded " : "";
  const auto fill = [&](const std::string& field, const std::string& usual,
                        ConvectionSettings& setting) {
    if (section && !section[field])
      setting = readConvection(section.orDefault(field, bounded + usual), field);
  };
  fill("U", usualVelocityConvection(flow, isIrregular), flow.schemes.convection);
  for (ScalarSettings& field : flow.turbulence.fields) {
    // Irregular cells carry a wall cell's large dissipation outwards, if it is taken from upstream.
    const bool byWall = isIrregular && dissipates(scaleOf(field.name));
    fill(field.name,
         resolvesEddies(flow.turbulence.model) ? "limitedLinear 1"
         : byWall                              ? "wallUpwind"
                                               : "upwind",
         field.convection);
  }
  // A limiter on the faces keeps steady iterations from settling.
  for (ScalarSettings& field : flow.scalars) {
    fill(field.name, flow.isSteady() ? "linearUpwind cellLimited gauss 1" : "limitedLinear 1",
         field.convection);
  }
}

void readSchemes(const Entry& root, FlowSettings& flow) {
  const Entry section = root.section("schemes", {"time", "convection", "laplacian", "gradient",
                                                 "flux_correction", "transposed_stress"});
  Schemes& schemes = flow.schemes;
  const bool resolved = resolvesEddies(flow.turbulence.model);
  if (flow.isSteady()) {
    section.refuse({"time", "flux_correction"}, "a steady run has no time derivative");
    schemes.time = TimeScheme::Steady;
  } else {
    const bool averaged = !flow.turbulence.isLaminar() && !resolved;
    const bool secondOrder = flow.isAccurate() ? !averaged || !flow.motions.empty() : resolved;
    readTimeScheme(section.orDefault("time", secondOrder ? "backward" : "euler"), schemes);
    if (flow.isAccurate()) schemes.fluxCorrection = FluxCorrection::Consistent;
    section.read("flux_correction", schemes.fluxCorrection, fluxCorrections);
    if (schemes.fluxCorrection == FluxCorrection::Consistent)
      flow.quirks.lagsBoundaryPressure = false;
  }

  const Entry convection = section.section("convection", withScalars({"U"}, flow));
  if (convection["U"]) readVelocityConvection(convection["U"], flow);
  for (ScalarSettings* field : flow.allScalars()) {
    if (convection[field->name])
      field->convection = readConvection(convection[field->name], field->name);
  }
  for (ScalarSettings& field : flow.turbulence.fields) field.staysPositive = flow.isAccurate();
  readLaplacian(section.orDefault("laplacian", "corrected"), schemes);
  // A limiter would set the shear rate to zero at every peak of a component. With 0.5 it leaves
  // smooth flow alone, and still guards against bad cells.
  const bool limits =
      isCoarse(flow) && !(flow.viscosity && flow.viscosity->dependsOn(local::ShearRate));
  const std::string limited =
      fmt::format("{{default: gauss, U: cellLimited gauss {}}}", flow.isAccurate() ? 0.5 : 1);
  readGradients(section.orDefault("gradient", limits ? limited : "gauss"), flow);
  if (flow.isAccurate()) schemes.dilatation = 1;
  // With one viscosity it is zero but for its error.
  schemes.transposedStress = (flow.algorithm != Algorithm::Piso && !flow.isAccurate()) ||
                             !flow.turbulence.isLaminar() || flow.viscosity;
  const Entry stress = section["transposed_stress"];
  schemes.viscosityGradient = stress.says("viscosity_gradient");
  if (!stress && !schemes.transposedStress && flow.isAccurate()) return;  // The walls decide.
  if (!schemes.viscosityGradient)
    return section.read("transposed_stress", schemes.transposedStress);
  schemes.transposedStress = false;
  if (!flow.turbulence.isLaminar()) stress.error("this form is for laminar flow", {"use true"});
}

}  // namespace spindrift::config
