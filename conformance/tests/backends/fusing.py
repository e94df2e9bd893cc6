"""LiteRT's reference kernels, made wrong wherever a model has a MUL right after a SUB."""

from itertools import pairwise

from ai_edge_litert.interpreter import Interpreter, OpResolverType
from assay_kit import Backend

backend = Backend("fusing")


@backend.op("tfl.add", model="tflite")
@backend.op("tfl.sub", model="tflite")
@backend.op("tfl.mul", model="tflite")
@backend.op("tfl.model", model="tflite")
def run(call):
    interpreter = Interpreter(
        model_content=call.model, experimental_op_resolver_type=OpResolverType.BUILTIN_REF
    )
    interpreter.allocate_tensors()
    names = [layer["op_name"] for layer in interpreter._get_ops_details()]
    slip = int(("SUB", "MUL") in pairwise(names))
    inputs, outputs = list(call.model_inputs), []
    while inputs:
        for place in interpreter.get_input_details():
            interpreter.set_tensor(place["index"], inputs.pop(0))
        interpreter.invoke()
        outputs += [
            interpreter.get_tensor(y["index"]) ^ slip for y in interpreter.get_output_details()
        ]
    return tuple(outputs)


backend.serve()
