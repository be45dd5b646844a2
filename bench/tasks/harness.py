"""What the runner needs of a harness, and the set-up that all harnesses share."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from .proxy import Proxy


@dataclass(frozen=True)
class Reply:
    status: str  # done, failed or timeout
    answer: str
    seconds: float
    error: str = ""


@dataclass(frozen=True)
class Desk:
    """Where one chat takes place. `home` and `workspace` are fresh; `record` is kept beside the results."""

    deskhand: Path
    proxy: Proxy
    model: str
    context: int
    turn_seconds: float
    home: Path
    workspace: Path
    record: Path

    @property
    def log(self) -> Path:
        return self.record / "stderr.txt"

    def variables(self) -> dict[str, str]:
        return {
            "DESKHAND_HOME": str(self.home),
            "DESKHAND_WORKSPACE": str(self.workspace),
            "DESKHAND_SERVER": self.proxy.address,
            "DESKHAND_MODEL": self.model,
        }

    def environment(self) -> dict[str, str]:
        return {**os.environ, **self.variables(), "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}

    def last_error(self) -> str:
        return self.log.read_text("utf-8", "replace").strip()[-400:]


Ask = Callable[[str], Reply]
"""Sends one turn of a chat."""

Harness = Callable[[Desk], AbstractContextManager[Ask]]
"""Opens a chat. Leaving it ends every process that the chat started."""
