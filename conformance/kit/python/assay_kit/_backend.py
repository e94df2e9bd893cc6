"""Declares the ops, and serves them."""

import os
import traceback
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, TypeVar

from ._call import Call, Declined, Rejected, Result
from ._fields import Fields, field, integers_field, read_fields, read_integers, text_field
from ._link import FRAME_LIMIT, GREETING, REPLY, Link
from ._reply import Status, with_result, without_result
from ._worker import Log, Worker

Kernel = TypeVar("Kernel", bound=Callable[[Call], Result])

_PROTOCOL_VERSION = 1
_WINDOW = 256
_ESSENTIAL_TAGS = 128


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
    ) -> Callable[[Kernel], Kernel]:
        """Declares the function for an op. A case goes to the first one that takes it.

        types: of the first input, such as "i8 ui8"; all by default.
        limits: on the features in `assay list ops`, such as "broadcast=0 rank<=4".
        prepared: it is a bare kernel, and wants `call.prepared`.
        model: it is a whole runtime, and wants `call.model` in this format.
        profile: one that it is known to follow, and is to be judged under.
        isolate: fork anew after each case, for code that may spoil memory without a crash.
        """

        def declare(kernel: Kernel) -> Kernel:
            texts = {1: name, 2: types, 3: limits, 5: profile, 6: model or ""}
            entry = b"".join(text_field(tag, text) for tag, text in texts.items())
            entry += integers_field(4, [prepared])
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
        numbers = {1: _PROTOCOL_VERSION, 3: FRAME_LIMIT, 4: _WINDOW}
        return (
            b"".join(integers_field(tag, [number]) for tag, number in numbers.items())
            + text_field(2, self._name)
            + b"".join(field(10, entry.declaration) for entry in self._entries)
        )

    def _answer(self, log: Log, message: bytes) -> tuple[bytes, bool]:
        request = read_fields(message)
        entry = self._entries[read_integers(request[2][0])[0]]
        return self._reply(entry, request, log), entry.isolate

    def _reply(self, entry: _Entry, request: Fields, log: Log) -> bytes:
        if max(request) >= _ESSENTIAL_TAGS:
            return without_result(Status.UNSUPPORTED, "the request needs a newer assay-kit")
        call = Call(entry.op, request, log.text)
        try:
            return with_result(call, entry.kernel(call))
        except Rejected as why:
            return without_result(Status.REJECTED, str(why), log.text())
        except Declined as why:
            return without_result(Status.UNSUPPORTED, str(why), log.text())
        except Exception as error:
            traceback.print_exc()
            return without_result(Status.CRASHED, f"raised {type(error).__name__}", log.text())
