"""Streams the rows of a CSV or JSON Lines file, as people and spreadsheets save them."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import BufferedReader, FileIO, TextIOWrapper
from itertools import chain, islice
from pathlib import Path
from unicodedata import normalize

import chardet

from rules.errors import InputError

# With every code page allowed, one accent in an English file is often taken for another alphabet.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
SAMPLE_BYTES = 1 << 22
SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 30

Needs = Sequence[Sequence[str]]  # the columns that a file must have, each with the names it may go by


@dataclass(slots=True)
class Row:
    line: int  # where the row starts
    cells: dict[str, str]  # by column name, in the form `order_id`; a JSON value that is no string, as JSON

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def column(self, names: Sequence[str]) -> str:
        """The first of these names that the row has, or else the first of them."""
        return next((name for name in names if name in self.cells), names[0])

    def error(self, column: str, problem: str) -> InputError:
        return InputError(f"Line {self.line}, column {column}: {problem}")


def read_table(path: Path, needs: Needs, progress: Callable[[int], None] | None = None) -> Iterator[Row]:
    """The rows that are not empty. `progress` is told, now and then, how many bytes have been read."""
    try:
        with BufferedReader(FileIO(path), SAMPLE_BYTES) as file:
            found = chardet.detect(file.peek(), max_bytes=SAMPLE_BYTES, include_encodings=ENCODINGS)
            encoding = "utf-8" if found["encoding"] == "ascii" else found["encoding"]  # accents may come later
            with TextIOWrapper(file, encoding) as lines:
                head = list(islice(lines, HEADER_WITHIN_LINES))
                is_json = "".join(head).lstrip().startswith("{")
                rows = _json_rows(chain(head, lines)) if is_json else _csv_rows(head, lines, needs)
                count = 0
                for count, row in enumerate(rows, 1):
                    if progress and count % 1000 == 0:
                        progress(file.tell())
                    yield row
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} is not text in one known encoding. Save it as CSV UTF-8.") from None
    if not count:
        raise InputError(f"{path} has no rows under its header.")


def _column_name(heading: str) -> str:
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def _tidy(text: str) -> str:
    """Text that looks the same becomes the same: accents are composed, and no-break spaces are spaces."""
    return normalize("NFC", text).replace("\xa0", " ").strip()


def _json_rows(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line).items()
        except (ValueError, AttributeError, RecursionError):
            raise InputError(f"Line {number} is not a JSON object. JSON Lines has one on each line.") from None
        yield Row(number, {_column_name(key): _as_text(value) for key, value in fields})


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return _tidy(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _csv_rows(head: list[str], rest: Iterable[str], needs: Needs) -> Iterator[Row]:
    above, separator, names = _header(head, needs)
    # Strict, or a quote that is never closed would swallow the rows after it.
    reader = csv.reader(chain(head[above:], rest), delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for record in reader:
            cells = [cell and _tidy(cell) for cell in record]
            if any(cells[len(names) :]):
                raise InputError(
                    f"Line {line} has more cells than the header. Put quotes around text with {separator!r}."
                )
            if any(cells):
                cells += [""] * (len(names) - len(cells))
                yield Row(line, dict(zip(names, cells, strict=False)))
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Line {line} is not valid CSV ({error}). Check its quotes.") from None


def _header(head: list[str], needs: Needs) -> tuple[int, str, list[str]]:
    """The header's line number, separator and column names. It is the first line with every needed column."""
    closest = list(needs)
    for number, line in enumerate(head, 1):
        for separator in SEPARATORS:
            names = [_column_name(heading) for heading in line.split(separator)]
            missing = [need for need in needs if set(need).isdisjoint(names)]
            if missing:
                closest = min(closest, missing, key=len)
                continue
            headings = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            names = [_column_name(heading) for heading in headings]
            if twice := [name for name in names if name and names.count(name) > 1]:
                raise InputError(f"Line {number} has two columns named {twice[0]}. Rename or remove one.")
            return number, separator, names
    wanted = "; ".join(" or ".join(need) for need in closest)
    raise InputError(f"The file must be CSV or JSON Lines, with a header that has these columns: {wanted}.")
