"""The loop that anyone would write first: Ollama's native tool calling, a list of the files and six tools."""

import json
import subprocess
import urllib.request
from collections.abc import Callable
from typing import Any

from .setup import Setup
from .worker import serve

TOOLS = ["read_file", "search_files", "query_sqlite", "calculate", "write_file", "edit_file"]
MOST_STEPS = 10


def start(setup: Setup) -> Callable[[str], str]:
    listed = {tool["name"]: tool for tool in json.loads(deskhand(setup, "tools", "--json"))}
    tools = [
        {"name": name, "description": listed[name]["description"], "parameters": listed[name]["input_schema"]} for name in TOOLS
    ]
    messages: list[dict[str, Any]] = [{"role": "system", "content": setup.instructions}]

    def ask(text: str) -> str:
        messages.append({"role": "user", "content": text})
        for _ in range(MOST_STEPS):
            reply = complete(setup, messages, tools)
            messages.append(reply)
            if not reply.get("tool_calls"):
                return str(reply["content"])
            messages.extend(call(setup, tool_call) for tool_call in reply["tool_calls"])
        raise RuntimeError(f"No answer after {MOST_STEPS} steps.")

    return ask


def complete(setup: Setup, messages: list[dict[str, Any]], tools: list[dict[str, Any]]) -> dict[str, Any]:
    functions = [{"type": "function", "function": tool} for tool in tools]
    body = {"model": setup.model, "messages": messages, "tools": functions, "stream": False, "options": {"temperature": 0}}
    request = urllib.request.Request(f"{setup.server}/api/chat", json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urllib.request.urlopen(request) as response:
        return dict(json.load(response)["message"])


def call(setup: Setup, tool_call: dict[str, Any]) -> dict[str, Any]:
    name, arguments = tool_call["function"]["name"], json.dumps(tool_call["function"]["arguments"])
    result = deskhand(setup, "call", name, arguments, "--yes") if name in TOOLS else f"There is no tool {name}."
    return {"role": "tool", "tool_name": name, "tool_call_id": tool_call.get("id", ""), "content": result}


def deskhand(setup: Setup, *arguments: str) -> str:
    done = subprocess.run(
        [setup.deskhand, *arguments], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False
    )
    return (done.stdout if done.returncode == 0 else done.stdout + done.stderr).strip()


if __name__ == "__main__":
    serve(start)
