"""A one-node Slurm and a Pulsar server, for a Galaxy on the same machine. Both need private namespaces."""

import json
import os
import secrets
import socket
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import requests

from dev.layout import ROOT
from dev.local_galaxy import checkout_resolvers
from dev.processes import free_port, running, wait_until

ADMIN = ROOT / "admin"
PULSAR_BIN = ROOT / ".venv-pulsar" / "bin"
# The node claims enough for the largest job, whatever this machine has.
SLURM_CONF = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={state}/munge.socket
StateSaveLocation={state}/saved
SlurmdSpoolDir={state}/spool
SlurmctldPidFile={state}/slurmctld.pid
SlurmdPidFile={state}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000
PartitionName=main Nodes=ALL Default=YES State=UP
"""


@contextmanager
def slurm(state: Path) -> Iterator[str]:
    """Yields Galaxy's job configuration."""
    config = state / "slurm.conf"
    config.write_text(SLURM_CONF.format(host=socket.gethostname().partition(".")[0], state=state))
    subprocess.run(["mungekey", f"--keyfile={state}/munge.key"], check=True)
    munge_files = [f"--{name}-file={state}/munge.{name}" for name in ("key", "pid", "seed")]
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, SLURM_CONF=str(config)))
        log, munge_socket = state / "munged.log", state / "munge.socket"
        # Without --force, munged wants every folder above its socket to be open to all and owned by root.
        munged = ["munged", "--foreground", "--force", f"--socket={munge_socket}", *munge_files]
        wait_until(munge_socket.exists, stack.enter_context(running(munged, log)), log)
        for daemon in ("slurmctld", "slurmd"):
            log = state / f"{daemon}.log"
            server = stack.enter_context(running([daemon, "-D"], log))
        wait_until(lambda: subprocess.getoutput("sinfo --noheader --format=%T") == "idle", server, log)
        yield (ADMIN / "job_conf_slurm.yml").read_text()


@contextmanager
def pulsar(state: Path, galaxy_state: Path) -> Iterator[str]:
    """Yields Galaxy's job configuration. Neither server can see the other's files."""
    port, token, staging = free_port(), secrets.token_hex(16), state / "staging"
    staging.mkdir()
    options = {
        "private_token": token,
        "staging_directory": str(staging),
        "persistence_directory": str(staging / "persisted"),
        "managers": {"_default_": {"type": "queued_python", "num_concurrent_jobs": 2}},
        "dependency_resolution": {"resolvers": checkout_resolvers()},
    }
    (state / "app.yml").write_text(json.dumps(options, default=str))
    (state / "server.ini").write_text(f"[server:main]\nhost = 127.0.0.1\nport = {port}\n[app:main]\n")
    # An empty file system over each of these exists in Pulsar's mount namespace alone.
    covered = [staging, galaxy_state, ROOT / "scripts", ROOT / "tools", ROOT / "test-data"]
    script = 'for folder; do mount -t tmpfs private "$folder" || exit; done; exec "$0" server.ini'
    command = ["unshare", "--mount", "sh", "-c", script, PULSAR_BIN / "pulsar-serve", *covered]
    url, log = f"http://127.0.0.1:{port}/", state / "pulsar.log"
    with running(command, log, cwd=state) as server:
        wait_until(lambda: requests.get(url, timeout=10).status_code < 500, server, log)
        config = (ADMIN / "job_conf_pulsar.yml").read_text()
        yield config.replace("PULSAR_URL", url).replace("PULSAR_TOKEN", token)
