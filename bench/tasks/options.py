"""The command line."""

import argparse
import math
import os
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
CACHE = (
    Path(os.environ.get("LOCALAPPDATA") or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    / "deskhand-development/tasks"
)
BUILT = (
    ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / ("deskhand.exe" if sys.platform == "win32" else "deskhand")
)


def parse(harnesses: list[str], everyday: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="npm run bench:tasks --",
        description="Runs harnesses over task sets and reports. Run it again to carry on: finished tasks are skipped.",
    )
    add = parser.add_argument
    add("--server", type=address, default="http://127.0.0.1:11434", help="a running Ollama (%(default)s)")
    add("--model", default="smollm3", help="(%(default)s)")
    add("--tools-model", metavar="MODEL", help="the same weights with a tool template, for peers that need one")
    add("--harness", type=names, default="deskhand", metavar="A,B", help=f"all, or of {', '.join(harnesses)} (%(default)s)")
    add("--sets", type=names, default="office,field", metavar="A,B", help="names in bench/sets, or folders (%(default)s)")
    add("--ids", type=names, metavar="1,2", help="only these tasks")
    add("--lang", help="only tasks in this language: en or zh")
    add("--sample", type=positive, metavar="N", help="only N tasks of each set, the same for every harness")
    add("--seed", type=int, default=0, help="chooses the sample (%(default)s)")
    add("--deskhand", type=absolute, default=BUILT, metavar="FILE", help="the program (the release build)")
    add("--settings", type=absolute, metavar="FILE", help="more lines for Deskhand's settings.toml")
    add("--context", type=positive, default=8192, metavar="TOKENS", help="the same for every harness (%(default)s)")
    add("--turn-seconds", type=positive, default=120, metavar="N", help="the limit on a turn (%(default)s)")
    add("--budget", type=positive, default=math.inf, metavar="SECONDS", help="start no task after this long")
    add("--out", type=absolute, default=CACHE / "results", metavar="FOLDER", help="(%(default)s)")
    add("--again", action="store_true", help="run finished tasks too; the latest result counts")
    add("--report-only", action="store_true", help="run nothing")
    add("--install-only", action="store_true", help="install the chosen peers and stop")
    options = parser.parse_args()
    if options.harness == ["all"]:
        options.harness = everyday
    if unknown := [name for name in options.harness if name not in harnesses]:
        parser.error(f"there is no harness {unknown[0]}; choose from {', '.join(harnesses)}")
    if options.settings and not options.settings.is_file():
        parser.error(f"there is no file {options.settings}")
    return options


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def absolute(text: str) -> Path:
    return Path(text).resolve()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def address(text: str) -> str:
    if not text.startswith("http://"):
        raise argparse.ArgumentTypeError("must start with http://")
    return text.rstrip("/").removesuffix("/v1")
