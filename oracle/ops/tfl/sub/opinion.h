// A second opinion on tfl.sub, from Eigen's broadcasting, gemmlowp's fixed point and the host's
// floating point. The host must round to nearest and keep subnormals; NaN results have its bits.
#pragma once

#include <string_view>

#include "oracle/opinion/opinion.h"

namespace assay::opinion {

// Only the type and quantization of `declared_output` are read. `activation` is spelled as in the
// TFLite schema. A case that is both rejected and undefined is reported as rejected.
Opinion sub(const Operand& a, const Operand& b, const Operand& declared_output,
            std::string_view activation, bool pot_scale_int16);

}  // namespace assay::opinion
