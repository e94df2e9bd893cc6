"""A whole backend: SUB on i32 and i64, in NumPy."""

import numpy as np
from assay_kit import Backend, Call, Result

BOUNDS = {"RELU": (0, None), "RELU_N1_TO_1": (-1, 1), "RELU6": (0, 6)}
backend = Backend("my_sub")


@backend.op("tfl.sub", types="i32 i64", limits="rank<=32")
def sub(call: Call) -> Result:
    a, b = call.inputs
    y = np.asarray(a.data - b.data)
    bounds = BOUNDS.get(call.attr_text("activation"))
    return y.clip(*bounds) if bounds else y


backend.serve()
