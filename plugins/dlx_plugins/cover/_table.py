"""A matrix as CSV or plain text, perhaps with a title, its size, a header, names and notes."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice, pairwise
from typing import NamedTuple

import dlx
from dlx_plugins.cover._puzzle import require_size, text_of

ZERO, ONE, BLANK, OTHER = range(4)
BITS = bytes([ZERO, ONE])
SAMPLED_ROWS = 50

_WORDS = {"false": ZERO, "true": ONE, "ложь": ZERO, "истина": ONE, "": BLANK}
_NUMBER = re.compile(r"([01])(?:[.,]0*)?(?:e[+-]?0+)?")
_SKIPPED = re.compile(
    r"(?:puzzle|головоломка|задача)\s*[:=].*(?:cover|matrix|покрытие)|sep=.$|```", re.IGNORECASE
)
_CONTENT = re.compile(r'[^\s,;|"]')
_COMMENT = re.compile(r"%|#(?!N/A|Н/Д|\S+[!?]$)")  # a spreadsheet's #REF! is a faulty cell

_ONLY_ONES = bytes(code == ONE for code in range(256))
_SAMPLE = 1 << 21
_LABELS = (
    *("", "#", "id", "index", "name", "option", "row", "label", "note", "notes", "comment"),
    *("remark", "№", "номер", "имя", "название", "примечание"),
)
_NO_NAME = re.compile(r"-?[0-9]*[.,]?[0-9]*|[xXхХ+*]")  # but a weight, or a mark for 1


class _Codes(dict[str, int]):
    def __missing__(self, cell: str) -> int:
        text = cell.strip().lower()
        code = int(number[1]) if (number := _NUMBER.fullmatch(text)) else _WORDS.get(text, OTHER)
        if code != OTHER:
            self[cell] = code
        return code


class Row(NamedTuple):
    line: int
    start: str  # the first characters of its text
    codes: bytes  # what each cell is, without the blank ones at the end
    odd: dict[int, str]  # the first cell, and every one that is neither a bit nor blank
    is_comment: bool

    def text(self, column: int) -> str:
        code = self.codes[column] if column < len(self.codes) else BLANK
        return self.odd.get(column, ("0", "1", "", "")[code])

    @property
    def texts(self) -> list[str]:
        return [*map(self.text, range(len(self.codes)))]


def rows_of(text: str) -> Iterator[Row]:
    if text.lstrip().startswith(("[[", "[\n")):  # as Python prints lists and arrays
        text = re.sub(r"[][]", "", re.sub(r"\],?[ \t]*(?=\[)", "\n", text))
    lines = [
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if _CONTENT.search(line) and not _SKIPPED.match(line.lstrip())
    ]
    sample = [line for _, line in lines[:SAMPLED_ROWS] if line.lstrip()[0] not in "#%"]
    codes = _Codes()
    separator = _separator([line[:1000].strip(" \t") for line in sample[2:] or sample[-1:]], codes)
    unread = iter(lines)
    for number, line in unread:
        cells = _cells(line, separator, number, (text for _, text in unread))
        require_size(0, len(cells) - 1, 0, number)
        found, first = bytes(map(codes.__getitem__, cells)), cells[0].strip()
        suspects = enumerate(found if OTHER in found[1:] else b"")
        odd = {at: cells[at].strip() for at, code in suspects if code == OTHER} | {0: first}
        found = found.rstrip(bytes([BLANK])) or found
        yield Row(number, line.strip()[:40], found, odd, bool(_COMMENT.match(first)))


def _separator(sample: list[str], codes: _Codes) -> str | None:
    """The one that parts the most bits, since a note may hold any of the others."""

    def bits(mark: str | None) -> int:
        return sum(codes[cell.strip('"')] in BITS for line in sample for cell in line.split(mark))

    common = [mark for mark in ";\t,|" if 2 * sum(mark in line for line in sample) > len(sample)]
    return max([*common, None], key=bits)


def _cells(line: str, separator: str | None, number: int, later: Iterator[str]) -> list[str]:
    """A quoted note may go on over `later` lines."""
    if separator and separator in line and '"' not in line:
        return line.split(separator)
    if '"' in line:
        is_open, mark = line.count('"') % 2 == 1, separator or " "
        lines = chain([line], later if is_open else ())
        try:
            return next(csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=is_open))
        except csv.Error:
            raise dlx.SpecError("cannot read the quotes in this row", number) from None
    words = line.split()
    runs = [word for word in words if word.isdigit()]
    if separator or len(words) > 2 or len(runs) != 1 or runs[0].strip("01"):
        return words
    return [cell for word in words for cell in (word if word in runs else [word])]


def is_table(file: dlx.File) -> bool:
    every = list(islice(rows_of(file.text[:_SAMPLE]), SAMPLED_ROWS))
    rows = [row for row in every if not row.is_comment]
    gaps = sum(after.line > before.line + 1 for before, after in pairwise(every[1:]))
    if 1 < gaps < len(rows) - 3:  # the layers of a figure
        return False
    below = rows[2:] or rows[-1:]
    columns = {at for row in below for at, code in enumerate(row.codes) if code in BITS}
    columns = columns if len(columns) > 1 else {*columns, 1}
    marks = [code for row in below for at, code in enumerate(row.codes) if at in columns]
    return any(code in BITS for code in marks) and 4 * marks.count(OTHER) <= len(marks)


def read(file: dlx.File) -> dlx.ExactCover:
    require_size(text_of(file).count("\n") - SAMPLED_ROWS, 0, 0)  # a few lines are no rows
    every = list(rows_of(file.text))
    above, rows = _parted([row for row in every if not row.is_comment])
    header = above[-1] if above else None
    labels = _label_columns(rows, header)
    if header and 0 not in labels and header.codes[0] == BLANK and not _others(header) - labels:
        rows.insert(0, above.pop())  # a header has a blank corner only above names
    width = max(len(row.codes) for row in rows)
    if 0 in labels:  # `#7,0,1` is a row among named rows, and among others one put out of use
        rows = sorted(rows + _like_comments(file, every, width, "read as a row"))
    else:
        _like_comments(file, every, width, "taken for a comment")
    is_item = [at not in labels for at in range(width)]
    matrix = _matrix(rows, is_item)
    names, secondary, layout = _read_above(file, above, len(rows), is_item)
    if width == 1 and not above and rows[0].start == "1":
        file.warn("this 1 is read as a row, not as the matrix's width", rows[0].line)
    primary = [name for at, name in enumerate(names) if at not in secondary]
    problem = dlx.ExactCover(primary, [names[at] for at in secondary])
    for cells in matrix:
        problem.add(compress(names, cells.translate(_ONLY_ONES)))
    if labels:
        layout.append(f"names or notes in column {', '.join(str(n + 1) for n in sorted(labels))}")
    extras = f", with {' and '.join(layout)}" if layout else ""
    file.note(f"a {len(rows)}×{len(names)} matrix{extras}; its rows are the options")
    return problem


def _parted(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The title, the size and the header; and the matrix."""
    worded = set[int]().union(*map(_others, rows[3:SAMPLED_ROWS] or rows[-1:]))
    for at, row in enumerate(rows):
        bits = sum(map(row.codes.count, BITS))
        is_data = bits > 0 and bits >= len(_others(row) - worded)  # a slip leaves most cells bits
        if is_data and not (at < min(3, len(rows) - 1) and _is_above(row, rows[at + 1 : at + 3])):
            return rows[:at], rows[at:]
    raise dlx.SpecError("there is no row of 0 and 1, nor of True and False")


def _is_above(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row with a 0 or a 1 in it is the size or the header all the same."""
    codes, size = below[-1].codes, _size_in(row)
    widths = {len(codes), len(codes) - 1, sum(map(codes.count, BITS))}
    is_narrower = len(row.codes) < len(codes) or size[:1] == [len(codes)]
    if is_narrower and widths.intersection(size) and (len(size) == 1 or OTHER in row.codes):
        return True
    is_over_words = below[0].codes[0] in BITS and below[0].odd[0].isalpha()
    return _is_numbered(row) or (is_over_words and row.odd[0].isdigit())


def _is_numbered(row: Row) -> bool:
    """A header of 0, 1, 2 and so on, or from 1, perhaps among headings of names."""
    numbers = [text for text in row.texts if text.isdecimal()]
    is_no_row = len(numbers) > 2 or "2" in numbers or row.odd[0].lower() in _LABELS
    return bool(numbers) and _are_numbered(numbers) and is_no_row


def _are_numbered(texts: Sequence[str]) -> bool:
    return any(all(text == str(n) for n, text in enumerate(texts, first)) for first in (0, 1))


def _others(row: Row) -> set[int]:
    return {at for at in row.odd if row.codes[at] == OTHER}


def _size_in(row: Row) -> list[int]:
    """The one or two numbers on a line that may give the size."""
    size = re.fullmatch(r"([0-9]{1,9})(?:[\s,;x×]+([0-9]{1,9}))?[\s,;]*", row.start)
    return [int(number) for number in size.groups() if number] if size else []


def _label_columns(rows: Sequence[Row], header: Row | None) -> set[int]:
    """Those of names and notes. A slip must not turn a column of the matrix into one."""
    headings = [text.lower() for text in header.texts] if header else []
    headed = {at for at, text in enumerate(headings) if text in _LABELS}
    worded = set[int]().union(*map(_others, rows))
    labels = {at for at in headed & worded if headings[at]}
    for at in headed | worded:
        texts = [row.text(at) for row in rows]
        has_bits = any(at < len(row.codes) and row.codes[at] in BITS for row in rows)
        are_marks = all(map(_NO_NAME.fullmatch, texts)) and any(texts)
        if at == 0 and all(map(str.isdecimal, texts)):
            are_numbered = _are_numbered(texts) and (headings[:1] == [""] or "2" in texts)
            are_distinct = len(set(texts)) == len(texts) > 2 and max(map(len, texts)) > 1
            labels |= {0} if are_numbered or are_distinct else set()
        elif (_are_numbered(texts) and "3" in texts) or not (has_bits or (are_marks and at > 0)):
            labels.add(at)
    return labels if max(len(row.codes) for row in rows) > 1 else set()


def _like_comments(file: dlx.File, every: Sequence[Row], width: int, fate: str) -> list[Row]:
    """The comments that have the form of a row."""
    as_wide = (row for row in every if len(row.codes) == width > 1)
    found = [row for row in as_wide if row.is_comment and not row.codes[1:].strip(BITS)]
    if found:
        file.warn(f"this line starts with {found[0].odd[0][0]}, and is {fate}", found[0].line)
    return found


def _matrix(rows: Sequence[Row], is_item: Sequence[bool]) -> list[bytes]:
    """Blank cells count as 0 only in a sheet that has no other way of saying so."""
    matrix = [bytes(compress(row.codes, is_item)) for row in rows]
    is_sparse = not any(ZERO in cells for cells in matrix) and any(BLANK in c for c in matrix)
    for row, cells in zip(rows, matrix, strict=True):
        if OTHER in cells:
            cell = row.odd[min(at for at in _others(row) if is_item[at])]
            mend = "a matrix holds 0 and 1, or True and False"
            raise dlx.SpecError(f"{cell[:40]!r} is not a cell", row.line, mend=mend)
        if BLANK in cells and not is_sparse:
            column = next(at for at, code in enumerate(row.codes) if code == BLANK and is_item[at])
            cause = f"the cell in column {column + 1} is blank"
            raise dlx.SpecError(cause, row.line, mend="write 0 or 1")
        if len(cells) != len(matrix[0]) and not is_sparse:
            cause = f"this row has {len(cells)} cells, but the one on line {rows[0].line} has"
            raise dlx.SpecError(f"{cause} {len(matrix[0])}", row.line)
    return matrix


def _read_above(
    file: dlx.File, above: Sequence[Row], rows: int, is_item: Sequence[bool]
) -> tuple[Sequence[str | int], range, list[str]]:
    """The items, which are secondary, and what each line is. None may be a lost row."""
    columns = sum(is_item)
    items: Sequence[str | int] = range(columns)
    secondary, kinds = range(0), []
    for row in above:
        size, texts = _size_in(row), [text.lstrip("|") for text in row.texts if text != "|"]
        if not is_item[0] and len(texts) < len(is_item) and texts[0].lower() not in _LABELS:
            texts.insert(0, "")  # R writes nothing above the names
        names = list(compress(texts, is_item))
        is_too_long = any(text.lower() not in _LABELS for text in texts[len(is_item) :])
        if size in ([columns], [rows, columns]):
            kinds.append("its size")
        elif size and not _are_numbered(row.texts):
            secondary = range(_secondary(size, rows, columns, row.line))
            kinds.append(f"its size, which makes {len(secondary):,} of its columns secondary")
        elif row is above[-1] and len(names) == columns and not is_too_long:
            kinds.append("a header")
            if bars := [at for at, text in enumerate(row.texts) if text.startswith("|")]:
                secondary = range(sum(is_item[: bars[0]]), columns)  # as in DLX text
            items = names if len(set(names) - {""}) == columns else items
            if row.codes.strip(bytes([BLANK, OTHER])) and not _are_numbered(names):
                file.warn("this line has a 0 or a 1, but is read as the header", row.line)
        elif _is_numbered(row) or (row is above[-1] and len(texts) > 1 and " " not in row.start):
            cause = f"the header has {len(row.codes):,} names, but the matrix has {columns:,}"
            raise dlx.SpecError(f"{cause} columns", row.line)
        else:
            kinds.append(f"a title on line {row.line}")
    return items, secondary, kinds


def _secondary(size: Sequence[int], rows: int, columns: int, line: int) -> int:
    """dlx-cpp's header has the number of columns, and how many of the first are secondary."""
    if size[0] != columns or size[-1] > columns:
        cause = f"this size does not fit the matrix of {rows:,} rows and {columns:,} columns"
        mend = "give its columns, its rows and columns, or its columns and secondary columns"
        raise dlx.SpecError(cause, line, mend=mend)
    if size[1] == rows:
        cause = f"{rows:,} may be the number of rows, or of secondary columns"
        mend = "put the rows first, or for secondary columns add a row of zeros"
        raise dlx.SpecError(cause, line, mend=mend)
    return size[1]
