"""Task sets: any folder that holds `tasks.jsonl` and `workspace/`."""

import json
import random
from dataclasses import dataclass
from pathlib import Path

BUNDLED = Path(__file__).parents[1] / "sets"


@dataclass(frozen=True)
class Task:
    id: str
    kind: str
    lang: str
    turns: list[str]
    answer_has: list[list[str]]
    answer_lacks: list[str]
    file_path: str | None
    file_has: list[str]


@dataclass(frozen=True)
class TaskSet:
    name: str
    workspace: Path
    tasks: list[Task]

    def choose(self, ids: list[str] | None, lang: str | None, sample: int | None, seed: int) -> list[Task]:
        """The same arguments give the same tasks, and a larger sample holds every smaller one."""
        tasks = [task for task in self.tasks if (not ids or task.id in ids) and lang in (None, task.lang)]
        drawn = sorted(tasks, key=lambda task: random.Random(f"{seed}/{self.name}/{task.id}").random())[:sample]
        return [task for task in tasks if task in drawn]


def load(name_or_folder: str) -> TaskSet:
    for folder in (BUNDLED / name_or_folder, Path(name_or_folder).resolve()):
        if (folder / "tasks.jsonl").is_file() and (folder / "workspace").is_dir():
            lines = (folder / "tasks.jsonl").read_text("utf-8").split("\n")
            return TaskSet(folder.name, folder / "workspace", [parse(line) for line in lines if line.strip()])
    raise SystemExit(f"{name_or_folder} is not a task set: name a folder that holds tasks.jsonl and workspace/.")


def parse(line: str) -> Task:
    task = json.loads(line)
    file = task.get("file", {})
    return Task(
        id=str(task["id"]),
        kind=task.get("kind", ""),
        lang=task.get("lang", "en"),
        turns=task["turns"],
        answer_has=task["answer_has"],
        answer_lacks=task["answer_lacks"],
        file_path=file.get("path"),
        file_has=file.get("has", []),
    )
