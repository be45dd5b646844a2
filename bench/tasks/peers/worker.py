"""Both ends of a Python peer's process: `harness` starts it, and it answers through `serve`."""

import json
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from ..harness import Ask, Desk, Harness
from ..options import ROOT
from ..process import child
from .channel import Channel, Event
from .setup import Setup, setup_for


def harness(python: str, module: str, form: str = "") -> Harness:
    @contextmanager
    def chat(desk: Desk) -> Iterator[Ask]:
        command = [python, "-m", f"{__package__}.{module}", json.dumps(asdict(setup_for(desk, form)))]
        environment = {**desk.environment(), "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", "HF_HUB_OFFLINE": "1"}
        with child(command, desk.home, environment, desk.log) as process:
            channel = Channel(desk, process)
            channel.wait_until_ready()
            yield lambda text: channel.turn(text, lambda event: event["type"] == "reply", read_reply)

    return chat


def read_reply(events: list[Event]) -> tuple[str, str]:
    return events[-1].get("answer", ""), events[-1].get("error", "")


def serve(start: Callable[[Setup], Callable[[str], str]]) -> None:
    """`start` builds the agent and returns the function that takes one turn."""
    # Whatever the peer prints goes to the log, so that it cannot be taken for an event.
    events = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    ask = start(Setup(**json.loads(sys.argv[1])))
    print(json.dumps({"type": "ready"}), file=events)
    for line in sys.stdin:
        try:
            reply = {"answer": ask(json.loads(line)["message"])}
        except Exception as error:
            traceback.print_exc()
            reply = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps({"type": "reply", **reply}), file=events)
