"""Deskhand, through its command line. A turn's time is the whole command's, start-up and indexing included."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from .harness import Ask, Desk, Reply
from .process import child


@contextmanager
def chat(desk: Desk) -> Iterator[Ask]:
    session: str | None = None

    def ask(text: str) -> Reply:
        nonlocal session
        started = time.monotonic()
        output = run(desk, "ask", text, "--yes", "--json", *(["--session", session] if session else []))
        seconds = time.monotonic() - started
        if output is None:
            return Reply("timeout", "", desk.turn_seconds)
        with (desk.record / "turns.json").open("a", encoding="utf-8") as turns:
            turns.write(output)
        try:
            turn = json.loads(output)
        except ValueError:
            return Reply("failed", "", seconds, desk.last_error())
        session = turn["session"]
        if turn["status"] != "done":
            return Reply("failed", turn["answer"] or "", seconds, json.dumps(turn["error"], ensure_ascii=False))
        return Reply("done", turn["answer"], seconds)

    yield ask
    # A first turn that was stopped never printed its session, but it is the only one in this data folder.
    session = session or next((found["id"] for found in json.loads(run(desk, "sessions", "--json") or "[]")), None)
    if session:
        (desk.record / "trace.json").write_text(run(desk, "trace", session) or "", "utf-8")


def run(desk: Desk, *arguments: str) -> str | None:
    """The command's output, or None when it ran out of time."""
    with child([str(desk.deskhand), *arguments], desk.workspace, desk.environment(), desk.log) as process:
        try:
            return process.communicate(timeout=desk.turn_seconds)[0]
        except subprocess.TimeoutExpired:
            return None
