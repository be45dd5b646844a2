"""What the benchmark itself asks of Ollama. None of it is timed or counted."""

import json
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from .proxy import Exchange

PATIENCE_SECONDS = 300
REPLY_TOKENS = 1024


@dataclass(frozen=True)
class Ollama:
    address: str
    context: int

    def has_tools(self, model: str) -> bool:
        return "tools" in self.send("/api/show", {"model": model}).get("capabilities", [])

    def load(self, model: str) -> None:
        """Leaves the model in memory and its prefix cache cold, whatever ran before."""
        options = {"num_ctx": self.context, "num_predict": 1}
        self.send("/api/generate", {"model": model, "prompt": ".", "raw": True, "stream": False, "options": options})

    def settle(self, model: str, warm_up: list[Exchange]) -> None:
        """Returns once cancelled work has left the model's slot, so that the next task does not pay for it.

        Any request would queue behind that work. The warm-up's does so without evicting the harness's prefix.
        """
        first = next((exchange for exchange in warm_up if exchange.status in (None, 200)), None)
        if first is None:
            return self.load(model)
        options = {**first.request.get("options", {}), "num_predict": 1}
        one_token = {"max_tokens": 1, "stream_options": None} if first.path.startswith("/v1/") else {"options": options}
        self.send(first.path, {**first.request, **one_token, "stream": False})

    @contextmanager
    def tuned(self, model: str) -> Iterator[str]:
        """A passing name for the same weights with the run's settings, which `/v1` requests have no fields for."""
        name = "deskhand-bench"
        parameters = {"num_ctx": self.context, "num_predict": REPLY_TOKENS, "temperature": 0, "repeat_penalty": 1}
        self.send("/api/create", {"model": name, "from": model, "parameters": parameters, "stream": False})
        try:
            yield name
        finally:
            self.send("/api/delete", {"model": name}, "DELETE")

    def send(self, path: str, body: dict[str, Any], method: str = "POST") -> dict[str, Any]:
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self.address + path, json.dumps(body).encode(), headers, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(request, timeout=PATIENCE_SECONDS) as reply:
                return dict(json.loads(reply.read() or "{}"))
        except urllib.error.HTTPError as error:
            raise SystemExit(f"Ollama refused {path}: {error.read().decode(errors='replace')}") from error
        except OSError as error:
            raise SystemExit(f"Ollama does not answer at {self.address}: {error}") from error
