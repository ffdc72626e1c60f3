"""Sudoku: its files, and making, rating and printing it."""

import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx.cli._main import main
from dlx_plugins.sudoku import Sudoku

LINE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SOLVED = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
ROWS = [LINE[at : at + 9] for at in range(0, 81, 9)]


def boxed(gap, bar, rule):
    rows = [bar.join(gap.join(row[at : at + 3]) for at in (0, 3, 6)) for row in ROWS]
    return "\n".join([*rows[:3], rule, *rows[3:6], rule, *rows[6:]])


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (LINE, "a.txt"),
        (LINE.replace(".", "0") + " 7.2 a rating", "a"),
        ("\n".join(ROWS), "a.txt"),
        ("Grid 01\n" + "\r\n".join(ROWS).replace(".", "0"), "a.txt"),
        ("#A Someone\n[Puzzle]\n" + "\n".join(ROWS) + "\n[State]\n" + SOLVED, "a.sdk"),
        (boxed("", "|", "-" * 11), "a.ss"),
        ("*-----------*\n" + boxed("", "!", "---!---!---").replace(".", "X"), "a.ss"),
        (boxed(" ", " | ", "------+-------+------").replace(".", "_"), "a.txt"),
        (boxed(" ", "  ", "").replace(".", "-"), "a.txt"),
        ("\n".join(",".join(row).replace(".", "") for row in ROWS), "a.csv"),
        ("\n".join("\t".join(row).replace(".", "") for row in ROWS), "a.tsv"),
        ("головоломка: судоку\n" + "\n".join(ROWS), "a.txt"),
        (str(Sudoku.parse(dlx.Spec(LINE)).draw_blank()), "a.txt"),
    ],
)
def test_a_grid_reads_as_it_is_typed(read, text, name):
    assert "".join(dlx.solve(read(text, name)[0])["rows"]) == SOLVED


@pytest.mark.parametrize(("header", "name"), [("puzzle: sudoku\n", "a.txt"), ("", "a.sdk")])
def test_a_small_grid_with_bars_and_a_rule(read, header, name):
    rows = "1 . | . .\n. . | 2 .\n----+----\n. 3 | . .\n. . | . 4\n"
    puzzle, _ = read(header + rows, name)
    assert list(dlx.solutions(puzzle)) == [{"rows": ["1243", "3421", "4312", "2134"]}]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("\n".join(ROWS).replace("6..195...", "6..195.."), 2, "this row has 8 cells"),
        ("\n".join(ROWS[:8]), 8, "ends after 8 rows"),
        ("\n".join(ROWS).replace("419", "4A9"), 8, "'A' is no digit"),
        (f"{LINE}\n{LINE[1:]}\n{LINE}", 2, "80 cells"),
        ("size: 7", 1, "size must be"),
        ("box: 2x4\n" + LINE, 1, "has 9 cells"),
        ("\n".join(["puzzle: sudoku", *ROWS, "", "puzzle: sudoku", *ROWS[:3], "1"]), 16, "line 13"),
    ],
)
def test_a_slip_names_its_line(read, text, line, cause):
    with pytest.raises(dlx.SpecError, match=cause) as error:
        read(text, "a.sdk")
    assert error.value.line == line


@pytest.mark.parametrize("side", [4, 6, 12, 16, 25])
@pytest.mark.parametrize(
    "symbols", ["123456789ABCDEFGHIJKLMNOP", "0123456789ABCDEFGHIJKLMNO", range(1, 26)]
)
def test_other_sizes(side, symbols):
    symbols = [*map(str, symbols if side > 9 else range(1, 26))][:side]
    high = {4: 2, 6: 2, 12: 3, 16: 4, 25: 5}[side]
    full = [
        [symbols[(y * (side // high) + y // high + x) % side] for x in range(side)]
        for y in range(side)
    ]
    rows = [[*row[:y], ".", *row[y + 1 :]] for y, row in enumerate(full)]
    gap = " " * ("10" in symbols)
    puzzle = Sudoku.parse(dlx.Spec("\n".join(map(gap.join, rows))))
    assert list(dlx.solutions(puzzle)) == [{"rows": [*map(gap.join, full)]}]


def naive_count(cells, side=9, high=3):
    """Up to two."""

    def peers(at):
        y, x = divmod(at, side)
        box = product(
            range(y - y % high, y - y % high + high),
            range(x - x % (side // high), x - x % (side // high) + side // high),
        )
        return {
            *cells[y * side : y * side + side],
            *cells[x::side],
            *(cells[r * side + c] for r, c in box),
        }

    open_cells = [
        ({*"123456789"[:side]} - peers(at), at) for at, it in enumerate(cells) if it == "."
    ]
    if not open_cells:
        return 1
    (digits, at), count = min(open_cells, key=lambda pair: len(pair[0])), 0
    for digit in digits:
        count += naive_count(cells[:at] + digit + cells[at + 1 :], side, high) if count < 2 else 0
    return min(count, 2)


@given(st.integers(0, 10**9), st.sampled_from([(4, 2), (6, 2), (6, 2), (9, 3)]))
@settings(max_examples=12)
def test_made_puzzles_are_unique_and_minimal(tmp_path_factory, seed, shape):
    path = tmp_path_factory.mktemp("made") / "made.txt"
    assert main(["make", "sudoku", f"--seed={seed}", f"--size={shape[0]}", "-o", str(path)]) == 0
    header, *rows = path.read_text().splitlines()
    cells = "".join(rows)
    assert (header, len(rows), naive_count(cells, *shape)) == ("puzzle: sudoku", shape[0], 1)
    for at in [at for at, cell in enumerate(cells) if cell != "."][:: 1 + shape[0] // 9 * 4]:
        assert naive_count(f"{cells[:at]}.{cells[at + 1 :]}", *shape) == 2


def test_a_seed_gives_the_same_puzzle_everywhere(cli):
    made = cli("make", "sudoku", "--seed", 3, "--size", 4, "--threads", 2).out
    assert made == "puzzle: sudoku\n..4.\n.1..\n..3.\n.2..\n"


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_a_level_is_met(cli, level):
    made = cli("make", "sudoku", "--seed", 1, "--level", level, "--number", 3).out
    told = [json.loads(line) for line in cli("rate", "-", "--json", stdin=made).out.splitlines()]
    assert [(each["level"], each["unique"]) for each in told] == [(level, True)] * 3


def test_a_file_of_lines_is_answered_line_by_line(cli):
    text = "\n".join([LINE, "55" + LINE[2:], "." * 81, LINE])
    lines = cli("solve", "-", stdin=text).out.splitlines()
    assert lines[:2] + lines[-1:] == [SOLVED, "puzzle 2: No solution: row 1 has 5 twice.", SOLVED]
    for command in "solve", "count":
        fast, slow = (
            [
                json.loads(line)
                for line in cli(
                    command, "-", "--json", *more, stdin=text.replace("." * 81, LINE)
                ).out.splitlines()
            ]
            for more in ([], ["--engine", "links"])
        )
        for each in fast + slow:
            del each["engine"], each["seconds"]
        assert fast == slow


def test_a_users_plugin_takes_its_place(cli, tmp_path):
    (plugin := tmp_path / "mine.py").write_text(
        "import dlx\nfrom dlx_plugins.cover import Cover\nclass Mine(Cover): name = 'sudoku'\n"
        "@dlx.hookimpl\ndef dlx_puzzles(): return [Mine]"
    )
    assert cli("count", "-", "--puzzle=sudoku", "--plugin", plugin, stdin="a\na\na") == (
        0,
        "2\n",
        "",
    )
