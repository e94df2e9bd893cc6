// The reference's side of a proof: the op's own program, run on unknowns.
#pragma once

#include "oracle/layer/unknowns.h"

namespace assay::layer {

// A sum with its bias, or the greatest element of a window.
struct Fold {
  Term term;
  Interval range;  // where the facts hold
};

struct Specification {
  explicit Specification(const Unknowns& unknowns);

  std::vector<std::vector<Term>> outputs;
  // That each value fits the type that kernels keep it in. Other cases are disputed.
  std::vector<Term> facts;
  std::vector<Fold> folds;
  // The values that a kernel is likely to compute too.
  std::vector<Term> steps;
};

// Whether the case's own values are legal, and give the reference's answer. If not, assay is wrong.
bool holds_for_its_own_case(const Case& in_scope, const Profile& profile,
                            const ParameterLimits& limits = {});

}  // namespace assay::layer
