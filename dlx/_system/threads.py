"""Running a function on other threads. None outlives the call, so a search survives a fork."""

import threading
from collections.abc import Callable

from dlx.jit import interrupt_compiling


def run_on_threads(function: Callable[[], object], count: int, stop: Callable[[], None]) -> None:
    """They are all at rest when it returns, or raises. `stop` asks them to end soon."""
    failures: list[BaseException] = []
    finished = threading.Semaphore(0)  # Ctrl-C in `join` can make a live thread pass for dead

    def run() -> None:
        try:
            function()
        except BaseException as failure:
            failures.append(failure)
            stop()
        finally:
            finished.release()

    threads = [threading.Thread(target=run, name="dlx") for _ in range(count)]
    try:
        for thread in threads:
            thread.start()
        for _ in threads:
            finished.acquire()
    except KeyboardInterrupt:
        interrupt_compiling(threads)
        raise
    finally:
        stop()
        for thread in threads:
            if thread.ident is not None:
                thread.join()
    if failures:
        raise failures[0]
