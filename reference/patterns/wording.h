// Parts of the line that says what an element is made from.
#pragma once

#include <string>

#include "reference/frame/op.h"

namespace assay::frame {

// "scale 0.5, zero point 3". A zero point of 0 is left out.
std::string describe(QuantParams own);

// "a = 3 (scale 0.5)". The input has that element.
std::string describe_element(const Case& valid, const Input& input, std::size_t lane);

// The elements of input 0 that a fold takes in.
Integers folded_elements(const Layout& layout, std::size_t lane);

// "[1, 2, 3]", or "of 100 elements" if they are many.
std::string describe_terms(const Layout& layout, std::size_t lane);

// ", output scale 2, zero point 1", or nothing if the output is not quantized.
std::string describe_output(const Layout& layout, std::size_t lane);

// ", RELU, beta 2": those of these attributes that are not at their defaults. Without names, all.
std::string describe_attributes(const Case& valid, const std::vector<std::string_view>& names = {});

}  // namespace assay::frame
