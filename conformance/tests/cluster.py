"""A one-node Slurm on loopback, which shares nothing with one that the machine may have."""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

# Slurm listens either on every interface or on the address of the host's name.
LOOPBACK_NAME = """
#include <stdio.h>
int gethostname(char* name, size_t size) { return snprintf(name, size, "localhost") < 0; }
"""

CONFIGURATION = """
ClusterName=assay
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
# A requeued job waits until its credential has expired.
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
KillWait=2
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=localhost Default=YES
"""


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.2)


def slurm(*command):
    return subprocess.check_output(command, text=True, timeout=60).strip()


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


@contextlib.contextmanager
def daemon(name, *arguments, preload=""):
    program = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, f"no {name}; on Debian: apt-get install munge slurm-wlm"
    process = subprocess.Popen([program, *arguments], env={**os.environ, "LD_PRELOAD": preload})
    try:
        yield
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def cancel_all_jobs():
    slurm("scancel", "--partition=all")
    wait_until(lambda: not slurm("squeue", "--noheader"), 30)


@contextlib.contextmanager
def running_cluster(monkeypatch):
    with contextlib.ExitStack() as stack:
        # Not pytest's folder: munged wants a path to its socket that is short and open to all.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        folder.chmod(0o755)
        for name in list(os.environ):
            if name.startswith(("SLURM_", "SBATCH_", "SCANCEL_", "SQUEUE_", "SINFO_")):
                monkeypatch.delenv(name)
        monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
        (folder / "slurm.conf").write_text(
            CONFIGURATION.format(folder=folder, ports=free_ports(), user=getpass.getuser())
        )
        (folder / "state").mkdir()
        (folder / "spool").mkdir()
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        shim = str(folder / "name.so")
        compiler = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", shim]
        subprocess.run(compiler, input=LOOPBACK_NAME, text=True, check=True)

        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        stack.enter_context(daemon("munged", "-F", f"--socket={folder}/munge.socket", *files))
        wait_until((folder / "munge.socket").exists, 10)
        stack.enter_context(daemon("slurmctld", "-D", preload=shim))
        stack.enter_context(daemon("slurmd", "-D", "-N", "localhost", preload=shim))
        wait_until(lambda: slurm("sinfo", "--noheader", "--format=%T") == "idle", 30)
        stack.callback(cancel_all_jobs)
        yield
