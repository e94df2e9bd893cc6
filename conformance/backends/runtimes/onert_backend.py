"""Samsung ONE's runtime, with its backend `cpu`."""

from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from assay_kit import Backend, Call, Rejected, Result
from onert import infer
from onert.native.libnnfw_api_pybind import prepare_config
from onert.native.libnnfw_api_pybind.exception import OnertError
from onert_ops import ROWS

backend = Backend(f"onert {version('onert')}")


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


for ops, types, limits in ROWS:
    for op in ops.split():
        backend.op(f"tfl.{op}", model="circle", types=types, limits=limits)(run)
with TemporaryDirectory() as folder:
    model = Path(folder, "case.circle")
    backend.serve()
