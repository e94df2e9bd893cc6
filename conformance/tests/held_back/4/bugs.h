/* The bugs that can be switched on, one at a time. bugs.jsonl describes them. */
#ifndef BUGS_H
#define BUGS_H

#include <stdbool.h>

#define FOR_EACH_BUG(X)                    \
  X(conv_pointwise_pixel_count_u16)        \
  X(conv_pointwise_corner_shift)           \
  X(conv_pointwise_last_panel_sum)         \
  X(conv_pointwise_sums_cache_offset)      \
  X(conv_strided_pointwise_batch_rows)     \
  X(conv_full_width_stride_axis)           \
  X(conv_temporal_symmetric_edge)          \
  X(conv_temporal_padding_i8)              \
  X(conv_stem_bottom_row_zero)             \
  X(conv_stem_line_limit_in_pixels)        \
  X(conv_im2col_filter_offset_u16)         \
  X(conv_im2col_row_copy_dilation)         \
  X(conv_im2col_odd_pixel_first_image)     \
  X(conv_im2col_unsigned_pairs_saturate)   \
  X(conv_grouped_tail_multiplier)          \
  X(depthwise_3x3_tail_left_shift)         \
  X(depthwise_3x3_left_border_axis)        \
  X(depthwise_3x3_tap_offset_i16)          \
  X(depthwise_3x3_fold_needs_bias)         \
  X(depthwise_3x3_cache_by_address)        \
  X(depthwise_last_block_shifts)           \
  X(depthwise_tap_count_u8)                \
  X(depthwise_last_dilated_row)            \
  X(depthwise_5x5_row_sum_i16)             \
  X(depthwise_multiplier_image_pitch)      \
  X(depthwise_single_channel_early_narrow) \
  X(depthwise_column_keeps_dilation)       \
  X(fc_vector_tail_after_half_step)        \
  X(fc_vector_depth_u16)                   \
  X(fc_vector_rounding_u16)                \
  X(fc_tile_shared_shift)                  \
  X(fc_band_stale_row_sums)                \
  X(fc_weight_sum_i16)                     \
  X(fc_folded_cache_ignores_bias)          \
  X(average_global_late_flush)             \
  X(average_global_reciprocal_range)       \
  X(average_global_block_first_image)      \
  X(average_2x2_tail_ties_up)              \
  X(average_bottom_edge_count)             \
  X(max_2x2_row_pitch)                     \
  X(max_3x3_carry_across_rows)             \
  X(max_window_rows_u8)                    \
  X(max_clamp_skipped_by_minimum)          \
  X(add_scalar_first_keeps_shifts)         \
  X(add_channel_vector_later_chunks)       \
  X(add_equal_scales_by_multiplier)        \
  X(add_merges_opposite_broadcasts)        \
  X(mul_gate_first_image)                  \
  X(mul_narrow_product_equal_offsets)      \
  X(mul_pixel_gate_first_offsets)          \
  X(mul_block_count_u16)                   \
  X(softmax_table_cache_ignores_shift)     \
  X(softmax_maximum_skips_tail)            \
  X(softmax_histogram_u8)                  \
  X(softmax_two_class_difference_i8)       \
  X(quantize_offset_delta_i8)              \
  X(quantize_table_last_entry)             \
  X(pad_image_gap_symmetric)               \
  X(pad_channel_fill_sign_extends)         \
  X(concatenation_row_pitch_u16)

#define BUG_ENUMERATOR(name) bug_##name,
typedef enum bug_id { no_bug, FOR_EACH_BUG(BUG_ENUMERATOR) } bug_id;

extern bug_id active_bug;

#define BUG(name) (active_bug == bug_##name)

/* False if there is no bug of that name. */
bool switch_on_bug(const char* name);

#endif
