"""assay's reference, on NumPy arrays. Only the names here are public."""

from ._program import Error
from ._reference import Invalid, Unspecified, check, evaluate, evaluate_model
from ._tensors import Input, Output

__all__ = [
    "Error",
    "Input",
    "Invalid",
    "Output",
    "Unspecified",
    "check",
    "evaluate",
    "evaluate_model",
]
