"""Judges the stored raw replies and prints Markdown tables, so a change to the judge needs no new run."""

import json
from pathlib import Path
from typing import Any

from . import cases, judge

Result = dict[str, Any]


def show(folder: Path, results: list[Result]) -> None:
    ordered = sorted(results, key=lambda result: (list(cases.FILES).index(result["case"]), result["side"]))
    table(
        ["Case", "Side", "Valid", "Recall", "Misses", "Verbatim", "Right kind", "Right page", "Invented"]
        + ["Not a requirement", "Duplicates", "Progress", "Seconds", "Notes"],
        [document_row(folder, result) for result in ordered if result["case"] in cases.DOCUMENTS],
    )
    table(
        ["Case", "Side", "Values read", "Not in the picture", "Seconds", "Notes"],
        [picture_row(folder, result) for result in ordered if result["case"] in cases.PICTURES],
    )


def document_row(folder: Path, result: Result) -> list[object]:
    truth = cases.truth(folder, result["case"])
    known = [judge.Requirement(**requirement) for requirement in truth["requirements"]]
    valid, items = judge.parse(result["raw"])
    score = judge.score(items, known, truth["text"])
    paged = result["side"] == "ours" and cases.FILES[result["case"]].endswith(".pdf")
    return [
        result["case"],
        result["side"],
        "yes" if valid else "no",
        f"{score.found} of {len(known)} ({score.found / len(known):.0%})",
        len(score.misses),
        f"{score.verbatim} of {score.found}",
        f"{score.right_kind} of {score.found}",
        f"{score.right_page} of {score.found}" if paged else "",
        len(score.invented),
        len(score.not_requirements),
        score.duplicates,
        result.get("progress", ""),
        f"{result['seconds']:.0f}",
        note(result) or ("incomplete" if valid and json.loads(result["raw"]).get("complete") is False else ""),
    ]


def picture_row(folder: Path, result: Result) -> list[object]:
    values = cases.truth(folder, result["case"])["values"]
    read, wrong = judge.score_values("" if result["error"] else result["raw"], values)
    return [result["case"], result["side"], f"{read} of {len(values)}", wrong, f"{result['seconds']:.0f}", note(result)]


def note(result: Result) -> str:
    if result.get("error"):
        return "error: " + " ".join(result["raw"].replace("|", "/").split())[:100]
    if result.get("stopped_after") is not None:
        return f"stopped after {result['stopped_after']:g} min"
    if result.get("done_reason") == "length":
        return f"reached its limit of {result['options']['num_predict']:,} tokens"
    return ""


def table(names: list[str], rows: list[list[object]]) -> None:
    if rows:
        print()
        for cells in [names, ["---"] * len(names), *rows]:
            print("| " + " | ".join(map(str, cells)) + " |")
