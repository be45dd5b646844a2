"""What every peer is given: the same instructions, file list, tools and sampling."""

from dataclasses import dataclass

from ..harness import Desk

INSTRUCTIONS = """You are an office assistant. Use the tools to read, search, query and save the user's files, \
and for arithmetic. Never guess a figure or a column name: look at the file first. If the files do not say, say so. \
If a request could mean two things, ask which. Answer in the user's language, in one or two sentences.

The user's files:
"""


@dataclass(frozen=True)
class Setup:
    """Crosses to a worker as JSON."""

    form: str
    server: str
    model: str
    context: int
    instructions: str
    deskhand: str
    mcp_arguments: list[str]
    mcp_environment: dict[str, str]


def setup_for(desk: Desk, form: str) -> Setup:
    files = sorted(path.relative_to(desk.workspace).as_posix() for path in desk.workspace.rglob("*") if path.is_file())
    return Setup(
        form=form,
        server=desk.proxy.address,
        model=desk.model,
        context=desk.context,
        instructions=INSTRUCTIONS + "\n".join(f"- {file}" for file in files),
        deskhand=str(desk.deskhand),
        mcp_arguments=["mcp", "--allow", "edit_file", "--allow", "write_file"],
        mcp_environment=desk.variables(),
    )
