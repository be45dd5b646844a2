"""Runs one harness over one set: a warm-up, then each unfinished task in a fresh workspace and data folder."""

import json
import shutil
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from . import judge
from .harness import Desk, Harness, Reply
from .ollama import Ollama
from .proxy import Exchange, Proxy
from .results import WARM_UP, Result, Results
from .sets import Task, TaskSet

GREETING = Task(WARM_UP, WARM_UP, "en", ["Hello"], [], [], None, [])
# Ollama reports a small load time on every request. A longer one means that it read the weights again.
RELOAD_SECONDS = 1.0


@dataclass(frozen=True)
class Runner:
    ollama: Ollama
    proxy: Proxy
    deskhand: Path
    deskhand_settings: str
    turn_seconds: float
    deadline: float
    scratch: Path

    @property
    def settings(self) -> str:
        return f"context {self.ollama.context}, {self.turn_seconds:g} s a turn"

    def out_of_time(self) -> bool:
        return time.monotonic() >= self.deadline

    def run(self, harness: Harness, model: str, task_set: TaskSet, tasks: list[Task], results: Results, form: str) -> None:
        """`form` names the model that a peer was given in place of the run's, if any."""
        self.ollama.load(model)
        warm_up: list[Exchange] = []
        for task in [GREETING, *tasks]:
            if self.out_of_time():
                return
            desk = self.fresh_desk(model, task_set, results.record(task.id))
            replies = converse(harness, desk, task)
            exchanges = self.proxy.take()
            keep_record(desk, task, replies, exchanges)
            result = self.score(task, desk, replies, exchanges, form)
            if task is GREETING:
                warm_up = exchanges
                if replies[-1].status == "failed" and not exchanges:
                    raise SystemExit(f"{results.harness} failed before it reached the model: {result.error}")
            if replies[-1].status == "failed":
                # A server that went away is no fault of the harness: this stops the run and leaves the task open.
                self.ollama.has_tools(model)
            results.add(result)
            announce(results, result)
            if task is not GREETING and reload_seconds(exchanges):
                print(f"  That time includes {reload_seconds(exchanges):.1f} s of loading the model again.", flush=True)
            if replies[-1].status == "timeout":
                self.ollama.settle(model, warm_up)

    def fresh_desk(self, model: str, task_set: TaskSet, record: Path) -> Desk:
        """The paths are the same for every task, since a harness may put them in its cached prefix."""
        home, workspace = self.scratch / "home", self.scratch / "workspace"
        for folder in (home, workspace, record):
            if folder.exists():
                shutil.rmtree(folder)
        shutil.copytree(task_set.workspace, workspace, copy_function=shutil.copyfile)
        for folder in (workspace, *filter(Path.is_dir, workspace.rglob("*"))):
            folder.chmod(0o755)
        home.mkdir()
        record.mkdir(parents=True)
        (home / "settings.toml").write_text(f"context = {self.ollama.context}\n{self.deskhand_settings}", "utf-8")
        return Desk(
            deskhand=self.deskhand,
            proxy=self.proxy,
            model=model,
            context=self.ollama.context,
            turn_seconds=self.turn_seconds,
            home=home,
            workspace=workspace,
            record=record,
        )

    def score(self, task: Task, desk: Desk, replies: list[Reply], exchanges: list[Exchange], form: str) -> Result:
        last = replies[-1]
        seconds = sum(reply.seconds for reply in replies)
        if task is GREETING:
            verdict, reason = last.status, ""
            seconds -= reload_seconds(exchanges)
        else:
            verdict, reason = judge.verdict(task, last.status, last.answer, desk.workspace)
        return Result(
            id=task.id,
            kind=task.kind,
            lang=task.lang,
            verdict=verdict,
            reason=reason,
            seconds=round(seconds, 2),
            prompt_tokens=sum(exchange.prompt_tokens or 0 for exchange in exchanges),
            reply_tokens=sum(exchange.reply_tokens or 0 for exchange in exchanges),
            requests=len(exchanges),
            cut_requests=sum(e.prompt_tokens is None and e.status in (None, 200) for e in exchanges),
            answer=last.answer,
            error=last.error,
            settings=self.settings,
            form=form,
        )


def converse(harness: Harness, desk: Desk, task: Task) -> list[Reply]:
    """A turn that fails or runs out of time ends the task."""
    replies = []
    with harness(desk) as ask:
        for text in task.turns:
            replies.append(ask(text))
            if replies[-1].status != "done":
                break
    return replies


def reload_seconds(exchanges: list[Exchange]) -> float:
    return sum(exchange.load_seconds for exchange in exchanges if exchange.load_seconds > RELOAD_SECONDS)


def keep_record(desk: Desk, task: Task, replies: list[Reply], exchanges: list[Exchange]) -> None:
    record = {"task": asdict(task), "replies": list(map(asdict, replies)), "requests": list(map(asdict, exchanges))}
    (desk.record / "requests.json").write_text(json.dumps(record, ensure_ascii=False, indent=1), "utf-8", "replace")
    if task.file_path and (saved := desk.workspace / task.file_path).is_file():
        shutil.copyfile(saved, desk.record / f"saved{saved.suffix}")


def announce(results: Results, result: Result) -> None:
    start = " ".join((result.answer or result.error).split())[:90]
    reason = f"[{result.reason}] " if result.reason else ""
    figures = f"{result.seconds:6.1f} s {result.prompt_tokens:6} tokens"
    print(f"{results.harness} {results.task_set} {result.id:>7} {result.verdict:8} {figures}  {reason}{start}", flush=True)
