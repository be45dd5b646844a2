"""Pi, in its RPC mode. The `shell` form keeps its coding prompt and its own tools, bash among them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..harness import Ask, Desk, Harness
from ..ollama import REPLY_TOKENS
from ..process import child
from .channel import Channel, Event
from .setup import Setup, setup_for

ISOLATED = ["--offline", "--no-session", "--no-context-files", "--no-skills", "--no-prompt-templates"]


def harness(command: list[str], form: str = "") -> Harness:
    @contextmanager
    def chat(desk: Desk) -> Iterator[Ask]:
        setup, folder = setup_for(desk, form), desk.home / "pi"
        configure(setup, folder)
        prompt = ["--append-system-prompt"] if form == "shell" else ["--no-builtin-tools", "--system-prompt"]
        arguments = ["--mode", "rpc", "--agent-dir", str(folder), "--provider", "ollama", "--model", setup.model, *ISOLATED]
        with child([*command, *arguments, *prompt, setup.instructions], desk.workspace, desk.environment(), desk.log) as process:
            channel = Channel(desk, process)
            channel.send({"type": "get_state"})
            channel.wait_until_ready()
            yield lambda text: channel.turn(text, ends_turn, read_reply)

    return chat


def configure(setup: Setup, folder: Path) -> None:
    model = {"id": setup.model, "contextWindow": setup.context, "maxTokens": REPLY_TOKENS, "samplingParams": {"temperature": 0}}
    provider = {"baseUrl": f"{setup.server}/v1", "api": "openai-completions", "apiKey": "ollama", "models": [model]}
    # By default Pi hides MCP tools behind scripts, which a small model cannot write.
    server = {"command": setup.deskhand, "args": setup.mcp_arguments, "env": setup.mcp_environment, "exposure": "direct"}
    # The default reserve is larger than the whole context, so Pi would compact after every reply.
    compaction = {"reserveTokens": REPLY_TOKENS, "keepRecentTokens": setup.context // 4}
    folder.mkdir()
    (folder / "models.json").write_text(json.dumps({"providers": {"ollama": provider}}), "utf-8")
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": {"office": server}}), "utf-8")
    (folder / "settings.json").write_text(json.dumps({"compaction": compaction}), "utf-8")


def ends_turn(event: Event) -> bool:
    return event["type"] == "agent_settled" or event.get("success") is False


def read_reply(events: list[Event]) -> tuple[str, str]:
    messages = [event["message"] for event in events if event["type"] == "message_end"]
    last = next((message for message in reversed(messages) if message["role"] == "assistant"), None)
    if last is None:
        return "", events[-1].get("error", "Pi gave no reply.")
    return "".join(part["text"] for part in last["content"] if part["type"] == "text"), last.get("errorMessage", "")
