"""What keeps a picture of a million cells quick gives what the plain way gives."""

from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from dlx.picture import Cell, Picture, _geometry, _textgrid, as_text

PIECES = st.sampled_from([None, *range(6)])
CELLS = st.builds(
    Cell,
    st.sampled_from(["", "A", "BB"]),
    piece=PIECES,
    color=st.sampled_from([None, "#000000"]),
    pips=st.sampled_from([None, None, 0, 5]),
    marked=st.booleans(),
)


def maps(dimensions, cells):
    return st.dictionaries(st.tuples(*[st.integers(-1, 2)] * dimensions), cells, max_size=40)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers())))
def test_sorting_in_batches_is_stable(pairs):
    with mock.patch.object(_geometry, "_BATCH", 2):
        assert _geometry.in_order(pairs, min) == sorted(pairs, key=min)


@given(maps(2, CELLS), st.booleans(), st.sampled_from([10, 100]))
def test_shared_looks_are_those_of_each_cell(cells, color, width):
    shared = as_text(Picture(cells), color=color, unicode=True, width=width)
    with mock.patch.object(_textgrid, "kind", side_effect=lambda _: object()):
        assert as_text(Picture(cells), color=color, unicode=True, width=width) == shared


@given(maps(3, CELLS).filter(bool))
def test_the_side_views_have_the_nearest_cubes(cells):
    for view, spans in _geometry.Drawing(Picture(cells)).side_views():
        back_first = sorted(cells, key=lambda place: place[1])
        assert view == {(-at[0], at[2]): cells[at] for at in back_first}
        assert all(row in spans[0] and column in spans[1] for row, column in view)
        cells = {(layer, column, -row): cell for (layer, row, column), cell in cells.items()}
