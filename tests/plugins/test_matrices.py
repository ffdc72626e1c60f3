"""Covers as matrices: CSV, text, .npy and Matrix Market."""

import gzip
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlx
from dlx_plugins.cover import Matrix, MatrixMarket, Npy

ROWS = [[1, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 1]]


def table(rows, cell=str, between=",", name=None):
    named = [[*([name(n)] if name else []), *map(cell, row)] for n, row in enumerate(rows)]
    return "".join(between.join(row) + "\n" for row in named)


def header(rows, name="c{}".format, between=","):
    return between.join(name(column) for column in range(len(rows[0]))) + "\n"


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def sparse(rows):
    ones = [f"{r + 1} {c + 1}\n" for r, c in np.argwhere(rows)[::-1]]
    size = f"{len(rows)} {len(rows[0])} {len(ones)}\n"
    return "%%MatrixMarket matrix coordinate pattern general\n% a remark\n" + size + "".join(ones)


def dense(rows):
    cells = "".join(f"{cell:.1f}\n" for column in zip(*rows, strict=True) for cell in column)
    return f"%%MatrixMarket matrix array real general\n{len(rows)} {len(rows[0])}\n{cells}"


def boolean(cell):
    return str(bool(cell))


TEXTS = {
    "commas": table,
    "spaces": lambda rows: table(rows, between=" "),
    "tabs": lambda rows: table(rows, between="\t"),
    "run together": lambda rows: table(rows, between=""),
    "booleans": lambda rows: table(rows, boolean),
    "Russian Excel": lambda rows: table(rows, ["ЛОЖЬ", "ИСТИНА"].__getitem__, ";"),
    "savetxt": lambda rows: "# a b\n" + table(rows, "{:.18e}".format, " "),
    "decimal commas": lambda rows: "sep=;\n" + table(rows, "{},0".format, ";"),
    "quoted": lambda rows: table(rows, '"{}"'.format),
    "trailing commas": lambda rows: table(rows).replace("\n", ",,\n"),
    "header": lambda rows: header(rows) + table(rows),
    "row names": lambda rows: table(rows, name="row {}".format),
    "both": lambda rows: "name," + header(rows) + table(rows, boolean, name="r{}".format),
    "pandas": lambda rows: "," + header(rows, str) + table(rows, name=str),
    "pandas without an index": lambda rows: header(rows, str) + table(rows),
    "R": lambda rows: header(rows, '"V{}"'.format, " ") + table(rows, str, " ", '"{}x"'.format),
    "title": lambda rows: "My matrix,,\n\n" + header(rows) + table(rows),
    "width": lambda rows: f"{len(rows[0])}\n" + table(rows, between=" "),
    "width, run together": lambda rows: f"{len(rows[0])}\n" + table(rows, between=""),
    "size": lambda rows: f"{len(rows)} {len(rows[0])}\n" + table(rows, between=" "),
    "no secondary columns": lambda rows: f"{len(rows[0])} 0\n" + table(rows, between=" "),
    "names last": lambda rows: table(rows, between=" ").replace("\n", " some name\n"),
    "names between": lambda rows: table([[row[0], "name", *row[1:]] for row in rows]),
    "notes": lambda rows: (
        header(rows).replace("\n", ",what,why,who,when,note\n")
        + table(rows).replace("\n", ',a; b,"c, d","e\nf",2020-01-01,\n')
    ),
    "numbers last": lambda rows: (
        header(rows).replace("\n", ",id\n") + table([[*row, n] for n, row in enumerate(rows, 2)])
    ),
    "a list": str,
    "an array": lambda rows: str(np.array(rows)),
}
FORMS = {name: (Matrix, write) for name, write in TEXTS.items()} | {
    "npy": (Npy, lambda rows: npy(np.array(rows, bool))),
    "npy by columns": (Npy, lambda rows: npy(np.asfortranarray(rows, ">f4"))),
    "sparse": (MatrixMarket, sparse),
    "dense": (MatrixMarket, dense),
}


def rows_of(puzzle):
    problem = puzzle.model()
    return [[int(item in option.items) for item in problem.primary] for option in problem.options()]


@st.composite
def matrices(draw):
    width = draw(st.sampled_from([3, 4, 10, 11]))
    row = st.lists(st.integers(0, 1), min_size=width, max_size=width)
    return draw(st.lists(row, min_size=1, max_size=11))


@given(matrices())
def test_every_form_gives_the_matrix(rows):
    for name, (form, write) in FORMS.items():
        data = write(rows)
        (puzzle,) = form.read(dlx.File(data if isinstance(data, bytes) else data.encode()))
        assert rows_of(puzzle) == rows, name


@pytest.mark.parametrize("form", FORMS)
def test_no_form_needs_an_ending(read, form):
    data = FORMS[form][1](ROWS)
    packed = gzip.compress(data if isinstance(data, bytes) else data.encode())
    assert rows_of(read(packed, "unnamed")[0]) == ROWS


def test_options_are_numbered_from_zero(cli):
    out = cli("solve", "-", "--all", "--json", stdin="a,b,c\n" + table(ROWS)).out
    assert '{"options": [0, 1]}' in out
    assert '{"options": [2, 3]}' in out


@pytest.mark.parametrize(
    ("text", "primary", "secondary", "count"),
    [
        ("3 1\n0 1 0\n0 0 1\n1 1 0\n1 0 1", (1, 2), (0,), 3),
        ("2 1\n1 1\n0 1\n1 0", (1,), (0,), 2),
        ("3 2\n101\n011\n001", (2,), (0, 1), 3),
        ("a,b,c,name,note\n1,0,1,w,seen\n0,1,0,x,\n1,1,0,y,seen\n0,0,1,z,", ("a", "b", "c"), (), 2),
        ("a b | x\n1 0 1\n0 1 1\n1 1 0", ("a", "b"), ("x",), 1),
        ("101 w\n010 x\n110 y\n001 z", (0, 1, 2), (), 2),
        ("1,0,1,1\n0,1,0,2\n1,1,0,3\n0,0,1,4", (0, 1, 2), (), 2),
        ("a,why,b\n1,,\n,odd,1\n1,,1", ("a", "b"), (), 2),
    ],
)
def test_what_stands_beside_the_matrix(read, text, primary, secondary, count):
    problem = read(text, puzzle="matrix")[0].model()
    assert (problem.primary, problem.secondary, dlx.count(problem)) == (primary, secondary, count)


def test_a_header_names_the_items(read):
    assert read("id,a,b\nx,1,1", "m.csv")[0].model().primary == ("a", "b")
    assert read("a,a\n1,1", "m.csv")[0].model().primary == (0, 1)


@pytest.mark.parametrize(
    ("name", "text", "rows"),
    [
        ("m.csv", "1,,1\n,1,\n1,1,\n,,1", ROWS),
        ("m.csv", "a,1,0\n#2,0,1\nc,1,1", [[1, 0], [0, 1], [1, 1]]),
        ("m.csv", "0,1\nTrue,False\nFalse,True", [[1, 0], [0, 1]]),
        ("m.txt", "11\n" + "1 " * 11, [[1] * 11]),
        ("m.csv", "1,1\n1,1", [[1, 1], [1, 1]]),
        ("m.mtx", "%%MatrixMarket matrix array integer symmetric\n2 2\n0\n1\n1", [[0, 1], [1, 1]]),
        (
            "m.mtx",
            "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 1\n2 2 0",
            [[0, 1], [1, 0]],
        ),
    ],
)
def test_rarer_forms(read, name, text, rows):
    assert rows_of(read(text, name)[0]) == rows


SPARSE = "%%MatrixMarket matrix coordinate integer general\n"


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("m.csv", "1,0,1\n2,1,0\n1,1,0", ":2: '2' is not a cell"),
        ("m.csv", "1,0,l\n0,1,0\n1,1,0", ":1: 'l' is not a cell"),
        ("m.csv", "1,0,1\n0,1\n1,1,0", ":2: this row has 2 cells"),
        ("m.csv", "1,0,1\n0,,0\n1,1,0", ":2: the cell in column 2 is blank"),
        ("m.csv", ",0,1\n1,1,0\n1,1,0", ":1: the cell in column 1 is blank"),
        ("m.csv", "1,0,1\n#REF!,1,0\n1,1,0", ":2: '#REF!' is not a cell"),
        ("m.csv", "puzzle: pentamino\n1,1\n1,0", ":1: there is no puzzle called"),
        ("m.csv", "a,b,c\n1,0\n0,1", ":1: the header has 3 names"),
        ("m.csv", "2,0,1\n2,1,0", ":1: .2. is not a cell"),
        ("m.csv", "a,b,c", "there is no row of 0 and 1"),
        ("m.csv", "a,b\n1,0,1\n0,1,0", ":1: the header has 2 names"),
        ("m.csv", "4\n1,0,1\n0,1,0", ":1: this size does not fit"),
        ("m.csv", "3 2\n1,0,1\n0,1,0", ":1: 2 may be the number of rows, or of secondary"),
        ("m.csv", "a,b,c\n1,0,0\n0,1,1\n1,1,2", ":4: '2' is not a cell"),
        ("m.csv", '1,0,"open\n0,1,b\n1,1,c', ":1: cannot read the quotes"),
        ("m.csv", "a,b,c\n1,0,x\n0,1,\n1,1,x", ":2: 'x' is not a cell"),
        ("m.csv", "a,b,cost\n1,0,2.5\n0,1,3", ":2: '2.5' is not a cell"),
        ("m.mtx", "1 1 1", ":1: this is no Matrix Market banner"),
        ("m.mtx", SPARSE.replace("integer", "complex"), ":1: a cover's matrix cannot be"),
        ("m.mtx", SPARSE + "2 2 2\n1 1 1", ":2: this line promises 2 entries"),
        ("m.mtx", SPARSE + "2 2 1\n1 1 1\n2 2 1", ":4: line 2 promises only 1"),
        ("m.mtx", SPARSE + "2 2 2\n1 1 1\n1 1 1", ":4: row 1, column 1 is given twice"),
        ("m.mtx", SPARSE + "2 2 1\n0 1 1", ":3: this entry is outside"),
        ("m.mtx", SPARSE + "2 2 1\n1 1 3", ":3: '3' is neither 0 nor 1"),
        ("m.mtx", SPARSE + "2 99999999999 0", ":2: the matrix is past the limit of 1,000,000 col"),
        ("m.npy", npy(np.ones(3)), "in the shape .3,. is no matrix"),
        ("m.npy", npy(np.array([[None]])), "no .npy file of numbers"),
        ("m.npy", npy(np.array([[1, 2]])), "holds 2 in row 0, column 1"),
        ("m.npy", npy(np.ones((2, 2)))[:-1], "it is damaged"),
        ("m.npy", npy(np.ones((2, 2)))[:20], "it is damaged"),
        ("m.npy", npy(np.ones((10**9, 0))), "past the limit of 1,000,000 rows"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_faults(read, name, data, message):
    with pytest.raises(dlx.SpecError, match=message):
        read(data, name)
