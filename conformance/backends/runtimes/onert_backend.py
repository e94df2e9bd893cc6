"""Samsung ONE's runtime, with its backend `cpu`."""

from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from assay_kit import Backend, Call, Rejected, Result
from onert import infer
from onert.native.libnnfw_api_pybind import prepare_config
from onert.native.libnnfw_api_pybind.exception import OnertError

backend = Backend(f"onert {version('onert')}")


@backend.op("tfl.sub", model="circle", types="f32 i32 i64 i8 ui8", limits="rank<=6")
# Some slices write past their output, into the heap.
@backend.op(
    "tfl.strided_slice", model="circle", types="f32 i32 i64", limits="rank<=5", isolate=True
)
def run(call: Call) -> Result:
    model.write_bytes(call.model)
    try:
        # Not session.infer(), which cannot take uint8.
        session = infer.session(str(model))
        session.set_prepare_config(prepare_config.ENABLE_INTERNAL_OUTPUT_ALLOC)
        session.prepare()
        for position, data in enumerate(call.model_inputs):
            session.set_input(position, data)
        session.run()
        return tuple(session.get_output(i).copy() for i in range(len(call.outputs)))
    except (OnertError, ValueError) as error:
        raise Rejected(call.printed().strip().partition("\n")[0] or error) from error


# It has no int8 kernel for the other ops.
for op in ("add", "mul"):
    backend.op(f"tfl.{op}", model="circle", types="f32 i32 i64 i8 ui8", limits="rank<=6")(run)
# It sizes the output by the shapes and fills it by depth_multiplier, so the two must agree.
# It keeps strides and dilations in 16 bits.
backend.op("tfl.depthwise_conv_2d", model="circle", limits="wrong_multiplier=0 wide_window=0")(run)
for op in ("conv_2d", "average_pool_2d", "softmax", "dequantize"):
    backend.op(f"tfl.{op}", model="circle")(run)
backend.op("tfl.reshape", model="circle", types="f32 i32 i8")(run)
backend.op("tfl.pad", model="circle", types="f32 i8", limits="rank<=4")(run)
backend.op("tfl.split", model="circle", types="f32 i32 i64 ui8", limits="rank<=6")(run)
backend.op("tfl.concatenation", model="circle", types="f32 i1 i8 i32 i64 ui8", limits="rank<=6")(
    run
)
# Its kernel asserts that a broadcast has at most four axes.
for limits in ("rank<=4", "broadcast=0 rank<=6"):
    backend.op("tfl.logical_and", model="circle", limits=limits)(run)
with TemporaryDirectory() as folder:
    model = Path(folder, "case.circle")
    backend.serve()
