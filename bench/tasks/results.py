"""Results on disk: OUT/MODEL/HARNESS/SET.jsonl, a line per task or warm-up, and a folder of records beside it."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

WARM_UP = "warm-up"


@dataclass(frozen=True)
class Result:
    id: str
    kind: str
    lang: str
    verdict: str
    reason: str
    seconds: float
    prompt_tokens: int
    reply_tokens: int
    requests: int
    cut_requests: int
    answer: str
    error: str
    settings: str
    form: str = ""


@dataclass(frozen=True)
class Results:
    file: Path

    @staticmethod
    def of(out: Path, model: str, harness: str, task_set: str) -> "Results":
        return Results(out / file_name(model) / harness / f"{task_set}.jsonl")

    @staticmethod
    def under(out: Path) -> list["Results"]:
        return [Results(file) for file in sorted(out.glob("*/*/*.jsonl"))]

    @property
    def model(self) -> str:
        return self.file.parents[1].name

    @property
    def harness(self) -> str:
        return self.file.parent.name

    @property
    def task_set(self) -> str:
        return self.file.stem

    def record(self, task_id: str) -> Path:
        return self.file.with_suffix("") / file_name(task_id)

    def tasks(self) -> dict[str, Result]:
        """The latest result of each task."""
        return {result.id: result for result in self.read() if result.id != WARM_UP}

    def warm_ups(self) -> list[Result]:
        return [result for result in self.read() if result.id == WARM_UP]

    def read(self) -> list[Result]:
        return [Result(**json.loads(line)) for line in self.whole_lines().splitlines()]

    def add(self, result: Result) -> None:
        whole = len(self.whole_lines())
        with self.file.open("ab") as file:
            file.truncate(whole)
            file.write(json.dumps(asdict(result), ensure_ascii=False).encode(errors="replace") + b"\n")

    def whole_lines(self) -> bytes:
        """Leaves out a last line that a killed run wrote only part of."""
        content = self.file.read_bytes() if self.file.exists() else b""
        return content[: content.rfind(b"\n") + 1]


def file_name(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", name.removesuffix(":latest"))
