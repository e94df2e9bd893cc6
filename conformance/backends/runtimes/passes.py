"""A case of any op is one pass through its model. One of tfl.model may be several."""

from collections.abc import Iterator
from typing import Any

from assay_kit import Call
from numpy.typing import NDArray


def passes(call: Call) -> Iterator[list[NDArray[Any]]]:
    """The model's inputs for each pass."""
    count = call.attr_int("passes") if call.op == "tfl.model" else 1
    inputs = call.model_inputs
    size = len(inputs) // count
    return (inputs[size * number : size * (number + 1)] for number in range(count))
