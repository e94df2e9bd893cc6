"""LiteRT's interpreter. The argument chooses the kernels: reference, optimized or xnnpack."""

import sys
from importlib.metadata import version

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from assay_kit import Backend, Call, Rejected, Result
from litert_ops import ROWS
from passes import passes

KERNELS = sys.argv[1]
RESOLVER = {
    "reference": OpResolverType.BUILTIN_REF,
    "optimized": OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    "xnnpack": OpResolverType.BUILTIN,
}[KERNELS]

backend = Backend(f"litert:{KERNELS} {version('ai-edge-litert')}")


def run(call: Call) -> Result:
    try:
        interpreter = Interpreter(model_content=call.model, experimental_op_resolver_type=RESOLVER)
        interpreter.allocate_tensors()
        outputs = []
        for inputs in passes(call):
            for place, data in zip(interpreter.get_input_details(), inputs, strict=True):
                interpreter.set_tensor(place["index"], data)
            interpreter.invoke()
            # The binding cannot fetch an empty output whose shape was found only while running.
            outputs += [
                np.empty(y["shape"], y["dtype"])
                if 0 in y["shape"]
                else interpreter.get_tensor(y["index"])
                for y in interpreter.get_output_details()
            ]
        return tuple(outputs)
    except (RuntimeError, ValueError) as error:
        raise Rejected(error) from error


for ops, types, limits in ROWS[KERNELS]:
    for op in ops.split():
        backend.op(f"tfl.{op}", model="tflite", types=types, limits=limits)(run)
if KERNELS == "reference":
    # It writes past the end of an i8 state, into the heap.
    backend.op("tfl.svdf", model="tflite", types="i8xi8", isolate=True)(run)
backend.serve()
