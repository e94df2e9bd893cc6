"""Runs an export's files on a runtime, with nothing of assay's. Prints the ids that differ."""

import json
import sys
from pathlib import Path

import numpy as np


def litert(model, inputs):
    from ai_edge_litert.interpreter import Interpreter, OpResolverType

    interpreter = Interpreter(str(model), experimental_op_resolver_type=OpResolverType.BUILTIN_REF)
    interpreter.allocate_tensors()
    for place, data in zip(interpreter.get_input_details(), inputs, strict=True):
        interpreter.set_tensor(place["index"], data)
    interpreter.invoke()
    return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])


def tflm(model, inputs):
    from tflite_micro import runtime

    interpreter = runtime.Interpreter.from_file(str(model), arena_size=1 << 20)
    for position, data in enumerate(inputs):
        interpreter.set_input(data, position)
    interpreter.invoke()
    return interpreter.get_output(0)


def onert(model, inputs):
    from onert import infer

    return infer.session(str(model)).infer(inputs)[0]


run = {"litert": litert, "tflm": tflm, "onert": onert}[sys.argv[1]]
folder = Path(sys.argv[2])
cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text().splitlines()]
wrong = []
for case in cases:
    files = case["files"]
    got = run(folder / files["model"], [np.load(folder / name) for name in files["inputs"]])
    (output,) = files["outputs"]
    expected = np.load(folder / output["expected"])
    judged = ~np.load(folder / output["free"]) if "free" in output else ...
    is_alike = (got.dtype, got.shape) == (expected.dtype, expected.shape)
    if not is_alike or got[judged].tobytes() != expected[judged].tobytes():
        wrong.append(case["id"])
print(json.dumps({"cases": len(cases), "wrong": wrong}))
