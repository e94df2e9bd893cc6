"""A pty that leads to the UART of an emulated board, through a console that can misbehave."""

import os
import random
import select
import subprocess
import threading
import tty
from pathlib import Path

from projects import HEADLESS, QEMU

MARKER = 0xF5
RESET_BUTTON = Path("reset-button")


class SerialLine:
    def __init__(self, elf, target="cortex-m0", damage=0.0, chatty=False, resets_at=()):
        self.command = [*QEMU[target], *HEADLESS, "-kernel", elf]
        self.command += ["-chardev", "stdio,id=c,signal=off", "-serial", "chardev:c"]
        self.damage, self.chatty, self.resets_at = damage, chatty, list(resets_at)
        self.random = random.Random(1)
        self.master, self.slave = os.openpty()
        tty.setraw(self.slave)
        self.backend = f"serial:{os.ttyname(self.slave)}"
        self.bytes = self.damaged = self.boots = 0
        self.board = None
        self.running = True
        self.thread = threading.Thread(target=self.carry)

    def __enter__(self):
        self.boot()
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.running = False
        self.thread.join()
        self.halt()
        os.close(self.master)
        os.close(self.slave)

    def halt(self):
        if self.board:
            self.board.kill()
            self.board.communicate()

    def boot(self):
        self.halt()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        self.board = subprocess.Popen(self.command, stderr=subprocess.DEVNULL, **pipes)
        self.boots += 1

    def through_console(self, data, is_from_board):
        self.bytes += len(data)
        out = bytearray()
        for byte in data:
            if self.chatty and is_from_board and byte == MARKER:
                out += b"[00:01.5] <inf> sensor: tick\n"
            if self.random.random() >= self.damage:
                out.append(byte)
                continue
            self.damaged += 1
            if self.random.random() < 0.5:
                out.append(byte ^ self.random.randrange(1, 256))
        if self.chatty:
            return out.replace(b"\n", b"\r\n") if is_from_board else out.replace(b"\r", b"\n")
        return out

    def carry(self):
        while self.running:
            if RESET_BUTTON.exists() or (self.resets_at and self.bytes >= self.resets_at[0]):
                RESET_BUTTON.unlink(missing_ok=True)
                del self.resets_at[:1]
                self.boot()
            board = self.board.stdout.fileno()
            for source in select.select([self.master, board], [], [], 0.02)[0]:
                data = self.through_console(os.read(source, 4096), source == board)
                os.write(self.master if source == board else self.board.stdin.fileno(), data)
