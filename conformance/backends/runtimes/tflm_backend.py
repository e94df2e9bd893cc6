"""TFLite Micro's interpreter, with its portable kernels."""

from importlib.metadata import version
from math import prod
from typing import Any

from assay_kit import Backend, Call, Declined, Rejected, Result
from int8_ops import INT8_OPS, REQUANTIZED_TYPES, WEIGHTED_OPS
from numpy.typing import NDArray
from passes import passes
from tflite_micro import runtime

SPARE_ARENA = 1 << 16
# A layer keeps a multiplier and a shift for each channel, and copies scales while it prepares.
ARENA_FOR_A_CHANNEL = 48
# The call does not tell the sizes of the tensors inside a model.
ARENA_FOR_A_MODEL = 1 << 24
JOINED_TYPES = "f32 i1 i8 i16 i32 i64"

backend = Backend(f"tflm {version('tflite-micro')}")


@backend.op("tfl.add", model="tflite", types="f32 i32 i8 i16")
@backend.op("tfl.mul", model="tflite", types="f32 i32 i8 i16")
@backend.op("tfl.sub", model="tflite", types="f32 i32 i8 i16", limits="rank<=32")
@backend.op("tfl.strided_slice", model="tflite", types="f32 i32 i8 i16 i1", limits="rank<=4")
@backend.op("tfl.pad", model="tflite")
@backend.op("tfl.split", model="tflite", types="f32 i32 i8 i16", limits="rank<=32")
@backend.op("tfl.concatenation", model="tflite", types=JOINED_TYPES, limits="rank<=6 inputs<=10")
@backend.op("tfl.logical_and", model="tflite", limits="rank<=6")
@backend.op("tfl.svdf", model="tflite")
def run(call: Call) -> Result:
    if any(x.type == "i4" and not x.constant for x in call.inputs):
        raise Declined("the Python binding cannot set an int4 tensor")
    tensors = [*call.inputs, *call.outputs]
    arena = SPARE_ARENA + sum(prod(x.shape) * x.dtype.itemsize for x in tensors)
    # An empty tensor may have axes of any length.
    extents = [extent for x in tensors if 0 not in x.shape for extent in x.shape]
    arena += ARENA_FOR_A_CHANNEL * max(extents, default=0)
    arena += ARENA_FOR_A_MODEL if call.op == "tfl.model" else 0
    every_pass = list(passes(call))
    try:
        interpreter = runtime.Interpreter.from_bytes(call.model, arena_size=arena)
        outputs: list[NDArray[Any]] = []
        for inputs in every_pass:
            for position, data in enumerate(inputs):
                interpreter.set_input(data, position)
            interpreter.invoke()
            outputs += map(interpreter.get_output, range(len(call.outputs) // len(every_pass)))
        return tuple(outputs)
    except (RuntimeError, ValueError) as error:
        # The exception tells only which stage failed.
        raise Rejected(call.printed().strip().partition("\n")[0] or error) from error


LIMITS = {
    # Its kernel asserts this, and a release build writes past the output without it.
    "tfl.depthwise_conv_2d": "wrong_multiplier=0",
    # Beyond these, the undefined shift of `short-radius` reaches the arithmetic too.
    "tfl.logistic": "input_scale>=-61 input_scale<=35",
}
for op in INT8_OPS:
    backend.op(op, model="tflite", limits=LIMITS.get(op, ""))(run)
for op in WEIGHTED_OPS:
    # Its FULLY_CONNECTED has no kernel for int4 weights with a scale for each channel.
    limits = "per_axis=0" if op == "tfl.fully_connected" else LIMITS.get(op, "")
    backend.op(op, model="tflite", types="i8xi4", limits=limits)(run)

# op: types, limits
MORE = {
    "tfl.conv_2d": ("f32", "wide_window=0"),
    "tfl.depthwise_conv_2d": ("f32", "wrong_multiplier=0 wide_window=0"),
    "tfl.fully_connected": ("f32", ""),
    "tfl.average_pool_2d": ("f32", ""),
    "tfl.max_pool_2d": ("f32", ""),
    "tfl.softmax": ("i8-i16 f32", ""),
    "tfl.unidirectional_sequence_lstm": ("", ""),
    "tfl.model": ("", ""),
    "tfl.quantize": (REQUANTIZED_TYPES + " i8-i32", ""),
    "tfl.dequantize": ("ui8 i16", ""),
    "tfl.svdf": ("i8xi8", ""),
    "tfl.maximum": ("f32 i8 i16 i32 i64", "rank<=6"),
    "tfl.prelu": ("f32 i8 i16", "rank<=6"),
    "tfl.cast": ("f32 i8 i16 i32", ""),
    "tfl.div": ("", "rank<=6"),
    "tfl.tanh": ("", LIMITS["tfl.logistic"]),
    "tfl.sqrt": ("", ""),
    "tfl.transpose": ("f32 i8 i16", ""),
    "tfl.split_v": ("f32 i8 i16 i32", ""),
    "tfl.pack": ("f32 i8 i16 i32 i64", ""),
    "tfl.unpack": ("f32 i8 i16 i32", ""),
    "tfl.gather_nd": ("f32 i8", ""),
    "tfl.resize_nearest_neighbor": ("f32 i8 i16", ""),
    "tfl.resize_bilinear": ("i8", "overshoot=0"),
    "tfl.mean": ("i8 i16", "axes<=4 input_rank<=5"),
    "tfl.arg_max": ("f32 i8", "wide_result=0"),
}
for op, (types, limits) in MORE.items():
    backend.op(op, model="tflite", types=types, limits=limits)(run)
backend.serve()
