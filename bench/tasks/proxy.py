"""A loopback proxy that records what each harness asks of the model, so that all are counted alike.

Replies are passed on as they arrive, and a client that hangs up closes the server's connection too, which is what
cancels Ollama's work. The only change to a request is to ask a `/v1` stream for its token count.
"""

import http.client
import json
import select
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

GENERATING = ("/api/chat", "/api/generate", "/v1/chat/completions", "/v1/completions")
PER_HOP = {"host", "connection", "content-length", "transfer-encoding", "accept-encoding", "keep-alive"}
POLL_SECONDS = 0.05


@dataclass
class Exchange:
    """One request for text. `prompt_tokens` stays None when it was cut off, since Ollama counts only at the end."""

    path: str
    request: dict[str, Any]
    started: float = field(default_factory=time.monotonic)
    status: int | None = None
    seconds: float = 0
    load_seconds: float = 0
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    reply: str = ""
    tool_calls: list[Any] = field(default_factory=list)
    error: Any = None

    def note(self, line: bytes) -> bool:
        """Takes in one line of a reply, and says whether it was a `/v1` chunk with nothing but the token count."""
        part = json_object(line.removeprefix(b"data:"))
        usage = part.get("usage") or {}
        self.prompt_tokens = usage.get("prompt_tokens", part.get("prompt_eval_count", self.prompt_tokens))
        self.reply_tokens = usage.get("completion_tokens", part.get("eval_count", self.reply_tokens))
        self.load_seconds += part.get("load_duration", 0) / 1e9
        self.error = part.get("error", self.error)
        choice = (part.get("choices") or [part])[0]
        message = choice.get("message") or choice.get("delta") or {}
        self.reply += message.get("content") or choice.get("response") or choice.get("text") or ""
        self.tool_calls += message.get("tool_calls") or []
        return bool(usage) and not part.get("choices")


class Proxy(ThreadingHTTPServer):
    def __init__(self, upstream: str) -> None:
        super().__init__(("127.0.0.1", 0), Relay)
        self.upstream = urlsplit(upstream)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.exchanges: list[Exchange] = []
        self.open_requests = 0
        self.cutting = False
        self.changed = threading.Condition()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def take(self) -> list[Exchange]:
        """What was asked since the last call. Requests still open, as from a peer's MCP server, are cut off."""
        with self.changed:
            self.cutting = True
            self.changed.wait_for(lambda: self.open_requests == 0, timeout=5)
            self.cutting = False
            taken, self.exchanges = self.exchanges, []
        return taken

    @contextmanager
    def recording(self, exchange: Exchange) -> Iterator[None]:
        with self.changed:
            self.open_requests += 1
            if exchange.path in GENERATING and (exchange.request.get("messages") or exchange.request.get("prompt")):
                self.exchanges.append(exchange)
        try:
            yield
        finally:
            exchange.seconds = round(time.monotonic() - exchange.started, 3)
            with self.changed:
                self.open_requests -= 1
                self.changed.notify_all()


class Relay(BaseHTTPRequestHandler):
    """Speaks HTTP/1.0, so each reply ends by closing its connection and needs no framing."""

    server: Proxy
    disable_nagle_algorithm = True

    def relay(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        exchange = Exchange(urlsplit(self.path).path, json_object(body))
        request = exchange.request
        counted = (request.get("stream_options") or {}).get("include_usage")
        add_count = self.path.startswith("/v1/") and bool(request.get("stream")) and not counted
        if add_count:
            body = json.dumps({**request, "stream_options": {"include_usage": True}}).encode()
        with self.server.recording(exchange):
            try:
                self.forward(body, exchange, hide_count=add_count)
            except (OSError, http.client.HTTPException) as error:
                exchange.error = exchange.error or f"The connection ended: {error}"

    do_GET = do_HEAD = do_POST = relay

    def forward(self, body: bytes, exchange: Exchange, hide_count: bool) -> None:
        target = self.server.upstream
        upstream = http.client.HTTPConnection(target.netloc)
        finished = threading.Event()
        try:
            headers = {name: value for name, value in self.headers.items() if name.lower() not in PER_HOP}
            upstream.request(self.command, target.path + self.path, body or None, headers)
            threading.Thread(target=self.pass_on_hang_up, args=(upstream.sock, finished), daemon=True).start()
            with upstream.getresponse() as reply:
                exchange.status = reply.status
                self.send_response(reply.status)
                self.send_header("Content-Type", reply.getheader("Content-Type", "application/json"))
                self.end_headers()
                for line in reply:
                    only_count = exchange.path in GENERATING and exchange.note(line)
                    if not (only_count and hide_count):
                        self.wfile.write(line)
        finally:
            finished.set()
            upstream.close()

    def pass_on_hang_up(self, upstream: socket.socket, finished: threading.Event) -> None:
        """Nothing is written while the model reads its prompt, so a failed write would notice too late."""
        with suppress(OSError, ValueError):
            while not finished.is_set():
                # The request has been read whole, so the client's socket becomes readable only by closing.
                if select.select([self.connection], [], [], POLL_SECONDS)[0] or self.server.cutting:
                    upstream.shutdown(socket.SHUT_RDWR)
                    return

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps the terminal for results."""


def json_object(text: bytes) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
