"""TFLite Micro's interpreter, with its portable kernels."""

from importlib.metadata import version
from math import prod

from assay_kit import Backend, Call, Declined, Rejected, Result
from int8_ops import INT8_OPS, WEIGHTED_OPS
from tflite_micro import runtime

SPARE_ARENA = 1 << 16
# A layer keeps a multiplier and a shift for each channel, and copies scales while it prepares.
ARENA_FOR_A_CHANNEL = 48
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
    try:
        interpreter = runtime.Interpreter.from_bytes(call.model, arena_size=arena)
        for position, data in enumerate(call.model_inputs):
            interpreter.set_input(data, position)
        interpreter.invoke()
        return tuple(interpreter.get_output(position) for position in range(len(call.outputs)))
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
backend.serve()
