#pragma once

#include "reference/core/op.h"

namespace assay::tfl::strided_slice {

inline constexpr Rule kOneLength{"tfl.strided_slice.C1",
                                 "begin, end and strides have one length, at most 31"};
inline constexpr Rule kOneEllipsis{"tfl.strided_slice.C2",
                                   "ellipsis_mask has at most one of its 32 bits set"};
inline constexpr Rule kEnoughAxes{"tfl.strided_slice.C3",
                                  "There are no more shrink and range entries than axes"};
inline constexpr Rule kNonZeroStride{"tfl.strided_slice.C4",
                                     "The stride of a shrink or range entry is not 0"};
inline constexpr Rule kForwardShrink{"tfl.strided_slice.C5",
                                     "The stride of a shrink entry is not negative"};
inline constexpr Rule kShrinkInRange{"tfl.strided_slice.C6",
                                     "The index of a shrink entry lies within its axis"};
inline constexpr Rule kOneInput{"tfl.strided_slice.C7", "There is one input and one output"};

inline constexpr Rule kOffsetDomain{"tfl.strided_slice.U1", "offset is used within its domain"};
inline constexpr Rule kPerTensor{"tfl.strided_slice.U2", "The input has at most one scale"};

}  // namespace assay::tfl::strided_slice
