"""Algorithm X on dancing links, in plain Python: the method that the other engines speed up."""

from dlx._cover.engines.interface import Can, Engine, Walk
from dlx._cover.engines.reference.algorithm_x import Item, add_option, search
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part, Solution

_WORK_PER_NODE, _WORK_PER_OPTION = 3000, 40


class Reference(Engine):
    name = "reference"
    method = "plain Python"
    can = Can.COUNT | Can.LIST

    def walk(self, part: Part) -> Walk:
        return _Walk(self.rest(part), part)


class _Walk(Walk):
    def __init__(self, matrix: Matrix, part: Part):
        super().__init__(part)
        items = [*map(Item, matrix.low.tolist(), matrix.high.tolist())]
        items += [Item() for _ in range(matrix.primary, matrix.width)]
        starts, values = matrix.starts.tolist(), matrix.values.tolist()
        entries = list(zip(map(items.__getitem__, matrix.items.tolist()), values, strict=True))
        for index, number in enumerate(matrix.option_numbers.tolist()):
            add_option(number, entries[starts[index] : starts[index + 1]])
        self._nodes = search(items[: matrix.primary])
        self._node_work = _WORK_PER_NODE + _WORK_PER_OPTION * matrix.height

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        solutions, pause_at = list[Solution](), self.work + work
        for solution in self._nodes:
            self.nodes, self.work = self.nodes + 1, self.work + self._node_work
            self.found += solution is not None
            if wanted and solution is not None:
                solutions.append(self.part.take + solution)
            if self.work >= pause_at or 0 < wanted <= len(solutions):
                return solutions
        self.done = True
        return solutions
