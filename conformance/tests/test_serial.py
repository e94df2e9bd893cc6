"""serial:DEVICE, through a pty to an emulated UART."""

import fcntl
import os
import re
import struct

import pytest
from harness import assay, report_of, row_case, write_lines
from projects import firmware
from serial_line import RESET_BUTTON, SerialLine

SOME = ("--filter", "tfl.sub/i8/unit-ties/*", "--filter", "tfl.sub/i8/output-shift-ties/?")
SENT_AGAIN = "were sent again after a fault of the link"
TCGETS2 = 0x802C542A


@pytest.fixture(scope="module")
def right(tmp_path_factory):
    return firmware(tmp_path_factory.mktemp("right"), "cortex-m0", "-DASSAY_LINK=uart")


@pytest.fixture(scope="module")
def faulting(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faulting")
    return firmware(folder, "cortex-m0", "-DASSAY_LINK=uart", faulting=True)


def some_rows(*lengths):
    return ("--vectors", write_lines("rows.jsonl", map(row_case, lengths)), "--timeout", 1)


@pytest.mark.parametrize("target", ["cortex-m4", "rv32"])
def test_the_other_uarts(target):
    with SerialLine(firmware("project", target, "-DASSAY_LINK=uart"), target) as line:
        assay("run", "--backend", line.backend, *SOME, "--baud", 921600)


@pytest.mark.parametrize("baud", [9600, 74880, 250000, 3999999, 4000000])
def test_any_rate_in_the_range_reaches_the_device(right, baud):
    with SerialLine(right) as line:
        assay("run", "--backend", line.backend, *SOME, "--baud", baud)
        mode = fcntl.ioctl(line.slave, TCGETS2, bytes(44))
    assert struct.unpack("36x2I", mode) == (baud, baud)


def test_log_lines_and_rewritten_newlines_cost_nothing(right):
    with SerialLine(right, chatty=True) as line:
        _, report = report_of("run", "--backend", line.backend, *SOME)
    assert report["summary"]["passed"] > 10


def test_dropped_and_corrupted_bytes_are_never_blamed_on_the_kernel(right):
    with SerialLine(right, damage=0.001, chatty=True) as line:
        _, report = report_of(
            "run", "--backend", line.backend, "--op", "tfl.sub", "--budget", "30K"
        )
    assert line.damaged > 20
    assert report["notes"][SENT_AGAIN] > 10


def test_a_reset_in_mid_run_is_retried(right):
    with SerialLine(right, resets_at=[3000, 6000]) as line:
        _, report = report_of("run", "--backend", line.backend, *SOME)
    assert line.boots == 3
    assert report["notes"][SENT_AGAIN] >= 2


def test_real_faults_come_through_a_bad_line(faulting):
    with SerialLine(faulting, damage=0.001) as line:
        run = ("run", "--backend", line.backend, *some_rows(1, 20, 2, 3, 8, 9), "--no-shrink")
        _, report = report_of(*run, status=1)
    causes = {failure["id"]: failure["cause"][:10] for failure in report["failures"]}
    assert causes == {"row/20": "reset", "row/3": "hard fault", "row/8": "wrote past"}
    assert report["summary"]["passed"] == 3


def test_a_reset_that_repeats_is_a_crash_with_the_consoles_text(faulting):
    with SerialLine(faulting) as line:
        text = assay("run", "--backend", line.backend, *some_rows(20, 1), status=1).stdout
    assert re.search("1 of 2 cases, reset\n(.*\n){1,2}.*watchdog: the kernel took too long\n", text)


def test_a_reset_command_revives_a_hung_board(faulting):
    with SerialLine(faulting) as line:
        run = ("run", "--backend", line.backend, *some_rows(1, 7, 9), "--no-shrink")
        text, report = report_of(*run, "--reset-command", f"touch {RESET_BUTTON}", status=1)
        assert [(one["id"], one["kind"]) for one in report["failures"]] == [("row/7", "timeout")]
        assert report["summary"]["passed"] == 2
        assert "--reset-command 'touch reset-button'" in text

        text, report = report_of(*run, status=1)
        assert report["summary"]["not_run"] == 1
        assert "a hung kernel, or a dead link" in text
        assert "gives no greeting" in assay(*run, status=2).stderr
        done = assay(*run, "--reset-command", "false", status=2)
        assert "--reset-command failed" in done.stderr


def test_a_budget_is_kept_and_its_time_foretold(right):
    with SerialLine(right) as line:
        run = ("run", "--backend", line.backend, "--op", "tfl.sub", "--budget", "46000")
        text, report = report_of(*run)
    assert re.match(
        r"--budget chose \d+ of \d,\d+ cases: 4\d,\d+ bytes.* about 4 s at 115200", text
    )
    assert 40000 < line.bytes < 46000 + 2000  # greetings come on top
    assert report["summary"]["passed"] > 80


def test_what_is_no_board_is_named():
    master, slave = os.openpty()
    for flags, message in [
        (("serial:nothing",), "No such file"),
        ((f"serial:{write_lines('plain', [])}",), "is no serial device"),
        ((f"serial:{os.ttyname(slave)}", "--baud", 9599), "from 9600 to 4000000"),
        ((f"serial:{os.ttyname(slave)}", "--baud", 4000001), "from 9600 to 4000000"),
        ((f"serial:{os.ttyname(slave)}", "--jobs", 2), "takes one job"),
        (("simd", "--baud", 9600), "are for serial:DEVICE"),
    ]:
        assert message in assay("run", "--backend", *flags, status=2).stderr
    os.close(master)
    os.close(slave)
