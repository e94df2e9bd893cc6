"""LiteRT's interpreter. The argument chooses the kernels: reference, optimized or xnnpack."""

import sys
from importlib.metadata import version

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from assay_kit import Backend, Call, Rejected, Result
from int8_ops import INT8_OPS, WEIGHTED_OPS

KERNELS = sys.argv[1]
RESOLVER = {
    "reference": OpResolverType.BUILTIN_REF,
    "optimized": OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    "xnnpack": OpResolverType.BUILTIN,
}[KERNELS]
# The Python binding cannot pass bf16.
SLICED_TYPES = "f16 f32 f64 i1 i8 i16 i32 i64 ui8 ui16 ui32 ui64"
JOINED_TYPES = "f16 f32 i1 i8 i16 i32 i64 ui8 ui32"

backend = Backend(f"litert:{KERNELS} {version('ai-edge-litert')}")


@backend.op("tfl.add", model="tflite")
@backend.op("tfl.mul", model="tflite")
@backend.op("tfl.sub", model="tflite", limits="rank<=32")
@backend.op("tfl.pad", model="tflite")
@backend.op("tfl.split", model="tflite", types="f32 i8 i16 i32 i64 ui8", limits="rank<=32")
@backend.op("tfl.strided_slice", model="tflite", types=SLICED_TYPES, limits="rank<=32")
@backend.op("tfl.concatenation", model="tflite", types=JOINED_TYPES, limits="rank<=32")
@backend.op("tfl.logical_and", model="tflite", limits="rank<=32")
@backend.op("tfl.svdf", model="tflite")
def run(call: Call) -> Result:
    try:
        interpreter = Interpreter(model_content=call.model, experimental_op_resolver_type=RESOLVER)
        interpreter.allocate_tensors()
        for place, data in zip(interpreter.get_input_details(), call.model_inputs, strict=True):
            interpreter.set_tensor(place["index"], data)
        interpreter.invoke()
        # The binding cannot fetch an empty output whose shape was found only while running.
        return tuple(
            np.empty(y["shape"], y["dtype"])
            if 0 in y["shape"]
            else interpreter.get_tensor(y["index"])
            for y in interpreter.get_output_details()
        )
    except (RuntimeError, ValueError) as error:
        raise Rejected(error) from error


for op in INT8_OPS:
    backend.op(op, model="tflite")(run)
for op in WEIGHTED_OPS:
    backend.op(op, model="tflite", types="i8xi4")(run)
backend.serve()
