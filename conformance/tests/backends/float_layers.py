"""FULLY_CONNECTED and SOFTMAX in f32. The argument names a way to compute them, right or wrong."""

import sys

import numpy as np
from assay_kit import Backend

WAY = sys.argv[1]
BOUNDS = {"RELU": (0, None), "RELU_N1_TO_1": (-1, 1), "RELU6": (0, 6)}
backend = Backend(WAY)


def in_bf16(x):
    return ((x.view(np.uint32) + 0x8000) & 0xFFFF0000).view(np.float32)


def total(terms):
    if WAY == "in-f64":
        return terms.sum(-1)
    terms = terms.astype(np.float32)
    if WAY == "dropped-term":
        return terms[..., :-1].sum(-1)
    if WAY == "backwards":
        return terms[..., ::-1].cumsum(-1)[..., -1]
    if WAY == "in-f16":
        return terms.sum(-1).astype(np.float16).astype(np.float32)
    return in_bf16(terms.sum(-1)) if WAY == "in-bf16" else terms.sum(-1)


def exponential(x):
    y = np.exp(x.astype(np.float64)).astype(np.float32)
    # 16 good bits are what a short polynomial gives.
    return (y.view(np.uint32) & 0xFFFFFF00).view(np.float32) if WAY == "coarse-exp" else y


@backend.op("tfl.fully_connected", types="f32", limits="elements>=1 depth>=1", prepared=True)
def fully_connected(call):
    x, w, bias = call.input(0).data, call.input(1).data, call.input(2)
    rows = x.ravel()[: x.size // w.shape[1] * w.shape[1]].reshape(-1, 1, w.shape[1])
    y = total(rows.astype(np.float64) * w)
    if bias is not None and WAY != "no-bias":
        y = y + bias.data.ravel()
    bounds = BOUNDS.get(call.attr_text("activation"))
    return (y.clip(*bounds) if bounds else y).astype(np.float32).reshape(call.out.shape)


@backend.op("tfl.softmax", types="f32", limits="elements>=1", prepared=True)
def softmax(call):
    x = call.input(0).data
    e = exponential((x - x.max(-1, keepdims=True)) * np.float32(call.attr_float("beta")))
    return (e / total(e.astype(np.float64))[..., None]).astype(np.float32)


np.seterr(all="ignore")
backend.serve()
