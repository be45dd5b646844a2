"""Installs a peer on first use, and again when its requirements change. Each has a folder of its own in the cache."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from ..options import CACHE

REQUIREMENTS = Path(__file__).parent / "requirements"


def python_for(peer: str) -> str:
    python = CACHE / peer / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

    def install(folder: Path, requirements: Path) -> None:
        run([sys.executable, "-m", "venv", str(folder)])
        run([str(python), "-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", str(requirements)])

    once(peer, install)
    return str(python)


def pi_command() -> list[str]:
    def install(folder: Path, requirements: Path) -> None:
        package = requirements.read_text("utf-8").strip()
        run([shutil.which("npm") or "npm", "install", "--prefix", str(folder), "--ignore-scripts", "--no-audit", "--no-fund", package])

    once("pi", install)
    return ["node", str(CACHE / "pi/node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js")]


def once(peer: str, install: Callable[[Path, Path], None]) -> None:
    requirements, receipt = REQUIREMENTS / f"{peer}.txt", CACHE / peer / "installed.txt"
    if receipt.exists() and receipt.read_bytes() == requirements.read_bytes():
        return
    print(f"Installing {peer} into {receipt.parent}", flush=True)
    receipt.parent.mkdir(parents=True, exist_ok=True)
    install(receipt.parent, requirements)
    shutil.copyfile(requirements, receipt)


def run(command: list[str]) -> None:
    if subprocess.run(command, check=False).returncode:
        raise SystemExit(f"Failed: {' '.join(command)}")
