"""The baseline for litert:reference: builds and invokes a model for each i8 SUB case of a file.

Prints cases a second, without the import and the parsing. It judges nothing.
"""

import gc
import json
import sys
import time
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType


def made(kind: Any, **fields: Any) -> Any:  # noqa: ANN401 - the schema's classes have no types
    table = kind()
    vars(table).update(fields)
    return table


def model_of(case: dict[str, Any]) -> bytes:
    tensors = [
        made(
            schema.TensorT,
            shape=x["shape"],
            type=schema.TensorType.INT8,
            quantization=made(
                schema.QuantizationParametersT, scale=[x["scale"]], zeroPoint=[x["zero_point"]]
            ),
        )
        for x in (*case["inputs"], *case["expected"]["outputs"])
    ]
    activation = getattr(schema.ActivationFunctionType, case["attrs"]["activation"])
    operator = made(
        schema.OperatorT,
        inputs=[0, 1],
        outputs=[2],
        builtinOptionsType=schema.BuiltinOptions.SubOptions,
        builtinOptions=made(schema.SubOptionsT, fusedActivationFunction=activation),
    )
    graph = made(
        schema.SubGraphT, tensors=tensors, inputs=[0, 1], outputs=[2], operators=[operator]
    )
    code = made(schema.OperatorCodeT, builtinCode=schema.BuiltinOperator.SUB)
    model = made(
        schema.ModelT,
        version=3,
        operatorCodes=[code],
        subgraphs=[graph],
        buffers=[schema.BufferT()],
    )
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def main() -> None:
    cases = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    gc.freeze()  # so that holding the cases does not slow the loop
    start = time.monotonic()
    for case in cases:
        interpreter = Interpreter(
            model_content=model_of(case), experimental_op_resolver_type=OpResolverType.BUILTIN_REF
        )
        interpreter.allocate_tensors()
        for position, x in enumerate(case["inputs"]):
            interpreter.set_tensor(position, np.array(x["values"], np.int8).reshape(x["shape"]))
        interpreter.invoke()
        interpreter.get_tensor(2)
    print(len(cases) / (time.monotonic() - start))


if __name__ == "__main__":
    main()
