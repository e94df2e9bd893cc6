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
