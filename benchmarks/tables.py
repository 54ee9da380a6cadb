"""Time `load_table` beside pandas: python -m benchmarks.tables [csv] [digits.csv] [xlsx] ...."""

import csv
import io
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
import pandas as pd

from benchmarks.measure import markdown_table, median_seconds, show_seconds
from course_utils import load_table

FEATURES = 9
HEADER = [*(f"x{number}" for number in range(FEATURES)), "label"]


def rows(count: int) -> Iterator[list[Any]]:
    X = np.random.default_rng(0).normal(size=(count, FEATURES)).round(6)
    return ([*row, int(row[0] > 0)] for row in X.tolist())


def write_csv(path: Path, count: int) -> None:
    path.write_text("\n".join(",".join(map(str, row)) for row in [HEADER, *rows(count)]))


def write_mixed_csv(path: Path, count: int) -> None:
    """An identifier, small whole numbers, categories and three classes, as a survey has."""
    random = np.random.default_rng(0)
    columns = {"id": np.arange(count)}
    columns |= {f"score {number}": random.integers(0, 100, count) for number in range(5)}
    columns |= {f"site {n}": random.choice(["north", "south", "west"], count) for n in range(3)}
    columns["kind"] = random.choice(["red", "grey", "brown"], count)
    pd.DataFrame(columns).to_csv(path, index=False)


def write_drawn(values: Any, columns: int, path: Path, count: int, **style: Any) -> None:
    """Cells drawn from these values, and ten classes. `style` goes to pandas."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.choice(values, (count, columns))).add_prefix("x")
    frame.assign(kind=random.integers(0, 10, count)).to_csv(path, index=False, **style)


def write_xlsx(path: Path, count: int) -> None:
    """openpyxl writes the header; the rows are added as XML, which is many times faster."""
    book, empty = openpyxl.Workbook(), io.BytesIO()
    book.active.append(HEADER)
    book.save(empty)
    cells = "".join(
        f'<c r="{letter}{{0}}"><v>{{{n}}}</v></c>' for n, letter in enumerate("ABCDEFGHIJ", 1)
    )
    line = f'<row r="{{0}}">{cells}</row>'
    body = "".join(line.format(number, *row) for number, row in enumerate(rows(count), 2))
    with (
        zipfile.ZipFile(empty) as source,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name in source.namelist():
            xml = source.read(name).decode().replace("</sheetData>", f"{body}</sheetData>", 1)
            archive.writestr(name, xml)


# pandas gets its fastest xlsx engine.
FORMATS: dict[str, tuple[Callable[[Path, int], None], Callable[[Path], Any], tuple[int, ...]]] = {
    "csv": (write_csv, pd.read_csv, (200, 50_000, 570_000)),
    "mixed.csv": (write_mixed_csv, pd.read_csv, (80_000,)),
    "digits.csv": (partial(write_drawn, range(17), 64), pd.read_csv, (28_000,)),
    "pixels.csv": (partial(write_drawn, [0] * 1000 + [*range(256)], 784), pd.read_csv, (2_400,)),
    "words.csv": (partial(write_drawn, ["north", "south", "west"], 12), pd.read_csv, (60_000,)),
    "quoted.csv": (
        partial(write_drawn, range(100), 20, quoting=csv.QUOTE_ALL),
        pd.read_csv,
        (40_000,),
    ),
    "commas.csv": (
        partial(write_drawn, np.arange(100_000) / 100, 15, sep=";", decimal=","),
        partial(pd.read_csv, sep=";", decimal=","),
        (40_000,),
    ),
    "xlsx": (write_xlsx, partial(pd.read_excel, engine="calamine"), (200, 20_000, 540_000)),
}


def main(formats: list[str]) -> None:
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for name in formats:
            write, peer, sizes = FORMATS[name]
            for count in sizes:
                path = Path(folder, f"table.{name}")
                write(path, count)
                repeats = 1 if count > 100_000 else 5
                ours, theirs = (
                    median_seconds(partial(read, path), repeats) for read in (load_table, peer)
                )
                file = f"{name}, {path.stat().st_size / 1e6:.2g} MB, {count:,} rows"
                results.append([file, *map(show_seconds, (ours, theirs)), f"{theirs / ours:.2f}×"])
    print(markdown_table(["File", "`load_table`", "pandas", "Speed-up"], results))


if __name__ == "__main__":
    main(sys.argv[1:] or list(FORMATS))
