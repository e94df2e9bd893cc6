#include "scale16.h"

static bare_scale16 wide_scale(int64_t bias, int32_t multiplier, int32_t shift) {
  const int32_t cut = multiplier < 0x7fff0000 ? (multiplier + 0x8000) >> 16 : INT16_MAX;
  const int32_t factor = shift > 15 ? bare_shift_left(cut, shift - 15) : cut;
  const int32_t right = shift > 15 ? 0 : 15 - shift;
  return (bare_scale16){(int64_t)((uint64_t)bias * (uint64_t)factor + (UINT64_C(1) << right >> 1)),
                        factor, right};
}

const bare_scale16* bare_channel_scales16(assay_call* call, const int32_t* multipliers,
                                          const int32_t* shifts, int32_t channels, bool is_wide) {
  bare_scale16* all = assay_scratch(call, (size_t)channels * sizeof *all, sizeof(int64_t));
  if (!all) return NULL;
  const void* bias = call->input_count > 2 && call->inputs[2].type ? call->inputs[2].data : NULL;
  for (int32_t c = 0; c < channels; ++c) {
    all[c] = is_wide
                 ? wide_scale(bias ? ((const int64_t*)bias)[c] : 0, multipliers[c], shifts[c])
                 : (bare_scale16){bias ? ((const int32_t*)bias)[c] : 0, multipliers[c], shifts[c]};
  }
  return all;
}
