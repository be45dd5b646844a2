"""Scores replies against the known answers, by the same rules for both sides, with the standard library alone.

Texts are compared as bags of terms: stemmed words without the small ones, and single Chinese characters.
So a light paraphrase is credited, and so is a sentence with one wrong word; `verbatim` counts the exact quotes.
"""

import json
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

# The share of a requirement's terms that a quote has to hold.
COVERED = 0.65
# The share of a quote that its requirements have to make up. A neighbouring sentence passes, and a page does not.
FOCUSED = 0.4
# The share of a quote's terms that has to stand together in the document.
PRESENT = 0.8
CREDITS_PER_ITEM = 2
SMALL_WORDS = frozenset("a an the of to in on at for by and or is are be it its that shall must should will can able need needs".split())

Item = dict[str, Any]


@dataclass(frozen=True)
class Requirement:
    text: str
    kind: str
    page: int


@dataclass
class Score:
    """Kinds, pages and exact quotes are counted among those found, from the first item that credits each."""

    found: int = 0
    verbatim: int = 0
    right_kind: int = 0
    right_page: int = 0
    invented: list[str] = field(default_factory=list)
    not_requirements: list[str] = field(default_factory=list)
    duplicates: int = 0
    misses: list[str] = field(default_factory=list)


def parse(raw: str) -> tuple[bool, list[Item]]:
    """Whether the reply is valid, and its items. A reply that is cut short still gives its whole items."""
    try:
        items = json.loads(raw)["requirements"]
    except (ValueError, KeyError, TypeError):
        return False, salvage(raw)
    if not isinstance(items, list):
        return False, []
    whole = [item for item in items if is_item(item)]
    return len(whole) == len(items) and all(item.get("kind") in ("functional", "non_functional") for item in whole), whole


def score(items: list[Item], known: list[Requirement], document: str) -> Score:
    result, seen, strays = Score(), set[int](), set[str]()
    bags, source = [Counter(terms(requirement.text)) for requirement in known], terms(document)
    for item in items:
        quote = item["quote"]
        credits = credited(Counter(terms(quote)), bags)
        fresh = [known[index] for index in credits if index not in seen]
        seen.update(credits)
        for requirement in fresh:
            result.found += 1
            result.verbatim += packed(requirement.text) in packed(quote)
            result.right_kind += item.get("kind") == requirement.kind
            result.right_page += page(item) == requirement.page
        if fresh:
            continue
        if credits or packed(quote) in strays:
            result.duplicates += 1
        else:
            strays.add(packed(quote))
            (result.not_requirements if present(terms(quote), source) else result.invented).append(quote)
    result.misses = [requirement.text for index, requirement in enumerate(known) if index not in seen]
    return result


def score_values(reply: str, values: list[str]) -> tuple[int, int]:
    """How many values were read, and how many distinct numbers are not in the picture.

    Whole numbers below 100 are left out, since replies use them to number and count rows.
    """
    written = re.findall(r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?", reply)
    numbers = {Decimal(number.replace(",", "")) for number in written if not (number.isdigit() and int(number) < 100)}
    known = set(map(Decimal, values))
    return len(numbers & known), len(numbers - known)


def credited(quote: Counter[str], bags: list[Counter[str]]) -> list[int]:
    """Each term of the quote serves one requirement, so a sentence cannot also credit its look-alike."""
    left, credits = quote.copy(), []
    for _ in range(CREDITS_PER_ITEM):
        shares = {index: (bag & left).total() / bag.total() for index, bag in enumerate(bags) if index not in credits}
        best = max(shares, key=shares.__getitem__, default=None)
        if best is None or shares[best] < COVERED:
            break
        credits.append(best)
        left -= bags[best]
    return credits if sum(bags[index].total() for index in credits) >= FOCUSED * quote.total() else []


def present(quote: list[str], source: list[str]) -> bool:
    bag, width = Counter(quote), 2 * len(quote)
    windows = (Counter(source[start : start + width]) for start in range(0, len(source), max(1, len(quote) // 2)))
    return bool(quote) and any((bag & window).total() >= PRESENT * len(quote) for window in windows)


def salvage(raw: str) -> list[Item]:
    items, decoder = [], json.JSONDecoder()
    for brace in re.finditer(r"\{", raw):
        try:
            items.append(decoder.raw_decode(raw, brace.start())[0])
        except ValueError:
            continue
    return [item for item in items if is_item(item)]


def is_item(item: object) -> bool:
    return isinstance(item, dict) and isinstance(item.get("quote"), str)


def page(item: Item) -> int | None:
    match = re.match(r"p\. ?(\d+)\b", str(item.get("position")))
    return int(match[1]) if match else None


def terms(text: str) -> list[str]:
    return [re.sub(r"(?<=[a-z]{3})(ing|ed|es|e|s)$", "", word) for word in words(text) if word not in SMALL_WORDS]


def packed(text: str) -> str:
    return "".join(words(text))


def words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+|[^\W_]", unicodedata.normalize("NFKC", text).casefold())
