/* The switchable bugs. bugs.jsonl describes each. */
#ifndef BUGS_H
#define BUGS_H

#include <stdbool.h>

#define FOR_EACH_BUG(X)               \
  X(conv_pointwise_pixels_u16)        \
  X(conv_pointwise_bias_per_slice)    \
  X(conv_pointwise_strided_batch)     \
  X(conv_pointwise_corner_shift)      \
  X(conv_line_symmetric_edges)        \
  X(conv_line_checks_wrong_dilation)  \
  X(conv_stem_bottom_pad_zero)        \
  X(conv_stem_tile_ignores_stride)    \
  X(conv_filter_offset_u16)           \
  X(conv_interior_ignores_dilation_h) \
  X(conv_odd_pixel_skips_activation)  \
  X(conv_group_block_multiplier)      \
  X(conv_block_left_shift_first_lane) \
  X(conv_unsigned_pair_saturates)     \
  X(conv_cache_ignores_zero_point)    \
  X(dw_3x3_top_uses_pad_w)            \
  X(dw_3x3_one_edge_only)             \
  X(dw_3x3_tail_bias)                 \
  X(dw_3x3_row_pitch_i16)             \
  X(dw_3x3_cache_by_address)          \
  X(dw_block_shifts_restart)          \
  X(dw_block_absent_bias_stale)       \
  X(dw_tap_count_u8)                  \
  X(dw_5x5_row_sum_i16)               \
  X(dw_temporal_first_tap_floor)      \
  X(dw_multiplier_batch_stuck)        \
  X(dw_one_channel_filter_transposed) \
  X(fc_depth_u16)                     \
  X(fc_filter_offset_skips_tail)      \
  X(fc_third_leftover_row)            \
  X(fc_per_channel_tile_restart)      \
  X(fc_weight_sum_i16)                \
  X(fc_relu_shortcut)                 \
  X(fc_cache_ignores_bias)            \
  X(avg_global_sum_i16)               \
  X(avg_global_tail_stale)            \
  X(avg_reciprocal_q15)               \
  X(avg_2x2_ties_up)                  \
  X(avg_count_one_overhang)           \
  X(max_2x2_odd_width)                \
  X(max_clamp_length_u16)             \
  X(max_3x3_reuse_wrong_stride)       \
  X(max_column_rows_u8)               \
  X(add_scalar_first_keeps_shifts)    \
  X(add_equal_scale_ignores_shift)    \
  X(add_channel_tile_not_advanced)    \
  X(add_block_count_u16)              \
  X(mul_gate_ignores_batch)           \
  X(mul_product_i16)                  \
  X(mul_mask_first_keeps_offsets)     \
  X(mul_scalar_table_unclamped)       \
  X(softmax_max_skips_tail)           \
  X(softmax_table_ignores_shift)      \
  X(softmax_histogram_u8)             \
  X(softmax_two_class_gap_i8)         \
  X(quantize_offset_delta_i8)         \
  X(quantize_table_misses_127)        \
  X(pad_trailing_channels_ignored)    \
  X(pad_between_images_twice_top)     \
  X(concat_column_u16)

#define BUG_ENUMERATOR(name) name,
typedef enum bug_id { no_bug, FOR_EACH_BUG(BUG_ENUMERATOR) bug_id_count } bug_id;

extern bug_id active_bug;

static inline bool bug(bug_id id) { return active_bug == id; }

/* False if no bug has this name. */
bool switch_on_bug(const char* name);

#endif
