"""Reaching a Dask cluster, or starting one, and making sure that its workers are fit."""

import hashlib
import logging
import multiprocessing
import os
import pkgutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from dlx._version import __version__
from dlx.errors import ClusterError, describe

CONNECT_SECONDS = 4.0


def source_digest(package: Path) -> str:
    """It is the same on every system, whatever ends a line or parts a path."""
    files = {path.relative_to(package).as_posix(): path for path in package.rglob("[!.]*.py")}
    digest = hashlib.sha256()
    for name, path in sorted(files.items()):
        digest.update(f"{name}\0{path.read_text('utf-8')}\0".encode())
    return digest.hexdigest()[:16]


IDENTITY = f"{__version__} (source {source_digest(Path(__file__).parents[1])})"


@contextmanager
def connected(cluster: Any, threads: int) -> Iterator[Any]:
    """A client for an address or for `local`. One that the caller made is left open."""
    with ExitStack() as stack:
        if isinstance(cluster, str):
            cluster = _client(cluster, threads, stack)
        elif not hasattr(cluster, "scheduler_info") or not hasattr(cluster, "submit"):
            raise TypeError(f"cluster must be a Dask Client or an address, not {cluster!r}")
        _check_versions(cluster)
        yield cluster


def other_version(worker: str, version: str, wanted: str) -> ClusterError:
    mend = f"install dlx {wanted} on every worker, and restart it"
    return ClusterError(f"{worker} has {version}; {mend}")


def _client(address: str, threads: int, stack: ExitStack) -> Any:
    try:
        import distributed
    except ImportError:
        mend = "install dlx with its extra, as in `pip install '.[cluster]'`"
        raise ClusterError(f"a cluster needs Dask; {mend}") from None
    dask: Any = distributed
    cluster = stack.enter_context(_local(dask, threads)) if address == "local" else address
    try:
        client = dask.Client(cluster, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = f"cannot reach a Dask scheduler at {address} ({describe(error)})"
        mend = "check the address, and that `dask scheduler` runs there"
        raise ClusterError(f"{cause}; {mend}") from None
    return stack.enter_context(client)


def _local(dask: Any, workers: int) -> Any:
    """A new process runs the main script again, which without a guard leads it back here."""
    if getattr(multiprocessing.current_process(), "_inheriting", False):
        os._exit(1)  # quietly: its parent says what is wrong
    trial = multiprocessing.get_context("spawn").Process(target=int)
    trial.start()
    trial.join()
    if trial.exitcode:
        raise ClusterError(
            "a local cluster starts new processes, and each runs your script again; "
            'put the script\'s work under `if __name__ == "__main__":`'
        )
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    return dask.LocalCluster(n_workers=workers, silence_logs=logging.CRITICAL, **options)


def _check_versions(client: Any) -> None:
    """With a function that goes by name: bytecode would crash a worker with another Python."""
    identities = client.run(pkgutil.resolve_name, f"{__name__}:IDENTITY", on_error="return")
    for address, identity in identities.items():
        if identity != IDENTITY:
            installed = f"dlx {identity}" if isinstance(identity, str) else "no dlx, or an old one"
            raise other_version(f"the worker at {address}", installed, IDENTITY)
