"""What symmetry gains and costs, on one thread. Counts are checked against the published ones."""

import math
from functools import partial

from covers import peers, warm_up
from families.classics import CORE, LARGE, WITH_A_SQUARE, packing, queens
from families.designs import edge_colourings, latin_squares, one_factorisations, steiner
from measuring import (
    Timing,
    capped,
    chosen_experiment,
    heading,
    in_turns,
    machine,
    require_agreement,
    row,
    timed,
)
from peers import count_with_miniexact

import dlx

PEER_CAP, BLIND_CAP = 20, 10
AUTO = {"distinct": True, "symmetries": "auto"}
SLOW = 0.3  # seconds; the peers would only run into their cap

LABELLED = {
    "Latin squares, order 7": (lambda: latin_squares(7), 61479419904000),
    "Steiner triple systems, 15 points": (lambda: steiner(15, 100, 0), 60281712691200),
    "Edge colourings of K10": (lambda: edge_colourings(10), 1225566720 * math.factorial(9)),
    "Pentominoes 6x10": (CORE["pentominoes 6x10"], 9356),
    "15 queens": (lambda: queens(15), 2279184),
}
CLASSES = {
    "Latin squares, order 7": (lambda: latin_squares(7), 147),
    "Steiner triple systems, 15 points": (lambda: steiner(15, 100, 0), 80),
}
LISTED = {
    "Steiner triple systems, 15 points": (lambda: steiner(15, 100, 0), 80, 60281712691200),
    "K10, as edge colourings": (lambda: edge_colourings(10), 396, 1225566720 * math.factorial(9)),
    "K10, as matchings": (lambda: one_factorisations(10), 396, 1225566720),
}
DECLARED = {
    "pentominoes 6x10": (CORE["pentominoes 6x10"], 2339),
    "Soma cube": (CORE["Soma cube"], 240),
    "one-sided pentominoes 3x30": (lambda: packing("one-sided pentominoes", 3, 30), 46),
    "solid pentominoes 2x3x10": (lambda: packing("pentominoes", 2, 3, 10), 12),
    "pentominoes and a square 8x8": (lambda: packing(WITH_A_SQUARE, 8, 8), 16146),
    "solid pentominoes 3x4x5": (LARGE["solid pentominoes 3x4x5"], 3940),
}

count = partial(dlx.count, threads=1)


def found() -> None:
    """From bare matrices, with opaque names and in shuffled order."""
    print(f"miniexact counts 14 queens in {timed(partial(count_with_miniexact, queens(14)))} s")
    heading("Problem", "Count", "With symmetry", "Without", "Gain")
    for name, (make, published) in LABELLED.items():
        problem = make().disguised().for_dlx()
        ours = timed(partial(count, problem))
        blind = capped(partial(count, problem, symmetries=[]), BLIND_CAP)
        require_agreement(name, [ours.result, blind.result, published])
        if blind.result:
            ways = partial(count, problem), partial(count, problem, symmetries=[])
            ours, blind = (Timing(each, published) for each in in_turns(*ways, enough_seconds=5))
        row(
            name,
            f"{published:,}",
            ours,
            blind,
            blind._replace(seconds=blind.seconds / ours.seconds),
        )
    heading("Problem", "Classes", "Seconds")
    for name, (make, published) in CLASSES.items():
        ours = timed(partial(count, make().disguised().for_dlx(), **AUTO))
        row(name, require_agreement(name, [ours.result, published]), ours)


def listed() -> None:
    heading("Problem", "Classes", "Counting", "Listing", "Ratio")
    for name, (make, published, solutions) in LISTED.items():
        problem = make().disguised().for_dlx()
        counting = timed(partial(count, problem, **AUTO))
        listing = timed(lambda p=problem: [each.size for each in dlx.classes(p, threads=1)])
        require_agreement(name, [counting.result, len(listing.result), published])
        require_agreement(name, [sum(listing.result), solutions])
        row(name, published, counting, listing, listing.seconds / counting.seconds)


def order_8() -> None:
    problem = latin_squares(8).disguised().for_dlx()
    heading("Latin squares of order 8", "Seconds")
    for published, how in (108776032459082956800, {}), (283657, AUTO):
        ours = timed(partial(count, problem, **how))
        row(f"{require_agreement('order 8', [ours.result, published]):,}", ours)


def declared() -> None:
    heading("Problem", "Distinct", "dlx", "Faster peer, all solutions", "Peer / dlx")
    for name, (make, published) in DECLARED.items():
        problem = make()
        ours = timed(lambda p=problem: count(p.for_dlx(), distinct=True, symmetries=p.symmetries))
        require_agreement(name, [ours.result, published])
        if ours.seconds > SLOW:
            row(name, f"{published:,}", ours, "not run", "-")
            continue
        peer = min(peers(problem, PEER_CAP), key=lambda timing: timing.seconds)
        row(name, f"{published:,}", ours, peer, peer._replace(seconds=peer.seconds / ours.seconds))


def main() -> None:
    experiment = chosen_experiment(__doc__, found, listed, order_8, declared)
    print(machine())
    warm_up()
    count(latin_squares(6).for_dlx(), distinct=True, symmetries="auto")
    experiment()


if __name__ == "__main__":
    main()
