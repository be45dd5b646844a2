"""Scores tool calls on BFCL cases: through `deskhand serve`, and with Ollama's own tool calling.

Each result is added to a file as it comes, so a run can be stopped and begun again. The table at the
end has a row for each harness, and a second one for the cases that both have done, if those are fewer.
"""

import argparse
import json
import os
import random
import re
import secrets
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Ask = Callable[[list[Json], list[Json]], Json]

CATEGORIES = ["simple_python", "multiple", "parallel", "irrelevance", "live_simple"]
JSON_TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}
PYTHON_TYPES = {"string": str, "any": str, "integer": int, "float": float, "boolean": bool, "array": list, "tuple": list, "dict": dict}
REPLY_TOKENS = 512
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass
class Case:
    id: str
    category: str
    messages: list[Json]
    functions: list[Json]
    truth: list[Json]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bfcl", type=Path, help="the folder with BFCL_v4_*.json and possible_answer")
    parser.add_argument("results", type=Path, help="a file of JSON lines; use one for each model and build")
    parser.add_argument("--deskhand", default="target/debug/deskhand")
    parser.add_argument("--server", default="http://127.0.0.1:11434", help="a running Ollama")
    parser.add_argument("--model", default="smollm3")
    parser.add_argument("--harness", nargs="*", choices=HARNESSES, default=list(HARNESSES))
    parser.add_argument("--category", nargs="+", default=CATEGORIES)
    parser.add_argument("--count", type=int, default=14, help="cases of each category")
    parser.add_argument("--skip", type=int, default=0, help="start this far into the shuffled cases")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="begin no case after this long")
    options = parser.parse_args()

    samples = [load(options.bfcl, name, options.seed)[options.skip :][: options.count] for name in options.category]
    # The categories take turns, so that a run which is cut short is still a fair sample.
    cases = [case for row in zip(*samples) for case in row]
    deadline = time.monotonic() + options.seconds
    for harness in options.harness:
        done = {row["id"] for row in lines(options.results) if row["harness"] == harness}
        if (left := [case for case in cases if case.id not in done]) and time.monotonic() < deadline:
            with HARNESSES[harness](options) as ask:
                run(harness, ask, left, options.results, deadline)
    report(cases, lines(options.results))


def load(folder: Path, category: str, seed: int) -> list[Case]:
    name = f"BFCL_v4_{category}.json"
    truth = {row["id"]: row["ground_truth"] for row in lines(folder / "possible_answer" / name)}
    rows = lines(folder / name)
    if not rows:
        raise SystemExit(f"{folder / name} is missing")
    random.Random(f"{seed} {category}").shuffle(rows)
    return [Case(row["id"], category, row["question"][0], row["function"], truth.get(row["id"], [])) for row in rows]


def lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()] if path.exists() else []


def run(harness: str, ask: Ask, cases: list[Case], results: Path, deadline: float) -> None:
    began = time.monotonic()
    ask([{"role": "user", "content": "What time is it?"}], [tool({"name": "clock", "description": "The time", "parameters": {"type": "dict"}})])
    print(f"{harness}: warmed up in {time.monotonic() - began:.1f} s")
    for case in cases:
        if (began := time.monotonic()) > deadline:
            return
        try:
            reply = ask(case.messages, [tool(function) for function in case.functions])
        except urllib.error.HTTPError as error:
            reply = {"error": error.read().decode(), "calls": [], "tokens": [0, 0]}
        row = {"harness": harness, "id": case.id, "seconds": round(time.monotonic() - began, 2), **reply}
        with results.open("a", encoding="utf-8") as file:
            print(json.dumps(row, ensure_ascii=False), file=file)


def tool(function: Json) -> Json:
    parameters = json_schema(function["parameters"])
    return {"type": "function", "function": {**function, "name": function["name"].replace(".", "_"), "parameters": parameters}}


def json_schema(schema: Json) -> Json:
    plain = {key: value for key, value in schema.items() if key != "optional"}
    if "type" in schema:
        plain["type"] = JSON_TYPES.get(schema["type"], schema["type"])
    if "properties" in schema:
        plain["properties"] = {name: json_schema(inner) for name, inner in schema["properties"].items()}
    if "items" in schema:
        plain["items"] = json_schema(schema["items"])
    return plain


def fetch(url: str, body: Json | None = None, token: str = "") -> Json:
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    with DIRECT.open(urllib.request.Request(url, json.dumps(body).encode() if body else None, headers)) as response:
        reply: Json = json.load(response)
    return reply


@contextmanager
def deskhand(options: argparse.Namespace) -> Iterator[Ask]:
    token = secrets.token_hex()
    with tempfile.TemporaryDirectory() as folder:
        settings = {"HOME": f"{folder}/data", "WORKSPACE": f"{folder}/work", "SERVER": options.server, "MODEL": options.model, "TOKEN": token}
        environment = os.environ | {f"DESKHAND_{name}": value for name, value in settings.items()}
        with subprocess.Popen([options.deskhand, "serve", "--port", "0"], env=environment, stdout=subprocess.PIPE, text=True) as server:
            address = server.stdout.readline().strip() if server.stdout else ""

            def ask(messages: list[Json], tools: list[Json]) -> Json:
                body = {"model": options.model, "messages": messages, "tools": tools, "max_tokens": REPLY_TOKENS}
                reply = fetch(f"{address}/chat/completions", body, token)
                message, usage = reply["choices"][0]["message"], reply["usage"]
                functions = [call["function"] for call in message.get("tool_calls", [])]
                calls = [{"name": call["name"], "arguments": json.loads(call["arguments"])} for call in functions]
                return {"calls": calls, "content": message["content"], "tokens": [usage["prompt_tokens"], usage["completion_tokens"]]}

            try:
                yield ask
            finally:
                server.terminate()


@contextmanager
def ollama(options: argparse.Namespace) -> Iterator[Ask]:
    # Another context size would load the model again.
    loaded = [model for model in fetch(f"{options.server}/api/ps")["models"] if model["name"].removesuffix(":latest") == options.model]
    settings = {"temperature": 0, "repeat_penalty": 1.0, "num_predict": REPLY_TOKENS, "num_ctx": loaded[0]["context_length"] if loaded else 8192}

    def ask(messages: list[Json], tools: list[Json]) -> Json:
        body = {"model": options.model, "messages": messages, "tools": tools, "stream": False, "shift": False, "options": settings}
        reply = fetch(f"{options.server}/api/chat", body)
        calls = [call["function"] for call in reply["message"].get("tool_calls", [])]
        return {"calls": calls, "content": reply["message"]["content"], "tokens": [reply.get("prompt_eval_count", 0), reply.get("eval_count", 0)]}

    yield ask


HARNESSES = {"deskhand": deskhand, "ollama": ollama}


def report(cases: list[Case], results: list[Json]) -> None:
    rows = {(row["harness"], row["id"]): row for row in results}
    categories = list(dict.fromkeys(case.category for case in cases))
    shared = [case for case in cases if all((harness, case.id) in rows for harness in HARNESSES)]
    print("| Harness | Right |", " | ".join(categories), "| Seconds | A case | Tokens written a case |")
    print("|---" * (len(categories) + 5) + "|")
    for harness in HARNESSES:
        done = [case for case in cases if (harness, case.id) in rows]
        for chosen in filter(None, [done, shared if shared != done else []]):
            own = [rows[harness, case.id] for case in chosen]
            marks = [(case.category, "error" not in row and judge(case, row["calls"])) for case, row in zip(chosen, own)]
            right, seconds = sum(mark for _, mark in marks), sum(row["seconds"] for row in own)
            each = " | ".join(str(marks.count((category, True))) for category in categories)
            written = sum(row["tokens"][1] for row in own) / len(own)
            score = f"{right} of {len(own)} ({right / len(own):.0%})"
            print(f"| {harness} | {score} | {each} | {seconds:.0f} | {seconds / len(own):.1f} | {written:.0f} |")


def judge(case: Case, calls: list[Json]) -> bool:
    """BFCL's rules for its Python categories: each expected call takes the first one made that fits."""
    unused = list(calls)
    for expected in case.truth:
        ((name, allowed),) = expected.items()
        schema = next(function["parameters"] for function in case.functions if function["name"] == name)
        fitting = (call for call in unused if call["name"] == name.replace(".", "_") and call_fits(call["arguments"], allowed, schema))
        if (call := next(fitting, None)) is None:
            return False
        unused.remove(call)
    return not unused


def call_fits(arguments: Json, allowed: Json, schema: Json) -> bool:
    needed = {*schema.get("required", []), *(name for name, values in allowed.items() if "" not in values)}
    if not needed <= arguments.keys() <= allowed.keys() & schema["properties"].keys():
        return False
    return all(value_fits(value, allowed[name], schema["properties"][name]) for name, value in arguments.items())


def value_fits(value: Any, allowed: list[Any], schema: Json) -> bool:
    declared, answered = PYTHON_TYPES[schema["type"]], type_of_first(allowed)
    if declared is float and type(value) is int:
        value = float(value)
    if type(value) not in (declared, answered):
        return False
    item = PYTHON_TYPES.get(schema.get("items", {}).get("type"))
    if declared is list and type(value) is list and item:
        typed = (type(one) is not list or all(type(part) in (item, type_of_first(one)) for part in value) for one in allowed)
        if not any(typed):
            return False
    if answered not in (None, declared):
        return value in allowed
    if declared is dict:
        return any(pattern_fits(value, pattern) for pattern in allowed)
    if declared is list:
        same = pattern_fits if item is dict else lambda part, wanted: normal(part) == normal(wanted)
        return any(len(one) == len(value) and all(map(same, value, one)) for one in allowed)
    return normal(value) in map(normal, allowed)


def pattern_fits(value: Any, pattern: Any) -> bool:
    if not (isinstance(value, dict) and isinstance(pattern, dict) and value.keys() <= pattern.keys()):
        return False
    return all(normal(value[key]) in map(normal, allowed) if key in value else "" in allowed for key, allowed in pattern.items())


def type_of_first(values: list[Any]) -> type | None:
    return next((type(value) for value in values if value != ""), None)


def normal(value: Any) -> Any:
    return re.sub(r"[-_ ,./*^]", "", value.lower()).replace("'", '"') if isinstance(value, str) else value


if __name__ == "__main__":
    main()
