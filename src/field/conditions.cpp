#include "field/conditions.hpp"

#include "device/memory.hpp"

namespace spindrift {
namespace {

// How a type of condition maps to the common form.
struct ConditionRule {
  double normalFraction;
  double tangentialFraction;
  bool givesGradient;
  bool dropsNormalPart;
};

SPINDRIFT_INLINE ConditionRule ruleOf(ConditionType type) {
  switch (type) {
    case ConditionType::FixedValue:
      return {1, 1, false, false};
    case ConditionType::WallVelocity:
      return {1, 1, false, true};
    case ConditionType::Slip:
      return {1, 0, false, true};
    case ConditionType::FixedGradient:
      break;
  }
  return {0, 0, true, false};
}

}  // namespace

template <int C>
Conditions<C>::Conditions(const Grid& grid, const std::vector<Condition>& byPatch, double time)
    : grid_(grid),
      view_{grid.boundary, allocate<Block<C>>("field::conditionValue", grid.boundary.count),
            allocate<Block<C>>("field::conditionGradient", grid.boundary.count),
            allocate<Array<double>>("field::normalFraction", grid.boundary.count),
            allocate<Array<double>>("field::tangentialFraction", grid.boundary.count)} {
  std::vector<Index> patchOfFace;
  std::vector<ConditionType> types;
  std::vector<Instruction> programs;
  std::vector<Index> programStarts = {0};
  for (std::size_t i = 0; i < grid.origin.patches.size(); ++i) {
    const Patch& patch = grid.origin.patches[i];
    if (patch.role() != PatchRole::Physical) continue;
    const Condition& condition = byPatch.at(i);
    patchOfFace.insert(patchOfFace.end(), patch.size, static_cast<Index>(types.size()));
    types.push_back(condition.type);
    (ruleOf(condition.type).normalFraction > 0 ? fixedFaces_ : freeFaces_) += patch.size;
    for (int c = 0; c < C; ++c) {
      const Expression formula = condition.value.empty() ? Expression() : condition.value.at(c);
      programs.insert(programs.end(), formula.program().begin(), formula.program().end());
      programStarts.push_back(static_cast<Index>(programs.size()));
      dependOnTime_ = dependOnTime_ || formula.dependsOnTime();
    }
  }
  fixedFaces_ = grid.communicator.sum(fixedFaces_);
  freeFaces_ = grid.communicator.sum(freeFaces_);
  patchOfFace_ = toDevice("field::patchOfFace", patchOfFace);
  typeOfPatch_ = toDevice("field::typeOfPatch", types);
  programs_ = toDevice("field::programs", programs);
  programStarts_ = toDevice("field::programStarts", programStarts);
  evaluate(time);
}

template <int C>
void Conditions<C>::setTime(double time) const {
  if (dependOnTime_) evaluate(time);
}

template <int C>
void Conditions<C>::evaluate(double time) const {
  const ConditionView<C> view = view_;
  const Block<3> centres = grid_.boundaryCentre;
  const Array<Index> patchOfFace = patchOfFace_, starts = programStarts_;
  const Array<ConditionType> types = typeOfPatch_;
  const Array<Instruction> programs = programs_;
  const Vec<bool, 3> solved{grid_.solved[0], grid_.solved[1], grid_.solved[2]};
  forEach(
      "field::evaluateConditions", view.faces.count, SPINDRIFT_KERNEL(Index b) {
        const Lanes<1> at{b};
        const ConditionRule rule = ruleOf(types(patchOfFace(b)));
        Vec<double, C> given{};
        for (int c = 0; c < C; ++c) {
          const Index program = patchOfFace(b) * C + c;
          if (C == 3 && !solved[c]) continue;
          given[c] =
              spindrift::evaluate(&programs(starts(program)), starts(program + 1) - starts(program),
                                  load(centres, at), time);
        }
        if (C == 3 && rule.dropsNormalPart) {
          double normalPart = 0;
          for (int c = 0; c < C; ++c) normalPart += view.faces.normal(b, c) * given[c];
          for (int c = 0; c < C; ++c) given[c] -= normalPart * view.faces.normal(b, c);
        }
        store(rule.givesGradient ? view.gradient : view.value, at, given);
        view.normalFraction(b) = rule.normalFraction;
        view.tangentialFraction(b) = rule.tangentialFraction;
      });
}

template <int C>
void Conditions<C>::apply(const Block<C>& values) const {
  applyOnFaces(values);
  grid_.halo.exchange(values);
}

template <int C>
void Conditions<C>::applyOnFaces(const Block<C>& values) const {
  const ConditionView<C> view = view_;
  forEach(
      "field::applyConditions", view.faces.count, SPINDRIFT_KERNEL(Index b) {
        store(values, Lanes<1>{view.faces.firstValue + b},
              view.faceValue(b, load(values, Lanes<1>{view.faces.cell(b)})));
      });
}

template class Conditions<1>;
template class Conditions<3>;

}  // namespace spindrift
