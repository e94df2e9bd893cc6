"""Between NumPy's arrays and the tensors of docs/format.md."""

import re
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Json = dict[str, Any]

_NUMPY_FLOATS = ("f16", "f32", "f64")
_OTHER_WIDTHS = {"index": 64, "tf32": 19}


@dataclass(frozen=True)
class Input:
    """An array with more than NumPy knows of it.

    For a float `type` that NumPy lacks, such as bf16, `data` has the bits of each element.
    """

    data: ArrayLike
    _: KW_ONLY
    scale: ArrayLike | None = None
    zero_point: ArrayLike | None = None
    axis: int | None = None
    type: str | None = None
    constant: bool = False


@dataclass(frozen=True)
class Output:
    """The type and quantization of an output. `type` is a name such as "i8", or a NumPy type."""

    type: str | DTypeLike
    _: KW_ONLY
    scale: ArrayLike | None = None
    zero_point: ArrayLike | None = None
    axis: int | None = None


def _type_of(dtype: np.dtype[Any]) -> str:
    prefixes = {"i": "i", "u": "ui", "f": "f"}
    if dtype.kind == "b":
        return "i1"
    if dtype.kind not in prefixes or dtype.itemsize > 8:
        raise TypeError(f"assay has no type for an array of {dtype}")
    return f"{prefixes[dtype.kind]}{8 * dtype.itemsize}"


def _is_integer(type: str) -> bool:
    return "f" not in type.lower()


def _dtype_of(type: str) -> np.dtype[Any]:
    width = _OTHER_WIDTHS.get(type) or int(re.findall(r"\d+", type)[0])
    if width > 64:
        raise TypeError(f"NumPy has no type that holds {type}")
    size = next(size for size in (1, 2, 4, 8) if 8 * size >= width)
    if type in _NUMPY_FLOATS:
        return np.dtype(f"f{size}")
    if type == "i1":
        return np.dtype(bool)
    return np.dtype(f"i{size}" if _is_integer(type) and not type.startswith("u") else f"u{size}")


def form_to_json(form: Input | Output) -> Json:
    given = {name: getattr(form, name) for name in ("type", "scale", "zero_point", "axis")}
    if not isinstance(form.type, str | None):
        given["type"] = _type_of(np.dtype(form.type))
    return {name: np.asarray(value).tolist() for name, value in given.items() if value is not None}


def to_json(operand: Input | ArrayLike) -> Json:
    if not isinstance(operand, Input):
        operand = Input(operand)
    data = np.asarray(operand.data)
    own_type = _type_of(data.dtype)
    type = operand.type or own_type
    tensor = form_to_json(operand) | {"type": type, "shape": data.shape}
    if operand.constant:
        tensor["constant"] = True
    if _is_integer(type):
        return tensor | {"values": data.ravel().tolist()}
    if data.dtype.kind == "f" and type != own_type:
        raise TypeError(f"give a tensor of {type} as integers with its bits, not as {data.dtype}")
    bits = data.ravel().view(f"{data.dtype.byteorder}u{data.dtype.itemsize}")
    return tensor | {"bits": [hex(one) for one in bits.tolist()]}


def _one_allowed(element: object, nan: int | None) -> int | None:
    """Its value or its bits, unless they are open."""
    match element:
        case {"value": own} | [own, *_]:
            return _one_allowed(own, nan)
        case int():
            return element
        case "nan":
            return nan
        case str() if element != "any":
            return int(element, 16)
    return None


def from_json(tensor: Json) -> NDArray[Any]:
    dtype = _dtype_of(tensor["type"])
    held_as = np.dtype(f"u{dtype.itemsize}") if "bits" in tensor else dtype
    nan = int(np.array(np.nan, dtype).view(held_as)) if dtype.kind == "f" else None
    elements = [_one_allowed(one, nan) for one in tensor["bits" if "bits" in tensor else "values"]]
    array = np.array([one or 0 for one in elements], held_as).view(dtype).reshape(tensor["shape"])
    if None not in elements:
        return array
    return np.ma.masked_array(array, [one is None for one in elements])
