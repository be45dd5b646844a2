"""Composes the specifications, the same on every run, as pages of blocks.

In `texts`, a line is a block: `#` opens a heading, `-` a bullet, and `F` or `N` marks a functional or
non-functional requirement. `---` ends a page. In the background sentences, `{a|b}` is a choice and `{name}` a slot.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TEXTS = Path(__file__).parent / "texts"
KINDS = {"F": "functional", "N": "non_functional"}
STYLES = {"# ": "title", "## ": "heading", "- ": "bullet", None: "prose"}
# A page is filled until it has this many words. Its last sentence, header and number bring it to about 130.
PAGE_WORDS = 115
SLOTS = {
    "name": ["Helen Marsh", "Tom Okafor", "Priya Nair", "Colin Webb", "Marta Kowal", "Owen Pryce", "Grace Lin", "Samir Haddad"],
    "city": ["Leeds", "Bristol", "Cardiff", "Glasgow", "Norwich", "Derby"],
    "month": ["January", "February", "March", "April", "June", "September", "October", "November"],
    "store": ["a shared spreadsheet", "a row of ring binders", "an ageing database", "a steel cabinet"],
    "few": ["three", "four", "five", "six", "seven", "nine"],
    "year": [str(year) for year in range(2009, 2024)],
    "hundreds": [str(count) for count in range(200, 990, 10)],
}


@dataclass(frozen=True)
class Block:
    style: str
    text: str
    kind: str | None = None


Page = list[Block]


def written(name: str) -> list[Page]:
    return [[block(line) for line in page.splitlines()] for page in text(name).split("\n---\n")]


def composed() -> list[Page]:
    """Two pages for each topic: its five requirements among background sentences, none of which repeats."""
    dice, pages = random.Random(50), []
    frames, used = text("background").splitlines(), set[str]()
    for number, topic in enumerate(text("topics").split("\n\n"), 1):
        head, *lines = topic.splitlines()
        title, records, people = head.split(" | ")
        requirements = [block(line) for line in dice.sample(lines, len(lines))]
        prose = background(dice, frames, {**SLOTS, "records": [records], "people": [people]}, used)
        cut = dice.choice([2, 3])
        second = dice.choice(["Further points", "From the workshops", "Day-to-day work", "Other matters"])
        pages.append(filled(dice, f"{number}. {title}", requirements[:cut], prose))
        pages.append(filled(dice, f"{number}.1 {second}", requirements[cut:], prose))
    return pages


def filled(dice: random.Random, heading: str, requirements: list[Block], prose: Iterator[str]) -> Page:
    body = list(requirements)
    while len(" ".join([heading, *(part.text for part in body)]).split()) < PAGE_WORDS:
        body.append(Block("prose", next(prose)))
    *sentences, opening = body[len(requirements) :]
    if dice.random() < 0.35:
        at = dice.randint(1, len(sentences))
        sentences[at:at] = [Block("bullet", part.text, part.kind) for part in requirements]
    else:
        sentences += requirements
        dice.shuffle(sentences)
    return [Block("heading", heading), opening, *sentences]


def background(dice: random.Random, frames: list[str], slots: dict[str, list[str]], used: set[str]) -> Iterator[str]:
    for frame in dice.sample(frames, len(frames)):
        sentence = re.sub(r"\{(.+?)\}", lambda slot: dice.choice(slots.get(slot[1]) or slot[1].split("|")), frame)
        if sentence not in used:
            used.add(sentence)
            yield sentence


def block(line: str) -> Block:
    style, kind, words = re.fullmatch(r"(##? |- )?(?:([FN]) )?(.+)", line).groups()
    return Block(STYLES[style], words, KINDS.get(kind))


def text(name: str) -> str:
    return (TEXTS / f"{name}.txt").read_text("utf-8").strip()
