"""LiteRT's interpreter. The argument chooses the kernels: reference, optimized or xnnpack."""

import sys
from importlib.metadata import version

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from assay_kit import Backend, Call, Rejected, Result
from int8_ops import INT8_OPS, REQUANTIZED_TYPES, WEIGHTED_OPS
from passes import passes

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


for op in INT8_OPS:
    backend.op(op, model="tflite")(run)
for op in WEIGHTED_OPS:
    backend.op(op, model="tflite", types="i8xi4")(run)

# op: types, limits
MORE = {
    "tfl.conv_2d": ("ui8 f32 f32xi8", "wide_window=0"),
    "tfl.depthwise_conv_2d": ("ui8 f32", "wide_window=0"),
    "tfl.fully_connected": ("ui8 f32", ""),
    "tfl.average_pool_2d": ("ui8 f32", ""),
    "tfl.max_pool_2d": ("ui8 f32", ""),
    "tfl.softmax": ("ui8 i8-i16 f32", ""),
    "tfl.quantize": (REQUANTIZED_TYPES + " f32-ui8 ui8-ui8 ui8-i16", ""),
    "tfl.dequantize": ("ui8 i16", ""),
    "tfl.tanh": ("", ""),
    "tfl.maximum": ("", ""),
    "tfl.prelu": ("", ""),
    "tfl.cast": ("", ""),
    "tfl.div": ("", ""),
    "tfl.floor_div": ("", ""),
    "tfl.sqrt": ("", ""),
    "tfl.transpose": ("f32 i1 i8 i16 i32 i64 ui8", ""),
    "tfl.split_v": ("f32 i8 i16 i32 i64 ui8", ""),
    "tfl.pack": ("f32 i8 i16 i32 i64 ui8", ""),
    "tfl.unpack": ("f32 i1 i8 i16 i32 ui8", ""),
    "tfl.gather_nd": ("f32 i1 i8 i16 i32 i64 ui8", ""),
    "tfl.resize_nearest_neighbor": ("f32 i8 i16 i32 ui8", ""),
    "tfl.resize_bilinear": ("", "overshoot=0"),
    "tfl.mean": ("", ""),
    "tfl.arg_max": ("", ""),
    "tfl.unidirectional_sequence_lstm": ("", ""),
    "tfl.model": ("", ""),
}
# The faster kernels compute some types in ways that no profile describes, and leave those out.
if KERNELS != "reference":
    MORE |= {
        # With more channels, its f32 kernel never ends.
        "tfl.depthwise_conv_2d": ("ui8 f32", "wide_window=0 output_channels<=4832"),
        "tfl.tanh": ("i8", ""),
        "tfl.mean": ("i16", ""),
        "tfl.resize_nearest_neighbor": ("f32 i16 i32", ""),
        "tfl.resize_bilinear": ("i8 i16", "overshoot=0"),
    }
if KERNELS == "xnnpack":
    del MORE["tfl.sqrt"]
    MORE |= {
        "tfl.conv_2d": ("ui8 f32", "wide_window=0"),
        "tfl.maximum": ("i8 ui8 i16 i32 i64", ""),
        "tfl.prelu": ("i8 ui8 i16", ""),
        "tfl.resize_bilinear": ("i16", "overshoot=0"),
    }
for op, (types, limits) in MORE.items():
    backend.op(op, model="tflite", types=types, limits=limits)(run)
backend.serve()
