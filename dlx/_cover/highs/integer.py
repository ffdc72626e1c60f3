"""Branch and cut, in a child process.

HiGHS can go for minutes without a callback or a look at its time limit. Only as a process can it
be paused and ended at any moment.
"""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from typing import Any

from dlx._cover.highs.programme import Programme

CAN_PAUSE = hasattr(signal, "SIGSTOP")
_WORKER = "-P", "-m", "dlx._cover.highs.worker"

_log = logging.getLogger("dlx")


class IntegerSearch:
    """For the `wanted` best values of the first `choices` columns, which are 0 or 1."""

    def __init__(self, programme: Programme, choices: int, wanted: int):
        self.reports = deque[tuple[str, Any]]()  # as `worker.search` makes them
        self.has_ended = threading.Event()
        self._task = programme, choices, wanted
        self._process: subprocess.Popen[bytes] | None = None
        self._reader: threading.Thread | None = None

    def resume(self) -> None:
        """The first call starts it."""
        if self._process is not None:
            if CAN_PAUSE:
                self._process.send_signal(signal.SIGCONT)
        elif not self.has_ended.is_set():
            self._start()

    def pause(self) -> None:
        if self._process is not None:
            self._process.send_signal(signal.SIGSTOP)

    def stop(self) -> None:
        """When this returns, the process and its reader are gone."""
        if (process := self._process) is not None:
            process.kill()
            if self._reader is not None and self._reader.ident is not None:
                self._reader.join()
            with suppress(OSError), process:  # which closes the pipes, and waits
                pass

    def _start(self) -> None:
        try:
            self._process = _launch()
        except OSError as error:
            _log.warning("going on without integer programmes, as HiGHS cannot start: %s", error)
            self.has_ended.set()
        else:
            self._reader = threading.Thread(target=self._read, args=[self._process], daemon=True)
            self._reader.start()

    def _read(self, process: Any) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump(self._task, process.stdin)
            process.stdin.flush()
            while True:
                self.reports.append(pickle.load(process.stdout))
        self.has_ended.set()


def _launch() -> "subprocess.Popen[bytes]":
    """In a process group of its own it gets no Ctrl-C, and gets SIGHUP if orphaned while paused."""
    if not sys.executable or getattr(sys, "frozen", False):
        raise OSError("there is no Python interpreter to run")
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    return subprocess.Popen(
        [sys.executable, *_WORKER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
        process_group=0,
    )
