"""Algorithm X on dancing links, compiled. Its memory is linear, so it takes any size."""

from dlx._cover.engines.interface import Can, Engine, Walk
from dlx._cover.engines.links.kernel import Links, search
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part


class DancingLinks(Engine):
    name = "links"
    method = "fewest options"
    can = Can.COUNT | Can.LIST | Can.RESUME | Can.SPLIT | Can.PROBE | Can.RESTART

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        """Bit vectors search the same tree faster, unless weights must be looked up."""
        return 0.7 if (matrix.heaviest > 1).any() else 0

    def walk(self, part: Part) -> Walk:
        rest = self.rest(part)
        return TreeWalk(rest, part, Links(rest), search)
