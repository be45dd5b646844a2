"""Qwen-Agent, with its own tool prompt and parser, or in the `native` form with the server's."""

from collections.abc import Callable
from typing import Any

from qwen_agent.agents import FnCallAgent

from ..ollama import REPLY_TOKENS
from .setup import Setup
from .worker import serve


def start(setup: Setup) -> Callable[[str], str]:
    server = {"command": setup.deskhand, "args": setup.mcp_arguments, "env": setup.mcp_environment}
    generation = {"temperature": 0, "max_input_tokens": setup.context - REPLY_TOKENS, "use_raw_api": setup.form == "native"}
    agent = FnCallAgent(
        llm={
            "model": setup.model,
            "model_type": "oai",
            "model_server": f"{setup.server}/v1",
            "api_key": "ollama",
            "generate_cfg": generation,
        },
        system_message=setup.instructions,
        function_list=[{"mcpServers": {"office": server}}],
    )
    messages: list[dict[str, Any]] = []

    def ask(text: str) -> str:
        messages.append({"role": "user", "content": text})
        # Each item of the stream holds all that the turn has added so far.
        added: list[dict[str, Any]] = [[], *agent.run(messages)][-1]
        messages.extend(added)
        return str(added[-1]["content"]) if added and added[-1]["role"] == "assistant" else ""

    return ask


if __name__ == "__main__":
    serve(start)
