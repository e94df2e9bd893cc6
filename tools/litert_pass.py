"""Prints the seconds that LiteRT's reference kernels take for one pass through a model, on one
thread: the least of several. Run it with the Python of build/runtimes."""

import sys
import timeit

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType

interpreter = Interpreter(
    sys.argv[1], experimental_op_resolver_type=OpResolverType.BUILTIN_REF, num_threads=1
)
interpreter.allocate_tensors()
for place in interpreter.get_input_details():
    values = np.random.default_rng(1).integers(-128, 128, place["shape"])
    interpreter.set_tensor(place["index"], values.astype(place["dtype"]))
print(min(timeit.repeat(interpreter.invoke, number=1, repeat=10)))
