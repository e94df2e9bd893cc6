"""Runs an export's files on a runtime, with nothing of assay's. Prints the ids that differ."""

import json
import sys
from pathlib import Path

import numpy as np


def litert(model, inputs, _count):
    from ai_edge_litert.interpreter import Interpreter, OpResolverType

    interpreter = Interpreter(str(model), experimental_op_resolver_type=OpResolverType.BUILTIN_REF)
    interpreter.allocate_tensors()
    for place, data in zip(interpreter.get_input_details(), inputs, strict=True):
        interpreter.set_tensor(place["index"], data)
    interpreter.invoke()
    return [interpreter.get_tensor(y["index"]) for y in interpreter.get_output_details()]


def tflm(model, inputs, count):
    from tflite_micro import runtime

    interpreter = runtime.Interpreter.from_file(str(model), arena_size=1 << 20)
    for position, data in enumerate(inputs):
        interpreter.set_input(data, position)
    interpreter.invoke()
    return [interpreter.get_output(position) for position in range(count)]


def onert(model, inputs, _count):
    from onert import infer

    return infer.session(str(model)).infer(inputs)


def is_right(got, output):
    expected = np.load(folder / output["expected"])
    judged = ~np.load(folder / output["free"]) if "free" in output else ...
    is_alike = (got.dtype, got.shape) == (expected.dtype, expected.shape)
    return is_alike and got[judged].tobytes() == expected[judged].tobytes()


run = {"litert": litert, "tflm": tflm, "onert": onert}[sys.argv[1]]
folder = Path(sys.argv[2])
cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text().splitlines()]
wrong = []
for case in cases:
    files = case["files"]
    inputs = [np.load(folder / name) for name in files["inputs"]]
    got = run(folder / files["model"], inputs, len(files["outputs"]))
    if not all(is_right(*pair) for pair in zip(got, files["outputs"], strict=True)):
        wrong.append(case["id"])
print(json.dumps({"cases": len(cases), "wrong": wrong}))
