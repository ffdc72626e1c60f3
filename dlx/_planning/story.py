"""A race in words, for `--stats`."""

import math
from collections.abc import Iterator

from dlx._planning.race import Race
from dlx._planning.rival import Rival


def story(race: Race) -> Iterator[str]:
    for before, after in race.reductions:
        if (before.height, before.width) != (after.height, after.width):
            yield (
                f"reduction: options {before.height:,} to {after.height:,}, "
                f"items {before.width:,} to {after.width:,}"
            )
    tried = [rival for rival in race.rivals + race.retired if rival.engine or rival.has_withdrawn]
    for rival in sorted(tried, key=lambda rival: -rival.work):
        if rival.has_withdrawn and not rival.engine:
            yield f"{rival.name}: the problem is too large for it"
        else:
            share = f"{100 * rival.work / race.work:.3g}% of the work, nodes {rival.nodes:,}"
            yield f"{rival.name}: {share}; {_fate(rival, race)}"


def _fate(rival: Rival, race: Race) -> str:
    if rival is race.winner:
        return "finished first"
    if rival is race.finder and not race.winner:
        return "found the last solution"
    if rival.has_withdrawn:
        return "found none"
    if rival in race.retired:
        return "made way for others"
    if rival is race.leader:
        return "looked nearest to its end"
    if rival.left == math.inf:
        return "had no end in sight"
    return f"looked like needing {rival.left / race.work:.2g} times the whole search's work more"
