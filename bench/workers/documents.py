"""Writes pages of blocks as DOCX or PDF. Requirements look like the text around them."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import docx
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from .specifications import Block, Page

WORD_STYLES = {"title": "Title", "heading": "Heading 1", "bullet": "List Bullet", "prose": "Normal"}
HEADER = "Alder Group Office Platform: Specification"
MARGIN = 72


def write_docx(path: Path, pages: list[Page]) -> None:
    word = docx.Document()
    for number, page in enumerate(pages):
        for index, block in enumerate(page):
            paragraph = word.add_paragraph(block.text, WORD_STYLES[block.style])
            if number and not index:
                paragraph.paragraph_format.page_break_before = True
    word.save(str(path))


def write_pdf(path: Path, pages: list[Page]) -> None:
    canvas, (width, height) = Canvas(str(path), pagesize=A4, invariant=True), A4
    for number, page in enumerate(pages, 1):
        canvas.setFont("Helvetica", 9)
        canvas.drawString(MARGIN, height - 40, HEADER)
        y = height - 100
        for block in paragraphs(page):
            font = ("Helvetica-Bold", 15) if block.style == "heading" else ("Helvetica", 12)
            x = MARGIN + (16 if block.style == "bullet" else 0)
            canvas.setFont(*font)
            if block.style == "bullet":
                canvas.drawString(MARGIN, y, "–")
            for line in simpleSplit(block.text, *font, width - MARGIN - x):
                canvas.drawString(x, y, line)
                y -= 16
            y -= 12
        canvas.setFont("Helvetica", 9)
        canvas.drawCentredString(width / 2, 40, f"Page {number} of {len(pages)}")
        canvas.showPage()
    canvas.save()


def paragraphs(page: Page) -> Iterator[Block]:
    """Joins runs of prose, up to four sentences at a time."""
    for style, group in groupby(page, lambda block: block.style):
        texts, size = [block.text for block in group], 4 if style == "prose" else 1
        for start in range(0, len(texts), size):
            yield Block(style, " ".join(texts[start : start + size]))
