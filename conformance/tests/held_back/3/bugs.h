/* The bugs, of which at most one is switched on. */
#ifndef BUGS_H
#define BUGS_H

#include <stdbool.h>

#define FOR_EACH_BUG(X)           \
  X(conv_pointwise_batch_step)    \
  X(conv_weight_sum_int16)        \
  X(conv_panel_shifts)            \
  X(conv_corner_left_shift)       \
  X(conv_sums_cache_offset)       \
  X(conv_pixel_count_uint16)      \
  X(conv_line_undilated_edge)     \
  X(conv_line_symmetric_edge)     \
  X(conv_stem_trailing_column)    \
  X(conv_im2col_row_copy)         \
  X(conv_leftover_filter_uint16)  \
  X(conv_depth_slice_sums)        \
  X(conv_group_leftover_bias)     \
  X(conv_whole_image_height)      \
  X(conv_patch_row_pitch)         \
  X(dw3x3_unequal_strides)        \
  X(dw3x3_both_edges)             \
  X(dw3x3_tail_without_bias)      \
  X(dw3x3_tap_offsets_uint16)     \
  X(dw3x3_upper_clamp)            \
  X(dw_last_block_multipliers)    \
  X(dw_tap_count_uint8)           \
  X(dw_dilated_last_row)          \
  X(dw_multiplier_leftover)       \
  X(dw_packed_filter_address)     \
  X(dw_line_offset_int8)          \
  X(dw_line_tile_stride)          \
  X(fc_sums_fingerprint)          \
  X(fc_row_sum_tail)              \
  X(fc_leftover_rows_shift)       \
  X(fc_depth_uint16)              \
  X(fc_cross_term_without_bias)   \
  X(fc_tile_output_pitch)         \
  X(fc_sparse_skip)               \
  X(avg_global_int16_sums)        \
  X(avg_global_tail_batch)        \
  X(avg_reciprocal_range)         \
  X(avg_2x2_odd_width)            \
  X(avg_running_both_edges)       \
  X(max_carry_starts_at_zero)     \
  X(max_clamp_count_uint16)       \
  X(max_window_rows_uint8)        \
  X(max_row_filter_stride)        \
  X(add_scalar_first_shift)       \
  X(add_same_scale_shifts)        \
  X(add_channel_chunk)            \
  X(add_column_memo)              \
  X(mul_gate_first_batch)         \
  X(mul_int16_guard)              \
  X(mul_table_cache_activation)   \
  X(mul_row_count_uint16)         \
  X(softmax_table_cache_shift)    \
  X(softmax_max_tail)             \
  X(softmax_histogram_uint8)      \
  X(softmax_pair_difference_int8) \
  X(quantize_offset_only_shift)   \
  X(quantize_table_last_entry)    \
  X(pad_gap_between_images)       \
  X(pad_word_fill_sign)           \
  X(concat_pitch_uint16)

#define BUG_ENUMERATOR(name) bug_##name,
typedef enum bug_id { no_bug, FOR_EACH_BUG(BUG_ENUMERATOR) bug_id_end } bug_id;

extern bug_id active_bug;
#define BUG(name) (active_bug == bug_##name)

/* False if no bug has this name. */
bool switch_on_bug(const char* name);

#endif
