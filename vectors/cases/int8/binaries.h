// What the generators and traits of ADD and MUL share.
#pragma once

#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/int8/rescalings.h"

namespace assay::int8 {

// Turns an i8 case of SUB into one of the op that is drawn.
using Conversion = Case (*)(Draw& draw, Case difference);

// That many of the i8 cases of SUB's family, spread evenly over it. They have been tuned for every
// broadcasting loop and rounding step that a binary kernel has.
Family borrowed(std::string_view name, Conversion convert, std::size_t standard,
                std::size_t smoke = 1);
// Those that vary the shapes.
Families borrowed_shapes(Conversion convert);

// Its operands and activation, as a case of the op.
Case as_case_of(const OpDescriptor& op, Case difference);

// A, for each lane, from a - za and b - zb.
Integers each_pair_of(const Case& valid,
                      const std::function<std::int64_t(std::int64_t, std::int64_t)>& rule);

// Where real runtimes go wrong in ADD, SUB and MUL alike. `in_tflm` predicts the op at high ranks.
std::vector<Predicate> binary_departures(AnswerPrediction in_tflm);

// Cases with the plainest ties, in the shapes of this one.
std::vector<Case> binary_reductions(const Case& valid);

Traits binary_traits(std::vector<TraitSet> (*of_lanes)(const Case&));

}  // namespace assay::int8
