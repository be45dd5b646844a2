"""smolagents: its ToolCallingAgent, or in the `code` form its CodeAgent, which calls tools from Python."""

from collections.abc import Callable
from typing import Any

import mcp
from mcpadapt.core import MCPAdapt
from mcpadapt.smolagents_adapter import SmolAgentsAdapter
from smolagents import CodeAgent, LogLevel, OpenAIModel, Tool, ToolCallingAgent

from .setup import Setup
from .worker import serve


def start(setup: Setup) -> Callable[[str], str]:
    server = mcp.StdioServerParameters(command=setup.deskhand, args=setup.mcp_arguments, env=setup.mcp_environment)
    tools = MCPAdapt(server, OptionalArguments()).__enter__()
    model = OpenAIModel(setup.model, api_base=f"{setup.server}/v1", api_key="ollama", temperature=0)
    kind = CodeAgent if setup.form == "code" else ToolCallingAgent
    agent = kind(tools=tools, model=model, instructions=setup.instructions, verbosity_level=LogLevel.ERROR)
    return lambda text: str(agent.run(text, reset=False))


class OptionalArguments(SmolAgentsAdapter):
    """The stock adapter makes every argument required, which would fail most calls to our tools.

    It also refuses positional arguments, though the CodeAgent shows each tool to the model as a Python function.
    """

    def adapt(self, func: Callable[[dict[str, Any] | None], mcp.types.CallToolResult], mcp_tool: mcp.types.Tool) -> Tool:
        tool = super().adapt(func, mcp_tool)
        for name in tool.inputs.keys() - mcp_tool.inputSchema.get("required", []):
            tool.inputs[name]["nullable"] = True
        by_name = tool.forward

        def forward(*positional: Any, **named: Any) -> Any:
            arguments = dict(zip(tool.inputs, positional), **named)
            return by_name(**{name: value for name, value in arguments.items() if value is not None})

        tool.forward = forward
        return tool


if __name__ == "__main__":
    serve(start)
