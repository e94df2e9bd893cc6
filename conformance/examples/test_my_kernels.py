import numpy as np
from assay_kit import Backend

backend = Backend("my_kernels")


@backend.op("tfl.maximum", types="i32 i64", limits="rank<=32")
def maximum(call):
    a, b = call.inputs
    return np.maximum(a.data, b.data)
