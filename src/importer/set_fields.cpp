#include "importer/set_fields.hpp"

#include <fmt/format.h>

namespace spindrift::foam {
namespace {

std::string squaredDistanceTo(const Vec3& point) {
  return fmt::format("(x - {})^2 + (y - {})^2 + (z - {})^2", point[0], point[1], point[2]);
}

std::string boxCondition(const Dictionary& shape) {
  Vec3 low{}, high{};
  if (const Entry* box = shape.find("box")) {
    Values corners = box->values();
    low = corners.vector();
    high = corners.vector();
  } else {
    low = shape.at("min").vector(ofLength);
    high = shape.at("max").vector(ofLength);
  }
  return fmt::format("x >= {} && x <= {} && y >= {} && y <= {} && z >= {} && z <= {}", low[0],
                     high[0], low[1], high[1], low[2], high[2]);
}

std::string conditionOf(const std::string& kind, const Dictionary& shape) {
  if (kind.rfind("box", 0) == 0) return boxCondition(shape);
  requireUsual(shape, {{"innerRadius", "0"}});
  const double radius = shape.at("radius").number(ofLength);
  if (kind == "sphereToCell") {
    return fmt::format("{} <= {}",
                       squaredDistanceTo(shape.atFirstOf({"origin", "centre"}).vector(ofLength)),
                       radius * radius);
  }
  const Vec3 from = shape.atFirstOf({"point1", "p1"}).vector(ofLength);
  const Vec3 span = shape.atFirstOf({"point2", "p2"}).vector(ofLength) - from,
             axis = span / norm(span);
  const std::string along =
      fmt::format("({}*x + {}*y + {}*z - {})", axis[0], axis[1], axis[2], dot(axis, from));
  return fmt::format("{0} > 0 && {0} < {1} && {2} - {0}^2 < {3}", along, norm(span),
                     squaredDistanceTo(from), radius * radius);
}

}  // namespace

FieldSetter::FieldSetter(Folder& folder) : folder_(folder) {
  const auto file = folder.find({"system/setFieldsDict"});
  if (!file || folder.startFolder.rfind("0.or", 0) != 0) return;
  try {
    const Dictionary all = folder.read(*file);
    if (const Entry* defaults = all.find("defaultFieldValues")) read(*defaults, "", false);
    for (Values regions = all.at("regions").list(); !regions.atEnd();) {
      const std::string kind = choose(regions, "the region",
                                      {"boxToCell", "boxToFace", "sphereToCell", "cylinderToCell"});
      const Dictionary& shape = regions.dictionary();
      read(shape.at("fieldValues"), conditionOf(kind, shape), kind == "boxToFace");
    }
    folder.notes.push_back("setFields: its regions become formulas for the fields of " +
                           folder.startFolder);
  } catch (const InputError& error) {
    settings_.clear();
    folder.report.warn({{folder.root / *file},
                        fmt::format("the fields of {} are used as they are, without setFields",
                                    folder.startFolder),
                        {error.problems().front().message}});
  }
}

void FieldSetter::read(const Entry& values, const std::string& region, bool onFaces) {
  for (Values all = values.list(); !all.atEnd();) {
    const bool isVector =
        choose(all, "the kind of value", {"volScalarFieldValue", "volVectorFieldValue"}) ==
        "volVectorFieldValue";
    Setting setting{all.word(), {}, region, onFaces};
    const Vec3 value = isVector ? all.vector() : Vec3{all.number(), 0, 0};
    setting.value.assign(value.components, value.components + (isVector ? 3 : 1));
    settings_.push_back(std::move(setting));
  }
}

Yaml FieldSetter::apply(const FieldFile& file, Yaml value, bool onFaces) const {
  const Location where = value.node().where;
  for (const Setting& setting : settings_) {
    if (setting.field != folder_.theirName(file.name) || setting.onFaces != onFaces) continue;
    const config::Node before = value.node();
    if (static_cast<int>(setting.value.size()) != file.width ||
        (before.kind == config::Node::Kind::Map && !setting.region.empty())) {
      throw InputError(
          where, fmt::format("setFields cannot be applied to this value of {}", setting.field),
          {"run OpenFOAM's setFields, and start from its folder 0"});
    }
    Names formulas;
    auto component = before.children.begin();
    for (const double own : setting.value) {
      const std::string rest = component != before.children.end() ? (component++)->text
                               : before.text == "noSlip"          ? "0"
                                                                  : before.text;
      formulas.push_back(setting.region.empty()
                             ? fmt::to_string(own)
                             : fmt::format("{} ? {} : {}", setting.region, own, rest));
    }
    value = Yaml::components(formulas).at(where);
  }
  return value;
}

}  // namespace spindrift::foam
