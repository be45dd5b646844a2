"""Calls Deskhand's tools through the official MCP client, over standard input and output."""

import asyncio
import json
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters


@dataclass(frozen=True)
class Setup:
    deskhand: str
    folder: Path
    server: str
    model: str
    vision_model: str


def call(setup: Setup, run: str, tool: str, arguments: dict[str, str], vision: bool = False) -> dict[str, Any]:
    """Times one call in a fresh home, so that no run profits from another's cache."""
    home = setup.folder / "homes" / run
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir(parents=True)
    if vision:
        (home / "settings.toml").write_text(f"vision_model = {json.dumps(setup.vision_model)}\n", "utf-8")
    server = StdioServerParameters(
        command=setup.deskhand,
        args=["mcp", str(setup.folder / "files")],
        env={"DESKHAND_HOME": str(home), "DESKHAND_SERVER": setup.server, "DESKHAND_MODEL": setup.model},
    )
    result = asyncio.run(exchange(server, tool, arguments))
    if result is None:
        raise SystemExit(f"{setup.deskhand} does not offer {tool}.")
    return result


async def exchange(server: StdioServerParameters, tool: str, arguments: dict[str, str]) -> dict[str, Any] | None:
    notifications = 0

    async def count(progress: float, total: float | None, message: str | None) -> None:
        nonlocal notifications
        notifications += 1

    async with Client(server, read_timeout_seconds=None) as client:
        if tool not in [offered.name for offered in (await client.list_tools()).tools]:
            return None
        began = time.perf_counter()
        result = await client.call_tool(tool, arguments, progress_callback=count)
        seconds = time.perf_counter() - began
    raw = next((part.text for part in result.content if part.type == "text"), "")
    return {"raw": raw, "seconds": seconds, "progress": notifications, "error": bool(result.is_error)}
