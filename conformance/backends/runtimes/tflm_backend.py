"""TFLite Micro's interpreter, with its portable kernels."""

import re
from importlib.metadata import version
from math import prod
from pathlib import Path
from typing import Any

from assay_kit import Backend, Call, Declined, Rejected, Result
from numpy.typing import NDArray
from passes import passes
from tflite_micro import runtime

OPS = Path(__file__).resolve().parents[2] / "adapters/tflite_micro/ops.inc"
SPARE_ARENA = 1 << 16
# A layer keeps a multiplier and a shift for each channel, and copies scales while it prepares.
ARENA_FOR_A_CHANNEL = 48
# Some layers also keep a sum for each element of the output, or a turned copy of an input.
ARENA_FOR_AN_ELEMENT = 12
# The call does not tell the sizes of the tensors inside a model.
ARENA_FOR_A_MODEL = 1 << 24

backend = Backend(f"tflm {version('tflite-micro')}")


def run(call: Call) -> Result:
    if any(x.type == "i4" and not x.constant for x in call.inputs):
        raise Declined("the Python binding cannot set an int4 tensor")
    tensors = [*call.inputs, *call.outputs]
    arena = SPARE_ARENA + sum(prod(x.shape) * x.dtype.itemsize for x in tensors)
    if call.op in ("tfl.transpose_conv", "tfl.batch_matmul", "tfl.sum", "tfl.mean"):
        arena += ARENA_FOR_AN_ELEMENT * sum(prod(x.shape) for x in tensors)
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


for ops, types, limits in re.findall(r'TAKES\("(.*)", "(.*)", "(.*)"\)', OPS.read_text()):
    for op in ops.split():
        backend.op(op, model="tflite", types=types, limits=limits)(run)
backend.serve()
