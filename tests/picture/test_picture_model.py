"""A malformed picture is refused when it is made."""

import numpy as np
import pytest

from dlx.picture import Cell, Picture


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"text": 5}, "text must be a str"),
        ({"color": "red"}, "color must be like"),
        ({"color": "#fff"}, "color must be like"),
        ({"color": "#ffffff\n"}, "color must be like"),
        ({"color": '#ffffff" onload="x'}, "color must be like"),
        ({"color": 0}, "color must be like"),
        ({"pips": 10}, "0 to 9"),
        ({"pips": -1}, "0 to 9"),
        ({"pips": 2.0}, "0 to 9"),
        ({"piece": [1]}, "hashable"),
    ],
)
def test_bad_cell(fields, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        Cell(**fields)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"cells": {(0, 0): Cell(), (0, 0, 0): Cell()}}, "cannot mix"),
        ({"cells": {(0, 0): "A"}}, "must each be a Cell"),
        ({"cells": {0: Cell()}}, "whole numbers"),
        ({"cells": {(0.5, 0): Cell()}}, "whole numbers"),
        ({"cells": {(0, 0, 0, 0): Cell()}}, "whole numbers"),
        ({"cells": ["AB"]}, "must be a Mapping"),
        ({"title": None}, "title must be a str"),
        ({"notes": "one note"}, "notes must be a list"),
        ({"notes": [3]}, "must each be a str"),
        ({"left": [Cell("1")]}, "left must each be a Sequence"),
        ({"top": [["1"]]}, "must each be a Cell"),
        ({"steps": ["row"]}, "must each be a Picture"),
        ({"cells": {(0, 0, 0): Cell()}, "top": [[Cell("1")]]}, "only a flat"),
    ],
)
def test_bad_picture(fields, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        Picture(**fields)


def test_rows_and_layers_leave_gaps():
    assert Picture.from_rows(["A.", [None, 7]]).cells == {
        (0, 0): Cell("A", piece="A"),
        (1, 1): Cell("7", piece=7),
    }
    assert set(Picture.from_layers([["A."], ["..", ".B"]]).cells) == {(0, 0, 0), (1, 1, 1)}


def test_numpy_integers_draw_as_plain_ones():
    def picture(number):
        cell = Cell(piece=number(3), pips=number(5))
        return Picture({(number(0), number(1), number(2)): cell})

    assert str(picture(np.uint8)) == str(picture(int))
    assert picture(np.uint8)._repr_svg_() == picture(int)._repr_svg_()
