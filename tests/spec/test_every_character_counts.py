"""Changing any one meaningful character of a spec changes the puzzle, or warns, or fails."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx._plugins.registry import Registry
from dlx.spec import held_messages

REGISTRY = Registry()
REGISTRY.load_installed()

# For each sample, the marks that mean the same in it. Blanks and line ends are not changed.
DRAWN = ("1#*", "0.")
SAMPLES = {
    "soma.txt": ("111\n111\n111\n\n111\n111\n110\n\n111\n111\n111\n\n000\n100\n000", DRAWN),
    "lines.txt": ("#### #### ####\n.### #### ####\n.... .##. .##.", DRAWN),
    "lettered.txt": (
        "Layer 1\nVV1\nV11\n111\nLayer 2\n111\n111\n111\nLayer 3\n111\n111\n111",
        DRAWN,
    ),
    "yass.soma": ("33o\no3o\nooo\n\nooo\nooo\nooo\n\n.oo\nooo\nooo\no", ("o*",)),
    "bundgaard.txt": ("/222/222/222/2..\n/222/222/222/...\n/222/222/22./...", None),
    "board.txt": ("puzzle: pentomino\n#IIIII\n##FF#.\n#FF###\n##F###", DRAWN),
    "size.txt": ("size: 3x15\npuzzle: pentomino", ("x*,",)),
    "tray.txt": (
        "puzzle: polyform\npieces: 2 trominoes L\nbox: 3x4\n[piece U]\ncopies: 0-2\n#.#\n###\n"
        "[optional]\n...#\n[placed L]\n##\n#.",
        (*DRAWN, "x*,", "lL"),
    ),
    "ring.txt": ("puzzle: domino\nsums: A=8 B=4\nA2AA\nA..A\nB..B\nBBBB", ("=0",)),
    "river.txt": ("boat: 4\nmissionaries: 5\ncannibals: 4", ()),
    "text.dlx": ("a b 2:3|c | x\na x:r\nb c x:r\nc*2\na b x", ()),
    "matrix.csv": ("1,0,1\n0,1,0\n1,1,0\n0,0,1", ()),
    "width.txt": ("3\n1 0 1\n0 1 0\n1 1 0\n0 0 1", ()),
    "sparse.mtx": ("%%MatrixMarket matrix coordinate pattern general\n3 4 3\n1 1\n2 3\n3 2", ()),
}
MARKS = "0123459#*.,:=/|-%[xolLAFVя"


def meaning(name, text):
    """All that the search is told, and what the user is told. None for a refusal."""
    with held_messages() as messages:
        try:
            puzzle, *more = REGISTRY.parse(dlx.File(text.encode(), name))
        except dlx.SpecError:
            return None
    facts = vars(puzzle) | {"title": ""}
    for key, value in facts.items():
        if isinstance(value, dlx.shapes.Packing):
            pieces = [(piece.cells, piece.copies, piece.flips) for piece in value.pieces]
            facts[key] = value.figure, pieces, value.optional, value.placed
        elif isinstance(value, dlx.ExactCover):
            facts[key] = value.primary, value.secondary, value.bounds, value.options()
    return facts, len(more), messages


def is_meaningful(name, place, mark):
    text, synonyms = SAMPLES[name]
    old, line = text[place], text[text.rfind("\n", 0, place) + 1 :].partition("\n")[0]
    if synonyms is None:
        return (old == ".") != (mark in ".-0") and old != "/"
    is_own_name = line == "[piece U]" and old == "U"
    is_case = old.lower() == mark.lower() and not line.isupper()
    is_synonym = any({old, mark} <= set(marks) for marks in (*synonyms, ":="))
    return not (old.isspace() or old == mark or is_own_name or is_case or is_synonym)


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=150)
@given(data=st.data())
def test_one_changed_character_is_noticed(name, data):
    text = SAMPLES[name][0]
    changes = [(at, mark) for at in range(len(text)) for mark in MARKS]
    place, mark = data.draw(st.sampled_from([c for c in changes if is_meaningful(name, *c)]))
    original = meaning(name, text)
    assert original is not None
    assert meaning(name, text[:place] + mark + text[place + 1 :]) != original
