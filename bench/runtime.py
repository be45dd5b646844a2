"""Times Ollama under several settings, on the work of a guided turn: one long start, then short questions after it.

It starts an Ollama of its own for each setting, on the models of OLLAMA_MODELS.
"""

import argparse
import os
import socket
import statistics
import subprocess
import time
import urllib.error
from collections.abc import Iterator
from contextlib import contextmanager

from calls import Json, fetch

# The server's environment, and the request's options.
SETTINGS: dict[str, tuple[dict[str, str], Json]] = {
    "default": ({}, {}),
    "no-flash": ({"OLLAMA_FLASH_ATTENTION": "0"}, {}),
    "cache-q8": ({"OLLAMA_FLASH_ATTENTION": "1", "OLLAMA_KV_CACHE_TYPE": "q8_0"}, {}),
    "batch-128": ({}, {"num_batch": 128}),
}
START = " ".join(f"Van {number} is parked at gate {number % 7}." for number in range(110))
QUESTIONS = [f"{word} the vans, one after another, and say at which gate each of them is parked. " * 2 for word in ("List", "Name", "Count")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ollama", default="ollama")
    parser.add_argument("--model", default="smollm3")
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    options = parser.parse_args()
    print("| Setting | Start, s | A question, s | Tokens written a second |\n|---|---|---|---|")
    for name in options.settings:
        environment, tuning = SETTINGS[name]
        with ollama(options.ollama, environment) as address:
            start = ask(address, options.model, START, tuning | {"num_predict": 1})
            replies = [ask(address, options.model, f"{START}\n{question}", tuning) for question in QUESTIONS]
        question = statistics.median(reply["total_duration"] for reply in replies) / 1e9
        written = statistics.median(reply["eval_count"] / reply["eval_duration"] for reply in replies) * 1e9
        print(f"| {name} | {start['prompt_eval_duration'] / 1e9:.1f} | {question:.2f} | {written:.1f} |", flush=True)


def ask(address: str, model: str, text: str, tuning: Json) -> Json:
    options = {"temperature": 0, "num_ctx": 8192, "num_predict": 12} | tuning
    messages = [{"role": "user", "content": text}]
    return fetch(f"{address}/api/chat", {"model": model, "messages": messages, "stream": False, "options": options})


@contextmanager
def ollama(program: str, environment: dict[str, str]) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    environment = os.environ | environment | {"OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1", "OLLAMA_NOPRUNE": "1"}
    with subprocess.Popen([program, "serve"], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not answers(f"http://{host}"):
                if server.poll() is not None:
                    raise SystemExit(f"{program} did not start.")
                time.sleep(0.1)
            yield f"http://{host}"
        finally:
            server.terminate()


def answers(address: str) -> bool:
    try:
        return "version" in fetch(f"{address}/api/version")
    except urllib.error.URLError:
        return False


if __name__ == "__main__":
    main()
