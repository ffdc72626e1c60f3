"""The child process of an `IntegerSearch`. Its task comes on stdin, and reports go to stdout."""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from dlx._cover.highs.programme import Programme, loaded, over_a_half


def search(
    programme: Programme, choices: int, wanted: int, report: Callable[[str, Any], object]
) -> None:
    """Find each optimum in turn, and then cut it off.

    It reports each "solution" that it comes upon and each "optimum", by their columns, and a
    "bound" on the solutions that are not yet cut off. That is infinite if there is none.
    """
    solver, last_bound = loaded(programme, choices, mip_rel_gap=0.0, mip_abs_gap=0.0), -np.inf

    def report_bound(event: Any) -> None:
        nonlocal last_bound
        if last_bound < (bound := event.data_out.mip_dual_bound) < np.inf:
            report("bound", last_bound := bound)

    def report_solution(event: Any) -> None:
        report("solution", over_a_half(event.data_out.mip_solution[:choices]))

    solver.cbMipInterrupt += report_bound
    solver.cbMipImprovingSolution += report_solution
    for _ in range(wanted):
        solver.run()
        if (status := solver.getModelStatus().name) == "kInfeasible":
            report("bound", np.inf)
        if status != "kOptimal":
            return
        report("optimum", best := over_a_half(solver.getSolution().col_value[:choices]))
        signs = np.full(choices, -1.0)
        signs[best] = 1
        solver.addRow(-np.inf, len(best) - 1, choices, range(choices), signs)


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(0)


def _main() -> None:
    programme, choices, wanted = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with open(os.dup(1), "wb") as pipe:
        os.dup2(2, 1)  # HiGHS prints some messages even when it is told to be silent

        def report(kind: str, value: Any) -> None:
            pickle.dump((kind, value), pipe)
            pipe.flush()

        search(programme, choices, wanted, report)


if __name__ == "__main__":
    _main()
