"""What Samsung ONE is given. A row has ops, types and limits. No types means the usual ones."""

COMPARISONS = "less less_equal greater greater_equal equal not_equal"

# Its f32 LOGISTIC and MEAN compute in ways that no profile describes.
ROWS = [
    ("add sub mul", "f32 i32 i64 i8 ui8", "rank<=6"),
    # It sizes the output by the shapes and fills it by depth_multiplier, so the two must agree.
    # It keeps strides and dilations in 16 bits.
    ("depthwise_conv_2d", "", "wrong_multiplier=0 wide_window=0"),
    ("conv_2d average_pool_2d softmax dequantize", "", ""),
    ("reshape", "f32 i32 i8", ""),
    ("pad", "f32 i8", "rank<=4"),
    ("split", "f32 i32 i64 ui8", "rank<=6"),
    ("concatenation", "f32 i8 i32 i64 ui8", "rank<=6"),
    # Its kernels assert that a broadcast has at most four axes.
    ("logical_and logical_or", "", "rank<=4"),
    ("logical_and logical_or", "", "broadcast=0 rank<=6"),
    (COMPARISONS, "f32 i32 i64", "rank<=4"),
    ("div floor_div floor_mod maximum minimum", "f32", "rank<=4"),
    ("squared_difference", "f32", "rank>=1 rank<=4"),
    ("floor_div minimum", "i32", "rank<=4"),
    ("floor_mod", "i64", "rank<=4"),
    ("tanh sqrt rsqrt exp log sin cos floor round square abs", "f32", "rank<=6"),
    ("relu relu6 leaky_relu", "f32", "rank<=6"),
    ("neg", "f32 i32 i64", "rank<=6"),
    ("logical_not", "", "rank<=6"),
    ("arg_max arg_min", "f32 i32 i8 ui8", ""),
    ("sum reduce_max", "f32", "input_rank<=4"),
    ("batch_matmul select_v2", "f32", "rank<=4"),
    ("log_softmax l2_normalization", "f32", ""),
    ("transpose pack unpack add_n broadcast_to zeros_like", "f32 i32", ""),
    # It drops batch_dims, and the result that it then gives must fit in six axes.
    ("gather", "f32 i32", "batch_dims=0 rank<=6"),
    ("gather", "f32 i32", "rank<=3"),
    ("slice", "f32 ui8", "rank<=4 wide_indices=0"),
    ("space_to_depth", "f32 ui8", ""),
    ("space_to_batch_nd batch_to_space_nd", "f32 ui8", "rank=4"),
    ("dynamic_update_slice", "f32", ""),
    ("padv2", "f32 i8 ui8", "rank<=4"),
    ("expand_dims depth_to_space", "f32 i8 i32 i64 ui8", ""),
    ("squeeze", "f32 i8 i32 i64 ui8", "input_rank<=6"),
    ("fill shape", "f32 i32 i64", ""),
]
