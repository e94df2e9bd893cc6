"""Asks the reference for an answer, or for a verdict on one."""

import json
import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._program import Error, run
from ._tensors import Input, Json, Output, form_to_json, from_json, to_json

Arrays = NDArray[Any] | tuple[NDArray[Any], ...]
Operand = Input | ArrayLike | None
Outputs = Output | Sequence[Output]


class Invalid(Error):
    """The case breaks one of the op's rules, which the text names."""


class Unspecified(Error):
    """The case is valid, but the op does not say what its result is."""


def _case(op: str, inputs: Sequence[Operand], output: Outputs, attributes: Json) -> str:
    forms = [output] if isinstance(output, Output) else output
    case = {
        "id": "python",
        "op": op,
        "attrs": {name: np.asarray(value).tolist() for name, value in attributes.items()},
        "inputs": [None if one is None else to_json(one) for one in inputs],
        "outputs": [form_to_json(form) for form in forms],
    }
    return json.dumps(case)


def _with_its_answer(case: str, profile: str) -> str:
    line = run("eval", "-", f"--profile={profile}", stdin=case).stdout
    is_an_output_given = json.loads(case)["outputs"]
    match json.loads(line)["expected"]:
        case {"outputs": _}:
            return line
        case {"reject": why}:
            raise Invalid(why)
        case {"unspecified": why} if "output" in why and not is_an_output_given:
            raise Unspecified(f"{why}; give it as output=assay.Output(...)")
        case {"unspecified": why}:
            raise Unspecified(why)
    raise Error("the op has no tensors for a result")


def _one_or_all(arrays: Sequence[NDArray[Any]]) -> Arrays:
    return arrays[0] if len(arrays) == 1 else tuple(arrays)


def evaluate(
    op: str,
    /,
    *inputs: Operand,
    output: Outputs = (),
    profile: str = "tflite",
    **attributes: object,
) -> Arrays:
    """The reference's result, or a tuple of them if the op has several."""
    case = json.loads(_with_its_answer(_case(op, inputs, output, attributes), profile))
    return _one_or_all([from_json(tensor) for tensor in case["expected"]["outputs"]])


def check(
    op: str,
    /,
    *inputs: Operand,
    got: Input | ArrayLike | tuple[Input | ArrayLike, ...],
    output: Outputs = (),
    profile: str = "tflite",
    **attributes: object,
) -> None:
    """Raises AssertionError, with assay's report, unless the reference allows what you `got`."""
    __tracebackhide__ = True
    case = _with_its_answer(_case(op, inputs, output, attributes), profile)
    tensors = [to_json(one) for one in (got if isinstance(got, tuple) else (got,))]
    with TemporaryDirectory() as folder:
        vectors, results = Path(folder, "case.jsonl"), Path(folder, "result.jsonl")
        vectors.write_text(case)
        results.write_text(json.dumps({"id": "python", "outputs": tensors}))
        done = run("check", "--vectors", vectors, "--results", results, "--gate", "disputed")
    if done.returncode != 0:
        # The lines that replay it name files which are gone.
        lines = [line for line in done.stdout.splitlines() if folder not in line]
        raise AssertionError("\n".join(lines).strip())


def evaluate_model(
    model: str | PathLike[str], /, *inputs: ArrayLike, profile: str = "tflite"
) -> Arrays:
    """The reference's result for one pass through a .tflite or .circle model."""
    if not inputs:
        raise TypeError("give an array for each input of the model")
    with TemporaryDirectory() as folder:
        flags = [f"--model={Path(model)}", f"--profile={profile}", f"--out={folder}/out"]
        for position, array in enumerate(inputs):
            np.save(f"{folder}/array {position}.npy", np.asarray(array, order="C"))
            flags.append(f"--input={folder}/array {position}.npy")
        try:
            run("eval", *flags)
        except Error as error:
            raise Error(re.sub(rf"{re.escape(folder)}/(.*?)[.]npy", r"\1", str(error))) from None
        if list(Path(folder).glob("out/output-1-*")):
            raise TypeError("there are more arrays than the model has inputs")
        count = len(list(Path(folder).glob("out/output-0-*")))
        return _one_or_all([np.load(f"{folder}/out/output-0-{n}.npy") for n in range(count)])
