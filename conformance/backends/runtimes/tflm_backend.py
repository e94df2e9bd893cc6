"""TFLite Micro's interpreter, with its portable kernels."""

from importlib.metadata import version
from math import prod

from assay_kit import Backend, Call, Rejected, Result
from int8_ops import INT8_OPS
from tflite_micro import runtime

SPARE_ARENA = 1 << 16

backend = Backend(f"tflm {version('tflite-micro')}")


@backend.op("tfl.add", model="tflite", types="f32 i32 i8 i16")
@backend.op("tfl.mul", model="tflite", types="f32 i32 i8 i16")
@backend.op("tfl.sub", model="tflite", types="f32 i32 i8 i16", limits="rank<=32")
@backend.op("tfl.strided_slice", model="tflite", types="f32 i32 i8 i16 i1", limits="rank<=4")
@backend.op("tfl.pad", model="tflite")
@backend.op("tfl.split", model="tflite", types="f32 i32 i8 i16", limits="rank<=32")
def run(call: Call) -> Result:
    tensors = [*call.inputs, *call.outputs]
    arena = SPARE_ARENA + sum(prod(x.shape) * x.dtype.itemsize for x in tensors)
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
backend.serve()
