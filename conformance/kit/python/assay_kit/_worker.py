"""Cases run in a fork of the loaded program, so that a crash costs a fork and no more."""

import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import NoReturn

from ._reply import Status, without_result

_FEW_REQUESTS = 16
_GATHERING_SECONDS = 0.002


class Log:
    """What a worker prints, kept apart for each case. It outlives a crash."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - never closed
        self._standard_error = os.dup(2)

    def catch_output(self) -> None:
        for stream in (1, 2):
            os.dup2(self._file.fileno(), stream)

    def text(self) -> str:
        return self._read().decode(errors="replace").replace("\r\n", "\n")

    def pass_on(self) -> None:
        if printed := self._read():
            os.write(self._standard_error, printed)
            self._file.truncate(0)
            self._file.seek(0)

    def _read(self) -> bytes:
        _flush()
        return os.pread(self._file.fileno(), self._file.seek(0, os.SEEK_END), 0)


class Worker:
    def __init__(self, answer: Callable[[bytes], tuple[bytes, bool]], log: Log) -> None:
        """`answer` gives the reply to a request, and whether that must be the worker's last."""
        self._answer = answer
        self._log = log
        self._fork()

    def replies(self, requests: list[bytes], before_waiting: Callable[[], None]) -> Iterator[bytes]:
        for position in range(len(requests)):
            if position == 0 or self._is_fresh:
                self._send(requests[position:])
            if not self._connection.poll():
                before_waiting()
                # Waking for each reply would cost as much as a small case does.
                if len(requests) - position > _FEW_REQUESTS:
                    time.sleep(_GATHERING_SECONDS)
            was_fresh = self._is_fresh
            reply = self._receive()
            if reply is None:
                before_waiting()
                reply = self._blame(requests[position], was_fresh)
            yield reply

    def _send(self, requests: list[bytes]) -> None:
        with suppress(OSError):  # its death shows in the next reply
            self._connection.send(requests)

    def _receive(self) -> bytes | None:
        try:
            message = self._connection.recv_bytes()
        except (EOFError, OSError):
            return None
        self._is_fresh = False
        is_last, reply = message[0], message[1:]
        if is_last:
            self._replace()
        return reply

    def _blame(self, request: bytes, was_fresh: bool) -> bytes:
        """An earlier case may have spoilt the heap, so the crash must repeat in a fresh worker."""
        ending, log = self._replace()
        if not was_fresh:
            self._send([request])
            if self._receive() is None:
                ending, log = self._replace()
            else:
                ending += ", but only after other cases"
                self._replace()
        return without_result(Status.CRASHED, ending, log)

    def _replace(self) -> tuple[str, str]:
        """How the worker ended, and what it printed."""
        self._connection.close()
        status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        log = self._log.text()
        self._log.pass_on()
        self._fork()
        if status >= 0:
            return f"exited with status {status}", log
        names = {one.value: one.name for one in signal.Signals}
        return f"killed by {names.get(-status, 'a signal')} ({signal.strsignal(-status)})", log

    def _fork(self) -> None:
        _flush()
        self._connection, theirs = Pipe()
        self._is_fresh = True
        self._pid = os.fork()
        if self._pid == 0:
            self._connection.close()
            self._work(theirs)
        theirs.close()

    def _work(self, parent: Connection) -> NoReturn:
        status = 1
        try:
            self._log.catch_output()
            while True:
                for request in parent.recv():
                    reply, is_last = self._answer(request)
                    self._log.pass_on()
                    parent.send_bytes(bytes([is_last]) + reply)
                    if is_last:
                        sys.exit(0)
        except SystemExit as asked:
            status = asked.code if isinstance(asked.code, int) else status
        finally:
            os._exit(status)


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
