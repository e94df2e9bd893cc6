"""Times the XNNPACK inside LiteRT on a model, on one thread. For each count that it reads, it makes
that many passes, and prints the nanoseconds of one."""

import os
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter


def pass_through(content: bytes) -> Callable[[], None]:
    interpreter = Interpreter(model_content=content, num_threads=1)
    interpreter.allocate_tensors()
    for place in interpreter.get_input_details():
        values = np.random.default_rng(1).integers(-128, 128, place["shape"])
        interpreter.set_tensor(place["index"], values.astype(place["dtype"]))
    return lambda: interpreter.invoke()


def without_xnnpacks_layers(content: bytes) -> bytes:
    """This leaves the int8 AVERAGE_POOL_2D, which LiteRT does itself, and the cost of a call."""
    model = schema.ModelT.InitFromPackedBuf(content)
    graph = model.subgraphs[0]
    graph.operators = [
        layer
        for layer in graph.operators
        if model.operatorCodes[layer.opcodeIndex].deprecatedBuiltinCode
        == schema.BuiltinOperator.AVERAGE_POOL_2D
    ]
    graph.inputs = [layer.inputs[0] for layer in graph.operators]
    graph.outputs = [layer.outputs[0] for layer in graph.operators]
    model.signatureDefs = None
    model.buffers = [schema.BufferT() for _ in model.buffers]
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def seconds_for(work: Callable[[], None], count: int) -> float:
    work()  # to own the caches
    return timeit.timeit(work, number=count) / count


def main() -> None:
    content = Path(sys.argv[1]).read_bytes()
    whole, rest = pass_through(content), pass_through(without_xnnpacks_layers(content))
    for count in map(int, sys.stdin):
        seconds = seconds_for(whole, count) - seconds_for(rest, count)
        os.write(sys.stdout.fileno(), f"{1e9 * seconds}\n".encode())


if __name__ == "__main__":
    main()
