// Quantized functions that kernels work out in f32, ahead of time, and then look up.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "reference/frame/lane.h"

namespace assay::frame {

inline constexpr ParameterSpec kInputScale{"input_scale", "The scale of x"};
inline constexpr ParameterSpec kOutputScale{
    "output_scale", "The scale of the output",
    [](const Case& c) { return Integers{std::bit_cast<std::uint32_t>(output_of(c).scale)}; }};

// The f32 that an element of the op's quantized data stands for.
Word real_value(Lane& l);

// The level of the output that is nearest to t. A math library may have given t an error of up to
// `share` of `part`, so the level that this leads to is right too.
Word nearest_level(Lane& l, Word t, Word part, float share = 0x1p-23F);

// An i16 takes a table of 513 entries, between which it is interpolated.
using Table = std::vector<std::int32_t>;
Word interpolate(std::span<const std::int32_t> table, Word x);

// The table of f over the levels of an input with this scale and zero point. Each entry is moved by
// half of the error that interpolation makes at the middle of its stretch.
template <typename Real>
Table table_of(const std::function<Real(Real)>& f, Real scale, std::int32_t zero_point,
               Real output_scale);

// An element of the op's i16 data through the table of f. If that calls a math library, so does the
// table that its last bit may lead to.
Word through_a_table(Lane& l, const std::function<float(float)>& f, bool calls_a_library);

// SOFTMAX of an i16, with tables that are worked out in this type.
template <typename Real>
Word softmax_by_tables(Lane& l);

}  // namespace assay::frame
