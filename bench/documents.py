"""Times Deskhand beside MarkItDown and pandas, on the same files: documents.py DESKHAND FOLDER.

Deskhand is timed as a whole command, start-up included. The peers are timed inside this process,
after their imports and a first use. Every figure is the best of a few runs, and every result is checked.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import TypeVar

import pandas
import samples
from markitdown import MarkItDown

T = TypeVar("T")
DESKHAND, FOLDER = sys.argv[1], Path(sys.argv[2])
HOME = FOLDER / "home"
SHARED = Path(os.environ.get("DESKHAND_SHARED", Path(__file__).parents[2] / "shared")) / "data/documents"
SUM = "SELECT Branch, sum(Value) FROM data GROUP BY Branch"


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for part in (text, tables, search):
        if part.__name__ in sys.argv[3:] or not sys.argv[3:]:
            part()


def text() -> None:
    heading("Text of", "Deskhand", "MarkItDown", "Ratio", "Strings found: Deskhand", "MarkItDown")
    if SHARED.exists():
        cases = [case for case in json.loads((SHARED / "expected.json").read_text("utf-8")) if "must_contain" in case]
        compare_text(f"{len(cases)} small public files", {SHARED / case["file"]: case["must_contain"] for case in cases})
    for name, count, unit in [("long.pdf", 200, "page PDF"), ("long.docx", 200, "section DOCX"), ("long.pptx", 200, "slide PPTX")]:
        path = made(name, lambda path: samples.document(path, range(count)))
        compare_text(f"A {count}-{unit}", {path: [samples.mark(number) for number in range(count)]})
    path = made("20000.xlsx", lambda path: samples.table(path, 20_000))
    compare_text("A 20,000-row XLSX", {path: [f"SO-{number:07}" for number in range(0, 20_000, 100)]})


def compare_text(title: str, expected: dict[Path, list[str]]) -> None:
    peer = MarkItDown()

    def theirs(path: Path) -> str:
        try:
            return peer.convert(path).markdown
        except Exception:  # A refusal finds no strings.
            return ""

    seconds, found = [0.0, 0.0], [0, 0]
    for path, strings in expected.items():
        for side, extract in enumerate([lambda: deskhand("read", path), lambda: theirs(path)]):
            took, extracted = best(extract)
            packed = "".join(extracted.split())
            seconds[side] += took
            found[side] += sum("".join(string.split()) in packed for string in strings)
    total = sum(map(len, expected.values()))
    row(title, *map(shown, seconds), f"{seconds[1] / seconds[0]:.1f}×", *(f"{count} of {total}" for count in found))


def tables() -> None:
    heading("Sum by group of", "Deskhand", "Next query", "Peak memory", "pandas", "Ratio", "pandas with calamine")
    for count, suffix in [(100_000, "xlsx"), (1_000_000, "xlsx"), (100_000, "csv"), (1_000_000, "csv")]:
        path, truth = made(f"{count}.{suffix}", lambda path: samples.table(path, count)), samples.true_sums(count)
        runs = 3 if count < 1_000_000 else 1
        first, printed = best(lambda: deskhand("query", path, SUM), runs, before=forget)
        memory = peak_memory
        assert {branch: Decimal(value) for branch, value in list(csv.reader(printed.splitlines()))[1:]} == truth
        again, _ = best(lambda: deskhand("query", path, "SELECT Customer, sum(Value) FROM data WHERE Branch = 'Hill' GROUP BY 1"))

        def peer(read: Callable[[], pandas.DataFrame]) -> float:
            took, sums = best(lambda: read().groupby("Branch")["Value"].sum(), min(runs, 2))
            assert all(abs(sums[branch] - float(value)) < 0.01 for branch, value in truth.items())
            return took

        plain = peer(lambda: pandas.read_csv(path) if suffix == "csv" else pandas.read_excel(path, engine="openpyxl"))
        quick = shown(peer(lambda: pandas.read_excel(path, engine="calamine"))) if suffix == "xlsx" else ""
        row(f"{count:,} rows, {suffix.upper()}", shown(first), shown(again), memory, shown(plain), f"{plain / first:.1f}×", quick)


def search() -> None:
    heading("Search in", "Indexing", "A rare word", "Common words")
    for count in (500, 5000):
        workspace = made(f"library-{count}", lambda path: samples.library(path, count))

        def find(query: str) -> str:
            return deskhand("call", "search_files", json.dumps({"query": query}), DESKHAND_WORKSPACE=str(workspace))

        forget()
        began = time.perf_counter()
        while "not been searched yet" in find("fee"):
            pass
        indexing = time.perf_counter() - began
        rare, found = best(lambda: find(samples.mark(841)))
        assert found.startswith("[00420.pdf, p. 2]"), found
        row(f"{count:,} documents", shown(indexing), shown(rare), shown(best(lambda: find("invoice audit 合同付款"))[0]))


def deskhand(*arguments: object, **variables: str) -> str:
    global peak_memory
    environment = {**os.environ, "DESKHAND_HOME": str(HOME), "DESKHAND_SERVER": "", **variables}
    command = [DESKHAND, *map(str, arguments)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        peak_memory = high_water(child.pid) if arguments[0] == "query" and not (HOME / "cache").exists() else ""
        printed = child.stdout.read().decode()
    assert child.returncode == 0, command
    return printed


def high_water(process: int) -> str:
    """Follows a process whose output is short to its end. It needs Linux."""
    status, peak = Path(f"/proc/{process}/status"), ""
    while status.exists() and (lines := [line for line in status.read_text().splitlines() if line.startswith("VmHWM")]):
        peak = f"{int(lines[0].split()[1]) // 1024} MB"
        time.sleep(0.005)
    return peak


def forget() -> None:
    shutil.rmtree(HOME, ignore_errors=True)


def made(name: str, make: Callable[[Path], None]) -> Path:
    """Files are kept between runs."""
    path, draft = FOLDER / name, FOLDER / f"draft-{name}"
    if not path.exists():
        shutil.rmtree(draft, ignore_errors=True)
        make(draft)
        draft.rename(path)
    return path


def best(work: Callable[[], T], runs: int = 3, before: Callable[[], None] = lambda: None) -> tuple[float, T]:
    times = []
    for _ in range(runs):
        before()
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def shown(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def heading(*names: str) -> None:
    print()
    row(*names)
    print("|---" * len(names) + "|")


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


main()
