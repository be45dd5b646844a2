"""Draws the pictures, the same on every run. A dense picture holds no digits but the values returned for it."""

import random
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

ITEMS = """Copy paper, Toner cartridges, Desk lamps, Office chairs, Window cleaning, Courier fees, Coffee beans, Whiteboards,
Network cables, Monitor arms, Filing cabinets, Postage, Water coolers, Keyboards, Headsets, Plant care, First aid kits,
Envelopes, Shredding, Carpet repair, Projectors, Name badges, Parking permits, Laptop bags, Fire drills, Translation,
Catering, Taxi fares, Door locks, Notebooks, Signage, Insurance, Recycling, Web hosting, Lift service, Archive boxes"""
NAMES = [name.strip() for name in ITEMS.split(",")]
INVOICE = [
    "INVOICE INV-2048",
    "Harbour Office Supplies",
    "Date: 14 March 2025",
    "Bill to: Alder Group",
    "",
    "Office chairs: 960.00",
    "Desk lamps: 135.50",
    "Delivery: 24.00",
    "",
    "Total due: 1119.50",
]


def dense_list(path: Path) -> list[str]:
    image, values = Image.new("RGB", (1240, 1754), "white"), amounts(len(NAMES))
    pen = ImageDraw.Draw(image)
    pen.text((120, 90), "Office costs", "black", font(32))
    for index, (name, value) in enumerate(zip(NAMES, values, strict=True)):
        pen.text((120, 180 + 41 * index), f"{name}   {value}", "black", font(22))
    image.save(path)
    return values


def dense_table(path: Path) -> list[str]:
    image, values = Image.new("RGB", (1600, 1000), "#f3f4f6"), amounts(60)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, 1600, 56), "#27405f")
    pen.text((40, 28), "Spending by branch", "white", font(22), "lm")
    rows = [["Item", "Harbour", "Market", "Station"], *([NAMES[row], *values[3 * row : 3 * row + 3]] for row in range(20))]
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            x, y = 40 + 380 * column, 86 + 42 * row
            pen.rectangle((x, y, x + 380, y + 42), "white" if row else "#dde3ec", "#9aa3af")
            pen.text((x + (366 if column else 14), y + 21), cell, "#111827", font(18), "rm" if column else "lm")
    image.save(path)
    return values


def invoice(folder: Path) -> None:
    """Writes one invoice as a picture and as a PDF without text."""
    image = Image.new("RGB", (1240, 1754), "white")
    pen = ImageDraw.Draw(image)
    for index, line in enumerate(INVOICE):
        pen.text((120, 160 + 110 * index), line, "black", font(60))
    image.save(folder / "invoice.png")
    image.save(folder / "scan.pdf", resolution=150)


def amounts(count: int) -> list[str]:
    return [f"{cents / 100:.2f}" for cents in random.Random(count).sample(range(100_000, 1_000_000), count)]


def font(size: int) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.truetype("DejaVuSans.ttf", size)
    except OSError:
        return ImageFont.load_default(size)
