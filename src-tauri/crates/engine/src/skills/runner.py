"""Checks or runs a skill's function: runner.py check|run FILE FUNCTION.

The arguments come as JSON on standard input, and the result leaves as JSON on standard output.
"""

import sys

# The current folder holds the user's files, which must not be imported in place of a module.
sys.path[:] = [folder for folder in sys.path if folder]

import importlib.util
import json
import os
import types


def check(file: str, function: str) -> dict:
    """Finds the mistakes that show without running anything."""
    with open(file, "rb") as source:
        try:
            names = compile(source.read(), file, "exec").co_names
        except (SyntaxError, ValueError) as error:
            return {"line": getattr(error, "lineno", None) or 1, "cause": getattr(error, "msg", str(error))}
    return {} if function in names else {"line": 1, "cause": f"There is no function called {function}"}


def run(file: str, function: str) -> object:
    arguments = json.loads(sys.stdin.buffer.read())
    sys.argv = [file]
    sys.path.insert(0, os.path.dirname(file))
    spec = importlib.util.spec_from_file_location("deskhand_skill", file)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    result = getattr(module, function)(**arguments)
    if isinstance(result, types.CoroutineType):
        import asyncio

        return asyncio.run(result)
    return result


def main(mode: str, file: str, function: str) -> None:
    # Whatever the skill or its children print goes to the trace, and cannot spoil the result.
    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)
        result = {"check": check, "run": run}[mode](file, function)
        output.write(json.dumps(result, default=str, allow_nan=False).encode())


main(*sys.argv[1:])
