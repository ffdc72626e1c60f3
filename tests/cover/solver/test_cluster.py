"""A real scheduler and real workers, all started here on 127.0.0.1."""

import json
import logging
import multiprocessing
import os
import pickle
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import Mock

import pytest

import dlx
from dlx import ClusterError
from dlx._cover.model.parts import Part
from dlx._cover.solver import cluster
from dlx._system import connecting
from driving import counted, engine_for
from problems import dominoes, mirrors, queens, steiner

distributed = pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def farm(tmp_path):
    """A client, and a function that starts a worker for it."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        def add_workers(count):
            address = client.scheduler.address
            started = [start("worker", address, "--nthreads=1", "--no-nanny") for _ in range(count)]
            client.wait_for_workers(count, timeout=120)
            return started

        file = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", file)
        while scheduler.poll() is None and not (file.exists() and file.read_text().endswith("}")):
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        yield client, add_workers


def test_a_killed_workers_tasks_run_again_and_count_once(farm, cli, specs, tmp_path, monkeypatch):
    client, add_workers = farm
    victim, _ = add_workers(2)
    monkeypatch.setattr(cluster, "TASK_SECONDS", 0.1)
    monkeypatch.setattr("dlx._cover.solver.progress._INTERVAL", 0)

    def kill_one(progress):
        if 0 < progress.count < 365596:
            victim.kill()

    assert dlx.count(queens(14), engine="links", cluster=client, progress=kill_one) == 365596
    assert victim.poll() is not None
    settings = {"distinct": True, "symmetries": mirrors(8, 8), "engine": "bits"}
    assert dlx.count(dominoes(8, 8), cluster=client, **settings) == 1629189
    flags = ["--cluster", client.scheduler.address, "--checkpoint", tmp_path / "state.json"]
    assert cli("count", specs / "pentomino_6x10.txt", *flags).out == "9356\n"

    client.run(lambda: setattr(sys.modules["dlx._system.connecting"], "IDENTITY", "0.0.1"))
    with pytest.raises(ClusterError, match=r"has dlx 0\.0\.1"):
        dlx.count(queens(8), cluster=client)


def test_no_workers_is_an_error_and_not_a_hang(farm, monkeypatch):
    monkeypatch.setattr(cluster, "WORKERLESS_SECONDS", 0.3)
    with pytest.raises(ClusterError, match="no workers"):
        dlx.count(queens(16), cluster=farm[0])


def test_a_local_cluster(specs):
    command = ["count", specs / "pentomino_6x10.txt", "--cluster", "local", "--threads", "1"]
    run = subprocess.run([sys.executable, "-m", "dlx", *command], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, "9356\n")


def test_an_unreachable_scheduler(cli, specs, monkeypatch):
    monkeypatch.setattr(connecting, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:  # holds the port, and never listens
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        code, _, err = cli("count", specs / "cube.txt", "--cluster", address)
    assert code == 2
    assert f"cannot reach a Dask scheduler at {address}" in err


def test_a_missing_extra(cli, specs, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    code, _, err = cli("count", specs / "cube.txt", "--cluster", "local")
    assert code == 2
    assert "[cluster]" in err


@pytest.fixture
def threaded():
    """A cluster within this process, with no workers yet."""
    local = {"processes": False, "protocol": "tcp://", "host": "127.0.0.1", "threads_per_worker": 1}
    quiet = {"dashboard_address": None, "silence_logs": logging.CRITICAL}
    with (
        distributed.LocalCluster(n_workers=0, **local, **quiet) as workers,
        distributed.Client(workers, set_as_default=False) as client,
    ):
        yield workers, client


def test_an_adaptive_cluster_grows(threaded):
    workers, client = threaded
    workers.adapt(minimum=0, maximum=3, interval="200ms")

    def stop_once_grown(_):
        if len(workers.scheduler.workers) > 1:
            raise StopIteration

    with pytest.raises(StopIteration):
        dlx.count(queens(20), cluster=client, timeout=120, progress=stop_once_grown)


def test_a_sweep_races_here_while_the_cluster_searches(threaded, caplog):
    workers, client = threaded
    workers.scale(2)
    for engine in ("auto", "memo"):
        count = dlx.count(dominoes(14, 14), cluster=client, engine=engine, timeout=120)
        assert count == 112202208776036178000000
    caplog.set_level(logging.INFO, "dlx")
    assert dlx.count(queens(8), cluster=client, engine="sat") == 92
    assert "runs here" in caplog.text


def test_a_sweep_that_outgrows_its_memory_is_finished_on_the_cluster(threaded, monkeypatch):
    workers, client = threaded
    workers.scale(2)
    client.wait_for_workers(2)
    collect, tasks = cluster.ClusterSchedule._collect, []
    monkeypatch.setattr(cluster.ClusterSchedule, "_collect", lambda *a: tasks.append(collect(*a)))
    how = {"engine": "memo", "memory": 1, "symmetries": [], "timeout": 120}
    assert dlx.count(queens(12), cluster=client, **how) == 14200
    assert tasks


def test_failures_of_the_cluster_are_named(threaded, monkeypatch):
    workers, client = threaded
    workers.scale(1)
    client.wait_for_workers(1)
    with monkeypatch.context() as patch:
        patch.setattr(cluster, "_unpack", divmod)
        with pytest.raises(ClusterError, match="the cluster failed: TypeError"):
            dlx.count(queens(16), cluster=client)
    with monkeypatch.context() as patch:
        patch.setattr(cluster, "_unpack", cluster._search)
        patch.setattr(client, "nthreads", lambda: 1 / 0)
        with pytest.raises(ClusterError, match="lost the Dask scheduler"):
            dlx.count(queens(16), cluster=client)
    with monkeypatch.context() as patch:
        lost_then_refused = Mock(side_effect=[TimeoutError(), ClusterError("another version")])
        patch.setattr(distributed.Future, "result", lost_then_refused)
        with pytest.raises(ClusterError, match=r"^another version$"):
            dlx.count(queens(16), cluster=client)
    with pytest.raises(TypeError, match="Dask Client or an address"):
        dlx.count(queens(6), cluster=8786)


def test_a_task_accounts_for_all_its_parts_and_refuses_another_version():
    engine = engine_for(queens(11), "first_fit")
    parts = cluster._Opaque([Part(own=(option,)) for option in range(11)])
    sent = cluster._unpack(connecting.IDENTITY, pickle.dumps(engine))
    (total, left), _, _ = pickle.loads(cluster._search(connecting.IDENTITY, sent, parts, 0))
    assert len(left) > 9
    assert total + sum(counted(engine, part) for part in left) == 2680
    with pytest.raises(ClusterError, match=r"install dlx 0\.0\.1"):
        cluster._search("0.0.1", cluster._unpack("0.0.1", b"unreadable"), parts, 0)


def test_the_same_version_with_other_code_is_told_apart(tmp_path):
    (tmp_path / "inner").mkdir()

    def digest(code):
        (tmp_path / "inner" / "kernel.py").write_bytes(code)
        return connecting.source_digest(tmp_path)

    assert digest(b"a = 1\r\n") == digest(b"a = 1\n") != digest(b"a = 2\n")
    client = Mock(run=lambda *_, **__: {"tcp://127.0.0.1:1": f"{dlx.__version__} (source 0)"})
    with pytest.raises(ClusterError, match=connecting.source_digest(Path(dlx.__file__).parent)):
        connecting._check_versions(client)


def test_the_version_check_sends_no_bytecode():
    class Client:
        def run(self, function, *arguments, **_):
            assert len(pickle.dumps(function)) < 100  # plain pickle refuses all but a name
            return {"tcp://127.0.0.1:1": ImportError()}

    with pytest.raises(ClusterError, match="has no dlx"):
        connecting._check_versions(Client())


def test_a_local_cluster_from_python():
    assert dlx.count(queens(8), cluster="local", threads=1) == 92


def test_a_process_that_ran_the_script_again_leaves_quietly(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "_inheriting", True, raising=False)
    monkeypatch.setattr(os, "_exit", sys.exit)
    with pytest.raises(SystemExit):
        dlx.count(queens(8), cluster="local")


def test_a_trial_process_that_fails_points_to_the_guard(monkeypatch):
    monkeypatch.setattr(multiprocessing.process.BaseProcess, "exitcode", 1)
    with pytest.raises(ClusterError, match="__main__"):
        dlx.count(queens(8), cluster="local")


def test_a_script_without_a_guard_gets_one_clear_error(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text('import dlx\ndlx.count(dlx.ExactCover(), cluster="local", threads=1)\n')
    run = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("Traceback")) == (1, 1)
    assert '__name__ == "__main__"' in run.stderr.splitlines()[-1]


def test_workers_finish_what_has_been_folded(farm):
    client, add_workers = farm
    add_workers(1)
    assert dlx.count(steiner(15), cluster=client) == 60281712691200
