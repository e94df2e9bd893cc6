// Each element of the output folds the elements of x that differ only on some axes. The second
// input names those. The terms are in row-major order.
#pragma once

#include "reference/frame/op.h"
#include "reference/patterns/arranging.h"

namespace assay::frame {

// With an attribute `keep_dims` that is true, the folded axes stay, with the extent 1.
std::shared_ptr<const Pattern> over_axes(Arrange arrange);

// The rest are for a case of such an op. Its x has each axis that it names.
std::vector<bool> folded_axes(const Case& test);
std::int64_t folded_terms(const Case& test);

Breach check_folded_axes(const Case& test);
Breach check_folded_terms(const Case& test);
void without_terms(Case& valid);
inline constexpr Condition kAxesExist{
    "Each axis is at least minus the rank of x, and less than that rank", check_folded_axes};
inline constexpr Condition kHasTerms{
    "There is an axis, and the extents of x on the axes multiply to a number from 1 to 2^31 - 1",
    check_folded_terms, nullptr, without_terms};

inline constexpr Caveat kVariableAxes{Level::extended, "the second input is not constant",
                                      [](const Case& c) { return !c.inputs[1]->constant; }};

std::vector<Feature> axes_features();

// Random integers add up to little. These move close to one end of their type.
void gather_near_an_end(Random& random, Tensor& x);

}  // namespace assay::frame
