// What the families of a gather share with those for variadic data.
#pragma once

#include <optional>

#include "reference/frame/op.h"
#include "vectors/cases/op_generators.h"

namespace assay::derived {

// Random elements, with a scale if the op's form for the draw's type has one.
Tensor drawn_data(Draw& draw, Shape shape);

// The outputs get the data's type and scale. Nothing if the op takes no data of this shape.
// Without a form, the case takes the usual one for that type.
std::optional<Case> arranged_around(Random& random, const OpDescriptor& op, const Tensor& data,
                                    const frame::Form* form = nullptr);

// The same, with its parts filled. It has as many of them as fit in that many lanes, or two.
std::optional<Case> moving(Draw& draw, const Tensor& data, std::size_t most_lanes);

// Draws the elements of all tensors of variadic data. No two of the first few hundred are equal,
// so that a wrong output shows where it was read.
void fill_parts(Random& random, Case& test);

// For an op that joins the tensors of variadic data. The shares are those of its ordinary family.
Families joining_families(const std::vector<Family::Share>& ordinary);
std::vector<Case> with_smaller_parts(const Case& valid);
Case with_other_parts(Random& random, const Case& valid);

}  // namespace assay::derived
