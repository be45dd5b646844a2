"""Makes each case's file once. Its answers are kept in FOLDER/truth, which the tools cannot reach."""

import json
from pathlib import Path
from typing import Any

from . import documents, pictures, specifications

DOCUMENTS = {"en-3": "en-3.docx", "zh-3": "zh-3.docx", "en-50": "en-50.pdf"}
PICTURES = {"dense-list": "dense-list.png", "dense-table": "dense-table.png"}
FILES = DOCUMENTS | PICTURES


def prepare(folder: Path, case: str) -> Path:
    path, answers = folder / "files" / FILES[case], folder / "truth" / f"{case}.json"
    if not (path.exists() and answers.exists()):
        for parent in (path.parent, answers.parent):
            parent.mkdir(parents=True, exist_ok=True)
        made = document(path, case) if case in DOCUMENTS else picture(path, case)
        answers.write_text(json.dumps(made, ensure_ascii=False, indent=1), "utf-8")
    return path


def truth(folder: Path, case: str) -> dict[str, Any]:
    return json.loads((folder / "truth" / f"{case}.json").read_text("utf-8"))


def document(path: Path, case: str) -> dict[str, Any]:
    if path.suffix == ".pdf":
        pages = specifications.composed()
        documents.write_pdf(path, pages)
    else:
        pages = specifications.written(case)
        documents.write_docx(path, pages)
    blocks = [(number, block) for number, page in enumerate(pages, 1) for block in page]
    return {
        "text": "\n".join(block.text for _, block in blocks),
        "requirements": [{"text": block.text, "kind": block.kind, "page": number} for number, block in blocks if block.kind],
    }


def picture(path: Path, case: str) -> dict[str, Any]:
    pictures.invoice(path.parent)
    return {"values": pictures.dense_list(path) if case == "dense-list" else pictures.dense_table(path)}
