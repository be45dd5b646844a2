"""Measures Deskhand's document and vision workers beside one plain request to the same model.

Each result is appended to FOLDER/results.jsonl and is not measured again. Delete its line to repeat it.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from . import cases, plain, report, tools

SIDES = ["ours", "plain"]


def main() -> None:
    options = arguments()
    setup = tools.Setup(options.deskhand, options.folder.resolve(), options.server, options.model, options.vision_model)
    log = setup.folder / "results.jsonl"
    for case in options.cases or cases.FILES:
        path = cases.prepare(setup.folder, case)
        for side in [options.only] if options.only else SIDES:
            if any((result["case"], result["side"]) == (case, side) for result in stored(log)):
                continue
            print(f"{case}, {side}", file=sys.stderr, flush=True)
            model = setup.model if case in cases.DOCUMENTS else setup.vision_model
            result = {"case": case, "side": side, "model": model, **measure(setup, case, side, path, options.minutes)}
            with log.open("a", encoding="utf-8") as file:
                file.write(json.dumps(result, ensure_ascii=False) + "\n")
    report.show(setup.folder, stored(log))


def measure(setup: tools.Setup, case: str, side: str, path: Path, minutes: float | None) -> report.Result:
    run = f"{case}-{side}"
    if case in cases.PICTURES:
        tool = "analyze_image_detailed" if side == "ours" else "analyze_image"
        return tools.call(setup, run, tool, {"path": path.name}, vision=True)
    if side == "ours":
        return tools.call(setup, run, "extract_requirements", {"path": path.name, "output_format": "json"})
    environment = {**os.environ, "DESKHAND_HOME": str(setup.folder / "homes" / run), "DESKHAND_SERVER": ""}
    text = subprocess.check_output([setup.deskhand, "read", str(path)], env=environment, encoding="utf-8")
    known = [requirement["text"] for requirement in cases.truth(setup.folder, case)["requirements"]]
    return plain.ask(setup.server, setup.model, text, known, minutes)


def stored(log: Path) -> list[report.Result]:
    return [json.loads(line) for line in log.read_bytes().splitlines() if line.strip()] if log.exists() else []


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.workers", description=__doc__)
    parser.add_argument("deskhand", metavar="DESKHAND", help="the deskhand program")
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="where the files and results are kept")
    parser.add_argument("cases", metavar="CASE", nargs="*", help=f"{', '.join(cases.FILES)}; all by default")
    parser.add_argument("--server", metavar="URL", required=True, help="a running Ollama server")
    parser.add_argument("--model", metavar="NAME", required=True)
    parser.add_argument("--vision-model", metavar="NAME", required=True)
    parser.add_argument("--only", choices=SIDES)
    parser.add_argument("--minutes", metavar="N", type=float, help="stop a plain requirements request after this long, reading included")
    options = parser.parse_intermixed_args()
    if unknown := [case for case in options.cases if case not in cases.FILES]:
        parser.error(f"no such case: {', '.join(unknown)}")
    return options


if __name__ == "__main__":
    main()
