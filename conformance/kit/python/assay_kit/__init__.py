"""Turns Python functions into a backend for assay. Only the names here are public."""

from ._backend import Backend
from ._call import Call, Declined, Output, Rejected, Result, Rows, Tensor

__all__ = ["Backend", "Call", "Declined", "Output", "Rejected", "Result", "Rows", "Tensor"]
