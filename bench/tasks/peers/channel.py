"""A peer's process, spoken to in lines of JSON, within the limit on a turn."""

import json
import queue
import subprocess
import threading
import time
from collections.abc import Callable
from typing import Any

from ..harness import Desk, Reply

Event = dict[str, Any]


class Channel:
    def __init__(self, desk: Desk, process: subprocess.Popen[str]) -> None:
        self.desk = desk
        self.process = process
        self.events: queue.Queue[Event | None] = queue.Queue()
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self) -> None:
        assert self.process.stdout
        try:
            for line in self.process.stdout:
                self.events.put(json.loads(line))
        finally:
            self.events.put(None)

    def send(self, message: Event) -> None:
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def until(self, is_last: Callable[[Event], bool], seconds: float) -> list[Event]:
        deadline = time.monotonic() + seconds
        events: list[Event] = []
        while not (events and is_last(events[-1])):
            event = self.events.get(timeout=max(0, deadline - time.monotonic()))
            if event is None:
                raise EOFError
            events.append(event)
        return events

    def wait_until_ready(self) -> None:
        """A peer that cannot start is a fault of the set-up, and must not be scored as its failure."""
        try:
            self.until(lambda event: event["type"] in ("ready", "response"), 120)
        except (queue.Empty, EOFError):
            raise SystemExit(f"The peer did not start. See {self.desk.log}\n{self.desk.last_error()}") from None

    def turn(self, text: str, is_last: Callable[[Event], bool], read: Callable[[list[Event]], tuple[str, str]]) -> Reply:
        """`read` finds the answer and the error among the turn's events."""
        started = time.monotonic()
        try:
            self.send({"type": "prompt", "message": text})
            answer, error = read(self.until(is_last, self.desk.turn_seconds))
        except queue.Empty:
            return Reply("timeout", "", self.desk.turn_seconds)
        except (EOFError, OSError):
            answer, error = "", self.desk.last_error() or "The peer exited."
        # Peers load parts of themselves on first use, so a chat's clock starts at its first request to the model.
        first_request = next((exchange.started for exchange in self.desk.proxy.exchanges), started)
        return Reply("failed" if error else "done", answer, time.monotonic() - max(started, first_request), error)
