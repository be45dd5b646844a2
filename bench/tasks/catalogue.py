"""Every harness by name. A peer with two ways to call tools has an entry for each, so that both can be measured."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from . import deskhand
from .harness import Harness
from .peers import pi, worker
from .peers.install import pi_command, python_for


@dataclass(frozen=True)
class Entry:
    prepare: Callable[[], Harness]
    """Installs what the harness needs."""
    needs_native_tools: bool
    in_all: bool = True


CATALOGUE = {
    "deskhand": Entry(lambda: deskhand.chat, False),
    "plain": Entry(lambda: worker.harness(sys.executable, "plain_worker"), True),
    "pydantic-ai": Entry(lambda: worker.harness(python_for("pydantic-ai"), "pydantic_ai_worker"), True),
    "qwen-agent": Entry(lambda: worker.harness(python_for("qwen-agent"), "qwen_agent_worker"), False),
    "qwen-agent-native": Entry(lambda: worker.harness(python_for("qwen-agent"), "qwen_agent_worker", "native"), True),
    "smolagents": Entry(lambda: worker.harness(python_for("smolagents"), "smolagents_worker"), True),
    "smolagents-code": Entry(lambda: worker.harness(python_for("smolagents"), "smolagents_worker", "code"), False),
    "pi": Entry(lambda: pi.harness(pi_command()), True),
    # This one lets the model run any command, so it runs only when named.
    "pi-shell": Entry(lambda: pi.harness(pi_command(), "shell"), True, in_all=False),
}
