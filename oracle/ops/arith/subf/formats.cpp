#include "oracle/ops/arith/subf/formats.h"

#include <array>
#include <string_view>

namespace assay::opinion::subf {
namespace {

constexpr auto kFormats = std::to_array<Format>({
    {"f16", 5, 10, 15, Encoding::ieee},
    {"bf16", 8, 7, 127, Encoding::ieee},
    {"tf32", 8, 10, 127, Encoding::ieee},
    {"f32", 8, 23, 127, Encoding::ieee},
    {"f64", 11, 52, 1023, Encoding::ieee},
    {"f80", 15, 63, 16383, Encoding::ieee_stored_lead},
    {"f128", 15, 112, 16383, Encoding::ieee},
    {"f8E5M2", 5, 2, 15, Encoding::ieee},
    {"f8E4M3", 4, 3, 7, Encoding::ieee},
    {"f8E3M4", 3, 4, 3, Encoding::ieee},
    {"f8E4M3FN", 4, 3, 7, Encoding::nan_at_top},
    {"f8E5M2FNUZ", 5, 2, 16, Encoding::nan_at_negative_zero},
    {"f8E4M3FNUZ", 4, 3, 8, Encoding::nan_at_negative_zero},
    {"f8E4M3B11FNUZ", 4, 3, 11, Encoding::nan_at_negative_zero},
    {"f6E2M3FN", 2, 3, 1, Encoding::finite},
    {"f6E3M2FN", 3, 2, 3, Encoding::finite},
    {"f4E2M1FN", 2, 1, 1, Encoding::finite},
    {"f8E8M0FNU", 8, 0, 127, Encoding::power_of_two},
});

}  // namespace

const Format* find_format(std::string_view type) {
  for (const Format& format : kFormats)
    if (format.name == type) return &format;
  return nullptr;
}

}  // namespace assay::opinion::subf
