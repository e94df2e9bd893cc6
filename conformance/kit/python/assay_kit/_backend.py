"""Declares the ops, and serves them."""

import os
import traceback
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from ._call import Call, Declined, Rejected, Result
from ._fields import Fields, field, integers_field, read_fields, read_integers, text_field
from ._link import FRAME_LIMIT, GREETING, REPLY, Link
from ._reply import Misuse, Status, fields_of, start_of_run, with_results, without_result
from ._tags import EntryTag, GreetingTag, RequestTag
from ._worker import Log, Worker

Kernel = TypeVar("Kernel", bound=Callable[[Call], Result])

_PROTOCOL_VERSION = 1
_WINDOW = 256
_ON_INPUT = 3  # the anchor of a run whose output lies on the first input


class _Entry(NamedTuple):
    op: str
    kernel: Callable[[Call], Result]
    isolate: bool
    declaration: bytes


class Backend:
    def __init__(self, name: str) -> None:
        self._name = name
        self._entries: list[_Entry] = []

    def op(
        self,
        name: str,
        *,
        types: str = "",
        limits: str = "",
        prepared: bool = False,
        model: Literal["tflite", "circle"] | None = None,
        profile: str = "",
        isolate: bool = False,
        in_place: bool = False,
    ) -> Callable[[Kernel], Kernel]:
        """Declares the function for an op. A case goes to the first one that takes it.

        types: of the data, which is the first input of most ops, such as "i8 ui8". The default is
            all but the opt-in types, such as "i8xi4".
        limits: on the features in `assay list ops`, such as "broadcast=0 rank<=4".
        prepared: it is a bare kernel, and wants `call.prepared`.
        model: it is a whole runtime, and wants `call.model` in this format.
        profile: one that it is known to follow, and is to be judged under.
        isolate: fork anew after each case, for code that may spoil memory without a crash.
        in_place: it fills and returns `call.out`, and is right even if that lies on an input.
        """

        def declare(kernel: Kernel) -> Kernel:
            texts = {
                EntryTag.OP: name,
                EntryTag.TYPES: types,
                EntryTag.LIMITS: limits,
                EntryTag.PROFILE: profile,
                EntryTag.MODEL: model or "",
            }
            entry = b"".join(text_field(tag, text) for tag, text in texts.items())
            entry += integers_field(EntryTag.PREPARED, [prepared])
            entry += integers_field(EntryTag.IN_PLACE, [in_place])
            self._entries.append(_Entry(name, kernel, isolate, entry))
            return kernel

        return declare

    def serve(self) -> None:
        """Answers assay on standard input and output, until it is gone."""
        if os.isatty(0):
            raise SystemExit("This is a backend: assay run --backend 'exec:python THIS_FILE'")
        link = Link()
        log = Log()
        worker = Worker(partial(self._answer, log), log)
        link.send(GREETING, 0, self._greeting())
        link.flush()
        for batch in link.batches():
            replies = worker.replies([request for _, request in batch], link.flush)
            for (sequence, _), reply in zip(batch, replies, strict=True):
                link.send(REPLY, sequence, reply)
            link.flush()

    def _greeting(self) -> bytes:
        numbers = {
            GreetingTag.VERSION: _PROTOCOL_VERSION,
            GreetingTag.FRAME_LIMIT: FRAME_LIMIT,
            GreetingTag.WINDOW: _WINDOW,
            GreetingTag.READ_ONLY: 1,
        }
        return (
            b"".join(integers_field(tag, [number]) for tag, number in numbers.items())
            + text_field(GreetingTag.NAME, self._name)
            + text_field(GreetingTag.UNCHECKED, "leaks")  # a worker ends without its exit handlers
            + b"".join(field(GreetingTag.ENTRY, entry.declaration) for entry in self._entries)
        )

    def _answer(self, log: Log, message: bytes) -> tuple[bytes, bool]:
        request = read_fields(message)
        entry = self._entries[read_integers(request[RequestTag.ENTRY][0])[0]]
        return self._reply(entry, request, log), entry.isolate

    def _reply(self, entry: _Entry, request: Fields, log: Log) -> bytes:
        if RequestTag.SWEEP in request or max(request) > RequestTag.NEWEST:
            return without_result(Status.UNSUPPORTED, "the request needs a newer assay-kit")
        results = trouble = b""
        for run, overwritten in _runs(request):
            call = Call(entry.op, request, log.text, overwritten)
            try:
                result = entry.kernel(call)
                results += start_of_run(run) + fields_of(call, result)
                if overwritten is not None and not _fills(result, call):
                    raise Misuse("it declares in_place, but did not return call.out")
            except Misuse as why:
                trouble = without_result(Status.MISUSE, str(why))
            except Rejected as why:
                trouble = without_result(Status.REJECTED, str(why), log.text())
            except Declined as why:
                trouble = without_result(Status.UNSUPPORTED, str(why), log.text())
            except Exception as error:
                traceback.print_exc()
                trouble = without_result(
                    Status.CRASHED, f"raised {type(error).__name__}", log.text()
                )
            if trouble:
                return start_of_run(run) + trouble
        return with_results(results)


def _runs(request: Fields) -> list[tuple[int, int | None]]:
    """The first run, and one for each input that the output is to lie on. Others only misalign."""
    runs = [read_integers(run) for run in request.get(RequestTag.RUN, [])]
    in_place = [
        (n, run[0] - _ON_INPUT)
        for n, run in enumerate(runs)
        if run[0] >= _ON_INPUT and len(run) == 2
    ]
    return [(0, None), *in_place]


def _fills(result: Result, call: Call) -> bool:
    first = result[0] if isinstance(result, tuple) and result else result
    return isinstance(first, np.ndarray) and np.may_share_memory(first, call.out)
