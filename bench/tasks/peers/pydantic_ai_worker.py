"""Pydantic AI, through its Ollama provider."""

import asyncio
from collections.abc import Callable

from fastmcp.client.transports import StdioTransport
from pydantic_ai import Agent
from pydantic_ai.mcp import MCPToolset
from pydantic_ai.messages import ModelMessage
from pydantic_ai.models.ollama import OllamaModel
from pydantic_ai.providers.ollama import OllamaProvider

from .setup import Setup
from .worker import serve

# By default a tool's second error ends the run. Other peers may go on, so this one may too.
RETRIES = 10


def start(setup: Setup) -> Callable[[str], str]:
    agent = Agent(
        OllamaModel(setup.model, provider=OllamaProvider(base_url=f"{setup.server}/v1")),
        instructions=setup.instructions,
        toolsets=[MCPToolset(StdioTransport(setup.deskhand, setup.mcp_arguments, setup.mcp_environment))],
        model_settings={"temperature": 0},
        retries=RETRIES,
    )
    loop = asyncio.new_event_loop()
    # Entering the agent starts the MCP server, which then serves every turn.
    loop.run_until_complete(agent.__aenter__())
    history: list[ModelMessage] = []

    def ask(text: str) -> str:
        result = loop.run_until_complete(agent.run(text, message_history=list(history)))
        history.extend(result.new_messages())
        return str(result.output)

    return ask


if __name__ == "__main__":
    serve(start)
