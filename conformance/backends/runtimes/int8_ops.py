"""The int8 ops, which a whole runtime takes alike."""

INT8_OPS = (
    "tfl.conv_2d",
    "tfl.depthwise_conv_2d",
    "tfl.fully_connected",
    "tfl.average_pool_2d",
    "tfl.max_pool_2d",
    "tfl.reshape",
    "tfl.softmax",
    "tfl.logistic",
    "tfl.quantize",
    "tfl.dequantize",
)
# Those of them whose weights may be int4.
WEIGHTED_OPS = ("tfl.conv_2d", "tfl.depthwise_conv_2d", "tfl.fully_connected")

# The opt-in types of QUANTIZE that LiteRT and TFLite Micro both have.
REQUANTIZED_TYPES = "f32-i16 i8-ui8 i8-i16 ui8-i8 i16-i8 i16-i16 i16-i32 i32-i8 i32-i16"
