"""Asks Ollama for a document's requirements in one request, with room for the whole text and the whole reply."""

import json
import math
import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from typing import Any
from urllib.parse import urlsplit

PROMPT = """You are a requirements analyst. List every requirement in the specification below, in the order of the document.

A requirement is a sentence that says what the new system has to do, or what quality it has to have. Many use words such as \
shall, must or should (应, 必须, 需), but some are worded otherwise, and some are in bullet lists. Background, history, \
meeting remarks and descriptions of today's process are not requirements, even when they contain such words.

For each requirement, give:
- "kind": "functional" for a behaviour or feature, or "non_functional" for a quality or constraint, such as speed, \
capacity, security, availability, usability, compatibility or compliance.
- "quote": its sentence, copied exactly, in the document's language.

<document>
{text}
</document>

List all the requirements from the first page to the last, each once, and invent none. \
Reply with JSON only: {{"requirements": [{{"kind": "...", "quote": "..."}}]}}"""
ITEM = {
    "type": "object",
    "properties": {"kind": {"type": "string", "enum": ["functional", "non_functional"]}, "quote": {"type": "string"}},
    "required": ["kind", "quote"],
}
SCHEMA = {"type": "object", "properties": {"requirements": {"type": "array", "items": ITEM}}, "required": ["requirements"]}
# The keys, kind, punctuation and indentation of one item.
ITEM_TOKENS = 25
TEMPLATE_TOKENS = 256


def ask(server: str, model: str, text: str, requirements: list[str], minutes: float | None) -> dict[str, Any]:
    """The known requirements only size the reply."""
    prompt = PROMPT.format(text=text)
    reply = math.ceil(1.5 * sum(tokens(requirement) + ITEM_TOKENS for requirement in requirements))
    context = 1024 * math.ceil((tokens(prompt) + TEMPLATE_TOKENS + reply) / 1024)
    options = {"temperature": 0, "repeat_penalty": 1.0, "num_ctx": context, "num_predict": reply}
    messages = [{"role": "user", "content": prompt}]
    body = {"model": model, "messages": messages, "stream": True, "think": False, "format": SCHEMA, "options": options}
    began, raw, last, stopped = time.monotonic(), "", {}, None
    try:
        for last in stream(server, body, None if minutes is None else began + 60 * minutes):
            raw += last.get("message", {}).get("content", "")
    except TimeoutError:
        if minutes is None or time.monotonic() - began < 60 * minutes - 1:
            raise
        stopped = minutes
    counts = {key: last.get(key) for key in ("done_reason", "prompt_eval_count", "eval_count")}
    return {"raw": raw, "seconds": time.monotonic() - began, "stopped_after": stopped, "options": options, **counts}


def stream(server: str, body: dict[str, Any], deadline: float | None) -> Iterator[dict[str, Any]]:
    """Raises TimeoutError at the deadline, even while the model is still reading. Hanging up stops the model."""
    address = urlsplit(server)
    with closing((HTTPSConnection if address.scheme == "https" else HTTPConnection)(address.netloc)) as connection:
        connection.request("POST", f"{address.path.rstrip('/')}/api/chat", json.dumps(body), {"Content-Type": "application/json"})
        socket = connection.sock

        def limit_wait() -> None:
            if deadline is not None:
                if (left := deadline - time.monotonic()) <= 0:
                    raise TimeoutError
                socket.settimeout(left)

        limit_wait()
        with connection.getresponse() as response:
            if response.status != 200:
                raise SystemExit(f"The server answered {response.status}: {response.read().decode(errors='replace')}")
            while line := response.readline():
                chunk = json.loads(line)
                if "error" in chunk:
                    raise SystemExit(f"The server failed: {chunk['error']}")
                yield chunk
                if chunk.get("done"):
                    return
                limit_wait()
    raise SystemExit("The server hung up before the reply ended.")


def tokens(text: str) -> int:
    """An estimate on the high side: 3.5 bytes a token in ASCII, and a token for any other character."""
    return math.ceil(sum(1 / 3.5 if character.isascii() else 1 for character in text))
