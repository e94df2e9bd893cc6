"""What LiteRT is given. A row has ops, types and limits. No types means the usual ones."""

MOVED = "f32 i1 i8 i16 i32 i64 ui8"
MOVED_NUMBERS = "f32 i8 i16 i32 i64 ui8"
CAST_TYPES = ("f32", "i1", "i8", "ui8", "i16", "i32", "ui32", "i64")
# A type alone stands for one of its conversions.
USUAL_CASTS = ("i32-f32", "i8-f32", "ui8-f32", "i16-f32", "f32-i32")
CASTS = [f"{x}-{y}" for x in CAST_TYPES for y in CAST_TYPES if f"{x}-{y}" not in USUAL_CASTS]
# The opt-in types of QUANTIZE that TFLite Micro has too.
REQUANTIZED = "f32-i16 i8-ui8 i8-i16 ui8-i8 i16-i8 i16-i16 i16-i32 i32-i8 i32-i16"

Rows = list[tuple[str, str, str]]

# All three sets of kernels take these.
EVERYWHERE: Rows = [
    ("add mul pad padv2 svdf model unidirectional_sequence_lstm", "", ""),
    ("conv_2d depthwise_conv_2d fully_connected average_pool_2d max_pool_2d reshape", "", ""),
    ("softmax quantize dequantize cast floor_div arg_max arg_min", "", ""),
    ("floor_mod", "i8 i16 i32 i64", ""),
    ("sub logical_and logical_or logical_not", "", "rank<=32"),
    ("conv_2d depthwise_conv_2d fully_connected", "i8xi4", ""),
    ("conv_2d", "ui8 f32 i16 i16-b32 i16xi4", "wide_window=0"),
    ("depthwise_conv_2d", "i16 i16xi4", "wide_window=0"),
    ("fully_connected", "ui8 f32", ""),
    ("average_pool_2d max_pool_2d", "ui8 f32 i16", ""),
    ("softmax", "ui8 i8-i16 i16 f32", ""),
    ("svdf", "f32", ""),
    ("quantize", REQUANTIZED + " f32-ui8 ui8-ui8 ui8-i16", ""),
    ("dequantize", "ui8 i16", ""),
    ("cast", " ".join(CASTS), ""),
    ("split", MOVED_NUMBERS, "rank<=32"),
    # The Python binding cannot pass bf16.
    ("strided_slice", "f16 f32 f64 i1 i8 i16 i32 i64 ui8 ui16 ui32 ui64", "rank<=32"),
    ("concatenation", "f16 f32 i1 i8 i16 i32 i64 ui8 ui32", "rank<=32"),
    ("transpose gather gather_nd slice expand_dims squeeze broadcast_to fill shape", MOVED, ""),
    ("reverse_v2", MOVED, "gap=0"),
    ("split_v pack mirror_pad space_to_batch_nd batch_to_space_nd", MOVED_NUMBERS, ""),
    ("unpack", "f32 i1 i8 i16 i32 ui8", ""),
    ("space_to_depth depth_to_space", "f32 i8 i32 i64 ui8", ""),
    ("select_v2 embedding_lookup broadcast_args reduce_all", "", ""),
    ("dynamic_update_slice", "f32 i1 i8 i16 i32 i64", ""),
    ("embedding_lookup", "i8-f32", ""),
    ("zeros_like cumsum", "f32 i32 i64", ""),
    ("add_n", "f32 i32", ""),
    ("less less_equal greater greater_equal equal not_equal", "", ""),
]

# The faster kernels compute these in ways that no profile describes.
ONLY_REFERENCE: Rows = [
    ("depthwise_conv_2d", "ui8 f32", "wide_window=0"),
    ("fully_connected", "i16 i16-b32 i16xi4", ""),
    ("conv_2d", "f32xi8", "wide_window=0"),
    ("logistic tanh maximum minimum prelu div sqrt rsqrt exp log sin cos elu hard_swish", "", ""),
    ("abs neg square floor ceil round relu relu6 leaky_relu", "", ""),
    ("mean sum reduce_max reduce_min log_softmax l2_normalization l2_pool_2d", "", ""),
    ("batch_matmul transpose_conv", "", ""),
    ("floor_mod", "f32", ""),
    ("transpose_conv", "i16 i16-b32", ""),
    ("squared_difference", "f32 i8 i32", ""),
    ("resize_nearest_neighbor", "f32 i8 i16 i32 ui8", ""),
    ("resize_bilinear", "", "overshoot=0"),
]

FASTER: Rows = [
    # With more channels, its f32 kernel never ends.
    ("depthwise_conv_2d", "ui8 f32", "wide_window=0 output_channels<=4832"),
    ("logistic", "i8 i16", ""),
    ("tanh", "i8", ""),
    ("div", "f32 i32", ""),
    ("mean", "i16", ""),
    ("maximum minimum", "i8 ui8 i16 i32 i64", ""),
    ("prelu", "i8 ui8 i16", ""),
    ("resize_nearest_neighbor", "f32 i16 i32", ""),
    ("resize_bilinear", "i16", "overshoot=0"),
]

ONLY_OPTIMIZED: Rows = [
    ("conv_2d", "f32xi8", "wide_window=0"),
    ("maximum minimum prelu floor_mod", "f32", ""),
    ("sqrt rsqrt sin cos log abs neg square floor ceil round relu relu6", "", ""),
    ("reduce_max reduce_min", "", ""),
    ("squared_difference", "f32 i8 i32", ""),
    ("resize_bilinear", "i8", "overshoot=0"),
]

ROWS = {
    "reference": EVERYWHERE + ONLY_REFERENCE,
    "optimized": EVERYWHERE + FASTER + ONLY_OPTIMIZED,
    "xnnpack": EVERYWHERE + FASTER,
}
