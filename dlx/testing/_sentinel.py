"""The last resort, for a loop in compiled code that keeps the interpreter's lock.

No Python runs in that process again, so a second one, which runs this file, listens for its pulse.
When the pulse stops, it prints the problem and ends the first. It prints it after a crash too.
"""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

_PULSE_SECONDS = 0.1
_LEAST_SILENCE_SECONDS = 3  # longer than any collection of garbage
_FROZEN = (
    "the solver did not finish within {:g} s. It is in compiled code that keeps the interpreter's "
    "lock, so this process must end. With numba's nogil=True it would be an ordinary failure."
)


@contextmanager
def sentinel(seconds: float) -> Iterator[Callable[[str], None]]:
    """Gives a function that sets what to print. While that is empty, the process is left alone."""
    silence = max(seconds, _LEAST_SILENCE_SECONDS)
    command = [sys.executable or "", "-I", "-S", __file__, str(os.getpid()), str(silence)]
    try:
        with _past_pytests_capture():
            process = subprocess.Popen(command, stdin=subprocess.PIPE)
    except OSError:  # the checks are worth running without it
        yield lambda _: None
        return
    pipe, is_over = process.stdin, threading.Event()
    assert pipe

    def send(report: str | None) -> None:
        with suppress(OSError):
            pipe.write(f"{json.dumps(report)}\n".encode())
            pipe.flush()

    def beat() -> None:
        while not is_over.wait(_PULSE_SECONDS):
            send(None)

    pulse = threading.Thread(target=beat, name="dlx pulse", daemon=True)
    pulse.start()
    try:
        yield send
    finally:
        is_over.set()
        process.kill()
        pulse.join()
        with suppress(OSError):
            pipe.close()
        process.wait()


@contextmanager
def _past_pytests_capture() -> Iterator[None]:
    """What pytest captures is lost with its process, so the sentinel needs the real stderr."""
    capture, streams = _capture_of_running_test(), (sys.stdout, sys.stderr)
    try:
        with capture.global_and_fixture_disabled() if capture else nullcontext():
            yield
    finally:
        sys.stdout, sys.stderr = streams  # pytest puts its own back, over any redirection


def _capture_of_running_test() -> Any:
    import pytest  # not above, as the sentinel runs on the standard library alone

    for frame, _ in traceback.walk_stack(None):
        test = frame.f_locals.get("item") if frame.f_code.co_name == "pytest_runtest_call" else None
        if isinstance(test, pytest.Item):
            return test.config.pluginmanager.get_plugin("capturemanager")
    return None


def _listen(watched: int, silence: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    lines, parent = queue.SimpleQueue[str](), os.getppid()

    def read() -> None:
        for line in sys.stdin:
            lines.put(line)
        lines.put("")

    threading.Thread(target=read, daemon=True).start()
    report, missed_pulses = "", 0  # and not seconds, which pass while both are suspended
    while True:
        try:
            line, missed_pulses = lines.get(timeout=_PULSE_SECONDS), 0
        except queue.Empty:
            if os.getppid() != parent:  # a fork of it may keep the pipe open
                break
            if report and (missed_pulses := missed_pulses + 1) * _PULSE_SECONDS > silence:
                _say(_FROZEN.format(silence), report)
                os.kill(watched, signal.SIGABRT)  # on which pytest shows where each thread was
                return
            continue
        if not line.endswith("\n"):
            break
        report = report if (news := json.loads(line)) is None else news
    if report:
        _say("the process ended while the solver ran", report)


def _say(fault: str, report: str) -> None:
    print(f"\ncheck_solver: {fault}\n{report}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    _listen(int(sys.argv[1]), float(sys.argv[2]))
    os._exit(0)  # the reader may still hold stdin
