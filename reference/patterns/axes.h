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
inline constexpr Condition kHasTerms{.statement =
                                         "There is an axis, and the extents of x on the axes "
                                         "multiply to a number from 1 to 2^31 - 1",
                                     .check = check_folded_terms,
                                     .spoil = without_terms};

inline constexpr Caveat kVariableAxes{Level::extended, "the second input is not constant",
                                      [](const Case& c) { return !c.inputs[1]->constant; }};

std::vector<Feature> axes_features();
inline constexpr Feature kAxesCount{"axes", "The number of elements in `axes`", [](const Case& c) {
                                      return static_cast<std::int64_t>(c.inputs[1]->size());
                                    }};

// For each axis of x, 1 if it is folded. The starter kernel reads this.
ParameterSpec folded_parameter();

// Draws the axes and `keep_dims`. Kernels have a routine for the rows and columns of an image.
void draw_axes(Random& random, Case& c);

// Among many random terms, the greatest or the least would always be near the end of the type, and
// come early. So the terms are halved, and one or two of each element's become a peak of this sign.
void plant_peaks(Random& random, Case& c, int sign);

// Random integers add up to little. These move close to one end of their type.
void gather_near_an_end(Random& random, Tensor& x);

}  // namespace assay::frame
