// Many faults are an op's own arithmetic with one slip, so their predictions rewrite its program.
#pragma once

#include <functional>

#include "reference/lane/rewriting.h"
#include "vectors/runtimes/prediction.h"

namespace assay::runtimes {

using Rewrite = std::function<void(frame::Program& program)>;
// False for an element that is made from stray memory.
using IsDetermined = std::function<bool(std::size_t lane)>;

// Whether this is what the reference kernels of LiteRT or TFLite Micro give on x86-64 after that
// slip. There, what does not fit wraps, and the count of a shift is taken modulo the width.
bool answers_on_x86(const Case& computed, const Computed& got, const Rewrite& slip = nullptr,
                    const IsDetermined& is_determined = nullptr);

}  // namespace assay::runtimes
