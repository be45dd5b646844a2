"""Makes the benchmark's files, the same on every run, with other programs than Deskhand."""

import csv
import random
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import docx
import openpyxl
import pptx
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

HEADER = ["Order", "Day", "Branch", "Customer", "Article", "Units", "Price", "Value"]
BRANCHES = ["Harbour", "Hill", "Market", "Station", "华东", "华南", "西北", "东北"]
WORDS = "supplier deliver invoice within days notice party agree term renew fee audit record site safety 合同 付款 验收 保修 期限".split()


def orders(count: int) -> Iterator[list]:
    dice = random.Random(count)
    for number in range(count):
        units, price = dice.randint(1, 40), Decimal(dice.randint(50, 90_000)) / 100
        day = date(2025, 1, 1) + timedelta(dice.randrange(700))
        customer, article = f"Customer {dice.randrange(3000)}", f"Article {dice.randrange(400)}"
        yield [f"SO-{number:07}", day, dice.choice(BRANCHES), customer, article, units, price, units * price]


def true_sums(count: int) -> dict[str, Decimal]:
    sums = dict.fromkeys(BRANCHES, Decimal(0))
    for row in orders(count):
        sums[row[2]] += row[7]
    return sums


def table(path: Path, count: int) -> None:
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([HEADER, *orders(count)])
        return
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Orders")
    for row in [HEADER, *orders(count)]:
        sheet.append(row)
    book.save(path)


def mark(number: int) -> str:
    """A string that stands once in a document, to be looked for."""
    return f"Clause{number:05}条款"


def paragraphs(number: int, count: int) -> list[str]:
    dice = random.Random(number)
    return [mark(number), *(" ".join(dice.choices(WORDS, k=11)) + "." for _ in range(count))]


def document(path: Path, parts: range) -> None:
    """A page, section or slide for each part."""
    if path.suffix == ".pdf":
        pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
        canvas = Canvas(str(path))
        for number in parts:
            canvas.setFont("STSong-Light", 11)
            for index, line in enumerate(paragraphs(number, 35)):
                canvas.drawString(60, 780 - 20 * index, line)
            canvas.showPage()
        canvas.save()
    elif path.suffix == ".docx":
        word = docx.Document()
        for number in parts:
            heading, *lines = paragraphs(number, 35)
            word.add_heading(heading)
            for start in range(0, len(lines), 5):
                word.add_paragraph(" ".join(lines[start : start + 5]))
        word.save(str(path))
    elif path.suffix == ".pptx":
        deck = pptx.Presentation()
        for number in parts:
            slide, (title, *lines) = deck.slides.add_slide(deck.slide_layouts[1]), paragraphs(number, 6)
            slide.shapes.title.text, slide.placeholders[1].text = title, "\n".join(lines)
        deck.save(str(path))
    else:
        path.write_text("\n".join(line for number in parts for line in paragraphs(number, 35)), "utf-8")


def library(folder: Path, count: int) -> None:
    """Documents of two pages: one in ten is a PDF, one in fifty a Word file, and the rest are text."""
    folder.mkdir()
    for number in range(count):
        suffix = ".pdf" if number % 10 == 0 else ".docx" if number % 50 == 1 else ".txt"
        document(folder / f"{number:05}{suffix}", range(2 * number, 2 * number + 2))
