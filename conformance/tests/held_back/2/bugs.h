/* The switch for the seeded bugs, which bugs.jsonl describes. */
#ifndef BUGS_H
#define BUGS_H

#include <stdbool.h>

#define FOR_EACH_BUG(X)                       \
  X(conv_cache_ignores_input_offset)          \
  X(conv_unsigned_pairs_saturate)             \
  X(conv_panel_tail_rereads_weights)          \
  X(conv_flat_pixel_count_16_bits)            \
  X(conv_flat_corner_shift)                   \
  X(conv_strided_pointwise_image_pitch)       \
  X(conv_row_copy_tests_row_dilation)         \
  X(conv_row_copy_clips_one_side)             \
  X(conv_filter_offset_16_bits)               \
  X(conv_group_leftover_bias)                 \
  X(conv_odd_pixel_flushed_once)              \
  X(conv_stem_right_edge_from_height)         \
  X(conv_temporal_left_edge_rounds_down)      \
  X(conv_temporal_no_bias_no_offset)          \
  X(conv_flat_ignores_row_stride)             \
  X(depthwise_cache_trusts_address)           \
  X(depthwise_strip_pads_its_halo)            \
  X(depthwise_half_block_stale_scales)        \
  X(depthwise_clamp_skipped_by_lower_bound)   \
  X(depthwise_ring_advances_by_column_stride) \
  X(depthwise_top_padding_cleared_once)       \
  X(depthwise_global_tap_count_8_bits)        \
  X(depthwise_fan_out_pitch_from_height)      \
  X(depthwise_multiplier_tile_restarts_phase) \
  X(depthwise_no_bias_tile_not_cleared)       \
  X(depthwise_temporal_last_tap_rounds_down)  \
  X(depthwise_3x3_ignores_row_dilation)       \
  X(fc_no_bias_drops_cross_term)              \
  X(fc_cache_ignores_bias)                    \
  X(fc_vector_depth_16_bits)                  \
  X(fc_vector_tail_steps_once)                \
  X(fc_vector_left_shift_after_multiply)      \
  X(fc_tile_reuses_first_scales)              \
  X(fc_leftover_rows_stale_input_sums)        \
  X(average_global_tail_reads_first_image)    \
  X(average_global_sum_16_bits)               \
  X(average_quarter_rounds_ties_up)           \
  X(average_reciprocal_16_bits)               \
  X(average_trailing_padding_counted)         \
  X(max_2x2_odd_width_drifts)                 \
  X(max_last_pass_dropped)                    \
  X(max_tap_offset_16_bits)                   \
  X(max_2x2_clamps_first_image)               \
  X(add_same_scale_ignores_shifts)            \
  X(add_equal_counts_taken_as_flat)           \
  X(add_swap_keeps_shifts)                    \
  X(add_run_count_16_bits)                    \
  X(mul_lane_product_16_bits)                 \
  X(mul_table_lacks_last_entry)               \
  X(mul_gate_stays_on_first_image)            \
  X(mul_gate_first_keeps_offsets)             \
  X(softmax_table_ignores_shift)              \
  X(softmax_maximum_stops_at_half_vector)     \
  X(softmax_histogram_8_bits)                 \
  X(softmax_leftover_rows_reread_start)       \
  X(quantize_any_left_shift_is_unity)         \
  X(pad_word_fill_sign_extends)               \
  X(pad_image_gap_twice_top)                  \
  X(concatenation_checks_first_width_only)    \
  X(concatenation_column_16_bits)

#define BUG_ID(bug) BUG_##bug,
typedef enum bug_id { FOR_EACH_BUG(BUG_ID) NO_BUG } bug_id;

extern bug_id active_bug;

#define BUG(bug) (active_bug == BUG_##bug)

/* False if no bug has the name. */
bool switch_on_bug(const char* name);

#endif
