#pragma once

#include "reference/core/op.h"

namespace assay::tfl::sub {

inline constexpr Rule kTwoInputs{"tfl.sub.C1", "There are two inputs and one output"};
inline constexpr Rule kSameType{"tfl.sub.C2", "a and b have one type"};
inline constexpr Rule kKnownType{"tfl.sub.C3", "The type is f32, i32, i64, i8, ui8 or i16"};
inline constexpr Rule kShapesBroadcast{"tfl.sub.C4", "The shapes broadcast"};
inline constexpr Rule kZeroPointInType{"tfl.sub.C5", "An 8-bit zero point lies within its type"};
inline constexpr Rule kSymmetricInt16{"tfl.sub.C6", "An i16 zero point is 0"};
// C7 and U2 are retired.
inline constexpr Rule kBoundInRange{
    "tfl.sub.C8", "An activation bound over the output scale is at most 2^31 in size"};
inline constexpr Rule kPositiveScales{
    "tfl.sub.C9", "Each input has one positive scale, and the output's is not negative or NaN"};
inline constexpr Rule kFiniteScales{"tfl.sub.C10", "T and D are finite"};
inline constexpr Rule kRatioNotOne{"tfl.sub.C11", "The output ratio T / D is not 1"};

inline constexpr Rule kOutputScale{"tfl.sub.U1", "The output has a scale"};
inline constexpr Rule kBoundFits{"tfl.sub.U3", "A quantized activation bound fits int32"};
inline constexpr Rule kOutputType{"tfl.sub.U4", "A declared output has the type of the inputs"};

}  // namespace assay::tfl::sub
