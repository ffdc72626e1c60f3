"""One small puzzle in every format."""

import dlx
from dlx_plugins.nonogram import Nonogram
from plugins.nonogram import nonogram_naive as naive

PICTURE = ["##.#", "....", "#..."]
NON = "width 4\nheight 3\n\nrows\n2,1\n0\n1\n\ncolumns\n1,1\n1\n0\n1\n"


def xml_lines(clues):
    counts = ("".join(f"<count>{length}</count>" for length, _ in clue) for clue in clues)
    return "".join(f"<line>{line}</line>\n" for line in counts)


def xml_puzzle(picture, extra=""):
    rows, columns = map(xml_lines, naive.clues(picture))
    return (
        f'<puzzle>{extra}\n<clues type="columns">\n{columns}</clues>\n'
        f'<clues type="rows">\n{rows}</clues>\n</puzzle>\n'
    )


def tournament(*pictures):
    lines = []
    for number, picture in enumerate(pictures, 1):
        rows, columns = naive.clues(picture)
        lines += [f"${number}", *("\t".join(str(n) for n, _ in clue) for clue in columns + rows)]
    return "\n".join(lines) + "\n"


FILES = {
    "plain.non": NON,
    "columns-first.non": "columns\n1 1\n1\n0\n1\nrows\n2 1\n0\n1",
    "blank-clues.non": "width 4\nheight 3\nrows\n2,1\n\n1\n\ncolumns\n1,1\n1\n\n1\n",
    "unknown-keys.non": f'catalogue "x #1"\nlicense CC0\n{NON}goal "110100001000"\n',
    "typed.non": "# mine\nWidth = 4\nHEIGHT: 3\n"
    "Rows:\n2;\xa01 \n0\n1 # last\nColumns:\n1\t1\n1\n0\n1",
    "declared.non": f"puzzle: nonogram\n{NON}",
    "a.nin": "4 3\n2 1\n0\n1\n1 1\n1\n0\n1\n",
    "a.mk": "3 4\n2 1\n0\n1\n#\n1 1\n1\n0\n1\n",
    "a.cwd": "3\n4\n2 1\n0\n1\n\n1 1\n1\n0\n1\n",
    "a.xml": '<?xml version="1.0"?>\n<!DOCTYPE pbn SYSTEM "absent.dtd">\n'
    f"<puzzleset>{xml_puzzle(PICTURE)}</puzzleset>",
    "image.xml": "<puzzle><solution><image>|XX.X| |....| |X...|</image></solution></puzzle>",
    "spreadsheet.non": 'rows\n"2,1"\n""\n"1"\ncolumns\n"1,1"\n"1"\n""\n"1"\n',
    "simpson.non": "maxrule 2\ncolumns 4\nrows 3\nrows\n2,1\n\n0\nnote here\n\n1\n"
    "columns\n1,1\n1\n0\n1\n",
    "pbnsolve.non": "title 'It'\nrows 3\n2 1\n\n1\ncolumns 4\n1 1\n1\n\n1\n"
    "goal\n 1101\n 0000\n 1000",
    "ornate.non": f'Mine\n======\n{NON}\n-- 2015 edition --\ngoal "XX0X0000X000"\n====\n',
    "drawn-goal.non": f"{NON}goal\n##.#\n....\n#...\nby me\n",
    "goal-only.non": 'width 4\nheight 3\ngoal "110100001000"\n',
    "saved.non": f'{NON}saved "1?0?????1???"\n',
    "russian.txt": "Головоломка: японский кроссворд\nШирина: 4\nВысота: 3\n"
    "Строки:\n2 1\n0\n1\nСтолбцы:\n1 1\n1\n0\n1\n",
    "russian-size.txt": "размер 3х4\nПо горизонтали\n2 1\n\n1\nПо вертикали\n1 1\n1\n\n1\n",
    "a.g": "Rows come first.\n: rows\n  2 1\n\n  1\n:\n1 1\n1\n\n1\n: end\nThat is all.\n",
    "a.json": '{"rows": [[2, 1], [], [1]], "columns": [[1, 1], [1], [0], 1]}',
    "typed.json": '```json\n// mine\n{"title": "a//b,]", "rows": [[2.0, "1"], [], [1],],\n'
    '"columns": [[1, 1], [1], [0], [1]], // last\n}\n```',
    "a.lp": "number_of_rows: 3\nnumber_of_columns: 4\n"
    + "".join(
        f"\n{kind}_{number}:\nnumber_of_tiles: {len(clue)}\nwidth(s): "
        + " ".join(str(length) for length, _ in clue)
        for kind, clues in zip(("row", "column"), naive.clues(PICTURE), strict=True)
        for number, clue in enumerate(clues, 1)
    ),
    "brackets.txt": "GRID Mine\nROWS\n[ 2 1 ]\n[ ]\n[ 1 ]\nCOLUMNS\n[ 1 1 ]\n[ 1 ]\n[ 0 ]\n[ 1 ]",
    "lists.py": "rows = [[2, 1], [], [1]]\ncolumns = [[1, 1], [1], [0], [1]]\n",
    "tuples.py": "ROW_CLUES = (\n  (2, 1),  # [top]\n  (),\n\n  (1,),\n)\n\n"
    "# COL_CLUES = [[4]]\nCOL_CLUES: list[list[int]] = [[1, 1], 1, 0, 1]\n",
    "dict.py": "puzzle = {'rows': [[2, 1], [], [1]], 'cols': ['1 1', '1', '0', '1']}",
    "lists.js": "// mine\nexport const rowHints = [\n"
    "  [\n    2,\n    1\n  ],\n  [], // none\n  [1]\n];"
    " const colHints = [[1,1],[1],[],[1]];\n",
    "object.js": "const puzzle = {\n  width: 4,\n  rows: [[2, 1], [], [1]],\n"
    '  columns: ["1,1", "1", "", "1"],\n};\n',
    "a.yaml": "rows:\n  - [2, 1]\n  - []\n  - [1]\ncolumns:\n  - [1, 1]\n  - 1\n  - [0]\n  - [1]",
    "a.toml": '[clues]\nrows = """\n  2 1, 0, 1\n"""\ncolumns = """\n  1 1, 1,\n  0, 1\n"""\n',
    "commas.txt": "rows: 2 1, 0, 1\ncolumns: 1 1,1,,1",
    "semicolons.txt": "Строки: 2,1; 0; 1\nСтолбцы: 1, 1; 1; 0; 1;",
    "slashes.txt": "size 3x4\nrows 2 1 / 0 / 1\ncolumns\n1,1/1/0/1",
    "spaces.txt": "rows: 2,1 0 1\ncolumns: 1,1 1 0 1",
    "tabs.txt": "rows\t2 1\t0\t1\ncolumns: 1 1   1   0   1",
    "aligned.txt": "rows\n 2  1\n    0\n    1\ncolumns\n 1  1\n    1\n    0\n    1",
    "line.js": '{ rows: [[2,1],[],[1]], title: "Mine", columns: [[1,1],[1],[],[1]], width: 4 }',
    "quoted.py": '{"rows": [(2, 1), (), (1,)], "columns": [(1, 1), (1,), (), (1,)]}',
    "brackets.nin": "4 3\n[2 1]\n[0]\n[1]\n[1, 1]\n[1]\n[]\n[1]\n",
    "one-side.txt": "rows: 2 1 | 0 | 1\ncolumns\n1 1\n1\n0\n1",
    "sides.csv": 'rows,"2,1",0,"1",\ncolumns,"1,1",1,0,"1"',
    "a.gno": "[Description]\nRows 2\n\n2020-01-01\n1\n[Dimensions]\n3\n4\n[Row clues]\n2, 1\n0\n1\n"
    "[Column clues]\n1, 1\n1\n0\n1\n[Solution grid]\n2 2 1 2 \n1 1 1 1 \n2 1 1 1 \n[Locked]\ntrue\n"
    "[Working grid]\n1 0 0 0\n0 0 0 0\n0 0 0 0\n[State]\nSOLVING\n[History]\n0,0,1,0;\n",
    "upper.xml": xml_puzzle(PICTURE).upper(),
    "tiles.txt": "■■☐■\n☐☐☐☐\n■☐☐☐\n",
}


def parsed(text, name="file.non"):
    return Nonogram.parse(dlx.Spec(text, name))


def pictures(puzzle):
    return sorted(answer["rows"] for answer in dlx.solutions(puzzle))
