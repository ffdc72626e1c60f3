"""How the CPU time for n missionaries and n cannibals, with a boat of 4, grows with n.

python -m benchmarks.missionaries
"""

import time

import dlx
from dlx_plugins.missionaries import Missionaries

SIZES = 1_000, 2_500, 5_000, 10_000, 100_000
ROUNDS = 3


def seconds_to_solve(people: int) -> float:
    started = time.process_time()
    answer = dlx.solve(Missionaries(people, people, boat=4))
    seconds = time.process_time() - started
    if answer is None or len(answer["crossings"]) != 2 * people - 3:
        raise SystemExit(f"a wrong plan for {people:,} of each")
    return seconds


def main() -> None:
    # The sizes take turns, so that a slow spell of the machine does not look like growth.
    rounds = [[seconds_to_solve(people) for people in SIZES] for _ in range(ROUNDS)]
    for people, seconds in zip(SIZES, map(min, *rounds), strict=True):
        print(f"{people:7,} of each {seconds:7.3f} s {seconds / people * 1e6:6.0f} us a pair")


if __name__ == "__main__":
    main()
