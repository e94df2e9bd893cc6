"""tools/slurm, on a real Slurm."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from cluster import running_cluster, slurm, wait_until
from harness import ASSAY, BUILD, ROOT, report_of

AWKWARD = 'it\'s "a" $HOME `id` 100%a *'
OUT = Path(f"out {AWKWARD}")
LATEST = OUT / "latest"

# If there is a file stall-I, the first attempt at shard I gets some cases through and then hangs.
STALLING_BACKEND = f"""
printf %s "$1" > argument
backend() {{ {shlex.quote(f"{BUILD}/libexec/assay/fault")} sub-single-rounding; }}
if [ -e "stall-$SLURM_ARRAY_TASK_ID" ] && [ -z "$SLURM_RESTART_COUNT" ]; then
  {{ dd bs=1 count=20000; touch stalled; sleep 300; }} | backend
else
  backend
fi
"""
RUN = [
    *("run", "--backend", f"exec:sh backend.sh {shlex.quote(AWKWARD)}", "--timeout", "300"),
    *("--op", "tfl.sub", "--filter", "*/i8/*", "--filter", AWKWARD, "--no-shrink"),
]


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with pytest.MonkeyPatch.context() as monkeypatch, running_cluster(monkeypatch):
        yield


@pytest.fixture(autouse=True)
def backend(in_scratch_folder):
    Path("backend.sh").write_text(STALLING_BACKEND)


def command(*arguments):
    return [str(word) for word in (ROOT / "tools/slurm", *arguments)]


def submit(*arguments, status=0):
    done = subprocess.run(
        command(*arguments), capture_output=True, text=True, timeout=150, check=False
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def submit_until_stalled(shard):
    """The name of the task that hangs."""
    Path(f"stall-{shard}").touch()
    array = re.match(r"Shards: job (\d+)", submit(3, OUT, ASSAY, *RUN))[1]
    wait_until(Path("stalled").exists)
    return f"{array}_{shard}"


def wait_for_jobs():
    wait_until(lambda: not slurm("squeue", "--noheader"))


def test_a_requeued_task_changes_nothing_and_a_cancelled_one_stops_the_merge():
    slurm("scontrol", "requeue", submit_until_stalled(2))
    wait_for_jobs()
    assert "REQUEUE" in (LATEST / "logs/2.log").read_text()
    assert (LATEST / "status").read_text() == "1\n"
    assert Path("argument").read_text() == AWKWARD
    merged = json.loads((LATEST / "report/report.json").read_text())
    _, whole = report_of(*RUN, status=1)
    assert whole["summary"]["failed"] > 0
    for key in ("summary", "suite_hash", "backend"):
        assert merged[key] == whole[key]

    # Into the same folder, where a whole shard 2 of the same command now lies.
    earlier = LATEST.resolve()
    Path("stalled").unlink()
    slurm("scancel", submit_until_stalled(2))
    wait_for_jobs()
    assert (LATEST / "status").read_text() == "2\n"
    assert "shards/2" in (LATEST / "logs/merge.log").read_text()
    assert not (LATEST / "report").exists()
    assert (earlier / "report/report.json").exists()


@pytest.mark.parametrize(
    ("backend_name", "status"), [("simd", 0), ("fault:sub-single-rounding", 1)]
)
def test_waiting_gives_the_verdict_of_a_campaign(backend_name, status):
    fuzz = ["fuzz", "--backend", backend_name, "--op", "tfl.sub", "--cases", 400, "--jobs", 1]
    printed = submit("--wait", 2, OUT, ASSAY, *fuzz, status=status)
    assert ("FAIL: " if status else "PASS: ") in printed
    assert (LATEST / "report/summary.md").exists()


def test_options_reach_sbatch_and_a_cancelled_merge_is_no_verdict():
    options = ["--sbatch", "--hold", "--sbatch", "--comment=a b", "--merge-sbatch", "--comment=c"]
    with subprocess.Popen(command("--wait", *options, 2, OUT, ASSAY, *RUN)) as waiting:
        try:
            jobs = ["assay-merge c", "assay-shard a b"]
            wait_until(lambda: sorted(slurm("squeue", "-h", "-o", "%j %k").splitlines()) == jobs)
        finally:
            slurm("scancel", "--partition=all")
    assert waiting.returncode == 2


def test_shards_are_cancelled_if_the_merge_is_refused():
    options = ["--sbatch", "--hold", "--merge-sbatch", "--partition=none"]
    assert "merge was not submitted" in submit(*options, 2, OUT, ASSAY, *RUN, status=2)
    wait_for_jobs()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "usage"),
        ([2, OUT, ASSAY, "gen"], "assay run or assay fuzz"),
        ([0, OUT, ASSAY, *RUN], "from 1 to 10000"),
        ([2, OUT, "./absent", *RUN], "no such program"),
        ([2, OUT, ASSAY, *RUN, "--report=mine"], "leave out --report"),
        (["--sbatch", 2, OUT, ASSAY, *RUN], "takes one option"),
    ],
)
def test_a_bad_command_line_submits_nothing(arguments, message):
    assert message in submit(*arguments, status=2)
    assert not OUT.exists()
